//! Formats 2 and 3: the content of a chunk is one protocol buffer, [`Chunk`].
//!
//! This file is the format. A reader skips the fields that it does not know, so a new field needs
//! no new version unless a reader that ignored it would report wrongly. Never reuse a number.
//!
//! Rows are numbered from 0 within their segment. Tables that can be large are stored by column,
//! which is quicker to read and compresses better. A column that is *delta-encoded* stores each
//! value less the one before it; [`Chunk::into_bytes`] and [`Chunk::from_bytes`] convert.

use std::ops::Range;

use operf_profile::RunTime;
use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub struct Chunk {
    /// Begins a run, or a later segment of one.
    #[prost(message, optional, tag = "1")]
    pub run: Option<Run>,
    #[prost(message, optional, tag = "2")]
    pub rows: Option<Rows>,
    /// The window that the next three fields belong to, which may fill several chunks.
    #[prost(uint64, tag = "3")]
    pub window_start_ns: u64,
    #[prost(uint64, tag = "4")]
    pub window_end_ns: u64,
    #[prost(message, optional, tag = "5")]
    pub observations: Option<Observations>,
    #[prost(message, optional, tag = "6")]
    pub retracted: Option<Observations>,
    #[prost(message, optional, tag = "7")]
    pub health: Option<Health>,
    #[prost(message, repeated, tag = "8")]
    pub late_names: Vec<LateName>,
    #[prost(message, repeated, tag = "9")]
    pub arcs: Vec<Arc>,
    #[prost(message, repeated, tag = "10")]
    pub timings: Vec<Timing>,
    #[prost(message, repeated, tag = "11")]
    pub slow_calls: Vec<SlowCall>,
    #[prost(enumeration = "End", tag = "12")]
    pub end: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
pub enum End {
    NotYet = 0,
    /// The segment is complete, and the run goes on in the next.
    Segment = 1,
    Run = 2,
}

#[derive(Clone, PartialEq, Message)]
pub struct Run {
    /// Which of the run's segments this is, from 1.
    #[prost(uint32, tag = "1")]
    pub segment: u32,
    #[prost(bytes = "vec", tag = "2")]
    pub target: Vec<u8>,
    /// When the run began, in seconds since the epoch.
    #[prost(uint64, tag = "3")]
    pub started: u64,
    #[prost(uint64, optional, tag = "4")]
    pub slice_ms: Option<u64>,
    #[prost(string, tag = "5")]
    pub host: String,
    #[prost(string, tag = "6")]
    pub kernel: String,
    #[prost(string, tag = "7")]
    pub cpu_type: String,
    #[prost(string, tag = "8")]
    pub cpu_name: String,
    #[prost(double, tag = "9")]
    pub cpu_mhz: f64,
    /// The state of an unfinished run that was copied into this file. For any other run, the way in
    /// which the file ends tells its state.
    #[prost(enumeration = "State", tag = "10")]
    pub state: i32,
    /// Whether it timed calls, instead of taking samples.
    #[prost(bool, tag = "11")]
    pub is_timed: bool,
    /// What a pair of probes adds inside a call and in all, if that was measured.
    #[prost(uint64, repeated, tag = "12")]
    pub probe_cost_ns: Vec<u64>,
    /// In a history, a random number that tells this recording from all others.
    #[prost(fixed64, tag = "13")]
    pub recording: u64,
    /// If the run is a copy of a range of a history: first that range, and then the spans of it
    /// that were recorded.
    #[prost(message, repeated, tag = "14")]
    pub coverage: Vec<Span>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Span {
    #[prost(bytes = "vec", tag = "1")]
    pub host: Vec<u8>,
    #[prost(uint64, tag = "2")]
    pub start_ns: u64,
    #[prost(uint64, tag = "3")]
    pub end_ns: u64,
    #[prost(uint64, tag = "4")]
    pub lost_samples: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
pub enum State {
    Finished = 0,
    Live = 1,
    Cut = 2,
}

/// What a window kept and lost. It adds to the latest run.
#[derive(Clone, PartialEq, Message)]
pub struct Health {
    #[prost(uint64, tag = "1")]
    pub samples: u64,
    #[prost(uint64, tag = "2")]
    pub lost_samples: u64,
    #[prost(uint64, tag = "3")]
    pub lost_notices: u64,
    #[prost(uint64, tag = "4")]
    pub unmapped: u64,
    #[prost(uint64, tag = "5")]
    pub truncated_stacks: u64,
    #[prost(string, repeated, tag = "6")]
    pub throttled: Vec<String>,
    #[prost(message, repeated, tag = "7")]
    pub notes: Vec<Note>,
    /// How the run's command ended. Only the last window says.
    #[prost(enumeration = "Ending", tag = "8")]
    pub ending: i32,
    /// The status that it exited with, or the signal that killed it.
    #[prost(uint32, tag = "9")]
    pub ending_code: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
pub enum Ending {
    Unknown = 0,
    Exited = 1,
    Killed = 2,
    Interrupted = 3,
    TimeLimit = 4,
}

#[derive(Clone, PartialEq, Message)]
pub struct Note {
    /// An object with the `kind` of the note and its fields.
    #[prost(string, tag = "1")]
    pub json: String,
    /// Its words, for a reader that does not know the kind.
    #[prost(string, tag = "2")]
    pub text: String,
}

/// The next rows of each table. A row refers only to those of tables above its own, and a frame
/// to earlier frames.
#[derive(Clone, PartialEq, Message)]
pub struct Rows {
    /// How many rows each table had before these, in the order below. From this a reader can tell
    /// which rows a damaged chunk has taken with it.
    #[prost(uint32, repeated, tag = "1")]
    pub sizes_before: Vec<u32>,
    #[prost(message, repeated, tag = "2")]
    pub metrics: Vec<Metric>,
    #[prost(message, repeated, tag = "3")]
    pub images: Vec<Image>,
    #[prost(message, repeated, tag = "4")]
    pub functions: Vec<Function>,
    #[prost(message, required, tag = "5")]
    pub locations: Locations,
    #[prost(message, required, tag = "6")]
    pub frames: Frames,
    #[prost(message, repeated, tag = "7")]
    pub label_sets: Vec<LabelSet>,
    /// Pairs of a location and its ticket.
    #[prost(uint64, repeated, tag = "8")]
    pub tickets: Vec<u64>,
    /// No row refers to these, so a reader that skips them only pools their locations by image.
    #[prost(message, repeated, tag = "9")]
    pub stripped: Vec<StrippedFunction>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Metric {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub description: String,
    #[prost(uint32, optional, tag = "3")]
    pub code: Option<u32>,
    #[prost(uint32, tag = "4")]
    pub unit_mask: u32,
    #[prost(string, tag = "5")]
    pub mask_description: String,
    /// A period, or with `is_frequency` samples a second.
    #[prost(uint64, tag = "6")]
    pub rate: u64,
    #[prost(bool, tag = "7")]
    pub is_frequency: bool,
    #[prost(enumeration = "Unit", tag = "8")]
    pub unit: i32,
    #[prost(string, optional, tag = "9")]
    pub unit_name: Option<String>,
    #[prost(bool, tag = "10")]
    pub is_level: bool,
    #[prost(uint64, tag = "11")]
    pub granularity: u64,
    #[prost(bool, tag = "12")]
    pub kernel: bool,
    #[prost(bool, tag = "13")]
    pub user: bool,
    #[prost(bool, tag = "14")]
    pub has_stacks: bool,
    #[prost(message, optional, tag = "15")]
    pub sample_type: Option<SampleType>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SampleType {
    #[prost(uint32, tag = "1")]
    pub position: u32,
    #[prost(message, optional, tag = "2")]
    pub count: Option<ValueType>,
    #[prost(string, optional, tag = "3")]
    pub default_name: Option<String>,
    #[prost(bool, tag = "4")]
    pub is_empty: bool,
    #[prost(message, optional, tag = "5")]
    pub period_type: Option<ValueType>,
    #[prost(uint64, tag = "6")]
    pub period: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct ValueType {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub unit: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
pub enum Unit {
    Count = 0,
    CpuNanoseconds = 1,
    WallNanoseconds = 2,
    Bytes = 3,
}

#[derive(Clone, PartialEq, Message)]
pub struct Image {
    #[prost(bytes = "vec", tag = "1")]
    pub path: Vec<u8>,
    /// A marker is known by its path.
    #[prost(enumeration = "ImageKind", tag = "2")]
    pub kind: i32,
    /// For anonymous memory: the process, the first address and the last.
    #[prost(uint64, repeated, tag = "3")]
    pub region: Vec<u64>,
    #[prost(bytes = "vec", tag = "4")]
    pub build_id: Vec<u8>,
    #[prost(uint64, optional, tag = "5")]
    pub size: Option<u64>,
    #[prost(sint64, optional, tag = "6")]
    pub mtime: Option<i64>,
    #[prost(uint32, optional, tag = "7")]
    pub fingerprint: Option<u32>,
    #[prost(bool, tag = "8")]
    pub is_named_from_file: bool,
    /// Why the recorder could not read its symbols.
    #[prost(string, optional, tag = "9")]
    pub unavailable: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
pub enum ImageKind {
    Label = 0,
    File = 1,
    Kernel = 2,
    Module = 3,
    Vdso = 4,
    Anonymous = 5,
    Marker = 6,
    Source = 7,
}

#[derive(Clone, PartialEq, Message)]
pub struct Function {
    #[prost(uint32, tag = "1")]
    pub image: u32,
    #[prost(bytes = "vec", tag = "2")]
    pub name: Vec<u8>,
    #[prost(uint64, tag = "3")]
    pub start: u64,
    #[prost(uint64, tag = "4")]
    pub size: u64,
    /// The address less the start, which is the same for most functions of an image.
    #[prost(uint64, tag = "5")]
    pub bias: u64,
    #[prost(enumeration = "FunctionKind", tag = "6")]
    pub kind: i32,
    #[prost(bytes = "vec", optional, tag = "7")]
    pub file: Option<Vec<u8>>,
    #[prost(uint32, tag = "8")]
    pub first_line: u32,
    #[prost(bytes = "vec", repeated, tag = "9")]
    pub aliases: Vec<Vec<u8>>,
    /// Whether it has more aliases than are listed.
    #[prost(bool, tag = "10")]
    pub aliases_cut: bool,
}

/// The bounds of a function that has no symbol. The fields are those of [`Function`].
#[derive(Clone, PartialEq, Message)]
pub struct StrippedFunction {
    #[prost(uint32, tag = "1")]
    pub image: u32,
    #[prost(uint64, tag = "2")]
    pub start: u64,
    #[prost(uint64, tag = "3")]
    pub size: u64,
    #[prost(uint64, tag = "4")]
    pub bias: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
pub enum FunctionKind {
    Compiled = 0,
    Named = 1,
}

/// The table of locations, by column.
#[derive(Clone, PartialEq, Message)]
pub struct Locations {
    /// Delta-encoded.
    #[prost(sint32, repeated, tag = "1")]
    pub images: Vec<i32>,
    /// Delta-encoded; -1 for a location without a function.
    #[prost(sint32, repeated, tag = "2")]
    pub functions: Vec<i32>,
    /// The offset from the start of the function if there is one, or else in the image.
    #[prost(uint64, repeated, tag = "3")]
    pub offsets: Vec<u64>,
    /// The column may end early; the rest are 0.
    #[prost(uint32, repeated, tag = "4")]
    pub lines: Vec<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Frames {
    /// How many rows back the caller lies; 0 for none.
    #[prost(uint32, repeated, tag = "1")]
    pub callers: Vec<u32>,
    /// Delta-encoded.
    #[prost(sint32, repeated, tag = "2")]
    pub locations: Vec<i32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct LabelSet {
    /// The row number of an image.
    #[prost(uint32, tag = "1")]
    pub application: u32,
    #[prost(bytes = "vec", tag = "2")]
    pub thread_name: Vec<u8>,
    #[prost(uint32, optional, tag = "3")]
    pub tgid: Option<u32>,
    #[prost(uint32, optional, tag = "4")]
    pub tid: Option<u32>,
    #[prost(uint32, optional, tag = "5")]
    pub cpu: Option<u32>,
    #[prost(message, repeated, tag = "6")]
    pub others: Vec<Label>,
    /// The process's command line. It is not in `others`, since older releases would export it.
    #[prost(bytes = "vec", optional, tag = "7")]
    pub command: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Label {
    #[prost(bytes = "vec", tag = "1")]
    pub key: Vec<u8>,
    /// The value, or the unit of `number`.
    #[prost(bytes = "vec", tag = "2")]
    pub text: Vec<u8>,
    #[prost(sint64, optional, tag = "3")]
    pub number: Option<i64>,
}

/// Observations, in groups that have one metric, label set and time.
#[derive(Clone, PartialEq, Message)]
pub struct Observations {
    /// The length of a slice.
    #[prost(uint64, optional, tag = "1")]
    pub slice_ms: Option<u64>,
    /// The number of observations in each group. This and the next five columns have one entry for
    /// each group.
    #[prost(uint32, repeated, tag = "2")]
    pub sizes: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    pub metrics: Vec<u32>,
    /// Delta-encoded.
    #[prost(sint32, repeated, tag = "4")]
    pub label_sets: Vec<i32>,
    #[prost(uint64, repeated, tag = "5")]
    pub first_slices_ms: Vec<u64>,
    /// 0 for a group that has no time.
    #[prost(uint64, repeated, tag = "6")]
    pub slice_counts: Vec<u64>,
    /// The usual weight of a sample.
    #[prost(uint64, repeated, tag = "7")]
    pub periods: Vec<u64>,
    /// Delta-encoded. This and the next two columns have one entry for each observation.
    #[prost(sint32, repeated, tag = "8")]
    pub stacks: Vec<i32>,
    #[prost(uint64, repeated, tag = "9")]
    pub counts: Vec<u64>,
    /// The weight less the count times the period, modulo 2^64. The column may end early.
    #[prost(sint64, repeated, tag = "10")]
    pub excesses: Vec<i64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct LateName {
    #[prost(uint64, tag = "1")]
    pub ticket: u64,
    #[prost(bytes = "vec", tag = "2")]
    pub name: Vec<u8>,
    #[prost(uint64, tag = "3")]
    pub start: u64,
    #[prost(uint64, tag = "4")]
    pub size: u64,
    #[prost(uint64, tag = "5")]
    pub bias: u64,
    #[prost(bytes = "vec", optional, tag = "6")]
    pub file: Option<Vec<u8>>,
    #[prost(uint32, tag = "7")]
    pub first_line: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Arc {
    #[prost(uint32, tag = "1")]
    pub metric: u32,
    #[prost(uint32, tag = "2")]
    pub label_set: u32,
    #[prost(uint32, tag = "3")]
    pub caller: u32,
    #[prost(uint32, tag = "4")]
    pub callee: u32,
    #[prost(uint64, tag = "5")]
    pub count: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Timing {
    /// The row number of a frame.
    #[prost(uint32, tag = "1")]
    pub path: u32,
    #[prost(uint64, tag = "2")]
    pub calls: u64,
    #[prost(uint64, tag = "3")]
    pub sum_ns: u64,
    #[prost(uint64, tag = "4")]
    pub self_ns: u64,
    #[prost(uint64, tag = "5")]
    pub min_ns: u64,
    #[prost(uint64, tag = "6")]
    pub max_ns: u64,
    #[prost(uint64, tag = "7")]
    pub unmatched_entries: u64,
    #[prost(uint64, tag = "8")]
    pub unmatched_returns: u64,
    /// Pairs of a duration and its count.
    #[prost(uint64, repeated, tag = "9")]
    pub histogram: Vec<u64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SlowCall {
    #[prost(uint32, tag = "1")]
    pub location: u32,
    #[prost(uint32, tag = "2")]
    pub tid: u32,
    #[prost(bytes = "vec", tag = "3")]
    pub thread_name: Vec<u8>,
    #[prost(uint64, tag = "4")]
    pub start_ns: u64,
    #[prost(uint64, tag = "5")]
    pub duration_ns: u64,
}

impl Chunk {
    /// Whether the chunk has part of a window, so that its window's times mean something.
    pub fn has_window(&self) -> bool {
        self.observations.is_some() || self.retracted.is_some() || self.health.is_some()
    }

    /// The times of the chunk's window.
    pub fn window(&self) -> Range<RunTime> {
        RunTime(self.window_start_ns)..RunTime(self.window_end_ns)
    }

    /// Encodes the chunk, whose columns hold plain values.
    pub fn into_bytes(mut self) -> Vec<u8> {
        for column in self.delta_encoded_columns() {
            let mut before = 0;
            for value in column {
                let plain = *value;
                *value = plain.wrapping_sub(before);
                before = plain;
            }
        }
        self.encode_to_vec()
    }

    /// Decodes a chunk, and restores the plain values of its columns.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut chunk = Self::decode(bytes).ok()?;
        for column in chunk.delta_encoded_columns() {
            let mut before = 0_i32;
            for value in column {
                before = before.wrapping_add(*value);
                *value = before;
            }
        }
        Some(chunk)
    }

    fn delta_encoded_columns(&mut self) -> Vec<&mut Vec<i32>> {
        let mut columns = Vec::new();
        if let Some(Rows { locations, frames, .. }) = &mut self.rows {
            columns.extend([
                &mut locations.images,
                &mut locations.functions,
                &mut frames.locations,
            ]);
        }
        for observations in [&mut self.observations, &mut self.retracted].into_iter().flatten() {
            columns.extend([&mut observations.label_sets, &mut observations.stacks]);
        }
        columns
    }
}

impl Rows {
    /// How many rows it has of each table, in the order of `sizes_before`.
    pub fn sizes(&self) -> [usize; 6] {
        [
            self.metrics.len(),
            self.images.len(),
            self.functions.len(),
            self.locations.offsets.len(),
            self.frames.callers.len(),
            self.label_sets.len(),
        ]
    }

    /// Adds the rows that follow these.
    pub fn append(&mut self, next: Self) {
        self.metrics.extend(next.metrics);
        self.images.extend(next.images);
        self.functions.extend(next.functions);
        if !next.locations.lines.is_empty() {
            self.locations.lines.resize(self.locations.offsets.len(), 0);
        }
        self.locations.images.extend(next.locations.images);
        self.locations.functions.extend(next.locations.functions);
        self.locations.offsets.extend(next.locations.offsets);
        self.locations.lines.extend(next.locations.lines);
        self.frames.callers.extend(next.frames.callers);
        self.frames.locations.extend(next.frames.locations);
        self.label_sets.extend(next.label_sets);
        self.tickets.extend(next.tickets);
        self.stripped.extend(next.stripped);
    }
}
