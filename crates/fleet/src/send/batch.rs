//! Turns sealed windows into rows, and inserts them.

use operf_profile::{Dated, LabelSetId, MetricId, Name, Note, Profile, StackId, Window};
use operf_store::history::SealedWindow;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{CodeIds, CodeRange};
use crate::binary::{Date, DateTime, Value};
use crate::rows::{
    FunctionRow, MachineColumns, SampleRow, SeriesRow, StackRow, WindowRow, hash, id_of,
};
use crate::schema::{FUNCTIONS, SAMPLES, SERIES, STACKS, WINDOWS};
use crate::{DAY_SECONDS, Fleet, Result};

/// A batch takes no further window once its rows have this many bytes.
const FULL_BYTES: usize = 4 << 20;
/// The most ids that `Batch::described` holds, which then takes 4.5 MB. Beyond that it is cleared,
/// and rows are sent again as they recur.
const MOST_DESCRIBED: usize = 450_000;

/// The rows of windows that have yet to be inserted.
#[derive(Default)]
pub struct Batch {
    rows: Rows,
    /// The series, stacks and functions whose rows are in this batch or an earlier one. They are
    /// sent anew for each day, so that a day needs no other and any day can be dropped.
    described: FxHashSet<u64>,
    /// A reused buffer for the bytes that are hashed to make a stack's id.
    stack_bytes: Vec<u8>,
}

/// The rows for each table, in RowBinary.
#[derive(Default)]
struct Rows {
    functions: Vec<u8>,
    stacks: Vec<u8>,
    series: Vec<u8>,
    samples: Vec<u8>,
    windows: Vec<u8>,
}

/// What the observations of a window have in common.
struct WindowContext<'a> {
    sealed: &'a SealedWindow,
    tables: &'a Profile,
    code_ids: &'a mut CodeIds,
    series: FxHashMap<(MetricId, LabelSetId), SeriesRow>,
}

fn slice_seconds(sealed: &SealedWindow) -> u64 {
    (sealed.run.time_slice_ms.unwrap_or(0) / 1000).max(1)
}

/// The start of the slice in which a window begins, in seconds since the epoch.
fn own_slice(sealed: &SealedWindow) -> u64 {
    sealed.window.start.as_secs() / slice_seconds(sealed) * slice_seconds(sealed)
}

impl Batch {
    /// Whether it has no window.
    pub fn is_empty(&self) -> bool {
        self.rows.windows.is_empty()
    }

    /// Whether it should be inserted before another window is added.
    pub fn is_full(&self) -> bool {
        let Rows { functions, stacks, series, samples, windows } = &self.rows;
        [functions, stacks, series, samples, windows].map(Vec::len).iter().sum::<usize>()
            >= FULL_BYTES
    }

    /// Adds a window. `tables` and `code_ids` are those of its segment.
    pub fn add(&mut self, sealed: &SealedWindow, tables: &Profile, code_ids: &mut CodeIds) {
        let mut context = WindowContext { sealed, tables, code_ids, series: FxHashMap::default() };
        let window = &sealed.window;
        let added = window.observations.iter().map(|dated| (dated, 1));
        let signed = added.chain(window.retracted.iter().map(|dated| (dated, -1)));
        let mut rows =
            Vec::from_iter(signed.map(|(dated, sign)| self.row(&mut context, dated, sign)));
        // Merge the rows that differ only in labels that are not sent, or they would replace each
        // other.
        let key = |row: &SampleRow| (row.stack, row.series, row.time.0);
        rows.sort_unstable_by_key(key);
        rows.dedup_by(|next, kept| {
            let is_same = key(next) == key(kept);
            if is_same {
                kept.samples = kept.samples.wrapping_add(next.samples);
                kept.weight = kept.weight.wrapping_add(next.weight);
            }
            is_same
        });
        for row in &rows {
            row.write(&mut self.rows.samples);
        }
        window_row(sealed).write(&mut self.rows.windows);
    }

    /// The sample row of an observation, with `sign` -1 for a retraction. Its series and stack are
    /// added to the batch if they are new.
    fn row(&mut self, context: &mut WindowContext<'_>, dated: &Dated, sign: i64) -> SampleRow {
        let WindowContext { sealed, tables, .. } = *context;
        let Dated { observation, slices } = *dated;
        let time = slices.map_or(own_slice(sealed), |slices| slices.start.as_secs());
        let day = Date((time / DAY_SECONDS) as u16);
        let series =
            context.series.entry((observation.metric, observation.labels)).or_insert_with(|| {
                let labels = &tables.label_sets[observation.labels];
                let metric = &tables.metrics[observation.metric];
                let application = &tables.images[labels.application];
                let row = SeriesRow::of(sealed.recording, metric, labels, application);
                SeriesRow { series: id_of(&row), ..row }
            });
        if self.is_new(day, series.series) {
            SeriesRow { day, ..series.clone() }.write(&mut self.rows.series);
        }
        let service = series.service.clone();
        let series = series.series;
        SampleRow {
            stack: self.stack_id(context, observation.stack, day, &service),
            service,
            time: DateTime(time as u32),
            series,
            lag_ms: sealed.window.start.as_millis().cast_signed() - time.cast_signed() * 1000,
            samples: observation.tally.count.cast_signed().wrapping_mul(sign),
            weight: observation.tally.weight.cast_signed().wrapping_mul(sign),
        }
    }

    /// The id of a stack. Its row, and those of its functions, are added if this day and service do
    /// not have them yet.
    fn stack_id(
        &mut self,
        context: &mut WindowContext<'_>,
        stack: StackId,
        day: Date,
        service: &Name,
    ) -> u64 {
        let tables = context.tables;
        let frames = || tables.frames(stack).map(|id| CodeRange::at(tables, tables.locations[id]));
        self.stack_bytes.clear();
        for (code, position) in frames() {
            context.code_ids.id(tables, code).write(&mut self.stack_bytes);
            position.write(&mut self.stack_bytes);
        }
        let id = hash(&self.stack_bytes);
        if !self.is_new(day, id ^ hash(service.as_bytes())) {
            return id;
        }
        let mut row = StackRow { day, service: service.clone(), stack: id, ..StackRow::default() };
        for (code, position) in frames() {
            let function = context.code_ids.id(tables, code);
            if self.is_new(day, function) {
                FunctionRow { day, function, ..code.row(tables) }.write(&mut self.rows.functions);
            }
            row.functions.push(function);
            row.positions.push(position);
        }
        row.functions.reverse();
        row.positions.reverse();
        row.write(&mut self.rows.stacks);
        id
    }

    /// Marks a row as described for a day, and returns whether it was not before.
    fn is_new(&mut self, day: Date, id: u64) -> bool {
        if self.described.len() >= MOST_DESCRIBED {
            self.described.clear();
        }
        self.described.insert(id.wrapping_add(day.0.into()))
    }

    /// Inserts each row after those that it refers to, and the windows last. After a failure the
    /// batch keeps what may be missing, and can be sent again.
    pub fn send(&mut self, fleet: &Fleet) -> Result<()> {
        fn insert<T: Value>(fleet: &Fleet, table: &str, rows: &mut Vec<u8>) -> Result<()> {
            if !rows.is_empty() {
                fleet.server.insert::<T>(table, rows)?;
                *rows = Vec::new();
            }
            Ok(())
        }
        insert::<FunctionRow>(fleet, FUNCTIONS.name, &mut self.rows.functions)?;
        insert::<StackRow>(fleet, STACKS.name, &mut self.rows.stacks)?;
        insert::<SeriesRow>(fleet, SERIES.name, &mut self.rows.series)?;
        insert::<SampleRow>(fleet, SAMPLES.name, &mut self.rows.samples)?;
        insert::<WindowRow>(fleet, WINDOWS.name, &mut self.rows.windows)
    }
}

fn window_row(sealed: &SealedWindow) -> WindowRow {
    let Window { start, end, samples, losses, notes, .. } = &sealed.window;
    WindowRow {
        time: DateTime(own_slice(sealed) as u32),
        recording: sealed.recording,
        start_ns: start.0,
        end_ns: end.0,
        slice_seconds: slice_seconds(sealed) as u32,
        host: sealed.run.machine.host.as_str().into(),
        machine: MachineColumns::of(&sealed.run.machine),
        samples: *samples,
        lost: losses.samples,
        lost_notices: losses.sideband,
        unmapped: losses.unmapped,
        truncated: losses.truncated_stacks,
        throttled: losses.throttled.clone(),
        notes: notes.iter().map(Note::to_json).collect(),
        note_texts: notes.iter().map(Note::to_string).collect(),
    }
}
