//! The entries of format 1, with private copies of the types that release 1's model had.
//! Postcard goes by the order of fields and variants, so that order is the format.

use operf_profile as model;
use serde::Deserialize;
use serde_bytes::ByteBuf;

/// Ids are row numbers from 0. Where one is optional, 0 means none and the others are one more.
#[derive(Deserialize)]
pub enum Entry {
    /// Opens every chunk, so that a reader knows which rows a damaged one took with it.
    /// It has the sizes of the tables of events, images, functions, locations, frames and tasks.
    Sizes([u32; 6]),
    Run(Run),
    /// Replaces the outcome of the latest run.
    Outcome(Outcome),
    /// The file is complete.
    End,
    Event(Event),
    Image(Image),
    /// `bias` is the address less the start, which is the same for most functions of an image.
    Function {
        image: u32,
        name: ByteBuf,
        start: u64,
        size: u64,
        bias: u64,
    },
    /// A location without a function.
    Location {
        image: u32,
        offset: u64,
    },
    /// A location `distance` bytes into the function that lies `function` rows back, from 1.
    LocationIn {
        function: u32,
        distance: u64,
    },
    LateName {
        location: u32,
        function: u32,
    },
    /// `caller` is how many rows back the caller lies, or 0. `step` is the location's id less that
    /// of the chunk's previous frame.
    Frame {
        caller: u32,
        step: i32,
    },
    Task {
        application: u32,
        thread_name: ByteBuf,
        tgid: Option<u32>,
        tid: Option<u32>,
        cpu: Option<u32>,
        time_ms: Option<u64>,
    },
    /// Says whose the following samples and arcs of this chunk are, and restarts their `step`.
    Owner {
        event: u32,
        task: u32,
        period: u64,
    },
    Sample(Counted),
    Retraction(Counted),
    Arc {
        caller: u32,
        callee: u32,
        count: u64,
    },
    TimedRun(TimedRun),
    /// A file has at most one for each path.
    Timing {
        path: u32,
        times: Times,
    },
    SlowCall {
        location: u32,
        tid: u32,
        thread_name: ByteBuf,
        start_ns: u64,
        duration_ns: u64,
    },
}

/// The bytes that open the entries of which large files mostly consist. Those are read
/// as plain tuples, which is much quicker than through [`Entry`].
pub const FRAME_TAG: u8 = 10;
pub const SAMPLE_TAG: u8 = 13;

#[derive(Clone, Copy, Deserialize)]
pub struct Counted {
    /// The stack's id less that of the entry before, modulo 2^32.
    pub step: u32,
    pub count: u64,
    /// The weight less `count` times the owner's period, modulo 2^64; mostly 0.
    pub excess: i64,
}

#[derive(Deserialize)]
pub struct Run {
    host: String,
    kernel: String,
    cpu_type: String,
    cpu_name: String,
    cpu_mhz: f64,
    target: ByteBuf,
    started: u64,
    time_slice_ms: Option<u64>,
    outcome: Outcome,
}

impl From<Run> for model::Run {
    fn from(run: Run) -> Self {
        let Run { host, kernel, cpu_type, cpu_name, cpu_mhz, started, time_slice_ms, .. } = run;
        Self {
            machine: model::Machine { host, kernel, cpu_type, cpu_name, cpu_mhz },
            target: run.target.into_vec().into(),
            started,
            time_slice_ms,
            coverage: None,
            outcome: run.outcome.into(),
        }
    }
}

#[derive(Deserialize)]
pub struct Outcome {
    state: RunState,
    duration_ns: u64,
    samples: u64,
    lost_samples: u64,
    lost_notices: u64,
    unmapped: u64,
    truncated_stacks: u64,
    throttled: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Deserialize)]
enum RunState {
    Finished,
    Live,
    Cut,
}

impl From<Outcome> for model::Outcome {
    fn from(stored: Outcome) -> Self {
        let state = match stored.state {
            RunState::Finished => model::RunState::Finished,
            RunState::Live => model::RunState::Live,
            RunState::Cut => model::RunState::Cut,
        };
        let losses = model::Losses {
            samples: stored.lost_samples,
            sideband: stored.lost_notices,
            unmapped: stored.unmapped,
            truncated_stacks: stored.truncated_stacks,
            throttled: stored.throttled,
        };
        let warnings = stored.warnings.into_iter().take(model::MOST_NOTES);
        let mut outcome = Self { state, ..Self::default() };
        outcome.add(&model::Window {
            end: model::RunTime(stored.duration_ns),
            samples: stored.samples,
            losses,
            notes: warnings.map(model::Note::text).collect(),
            ..model::Window::default()
        });
        outcome
    }
}

#[derive(Deserialize)]
pub struct TimedRun {
    run: Run,
    probe_cost: Option<(u64, u64)>,
}

impl From<TimedRun> for model::TimedRun {
    fn from(TimedRun { run, probe_cost }: TimedRun) -> Self {
        let cost = |(inside_ns, whole_ns)| model::ProbeCost { inside_ns, whole_ns };
        Self { run: run.into(), probe_cost: probe_cost.map(cost) }
    }
}

#[derive(Deserialize)]
pub struct Event {
    name: String,
    description: String,
    code: Option<u32>,
    unit_mask: u32,
    mask_description: String,
    rate: Rate,
    unit: Unit,
    kernel: bool,
    user: bool,
    has_stacks: bool,
}

#[derive(Deserialize)]
enum Rate {
    Period(u64),
    Frequency(u64),
}

#[derive(Deserialize)]
enum Unit {
    Events,
    CpuNanoseconds,
    WallNanoseconds,
}

impl From<Event> for model::Metric {
    fn from(event: Event) -> Self {
        let unit = match event.unit {
            Unit::Events => model::Unit::Count,
            Unit::CpuNanoseconds => model::Unit::CpuNanoseconds,
            Unit::WallNanoseconds => model::Unit::WallNanoseconds,
        };
        Self {
            description: event.description,
            code: event.code,
            unit_mask: event.unit_mask,
            mask_description: event.mask_description,
            rate: match event.rate {
                Rate::Period(period) => model::Rate::Period(period),
                Rate::Frequency(hertz) => model::Rate::Frequency(hertz),
            },
            kernel: event.kernel,
            user: event.user,
            has_stacks: event.has_stacks,
            ..Self::new(&event.name, unit)
        }
    }
}

#[derive(Deserialize)]
pub struct Image {
    path: ByteBuf,
    kind: ImageKind,
    build_id: Vec<u8>,
    size: Option<u64>,
    mtime: Option<i64>,
    fingerprint: Option<u32>,
    naming: Naming,
}

#[derive(Deserialize)]
enum ImageKind {
    File,
    Kernel,
    Module,
    Vdso,
    Anonymous { tgid: u32, start: u64, last: u64 },
    Label,
    Marker(Marker),
}

#[derive(Deserialize)]
enum Marker {
    Truncated,
    Pruned,
    Blocked,
    WaitingForCpu,
    Unsampled,
}

#[derive(Deserialize)]
enum Naming {
    Stored,
    FromFile,
    Unavailable(String),
}

impl From<Image> for model::Image {
    fn from(Image { path, kind, build_id, size, mtime, fingerprint, naming }: Image) -> Self {
        let kind = match kind {
            ImageKind::File => model::ImageKind::File,
            ImageKind::Kernel => model::ImageKind::Kernel,
            ImageKind::Module => model::ImageKind::Module,
            ImageKind::Vdso => model::ImageKind::Vdso,
            ImageKind::Anonymous { tgid, start, last } => model::ImageKind::Anonymous {
                tgid: model::Pid(tgid),
                start: model::Address(start),
                last: model::Address(last),
            },
            ImageKind::Label => model::ImageKind::Label,
            ImageKind::Marker(marker) => model::ImageKind::Marker(match marker {
                Marker::Truncated => model::Marker::Truncated,
                Marker::Pruned => model::Marker::Pruned,
                Marker::Blocked => model::Marker::Blocked,
                Marker::WaitingForCpu => model::Marker::WaitingForCpu,
                Marker::Unsampled => model::Marker::Unsampled,
            }),
        };
        let naming = match naming {
            Naming::Stored => model::Naming::Stored,
            Naming::FromFile => model::Naming::FromFile,
            Naming::Unavailable(reason) => model::Naming::Unavailable(reason),
        };
        let identity = model::FileIdentity { build_id, size, mtime, fingerprint };
        Self { path: path.into_vec().into(), kind, identity, naming }
    }
}

#[derive(Deserialize)]
pub struct Times {
    calls: u64,
    sum_ns: u64,
    self_ns: u64,
    min_ns: u64,
    max_ns: u64,
    unmatched_entries: u64,
    unmatched_returns: u64,
    histogram: Vec<(u64, u64)>,
}

impl From<Times> for model::Times {
    fn from(times: Times) -> Self {
        Self {
            calls: times.calls,
            sum_ns: times.sum_ns,
            self_ns: times.self_ns,
            min_ns: times.min_ns,
            max_ns: times.max_ns,
            unmatched_entries: times.unmatched_entries,
            unmatched_returns: times.unmatched_returns,
            histogram: times.histogram.into(),
        }
    }
}
