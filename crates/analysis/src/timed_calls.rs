//! The rows in which timed calls are shown: by call path, and by duration.

use std::cmp::Reverse;

use operf_profile::{FunctionId, FunctionTiming, Profile, Times};

/// A line of the table of functions, or of the tree of call paths.
#[derive(Clone, Copy)]
pub struct TimedRow<'a> {
    /// What was called.
    pub function: FunctionId,
    /// The row's depth in the tree; 0 in the table.
    pub depth: usize,
    /// The time within the calls.
    pub total_ns: u64,
    /// The statistics of the calls. A row that only leads to others, such as `[pruned]`, has none.
    pub times: Option<&'a Times>,
}

impl<'a> From<&'a FunctionTiming> for TimedRow<'a> {
    fn from(row: &'a FunctionTiming) -> Self {
        Self { function: row.function, depth: 0, total_ns: row.total_ns, times: Some(&row.times) }
    }
}

/// A row for each path, after that of its caller. Callees come by descending total, then by `name`.
pub fn timed_paths<N: Ord>(profile: &Profile, name: impl Fn(FunctionId) -> N) -> Vec<TimedRow<'_>> {
    let mut times = profile.stacks.map(|_| None);
    let mut is_shown = profile.stacks.map(|_| false);
    for timing in &profile.timings {
        times[timing.path] = Some(&timing.times);
        is_shown[timing.path] = true;
    }
    // Callees have higher ids than their callers, so one pass backwards marks all that leads to a
    // timed path.
    let mut paths = Vec::new();
    for (id, frame) in profile.stacks.iter().rev() {
        let Some(function) = profile.function_at(id).filter(|_| is_shown[id]) else { continue };
        if let Some(caller) = frame.caller {
            is_shown[caller] = true;
        }
        paths.push((frame.caller, id, function));
    }
    let total_ns = |id| times[id].map(|times: &Times| times.sum_ns);
    paths.sort_unstable_by_key(|&(caller, id, function)| {
        (caller, Reverse(total_ns(id)), name(function), function)
    });
    let below = |caller, depth| {
        let from = paths.partition_point(|path| path.0 < caller);
        let to = paths.partition_point(|path| path.0 <= caller);
        paths[from..to].iter().rev().map(move |&(_, id, function)| (id, function, depth))
    };
    let mut rows = Vec::with_capacity(paths.len());
    let mut pending = Vec::from_iter(below(None, 0));
    while let Some((id, function, depth)) = pending.pop() {
        let total_ns = total_ns(id).unwrap_or(0);
        rows.push(TimedRow { function, depth, total_ns, times: times[id] });
        pending.extend(below(Some(id), depth + 1));
    }
    rows
}

/// The calls whose durations lie in one range.
pub struct DurationBar {
    /// The shortest duration that belongs to this bar.
    pub from_ns: u64,
    /// The shortest duration that belongs to the next bar.
    pub below_ns: u64,
    /// How many calls took that long.
    pub calls: u64,
}

/// Bars whose bounds go 1, 2, 5, 10 and so on, from the shortest call to the longest.
pub fn duration_bars(times: &Times) -> Vec<DurationBar> {
    // The next power of ten would overflow 64 bits when doubled.
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|step| step * 10_u64.pow(power)));
    let bounds = Vec::from_iter([0].into_iter().chain(steps).chain([u64::MAX]));
    let bar = |bounds: &[u64]| DurationBar { from_ns: bounds[0], below_ns: bounds[1], calls: 0 };
    let mut bars = Vec::from_iter(bounds.windows(2).map(bar));
    for &(value, count) in times.histogram.counts() {
        let value = value.max(times.min_ns).min(times.max_ns);
        let at = bars.partition_point(|bar| bar.from_ns <= value) - 1;
        bars[at].calls = bars[at].calls.saturating_add(count);
    }
    bars.retain(|bar| {
        times.calls > 0 && bar.below_ns > times.min_ns && bar.from_ns <= times.max_ns
    });
    bars
}
