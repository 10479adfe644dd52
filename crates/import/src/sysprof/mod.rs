//! Reads Sysprof's captures.
//!
//! A capture's records are not in order of time, and its names can come last. So it is read twice:
//! first for its [`contents`], and then for its samples, whose addresses [`symbolizer`] looks up.

mod contents;
mod frames;
mod processes;
mod symbolizer;

use operf_formats::syscap::{
    CONTEXT_KERNEL, CONTEXT_LOWEST, DATE_SIZE, HEADER_SIZE, MAGIC, SYMBOLS_FILE, VERSION, kind,
};
use operf_profile::{
    ImportingNote, LabelSet, LocationId, MetricId, Observation, Outcome, Pid, Profile, Run,
    RunState, Tally, Tid,
};

use super::assembly::{Assembly, unnamed_event};
use super::fields::Fields;
use super::finder::Finder;
use super::kernel::saved_symbols;
use super::source::Source;
use crate::{Options, Problem};
use contents::{Contents, KALLSYMS_FILE, Symbols};
use frames::Frame;
use processes::Program;
use symbolizer::{ChainEntry, Symbolizer};

const THREAD_NAME_LENGTH: usize = 64;

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(&MAGIC.to_le_bytes()) || head.starts_with(&MAGIC.to_be_bytes())
}

struct Header<'a> {
    version: u8,
    /// The date of the start, in ISO 8601.
    date: &'a [u8],
    /// The times of the start and the end, on the frames' clock.
    start: u64,
    end: u64,
}

impl<'a> Header<'a> {
    fn parse(head: &'a [u8]) -> Option<Self> {
        let mut fields = Fields(head.get(..HEADER_SIZE)?);
        let _magic = fields.u32()?;
        let version = fields.bytes(4)?[0];
        let date = Fields(fields.bytes(DATE_SIZE)?).string();
        Some(Self { version, date, start: fields.u64()?, end: fields.u64()? })
    }
}

/// The run that the header describes, and when it started on the frames' clock.
fn read_header(head: &[u8]) -> Result<(Run, u64), Problem> {
    if !head.starts_with(&MAGIC.to_le_bytes()) {
        let cause = "it is a Sysprof capture from a big-endian machine";
        return Err(Problem::Refused(cause.into(), "open it with Sysprof"));
    }
    let cut = || Problem::Damaged("Sysprof capture", "it ends within its header".into());
    let Header { version, date, start, end } = Header::parse(head).ok_or_else(cut)?;
    if version > VERSION {
        let cause = format!("it is a Sysprof capture of version {version}, and we read {VERSION}");
        return Err(Problem::Refused(cause, "use a newer release"));
    }
    let date = str::from_utf8(date).ok().and_then(|date| date.parse::<jiff::Timestamp>().ok());
    let started = date.and_then(|date| date.as_second().try_into().ok()).unwrap_or(0);
    let outcome = Outcome { duration_ns: end.saturating_sub(start), ..Outcome::default() };
    Ok((Run { started, outcome, ..Run::default() }, start))
}

/// Adds the samples to the profile.
struct Samples<'a> {
    symbolizer: Symbolizer<'a>,
    options: &'a Options,
    event: MetricId,
    start: u64,
    count: u64,
    /// The stack of the sample in hand, innermost first. It is kept here to reuse its memory.
    locations: Vec<LocationId>,
}

impl Samples<'_> {
    fn add(&mut self, frame: &Frame<'_>, tid: u32, chain: Fields<'_>) -> Result<(), Problem> {
        let &Frame { pid, time, cpu, .. } = frame;
        let mut entry = ChainEntry { pid, value: 0, is_in_kernel: false, is_return_address: false };
        self.locations.clear();
        for value in chain.words() {
            if value >= CONTEXT_LOWEST {
                // The first address after a marker is the one that was interrupted.
                entry.is_in_kernel = value == CONTEXT_KERNEL;
                entry.is_return_address = false;
            } else {
                self.locations.push(self.symbolizer.location(ChainEntry { value, ..entry }, time)?);
                entry.is_return_address = true;
            }
        }
        if self.locations.is_empty() {
            self.locations.push(self.symbolizer.location(entry, time)?);
        }
        let (application, Program { name, command, .. }) = self.symbolizer.program(pid, time)?;
        let builder = &mut self.symbolizer.assembly.builder;
        let labels = builder.label_set(LabelSet {
            application,
            thread_name: name[..name.len().min(THREAD_NAME_LENGTH)].into(),
            tgid: Some(Pid(pid)),
            command: command.filter(|_| self.options.query.keeps_commands()).cloned(),
            tid: self.options.separate_threads.then_some(Tid(tid)),
            cpu: cpu.filter(|_| self.options.separate_cpus),
            time: self.options.slice_at(time.saturating_sub(self.start)),
            others: Vec::new(),
        });
        if let Some(stack) = builder.stack(self.locations.iter().rev().copied()) {
            let tally = Tally { count: 1, weight: 1 };
            builder.observe(Observation { metric: self.event, labels, stack, tally });
        }
        self.count += 1;
        self.symbolizer.assembly.check_limit()
    }
}

/// A sample's thread and addresses.
fn split_sample(mut body: Fields<'_>) -> Option<(u32, Fields<'_>)> {
    let depth = body.u16()?;
    let _padding = body.u16()?;
    let tid = body.u32()?;
    Some((tid, Fields(body.bytes(usize::from(depth) * 8)?)))
}

pub fn read(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    let (mut run, start) = read_header(source.head())?;
    let path = source.path;
    let finder = Finder::new(options, source.written());
    let mut file = source.into_seekable()?;
    let mut assembly = Assembly::default();

    let mut contents = Contents::default();
    let first_damage = frames::for_each(&mut *file, |frame| {
        let Some(bytes) = contents.add(frame) else { return Ok(None) };
        assembly.charge(bytes).map(Some)
    })?;
    let symbols = contents.take_file(SYMBOLS_FILE)?;
    assembly.charge(symbols.capacity())?;
    let kallsyms = saved_symbols(&*contents.take_file(KALLSYMS_FILE)?);

    let event = assembly.builder.metric(unnamed_event());
    let symbolizer = Symbolizer::new(assembly, &contents, Symbols::new(symbols), kallsyms, finder);
    let mut samples =
        Samples { symbolizer, options, event, start, count: 0, locations: Vec::new() };
    let second_damage = frames::for_each(&mut *file, |frame| {
        if frame.kind == kind::SAMPLE {
            let Some((tid, chain)) = split_sample(frame.body) else { return Ok(None) };
            samples.add(&frame, tid, chain)?;
        }
        Ok(Some(()))
    })?;

    let cut = first_damage.into_iter().chain(second_damage).min().map(|position| {
        ImportingNote::SysprofCaptureCut { path: path.display().to_string(), position }.into()
    });
    if cut.is_some() {
        run.outcome.state = RunState::Cut;
    }
    run.outcome.samples = samples.count;
    run.time_slice_ms = options.time_slice_ms;
    let mut builder = samples.symbolizer.assembly.builder;
    builder.add_run(run);
    Ok(Profile { notes: Vec::from_iter(cut), ..builder.finish() })
}
