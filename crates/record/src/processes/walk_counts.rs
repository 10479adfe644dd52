//! The statistics of the BPF walk that `--verbose` prints.

/// How many stacks the BPF walk has handled in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WalkCounts {
    /// The stacks that were followed to their end.
    pub whole: u64,
    /// The stacks that were copied, in whole or in part, after a cache miss.
    pub copied: u64,
    /// The stacks that had to be cut, because the walk took a step of code that had been replaced.
    pub stale: u64,
    /// The stacks that were both walked and copied, so that we could compare the two.
    pub checked: u64,
    /// The frames that the BPF walk found in the checked stacks.
    pub checked_frames: u64,
    /// The checked stacks whose copies gave other frames.
    pub disagreeing: u64,
}

impl WalkCounts {
    pub(super) fn add_check(&mut self, frames: usize, do_walks_agree: bool) {
        self.checked += 1;
        self.checked_frames += frames as u64;
        self.disagreeing += u64::from(!do_walks_agree);
    }
}
