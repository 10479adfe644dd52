//! When a history was being recorded, so that a gap is never taken for idleness.

use std::cmp::Reverse;
use std::ops::Range;

use crate::{HistoryNote, Name, RunTime};

/// The most hosts that get a note of their own about their gaps.
const HOSTS_NAMED: usize = 5;

/// A stretch of time in which a host was being recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedSpan {
    /// The value of the label `host`.
    pub host: Name,
    /// When the recording was on.
    pub time: Range<RunTime>,
    /// How many samples were lost meanwhile.
    pub lost: u64,
}

impl RecordedSpan {
    /// Extends this span over `next` if the two adjoin, and returns whether it did. A span with
    /// losses is never joined, so that it still tells when they happened.
    pub(crate) fn absorb(&mut self, next: &Self) -> bool {
        let goes_on = self.host == next.host && self.time.end == next.time.start;
        let joins = goes_on && self.lost == 0 && next.lost == 0;
        if joins {
            self.time.end = next.time.end;
        }
        joins
    }
}

/// The range that a report of a history speaks of, and the parts of it that were recorded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    range: Range<RunTime>,
    /// Sorted by host, then by time. The spans of two recorders on one host may overlap.
    spans: Vec<RecordedSpan>,
}

impl Coverage {
    /// Sorts `spans`, which may come in any order, and joins those that adjoin.
    pub fn new(range: Range<RunTime>, mut spans: Vec<RecordedSpan>) -> Self {
        spans.sort_by(|a, b| (&a.host, a.time.start).cmp(&(&b.host, b.time.start)));
        spans.dedup_by(|next, last| last.absorb(next));
        Self { range, spans }
    }

    /// The time of which the report speaks.
    pub fn range(&self) -> Range<RunTime> {
        self.range.clone()
    }

    /// What was recorded, in order of host and then of time.
    pub fn spans(&self) -> &[RecordedSpan] {
        &self.spans
    }

    /// Makes all times count from `origin`.
    pub(crate) fn counted_from(mut self, origin: RunTime) -> Self {
        for time in self.spans.iter_mut().map(|span| &mut span.time).chain([&mut self.range]) {
            *time = time.start.since(origin)..time.end.since(origin);
        }
        self
    }

    /// The spans of each host.
    pub fn hosts(&self) -> impl Iterator<Item = &[RecordedSpan]> {
        self.spans.chunk_by(|a, b| a.host == b.host)
    }

    /// For how long at least one host was being recorded.
    pub fn recorded_ns(&self) -> u64 {
        let mut spans = self.spans.clone();
        spans.sort_by_key(|span| span.time.start);
        length(&self.range) - gaps(&spans, &self.range).iter().map(length).sum::<u64>()
    }

    /// Each host, and the nanoseconds for which it was being recorded.
    pub fn recorded_by_host(&self) -> impl Iterator<Item = (&Name, u64)> {
        self.hosts().map(|spans| {
            let missing: u64 = gaps(spans, &self.range).iter().map(length).sum();
            (&spans[0].host, length(&self.range) - missing)
        })
    }

    /// For each stretch between two of `bounds`, which ascend: the nanoseconds of it that were
    /// recorded, on average over the hosts, and the samples lost in the spans that begin in it.
    pub fn between(&self, bounds: &[RunTime]) -> Vec<(f64, u64)> {
        let (Some(&first), Some(&last)) = (bounds.first(), bounds.last()) else { return vec![] };
        let stretch_of = |time| bounds.partition_point(|&bound| bound <= time).checked_sub(1);
        let mut missing = vec![0_u128; bounds.len() - 1];
        for gap in self.hosts().flat_map(|spans| gaps(spans, &(first..last))) {
            let stretches = bounds.array_windows().zip(&mut missing);
            let from_gap = stretches.skip(stretch_of(gap.start).unwrap_or(0));
            for (&[start, end], sum) in from_gap.take_while(|([start, _], _)| *start < gap.end) {
                *sum += u128::from(length(&(start.max(gap.start)..end.min(gap.end))));
            }
        }
        let hosts = self.hosts().count() as u128;
        let recorded = |(&[start, end], missing): (&[RunTime; 2], u128)| {
            let all = u128::from(length(&(start..end))) * hosts;
            (((all - missing) / hosts.max(1)) as f64, 0_u64)
        };
        let mut parts = Vec::from_iter(bounds.array_windows().zip(missing).map(recorded));
        for span in &self.spans {
            if let Some((_, lost)) = stretch_of(span.time.start).and_then(|at| parts.get_mut(at)) {
                *lost = lost.saturating_add(span.lost);
            }
        }
        parts
    }

    /// A note for each of the hosts with the most unrecorded time, and one for all the rest.
    /// `started` is the origin of the spans' times, in seconds since the epoch.
    pub(crate) fn gap_notes(&self, started: u64) -> Vec<HistoryNote> {
        let mut lacking = Vec::<(u64, HistoryNote)>::new();
        for spans in self.hosts() {
            let mut gaps = gaps(spans, &self.range);
            // Samples are dated only to within a second.
            gaps.retain(|gap| gap.end.since(gap.start).as_secs() > 0);
            let seconds = gaps.iter().map(|gap| gap.end.as_secs() - gap.start.as_secs()).sum();
            let Some(longest) = gaps.iter().max_by_key(|gap| length(gap)) else { continue };
            let note = HistoryNote::Gap {
                host: spans[0].host.to_string(),
                from: started + longest.start.as_secs(),
                until: started + longest.end.as_secs(),
                gaps: gaps.len(),
                seconds,
            };
            lacking.push((seconds, note));
        }
        lacking.sort_by_key(|&(seconds, _)| Reverse(seconds));
        let others = lacking.split_off(HOSTS_NAMED.min(lacking.len()));
        let seconds = others.iter().map(|&(seconds, _)| seconds).fold(0, u64::saturating_add);
        let rest = (seconds > 0).then_some(HistoryNote::MoreGaps { hosts: others.len(), seconds });
        lacking.into_iter().map(|(_, note)| note).chain(rest).collect()
    }
}

fn length(time: &Range<RunTime>) -> u64 {
    time.end.since(time.start).0
}

/// The parts of `within` that lie in none of `spans`, which are in order of their starts.
fn gaps(spans: &[RecordedSpan], within: &Range<RunTime>) -> Vec<Range<RunTime>> {
    let mut gaps = Vec::new();
    let mut covered_until = within.start;
    for span in spans.iter().take_while(|span| span.time.start < within.end) {
        if span.time.start > covered_until {
            gaps.push(covered_until..span.time.start);
        }
        covered_until = covered_until.max(span.time.end).max(span.time.start);
    }
    if covered_until < within.end {
        gaps.push(covered_until..within.end);
    }
    gaps
}
