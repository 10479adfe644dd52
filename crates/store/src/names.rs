//! The names of a session's files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::StoreError;

/// The folder that holds the sessions.
pub(crate) const SAMPLES: &str = "samples";
/// The folder of the latest session, in [`SAMPLES`].
pub(crate) const CURRENT: &str = "current";

/// The file in a session that holds its timings, beside those of its runs.
pub const TIMINGS_FILE: &str = "timings.profile";

/// Which run a file belongs to, and which of its segments it holds. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SegmentName {
    pub run: u32,
    pub segment: u32,
}

impl SegmentName {
    /// Reads `run-3.profile`, which is the first segment, or `run-3.2.profile`.
    pub fn parse(file_name: &OsStr) -> Option<Self> {
        Self::parse_after("run-", file_name)
    }

    /// Reads the name of a history's segment, such as `kept-3.1.profile`.
    pub fn of_kept(path: &Path) -> Option<Self> {
        let name = Self::parse_after("kept-", path.file_name()?)?;
        path.ends_with(name.kept_file_name()).then_some(name)
    }

    fn parse_after(prefix: &str, file_name: &OsStr) -> Option<Self> {
        let numbers = file_name.to_str()?.strip_prefix(prefix)?.strip_suffix(".profile")?;
        let (run, segment) = numbers.split_once('.').unwrap_or((numbers, "1"));
        Some(Self { run: run.parse().ok()?, segment: segment.parse().ok()? })
    }

    pub fn of(path: &Path) -> Option<Self> {
        Self::parse(path.file_name()?)
    }

    pub fn next(self) -> Self {
        Self { segment: self.segment.saturating_add(1), ..self }
    }

    pub fn kept_file_name(self) -> String {
        format!("kept-{}.{}.profile", self.run, self.segment)
    }

    pub fn file_name(self) -> String {
        match self.segment {
            1 => format!("run-{}.profile", self.run),
            segment => format!("run-{}.{segment}.profile", self.run),
        }
    }
}

/// The name of the first file of a session's `number`th run, from 1.
pub fn run_file_name(number: u32) -> String {
    SegmentName { run: number, segment: 1 }.file_name()
}

/// The segments in a folder, in order. A missing folder has none.
pub(crate) fn segments_in(folder: &Path) -> Result<Vec<(SegmentName, PathBuf)>, StoreError> {
    files_named(folder, SegmentName::of)
}

/// The segments of the history in a folder, in order.
pub(crate) fn kept_segments_in(folder: &Path) -> Result<Vec<(SegmentName, PathBuf)>, StoreError> {
    files_named(folder, SegmentName::of_kept)
}

fn files_named(
    folder: &Path,
    name_of: fn(&Path) -> Option<SegmentName>,
) -> Result<Vec<(SegmentName, PathBuf)>, StoreError> {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        Err(cause) => return Err(StoreError::Read { path: folder.into(), cause }),
    };
    let named = |entry: fs::DirEntry| Some((name_of(&entry.path())?, entry.path()));
    let mut files: Vec<_> = entries.flatten().filter_map(named).collect();
    files.sort();
    Ok(files)
}

/// The files of the runs in a session's folder, oldest first, and then the file of its timings.
pub fn run_files(folder: &Path) -> Result<Vec<PathBuf>, StoreError> {
    let timings = Some(folder.join(TIMINGS_FILE)).filter(|path| path.exists());
    let segments = segments_in(folder)?.into_iter().chain(kept_segments_in(folder)?);
    Ok(segments.map(|(_, path)| path).chain(timings).collect())
}

/// The first file of the run that `path` is a later segment of, if it is one.
pub fn first_segment_of(path: &Path) -> Option<PathBuf> {
    let name = SegmentName::of(path).filter(|name| name.segment > 1)?;
    Some(path.with_file_name(run_file_name(name.run)))
}
