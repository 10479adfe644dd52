//! The Firefox Profiler's processed format, which unlike Gecko's own has weights.
//!
//! The profiler upgrades older versions of it. In this one each thread has its own tables.

use std::collections::BTreeMap;
use std::io::{self, Write};

use indexmap::IndexSet;
use operf_analysis::{Apportioned, Column, FrameSubset, Measured, Selection, SymbolId};
use operf_profile::{FunctionSource, Id, ImageId, ImageKind, Name, Pid, Table, Tally, Tid, Unit};
use serde_json::{Value, json};

use super::json_writer::Object;
use super::{event_names, weight_of};

const PROCESSED_VERSION: u32 = 55;
const GECKO_VERSION: u32 = 24;
/// Beyond this many samples of an event, a row stands for several.
const ROW_LIMIT: u64 = 2_000_000;
/// The name and colour of each category, in the order of [`category`].
const CATEGORIES: [(&str, &str); 5] = [
    ("Other", "grey"),
    ("User", "yellow"),
    ("Kernel", "orange"),
    ("JIT", "green"),
    ("Runtime", "blue"),
];

fn category(kind: ImageKind) -> usize {
    match kind {
        ImageKind::Marker(_) => 0,
        ImageKind::File | ImageKind::Vdso | ImageKind::Label => 1,
        ImageKind::Kernel | ImageKind::Module => 2,
        ImageKind::Anonymous { .. } => 3,
        ImageKind::Source => 4,
    }
}

/// The samples of one event and thread make a track.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Track<'a> {
    pid: Option<Pid>,
    application: ImageId,
    tid: Option<Tid>,
    name: &'a Name,
    column: usize,
}

/// The rows of one of the profile's tables that a track uses, in the order of their first use.
struct Subset<I> {
    rows: Vec<I>,
    /// Each row's position, plus one.
    positions: Vec<u32>,
}

impl<I: Id> Subset<I> {
    fn of<T>(table: &Table<I, T>) -> Self {
        Self { rows: Vec::new(), positions: vec![0; table.len()] }
    }

    fn position(&self, id: I) -> Option<u32> {
        self.positions[id.index()].checked_sub(1)
    }

    fn add(&mut self, id: I) {
        if self.position(id).is_none() {
            self.rows.push(id);
            self.positions[id.index()] = self.rows.len() as u32;
        }
    }

    fn clear(&mut self) {
        self.rows.drain(..).for_each(|id| self.positions[id.index()] = 0);
    }
}

struct Writer<'a> {
    selection: &'a Selection,
    event_names: Vec<String>,
    stacks: FrameSubset<'a>,
    symbols: Subset<SymbolId>,
    images: Subset<ImageId>,
    /// The profiler tells tracks apart by these.
    tids: rustc_hash::FxHashSet<String>,
}

impl Writer<'_> {
    fn gather(&mut self, samples: &[(u64, Measured)]) {
        let selection = self.selection;
        self.stacks.fill(samples.iter().map(|(_, sample)| sample.stack));
        self.symbols.clear();
        self.images.clear();
        self.stacks
            .frames()
            .for_each(|frame| self.symbols.add(selection.symbol_at(frame.location)));
        self.symbols.rows.iter().for_each(|&id| self.images.add(selection.symbols()[id].image));
    }

    /// A frame is a function, and the strings are the functions' names, the images', and the paths of sources.
    fn write_tables(&self, thread: &mut Object<'_, impl Write>) -> io::Result<()> {
        let Self { selection, stacks, symbols, images, .. } = self;
        let (profile, count) = (selection.profile(), symbols.rows.len());
        let image_of = |&id: &SymbolId| selection.symbols()[id].image;
        // Looking these up between the writes would wait for memory each time.
        let callers = Vec::from_iter(stacks.callers());
        (thread.table("stackTable", callers.len(), &[])?)
            .column("prefix", callers.into_iter())?
            .column(
                "frame",
                stacks.frames().map(|frame| symbols.position(selection.symbol_at(frame.location))),
            )?
            .end()?;
        let constants: [(&[&str], _); 3] = [
            (&["address"], json!(-1)),
            (&["inlineDepth", "subcategory", "innerWindowID"], json!(0)),
            (&["nativeSymbol", "line", "column"], Value::Null),
        ];
        (thread.table("frameTable", count, &constants)?)
            .column("func", 0..count)?
            .column(
                "category",
                symbols.rows.iter().map(|id| category(profile.images[image_of(id)].kind)),
            )?
            .end()?;
        let sources = Vec::from_iter(symbols.rows.iter().map(|id| {
            let function = selection.symbols()[*id].function(profile)?;
            let is_source = profile.images[function.image].kind == ImageKind::Source;
            function.source.as_ref().filter(|_| is_source)
        }));
        let first_path = count + images.rows.len();
        let paths = IndexSet::<_>::from_iter(sources.iter().flatten().map(|source| &source.file));
        let file_name =
            |source: &FunctionSource| Some(first_path + paths.get_index_of(&source.file)?);
        let first_line = |source: &FunctionSource| Some(source.first_line).filter(|&line| line > 0);
        let constants: [(&[&str], _); 2] =
            [(&["relevantForJS"], json!(false)), (&["columnNumber"], Value::Null)];
        (thread.table("funcTable", count, &constants)?)
            // The profiler's choice of "JavaScript only" then leaves the frames of any runtime.
            .column("isJS", sources.iter().map(Option::is_some))?
            .column("fileName", sources.iter().map(|source| source.and_then(file_name)))?
            .column("lineNumber", sources.iter().map(|source| source.and_then(first_line)))?
            .column("name", 0..count)?
            .column("resource", symbols.rows.iter().map(|id| images.position(image_of(id))))?
            .end()?;
        // A resource of unknown type is a mere name: the profiler would fetch a library's symbols.
        let constants: [(&[&str], _); 2] = [(&["lib", "host"], Value::Null), (&["type"], json!(0))];
        (thread.table("resourceTable", images.rows.len(), &constants)?)
            .column("name", count..count + images.rows.len())?
            .end()?;
        let function_names = symbols.rows.iter().map(|&id| selection.name(id).into());
        let image_names =
            images.rows.iter().map(|&id| Name::printable(profile.images[id].path.base_name()));
        let paths = paths.iter().map(|path| Name::printable(path.as_bytes()));
        thread.column("stringArray", function_names.chain(image_names).chain(paths))?;
        let keys = ["address", "functionSize", "libIndex", "name"];
        thread.table("nativeSymbols", 0, &[(&keys, Value::Null)])?.end()?;
        let keys = ["category", "data", "endTime", "name", "phase", "startTime"];
        thread.table("markers", 0, &[(&keys, Value::Null)])?.end()
    }

    /// Samples are sums, so those of a slice of time are laid end to end from its start.
    fn write_samples(
        &self,
        thread: &mut Object<'_, impl Write>,
        column: usize,
        samples: &[(u64, Measured)],
    ) -> io::Result<()> {
        let (column, runs) = (&self.selection.columns()[column], &self.selection.profile().runs);
        let is_time = column.event.unit.is_time();
        let is_weighted = column.event.fixed_period().is_none();
        let milliseconds = |sample: &Measured| match is_time {
            true => weight_of(column, sample.tally) as f64 / 1e6,
            false => real_samples(column, sample.tally) as f64,
        };
        let slice = runs.iter().filter_map(|run| run.time_slice_ms).min();
        let times = samples.chunk_by(|a, b| a.0 == b.0).flat_map(|samples| {
            let needed: f64 = samples.iter().map(|(_, sample)| milliseconds(sample)).sum();
            let scale = slice.filter(|_| needed > 0.0).map_or(1.0, |slice| slice as f64 / needed);
            samples.iter().scan(0.0, move |elapsed: &mut f64, (start, sample)| {
                let before = std::mem::replace(elapsed, *elapsed + milliseconds(sample));
                Some(((*start as f64 + before * scale) * 1e3).floor() / 1e3)
            })
        });
        let mut table = thread.table("samples", samples.len(), &[])?;
        let samples = || samples.iter().map(|(_, sample)| sample);
        if is_time && is_weighted {
            table
                .field("weightType", "tracing-ms")?
                .column("weight", samples().map(milliseconds))?;
        } else if column.event.unit == Unit::Bytes {
            let weights = samples().map(|sample| weight_of(column, sample.tally));
            table.field("weightType", "bytes")?.column("weight", weights)?;
        } else {
            let weights = samples().map(|sample| sample.tally.weight);
            table.field("weightType", "samples")?.column("weight", weights)?;
        }
        let stacks = samples().map(|sample| self.stacks.position(sample.stack));
        table.column("time", times)?.column("stack", stacks)?.end()
    }

    fn write_thread(
        &mut self,
        out: &mut impl Write,
        track: &Track<'_>,
        samples: &[(u64, Measured)],
    ) -> io::Result<()> {
        self.gather(samples);
        let process =
            Name::printable(self.selection.profile().images[track.application].short_name())
                .into_owned();
        let mut name =
            if track.name.as_bytes().is_empty() { process.clone() } else { track.name.to_string() };
        if self.event_names.len() > 1 {
            name = format!("{name} ({})", self.event_names[track.column]);
        }
        let pid = track
            .pid
            .map_or_else(|| format!("0.{}", track.application.index()), |pid| pid.to_string());
        let mut tid = track.tid.map_or_else(|| pid.clone(), |tid| tid.to_string());
        if !self.tids.insert(tid.clone()) {
            tid = format!("{tid}.{}", self.tids.len());
            self.tids.insert(tid.clone());
        }
        let mut thread = Object::new(out);
        thread
            .field("name", name)?
            .field("processName", process)?
            .field("isMainThread", tid == pid)?;
        thread.field("pid", pid)?.field("tid", tid)?.field("processType", "default")?;
        thread.field("processStartupTime", 0)?.field("processShutdownTime", ())?;
        thread
            .field("registerTime", 0)?
            .field("unregisterTime", ())?
            .field("pausedRanges", json!([]))?;
        self.write_samples(&mut thread, track.column, samples)?;
        self.write_tables(&mut thread)?;
        thread.end()
    }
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

/// The profiler ignores weights when several tracks are selected, so a sum becomes rows of about
/// equal weight, which give the same shares either way.
fn split(sum: Measured, rows: u64) -> impl Iterator<Item = Measured> {
    (0..rows).map(move |row| {
        let part = |whole: u64| whole / rows + u64::from(row < whole % rows);
        Measured {
            tally: Tally { count: part(sum.tally.count), weight: part(sum.tally.weight) },
            ..sum
        }
    })
}

/// About how many samples a tally comes from. The heap's count allocations, which are far more.
fn real_samples(column: &Column, tally: Tally) -> u64 {
    match column.event.is_heap() {
        true => tally.count.min(tally.weight.div_ceil(column.event.granularity)),
        false => tally.count,
    }
}

/// Writes a track for each thread and event.
pub fn write_firefox(out: &mut impl Write, selection: &Selection) -> io::Result<()> {
    let profile = selection.profile();
    let mut tracks = BTreeMap::<Track<'_>, Vec<(u64, Measured)>>::new();
    let mut rows = Vec::from_iter(selection.columns().iter().enumerate().map(|(at, column)| {
        let whole = selection.totals().get(at);
        Apportioned::new(whole, real_samples(column, whole).min(ROW_LIMIT))
    }));
    for (labels, sample) in selection.layout().samples_with_labels() {
        let labels = &profile.label_sets[labels];
        let (pid, application, tid) = (labels.tgid, labels.application, labels.tid);
        let track =
            Track { pid, application, tid, name: &labels.thread_name, column: sample.column };
        let parts = split(sample, rows[sample.column].count_for(sample.tally).max(1));
        tracks
            .entry(track)
            .or_default()
            .extend(parts.map(|part| (labels.time.unwrap_or_default().as_millis(), part)));
    }
    let mut writer = Writer {
        selection,
        event_names: event_names(selection),
        stacks: FrameSubset::of(&profile.stacks),
        symbols: Subset::of(selection.symbols()),
        images: Subset::of(&profile.images),
        tids: Default::default(),
    };
    let mut document = Object::new(out);
    let out = document.field("meta", meta(selection))?.field("libs", json!([]))?.key("threads")?;
    out.write_all(b"[")?;
    for (index, (track, mut samples)) in tracks.into_iter().enumerate() {
        out.write_all(if index == 0 { b"" } else { b"," })?;
        samples.sort_by_key(|&(time_ms, _)| time_ms);
        writer.write_thread(out, &track, &samples)?;
    }
    out.write_all(b"]")?;
    document.end()
}
