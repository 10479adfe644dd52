//! Matches folded stacks, which have only names, to the functions and programs of the other inputs.
//!
//! There are three passes. A name that only one function has becomes that function. A name that
//! several have is settled by its caller or callee. Then each stack gets an application.

use std::hash::Hash;

use operf_profile::{
    FileOffset, Frame, FunctionId, Image, ImageId, ImageKind, LabelSet, Location, LocationId, Name,
    Profile, StackId, Table,
};
use operf_symbols::{Demangling, demangle, without_parameters};
use rustc_hash::FxHashMap;

/// A map that remembers which keys are ambiguous: their value is `None`.
struct Meanings<K, T>(FxHashMap<K, Option<T>>);

impl<K: Hash + Eq, T: Copy> Meanings<K, T> {
    fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// Makes `key` ambiguous if it has an earlier meaning for which `is_same` does not hold.
    fn add(&mut self, key: K, meaning: T, is_same: impl Fn(T) -> bool) {
        let known = self.0.entry(key).or_insert(Some(meaning));
        *known = known.filter(|&known| is_same(known));
    }

    fn contains(&self, key: &K) -> bool {
        self.0.contains_key(key)
    }

    fn get(&self, key: &K) -> Option<T> {
        *self.0.get(key)?
    }
}

/// A function's image and first byte. Its id does not identify it, as each input has its own row
/// for it.
type FunctionStart = (ImageId, FileOffset);

/// Gives each frame that is only a name the function of that name, and its stack an application.
pub fn join(profile: &mut Profile) {
    let names = profile.locations.map(|location| {
        let function = location.function.map(|id| &profile.functions[id]);
        function.filter(|_| profile.images[location.image].is_no_image()).map(|it| it.name.clone())
    });
    if names.rows().iter().all(Option::is_none) {
        return;
    }
    let namesakes = join_functions(profile, &names);
    join_by_neighbours(profile, &namesakes);
    join_applications(profile, &names);
}

/// Settles the names that only one function has. Returns, for each function whose name is
/// ambiguous, the location that has only that name.
fn join_functions(
    profile: &mut Profile,
    names: &Table<LocationId, Option<Name>>,
) -> FxHashMap<FunctionId, LocationId> {
    let Profile { images, functions, locations, .. } = profile;
    let mut is_used = functions.map(|_| false);
    for id in locations.rows().iter().filter_map(|location| location.function) {
        is_used[id] = true;
    }
    // Functions by their mangled or demangled name, and by their name without parameters.
    let mut exact = Meanings::new();
    let mut short = Meanings::new();
    let mut spellings = Vec::new();
    for (id, function) in functions.iter() {
        let image = &images[function.image];
        if !is_used[id] || image.is_no_image() {
            continue;
        }
        let is_generated = |id: ImageId| matches!(images[id].kind, ImageKind::Anonymous { .. });
        // A runtime compiles one method many times.
        let is_same = |other: FunctionId| {
            let other = &functions[other];
            (other.image, other.start) == (function.image, function.start)
                || is_generated(other.image) && is_generated(function.image)
        };
        let shown = demangle(function.name.as_bytes(), Demangling::Normal);
        let [shown, bare] = [&shown, without_parameters(&shown)].map(Name::from);
        exact.add(function.name.clone(), id, is_same);
        exact.add(shown.clone(), id, is_same);
        short.add(bare.clone(), id, is_same);
        spellings.push((id, [function.name.clone(), shown, bare]));
    }
    let mut unsettled = FxHashMap::default();
    for (location, name) in names.iter() {
        let Some(name) = name else { continue };
        let meanings = if exact.contains(name) { &exact } else { &short };
        if let Some(id) = meanings.get(name) {
            let function = &functions[id];
            locations[location] = Location::new(function.image, function.start, Some(id));
        } else {
            unsettled.insert(name, location);
        }
    }
    let namesake = |(id, names): (_, [Name; 3])| {
        Some((id, *names.iter().find_map(|name| unsettled.get(name))?))
    };
    spellings.into_iter().filter_map(namesake).collect()
}

/// Settles ambiguous names, such as `_start`: a frame is the function of that name which the other
/// inputs show with the same caller or callee.
fn join_by_neighbours(profile: &mut Profile, namesakes: &FxHashMap<FunctionId, LocationId>) {
    let Profile { functions, locations, stacks, observations, timings, .. } = profile;
    if namesakes.is_empty() {
        return;
    }
    let start_of = |id: FunctionId| -> FunctionStart { (functions[id].image, functions[id].start) };
    // The function that a bare location means, given its caller or its callee.
    let mut by_caller = Meanings::new();
    let mut by_callee = Meanings::new();
    for frame in stacks.rows() {
        let caller = frame.caller.and_then(|id| locations[stacks[id].location].function);
        let Some((caller, callee)) = caller.zip(locations[frame.location].function) else {
            continue;
        };
        for (meanings, id, neighbour) in
            [(&mut by_caller, callee, caller), (&mut by_callee, caller, callee)]
        {
            if let Some(&bare) = namesakes.get(&id) {
                meanings
                    .add((bare, start_of(neighbour)), id, |other| start_of(other) == start_of(id));
            }
        }
    }
    let mut starts = FxHashMap::default();
    let mut settle =
        |meanings: &Meanings<_, FunctionId>, bare: LocationId, neighbour: LocationId| {
            let id = meanings.get(&(bare, start_of(locations[neighbour].function?)))?;
            let (image, offset) = start_of(id);
            let add = || locations.push(Location::new(image, offset, Some(id)));
            Some(*starts.entry(id).or_insert_with(add))
        };
    // The callees of one frame can settle it differently, so the tree is built anew.
    let mut settled = Table::<StackId, Frame>::default();
    let mut moved = Table::<StackId, StackId>::default();
    for &Frame { caller, mut location } in stacks.rows() {
        let mut caller = caller.map(|id| moved[id]);
        if let Some(outer) = caller.map(|id| settled[id]) {
            location = settle(&by_caller, location, outer.location).unwrap_or(location);
            if let Some(location) = settle(&by_callee, outer.location, location) {
                caller = Some(settled.push(Frame { location, ..outer }));
            }
        }
        moved.push(settled.push(Frame { caller, location }));
    }
    *stacks = settled;
    for sample in observations {
        sample.stack = moved[sample.stack];
    }
    for timing in timings {
        timing.path = moved[timing.path];
    }
}

/// Gives each stack without an application one. If the outermost frame names a program, that is
/// the application and the frame is removed. Otherwise the application is the outermost
/// program that has a function in the stack.
fn join_applications(profile: &mut Profile, names: &Table<LocationId, Option<Name>>) {
    let Profile { images, locations, stacks, label_sets, observations, .. } = profile;
    let mut programs = Meanings::new();
    let mut is_program = images.map(|_| false);
    for LabelSet { application, thread_name, .. } in label_sets.rows() {
        if !images[*application].is_no_image() {
            is_program[*application] = true;
            let name = images[*application].path.base_name();
            for name in [name, &name[..name.len().min(Image::COMM_LENGTH)], thread_name.as_bytes()]
            {
                programs.add(Name::from(name), *application, |other| other == *application);
            }
        }
    }
    let mut is_called = locations.map(|_| false);
    for frame in stacks.rows().iter().filter(|frame| frame.caller.is_some()) {
        is_called[frame.location] = true;
    }
    let named_by = |location: LocationId| {
        // A program may be called `main`. An outermost `main` that is a known function, and is
        // never called, is that function.
        let is_function = !images[locations[location].image].is_no_image() && !is_called[location];
        programs.get(names.get(location)?.as_ref().filter(|_| !is_function)?)
    };
    let is_label = stacks.map(|frame| frame.caller.is_none() && named_by(frame.location).is_some());
    let mut applications = Table::<StackId, Option<ImageId>>::default();
    for frame in stacks.rows_mut() {
        let outer = frame.caller.map_or_else(|| named_by(frame.location), |id| applications[id]);
        let image = locations[frame.location].image;
        applications.push(outer.or(is_program[image].then_some(image)));
        frame.caller = frame.caller.filter(|&id| !is_label[id]);
    }
    let mut moved = FxHashMap::default();
    for sample in observations {
        if let Some(application) = applications[sample.stack]
            && images[label_sets[sample.labels].application].is_no_image()
        {
            let labels = LabelSet { application, ..label_sets[sample.labels].clone() };
            sample.labels = *moved
                .entry((sample.labels, application))
                .or_insert_with(|| label_sets.push(labels));
        }
    }
}
