//! The notes on a timing run: what a reader must know in order to trust its figures.

use operf_probes::Traced;
use operf_profile::{FunctionId, Note, ProbeCost, Run, SomeFunctions, TimedRun, TimingNote};
use operf_timing::{GivenUp, KERNEL_DEPTH, dominated_by_probes};

use crate::flags::Flags;
use crate::results::Results;

/// Completes a live run with the cost of its probes, and with the notes that its figures need.
pub fn of_live_run(run: Run, traced: &Traced, results: &Results) -> TimedRun {
    let profile = &results.profile;
    let mut costs = profile.functions.map(|_| ProbeCost { inside_ns: 0, whole_ns: 0 });
    let mut cut_at_jumps = Vec::new();
    for (id, &function) in results.functions.iter() {
        if let Some(cost) = traced.costs[id] {
            costs[function] = cost;
        }
        if traced.cut_at_jumps[id] > 0 {
            cut_at_jumps.push(function);
        }
    }
    // A report quotes one cost: that of the function with the most calls.
    let rows = profile.function_timings();
    let busiest = rows.iter().max_by_key(|row| row.times.calls);
    let probe_cost = busiest.map(|row| costs[row.function]).filter(|cost| cost.whole_ns > 0);
    let cost_ns = probe_cost.map(|cost| cost.whole_ns);

    let dominated = dominated_by_probes(profile, &costs);
    let named =
        |ids: &[FunctionId]| SomeFunctions::new(ids.iter().map(|&id| results.names[id].as_str()));
    let mut outcome = traced.outcome.clone();
    let notes = &mut outcome.notes;
    if let Some(functions) = named(&dominated.durations) {
        notes.push(TimingNote::ProbesDominateTimes { functions, cost_ns }.into());
    }
    if let Some(functions) = named(&dominated.self_times) {
        notes.push(TimingNote::ProbesDominateSelfTime { functions, cost_ns }.into());
    }
    if let Some(functions) = named(&cut_at_jumps) {
        notes.push(TimingNote::CallsCutAtJumps { functions }.into());
    }
    if traced.has_kernel_returns && has_entry_past_kernel_depth(results) {
        notes.push(TimingNote::ReturnsTooDeep { depth: KERNEL_DEPTH as u64 }.into());
    }
    notes.extend(of_given_up(results.given_up));
    TimedRun { run: Run { outcome, ..run }, probe_cost }
}

/// Whether some entry has no return, at a depth at which the kernel stops placing uretprobes.
fn has_entry_past_kernel_depth(results: &Results) -> bool {
    let profile = &results.profile;
    results.given_up.has_deep_unmatched_entry
        || profile.timings.iter().any(|timing| {
            timing.times.unmatched_entries > 0
                && profile.frames(timing.path).nth(KERNEL_DEPTH).is_some()
        })
}

/// Notes on what the pairer gave up, because of the memory limit or of stack switches that it missed.
pub fn of_given_up(given_up: GivenUp) -> Vec<Note> {
    let mut notes = Vec::new();
    if given_up.pruned_calls > 0 {
        let higher_limit_helps = given_up.limit_bounds_paths;
        notes.push(
            TimingNote::CallPathsPruned { calls: given_up.pruned_calls, higher_limit_helps }.into(),
        );
    }
    if given_up.open_calls > 0 {
        notes.push(TimingNote::OpenCallsGivenUp { calls: given_up.open_calls }.into());
    }
    if given_up.has_stopped_nesting {
        notes.push(TimingNote::StackSwitchesUnseen.into());
    }
    notes
}

/// Every note on the view that `flags` choose.
pub fn all(flags: &Flags, results: &Results) -> Vec<Note> {
    let profile = &results.profile;
    let mut notes = results.notes.clone();
    let calls =
        profile.timings.iter().fold(0_u64, |sum, path| sum.saturating_add(path.times.calls));
    let kept = profile.slow_calls.len() as u64;
    if flags.slowest.is_some_and(|wanted| wanted.get() as u64 > kept) && calls > kept {
        notes.push(TimingNote::FewerSlowestCalls { kept }.into());
    }
    for TimedRun { run: Run { outcome, .. }, .. } in &profile.timed_runs {
        if let records @ 1.. = outcome.losses.samples {
            notes.push(TimingNote::HitsLost { records }.into());
        }
        notes.extend_from_slice(&outcome.notes);
    }
    notes
}
