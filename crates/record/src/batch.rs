//! A window as it leaves the recorder, before its code has been named.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use operf_profile::{Address, FileOffset, Image, Name, Update};

use crate::code::JitFunction;
use crate::images::ImageFile;
use crate::listed_names::ListedFunction;
use crate::observed::Labels;
use crate::source_function::SourceFunction;

/// The input of a [`Namer`](crate::Namer).
#[derive(Default)]
pub struct Batch {
    /// The update so far. The namer adds its images, functions, locations and label sets.
    pub(crate) update: Update,
    /// The locations that are new to the segment, in order of id.
    pub(crate) locations: Vec<NewLocation>,
    /// The label sets that are new to the segment, in order of id.
    pub(crate) label_sets: Vec<NewLabels>,
    /// The functions in files that runtimes have named since the last batch.
    pub(crate) listed_functions: Vec<ListedFunction>,
    /// A copy of [`Settings::reads_runtimes`](crate::Settings::reads_runtimes).
    pub(crate) reads_runtimes: bool,
    /// Whether this is the last batch of the run.
    pub is_last: bool,
}

impl Batch {
    /// Whether the next batch begins a new segment.
    pub fn ends_segment(&self) -> bool {
        self.update.ends_segment
    }
}

/// A new label set, with what its ids stand for.
pub struct NewLabels {
    pub labels: Labels,
    pub application: Arc<Image>,
    pub command: Option<Name>,
    pub lock: Option<Name>,
    pub cgroup: Option<Name>,
}

/// A new location, with all that the namer needs in order to name it on another thread.
pub enum NewLocation {
    Kernel { address: Address },
    Image { image: Arc<Image>, offset: FileOffset, file: Option<Arc<ImageFile>> },
    Jit { image: Arc<Image>, base: Address, address: Address, function: Option<Arc<JitFunction>> },
    Line { function: Arc<SourceFunction>, line: u32 },
}

/// Where a recorder's batches go.
pub trait Outlet {
    /// Whether the outlet can take a batch now. While it cannot, the present window goes on.
    fn has_room(&self) -> bool;

    /// Whether the present segment should end with the next batch, however small it is.
    fn wants_new_segment(&self) -> bool {
        false
    }

    /// Takes a batch. The last one comes whether there is room or not.
    fn take(&mut self, batch: Batch);
}

/// An unbounded channel, for a caller that receives the batches itself between records.
impl Outlet for Sender<Batch> {
    fn has_room(&self) -> bool {
        true
    }

    fn take(&mut self, batch: Batch) {
        // A caller that has dropped the other end wants no more.
        let _ = self.send(batch);
    }
}
