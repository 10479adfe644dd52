//! The files behind a profile's images.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use operf_profile::Image;

/// How names are spelt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Demangle {
    None,
    #[default]
    Normal,
    Smart,
}

pub(crate) fn demangle(name: &[u8], _: Demangle) -> Cow<'_, str> {
    String::from_utf8_lossy(name)
}

/// A line of source.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct SourceLine {
    pub file: Rc<Path>,
    pub shown_file: Rc<str>,
    pub line: u32,
}

/// Opens no file.
#[derive(Default)]
pub struct Binaries;

impl Binaries {
    pub(crate) fn source_line(&self, _: &Image, _: u64) -> Option<SourceLine> {
        None
    }
    pub(crate) fn shown_path(&self, _: &Image) -> Option<PathBuf> {
        None
    }
}
