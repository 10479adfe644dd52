//! The Firefox Profiler's processed format, which unlike Gecko's own has weights.
//!
//! We write version 55, in which each thread has its own tables. The profiler upgrades it on loading.
//!
//! The `fxprof-processed-profile` crate (0.8) writes the same version, but would lose content. Its
//! weights are `i32`, which holds neither fractions of a millisecond nor 2 GB of heap, and it gives
//! no function a file or a line.

mod tables;

use std::collections::BTreeMap;
use std::io::{self, Write};

use operf_analysis::{Apportioned, Column, Measured, Selection};
use operf_profile::{Id, ImageId, Name, Pid, Tally, Tid, Unit};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::json_writer::Object;
use crate::{event_names, weight_of};
use tables::{CATEGORIES, TrackTables, open_table};

const PROCESSED_VERSION: u32 = 55;
const GECKO_VERSION: u32 = 24;
/// Beyond this many samples of an event, a row stands for several.
const ROW_LIMIT: u64 = 2_000_000;

/// The samples of one event and thread make a track, which the format calls a thread.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Track<'a> {
    pid: Option<Pid>,
    application: ImageId,
    tid: Option<Tid>,
    name: &'a Name,
    column: usize,
}

/// A row of a track's table of samples.
struct SampleRow {
    /// The start of the time slice that it was recorded in.
    slice_start_ms: u64,
    sample: Measured,
}

/// Writes a track for each thread and event.
pub fn write_firefox(out: &mut impl Write, selection: &Selection) -> io::Result<()> {
    let mut writer = Writer {
        selection,
        event_names: event_names(selection),
        tables: TrackTables::new(selection),
        used_tids: FxHashSet::default(),
    };
    let mut document = Object::new(out);
    document.field("meta", meta(selection))?.field("libs", json!([]))?;
    let out = document.key("threads")?;
    out.write_all(b"[")?;
    for (index, (track, mut rows)) in tracks(selection).into_iter().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        rows.sort_by_key(|row| row.slice_start_ms);
        writer.write_thread(out, &track, &rows)?;
    }
    out.write_all(b"]")?;
    document.end()
}

fn meta(selection: &Selection) -> Value {
    let run = selection.profile().runs.first().cloned().unwrap_or_default();
    let first = selection.columns().first().filter(|column| column.event.unit.is_time());
    let categories = CATEGORIES
        .map(|(name, color)| json!({ "name": name, "color": color, "subcategories": ["Other"] }));
    json!({
        "version": GECKO_VERSION,
        "preprocessedProfileVersion": PROCESSED_VERSION,
        "product": if run.target.as_bytes().is_empty() { "operf".into() } else { run.target.to_string() },
        "importedFrom": "operf",
        "startTime": run.started.saturating_mul(1000),
        "interval": first.map_or(1.0, |column| column.count.max(1000) as f64 / 1e6),
        "processType": 0,
        "stackwalk": 1,
        "symbolicated": true,
        "usesOnlyOneStackType": true,
        "categories": categories,
        "markerSchema": [],
    })
}

/// Sorts the samples into tracks.
fn tracks(selection: &Selection) -> BTreeMap<Track<'_>, Vec<SampleRow>> {
    let mut row_budgets =
        Vec::from_iter(selection.columns().iter().enumerate().map(|(at, column)| {
            let whole = selection.totals().get(at);
            Apportioned::new(whole, real_samples(column, whole).min(ROW_LIMIT))
        }));
    let mut tracks = BTreeMap::<_, Vec<_>>::new();
    for (labels, sum) in selection.layout().samples_with_labels() {
        let labels = &selection.profile().label_sets[labels];
        let track = Track {
            pid: labels.tgid,
            application: labels.application,
            tid: labels.tid,
            name: &labels.thread_name,
            column: sum.column,
        };
        let slice_start_ms = labels.time.unwrap_or_default().as_millis();
        let row_count = row_budgets[sum.column].count_for(sum.tally).max(1);
        let rows = split(sum, row_count).map(|sample| SampleRow { slice_start_ms, sample });
        tracks.entry(track).or_default().extend(rows);
    }
    tracks
}

/// Splits a sum into rows of about equal weight. The profiler ignores weights when several tracks
/// are selected, and such rows give the same shares either way.
fn split(sum: Measured, rows: u64) -> impl Iterator<Item = Measured> {
    (0..rows).map(move |row| {
        let part = |whole: u64| whole / rows + u64::from(row < whole % rows);
        Measured {
            tally: Tally { count: part(sum.tally.count), weight: part(sum.tally.weight) },
            ..sum
        }
    })
}

/// About how many samples a tally comes from. A heap tally counts allocations, which are far more.
fn real_samples(column: &Column, tally: Tally) -> u64 {
    match column.event.is_heap() {
        true => tally.count.min(tally.weight.div_ceil(column.event.granularity)),
        false => tally.count,
    }
}

/// How long a row lasts. Where the event is not time, each sample stands for a millisecond.
fn duration_ms(column: &Column, row: &SampleRow) -> f64 {
    if column.event.unit.is_time() {
        weight_of(column, row.sample.tally) as f64 / 1e6
    } else {
        real_samples(column, row.sample.tally) as f64
    }
}

/// Makes up a time for each row, in milliseconds, as a profile knows only the row's time slice. The
/// rows of a slice are laid end to end, and scaled to fill it.
fn row_times(
    column: &Column,
    rows: &[SampleRow],
    slice_ms: Option<u64>,
) -> impl Iterator<Item = f64> {
    let slices = rows.chunk_by(|a, b| a.slice_start_ms == b.slice_start_ms);
    slices.flat_map(move |rows| {
        let needed: f64 = rows.iter().map(|row| duration_ms(column, row)).sum();
        let scale = match slice_ms {
            Some(slice_ms) if needed > 0.0 => slice_ms as f64 / needed,
            _ => 1.0,
        };
        let mut elapsed = 0.0;
        rows.iter().map(move |row| {
            let time = row.slice_start_ms as f64 + elapsed * scale;
            elapsed += duration_ms(column, row);
            // Whole microseconds print in few digits.
            (time * 1e3).floor() / 1e3
        })
    })
}

struct Writer<'a> {
    selection: &'a Selection,
    event_names: Vec<String>,
    tables: TrackTables<'a>,
    /// The profiler tells tracks apart by their tids, so no two may have the same.
    used_tids: FxHashSet<String>,
}

impl Writer<'_> {
    fn write_thread(
        &mut self,
        out: &mut impl Write,
        track: &Track<'_>,
        rows: &[SampleRow],
    ) -> io::Result<()> {
        self.tables.fill(rows.iter().map(|row| row.sample.stack));
        let application = &self.selection.profile().images[track.application];
        let process = Name::printable(application.short_name()).into_owned();
        let mut name =
            if track.name.as_bytes().is_empty() { process.clone() } else { track.name.to_string() };
        if self.event_names.len() > 1 {
            name = format!("{name} ({})", self.event_names[track.column]);
        }
        let pid = match track.pid {
            Some(pid) => pid.to_string(),
            None => format!("0.{}", track.application.index()),
        };
        let tid = self.unique_tid(track.tid.map_or_else(|| pid.clone(), |tid| tid.to_string()));
        let mut thread = Object::new(out);
        thread
            .field("name", name)?
            .field("processName", process)?
            .field("isMainThread", tid == pid)?
            .field("pid", pid)?
            .field("tid", tid)?
            .field("processType", "default")?
            .field("processStartupTime", 0)?
            .field("processShutdownTime", Value::Null)?
            .field("registerTime", 0)?
            .field("unregisterTime", Value::Null)?
            .field("pausedRanges", json!([]))?;
        self.write_samples(&mut thread, &self.selection.columns()[track.column], rows)?;
        self.tables.write(&mut thread)?;
        thread.end()
    }

    /// Gives `tid` a suffix if an earlier track has it, as when one thread has several events.
    fn unique_tid(&mut self, mut tid: String) -> String {
        if self.used_tids.contains(&tid) {
            tid = format!("{tid}.{}", self.used_tids.len());
        }
        self.used_tids.insert(tid.clone());
        tid
    }

    fn write_samples(
        &self,
        thread: &mut Object<'_, impl Write>,
        column: &Column,
        rows: &[SampleRow],
    ) -> io::Result<()> {
        let mut table = open_table(thread, "samples", rows.len())?;
        if column.event.unit.is_time() && column.event.fixed_period().is_none() {
            let weights = rows.iter().map(|row| duration_ms(column, row));
            table.field("weightType", "tracing-ms")?.array("weight", weights)?;
        } else if column.event.unit == Unit::Bytes {
            let weights = rows.iter().map(|row| weight_of(column, row.sample.tally));
            table.field("weightType", "bytes")?.array("weight", weights)?;
        } else {
            let weights = rows.iter().map(|row| row.sample.tally.weight);
            table.field("weightType", "samples")?.array("weight", weights)?;
        }
        let runs = &self.selection.profile().runs;
        let slice_ms = runs.iter().filter_map(|run| run.time_slice_ms).min();
        let stacks = rows.iter().map(|row| self.tables.stacks().position(row.sample.stack));
        table.array("time", row_times(column, rows, slice_ms))?.array("stack", stacks)?.end()
    }
}
