//! Builds a profile in which equal rows share an id.

use rustc_hash::FxHashMap;

use crate::footprint::Meter;
use crate::interning::{FrameIndex, ObservationIndex, RowIndex};
use crate::{
    Bounds, CallArc, FileOffset, Frame, Function, FunctionId, FunctionSource, Image, ImageId,
    ImageKind, LabelSet, LabelSetId, LateName, Location, LocationId, Marker, Metric, MetricId,
    Observation, Profile, Run, StackId, Tally, Times, Timing,
};

/// A profile under construction. Rows are interned: a method that takes a row returns the id of an
/// equal row, and adds one only if there is none.
#[derive(Default)]
pub struct ProfileBuilder {
    /// Rows that are known to be new may be pushed here directly. The indexes catch up later.
    pub(crate) profile: Profile,
    metrics: RowIndex<MetricId>,
    images: RowIndex<ImageId>,
    functions: RowIndex<FunctionId>,
    locations: RowIndex<LocationId>,
    stacks: FrameIndex,
    label_sets: RowIndex<LabelSetId>,
    observations: ObservationIndex,
    arcs: FxHashMap<(MetricId, LabelSetId, LocationId, LocationId), usize>,
    timings: FxHashMap<StackId, usize>,
    meter: Meter,
}

impl From<Profile> for ProfileBuilder {
    /// Continues building a profile, whose ids stay as they are.
    fn from(mut profile: Profile) -> Self {
        let arcs = std::mem::take(&mut profile.arcs);
        let timings = profile.timings.iter().enumerate().map(|(at, row)| (row.path, at)).collect();
        let mut builder = Self { profile, timings, ..Self::default() };
        for arc in arcs {
            builder.add_arc(arc);
        }
        builder
    }
}

impl ProfileBuilder {
    /// The profile so far.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Adds the description of a recording.
    pub fn add_run(&mut self, run: Run) {
        self.profile.runs.push(run);
    }

    /// Interns a metric.
    pub fn metric(&mut self, metric: Metric) -> MetricId {
        self.metrics.intern(&mut self.profile.metrics, metric)
    }

    /// Interns an image.
    pub fn image(&mut self, image: Image) -> ImageId {
        self.images.intern(&mut self.profile.images, image)
    }

    /// Interns a function.
    pub fn function(&mut self, function: Function) -> FunctionId {
        self.functions.intern(&mut self.profile.functions, function)
    }

    /// Adds the bounds of a function that has no symbol.
    pub fn add_stripped(&mut self, image: ImageId, bounds: Bounds) {
        self.profile.stripped.insert(image, bounds);
    }

    /// Interns a location.
    pub fn location(&mut self, location: Location) -> LocationId {
        self.locations.intern(&mut self.profile.locations, location)
    }

    /// Adds a location without interning it. JIT code that is still unnamed needs this: two such
    /// locations can look equal now, and get different names later.
    pub(crate) fn distinct_location(&mut self, location: Location) -> LocationId {
        self.locations.push_unindexed(&mut self.profile.locations, location)
    }

    /// Puts a location in JIT code into the function whose name arrived late.
    pub(crate) fn name_late(&mut self, id: LocationId, late: LateName) {
        let location = self.profile.locations[id];
        self.profile.locations[id] = match late.source {
            None => {
                let function =
                    Function::new(location.image, late.name, late.start, late.size, late.address);
                Location { function: Some(self.function(function)), ..location }
            }
            Some(FunctionSource { file, first_line }) => {
                let image = self.image(Image::without_file(file.clone(), ImageKind::Source));
                let function =
                    self.function(Function::in_source(image, late.name, file, first_line));
                Location { line: first_line, ..Location::new(image, FileOffset(0), Some(function)) }
            }
        };
    }

    /// Interns the location that stands for a marker.
    pub fn marker(&mut self, marker: Marker) -> LocationId {
        let image = self.image(Image::without_file(marker.name(), ImageKind::Marker(marker)));
        let function = Some(self.function(Function::of_marker(image, marker)));
        self.location(Location::new(image, FileOffset(0), function))
    }

    /// Looks up the stack in which `caller` calls `location`, without adding it.
    #[inline]
    pub(crate) fn find_frame(
        &mut self,
        caller: Option<StackId>,
        location: LocationId,
    ) -> Option<StackId> {
        self.stacks.find(&self.profile.stacks, Frame { caller, location })
    }

    /// Interns the stack in which `caller` calls `location`. An outermost frame has no caller.
    #[inline]
    pub fn frame(&mut self, caller: Option<StackId>, location: LocationId) -> StackId {
        let known = self.find_frame(caller, location);
        known.unwrap_or_else(|| self.profile.stacks.push(Frame { caller, location }))
    }

    /// Interns a stack, given outermost first. Returns `None` if there are no locations.
    pub fn stack(&mut self, locations: impl IntoIterator<Item = LocationId>) -> Option<StackId> {
        locations.into_iter().fold(None, |caller, location| Some(self.frame(caller, location)))
    }

    /// Interns a label set.
    pub fn label_set(&mut self, labels: LabelSet) -> LabelSetId {
        self.label_sets.intern(&mut self.profile.label_sets, labels)
    }

    /// Adds to the observation of a metric, label set and stack.
    #[inline]
    pub fn observe(&mut self, observation: Observation) {
        *self.tally_of(&observation) += observation.tally;
    }

    /// Whether an observation would repeat a stack under another metric or other labels.
    pub(crate) fn would_repeat_stack(&mut self, observation: &Observation) -> bool {
        self.observations.is_another_of_its_stack(&self.profile.observations, observation)
    }

    /// Interns `outermost;[pruned];innermost` as a stand-in for `stack`. Returns `None` if `stack`
    /// has three frames or fewer, so that the stand-in would be no shorter.
    pub(crate) fn pruned(&mut self, stack: StackId) -> Option<StackId> {
        let innermost = self.profile.stacks[stack].location;
        let outermost = self.profile.frames(stack).skip(3).last()?;
        let marker = self.marker(Marker::Pruned);
        self.stack([outermost, marker, innermost])
    }

    /// Subtracts from an observation, and returns the part that was not there to subtract.
    pub(crate) fn retract(&mut self, observation: Observation) -> Tally {
        self.tally_of(&observation).take(observation.tally)
    }

    #[inline]
    fn tally_of(&mut self, like: &Observation) -> &mut Tally {
        self.observations.tally_of(&mut self.profile.observations, like)
    }

    /// Adds to the count of an arc.
    pub fn add_arc(&mut self, arc: CallArc) {
        let arcs = &mut self.profile.arcs;
        let key = (arc.metric, arc.labels, arc.caller, arc.callee);
        let at = *self.arcs.entry(key).or_insert_with(|| {
            arcs.push(CallArc { count: 0, ..arc });
            arcs.len() - 1
        });
        arcs[at].count = arcs[at].count.saturating_add(arc.count);
    }

    /// Adds to the times of a call path.
    pub fn add_timing(&mut self, path: StackId, times: &Times) {
        let timings = &mut self.profile.timings;
        let at = *self.timings.entry(path).or_insert_with(|| {
            timings.push(Timing { path, times: Times::default() });
            timings.len() - 1
        });
        timings[at].times += times;
    }

    /// [`Profile::footprint`] of the profile so far. It is cheap to ask often.
    pub fn footprint(&mut self) -> usize {
        self.meter.measure(&self.profile)
    }

    /// The finished profile.
    pub fn finish(self) -> Profile {
        self.profile
    }
}
