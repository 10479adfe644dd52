//! Makes one run of the windows that a report takes from a history, or from a fleet's histories.
//!
//! A history is cut into slices at multiples of its window's length on the clock. While it is read,
//! every [`RunTime`] counts from the epoch, so that all recordings share one axis.
//! [`HistorySum::finish`] then moves the origin to the start of the range.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::clock_axis::common_multiple;
use crate::{
    ClockRange, Coverage, Metric, Name, Outcome, Profile, Query, Rate, RecordedSpan, Run, RunTime,
    Window,
};

/// A timeline whose step is not given has at most this many slices.
const MOST_SLICES: u64 = 720;
/// A step that was asked for is ignored if it would give more slices than this, which no report
/// shows.
const MOST_ASKED_SLICES: u64 = 100_000;
/// The slice lengths to choose from. Each is a multiple of the ones before it.
const ROUND_SLICE_SECONDS: [u64; 8] = [1, 5, 15, 60, 300, 900, 3600, DAY_SECONDS];
const DAY_SECONDS: u64 = 86_400;
/// How long a sealed window may take to reach a fleet. Its absence is no gap until then.
const DELIVERY_SECONDS: u64 = 30;

impl Query {
    /// The length, in seconds, of the slices on a history's timeline. The timeline spans
    /// `range_seconds`, and each of its runs was recorded in windows of one of `window_lengths`.
    pub fn history_slice_seconds(
        &self,
        range_seconds: u64,
        window_lengths: impl Iterator<Item = u64>,
    ) -> u64 {
        // No window of any run may straddle two slices.
        let window_seconds = window_lengths
            .fold(1, |common, length| common_multiple(common, length.max(1)).min(DAY_SECONDS));
        let automatic = || {
            let is_long_enough = |slice: u64| range_seconds / slice <= MOST_SLICES;
            let mut round = [window_seconds].into_iter().chain(ROUND_SLICE_SECONDS);
            let found = round.find(|&it| it.is_multiple_of(window_seconds) && is_long_enough(it));
            found.unwrap_or(DAY_SECONDS)
        };
        let asked =
            self.clock_step.filter(|&step| range_seconds / step.max(1) <= MOST_ASKED_SLICES);
        // A window is never divided, so slices of any other length would hold unequal times.
        asked.unwrap_or_else(automatic).max(1).next_multiple_of(window_seconds)
    }
}

/// What the windows of a range say about the recording: when it was on, and what it lost.
#[derive(Debug, Default)]
pub struct HistorySum {
    outcome: Outcome,
    spans: Vec<RecordedSpan>,
    longest_window_seconds: u64,
}

impl HistorySum {
    /// Adds a window in the range, or the sum of several that adjoin. Its observations are not
    /// used.
    pub fn add(&mut self, host: &Name, window: &Window, window_seconds: u64) {
        self.outcome.add(window);
        self.longest_window_seconds = self.longest_window_seconds.max(window_seconds);
        let (time, lost) = (window.start..window.end, window.losses.samples);
        let span = RecordedSpan { host: host.clone(), time, lost };
        if !self.spans.last_mut().is_some_and(|last| last.absorb(&span)) {
            self.spans.push(span);
        }
    }

    /// Whether no window has been added.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Gives `profile` its one run, and notes about its gaps. `described` has the run's machine,
    /// target and length of slices, and `now` is in seconds since the epoch.
    pub fn finish(self, profile: &mut Profile, described: Run, range: ClockRange, now: u64) {
        let shown = self.shown_range(range, now);
        let slice = RunTime::from_millis(described.time_slice_ms.unwrap_or(1000)).0.max(1);
        let origin = RunTime(shown.start.0 - shown.start.0 % slice);
        profile.map_times(|time| time.since(origin));
        join_rates(profile.metrics.rows_mut());
        let outcome = Outcome { state: described.outcome.state, ..self.outcome };
        let mut run = Run { started: origin.as_secs(), outcome, ..described };
        run.set_coverage(Coverage::new(shown, self.spans).counted_from(origin));
        profile.runs = vec![run];
    }

    /// The time of which the report speaks: what was asked for, or else what was recorded.
    fn shown_range(&self, range: ClockRange, now: u64) -> Range<RunTime> {
        let first = self.spans.iter().map(|span| span.time.start).min().unwrap_or_default();
        let last = self.spans.iter().map(|span| span.time.end).max().unwrap_or_default();
        let asked = range.slice_starts(self.longest_window_seconds);
        let start = range.since.map_or(first, |_| RunTime::from_secs(asked.start).min(first));
        if range.is_open() {
            return start..last;
        }
        // The present window is not sealed yet, and the one before it may still be on its way.
        let delivered = now.saturating_sub(self.longest_window_seconds + DELIVERY_SECONDS);
        start..RunTime::from_secs(asked.end.min(delivered)).max(last)
    }
}

/// Gives [`Rate::MIXED`] to the metrics of an event that was sampled at several rates, at different
/// times or on different hosts, so that reports show them as one event.
fn join_rates(metrics: &mut [Metric]) {
    let event =
        |metric: &Metric| (metric.name.clone(), metric.unit_mask, metric.kernel, metric.user);
    let mut rates = FxHashMap::default();
    for metric in &*metrics {
        let rate = rates.entry(event(metric)).or_insert(metric.rate);
        if *rate != metric.rate {
            *rate = Rate::MIXED;
        }
    }
    for metric in metrics {
        metric.rate = rates[&event(metric)];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{HistoryNote, Note};

    const NOON: u64 = 1_800_000_000;

    /// The run that minutes of hosts make, counted from noon.
    fn run_of(minutes: &[(&str, u64)], range: ClockRange, now: u64) -> Run {
        let mut sum = HistorySum::default();
        for &(host, minute) in minutes {
            let [start, end] = [minute, minute + 1].map(|it| RunTime::from_secs(NOON + it * 60));
            sum.add(&host.into(), &Window { start, end, samples: 1, ..Window::default() }, 60);
        }
        let mut profile = Profile::default();
        sum.finish(&mut profile, Run { time_slice_ms: Some(60_000), ..Run::default() }, range, now);
        profile.runs.remove(0)
    }

    fn gap(host: &str, minutes: Range<u64>, gaps: usize, seconds: u64) -> Note {
        let (from, until) = (NOON + minutes.start * 60, NOON + minutes.end * 60);
        HistoryNote::Gap { host: host.into(), from, until, gaps, seconds }.into()
    }

    #[test]
    fn adjoining_ranges_share_no_slice_and_leave_none_out() {
        let middle = Some(NOON + 90);
        let before = ClockRange { since: None, until: middle }.slice_starts(60);
        let after = ClockRange { since: middle, until: None }.slice_starts(60);
        assert_eq!((before.end, after.start), (NOON + 60, NOON + 60));
    }

    #[test]
    fn each_host_has_gaps_of_its_own() {
        let minutes = [("a", 0), ("a", 2), ("a", 5), ("b", 0), ("b", 1), ("b", 2)];
        let run = run_of(&minutes, ClockRange::default(), NOON + 9000);
        assert_eq!(run.outcome.notes, [gap("a", 3..5, 2, 180), gap("b", 3..6, 1, 180)]);
        assert_eq!((run.started, run.outcome.duration_ns), (NOON, 240_000_000_000));
        let first_minutes = [0, 60, 120].map(RunTime::from_secs);
        assert_eq!(run.coverage.unwrap().between(&first_minutes), [(60e9, 0), (30e9, 0)]);
    }

    #[test]
    fn a_recorder_that_has_stopped_leaves_a_gap_and_the_open_window_does_not() {
        let range = ClockRange { since: Some(NOON + 10), until: None };
        assert_eq!(run_of(&[("a", 0)], range, NOON + 125).outcome.notes, []);
        assert_eq!(run_of(&[("a", 0)], range, NOON + 690).outcome.notes, [gap("a", 1..10, 1, 540)]);
    }
}
