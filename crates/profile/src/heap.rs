//! The three metrics of `operf --heap`.
//!
//! In each, a tally's weight is bytes and its count is the estimated number of allocations. A real
//! sample stands for at least [`Metric::granularity`] bytes.

use crate::{Metric, Profile, Rate, Unit};

/// A metric of the heap. Reports show them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HeapMetric {
    /// What has not been freed.
    Live,
    /// What was live when the heap was largest.
    Peak,
    /// All that was allocated.
    Allocated,
}

impl HeapMetric {
    /// All three, in order.
    pub const ALL: [Self; 3] = [Self::Live, Self::Peak, Self::Allocated];

    /// The name of its event.
    pub fn name(self) -> &'static str {
        match self {
            Self::Live => "HEAP_LIVE",
            Self::Peak => "HEAP_PEAK",
            Self::Allocated => "HEAP_ALLOCATED",
        }
    }
}

impl Metric {
    /// Which of our heap metrics this is, if any. The metrics of imported heap profiles are not
    /// ours.
    pub fn heap(&self) -> Option<HeapMetric> {
        let is_ours = self.unit == Unit::Bytes
            && self.sample_type.is_none()
            && matches!(self.rate, Rate::Frequency(_));
        HeapMetric::ALL.into_iter().find(|metric| is_ours && metric.name() == self.name)
    }

    /// Whether it is one of the metrics of the heap.
    pub fn is_heap(&self) -> bool {
        self.heap().is_some()
    }
}

impl Profile {
    /// Whether any of its recordings was of the heap.
    pub fn has_heap(&self) -> bool {
        self.metrics.rows().iter().any(Metric::is_heap)
    }
}
