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

/// An event other than a sample. Every source gets each of them.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum News<'a> {
    /// A sideband record, before it has been applied to the table of processes.
    Sideband { time: Timestamp, sideband: &'a Sideband<'a> },
    /// A thread has left a CPU, or got one.
    Switch { time: Timestamp, cpu: u32, switch: Switch },
    /// Sampling has begun on a process that was running already.
    Attached { time: Timestamp, pid: Pid },
    /// A hook on a process's allocator has sent an event.
    Heap { time: Timestamp, origin: Origin, event: HeapEvent },
    /// A CPU's ring was full, so its records from this time on may be missing.
    RingOverflowed { time: Timestamp, cpu: u32 },
    /// The rings have been emptied, and have room again.
    Drained { time: Timestamp },
}

/// A way of measuring, which turns the records of its metrics into observations.
pub trait Source {
    /// Takes a sample of the source's own metric.
    fn take_sample(&mut self, context: &mut Context, sample: &Sample<'_>);

    /// Takes as many as it can of a run of samples without stacks, which starts with `first`, and
    /// returns how many. The rest come one by one, through `take_sample`.
    fn take_flat_run(&mut self, _: &mut Context, _first: &Sample<'_>, _: FlatRun<'_>) -> usize {
        0
    }

    /// Takes an event other than a sample.
    fn hear(&mut self, _: &mut Context, _: &News<'_>) {}

    /// Called about once a second, when all records up to `now` have come.
    fn catch_up(&mut self, _: &mut Context, _now: Timestamp) {}

    /// Hands the aggregator any counts that the source has kept back, as a window is about to end.
    fn flush(&mut self, _: &mut Context) {}

    /// Observes the whole of each level, such as the live heap, once as a window ends at `now`.
    fn state_levels(&mut self, _: &mut Context, _now: Timestamp) {}

    /// Counts all that is left, as the run ends at `now`.
    fn finish(&mut self, _: &mut Context, _now: Timestamp) {}

    /// Visits the frames of the stacks that the source keeps. The ids of other code may be reused.
    fn visit_held_code(&self, _visit: &mut dyn FnMut(CodeId)) {}
}

/// A placeholder for the further metrics of a source that has several.
pub(crate) struct Shared;

impl Source for Shared {
    fn take_sample(&mut self, _: &mut Context, _: &Sample<'_>) {}
}
