//! Places the run of a history on the wall clock, and puts several histories on one time axis.
//!
//! A run's times count from its own start. Before histories are merged, their times must count from
//! a common origin and be cut into slices of a common length.

use std::ops::Range;

use crate::{Coverage, HistoryNote, Name, Note, Profile, RecordedSpan, Run, RunState, RunTime};

impl Run {
    /// The range of a history that this run covers, in seconds since the epoch. A last, partial
    /// second is included. An ordinary run has no such range.
    pub fn clock_range(&self) -> Option<Range<u64>> {
        let Range { start, end } = self.coverage.as_ref()?.range();
        let on_clock = |seconds| self.started.saturating_add(seconds);
        Some(on_clock(start.as_secs())..on_clock(end.0.div_ceil(RunTime::from_secs(1).0)))
    }

    /// The end of the run's time axis. For a history the axis includes the gaps in recording.
    pub fn end(&self) -> RunTime {
        self.coverage.as_ref().map_or(RunTime(self.outcome.duration_ns), |it| it.range().end)
    }

    /// Sets the coverage, and what follows from it: the duration and the notes about gaps.
    pub(crate) fn set_coverage(&mut self, coverage: Coverage) {
        use HistoryNote::{Gap, MoreGaps};
        let outcome = &mut self.outcome;
        outcome.notes.retain(|note| !matches!(note, Note::History(Gap { .. } | MoreGaps { .. })));
        for note in coverage.gap_notes(self.started) {
            outcome.note(note.into());
        }
        outcome.duration_ns = coverage.recorded_ns();
        self.coverage = Some(coverage);
    }
}

impl Profile {
    /// The profile's run and its coverage, if it has a single run and that is a range of a history.
    pub fn history(&self) -> Option<(&Run, &Coverage)> {
        let [run] = &self.runs[..] else { return None };
        Some((run, run.coverage.as_ref()?))
    }

    /// Removes the hosts that `is_kept` refuses from each run's coverage, unless none would be
    /// left.
    pub fn retain_hosts(&mut self, is_kept: impl Fn(&Name) -> bool) {
        for run in &mut self.runs {
            let Some(coverage) = &run.coverage else { continue };
            let kept = coverage.hosts().filter(|spans| is_kept(&spans[0].host));
            let spans = Vec::from_iter(kept.flatten().cloned());
            if (1..coverage.spans().len()).contains(&spans.len()) {
                run.set_coverage(Coverage::new(coverage.range(), spans));
            }
        }
    }

    /// If all of `profiles` are histories, gives them one origin, one length of slices and one run,
    /// so that they can be merged.
    pub fn share_clock(profiles: &mut [Self]) {
        let histories = Option::<Vec<_>>::from_iter(profiles.iter().map(Self::history));
        let Some(mut histories) = histories.filter(|all| all.len() > 1) else { return };
        histories.retain(|(_, coverage)| !coverage.spans().is_empty());
        let Some(joined) = joined_run(&histories) else { return };
        let slice = RunTime::from_millis(joined.time_slice_ms.unwrap_or(1)).0.max(1);
        for profile in &mut *profiles {
            let started = std::mem::take(&mut profile.runs)[0].started;
            let shift = RunTime::from_secs(started.saturating_sub(joined.started));
            profile.map_times(|time| RunTime(time.plus(shift).0 / slice * slice));
            profile.unlabel_runs();
        }
        profiles[0].runs.push(joined);
    }

    /// Replaces the time in each label set that has one.
    pub(crate) fn map_times(&mut self, map: impl Fn(RunTime) -> RunTime) {
        for labels in self.label_sets.rows_mut() {
            labels.time = labels.time.map(&map);
        }
    }
}

/// One run that stands for all of `histories`. It starts with the earliest, on a slice boundary.
fn joined_run(histories: &[(&Run, &Coverage)]) -> Option<Run> {
    let runs = || histories.iter().map(|&(run, _)| run);
    let slices = Option::<Vec<_>>::from_iter(runs().map(|run| run.time_slice_ms));
    let time_slice_ms = slices.and_then(|slices| slices.into_iter().reduce(common_multiple));
    let slice_seconds = (time_slice_ms.unwrap_or(0) / 1000).max(1);
    let earliest = runs().map(|run| run.started).min()?;
    let started = earliest - earliest % slice_seconds;
    let mut joined = Run { started, time_slice_ms, ..runs().next()?.clone() };
    for Run { outcome, machine, .. } in runs().skip(1) {
        joined.outcome.samples = joined.outcome.samples.saturating_add(outcome.samples);
        joined.outcome.losses.add(&outcome.losses);
        for note in &outcome.notes {
            joined.outcome.note(note.clone());
        }
        if outcome.state != RunState::Finished {
            joined.outcome.state = outcome.state;
        }
        if machine.host != joined.machine.host {
            joined.machine.host.clear();
        }
    }
    joined.set_coverage(joined_coverage(histories, started)?);
    Some(joined)
}

/// The coverage of all of `histories`, counted from `started`, which is in seconds since the epoch.
fn joined_coverage(histories: &[(&Run, &Coverage)], started: u64) -> Option<Coverage> {
    let mut ranges = Vec::new();
    let mut spans = Vec::new();
    for (run, coverage) in histories {
        let shift = RunTime::from_secs(run.started - started);
        let moved = |time: &Range<RunTime>| time.start.plus(shift)..time.end.plus(shift);
        ranges.push(moved(&coverage.range()));
        for span in coverage.spans() {
            spans.push(RecordedSpan { time: moved(&span.time), ..span.clone() });
        }
    }
    let range = ranges.into_iter().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
    Some(Coverage::new(range, spans))
}

/// The greatest common divisor.
pub fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// The least common multiple, or `u64::MAX` if that overflows.
pub(crate) fn common_multiple(a: u64, b: u64) -> u64 {
    (a / common_divisor(a, b).max(1)).saturating_mul(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_on_the_clock_holds_all_that_was_recorded() {
        let coverage =
            Coverage::new(RunTime::from_millis(1500)..RunTime::from_millis(6100), vec![]);
        let run = Run { started: 100, coverage: Some(coverage), ..Run::default() };
        assert_eq!(run.clock_range(), Some(101..107));
    }
}
