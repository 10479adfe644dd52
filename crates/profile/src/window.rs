//! A recording as its source makes it: a series of windows, with the rows that they refer to.
//!
//! The windows of one *segment* share their tables, so that a stack is described once. A new
//! segment starts with empty tables and needs no other.

use crate::{
    Bounds, Ending, FileOffset, Frame, Function, FunctionSource, Image, ImageId, LabelSet,
    Location, LocationId, Losses, Metric, Name, Note, Observation, RunTime,
};

/// What was observed in a stretch of a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Window {
    /// When it began.
    pub start: RunTime,
    /// When it ended.
    pub end: RunTime,
    /// How many samples were kept.
    pub samples: u64,
    /// What was not kept.
    pub losses: Losses,
    /// Warnings that arose in this window.
    pub notes: Vec<Note>,
    /// How the run's command ended, if this window is the last.
    pub ending: Option<Ending>,
    /// The observations to add. For a level they are its whole state, and replace that of earlier
    /// windows; a single one with a count of 0 says that the level is empty.
    pub observations: Vec<Dated>,
    /// The observations to subtract, because their samples were added again under a corrected
    /// stack.
    pub retracted: Vec<Dated>,
}

/// An observation with its time. The time is not among its labels, or else every slice would need
/// new label sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dated {
    /// How much, of what, and where.
    pub observation: Observation,
    /// When, if time is separated.
    pub slices: Option<Slices>,
}

/// Consecutive time slices, each of which has an equal part of an observation. A thread that sleeps
/// through a thousand slices thus costs one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slices {
    /// The start of the first.
    pub start: RunTime,
    /// How many there are; at least one. The run gives their length.
    pub count: u64,
}

impl Slices {
    /// The single slice that begins at `start`.
    pub fn one(start: RunTime) -> Self {
        Self { start, count: 1 }
    }
}

/// A placeholder for the name of a location in JIT code. A runtime may write its symbols long after
/// the code ran, so the [`LateName`] can come many segments later.
///
/// Within a run, locations with the same ticket are the same location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub u64);

/// The function of the locations that hold a ticket. Unless it has a source, it lies in their image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LateName {
    /// The ticket of the locations that are named.
    pub ticket: Ticket,
    /// The function's name. This field and the next three are as in [`Function`].
    pub name: Name,
    /// Its first byte.
    pub start: FileOffset,
    /// Its length.
    pub size: u64,
    /// Its address.
    pub address: u64,
    /// Where a runtime's function is written. Its locations then move to that line of that file.
    pub source: Option<FunctionSource>,
}

/// The next window of a run, and the rows that are new with it.
/// Rows continue the tables of their segment, so their ids are implied.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Update {
    /// New metrics.
    pub metrics: Vec<Metric>,
    /// New images.
    pub images: Vec<Image>,
    /// New functions.
    pub functions: Vec<Function>,
    /// New functions without a symbol.
    pub stripped: Vec<(ImageId, Bounds)>,
    /// New locations.
    pub locations: Vec<Location>,
    /// The tickets of some of the new locations.
    pub tickets: Vec<(LocationId, Ticket)>,
    /// New frames.
    pub stacks: Vec<Frame>,
    /// New label sets, none of which has a time.
    pub label_sets: Vec<LabelSet>,
    /// Names for locations of this segment and of earlier ones.
    pub late_names: Vec<LateName>,
    /// What was observed.
    pub window: Window,
    /// Whether the next update begins a new segment.
    pub ends_segment: bool,
}
