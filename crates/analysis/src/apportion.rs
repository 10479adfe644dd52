//! Turns weighted samples into plain counts, for formats that have no weights.

use operf_profile::Tally;

/// Hands out a number of samples by weight, so that the counts keep both that sum and their shares.
pub struct Apportioned {
    whole: Tally,
    total: u64,
    weight: u128,
    count: u128,
}

impl Apportioned {
    /// Shares `total` among the parts of `whole`. If that is its count, and the period is fixed,
    /// each part gets just its own count.
    pub fn new(whole: Tally, total: u64) -> Self {
        Self { whole, total, weight: 0, count: 0 }
    }

    /// The count of the next part.
    pub fn count_for(&mut self, part: Tally) -> u64 {
        let size = |tally: Tally| if self.whole.weight == 0 { tally.count } else { tally.weight };
        let (total, whole) = (u128::from(self.total), u128::from(size(self.whole)));
        if total == whole {
            return size(part);
        }
        self.weight = whole.min(self.weight + u128::from(size(part)));
        let due = (self.weight * total + whole / 2).checked_div(whole).unwrap_or(0);
        (due - std::mem::replace(&mut self.count, due)) as u64
    }
}
