//! How long calls took, as probes on their entries and returns measured it.

use std::ops::AddAssign;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{FunctionId, Histogram, LocationId, Name, Profile, Run, StackId, Tid, Timestamp};

/// The durations of some calls, in nanoseconds. Only an entry paired with its return is a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Times {
    /// How many there were.
    pub calls: u64,
    /// Their durations added up.
    pub sum_ns: u64,
    /// The sum of their durations, less the time in the timed calls that they made.
    pub self_ns: u64,
    /// The shortest duration; 0 without calls.
    pub min_ns: u64,
    /// The longest duration.
    pub max_ns: u64,
    /// Entries whose return was never seen.
    pub unmatched_entries: u64,
    /// Returns whose entry was never seen.
    pub unmatched_returns: u64,
    /// The distribution of the durations.
    pub histogram: Histogram,
}

impl Times {
    /// Adds one call.
    pub fn add_call(&mut self, duration_ns: u64, self_ns: u64) {
        self.min_ns = if self.calls == 0 { duration_ns } else { self.min_ns.min(duration_ns) };
        self.max_ns = self.max_ns.max(duration_ns);
        self.calls += 1;
        self.sum_ns = self.sum_ns.saturating_add(duration_ns);
        self.self_ns = self.self_ns.saturating_add(self_ns);
        self.histogram.add(duration_ns, 1);
    }

    /// The mean duration.
    pub fn mean_ns(&self) -> Option<u64> {
        self.sum_ns.checked_div(self.calls)
    }

    /// The shortest duration that `percent` of the calls do not exceed.
    pub fn percentile_ns(&self, percent: u8) -> Option<u64> {
        Some(self.histogram.percentile(percent)?.max(self.min_ns).min(self.max_ns))
    }
}

impl AddAssign<&Self> for Times {
    fn add_assign(&mut self, other: &Self) {
        if other.calls > 0 && (self.calls == 0 || other.min_ns < self.min_ns) {
            self.min_ns = other.min_ns;
        }
        self.max_ns = self.max_ns.max(other.max_ns);
        for (sum, more) in [
            (&mut self.calls, other.calls),
            (&mut self.sum_ns, other.sum_ns),
            (&mut self.self_ns, other.self_ns),
            (&mut self.unmatched_entries, other.unmatched_entries),
            (&mut self.unmatched_returns, other.unmatched_returns),
        ] {
            *sum = sum.saturating_add(more);
        }
        for &(value, count) in other.histogram.counts() {
            self.histogram.add(value, count);
        }
    }
}

/// All the calls of a function along one path, in all threads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The function, inside the timed calls that were in progress. Each frame is a function's start.
    ///
    /// Calls of `f` whose path was given up are under `[pruned];f`, or under `[pruned];f;[pruned];f`
    /// if they lay within another call of `f`. A marker has no timing of its own.
    pub path: StackId,
    /// How long they took.
    pub times: Times,
}

/// One of the longest calls of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlowCall {
    /// The start of its function.
    pub location: LocationId,
    /// The thread.
    pub tid: Tid,
    /// The thread's name; empty if unknown.
    pub thread_name: Name,
    /// When it began, on the clock of its source.
    pub start: Timestamp,
    /// How long it took.
    pub duration_ns: u64,
}

/// A recording of calls.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TimedRun {
    /// The description of the recording. Its count of samples is the number of probe hits.
    pub run: Run,
    /// What the probes cost, if that was measured.
    pub probe_cost: Option<ProbeCost>,
}

/// What a pair of probes adds to a call, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbeCost {
    /// The time added to the measured duration of the call itself.
    pub inside_ns: u64,
    /// The time added to the duration of its caller, which includes `inside_ns`.
    pub whole_ns: u64,
}

/// All the calls of a function, along every path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionTiming {
    /// The function.
    pub function: FunctionId,
    /// The time within it: `times.sum_ns` less the calls nested in another of its calls.
    pub total_ns: u64,
    /// How long the calls took.
    pub times: Times,
}

impl Profile {
    /// The timings added up by function, longest total first.
    pub fn function_timings(&self) -> Vec<FunctionTiming> {
        let is_recursive = self.recursive_stacks();
        let mut rows = IndexMap::<_, _, FxBuildHasher>::default();
        for Timing { path, times } in &self.timings {
            let Some(function) = self.function_at(*path) else { continue };
            let empty = || FunctionTiming { function, total_ns: 0, times: Times::default() };
            let row = rows.entry(function).or_insert_with(empty);
            row.times += times;
            if !is_recursive[*path] {
                row.total_ns = row.total_ns.saturating_add(times.sum_ns);
            }
        }
        let mut rows: Vec<_> = rows.into_values().collect();
        rows.sort_by_key(|row| {
            let function = &self.functions[row.function];
            (std::cmp::Reverse(row.total_ns), &function.name, function.start)
        });
        rows
    }

    /// The function of a stack's innermost frame.
    pub fn function_at(&self, stack: StackId) -> Option<FunctionId> {
        self.locations[self.stacks[stack].location].function
    }

    /// Whether each stack's innermost function is also among its callers.
    fn recursive_stacks(&self) -> crate::Table<StackId, bool> {
        enum Visit {
            Enter(StackId),
            Leave(StackId),
        }
        let mut callees = self.stacks.map(|_| Vec::new());
        let mut pending = Vec::new();
        for (id, frame) in self.stacks.iter() {
            match frame.caller {
                Some(caller) => callees[caller].push(Visit::Enter(id)),
                None => pending.push(Visit::Enter(id)),
            }
        }
        // Walk the tree depth first, and count the frames of each function on the way down.
        let mut is_recursive = self.stacks.map(|_| false);
        let mut open_frames = FxHashMap::<_, u32>::default();
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Enter(id) => {
                    let open = open_frames.entry(self.function_at(id)).or_default();
                    is_recursive[id] = *open > 0;
                    *open += 1;
                    pending.push(Visit::Leave(id));
                    pending.append(&mut callees[id]);
                }
                Visit::Leave(id) => *open_frames.entry(self.function_at(id)).or_default() -= 1,
            }
        }
        is_recursive
    }
}
