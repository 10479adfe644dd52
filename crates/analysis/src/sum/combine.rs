//! Adds up profiles from different machines and tools, which each name things in their own way.

use crate::unify_images;
use operf_profile::{
    Function, FunctionId, FunctionKind, ImageId, Location, Metric, MetricId, Name, Observation,
    Profile, Rate, Tally, Unit,
};
use rustc_hash::FxHashMap;

/// What tools call CPU time.
const CLOCKS: [&str; 4] = ["CPU_CLOCK", "cpu-clock", "task-clock", "cpu"];

/// The sum of several profiles, in which a build and a function each appear once.
pub fn combine(mut profiles: Vec<Profile>) -> Profile {
    if profiles.len() <= 1 {
        return Profile::merge(profiles);
    }
    Profile::share_clock(&mut profiles);
    share_paths(&mut profiles);
    share_kernel_functions(&mut profiles);
    let mut profile = Profile::merge(profiles);
    unify_images(&mut profile);
    share_functions(&mut profile);
    profile
}

/// Events with equal keys count the same thing.
fn key_of(metric: &Metric) -> (String, u32) {
    let is_clock = metric.unit == Unit::CpuNanoseconds && CLOCKS.contains(&&*metric.name);
    (if is_clock { CLOCKS[0] } else { &metric.name }.to_owned(), metric.unit_mask)
}

/// Gives each event the name that it has in the first profile. If its periods differ between
/// profiles, it counts as sampled at a frequency, so that shares come from weights.
pub fn share_events(profiles: &mut [Profile]) {
    // The name and rate for each key. It is `None` if one recording has two events with that key,
    // since adding those up would count the same work twice.
    let mut shared = FxHashMap::<_, Option<(String, Rate)>>::default();
    for profile in &*profiles {
        let mut own = FxHashMap::default();
        let mut has_samples = profile.metrics.map(|_| false);
        for sample in &profile.observations {
            has_samples[sample.metric] = true;
        }
        for (_, metric) in profile.metrics.iter().filter(|&(id, _)| has_samples[id]) {
            let entry =
                shared.entry(key_of(metric)).or_insert(Some((metric.name.clone(), metric.rate)));
            let form = (&metric.name, metric.rate);
            let first_form = *own.entry(key_of(metric)).or_insert(form);
            if first_form != form {
                *entry = None;
            } else if let Some((_, rate)) = entry
                && *rate != metric.rate
            {
                *rate = Rate::MIXED;
            }
        }
    }
    for Profile { metrics, observations, .. } in profiles {
        for Observation { metric, tally, .. } in observations {
            if let (Rate::Period(period), 0) = (metrics[*metric].rate, tally.weight) {
                tally.weight = tally.count.saturating_mul(period);
            }
        }
        for metric in metrics.rows_mut() {
            if let Some(Some(form)) = shared.get(&key_of(metric)) {
                (metric.name, metric.rate) = form.clone();
            }
        }
    }
}

/// Counts the samples of files that do not name their event as the others' only event, or as their
/// CPU time. Returns the name of that event.
pub fn name_events(profile: &mut Profile) -> Option<String> {
    let Profile { metrics, observations, .. } = profile;
    let mut totals = metrics.map(|_| Tally::default());
    for sample in &*observations {
        totals[sample.metric] += sample.tally;
    }
    let used = metrics.iter().map(|(id, _)| id).filter(|&id| totals[id].count > 0);
    let (mut unnamed, mut named): (Vec<_>, Vec<_>) = used.partition(|&id| metrics[id].is_unnamed());
    // Only plain counts of samples qualify: sums of periods would drown the other inputs.
    unnamed.retain(|id| metrics[*id].granularity == 1 && metrics[*id].name == Metric::UNNAMED);
    let form = |id: MetricId| (&metrics[id].name, metrics[id].unit_mask, metrics[id].rate);
    let are_one = |ids: &[MetricId]| ids.iter().all(|&id| form(id) == form(ids[0]));
    if !are_one(&named) {
        named.retain(|&id| metrics[id].unit == Unit::CpuNanoseconds);
    }
    if unnamed.is_empty() || !are_one(&named) {
        return None;
    }
    let &model = named.first()?;
    let mut total = Tally::default();
    for &id in &named {
        total += totals[id];
    }
    let mean_period = (total.weight / total.count).max(1);
    for sample in observations.iter_mut().filter(|it| unnamed.contains(&it.metric)) {
        sample.tally.weight = sample.tally.count.saturating_mul(mean_period);
    }
    for id in unnamed {
        metrics[id] = Metric { has_stacks: metrics[id].has_stacks, ..metrics[model].clone() };
    }
    Some(metrics[model].name.clone())
}

/// Where machines have one build at different paths, uses the path from the first profile.
fn share_paths(profiles: &mut [Profile]) {
    let mut earlier = FxHashMap::<Vec<u8>, Vec<Name>>::default();
    for profile in profiles {
        let images = profile.images.rows_mut();
        for image in &mut *images {
            if let Some(paths) = earlier.get(&image.identity.build_id)
                && !paths.contains(&image.path)
            {
                image.path = paths[0].clone();
            }
        }
        for image in images.iter().filter(|image| !image.identity.build_id.is_empty()) {
            earlier.entry(image.identity.build_id.clone()).or_default().push(image.path.clone());
        }
    }
}

/// Moves each kernel function to the address that it has in the first profile. Kernels without a
/// build id become one image, in which a function must have one address.
fn share_kernel_functions(profiles: &mut [Profile]) {
    let mut first_seen = FxHashMap::<(Name, Name), Function>::default();
    for Profile { images, functions, locations, .. } in profiles {
        // Static functions can share a name, and then nothing tells which is which.
        let mut namesakes = FxHashMap::<_, Vec<FunctionId>>::default();
        for (id, function) in functions.iter().filter(|(_, row)| !is_only_a_name(row)) {
            let image = &images[function.image];
            if image.kind.is_kernel() && image.identity.build_id.is_empty() {
                namesakes.entry((image.path.clone(), function.name.clone())).or_default().push(id);
            }
        }
        let mut shifts = functions.map(|_| 0);
        for (key, ids) in namesakes {
            if ids.iter().any(|&id| functions[id].start != functions[ids[0]].start) {
                continue;
            }
            let first = first_seen.entry(key).or_insert_with(|| functions[ids[0]].clone());
            for id in ids {
                shifts[id] = first.start.0.wrapping_sub(functions[id].start.0);
                functions[id] = Function { image: functions[id].image, ..first.clone() };
            }
        }
        for Location { offset, function, .. } in locations.rows_mut() {
            offset.0 = offset.0.wrapping_add(function.map_or(0, |id| shifts[id]));
        }
    }
}

fn is_only_a_name(function: &Function) -> bool {
    function.kind == FunctionKind::Named
}

/// Replaces each function that is only a name with the one function of that name in its image.
fn share_functions(profile: &mut Profile) {
    let mut placed = FxHashMap::<(ImageId, &Name), Option<FunctionId>>::default();
    for (id, function) in profile.functions.iter().filter(|(_, row)| !is_only_a_name(row)) {
        let known = placed.entry((function.image, &function.name)).or_insert(Some(id));
        *known = known.filter(|&known| profile.functions[known].start == function.start);
    }
    for location in profile.locations.rows_mut() {
        if let Some(function) = location.function.map(|id| &profile.functions[id])
            && is_only_a_name(function)
            && let Some(&Some(id)) = placed.get(&(function.image, &function.name))
        {
            location.function = Some(id);
            // Some formats have no addresses, or made-up ones.
            let Function { start, size, .. } = profile.functions[id];
            if location.offset.0.wrapping_sub(start.0) >= size {
                location.offset = start;
            }
        }
    }
}
