//! The timed calls, by function and by call path.

use std::cmp::Reverse;

use indexmap::IndexSet;
use operf_analysis::{Selection, SymbolId, TimedRow, duration_bars, timed_paths};
use operf_profile::{FunctionId, Name};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::subject::Subject;
use crate::viewer_files::Named;

/// As many bytes of a build id as tell builds apart at a glance.
const BUILD_ID_BYTES: usize = 4;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timings<'a> {
    names: Vec<TimedName<'a>>,
    functions: Vec<Row>,
    paths: Vec<Row>,
    slowest: Vec<SlowCall>,
    probe_ns: Option<u64>,
}

#[derive(Serialize)]
struct TimedName<'a> {
    #[serde(flatten)]
    named: Named<'a>,
    /// What tells the function from others of its name; empty if there are none.
    origin: String,
}

/// A function or a call path. A row that only leads to others, such as `[pruned]`, has no figures.
#[derive(Default, Serialize)]
struct Row {
    name: usize,
    depth: usize,
    calls: Option<u64>,
    total: Option<u64>,
    own: Option<u64>,
    mean: Option<u64>,
    min: Option<u64>,
    median: Option<u64>,
    p99: Option<u64>,
    max: Option<u64>,
    unmatched: u64,
    /// Each bar's two bounds and its calls.
    histogram: Vec<[u64; 3]>,
}

#[derive(Serialize)]
struct SlowCall {
    name: usize,
    thread: String,
    duration: u64,
}

impl Row {
    fn new(name: usize, TimedRow { depth, total_ns, times, .. }: TimedRow<'_>) -> Self {
        let Some(times) = times else { return Self { name, depth, ..Self::default() } };
        let if_called = |time| (times.calls > 0).then_some(time);
        let bars = duration_bars(times).into_iter();
        Self {
            name,
            depth,
            calls: Some(times.calls),
            total: if_called(total_ns),
            own: if_called(times.self_ns),
            mean: times.mean_ns(),
            min: if_called(times.min_ns),
            median: times.percentile_ns(50),
            p99: times.percentile_ns(99),
            max: if_called(times.max_ns),
            unmatched: times.unmatched_entries.saturating_add(times.unmatched_returns),
            histogram: bars.map(|bar| [bar.from_ns, bar.below_ns, bar.calls]).collect(),
        }
    }
}

impl<'a> Timings<'a> {
    pub fn of(subject: Subject<'a>) -> Option<Self> {
        let mut timings = Self::default();
        if let Some(before) = subject.before {
            timings.add(before.selection, Some("before"));
        }
        timings.add(subject.shown.selection, subject.before.map(|_| "after"));
        timings.slowest.sort_by_key(|call| Reverse(call.duration));
        Some(timings).filter(|timings| !timings.functions.is_empty())
    }

    fn add(&mut self, selection: &'a Selection, side: Option<&str>) {
        let profile = selection.profile();
        if profile.timings.is_empty() {
            return;
        }
        let symbol_of: FxHashMap<FunctionId, SymbolId> = (profile.locations.iter())
            .filter_map(|(id, location)| Some((location.function?, selection.symbol_at(id))))
            .collect();
        let mut symbols = IndexSet::new();
        let first_name = self.names.len();
        let mut number = |symbol| first_name + symbols.insert_full(symbol).0;

        let mut row = |row: TimedRow<'_>| Row::new(number(symbol_of[&row.function]), row);
        self.functions.extend(profile.function_timings().iter().map(|it| row(it.into())));
        let paths = timed_paths(profile, |function| selection.name(symbol_of[&function]));
        self.paths.extend(paths.into_iter().map(row));
        self.slowest.extend(profile.slow_calls.iter().map(|call| SlowCall {
            name: number(selection.symbol_at(call.location)),
            thread: format!("{} ({})", call.thread_name, call.tid),
            duration: call.duration_ns,
        }));
        let costs = profile.timed_runs.iter().filter_map(|run| run.probe_cost);
        self.probe_ns = self.probe_ns.max(costs.map(|cost| cost.inside_ns).max());

        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        for &id in &symbols {
            namesakes.entry(selection.name(id)).or_default().push(id);
        }
        self.names.extend(symbols.iter().map(|&id| {
            let name = selection.name(id);
            let origin = origin(selection, id, &namesakes[name]);
            let words = Vec::from_iter(side.into_iter().chain(origin.as_deref()));
            TimedName { named: Named::new(name), origin: words.join(", ") }
        }));
    }
}

/// Words that tell a function from its namesakes, if it has any. They are the first of these that no
/// namesake shares: its image's name, path or build id, its address, or else a running number.
fn origin(selection: &Selection, id: SymbolId, namesakes: &[SymbolId]) -> Option<String> {
    if namesakes.len() < 2 {
        return None;
    }
    let marks = |id: SymbolId| {
        let symbol = &selection.symbols()[id];
        let image = &selection.profile().images[symbol.image];
        let file = Name::printable(image.path.base_name());
        let build = &image.identity.build_id;
        let build = hex::encode(&build[..build.len().min(BUILD_ID_BYTES)]);
        let address = symbol.function(selection.profile()).map_or(0, |function| function.address);
        [
            file.to_string(),
            image.path.to_string(),
            format!("{file}, build {build}"),
            format!("{file} at {address:#x}"),
        ]
    };
    let others = Vec::from_iter(namesakes.iter().filter(|&&it| it != id).map(|&it| marks(it)));
    for (at, mark) in marks(id).into_iter().enumerate() {
        if others.iter().all(|other| other[at] != mark) {
            return Some(mark);
        }
    }
    let position = namesakes.iter().position(|&it| it == id)?;
    Some(format!("build {}", position + 1))
}
