//! A history as a queue: its windows in order, from a checkpoint on.

use std::collections::BTreeSet;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use operf_profile::{Profile, RunTime, clock_time};
use operf_store::StoreError;
use operf_store::history::{Follower, SealedWindow, kept_segments};

use super::code::CodeIds;
use super::progress::Checkpoint;

/// Something that will never reach the fleet.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum SendWarning {
    #[error(
        "{} was deleted before it was sent\nhint: a larger --keep or --keep-size outlasts a longer outage",
        .0.display()
    )]
    Deleted(PathBuf),
    /// The times are in seconds since the epoch.
    #[error(
        "anything recorded from {} to {} was deleted before it was sent\n\
         hint: a larger --keep or --keep-size outlasts a longer outage",
        clock_time(*from), clock_time(*until)
    )]
    DeletedSince { from: u64, until: u64 },
    #[error("{} is damaged; what could still be read of it is sent", .0.display())]
    Damaged(PathBuf),
    #[error("the rest of a file is not sent: {0}")]
    Unreadable(StoreError),
    #[error("the fleet's tables are not those that were sent to before, so all is sent again")]
    OtherTables,
}

/// A segment's file. A new history reuses the names of the one before, so a name alone is not
/// enough.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SegmentFile {
    path: PathBuf,
    /// Its inode and when it was made, as far as those are known.
    identity: Option<(u64, Option<SystemTime>)>,
}

impl SegmentFile {
    fn at(path: PathBuf) -> Self {
        let identity = path.metadata().ok().map(|file| (file.ino(), file.created().ok()));
        Self { path, identity }
    }
}

struct OpenSegment {
    file: SegmentFile,
    follower: Follower,
    code_ids: CodeIds,
    is_known_damaged: bool,
}

/// A window that was taken from the queue, and what belongs to it.
pub struct QueuedWindow<'a> {
    pub sealed: SealedWindow,
    pub tables: &'a Profile,
    pub code_ids: &'a mut CodeIds,
    pub segment: String,
}

pub struct Queue {
    folder: PathBuf,
    /// The segments that the last scan found, in order.
    listed: Vec<SegmentFile>,
    /// The listed segments that have been read to their end.
    finished: BTreeSet<SegmentFile>,
    open: Option<OpenSegment>,
    /// The windows up to this one are passed over.
    sent: Option<Checkpoint>,
    /// The end of the last window that was sent, if its file is gone. Later windows may then be
    /// gone too, which the start of the next one will show.
    doubtful_end_ns: Option<u64>,
    pub warnings: Vec<SendWarning>,
}

impl Queue {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            listed: Vec::new(),
            finished: BTreeSet::new(),
            open: None,
            sent: None,
            doubtful_end_ns: None,
            warnings: Vec::new(),
        }
    }

    /// Whether the last scan found no segment.
    pub fn has_no_segment(&self) -> bool {
        self.listed.is_empty()
    }

    /// Lists the segments again, and warns of any that was deleted before it was read.
    pub fn rescan(&mut self) -> Result<(), StoreError> {
        let listed = Vec::from_iter(kept_segments(&self.folder)?.into_iter().map(SegmentFile::at));
        let present = BTreeSet::from_iter(&listed);
        let open = self.open.as_ref().map(|open| &open.file);
        let is_lost = |file: &&SegmentFile| {
            !present.contains(file) && !self.finished.contains(file) && open != Some(file)
        };
        let lost = self.listed.iter().filter(is_lost);
        self.warnings.extend(lost.map(|file| SendWarning::Deleted(file.path.clone())));
        self.finished.retain(|file| present.contains(file));
        self.listed = listed;
        Ok(())
    }

    /// Goes on after a window that was sent, or else from the oldest.
    pub fn start_after(&mut self, checkpoint: Option<Checkpoint>) -> Result<(), StoreError> {
        self.open = None;
        self.sent = None;
        self.doubtful_end_ns = None;
        self.finished.clear();
        let Some(checkpoint) = checkpoint else { return Ok(()) };
        let path = self.folder.join(&checkpoint.segment);
        match self.listed.iter().position(|listed| listed.path == path) {
            Some(index) if recording_of(&path)? == Some(checkpoint.recording) => {
                self.finished.extend(self.listed[..index].iter().cloned());
            }
            // Segments are deleted oldest first, so all that are left come after the checkpoint.
            _ => self.doubtful_end_ns = Some(checkpoint.end_ns),
        }
        self.sent = Some(checkpoint);
        Ok(())
    }

    /// The next window that has not been sent, from the segments that the last scan found.
    pub fn take(&mut self) -> Result<Option<QueuedWindow<'_>>, StoreError> {
        let Some(sealed) = self.next_unsent()? else { return Ok(None) };
        let start = sealed.window.start;
        if let Some(end_ns) = self.doubtful_end_ns.take().filter(|&end_ns| end_ns < start.0) {
            self.warnings.push(SendWarning::DeletedSince {
                from: RunTime(end_ns).as_secs(),
                until: start.as_secs(),
            });
        }
        Ok(self.open.as_mut().map(|OpenSegment { file, follower, code_ids, .. }| {
            let segment = file.path.file_name().unwrap_or_default().to_string_lossy().into();
            QueuedWindow { sealed, tables: follower.tables(), code_ids, segment }
        }))
    }

    fn next_unsent(&mut self) -> Result<Option<SealedWindow>, StoreError> {
        while self.open.is_some() || self.open_next()? {
            let Some(open) = &mut self.open else { continue };
            let next = open.follower.next_window();
            if open.follower.is_damaged() && !open.is_known_damaged {
                open.is_known_damaged = true;
                self.warnings.push(SendWarning::Damaged(open.file.path.clone()));
            }
            match next {
                Ok(Some(sealed)) if self.sent.as_ref().is_some_and(|it| it.covers(&sealed)) => {
                    continue;
                }
                Ok(Some(sealed)) => return Ok(Some(sealed)),
                // Only the last segment can still grow. The scan came before this read, so a
                // segment that had a successor then has been read to its end.
                Ok(None)
                    if self.listed.last() == Some(&open.file) && !open.follower.is_complete() =>
                {
                    break;
                }
                Ok(None) => {}
                Err(error @ StoreError::TooLarge(_)) => {
                    self.warnings.push(SendWarning::Unreadable(error))
                }
                Err(error) => return Err(error),
            }
            if let Some(open) = self.open.take() {
                self.finished.insert(open.file);
            }
        }
        Ok(None)
    }

    /// Tries to open the first unfinished segment. Returns false if there is none.
    fn open_next(&mut self) -> Result<bool, StoreError> {
        let next = self.listed.iter().find(|file| !self.finished.contains(file));
        let Some(file) = next.cloned() else { return Ok(false) };
        match Follower::open(&file.path) {
            Ok(follower) => {
                let code_ids = CodeIds::default();
                self.open = Some(OpenSegment { file, follower, code_ids, is_known_damaged: false });
            }
            Err(error) if is_not_found(&error) => {
                self.warnings.push(SendWarning::Deleted(file.path.clone()));
                self.finished.insert(file);
            }
            Err(error) => return Err(error),
        }
        Ok(true)
    }
}

impl Checkpoint {
    /// Whether `sealed` is this checkpoint's window, or an earlier one of the same recording.
    fn covers(&self, sealed: &SealedWindow) -> bool {
        sealed.recording == self.recording && sealed.window.start.0 <= self.start_ns
    }
}

fn is_not_found(error: &StoreError) -> bool {
    matches!(error, StoreError::Read { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
}

fn recording_of(path: &Path) -> Result<Option<u64>, StoreError> {
    match Follower::open(path).and_then(|mut follower| follower.next_window()) {
        Err(error) if is_not_found(&error) => Ok(None),
        first => Ok(first?.map(|sealed| sealed.recording)),
    }
}
