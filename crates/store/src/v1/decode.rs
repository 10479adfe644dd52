//! Adds the chunks of format 1 to a sum.

use operf_profile::{
    Dated, FileOffset, Function, Id, LabelSet, LabelSetId, MetricId, Observation, Pid, RunTime,
    SegmentSum, SlowCall, StackId, Tally, Tid, Timestamp, Timing,
};

use super::entry::{Counted, Entry, FRAME_TAG, SAMPLE_TAG};
use crate::rows::Rows;
use crate::runs::Runs;

/// What came of a chunk.
#[derive(Default)]
pub struct Added {
    /// Whether anything had to be left out.
    pub is_damaged: bool,
    /// Whether it says that the file is complete.
    pub ends_run: bool,
}

/// The state that carries over from one entry of a chunk to the next.
struct Decoder<'a> {
    rows: &'a mut Rows,
    runs: &'a mut Runs,
    keeps_all_labels: bool,
    /// The row numbers of the event and the task that the following samples belong to.
    owner: Option<(u32, u32)>,
    period: u64,
    last_stack: u32,
    last_location: u32,
}

/// Adds a chunk's entries. With `keeps_all_labels`, tasks stay apart even where the query would add
/// them up.
pub fn add_chunk(
    mut content: &[u8],
    rows: &mut Rows,
    runs: &mut Runs,
    keeps_all_labels: bool,
) -> Added {
    let mut decoder = Decoder {
        rows,
        runs,
        keeps_all_labels,
        owner: None,
        period: 0,
        last_stack: 0,
        last_location: 0,
    };
    let mut added = Added::default();
    while !content.is_empty() {
        if let Some((result, rest)) = decoder.add_common(content) {
            added.is_damaged |= result.is_none();
            content = rest;
            continue;
        }
        let Ok((entry, rest)) = postcard::take_from_bytes::<Entry>(content) else {
            return Added { is_damaged: true, ..added };
        };
        added.ends_run |= matches!(entry, Entry::End);
        let opens_chunk = matches!(entry, Entry::Sizes(_));
        if decoder.add(entry).is_none() {
            added.is_damaged = true;
            if opens_chunk {
                break;
            }
        }
        content = rest;
    }
    added
}

impl Decoder<'_> {
    /// A fast path: adds the first entry if it is a frame or a sample, and returns the result and
    /// the remaining bytes. Building an [`Entry`] for each would dominate the time, as that type is
    /// large.
    #[inline]
    fn add_common<'a>(&mut self, content: &'a [u8]) -> Option<(Option<()>, &'a [u8])> {
        match content {
            [FRAME_TAG, fields @ ..] => {
                let ((caller, step), rest) = postcard::take_from_bytes(fields).ok()?;
                Some((self.add_frame(caller, step), rest))
            }
            [SAMPLE_TAG, fields @ ..] => {
                let (counted, rest) = postcard::take_from_bytes(fields).ok()?;
                Some((self.add_sample(counted), rest))
            }
            _ => None,
        }
    }

    /// Returns `None` if the entry refers to a row that is missing.
    fn add(&mut self, entry: Entry) -> Option<()> {
        let rows = &mut *self.rows;
        match entry {
            Entry::Sizes(sizes) => rows.skip_to(sizes)?,
            Entry::Run(run) => self.runs.begin(run.into()),
            Entry::TimedRun(run) => self.runs.begin_timed(run.into()),
            Entry::Outcome(outcome) => self.runs.replace_outcome(outcome.into())?,
            Entry::End => {}
            Entry::Event(event) => rows.add_metric(event.into())?,
            Entry::Image(image) => rows.add_image(image.into())?,
            Entry::Function { image, name, start, size, bias } => {
                let (name, address) = (name.into_vec().into(), start.wrapping_add(bias));
                rows.add_function(image, |id| {
                    Function::new(id, name, FileOffset(start), size, address)
                })?;
            }
            Entry::Location { image, offset } => rows.add_location(image, FileOffset(offset))?,
            Entry::LocationIn { function, distance } => {
                rows.add_location_in(rows.functions.back(function), distance, 0)?;
            }
            Entry::LateName { location, function } => {
                rows.sum.tables().locations[rows.locations.get(location)?].function =
                    Some(rows.functions.get(function)?);
            }
            Entry::Frame { caller, step } => self.add_frame(caller, step)?,
            Entry::Task { application, thread_name, tgid, tid, cpu, time_ms } => {
                let row = |application| LabelSet {
                    thread_name: thread_name.into_vec().into(),
                    tgid: tgid.map(Pid),
                    tid: tid.map(Tid),
                    cpu,
                    time: time_ms.map(RunTime::from_millis),
                    ..LabelSet::of(application)
                };
                let is_weighted = rows.sum.profile().has_weighted_metric();
                let add = match self.keeps_all_labels && is_weighted {
                    true => SegmentSum::add_whole_label_set,
                    false => SegmentSum::add_label_set,
                };
                rows.add_label_set(application, row, add)?;
            }
            Entry::Owner { event, task, period } => {
                (self.owner, self.period, self.last_stack) = (Some((event, task)), period, 0);
            }
            Entry::Sample(counted) => self.add_sample(counted)?,
            Entry::Retraction(counted) => {
                let sample = self.sample(counted)?;
                self.rows.sum.retract(sample);
            }
            Entry::Arc { caller, callee, count } => {
                let (event, task) = self.owner?;
                rows.add_arc([event, task, caller, callee], count)?;
            }
            Entry::Timing { path, times } => {
                rows.sum.add_timing(Timing { path: rows.stacks.get(path)?, times: times.into() });
            }
            Entry::SlowCall { location, tid, thread_name, start_ns, duration_ns } => {
                let location = rows.locations.get(location)?;
                let thread_name = thread_name.into_vec().into();
                let call = SlowCall {
                    location,
                    tid: Tid(tid),
                    thread_name,
                    start: Timestamp(start_ns),
                    duration_ns,
                };
                rows.sum.tables().slow_calls.push(call);
            }
        }
        Some(())
    }

    #[inline]
    fn add_frame(&mut self, caller: u32, step: i32) -> Option<()> {
        self.last_location = self.last_location.wrapping_add_signed(step);
        self.rows.add_frame(caller, self.last_location)
    }

    #[inline]
    fn add_sample(&mut self, counted: Counted) -> Option<()> {
        self.sample(counted).map(|sample| self.rows.sum.add(sample, RunTime::default()))
    }

    #[inline]
    fn sample(&mut self, Counted { step, count, excess }: Counted) -> Option<Dated> {
        self.last_stack = self.last_stack.wrapping_add(step);
        let (event, task) = self.owner?;
        let observation = Observation {
            metric: MetricId::from_index(event as usize),
            labels: LabelSetId::from_index(task as usize),
            stack: StackId::from_index(self.last_stack as usize),
            tally: Tally {
                count,
                weight: count.wrapping_mul(self.period).wrapping_add_signed(excess),
            },
        };
        self.rows.check(Dated { observation, slices: None })
    }
}
