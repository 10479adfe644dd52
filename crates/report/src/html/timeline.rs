//! The stretch of time that the page shows, and the time of each task in it.

use std::collections::BTreeMap;
use std::ops::Range;

use operf_profile::{Run, RunTime};
use serde::Serialize;

use super::clock::Clock;
use super::tasks::Task;
use crate::subject::{Side, Subject};

/// All times are in milliseconds from the start of the only run, or of the second of two.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    from: i64,
    to: i64,
    slice: u64,
    /// What was added to the times of a comparison's first profile, so that both begin together.
    before_shift: i64,
    /// The start of each task's slice.
    times: Vec<Option<i64>>,
    /// For each task that holds a past state of a level, such as live memory: when that state ended.
    ends: BTreeMap<usize, i64>,
    /// A clock for each profile, if they are histories.
    clocks: Option<Vec<Clock>>,
}

impl Timeline {
    /// `None` if a profile's times were not separated, or if only one of two is a history.
    pub fn of(subject: Subject<'_>, tasks: &[Task<'_>]) -> Option<Self> {
        let clocks = Vec::from_iter(subject.sides().filter_map(|side| {
            let (run, coverage) = side.selection.profile().history()?;
            Some(Clock::of(run, coverage, side.specification.clock))
        }));
        if !clocks.is_empty() && clocks.len() < subject.sides().count() {
            return None;
        }
        let slices = Option::<Vec<_>>::from_iter(subject.sides().map(slice_ms))?;
        let slice = slices.iter().copied().max()?;
        let spans = Vec::from_iter(subject.sides().zip(slices).map(|(side, it)| span(side, it)));
        let from = spans.last()?.start;
        let before_shift = from - spans[0].start;

        let mut times = vec![None; tasks.last()?.number + 1];
        let mut ends = BTreeMap::new();
        for task in tasks {
            let shift = if task.is_before { before_shift } else { 0 };
            let shifted = |time: RunTime| time.as_millis() as i64 + shift;
            times[task.number] = task.labels.time.map(shifted);
            if let Some(until) = task.labels.until() {
                ends.insert(task.number, shifted(until));
            }
        }
        let longest = spans.iter().map(|span| span.end - span.start).max()?;
        let last_start = times.iter().flatten().chain(ends.values()).max()?;
        Some(Self {
            from,
            to: (from + longest).max(last_start + 1),
            slice,
            before_shift,
            times,
            ends,
            clocks: (!clocks.is_empty()).then_some(clocks),
        })
    }
}

fn slice_ms(side: Side<'_>) -> Option<u64> {
    let slices = side.selection.profile().runs.iter().filter_map(|run| run.time_slice_ms);
    slices.max().filter(|&slice| slice > 0)
}

/// The whole run, idle stretches included, or the part of it that `time:` asked for.
fn span(side: Side<'_>, slice_ms: u64) -> Range<i64> {
    let duration = side.selection.profile().runs.iter().map(Run::end).max().unwrap_or_default();
    let ranges = side.specification.query().times;
    let start = ranges.iter().map(|range| range.start).min().unwrap_or_default();
    let end = ranges.iter().map(|range| range.end).max().map_or(duration, |end| end.min(duration));
    // A range holds the slices that begin in it.
    let first_slice = start.as_millis().div_ceil(slice_ms).saturating_mul(slice_ms);
    first_slice as i64..end.as_millis() as i64
}
