//! A rolling history: windows that are dated by the clock, sealed one by one, and deleted by age and size.
//!
//! A history's files are segments in format 3, whose times count from the epoch. A window is
//! *sealed* once its last chunk has been written, and only then do readers count it. Each file
//! grows by whole windows and is never rewritten, so a sender can follow it while it is recorded.

mod follow;
mod read;
mod retention;
mod sealer;
mod write;

use std::path::{Path, PathBuf};

pub use follow::{Follower, SealedWindow};
pub(crate) use read::{read_content, read_files};
pub use retention::{Retention, SMALLEST_SIZE};
pub use sealer::RECORDER_SLICE_MS;
pub use write::HistoryWriter;

use crate::StoreError;
use crate::names::kept_segments_in;

/// The files of the history in a folder such as `oprofile_data/samples/current`, oldest first.
/// Only the last can still grow. A folder without a history has none.
pub fn kept_segments(folder: &Path) -> Result<Vec<PathBuf>, StoreError> {
    Ok(kept_segments_in(folder)?.into_iter().map(|(_, path)| path).collect())
}

#[cfg(test)]
mod tests;
