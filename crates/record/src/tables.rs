//! The ids that the recorder has given out, and the counts since the last batch.

use operf_profile::{EventId, Frame, Id, LocationId, Sample, StackId, Tally, Task, TaskId};
use rustc_hash::FxHashMap;

use crate::batch::{Batch, Place};
use crate::sources::SourceId;

/// What a frame costs in all: its row, its share of the index while that grows, and its samples.
const BYTES_PER_FRAME: usize = 128;

/// What the samples of one row have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SampleKey {
    pub event: EventId,
    pub task: TaskId,
    pub stack: StackId,
}

impl SampleKey {
    fn with(self, tally: Tally) -> Sample {
        Sample { event: self.event, task: self.task, stack: self.stack, tally }
    }
}

pub struct Tables {
    /// The new rows.
    pub batch: Batch,
    locations: usize,
    tasks: usize,
    frames: Vec<Frame>,
    /// The frames that do not directly follow their caller. Most do, since a new stack adds its
    /// frames in a row, and finding those by their place spares a cache miss for each.
    branches: FxHashMap<Frame, StackId>,
    frame_limit: usize,
    counts: FxHashMap<SampleKey, Tally>,
    /// The last stack that was interned, outermost first. The next one most likely starts alike.
    last_stack: Vec<(LocationId, StackId)>,
}

impl Tables {
    pub fn new(memory_limit: usize) -> Self {
        Self {
            batch: Batch::default(),
            locations: 0,
            tasks: 0,
            frames: Vec::new(),
            branches: FxHashMap::default(),
            frame_limit: memory_limit / BYTES_PER_FRAME,
            counts: FxHashMap::default(),
            last_stack: Vec::new(),
        }
    }

    pub fn add_location(&mut self, place: Place) -> LocationId {
        self.batch.places.push(place);
        self.locations += 1;
        LocationId::from_index(self.locations - 1)
    }

    pub fn add_task(&mut self, application: SourceId, task: Task) -> TaskId {
        self.batch.tasks.push((application, task));
        self.tasks += 1;
        TaskId::from_index(self.tasks - 1)
    }

    #[inline]
    pub fn frame(&mut self, caller: Option<StackId>, location: LocationId) -> StackId {
        let frame = Frame { caller, location };
        self.find(frame).unwrap_or_else(|| {
            let id = StackId::from_index(self.frames.len());
            if caller.is_none_or(|caller| caller.index() + 1 != id.index()) {
                self.branches.insert(frame, id);
            }
            self.frames.push(frame);
            self.batch.stacks.push(frame);
            id
        })
    }

    #[inline]
    fn find(&self, frame: Frame) -> Option<StackId> {
        if let Some(next) = frame.caller.map(|caller| caller.index() + 1) {
            // The newest frame has no callees yet.
            if *self.frames.get(next)? == frame {
                return Some(StackId::from_index(next));
            }
        }
        self.branches.get(&frame).copied()
    }

    /// Interns a stack, given innermost first. Past the memory limit it gives only the known callers.
    pub fn stack(&mut self, locations: &[LocationId]) -> Result<StackId, Option<StackId>> {
        let outermost_first = locations.iter().rev();
        let shared = self
            .last_stack
            .iter()
            .zip(outermost_first.clone())
            .take_while(|((last, _), new)| last == *new);
        self.last_stack.truncate(shared.count());
        let mut caller = self.last_stack.last().map(|&(_, stack)| stack);
        // The last quarter is kept for the stand-ins of the stacks that no longer fit.
        let may_grow = self.frames.len() < self.frame_limit / 4 * 3;
        for &location in outermost_first.skip(self.last_stack.len()) {
            let stack = if may_grow {
                self.frame(caller, location)
            } else {
                self.find(Frame { caller, location }).ok_or(caller)?
            };
            self.last_stack.push((location, stack));
            caller = Some(stack);
        }
        caller.ok_or(None)
    }

    /// The stand-in for a stack that does not fit: its known callers, `[pruned]`, and its innermost frame.
    pub fn pruned_stack(
        &mut self,
        known: Option<StackId>,
        pruned: LocationId,
        innermost: LocationId,
    ) -> StackId {
        let callers = known.filter(|_| self.frames.len() < self.frame_limit);
        let gap = self.frame(callers, pruned);
        self.frame(Some(gap), innermost)
    }

    /// The locations of a stack, innermost first.
    pub fn locations_of(&self, stack: StackId) -> impl Iterator<Item = LocationId> + '_ {
        let frame = |stack: StackId| self.frames[stack.index()];
        std::iter::successors(Some(frame(stack)), move |inner| inner.caller.map(frame))
            .map(|frame| frame.location)
    }

    #[inline]
    pub fn count(&mut self, key: SampleKey, tally: Tally) {
        *self.counts.entry(key).or_default() += tally;
    }

    /// Takes back samples that were counted, in this batch or an earlier one.
    pub fn retract(&mut self, key: SampleKey, tally: Tally) {
        self.batch.retracted.push(key.with(tally));
    }

    pub fn take_batch(&mut self) -> Batch {
        self.batch.samples.extend(self.counts.drain().map(|(key, tally)| key.with(tally)));
        std::mem::take(&mut self.batch)
    }
}
