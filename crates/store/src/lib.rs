//! Sessions on disk: a folder with one append-only file for each segment of each run.
//! `docs/store.md` has the format.
//!
//! A file is a series of compressed chunks (`chunk`), each with its own checksum and holding one
//! protocol buffer (`wire`). Since the recorder only appends, any prefix of a file is a valid
//! profile, and a crash loses at most the last window.
//!
//! - **Writing.** [`SessionDir`] locks the folder. [`RunWriter`] passes each update through
//!   `encode` and appends it, while `compact` adds up old windows on another thread.
//! - **Reading.** [`read_session`] has `segment` pick the chunks that a query needs. `decode` and
//!   `rows` check them and add them to a sum. If that grows too large, `detail` starts again with a
//!   coarser query.
//! - **Histories.** [`history`] is the variant for continuous recording, which deletes old files.

mod chunk;
mod closed;
mod compact;
mod convert;
mod decode;
mod detail;
mod encode;
mod files;
mod folder;
pub mod history;
mod metrics;
mod names;
mod read;
mod rows;
mod runs;
mod segment;
mod session;
mod v1;
mod whole;
mod wire;
mod write;

use operf_profile::Profile;
use std::io;
use std::path::PathBuf;

pub use metrics::metrics_of;
pub use names::{TIMINGS_FILE, first_segment_of, run_file_name, run_files};
pub use read::{read_bytes, read_file, read_session};
pub use session::{DEFAULT_SESSION_DIR, Placement, SessionDir};
pub use whole::{TimingsWriter, write_profile};
pub use write::RunWriter;

/// The most that one file may decode to, by `Profile::footprint`. A recorder's segments take a
/// fraction of this. A sum starts to prune stacks below it, so that any sum can be saved and read
/// back.
const SEGMENT_LIMIT: usize = operf_profile::SUM_BUDGET + (128 << 20);

/// What could be read of a session.
#[derive(Debug, Default)]
pub struct Session {
    /// The sum of its runs, with a note for each file that is damaged, cut or unreadable.
    pub profile: Profile,
    /// Whether it has observations that the query did not ask for.
    pub left_out: bool,
}

/// Whether these first bytes of a file are those of a run's file.
pub fn is_run_file(start: &[u8]) -> bool {
    start.starts_with(chunk::MAGIC)
}

/// What to try when a part of a session cannot be read.
pub fn reading_hint(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::PermissionDenied => "a session can be read only by its owner",
        _ => "move it out of the session, or record again",
    }
}

/// Why a session could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// A file or folder could not be read.
    #[error("cannot read {}: {cause}\nhint: {}", path.display(), reading_hint(cause))]
    Read {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file or folder could not be written.
    #[error("cannot write {}: {}", path.display(), write_advice(cause))]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Another recorder holds the session.
    #[error(
        "another recording is in progress in {}\nhint: wait for it, or choose another --session-dir",
        .0.display()
    )]
    Busy(PathBuf),
    /// A run would replace a history, or be mixed with it.
    #[error(
        "{} holds a history, which only `operf --keep` adds to\n\
         hint: choose another --session-dir, or remove that one",
        .0.display()
    )]
    HoldsHistory(PathBuf),
    /// A query has seconds from the start of a run, which a history does not have.
    #[error(
        "time: counts from the start of a run, and this is a history\nhint: use since: and until:"
    )]
    TimeInHistory,
    /// A later release wrote the file.
    #[error(
        "{} has format version {}, and this release reads up to {}\nhint: use a newer release",
        .0.display(), .1, chunk::LATEST_VERSION
    )]
    TooNew(PathBuf, u32),
    /// The file holds more than a report may load.
    #[error(
        "{} takes the report past the limit of {} MB of decoded data\n\
         hint: add threads and CPUs up with --merge=all, or choose fewer of them",
        .0.display(), SEGMENT_LIMIT >> 20
    )]
    TooLarge(PathBuf),
}

impl StoreError {
    /// Whether writing failed for want of space, and so may work later.
    pub fn is_disk_full(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if is_disk_full(cause))
    }
}

fn is_disk_full(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

fn write_advice(cause: &io::Error) -> String {
    match cause.raw_os_error() {
        _ if is_disk_full(cause) => {
            "no space is left on the device\nhint: free some, or choose another --session-dir"
                .into()
        }
        Some(nix::libc::ELOOP | nix::libc::ENOTDIR) => {
            "it is a symbolic link or the wrong kind of file\n\
             hint: move it away, or choose another --session-dir"
                .into()
        }
        _ => {
            format!("{cause}\nhint: give an existing folder that you may write with --session-dir")
        }
    }
}

#[cfg(test)]
mod tests;
