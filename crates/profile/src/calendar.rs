//! Maps the time slices of a recording to the times under which a query shows them.
//!
//! A query may want only some ranges of time, and may join short slices into longer ones. An
//! observation that spans many slices is divided among the times that are shown.

use std::ops::Range;

use crate::{Query, RunTime, Slices, Tally};

/// The most parts into which one observation is divided, however many slices it spans.
const MOST_PARTS: u64 = 1 << 14;

/// Gives the slices of an observation the times under which a query shows them.
#[derive(Clone, Debug)]
pub struct Calendar {
    /// The times that count, in nanoseconds. They are sorted, and none overlap.
    ranges: Vec<Range<u64>>,
    /// Slices that begin within the same multiple of this many nanoseconds become one.
    step: u64,
}

impl Calendar {
    /// A calendar that shows all slices, at the multiples of `step`.
    pub fn in_steps(step: RunTime) -> Self {
        Self { ranges: Vec::from_iter(Some(0..u64::MAX)), step: step.0.max(1) }
    }

    /// The calendar of a query, or `None` if the query neither filters nor separates by time.
    /// On a timeline, slices are joined to the length `joined_slice`.
    pub fn of(query: &Query, joined_slice: RunTime) -> Option<Self> {
        let mut wanted = Vec::from_iter(query.times.iter().map(|it| it.start.0..it.end.0));
        if wanted.is_empty() {
            if !query.timeline {
                return None;
            }
            wanted.push(0..u64::MAX);
        }
        wanted.sort_by_key(|range| range.start);
        wanted.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            if overlaps {
                last.end = last.end.max(next.end);
            }
            overlaps
        });
        let step = if query.timeline { joined_slice.0.max(1) } else { u64::MAX };
        Some(Self { ranges: wanted, step })
    }

    /// The time under which the slice that begins at `start` is shown, if it counts.
    pub(crate) fn shown_time(&self, start: RunTime) -> Option<RunTime> {
        let mut shown = None;
        self.divide(Slices::one(start), RunTime(1), Tally::default(), |time, _| shown = Some(time));
        shown
    }

    /// The time from which a level is shown in the state of the slice that begins at `start`.
    pub fn time_of_state(&self, start: RunTime) -> RunTime {
        RunTime((start.0 / self.step * self.step).max(self.ranges[0].start))
    }

    /// Divides `tally` among the times that are shown for its slices, which are `length` long.
    pub fn divide(
        &self,
        slices: Slices,
        length: RunTime,
        tally: Tally,
        mut visit: impl FnMut(RunTime, Tally),
    ) {
        let origin = slices.start.0;
        let length = length.0.max(1);
        let count = slices.count.max(1);
        let slices_before = |time: u64| time.saturating_sub(origin).div_ceil(length).min(count);
        // Each part is a difference of two running totals, so rounding loses nothing of the whole.
        let up_to = |whole: u64, slices: u64| {
            (u128::from(whole) * u128::from(slices) / u128::from(count)) as u64
        };
        let step = self.step.max((count / MOST_PARTS).saturating_mul(length));
        for range in &self.ranges {
            let mut from = slices_before(range.start);
            let end = slices_before(range.end);
            while from < end {
                let step_start = (origin + from * length) / step * step;
                let to = slices_before(step_start.saturating_add(step)).clamp(from + 1, end);
                let part = |whole| match count {
                    1 => whole,
                    _ => up_to(whole, to) - up_to(whole, from),
                };
                let shown = RunTime(step_start.max(range.start));
                visit(shown, Tally { count: part(tally.count), weight: part(tally.weight) });
                from = to;
            }
        }
    }
}
