//! The one model that every source becomes and every view reads. It does no I/O.
//!
//! # What a profile is
//!
//! A sampling profiler interrupts a program many times and notes where it was. Equal samples are
//! not kept one by one, but counted. Each such count is an [`Observation`], which answers four
//! questions:
//!
//! - *What was measured?* A [`Metric`], such as CPU time or cache misses.
//! - *Who was running?* A [`LabelSet`]: the application, and perhaps the thread, CPU and time.
//! - *Where?* A stack. Each [`Frame`] has a [`Location`], which is an offset in an [`Image`] (a
//!   program, a library or the kernel) and usually lies in a [`Function`].
//! - *How much?* A [`Tally`]: the number of samples, and the events that they stand for.
//!
//! A [`Profile`] holds each of those things once, in a [`Table`], and rows refer to each other by
//! typed ids. Stacks form a prefix tree: a frame points to its caller, so stacks share their outer
//! frames and one [`StackId`] names a whole stack. A location is an offset and not an address,
//! because an image is loaded at a different address in each process.
//!
//! # How a profile is made
//!
//! An importer fills a [`ProfileBuilder`]. A recording is too long for that, so it comes in pieces:
//!
//! 1. About once a second the recorder emits an [`Update`]: a [`Window`] of observations, and the
//!    table rows that are new with it.
//! 2. Windows that share one set of tables form a *segment*. Starting a new segment bounds the
//!    recorder's memory. A [`SegmentSum`] adds up the windows of one segment, and drops or merges
//!    whatever the report's [`Query`] does not ask for.
//! 3. A [`SeriesSum`] adds up the segments, giving their rows new ids, and yields the profile.
//!
//! A [`Run`] describes one recording, with its [`Losses`]. A *history* is a recording that goes on
//! indefinitely and is dated by the wall clock; [`HistorySum`] describes a range of one.

mod aliases;
mod builder;
mod calendar;
mod clock_axis;
mod code;
mod copy;
mod coverage;
mod footprint;
mod heap;
mod histogram;
mod history;
mod interning;
mod labels;
mod level;
mod losses;
mod metric;
mod name;
mod query;
mod reach;
mod run;
mod run_label;
mod segment;
mod series;
mod stripped;
mod table;
mod timing;
mod window;

pub use aliases::Aliases;
pub use builder::ProfileBuilder;
pub use calendar::Calendar;
pub use clock_axis::common_divisor;
pub use code::{
    FileIdentity, Frame, Function, FunctionId, FunctionKind, FunctionSource, Image, ImageId,
    ImageKind, Location, LocationId, Marker, Naming, StackId,
};
pub use coverage::{Coverage, RecordedSpan};
pub use footprint::Footprint;
pub use heap::HeapMetric;
pub use histogram::Histogram;
pub use history::HistorySum;
pub use labels::{Label, LabelKey, LabelSet, LabelSetId, LabelValue, short_container_id};
pub use losses::{Losses, MOST_NOTES};
pub use metric::{
    CallArc, Metric, MetricId, Observation, Rate, SampleType, Tally, Unit, ValueType,
};
pub use name::Name;
pub use operf_notes::*;
pub use operf_units::{
    Address, FileOffset, Pid, RunTime, RuntimeTime, Tid, Timestamp, short_duration,
};
pub use query::{ClockRange, KeptLabels, LabelCondition, Query};
pub use reach::{Reach, used_locations};
pub use run::{Machine, Outcome, Run, RunState};
pub use segment::{Segment, SegmentSum};
pub use series::{GrowingProfile, SUM_BUDGET, SeriesSum};
pub use stripped::{Bounds, StrippedFunctions};
pub use table::{Id, Table};
pub use timing::{FunctionTiming, ProbeCost, SlowCall, TimedRun, Times, Timing};
pub use window::{Dated, LateName, Slices, Ticket, Update, Window};

/// Measurements, and the tables that they refer to.
///
/// Every id is valid, and a frame's caller comes before the frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// The recordings that were added up, in order. Foreign files may describe none.
    pub runs: Vec<Run>,
    /// What was counted.
    pub metrics: Table<MetricId, Metric>,
    /// Programs, libraries, the kernel and whatever else holds code.
    pub images: Table<ImageId, Image>,
    /// The functions that were hit.
    pub functions: Table<FunctionId, Function>,
    /// The functions without a symbol that were hit. No location refers to them.
    pub stripped: StrippedFunctions,
    /// The instructions that were hit.
    pub locations: Table<LocationId, Location>,
    /// A prefix tree: a stack's id is that of its innermost frame.
    pub stacks: Table<StackId, Frame>,
    /// Who was running.
    pub label_sets: Table<LabelSetId, LabelSet>,
    /// The counted samples. There is at most one row for each metric, label set and stack.
    pub observations: Vec<Observation>,
    /// Calls from sources that keep no whole stacks.
    pub arcs: Vec<CallArc>,
    /// The recordings that the timings come from; `runs` are those of the samples and arcs.
    pub timed_runs: Vec<TimedRun>,
    /// The durations of timed calls. There is at most one row for each call path.
    pub timings: Vec<Timing>,
    /// The longest of the timed calls.
    pub slow_calls: Vec<SlowCall>,
    /// Warnings from reading the profile. Warnings from recording it are in its runs.
    pub notes: Vec<Note>,
}

impl Profile {
    /// Whether it has samples or arcs. Timings do not count.
    pub fn has_samples(&self) -> bool {
        !self.observations.is_empty() || !self.arcs.is_empty()
    }

    /// Whether the samples of some metric differ in weight.
    pub fn has_weighted_metric(&self) -> bool {
        self.metrics.rows().iter().any(|metric| matches!(metric.rate, Rate::Frequency(_)))
    }

    /// The locations of a stack, innermost first.
    pub fn frames(&self, stack: StackId) -> impl Iterator<Item = LocationId> + '_ {
        std::iter::successors(Some(stack), |&id| self.stacks[id].caller)
            .map(|id| self.stacks[id].location)
    }

    /// The address that a disassembler shows for a location; the bare offset if it has no function.
    pub fn link_address(&self, location: LocationId) -> u64 {
        let Location { image, offset, function, line } = self.locations[location];
        // Source has no addresses, and its lines must still stay apart.
        if self.images[image].kind == ImageKind::Source {
            return line.into();
        }
        function.map_or(offset.0, |id| {
            let function = &self.functions[id];
            function.address.wrapping_add(offset.0.wrapping_sub(function.start.0))
        })
    }

    /// Whether any of its code is a runtime's source.
    pub fn has_runtime_frames(&self) -> bool {
        self.locations.rows().iter().any(|it| self.images[it.image].kind == ImageKind::Source)
    }
}
