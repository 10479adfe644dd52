//! Finds the figures that say more about the probes than about the program.

use operf_profile::{FunctionId, ProbeCost, Profile, Table};

/// The functions for which the probes account for half of a figure or more.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Dominated {
    /// The functions whose mean or median duration is dominated by probes.
    pub durations: Vec<FunctionId>,
    /// The functions whose self time is dominated by probes, though their duration is not.
    pub self_times: Vec<FunctionId>,
}

/// The nanoseconds that probes add to some calls.
#[derive(Clone, Copy, Default)]
struct Overhead {
    in_duration: u64,
    in_self_time: u64,
}

/// Judges each function, given what the probes on each one cost.
///
/// A call whose path was pruned is charged to itself only, as its callers are unknown.
pub fn dominated_by_probes(profile: &Profile, costs: &Table<FunctionId, ProbeCost>) -> Dominated {
    // For each path, what the probes on its callees add.
    let mut from_callees = profile.stacks.map(|_| Overhead::default());
    let mut by_function = profile.functions.map(|_| Overhead::default());
    // A callee has a higher id than its caller, so this order visits it first.
    let mut timings = Vec::from_iter(&profile.timings);
    timings.sort_by_key(|timing| std::cmp::Reverse(timing.path));
    for timing in timings {
        let calls = timing.times.calls;
        let Some(function) = profile.function_at(timing.path) else { continue };
        let ProbeCost { inside_ns, whole_ns } = costs[function];
        let below = from_callees[timing.path];
        by_function[function].in_duration += below.in_duration + calls * inside_ns;
        by_function[function].in_self_time += below.in_self_time + calls * inside_ns;
        if let Some(caller) = profile.stacks[timing.path].caller {
            from_callees[caller].in_duration += below.in_duration + calls * whole_ns;
            from_callees[caller].in_self_time += calls * whole_ns.saturating_sub(inside_ns);
        }
    }
    let mut dominated = Dominated::default();
    for row in profile.function_timings().iter().filter(|row| row.times.calls > 0) {
        let Overhead { in_duration, in_self_time } = by_function[row.function];
        // A few calls that lost their CPU can make up most of the sum.
        let median_ns = row.times.percentile_ns(50).unwrap_or(0);
        if 2 * in_duration >= row.times.sum_ns.min(median_ns.saturating_mul(row.times.calls)) {
            dominated.durations.push(row.function);
        } else if 2 * in_self_time >= row.times.self_ns {
            dominated.self_times.push(row.function);
        }
    }
    dominated
}
