//! The indices of the two profiles, in the arrays that hold a value for each.

pub(super) const BEFORE: usize = 0;
pub(super) const AFTER: usize = 1;
