//! Turns weighted samples into plain counts, for formats that have no weights.

use operf_profile::Tally;

/// Hands out a number of samples by weight, so that the counts keep both that sum and their shares.
pub struct Apportioned {
    whole: Tally,
    total: u64,
    /// The size of the parts so far: their weight, or their count if the whole has no weight.
    size_so_far: u128,
    /// How much of `total` those parts have been given.
    handed_out: u128,
}

impl Apportioned {
    /// Shares `total` among the parts of `whole`. If `total` is the count of `whole` and the period
    /// is fixed, each part gets its own count.
    pub fn new(whole: Tally, total: u64) -> Self {
        Self { whole, total, size_so_far: 0, handed_out: 0 }
    }

    /// The count of the next part. The running sum is rounded, so rounding errors do not add up.
    pub fn count_for(&mut self, part: Tally) -> u64 {
        let size = |tally: Tally| if self.whole.weight == 0 { tally.count } else { tally.weight };
        let total = u128::from(self.total);
        let whole = u128::from(size(self.whole));
        if total == whole {
            return size(part);
        }
        self.size_so_far = whole.min(self.size_so_far + u128::from(size(part)));
        let due = (self.size_so_far * total + whole / 2).checked_div(whole).unwrap_or(0);
        let count = due - self.handed_out;
        self.handed_out = due;
        count as u64
    }
}
