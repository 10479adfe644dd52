//! How the messages of a pprof file refer to each other, and to its table of strings.

use indexmap::IndexSet;
use operf_profile::{Id, Name};
use rustc_hash::FxBuildHasher;

/// The file's id for a row of one of our tables. pprof's ids count from 1.
pub fn id(row: impl Id) -> u64 {
    row.index() as u64 + 1
}

/// The file's strings. Readers insist that they are UTF-8, and that the first is empty.
pub struct Strings(IndexSet<Vec<u8>, FxBuildHasher>);

impl Strings {
    pub fn new() -> Self {
        Self([Vec::new()].into_iter().collect())
    }

    /// Returns the index of `text`, made printable.
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> u64 {
        self.insert(Name::printable(text.as_ref()).into_owned())
    }

    /// Returns the index of `text` with its control characters, so that imported labels survive.
    pub fn intern_verbatim(&mut self, text: &Name) -> u64 {
        self.insert(String::from_utf8_lossy(text.as_bytes()).into_owned())
    }

    fn insert(&mut self, text: String) -> u64 {
        let (index, _) = self.0.insert_full(text.into_bytes());
        index as u64
    }

    /// Takes all the strings out, in the order of their indexes.
    pub fn take(&mut self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.0).into_iter().collect()
    }
}
