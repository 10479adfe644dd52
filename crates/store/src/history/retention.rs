//! Keeps a history within its age and its size, by deleting its oldest segments.

use std::collections::VecDeque;
use std::time::{Duration, UNIX_EPOCH};

use operf_profile::RunTime;

use crate::StoreError;
use crate::folder::Folder;
use crate::names::{SegmentName, kept_segments_in};

/// The smallest size limit that a history may have.
pub const SMALLEST_SIZE: u64 = 64 << 10;
/// Files take whole blocks, mostly of this size.
const BLOCK: u64 = 4096;
/// The space for a session's three folders, and for the progress files of two senders.
const OVERHEAD: u64 = 5 * BLOCK;
/// What a file's name adds to its folder, at most.
const FOLDER_ENTRY: u64 = 64;
/// A history has at least this many segments, so that deleting one takes little of it.
const FEWEST_SEGMENTS: u32 = 8;
/// The recorder and the sender each hold the tables of the present segment, which take about ten
/// times its size. Without this bound, the sender of a build grew by 9 MB every five minutes.
const LARGEST_SEGMENT: u64 = 768 << 10;

/// How a history is cut and how much of it stays.
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    /// The length of a window, in whole seconds.
    pub window: Duration,
    /// How long a window is kept, unless the size runs out first.
    pub age: Duration,
    /// The bytes that the session's folder may take.
    pub size: u64,
}

impl Retention {
    /// Whether a segment of this size and age should give way to the next.
    pub(super) fn is_outgrown_by(&self, bytes: u64, age: Duration) -> bool {
        bytes >= (self.size / u64::from(FEWEST_SEGMENTS)).min(LARGEST_SEGMENT)
            || age >= (self.age / FEWEST_SEGMENTS).max(self.window)
    }
}

/// A segment that is no longer written.
struct RetainedSegment {
    name: SegmentName,
    bytes: u64,
    /// When its last window ended, counted from the epoch.
    end: RunTime,
}

/// The closed segments of a history, oldest first.
pub struct RetainedSegments {
    segments: VecDeque<RetainedSegment>,
    /// The space that they take on the disk together.
    space: u64,
}

fn space_for(bytes: u64) -> u64 {
    bytes.next_multiple_of(BLOCK) + FOLDER_ENTRY
}

impl RetainedSegments {
    /// Finds the segments that earlier runs have left in `folder`.
    pub fn find(folder: &Folder) -> Result<Self, StoreError> {
        let mut closed = Self { segments: VecDeque::new(), space: 0 };
        for (name, path) in kept_segments_in(&folder.entry("."))? {
            let Ok(file) = path.symlink_metadata() else { continue };
            let written = file.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
            closed.push(name, file.len(), written.unwrap_or_default().into());
        }
        Ok(closed)
    }

    /// The name of the first segment of a new run.
    pub fn next_run(&self) -> SegmentName {
        let latest = self.segments.back().map_or(0, |closed| closed.name.run);
        SegmentName { run: latest.saturating_add(1), segment: 1 }
    }

    pub fn push(&mut self, name: SegmentName, bytes: u64, end: RunTime) {
        self.space += space_for(bytes);
        self.segments.push_back(RetainedSegment { name, bytes, end });
    }

    /// Deletes the segments that are too old at `now`, and as many more as must go for a live
    /// segment of `live_bytes`. If that would not fit even by itself, it deletes only by age and
    /// returns false.
    pub fn make_room(
        &mut self,
        folder: &Folder,
        retention: &Retention,
        live_bytes: u64,
        now: RunTime,
    ) -> Result<bool, StoreError> {
        let room = retention.size.checked_sub(OVERHEAD + space_for(live_bytes));
        let expiry = now.since(retention.age.into());
        while let Some(oldest) = self.segments.front()
            && (oldest.end < expiry || room.is_some_and(|room| self.space > room))
        {
            let name = oldest.name.kept_file_name();
            folder.remove(&name).map_err(|cause| folder.failure(&name, cause))?;
            self.space -= space_for(oldest.bytes);
            self.segments.pop_front();
        }
        Ok(room.is_some())
    }
}
