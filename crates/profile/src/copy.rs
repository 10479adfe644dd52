//! Copies one profile into another, translating its ids. Merging profiles and dropping unused rows
//! are both done this way.

use crate::reach::used_frames;
use crate::{
    CallArc, Frame, Function, FunctionId, ImageId, LabelSet, LabelSetId, Location, LocationId,
    Marker, MetricId, Observation, Profile, ProfileBuilder, Reach, SlowCall, StackId, Table,
    Timing,
};

/// How many frames are copied between checks of the copy's size.
const FRAMES_PER_CHECK: usize = 1 << 12;

/// What became of a stack of the source.
#[derive(Clone, Copy)]
enum CopiedStack {
    Whole(StackId),
    /// The stack is unused, or there was no room for it. This is as much of its outer end as the
    /// copy has.
    Partial(Option<StackId>),
}

/// A copy in progress. Each table maps the source's ids to the copy's, and a row is copied when it
/// is first asked for.
pub(crate) struct Copier<'a> {
    source: &'a Profile,
    pub builder: &'a mut ProfileBuilder,
    metrics: Table<MetricId, Option<MetricId>>,
    images: Table<ImageId, Option<ImageId>>,
    functions: Table<FunctionId, Option<FunctionId>>,
    pub locations: Table<LocationId, Option<LocationId>>,
    label_sets: Table<LabelSetId, Option<LabelSetId>>,
    stacks: Table<StackId, CopiedStack>,
}

impl<'a> Copier<'a> {
    pub fn new(source: &'a Profile, builder: &'a mut ProfileBuilder) -> Self {
        Self {
            metrics: source.metrics.map(|_| None),
            images: source.images.map(|_| None),
            functions: source.functions.map(|_| None),
            locations: source.locations.map(|_| None),
            label_sets: source.label_sets.map(|_| None),
            stacks: Table::default(),
            source,
            builder,
        }
    }

    pub fn metric(&mut self, id: MetricId) -> MetricId {
        *self.metrics[id]
            .get_or_insert_with(|| self.builder.metric(self.source.metrics[id].clone()))
    }

    fn image(&mut self, id: ImageId) -> ImageId {
        *self.images[id].get_or_insert_with(|| self.builder.image(self.source.images[id].clone()))
    }

    fn function(&mut self, id: FunctionId) -> FunctionId {
        let row = &self.source.functions[id];
        let image = self.image(row.image);
        *self.functions[id]
            .get_or_insert_with(|| self.builder.function(Function { image, ..row.clone() }))
    }

    /// The row of a location, with the copy's ids in it. Its stripped function is copied too.
    pub fn location_row(&mut self, id: LocationId) -> Location {
        let row = self.source.locations[id];
        let image = self.image(row.image);
        if row.function.is_none()
            && let Some(bounds) = self.source.stripped.covering(row.image, row.offset)
        {
            self.builder.add_stripped(image, bounds);
        }
        Location { image, function: row.function.map(|id| self.function(id)), ..row }
    }

    #[inline]
    fn location(&mut self, id: LocationId) -> LocationId {
        self.locations[id].unwrap_or_else(|| {
            let row = self.location_row(id);
            *self.locations[id].insert(self.builder.location(row))
        })
    }

    #[inline]
    fn label_set(&mut self, id: LabelSetId) -> LabelSetId {
        self.label_sets[id].unwrap_or_else(|| {
            let row = &self.source.label_sets[id];
            let row = LabelSet { application: self.image(row.application), ..row.clone() };
            *self.label_sets[id].insert(self.builder.label_set(row))
        })
    }

    /// Copies all the metrics, images and functions, used or not.
    pub fn copy_names(&mut self) {
        let source = self.source;
        for (id, _) in source.metrics.iter() {
            self.metric(id);
        }
        for (id, _) in source.images.iter() {
            self.image(id);
        }
        for (id, _) in source.functions.iter() {
            self.function(id);
        }
    }

    /// Copies the chosen locations. Their order breaks ties in reports, so it is kept.
    pub fn copy_locations(&mut self, is_chosen: impl Fn(LocationId) -> bool) {
        for (id, _) in self.source.locations.iter() {
            if is_chosen(id) {
                self.location(id);
            }
        }
    }

    /// Copies the frames of `stacks`, for as long as the copy takes less than `budget`.
    pub fn copy_stacks(&mut self, stacks: impl Iterator<Item = StackId>, budget: usize) {
        let is_used = used_frames(self.source, stacks);
        let mut has_room = true;
        for (id, frame) in self.source.stacks.iter() {
            if self.stacks.len().is_multiple_of(FRAMES_PER_CHECK) {
                has_room = self.builder.footprint() < budget;
            }
            let copied = if is_used[id] {
                self.copy_frame(*frame, has_room)
            } else {
                CopiedStack::Partial(None)
            };
            self.stacks.push(copied);
        }
    }

    /// Copies a frame whose caller has been visited. Without room, the only frames that are added
    /// are outermost ones.
    #[inline]
    fn copy_frame(&mut self, frame: Frame, has_room: bool) -> CopiedStack {
        let caller = match frame.caller.map(|caller| self.stacks[caller]) {
            Some(partial @ CopiedStack::Partial(_)) => return partial,
            Some(CopiedStack::Whole(caller)) => Some(caller),
            None => None,
        };
        let location = self.location(frame.location);
        if has_room || caller.is_none() {
            return CopiedStack::Whole(self.builder.frame(caller, location));
        }
        match self.builder.find_frame(caller, location) {
            Some(known) => CopiedStack::Whole(known),
            None => CopiedStack::Partial(caller),
        }
    }

    /// Whether [`Self::copy_stacks`] found no room for this one.
    pub fn is_pruned(&self, stack: StackId) -> bool {
        matches!(self.stacks.get(stack), Some(CopiedStack::Partial(_)))
    }

    /// Translates an observation's ids. Unless [`Self::copy_stacks`] was called, its stack is cut
    /// down to the innermost frame.
    #[inline]
    pub fn observation(&mut self, row: Observation) -> Observation {
        let stack = match self.stacks.get(row.stack) {
            Some(&CopiedStack::Whole(stack)) => stack,
            Some(&CopiedStack::Partial(known)) => {
                let callers = self.pruned_callers(known);
                self.innermost_frame(row.stack, Some(callers))
            }
            None => self.innermost_frame(row.stack, None),
        };
        let metric = self.metric(row.metric);
        let labels = self.label_set(row.labels);
        Observation { metric, labels, stack, tally: row.tally }
    }

    /// Copies only the innermost frame of `stack`, and puts it under `caller`.
    #[inline]
    fn innermost_frame(&mut self, stack: StackId, caller: Option<StackId>) -> StackId {
        let innermost = self.location(self.source.stacks[stack].location);
        self.builder.frame(caller, innermost)
    }

    /// The callers `outermost;[pruned]` for a stack of which the copy has only `known`. Keeping
    /// more of them would let the stand-ins grow as fast as the stacks that they replace.
    fn pruned_callers(&mut self, known: Option<StackId>) -> StackId {
        let stacks = &self.builder.profile.stacks;
        let outermost = std::iter::successors(known, |&id| stacks[id].caller).last();
        let marker = self.builder.marker(Marker::Pruned);
        self.builder.frame(outermost, marker)
    }

    /// Copies the arcs, timings, slow calls, runs and notes.
    pub fn copy_calls_and_runs(&mut self) {
        let source = self.source;
        for arc in &source.arcs {
            let arc = CallArc {
                metric: self.metric(arc.metric),
                labels: self.label_set(arc.labels),
                caller: self.location(arc.caller),
                callee: self.location(arc.callee),
                count: arc.count,
            };
            self.builder.add_arc(arc);
        }
        if !source.timings.is_empty() {
            self.stacks.clear();
            self.copy_stacks(source.timings.iter().map(|timing| timing.path), usize::MAX);
        }
        for Timing { path, times } in &source.timings {
            let CopiedStack::Whole(path) = self.stacks[*path] else {
                unreachable!("there is no budget")
            };
            self.builder.add_timing(path, times);
        }
        for call in &source.slow_calls {
            let location = self.location(call.location);
            self.builder.profile.slow_calls.push(SlowCall { location, ..call.clone() });
        }
        let copy = &mut self.builder.profile;
        copy.runs.extend_from_slice(&source.runs);
        copy.timed_runs.extend_from_slice(&source.timed_runs);
        copy.notes.extend_from_slice(&source.notes);
    }

    /// Copies the observations with their whole stacks, and then the calls and runs.
    fn copy_measurements(&mut self) {
        let source = self.source;
        self.copy_stacks(source.observations.iter().map(|row| row.stack), usize::MAX);
        for &row in &source.observations {
            let row = self.observation(row);
            self.builder.observe(row);
        }
        self.copy_calls_and_runs();
    }
}

impl ProfileBuilder {
    /// Adds all of another profile.
    pub fn add_profile(&mut self, other: &Profile) {
        let mut copier = Copier::new(other, self);
        copier.copy_names();
        copier.copy_locations(|_| true);
        for (id, _) in other.label_sets.iter() {
            copier.label_set(id);
        }
        copier.copy_measurements();
    }
}

impl Profile {
    /// The sum of several profiles. A single one is returned as it is.
    pub fn merge(mut profiles: Vec<Self>) -> Self {
        if profiles.len() <= 1 {
            return profiles.pop().unwrap_or_default();
        }
        let mut builder = ProfileBuilder::default();
        for profile in profiles {
            builder.add_profile(&profile);
        }
        builder.finish()
    }

    /// A copy whose tables have only the rows that its measurements refer to.
    pub fn without_unused_rows(&self) -> Self {
        let mut builder = ProfileBuilder::default();
        let mut copier = Copier::new(self, &mut builder);
        let is_used = Reach::Callers.locations(self);
        copier.copy_locations(|id| is_used[id]);
        copier.copy_measurements();
        builder.finish()
    }
}
