//! What the `windows` table says of a range: who was recording when, and what they lost.

use std::collections::BTreeSet;
use std::ops::Range;

use operf_profile::{ClockRange, HistorySum, Losses, Machine, Name, Note, RunTime, Window};
use rustc_hash::FxHashMap;

use crate::binary::row;
use crate::rows::MachineColumns;
use crate::schema::WINDOWS;
use crate::{Fleet, FleetError, Result, sql};

/// A host whose last window is up to this long before a range is reported as having a gap, instead
/// of being left out. No window is longer than this.
const SILENCE_SECONDS: u64 = 3600;
/// The most stretches of recording that a report takes.
const MOST_SPANS: usize = 4 << 20;

row! {
    /// A summary of one recording's windows, from shortly before the range onwards.
    pub struct Recording {
        id: u64,
        host: Name,
        slice_seconds: u32,
        /// The start of its first window.
        first_ns: u64,
        /// The start of its latest window. A sender goes in order, so no earlier sample is missing.
        latest_ns: u64,
        machine: MachineColumns,
    }
}

row! {
    /// The sum of some windows of one recording, with the spans that they cover without a gap.
    struct SpansRow {
        recording: u64,
        starts_ns: Vec<u64>,
        ends_ns: Vec<u64>,
        samples: u64,
        lost: u64,
        lost_notices: u64,
        unmapped: u64,
        truncated: u64,
        throttled: Vec<String>,
    }
}

row! {
    struct StoredNote {
        json: String,
        text: String,
        windows: u64,
    }
}

impl Recording {
    pub fn slice_seconds(&self) -> u64 {
        self.slice_seconds.max(1).into()
    }

    /// The seconds in which this recording's slices within `range` begin. It is empty if there are
    /// none.
    pub fn slice_starts(&self, range: ClockRange) -> Range<u64> {
        let length = self.slice_seconds();
        let asked = range.slice_starts(length);
        // A window may hold samples from just before its own slice, and from just past it.
        let first = (RunTime(self.first_ns).as_secs() / length).saturating_sub(1) * length;
        asked.start.max(first)..asked.end.min(RunTime(self.latest_ns).as_secs() + 2 * length)
    }
}

/// The machine of all the recordings, as far as they agree.
pub fn common_machine(recordings: &[Recording]) -> Machine {
    let shared = |field: fn(&Recording) -> String| {
        let mut values = BTreeSet::from_iter(recordings.iter().map(field));
        values.pop_first().filter(|_| values.is_empty()).unwrap_or_default()
    };
    let cpu_name = shared(|it| it.machine.cpu_name.clone());
    let first = recordings.first().filter(|_| !cpu_name.is_empty());
    Machine {
        host: shared(|it| it.host.to_string()),
        kernel: shared(|it| it.machine.kernel.clone()),
        cpu_type: shared(|it| it.machine.cpu_type.clone()),
        cpu_mhz: first.map(|it| it.machine.cpu_mhz).filter(|it| it.is_finite()).unwrap_or(0.0),
        cpu_name,
    }
}

/// The SQL condition for the windows of `recordings` that lie in `range`, and that had arrived when
/// the recordings were listed.
fn window_condition(recordings: &[Recording], range: ClockRange) -> String {
    let latest = Vec::from_iter(recordings.iter().map(|it| (it.id, it.latest_ns)));
    let longest = recordings.iter().map(Recording::slice_seconds).max().unwrap_or(1);
    let since = range.since.unwrap_or(0);
    let until = range.until.unwrap_or(u32::MAX.into());
    // The first two terms let the server pass over other hours. The next two round both ends down.
    format!(
        "time >= {} AND time <= {} \
         AND toUInt64(time) + slice_seconds > {since} AND toUInt64(time) + slice_seconds <= {until} \
         AND start_ns <= {}",
        sql::time(since.saturating_sub(longest)),
        sql::time(until),
        sql::look_up("recording", &latest)
    )
}

impl Fleet {
    /// The recordings that have windows in a range or shortly before it. The rest of a report goes
    /// by this snapshot, so a batch that arrives meanwhile is no part of it.
    pub(super) fn recordings(&self, range: ClockRange) -> Result<Vec<Recording>> {
        self.server.list(&format!(
            "SELECT recording, any(host), any(slice_seconds), min(start_ns), max(start_ns), \
             any(machine_kernel), any(machine_cpu_type), any(machine_cpu_name), any(machine_cpu_mhz) \
             FROM {} WHERE time >= {} GROUP BY recording HAVING min(time) < {} ORDER BY recording",
            self.all(&WINDOWS),
            sql::time(range.since.unwrap_or(0).saturating_sub(SILENCE_SECONDS)),
            sql::time(range.until.unwrap_or(u64::MAX))
        ))
    }

    /// Adds up the windows, and returns that sum with the number of their samples. Windows with
    /// losses stay apart for each `step_seconds`, so that a report can tell when the losses were.
    pub(super) fn windows(
        &self,
        recordings: &[Recording],
        range: ClockRange,
        step_seconds: u64,
    ) -> Result<(HistorySum, u64)> {
        let by_id = FxHashMap::from_iter(recordings.iter().map(|it| (it.id, it)));
        // The server joins adjoining windows: it keeps only the starts that are not the previous
        // window's end, and the ends that are not the next window's start.
        let query = format!(
            "SELECT recording, \
             arrayFilter((own, before) -> own != before, starts, arrayPushFront(arrayPopBack(ends), 0)), \
             arrayFilter((own, after) -> own != after, ends, arrayPushBack(arrayPopFront(starts), 0)), \
             a, b, c, d, e, f FROM (\
             SELECT recording, arraySort(groupArray(start_ns)) AS starts, arraySort(groupArray(end_ns)) AS ends, \
             sum(samples) AS a, sum(lost) AS b, sum(lost_notices) AS c, sum(unmapped) AS d, \
             sum(truncated) AS e, groupUniqArrayArray(throttled) AS f FROM {} FINAL WHERE {} \
             GROUP BY recording, toDate(time), if(lost > 0, intDiv(toUInt64(time), {step_seconds}), 0))",
            self.all(&WINDOWS),
            window_condition(recordings, range)
        );
        let mut sum = HistorySum::default();
        let mut samples = 0_u64;
        let mut span_count = 0;
        let mut heard = BTreeSet::new();
        self.server.select(&query, |spans: SpansRow| {
            let Some(recording) = by_id.get(&spans.recording) else { return Ok(()) };
            heard.insert(&recording.host);
            samples = samples.saturating_add(spans.samples);
            span_count += spans.starts_ns.len();
            if span_count > MOST_SPANS {
                return Err(FleetError::TooLarge(format!("{MOST_SPANS} stretches of recording")));
            }
            for window in spans.into_windows() {
                sum.add(&recording.host, &window, recording.slice_seconds());
            }
            Ok(())
        })?;
        // A host that was silent all through the range gets an empty window, so that it has a gap.
        if range.since.is_some() && span_count > 0 {
            for recording in recordings {
                let start = RunTime::from_secs(range.slice_starts(recording.slice_seconds()).start);
                if heard.insert(&recording.host) {
                    let empty = Window { start, end: start, ..Window::default() };
                    sum.add(&recording.host, &empty, recording.slice_seconds());
                }
            }
        }
        Ok((sum, samples))
    }

    /// Visits the notes of the windows that count, the commonest first.
    pub(super) fn notes(
        &self,
        recordings: &[Recording],
        range: ClockRange,
        mut visit: impl FnMut(Note),
    ) -> Result<()> {
        let query = format!(
            "SELECT json, any(text), count() AS times FROM {} FINAL \
             ARRAY JOIN notes AS json, note_texts AS text WHERE {} GROUP BY json ORDER BY times DESC, json",
            self.all(&WINDOWS),
            window_condition(recordings, range)
        );
        for StoredNote { json, text, windows } in self.server.list(&query)? {
            visit(repeated(Note::from_json(&json).unwrap_or_else(|| Note::text(text)), windows));
        }
        Ok(())
    }
}

/// The sum of a note that so many windows have. Most kinds count nothing, and stay as they are.
///
/// Notes can only be added, so this multiplies by doubling and adding.
fn repeated(note: Note, windows: u64) -> Note {
    let mut sum = note.clone();
    for bit in (0..windows.max(1).ilog2()).rev() {
        sum.absorb(&sum.clone());
        if (windows >> bit) & 1 == 1 {
            sum.absorb(&note);
        }
    }
    sum
}

impl SpansRow {
    /// A window for each span. The first has the sums of all.
    fn into_windows(self) -> impl Iterator<Item = Window> {
        let losses = Losses {
            samples: self.lost,
            sideband: self.lost_notices,
            unmapped: self.unmapped,
            truncated_stacks: self.truncated,
            throttled: self.throttled,
        };
        let mut sums = Some(Window { samples: self.samples, losses, ..Window::default() });
        self.starts_ns.into_iter().zip(self.ends_ns).map(move |(start, end)| Window {
            start: RunTime(start),
            end: RunTime(end.max(start)),
            ..sums.take().unwrap_or_default()
        })
    }
}

#[cfg(test)]
mod tests {
    use operf_profile::HistoryNote;

    use super::*;

    #[test]
    fn a_note_that_counts_is_multiplied_by_its_windows() {
        let note = |samples| Note::from(HistoryNote::NoRoomInHistory { samples });
        for windows in [1, 2, 7, 1000] {
            assert_eq!(repeated(note(3), windows), note(3 * windows));
        }
        assert_eq!(repeated(Note::text("a"), u64::MAX), Note::text("a"));
    }
}
