//! The interface to a server that has files by build id, such as debuginfod.

use std::cell::RefCell;
use std::path::PathBuf;

use operf_profile::Image;
use rustc_hash::FxHashMap;

/// One of the files that belong to a build.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ServedFile {
    /// The debug file, with the symbols and DWARF.
    Debug,
    /// The program or library itself.
    Binary,
    /// A source file, by its absolute path at the time of compiling.
    Source(PathBuf),
}

/// Why a server gave no file.
#[derive(Debug)]
pub enum FetchError {
    /// The server answered that it has no such file.
    NotFound,
    /// The server did not answer, or the transfer failed, for this reason.
    Failed(String),
}

/// A source of files by build id.
pub trait DebugServer {
    /// Puts a file into a cache that is laid out like debuginfod's, and returns its path there.
    /// `image` is what the file is needed for.
    fn fetch(
        &self,
        build_id: &[u8],
        file: &ServedFile,
        image: &Image,
    ) -> Result<PathBuf, FetchError>;
}

/// A build id, and which of that build's files.
pub(crate) type Request = (Vec<u8>, ServedFile);

/// A server, and its answers so far.
pub(crate) struct Fetcher {
    pub server: Box<dyn DebugServer>,
    pub answers: RefCell<FxHashMap<Request, Option<PathBuf>>>,
}
