//! Which rows of a filtered profile its samples still refer to.

use operf_profile::{
    CallArc, Function, Location, LocationId, Profile, ProfileBuilder, Sample, StackId, Table, Task,
};

/// How much of each sample a report looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only where it fell.
    Innermost,
    /// Its whole stack, and the profile's arcs.
    Callers,
}

impl Reach {
    /// Whether each location is within reach of a sample.
    pub(crate) fn locations(self, profile: &Profile) -> Table<LocationId, bool> {
        let stacks = profile.samples.iter().map(|sample| sample.stack);
        if self == Self::Innermost {
            let mut is_used = profile.locations.map(|_| false);
            stacks.for_each(|stack| is_used[profile.stacks[stack].location] = true);
            return is_used;
        }
        let mut is_used = used_locations(profile, stacks);
        profile
            .arcs
            .iter()
            .flat_map(|arc| [arc.caller, arc.callee])
            .for_each(|id| is_used[id] = true);
        is_used
    }
}

/// Whether each frame is part of one of `stacks`.
fn used_frames(profile: &Profile, stacks: impl Iterator<Item = StackId>) -> Table<StackId, bool> {
    let mut is_used = profile.stacks.map(|_| false);
    stacks.for_each(|stack| is_used[stack] = true);
    for (id, frame) in profile.stacks.iter().rev() {
        if let Some(caller) = frame.caller.filter(|_| is_used[id]) {
            is_used[caller] = true;
        }
    }
    is_used
}

/// Whether each location is a frame of one of `stacks`.
pub(crate) fn used_locations(
    profile: &Profile,
    stacks: impl Iterator<Item = StackId>,
) -> Table<LocationId, bool> {
    let mut is_used = profile.locations.map(|_| false);
    for (id, _) in used_frames(profile, stacks).iter().filter(|(_, used)| **used) {
        is_used[profile.stacks[id].location] = true;
    }
    is_used
}

/// The same samples and arcs, with nothing left of what a filter dropped.
pub fn without_unused_rows(profile: &Profile) -> Profile {
    let mut builder = ProfileBuilder::default();
    profile.runs.iter().for_each(|run| builder.add_run(run.clone()));
    let mut images = profile.images.map(|_| None);
    let mut image = |builder: &mut ProfileBuilder, id| {
        *images[id].get_or_insert_with(|| builder.image(profile.images[id].clone()))
    };
    let mut locations = profile.locations.map(|_| None);
    for (id, _) in Reach::Callers.locations(profile).iter().filter(|(_, used)| **used) {
        let location = profile.locations[id];
        let image = image(&mut builder, location.image);
        let function =
            location.function.map(|id| Function { image, ..profile.functions[id].clone() });
        let function = function.map(|function| builder.function(function));
        locations[id] = Some(builder.location(Location { image, function, ..location }));
    }
    let is_used = used_frames(profile, profile.samples.iter().map(|sample| sample.stack));
    let mut stacks = Table::<StackId, Option<StackId>>::default();
    for (id, frame) in profile.stacks.iter() {
        let location = locations[frame.location].filter(|_| is_used[id]);
        stacks.push(
            location
                .map(|location| builder.frame(frame.caller.and_then(|id| stacks[id]), location)),
        );
    }
    let (mut events, mut tasks) = (profile.events.map(|_| None), profile.tasks.map(|_| None));
    let mut owner = |builder: &mut ProfileBuilder, event, task| {
        let event =
            *events[event].get_or_insert_with(|| builder.event(profile.events[event].clone()));
        let task = *tasks[task].get_or_insert_with(|| {
            let application = image(builder, profile.tasks[task].application);
            builder.task(Task { application, ..profile.tasks[task].clone() })
        });
        (event, task)
    };
    for sample in &profile.samples {
        let (event, task) = owner(&mut builder, sample.event, sample.task);
        if let Some(stack) = stacks[sample.stack] {
            builder.add_sample(Sample { event, task, stack, ..*sample });
        }
    }
    for arc in &profile.arcs {
        let (event, task) = owner(&mut builder, arc.event, arc.task);
        if let Some((caller, callee)) = locations[arc.caller].zip(locations[arc.callee]) {
            builder.add_arc(CallArc { event, task, caller, callee, ..*arc });
        }
    }
    builder.add_timings_of(profile);
    builder.finish()
}
