//! What the recorder has met since it was last asked, not yet named.

use std::sync::Arc;

use operf_profile::{Event, Frame, Image, LocationId, Name, Outcome, Sample, Task};

use crate::sources::{ImageFile, SourceId};

/// The input of a [`Namer`](crate::Namer). As in an update, rows continue their tables.
#[derive(Default)]
pub struct Batch {
    pub(crate) events: Vec<Event>,
    pub(crate) sources: Vec<Image>,
    pub(crate) places: Vec<Place>,
    pub(crate) late_names: Vec<(LocationId, SourceId, Arc<JitFunction>)>,
    pub(crate) stacks: Vec<Frame>,
    /// Each with its application, which the namer fills in.
    pub(crate) tasks: Vec<(SourceId, Task)>,
    pub(crate) samples: Vec<Sample>,
    pub(crate) retracted: Vec<Sample>,
    /// How the run has gone so far. Whoever drives the recorder completes it.
    pub outcome: Outcome,
}

impl Batch {
    /// How many rows it adds to the tables, which never shrink.
    pub fn rows(&self) -> usize {
        self.sources.len() + self.places.len() + self.stacks.len() + self.tasks.len()
    }
}

/// A new location, with the means to name it.
pub enum Place {
    Kernel { address: u64 },
    Image { source: SourceId, offset: u64, file: Option<Arc<ImageFile>> },
    Jit { source: SourceId, offset: u64, function: Option<Arc<JitFunction>> },
}

/// Code that a runtime made and named.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct JitFunction {
    pub start: u64,
    pub size: u64,
    pub name: Name,
}

impl JitFunction {
    pub fn addresses(&self) -> std::ops::Range<u64> {
        self.start..self.start.saturating_add(self.size)
    }
}
