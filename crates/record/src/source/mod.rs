//! Sources turn records into observations. Each has its own metrics, and knows nothing of the others.

mod flat;
mod heap;
mod locks;
mod samples;
mod sleepers;
mod wall_clock;

use operf_profile::{Pid, Timestamp};
use operf_wire::heap::HeapEvent;
use operf_wire::{FlatRun, Sample, Sideband, Switch};

use crate::{CodeId, Context, Origin};
pub use heap::Heap;
pub(crate) use heap::pass_on;
pub use locks::{Futexes, Locks};
pub use samples::PerfSamples;
pub use sleepers::{Sleepers, SleepingStack};
pub use wall_clock::{Departure, Departures, WallClock};

/// What every source hears of.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum News<'a> {
    /// A record about processes, before they have changed for it.
    Sideband { time: Timestamp, sideband: &'a Sideband<'a> },
    /// A thread has left a CPU, or got one.
    Switch { time: Timestamp, cpu: u32, switch: Switch },
    /// Sampling has begun on a process that was running already.
    Attached { time: Timestamp, pid: Pid },
    /// A hook on a process's allocator has something to tell.
    Heap { time: Timestamp, origin: Origin, event: HeapEvent },
    /// A CPU's ring was full, so its records from this time on may be missing.
    RingOverflowed { time: Timestamp, cpu: u32 },
    /// The rings have been emptied, and have room again.
    Drained { time: Timestamp },
}

/// A way of measuring.
pub trait Source {
    /// Takes a sample of its own metric.
    fn take_sample(&mut self, context: &mut Context, sample: &Sample<'_>);

    /// Takes some of the flat samples that start with `first`, out of turn, and returns how many.
    /// The rest come one by one.
    fn take_flat_run(&mut self, _: &mut Context, _first: &Sample<'_>, _: FlatRun<'_>) -> usize {
        0
    }

    /// Hears of something other than a sample.
    fn hear(&mut self, _: &mut Context, _: &News<'_>) {}

    /// Is told about once a second that all records up to `now` have come.
    fn catch_up(&mut self, _: &mut Context, _now: Timestamp) {}

    /// Hands over what it has counted by itself, as a window is about to end.
    fn flush(&mut self, _: &mut Context) {}

    /// Observes the whole of each of its levels, once, as a window ends at `now`.
    fn state_levels(&mut self, _: &mut Context, _now: Timestamp) {}

    /// Counts all that is left, as the run ends at `now`.
    fn finish(&mut self, _: &mut Context, _now: Timestamp) {}

    /// Shows the frames of the stacks that it keeps. The ids of other code may be used again.
    fn visit_held_code(&self, _visit: &mut dyn FnMut(CodeId)) {}
}

/// Stands for the source of a metric that the source of another observes too.
pub(crate) struct Shared;

impl Source for Shared {
    fn take_sample(&mut self, _: &mut Context, _: &Sample<'_>) {}
}
