//! Keeps a run's closed segments open, so that they can be written anew if their folder is removed.

use std::collections::VecDeque;
use std::fs::File;

use crate::files::is_removed;
use crate::names::SegmentName;

/// The most files that are held open. At one segment an hour, this many cover five days.
const MOST_HELD: usize = 128;

/// The latest closed segments, oldest first.
#[derive(Default)]
pub struct ClosedSegments(VecDeque<(SegmentName, File)>);

impl ClosedSegments {
    /// Adds a segment, or replaces its file with the compacted one.
    pub fn hold(&mut self, name: SegmentName, file: File) {
        // Readers wait for a file that is locked.
        let _ = file.unlock();
        match self.0.iter_mut().find(|(held, _)| *held == name) {
            Some((_, held)) => *held = file,
            None => self.0.push_back((name, file)),
        }
        if self.0.len() > MOST_HELD {
            self.0.pop_front();
        }
    }

    pub fn file_of(&self, name: SegmentName) -> Option<&File> {
        self.0.iter().find(|(held, _)| *held == name).map(|(_, file)| file)
    }

    /// Closes the files that have been deleted, which frees their space on the disk.
    pub fn release_removed(&mut self) {
        self.0.retain(|(_, file)| !is_removed(file));
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut (SegmentName, File)> {
        self.0.iter_mut()
    }
}
