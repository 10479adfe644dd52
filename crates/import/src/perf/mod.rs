//! Reads `perf.data`, as `perf record` writes it to a file or to a pipe.
//!
//! The file holds the kernel's own records, so it goes through the same recorder as a live run.
//! [`records`] splits and decompresses the data, [`queue`] puts the records in order of time, and
//! [`replay`] hands them to the recorder, whose questions about files [`host`] answers.

pub mod event_names;
mod events;
mod group;
mod header;
mod host;
mod kernel;
mod queue;
mod records;
mod replay;

use std::io::{BufRead, Read, SeekFrom};
use std::os::unix::fs::MetadataExt;

use operf_profile::{ImportingNote, Profile, Rate, RunState, Timestamp};
use operf_sys::clocks::CycleScale;
use operf_wire as wire;

use super::fields::Fields;
use super::finder::Finder;
use super::rates::settle_rates;
use super::source::{Source, buffered};
use crate::{Options, Problem};
use header::{Header, damaged};
use queue::Queue;
use records::{HEADER_SIZE, kind};
use replay::Replay;

const MAGIC: &[u8] = b"PERFILE2";
/// The magic numbers of a big-endian machine, and of perf before Linux 3.4.
const OTHER_MAGICS: [&[u8]; 2] = [b"2ELIFREP", b"PERFFILE"];
const PIPE_HEADER_SIZE: usize = 16;

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(MAGIC) || OTHER_MAGICS.iter().any(|magic| head.starts_with(magic))
}

/// Parses the body of a record of the kind [`kind::TIME_CONVERSION`].
fn cycle_scale(mut body: Fields<'_>) -> Option<CycleScale> {
    let shift = body.u64()?;
    let multiplier = body.u64()?;
    let zero = body.u64()?;
    CycleScale::of_perf(zero, multiplier, shift)
}

/// The records whose types we do not know.
#[derive(Clone, Copy)]
struct UnknownRecords {
    first_type: u32,
    count: u64,
}

/// Takes the records in the order of the file, and passes the kernel's on in order of time.
struct Reader<'a> {
    header: Header,
    options: &'a Options,
    finder: Finder,
    owner: u32,
    queue: Queue,
    /// The earliest time of any sample or `COMM` record so far.
    start: Option<Timestamp>,
    /// The replay starts only when the first records are due, as a pipe describes its events in
    /// records too.
    replay: Option<Replay>,
    unknown: Option<UnknownRecords>,
}

impl Reader<'_> {
    fn add(&mut self, kind: u32, record: &[u8]) -> Result<(), Problem> {
        let mut body = Fields(record).at(HEADER_SIZE);
        match kind {
            _ if !kind::is_known(kind) => {
                let none_yet = UnknownRecords { first_type: kind, count: 0 };
                self.unknown.get_or_insert(none_yet).count += 1;
            }
            kind::ATTRIBUTES if self.replay.is_none() => {
                // A `perf_event_attr` has its own size after its type. The event's ids follow it.
                let size = body.at(4).u32().unwrap_or(0) as usize;
                let attributes = body.bytes(size).unwrap_or_default();
                self.header.add_event(attributes, body)?;
            }
            kind::FEATURE => {
                if let Some(feature) = body.u64() {
                    self.header.add_feature(feature, body);
                }
            }
            kind::BUILD_ID => self.header.add_feature(header::feature::BUILD_ID, Fields(record)),
            kind::SIMPLEPERF_IDS => self.header.add_ids(body)?,
            kind::TIME_CONVERSION => self.header.cycle_scale = cycle_scale(body),
            kind::FINISHED_ROUND => match self.queue.end_round() {
                Timestamp::ZERO => {}
                time => self.replay_until(time)?,
            },
            // The kernel's types are those below perf's first.
            ..kind::ATTRIBUTES => self.add_kernel_record(kind, record)?,
            _ => {}
        }
        Ok(())
    }

    fn add_kernel_record(&mut self, kind: u32, record: &[u8]) -> Result<(), Problem> {
        let (_, time) = self.header.events.identify(kind, record);
        if time != Timestamp::ZERO && matches!(kind, wire::kind::SAMPLE | wire::kind::COMM) {
            self.start = Some(self.start.map_or(time, |start| start.min(time)));
        }
        self.queue.push(time, record);
        match self.queue.overflow() {
            Some(time) => self.replay_until(time),
            None => Ok(()),
        }
    }

    fn new_replay(&self) -> Replay {
        let start = self.start.unwrap_or_default();
        Replay::new(&self.header, self.options, self.finder.clone(), self.owner, start)
    }

    fn replay_until(&mut self, time: Timestamp) -> Result<(), Problem> {
        if self.replay.is_none() {
            self.replay = Some(self.new_replay());
        }
        let Self { replay: Some(replay), queue, header, .. } = self else { return Ok(()) };
        queue.take_until(time, |record| replay.add(header, record))
    }

    /// Takes all of the data, and returns whether it was whole records.
    fn add_all(&mut self, data: impl BufRead) -> Result<bool, Problem> {
        records::for_each(data, &mut |kind, record| self.add(kind, record))
    }

    /// Reads the form that perf writes to a pipe, and returns whether it was whole.
    fn read_pipe(&mut self, source: Source<'_>) -> Result<bool, Problem> {
        let mut stream = source.into_stream();
        stream.read_exact(&mut [0; PIPE_HEADER_SIZE])?;
        self.add_all(stream)
    }

    /// Reads the form that perf writes to a file, and returns whether it was whole.
    fn read_file(&mut self, source: Source<'_>) -> Result<bool, Problem> {
        let mut file = source.into_seekable()?;
        let (header, data) = Header::read(&mut *file)?;
        self.header = header;
        file.seek(SeekFrom::Start(data.range.start))?;
        let records = file.take(data.range.end - data.range.start);
        Ok(self.add_all(buffered(records))? && data.is_complete)
    }
}

pub fn read(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    if !source.head().starts_with(MAGIC) {
        return Err(Problem::Refused(
            "it is a perf.data from a big-endian machine, or from before Linux 3.4".into(),
            "give the output of 'perf script'",
        ));
    }
    let path = source.path.display().to_string();
    let mut reader = Reader {
        header: Header::default(),
        options,
        finder: Finder::new(options, source.written()),
        owner: source.metadata.uid(),
        queue: Queue::default(),
        start: None,
        replay: None,
        unknown: None,
    };
    // The header's size, which follows the magic number, tells the two forms apart.
    let is_pipe = Fields(source.head()).at(MAGIC.len()).u64() == Some(PIPE_HEADER_SIZE as u64);
    let is_whole = if is_pipe { reader.read_pipe(source)? } else { reader.read_file(source)? };
    if reader.header.events.attributes.is_empty() {
        return Err(damaged("it describes no event"));
    }
    let mut replay = reader.replay.take().unwrap_or_else(|| reader.new_replay());
    reader.queue.take_until(Timestamp::NEVER, |record| replay.add(&reader.header, record))?;
    let mut profile = replay.finish(&reader.header, &path);
    // Off-CPU time and the scheduler's statistics claim a period of 1, and give each sample its
    // own.
    settle_rates(&mut profile, |metric| matches!(metric.rate, Rate::Period(_)));
    for &section in &reader.header.skipped {
        let note =
            ImportingNote::HeaderSectionSkipped { path: path.clone(), section: section.into() };
        profile.notes.push(note.into());
    }
    if let Some(UnknownRecords { first_type, count: records }) = reader.unknown {
        let note = ImportingNote::UnknownRecordsSkipped { path: path.clone(), records, first_type };
        profile.notes.push(note.into());
    }
    if !is_whole {
        for run in &mut profile.runs {
            run.outcome.state = RunState::Cut;
        }
        profile.notes.insert(0, ImportingNote::PerfDataCut { path }.into());
    }
    Ok(profile)
}
