//! Did it get slower? Each function's cost in two profiles, with real changes told from noise.
//!
//! `events` finds the events that both profiles have, and `pairing` the functions. `sums` adds up
//! each side's cost by function and by run. `shift` puts a confidence interval around each change
//! from the sampling error alone, and `spread` widens it if there are several runs. This module
//! divides the report's risk of a false verdict among all those intervals.

mod events;
mod exposure;
mod pairing;
mod quantiles;
mod runs;
mod shift;
mod sides;
#[cfg(test)]
mod simulations;
mod source_files;
mod spread;
mod sums;

use operf_profile::{Metric, ReportingNote};

use crate::selection::Selection;
pub use events::NoCommonEvent;
pub use exposure::Exposure;
pub use pairing::{PairId, PairName, Pairing};
pub(crate) use runs::count_endings;
pub use shift::{CONFIDENCE, Estimate, Shift, Verdict};
use sides::{AFTER, BEFORE};
use spread::{FEWEST_USEFUL_FREEDOM, RunCosts};
use sums::Sums;
pub use sums::{Measure, events_of};

/// The fewest samples, on both sides together, for which a function is tested. Fewer show next to
/// nothing, and each test widens the others' intervals. The test is conditional on that sum, so
/// choosing by it adds no bias.
const FEWEST_SAMPLES: u64 = 10;

/// A function below this share, in percent, is no regression by itself: interrupts and page faults
/// come in bursts, and really do differ between runs.
const SMALLEST_REGRESSION_SHARE: f64 = 1.0;

/// A change is large if one side costs this many times the other, and the difference is at least
/// [`LARGE_SHARE`] percent of the larger total.
const LARGE_FACTOR: f64 = 2.0;
const LARGE_SHARE: f64 = 5.0;

/// The weight of the total when tests share their risk, beside 1 for all the functions' own costs.
const TOTAL_WEIGHT: f64 = 0.25;

/// Two profiles, function by function.
pub struct Comparison {
    /// Which symbols are the same function.
    pub pairing: Pairing,
    /// What was compared.
    pub measure: Measure,
    /// The comparison of each event that both profiles have; never empty.
    pub events: Vec<EventComparison>,
    /// How many intervals share the [`CONFIDENCE`].
    pub tests: usize,
    /// For how long each side was recorded, if one is a history. Costs are then for the second's time.
    pub exposure: Option<Exposure>,
    /// What a reader must know.
    pub notes: Vec<ReportingNote>,
}

/// The costs in one event. Arrays hold the first profile's value, then the second's.
pub struct EventComparison {
    /// The event, as the second profile describes it unless that does not name it.
    pub event: Metric,
    /// The columns that were added up.
    pub columns: [Vec<usize>; 2],
    /// The numbers of runs, by which the costs were divided.
    pub runs: [usize; 2],
    /// Whether the intervals allow for the spread between runs, and not only for sampling.
    pub knows_spread: bool,
    /// The cost of all the samples together.
    pub total: Shift,
    /// The functions that have samples, from the largest rise in cost to the largest fall.
    pub functions: Vec<(PairId, Shift)>,
    /// What each of a sample's events, as [`events_of`] counts them, adds to a cost.
    pub cost_per_event: [f64; 2],
    /// The side that has no period or no length, and was scaled to the total of the other.
    pub scaled_side: Option<usize>,
    sums: [Sums; 2],
}

impl Comparison {
    /// Compares the functions that have at least `threshold` percent of either profile.
    pub fn new(
        before: &Selection,
        after: &Selection,
        measure: Measure,
        threshold: f64,
    ) -> Result<Self, NoCommonEvent> {
        let runs = [before, after].map(|side| &side.profile().runs[..]);
        let mut notes = runs::signs_of_other_work(runs);
        let common = events::common_events([before, after], &mut notes)?;
        let pairing = Pairing::of(before, after);
        let exposure = Exposure::of([before, after].map(Selection::profile), &mut notes);
        let compare = |columns| {
            EventComparison::new([before, after], columns, &pairing, measure, threshold, exposure)
        };
        let mut events: Vec<_> = common.into_iter().map(compare).collect();
        let tests_of = |event: &EventComparison| event.testable().count();
        let tests = events.iter().map(tests_of).sum();
        for event in events.iter_mut().filter(|_| tests > 0) {
            // By Bonferroni's rule the risks of all tests add up to that of the report. The rule
            // needs no independence, which a caller's total and its callee's do not have.
            let risk = (1.0 - CONFIDENCE) * tests_of(event) as f64 / tests as f64;
            event.test(risk);
        }
        notes.extend(note_of_evidence(&events, tests, exposure.is_some()));
        Ok(Self { pairing, measure, events, tests, exposure, notes })
    }

    /// Whether the runs ended differently, in which case no verdict holds and a note says why.
    pub fn has_different_endings(&self) -> bool {
        self.notes.iter().any(|note| matches!(note, ReportingNote::EndingsDiffer { .. }))
    }
}

/// The note, if any, that says why the samples or the runs support only weak verdicts.
fn note_of_evidence(
    events: &[EventComparison],
    tests: usize,
    has_history: bool,
) -> Option<ReportingNote> {
    let freedom = events.iter().map(|event| run_costs(&event.sums, None).freedom()).min()?;
    match freedom {
        _ if tests == 0 => Some(ReportingNote::TooFewSamples),
        _ if has_history => Some(ReportingNote::LoadUnknown),
        // The machine's speed does not change the size of a heap.
        0 if events.iter().all(|it| it.event.is_heap()) => None,
        0 => Some(ReportingNote::SpreadUnknown),
        1..FEWEST_USEFUL_FREEDOM => Some(ReportingNote::TooFewRuns),
        _ => None,
    }
}

/// The cost of a function in each run; with `None`, the total cost.
fn run_costs(sums: &[Sums; 2], pair: Option<PairId>) -> RunCosts {
    RunCosts(sums.each_ref().map(|side| side.cost_by_run(pair)))
}

impl EventComparison {
    fn new(
        [before, after]: [&Selection; 2],
        columns: [Vec<usize>; 2],
        pairing: &Pairing,
        measure: Measure,
        threshold: f64,
        exposure: Option<Exposure>,
    ) -> Self {
        let names = &pairing.names;
        let mut earlier = Sums::of(before, &columns[BEFORE], &pairing.before, names, measure);
        let mut later = Sums::of(after, &columns[AFTER], &pairing.after, names, measure);
        let old_event = &before.columns()[columns[BEFORE][0]].event;
        let new_event = &after.columns()[columns[AFTER][0]].event;
        let unnamed_side = match (old_event.is_unnamed(), new_event.is_unnamed()) {
            (true, false) => Some(BEFORE),
            (false, true) => Some(AFTER),
            _ => None,
        };
        // A level does not grow with the time for which it is watched.
        let exposure = exposure.filter(|_| !new_event.is_level);
        let scaled_side = unnamed_side.or(exposure.and_then(Exposure::unknown_side));
        match (scaled_side, exposure) {
            (Some(BEFORE), _) => earlier.scale_to(&later),
            (Some(_), _) => later.scale_to(&earlier),
            (None, Some(exposure)) => earlier.scale_by(exposure.scale_of_before()),
            (None, None) => {}
        }
        let event = if unnamed_side == Some(AFTER) { old_event } else { new_event };
        let untested = |before, after| Shift { before, after, interval: None };
        let total = untested(earlier.total(), later.total());
        let matters = |part: Estimate, whole: Estimate| {
            part.samples > 0 && part.cost * 100.0 >= whole.cost * threshold
        };
        let mut functions: Vec<_> = (names.iter())
            .map(|(pair, _)| (pair, untested(earlier.function(pair), later.function(pair))))
            .filter(|(_, it)| matters(it.before, total.before) || matters(it.after, total.after))
            .collect();
        let name = |pair: PairId| (&names[pair].function, &names[pair].image);
        functions.sort_by(|(a, first), (b, second)| {
            second.difference().total_cmp(&first.difference()).then_with(|| name(*a).cmp(&name(*b)))
        });
        let sums = [earlier, later];
        let runs = sums.each_ref().map(Sums::runs);
        let knows_spread = run_costs(&sums, None).freedom() > 0;
        let cost_per_event = sums.each_ref().map(Sums::cost_per_event);
        Self {
            event: event.clone(),
            columns,
            runs,
            knows_spread,
            total,
            functions,
            cost_per_event,
            scaled_side,
            sums,
        }
    }

    /// The shifts with enough samples for a test, each with its index in `functions`. The total has
    /// `None`, and is not tested if one side was scaled to it.
    fn testable(&self) -> impl Iterator<Item = (Option<usize>, &Shift)> {
        let total = self.scaled_side.is_none().then_some((None, &self.total));
        let functions = self.functions.iter().enumerate().map(|(row, (_, it))| (Some(row), it));
        functions.chain(total).filter(|(_, shift)| shift.samples() >= FEWEST_SAMPLES)
    }

    /// Sets the intervals, so that the chance that any misses is at most `risk`.
    fn test(&mut self, risk: f64) {
        // Student's t has long tails, so an equal part of the risk would leave even the hottest
        // function with a wide interval. Weighting by the samples of both sides together favours no
        // result.
        let weight = |(row, shift): (Option<usize>, &Shift)| match row {
            _ if !self.knows_spread => (row, 1.0),
            Some(_) => (row, shift.samples() as f64 / self.total.samples() as f64),
            None => (row, TOTAL_WEIGHT),
        };
        let weights = Vec::from_iter(self.testable().map(weight));
        let all_weights: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let totals = run_costs(&self.sums, None);
        for (row, weight) in weights {
            let risk = risk * weight / all_weights;
            match row.map(|row| &mut self.functions[row]) {
                Some((pair, shift)) => {
                    run_costs(&self.sums, Some(*pair)).test_function(shift, &totals, risk)
                }
                None => totals.test(&mut self.total, risk),
            }
        }
    }

    /// Whether a change is large, and yet its test could not tell it from noise. That happens with
    /// few runs, for which Student's t has very long tails.
    pub fn is_undecided(&self, shift: &Shift) -> bool {
        let smaller = shift.before.cost.min(shift.after.cost);
        let larger = shift.before.cost.max(shift.after.cost);
        let total = self.total.before.cost.max(self.total.after.cost);
        let is_large =
            larger >= smaller * LARGE_FACTOR && (larger - smaller) * 100.0 >= total * LARGE_SHARE;
        is_large && shift.interval.is_some() && shift.verdict() == Verdict::Noise
    }

    /// The functions that are significantly slower, by more than `percent`. `None` stands for the
    /// total.
    ///
    /// A new function counts only if the total is slower too, as it may be an old one renamed.
    pub fn regressions(&self, percent: f64) -> impl Iterator<Item = (Option<PairId>, &Shift)> {
        let functions = self.functions.iter().filter(|(_, shift)| {
            shift.after.cost * 100.0 >= self.total.after.cost * SMALLEST_REGRESSION_SHARE
                && (shift.before.samples > 0 || self.total.verdict() == Verdict::Slower)
        });
        let functions = functions.map(|(pair, shift)| (Some(*pair), shift));
        let candidates = functions.chain([(None, &self.total)]);
        candidates.filter(move |(_, shift)| {
            shift.verdict() == Verdict::Slower && shift.percent() > percent
        })
    }
}
