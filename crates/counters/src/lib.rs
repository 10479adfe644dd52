//! Counts events on a target, and scales the counts of those that were multiplexed.

mod counters;
mod reading;

pub use counters::{Counters, Readings};
pub use reading::{Figure, Reading, mean_and_spread};
