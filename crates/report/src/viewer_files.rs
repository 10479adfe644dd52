//! The files of `viewer/src`, which the page and the flame graph carry within them.
//!
//! We join the JavaScript modules ourselves. A bundler would add Node to the build. The browser's own
//! loader takes modules only from URLs, even with an import map, so the page's content security
//! policy would have to allow `data:` or `blob:` scripts; and SVG has no import maps.

use operf_analysis::shorter_forms;
use serde::Serialize;

/// The text of some files, one after the other.
macro_rules! viewer_files {
    ($($name:literal),* $(,)?) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../viewer/src/", $name))),*)
    };
}
pub(crate) use viewer_files;

/// Makes one script of the text of several modules, by dropping `import` lines and `export` words.
///
/// The modules then share one scope. So each import must take one line and rename nothing, no two
/// modules may have a top-level name in common, and one that runs code on loading must come after
/// those that it uses.
pub fn as_one_script(modules: &str) -> String {
    let lines = modules.split_inclusive('\n').filter(|line| !line.starts_with("import "));
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
}

/// A name, with the forms from which a script picks the longest that fits.
#[derive(Serialize)]
pub struct Named<'a> {
    pub name: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shorter: Vec<String>,
}

impl<'a> Named<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name, shorter: shorter_forms(name) }
    }
}
