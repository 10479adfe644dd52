//! Samples by interval of time, with how much of each interval was recorded.

use std::ops::Range;

use jiff::Zoned;
use jiff::tz::TimeZone;
use operf_profile::{
    ClockRange, Coverage, Metric, Observation, Profile, RecordedSpan, Run, RunTime, Tally,
    clock_duration, moment,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::columns::EventKey;
use crate::selection::Selection;
use crate::time_step::TimeStep;

const MOST_ROWS: u64 = 20_000;

/// Why a profile cannot be shown by these intervals.
#[derive(Debug, thiserror::Error)]
pub enum OverTimeError {
    /// The step is too short for the range.
    #[error(
        "--by=time would have {0} rows, and the limit is {MOST_ROWS}\n\
         hint: give a longer step, or a shorter range"
    )]
    TooManyRows(u64),
    /// Some samples have no time.
    #[error(
        "cannot group these samples by time\n\
         hint: that needs a recording with --separate-time or --keep"
    )]
    NoTimes,
    /// The event is a state.
    #[error(
        "{0} is a level, which does not add up over time\n\
         hint: choose event:HEAP_ALLOCATED, or see its timeline with --format=html"
    )]
    Level(String),
    /// A slice would lie in two rows.
    #[error(
        "these samples come in slices of {0}, which do not fit the rows of --by=time\n\
         hint: give a step that is a multiple of that, or a shorter range if slices were joined"
    )]
    Slices(String),
}

/// The stretch of time that one row covers.
pub struct Interval {
    /// The row's title: its start on the local clock, or its range in seconds into the run.
    pub title: String,
    /// The start on the clock, if the profile is of a history.
    pub clock: Option<Zoned>,
    /// The range in seconds, since the epoch for a history and otherwise into the run.
    pub seconds: Range<f64>,
    /// The share of the interval that was recorded, from 0 to 1, averaged over hosts or runs.
    pub recorded: f64,
    /// The samples that were lost in the interval, if the recording tells when it lost them.
    pub lost: Option<u64>,
    /// The range in nanoseconds into the run. A history's first row may begin before its run.
    time: Range<i128>,
}

/// The cost of an interval in one column.
pub struct TimeRow<'a> {
    /// The row's stretch of time.
    pub interval: &'a Interval,
    /// The samples that count; `None` if nothing of the interval was recorded.
    pub tally: Option<Tally>,
    /// All the interval's samples, including those that were left out for their functions.
    pub whole: Tally,
}

/// The sum of each event in each slice, before any functions are chosen.
pub struct SliceTotals(Vec<(Metric, Vec<(RunTime, Observation)>)>);

impl SliceTotals {
    /// Call this before the profile becomes a selection.
    pub fn of(profile: &Profile) -> Self {
        let mut sums = profile.metrics.map(|_| FxHashMap::<RunTime, Observation>::default());
        for sample in &profile.observations {
            let Some(time) = profile.label_sets[sample.labels].time else { continue };
            let nothing = Observation { tally: Tally::default(), ..*sample };
            sums[sample.metric].entry(time).or_insert(nothing).tally += sample.tally;
        }
        let slices = |id| Vec::from_iter(sums[id].iter().map(|(&time, &sum)| (time, sum)));
        Self(profile.metrics.iter().map(|(id, metric)| (metric.clone(), slices(id))).collect())
    }
}

/// A selection, cut into intervals.
pub struct OverTime<'a> {
    /// The selection that the rows come from.
    pub selection: &'a Selection,
    totals: &'a SliceTotals,
    intervals: Vec<Interval>,
}

impl TimeStep {
    /// Fails if `since:` and `until:` alone show that there would be too many rows.
    pub fn check_rows(self, range: ClockRange) -> Result<(), OverTimeError> {
        let now = jiff::Timestamp::now().as_second().unsigned_abs();
        let end = range.until.map_or(now, |until| until.min(now));
        self.check_length(RunTime::from_secs(end.saturating_sub(range.since.unwrap_or(end))))
    }

    fn check_length(self, length: RunTime) -> Result<(), OverTimeError> {
        let rows = length.0.div_ceil(self.length().0);
        if rows > MOST_ROWS { Err(OverTimeError::TooManyRows(rows)) } else { Ok(()) }
    }
}

impl<'a> OverTime<'a> {
    /// Cuts the selection into rows of length `step`. `asked` has the ranges of `time:`, if any.
    pub fn new(
        selection: &'a Selection,
        totals: &'a SliceTotals,
        step: TimeStep,
        asked: &[Range<RunTime>],
    ) -> Result<Self, OverTimeError> {
        let profile = selection.profile();
        if let Some(column) = selection.columns().iter().find(|it| it.event.is_level) {
            let name = operf_profile::Name::from(&*column.event.name);
            return Err(OverTimeError::Level(name.to_string()));
        }
        let mut last = RunTime(0);
        for sample in &profile.observations {
            let time = profile.label_sets[sample.labels].time.ok_or(OverTimeError::NoTimes)?;
            last = last.max(time);
        }
        let slices = Option::<Vec<_>>::from_iter(profile.runs.iter().map(|it| it.time_slice_ms));
        let slices = slices.ok_or(OverTimeError::NoTimes)?;
        let intervals = match profile.history() {
            Some((run, coverage)) => clock_intervals(run, coverage, step, &TimeZone::system())?,
            None => run_intervals(&profile.runs, last, step, asked)?,
        };
        let origin = profile.history().map_or(0, |(run, _)| RunTime::from_secs(run.started).0);
        // Each row must be made of whole slices. A history's slices count from the epoch.
        let fits = |slice: u64| {
            let slice = i128::from(RunTime::from_millis(slice).0.max(1));
            let ends = intervals.iter().flat_map(|it| [it.time.start, it.time.end]);
            ends.into_iter().all(|end| (end + i128::from(origin)) % slice == 0)
                && step.length().0 >= slice as u64
        };
        match slices.into_iter().find(|&slice| !fits(slice)) {
            Some(ms) if ms % 1000 == 0 => Err(OverTimeError::Slices(clock_duration(ms / 1000))),
            Some(ms) => Err(OverTimeError::Slices(format!("{ms}ms"))),
            None => Ok(Self { selection, totals, intervals }),
        }
    }

    /// Whether flags leave out some functions, so that a row is only a part of its interval.
    pub fn is_narrowed(&self) -> bool {
        let settings = self.selection.settings();
        let stacks = [&settings.stacks.focus, &settings.stacks.ignore];
        let symbols = [&settings.include_symbols, &settings.exclude_symbols];
        stacks.into_iter().chain(symbols).any(|names| !names.is_empty())
    }

    /// Whether the rows can say how many samples were lost, which only a history records by time.
    pub fn has_losses(&self) -> bool {
        self.selection.profile().history().is_some()
    }

    /// The rows of a column in order of time, without recorded ones below `threshold` percent.
    pub fn rows(&self, column: usize, threshold: f64) -> Vec<TimeRow<'_>> {
        let profile = self.selection.profile();
        let layout = self.selection.layout();
        let mut rows = Vec::from_iter(self.intervals.iter().map(|interval| TimeRow {
            interval,
            tally: (interval.recorded > 0.0).then(Tally::default),
            whole: Tally::default(),
        }));
        let row_at = |time: RunTime| {
            let after = self.intervals.partition_point(|it| it.time.start <= time.0.into());
            after.saturating_sub(1)
        };
        for sample in layout.kept_in(column) {
            let time = profile.label_sets[sample.labels].time.unwrap_or_default();
            if let Some(row) = rows.get_mut(row_at(time)) {
                *row.tally.get_or_insert_default() += layout.shown_tally(sample);
            }
        }
        let metrics = FxHashSet::from_iter(layout.all_in(column).map(|sample| sample.metric));
        let key = |metric| EventKey::merged(metric, self.selection.settings().merge);
        let events = FxHashSet::from_iter(metrics.into_iter().map(|id| key(&profile.metrics[id])));
        let totals = self.totals.0.iter().filter(|(metric, _)| events.contains(&key(metric)));
        for (time, sum) in totals.flat_map(|(_, slices)| slices) {
            if let Some(row) = rows.get_mut(row_at(*time)) {
                row.whole += layout.shown_tally(sum);
            }
        }
        let total = self.selection.totals().get(column);
        rows.retain(|row| row.tally.is_none_or(|it| crate::percent(it, total) >= threshold));
        rows
    }
}

/// The intervals of a history, which follow the local clock.
fn clock_intervals(
    run: &Run,
    coverage: &Coverage,
    step: TimeStep,
    zone: &TimeZone,
) -> Result<Vec<Interval>, OverTimeError> {
    step.check_length(coverage.range().end.since(coverage.range().start))?;
    let bounds = step.bounds(run.clock_range().unwrap_or_default(), zone);
    let nanoseconds = |bound: u64| (i128::from(bound) - i128::from(run.started)) * 1_000_000_000;
    let on_axis = bounds.iter().map(|&bound| RunTime::from_secs(bound.saturating_sub(run.started)));
    let parts = coverage.between(&Vec::from_iter(on_axis));
    let offsets = FxHashSet::from_iter(bounds.iter().map(|&it| zone.to_offset(moment(it))));
    // When clocks are set back, only the zone tells two rows apart.
    let format = format!("{}{}", step.clock_format(), if offsets.len() > 1 { " %Z" } else { "" });
    let interval = |(&[start, end], (recorded_ns, lost)): (&[u64; 2], (f64, u64))| {
        let clock = moment(start).to_zoned(zone.clone());
        Interval {
            title: clock.strftime(&format).to_string(),
            clock: Some(clock),
            seconds: start as f64..end as f64,
            recorded: recorded_ns / RunTime::from_secs(end - start).0 as f64,
            lost: Some(lost),
            time: nanoseconds(start)..nanoseconds(end),
        }
    };
    Ok(bounds.array_windows().zip(parts).map(interval).collect())
}

/// The intervals of plain runs, which are laid over each other from their starts. `last` is the
/// start of the latest slice.
fn run_intervals(
    runs: &[Run],
    last: RunTime,
    step: TimeStep,
    asked: &[Range<RunTime>],
) -> Result<Vec<Interval>, OverTimeError> {
    let slice_ms = runs.iter().filter_map(|run| run.time_slice_ms).max().unwrap_or(1);
    let slice = RunTime::from_millis(slice_ms).0.max(1);
    // A range holds the slices that begin in it.
    let round_up = |time: RunTime| RunTime(time.0.div_ceil(slice).saturating_mul(slice));
    let mut asked = Vec::from_iter(asked.iter().map(|it| round_up(it.start)..round_up(it.end)));
    if asked.is_empty() {
        asked.push(RunTime(0)..RunTime(u64::MAX));
    }
    // Another tool's file may not say how long it ran.
    let after_last = RunTime(last.0.saturating_add(slice));
    let ends = runs.iter().map(|run| Some(run.end()).filter(|it| it.0 > 0).unwrap_or(after_last));
    // Each run stands in for a host, so that `Coverage` averages over the runs.
    let mut spans = Vec::new();
    for (number, end) in ends.enumerate() {
        let times = asked.iter().map(|it| it.start.min(end)..it.end.min(end));
        spans.extend(times.map(|time| RecordedSpan {
            host: number.to_string().into(),
            time,
            lost: 0,
        }));
    }
    let from = asked.iter().map(|range| range.start).min().unwrap_or_default();
    let to =
        spans.iter().map(|span| span.time.end).fold(RunTime(last.0.saturating_add(1)), Ord::max);
    step.check_length(to.since(from))?;

    let length = step.length().0;
    let numbers = from.0 / length..=to.0.div_ceil(length);
    let bounds = Vec::from_iter(numbers.map(|number| RunTime(number.saturating_mul(length))));
    let parts = Coverage::new(from..to, spans).between(&bounds);
    // The titles have as many decimals as the step needs, from 0 to 3.
    let decimals =
        [1000, 100, 10].iter().take_while(|&&it| !step.milliseconds().is_multiple_of(it)).count();
    let interval = |(&[start, end], (recorded_ns, _)): (&[RunTime; 2], (f64, u64))| {
        let seconds = start.0 as f64 / 1e9..end.0 as f64 / 1e9;
        asked.iter().any(|it| it.start < end && start < it.end).then(|| Interval {
            title: format!("{:.decimals$}-{:.decimals$}", seconds.start, seconds.end),
            clock: None,
            seconds,
            recorded: recorded_ns / length as f64,
            lost: None,
            time: start.0.into()..end.0.into(),
        })
    };
    Ok(bounds.array_windows().zip(parts).filter_map(interval).collect())
}
