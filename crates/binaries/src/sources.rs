//! Source lines, and where a source file may be, given the path that a profile has for it.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use operf_profile::{Image, ImageKind};
use operf_symbols::under;

/// A line of source.
#[derive(Clone, Debug)]
pub struct SourceLine {
    /// The path at the time of compiling.
    pub file: Rc<Path>,
    /// That path as one line of safe text.
    pub shown_file: Rc<str>,
    /// The line's number, from 1; 0 if the compiler gave the code no line.
    pub line: u32,
}

/// Java knows a file only by its package, and build tools keep the packages in these folders.
const SOURCE_ROOTS: [&str; 4] = ["src/main/java", "src/test/java", "src/main/kotlin", "src"];

/// The paths to try for a source file of `image`, best first: within `folder` if one is given, and
/// otherwise as recorded. A runtime's pseudo-file has none.
pub fn source_candidates(image: &Image, folder: Option<&Path>, recorded: &Path) -> Vec<PathBuf> {
    let is_of_runtime = image.kind == ImageKind::Source;
    if is_of_runtime && Image::is_pseudo_file(recorded.as_os_str().as_bytes()) {
        return Vec::new();
    }
    let roots = SOURCE_ROOTS.into_iter().filter(|_| is_of_runtime && recorded.is_relative());
    let paths = [recorded.into()].into_iter().chain(roots.map(|it| Path::new(it).join(recorded)));
    paths.map(|path| folder.map(|folder| under(folder, &path)).unwrap_or(path)).collect()
}
