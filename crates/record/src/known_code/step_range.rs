//! A range of code and its step: one update of the BPF walk's cache.

use std::ops::Range;

use operf_profile::FileOffset;

use crate::code::ImageKey;
use crate::unwind::StepId;

/// A range covers at most this many bytes to either side of the instruction that was met.
const WIDEST_REACH: u64 = 1024;

/// A step, and the code that has it.
pub struct StepRange {
    pub image: ImageKey,
    pub offsets: Range<FileOffset>,
    pub step: StepId,
}

impl StepRange {
    /// The range of a single instruction.
    pub fn at(image: ImageKey, offset: FileOffset, step: StepId) -> Self {
        Self { image, offsets: offset..FileOffset(offset.0.saturating_add(1)), step }
    }

    /// The part near `offset` of a row of an unwind table. In a large program samples seldom meet
    /// the same instruction twice, but often the same row.
    pub fn around(
        image: ImageKey,
        offset: FileOffset,
        row: Range<FileOffset>,
        step: StepId,
    ) -> Self {
        let start = row.start.max(FileOffset(offset.0.saturating_sub(WIDEST_REACH)));
        let end = row.end.min(FileOffset(offset.0.saturating_add(WIDEST_REACH)));
        Self { image, offsets: start..end, step }
    }

    /// Whether `other` says nothing that this range does not.
    pub fn covers(&self, other: &Self) -> bool {
        self.image == other.image
            && self.step == other.step
            && self.offsets.start <= other.offsets.start
            && other.offsets.end <= self.offsets.end
    }
}
