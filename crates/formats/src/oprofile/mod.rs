//! Reads and writes OProfile's sessions: a tree of sample files, whose paths say what each counts.
//!
//! A *flat* file holds sample counts by offset in one image. A *call graph* file, which has `{cg}`
//! in its path, holds counts by caller and callee. Neither holds the names of functions.

mod abi;
mod contents;
mod convert;
mod export;
mod names;
mod read;
mod sample_file;
mod stats;

pub use abi::{Abi, AbiError};
pub use export::{Export, ExportError, export};
pub use read::{Tree, TreeError};
pub use sample_file::{SampleFile, SampleFileError};

/// Where an archive keeps its sessions, whatever folder they came from.
pub const ARCHIVE_SESSION_DIR: &str = "var/lib/oprofile";

/// The folders of a session that hold sample files.
pub const TREE_FOLDERS: [&str; 2] = ["{root}", "{kern}"];

/// The folder of a session that holds its losses.
pub const STATS_FOLDER: &str = "stats";

/// The file that we add to an exported tree, and that OProfile's tools ignore. It holds a profile
/// without samples, for what the tree cannot express, such as the names of kernel and JIT
/// functions.
pub const NAMES_FILE: &str = "names.profile";

/// The size limit of one file. OProfile's largest are a few megabytes.
const FILE_LIMIT: u64 = 256 << 20;

/// Reads a regular file. Anything else could block, or never end.
pub fn read_file(path: &std::path::Path) -> std::io::Result<Vec<u8>> {
    match std::fs::metadata(path)? {
        metadata if !metadata.is_file() => Err(std::io::Error::other("it is not a regular file")),
        metadata if metadata.len() > FILE_LIMIT => {
            Err(std::io::Error::other(format!("it is past the limit of {} MB", FILE_LIMIT >> 20)))
        }
        _ => std::fs::read(path),
    }
}
