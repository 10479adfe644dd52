//! Makes a profile of the samples in the text.

use std::ops::Range;

use indexmap::IndexMap;
use operf_profile::{
    FileOffset, FunctionSource, Image, ImageKind, LabelSet, LabelSetId, LocationId, Metric,
    MetricId, Name, Observation, Pid, Profile, Run, StackId, Tally, Tid,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::Frame;
use super::heading::Heading;
use crate::assembly::{Assembly, ENTRY_BYTES, NO_OFFSET, UNKNOWN, plain_event, unnamed_event};
use crate::perf::event_names;
use crate::rates::settle_rates;
use crate::{Options, Problem};

const SAMPLE_LIMIT: usize = 16 << 20;
const EVENT_LIMIT: usize = 4096;
/// The most bytes that are kept of the name of a thread or an event.
const NAME_LENGTH: usize = 256;

/// One sample, gathered from its lines.
pub struct Sample {
    pub line_number: u64,
    thread_name: Name,
    event: Name,
    pid: Option<u32>,
    tid: Option<u32>,
    cpu: Option<u32>,
    time_ns: Option<u64>,
    period: Option<u64>,
    has_convincing_heading: bool,
    /// Whether it has frames on lines of their own.
    has_chain: bool,
    /// Whether the latest frame has its line of source.
    has_source: bool,
    /// The text of all the frames.
    text: Vec<u8>,
    /// Each frame's part of `text`, innermost first.
    frames: Vec<Range<usize>>,
}

/// Which parts a sample has. One that is cut short lacks some.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    has_event: bool,
    has_frames: bool,
    ends_with_file: bool,
}

impl Sample {
    pub fn new(line_number: u64, heading: &Heading<'_>) -> Self {
        let &Heading { pid, tid, cpu, time_ns, .. } = heading;
        let name = |text: &[u8]| Name::from(&text[..text.len().min(NAME_LENGTH)]);
        let frame = heading.frame().map(<[u8]>::trim_ascii);
        Self {
            line_number,
            thread_name: name(heading.thread_name),
            event: name(heading.event),
            pid,
            tid,
            cpu,
            time_ns,
            period: heading.period.or_else(|| heading.traced_time()),
            has_convincing_heading: heading.is_convincing(),
            has_chain: false,
            has_source: false,
            text: frame.unwrap_or_default().into(),
            frames: Vec::from_iter(frame.map(|frame| 0..frame.len())),
        }
    }

    pub fn add_frame(&mut self, frame: &[u8]) -> Result<(), Problem> {
        if !self.has_chain {
            // In a sample with a call chain, an address in the heading is that of data.
            self.has_chain = true;
            self.frames.clear();
        }
        if self.text.len() + size_of_val(&self.frames[..]) > SAMPLE_LIMIT {
            return Err(Problem::TooLarge(format!("{} MB for a sample", SAMPLE_LIMIT >> 20)));
        }
        self.frames.push(self.text.len()..self.text.len() + frame.len());
        self.text.extend_from_slice(frame);
        self.has_source = false;
        Ok(())
    }

    /// Adds a line of source to the latest frame, unless that has one.
    pub fn add_source(&mut self, line: &[u8]) {
        if !self.has_source
            && let Some(frame) = self.frames.last_mut()
        {
            self.has_source = true;
            self.text.push(b'\n');
            self.text.extend_from_slice(line);
            frame.end = self.text.len();
        }
    }

    /// Whether there is too little to show that its heading was one, and not some other line.
    pub fn is_doubtful(&self) -> bool {
        self.frames.is_empty() && !self.has_convincing_heading
    }

    fn shape(&self) -> Shape {
        Shape {
            has_event: !self.event.as_bytes().is_empty(),
            has_frames: !self.frames.is_empty(),
            ends_with_file: self.text.ends_with(b")"),
        }
    }
}

/// What the samples of one event have shown so far.
struct Event {
    metric: MetricId,
    has_periods: bool,
    has_stacks: bool,
}

pub struct Samples<'a> {
    options: &'a Options,
    assembly: Assembly,
    events: IndexMap<Name, Event>,
    /// The location of each frame's text. Inlined functions are not here: their images depend on
    /// their callers.
    locations: FxHashMap<Box<[u8]>, LocationId>,
    shapes: FxHashSet<Shape>,
    /// The times from the first sample's to the latest.
    times: Option<Range<u64>>,
    count: u64,
}

impl<'a> Samples<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            assembly: Assembly::default(),
            events: IndexMap::new(),
            locations: FxHashMap::default(),
            shapes: FxHashSet::default(),
            times: None,
            count: 0,
        }
    }

    /// Whether there have been samples, and none had the shape of this one.
    pub fn has_new_shape(&self, sample: &Sample) -> bool {
        !self.shapes.is_empty() && !self.shapes.contains(&sample.shape())
    }

    pub fn add(&mut self, sample: &Sample) -> Result<(), Problem> {
        let metric = self.metric(sample)?;
        let labels = self.labels(sample)?;
        let stack = self.stack(sample)?;
        let tally = Tally { count: 1, weight: sample.period.unwrap_or(1) };
        self.assembly.builder.observe(Observation { metric, labels, stack, tally });
        self.shapes.insert(sample.shape());
        self.count += 1;
        self.assembly.check_limit()
    }

    fn metric(&mut self, sample: &Sample) -> Result<MetricId, Problem> {
        let event = self.events.entry(sample.event.clone()).or_insert_with(|| Event {
            metric: self.assembly.builder.metric(plain_event(&sample.event.to_string(), "")),
            has_periods: false,
            has_stacks: false,
        });
        event.has_periods |= sample.period.is_some();
        event.has_stacks |= sample.has_chain;
        let metric = event.metric;
        if self.events.len() > EVENT_LIMIT {
            return Err(Problem::TooLarge(format!("{EVENT_LIMIT} events")));
        }
        Ok(metric)
    }

    fn labels(&mut self, sample: &Sample) -> Result<LabelSetId, Problem> {
        let elapsed_ns = sample.time_ns.map(|time| {
            let times = self.times.get_or_insert(time..time);
            times.end = times.end.max(time);
            time.saturating_sub(times.start)
        });
        // The text does not say which program a thread ran.
        let application = match sample.thread_name.as_bytes() {
            [] => Image::NO_IMAGE.as_bytes(),
            name => name,
        };
        let application =
            self.assembly.image(Image::without_file(application, ImageKind::Label))?;
        let labels = LabelSet {
            thread_name: sample.thread_name.clone(),
            tgid: sample.pid.map(Pid),
            tid: sample.tid.filter(|_| self.options.separate_threads).map(Tid),
            cpu: sample.cpu.filter(|_| self.options.separate_cpus),
            time: elapsed_ns.and_then(|elapsed| self.options.slice_at(elapsed)),
            ..LabelSet::of(application)
        };
        Ok(self.assembly.builder.label_set(labels))
    }

    fn stack(&mut self, sample: &Sample) -> Result<StackId, Problem> {
        let mut stack = None;
        let mut caller = None;
        for range in sample.frames.iter().rev() {
            let location = self.location(&sample.text[range.clone()], caller)?;
            stack = Some(self.assembly.builder.frame(stack, location));
            caller = Some(location);
        }
        stack.map_or_else(|| self.assembly.unknown_stack(), Ok)
    }

    fn location(&mut self, text: &[u8], caller: Option<LocationId>) -> Result<LocationId, Problem> {
        if let Some(&known) = self.locations.get(text) {
            return Ok(known);
        }
        let frame = Frame::parse(text).unwrap_or_default();
        // The text has no mappings, so the address as printed stands for the offset.
        let offset = FileOffset(frame.address);
        // An inlined function lies in the file of the function that holds it, which is its caller
        // at the same address.
        let caller = caller.map(|id| self.assembly.builder.profile().locations[id]);
        let image = match caller {
            Some(caller) if frame.is_inlined && caller.offset == offset => caller.image,
            _ => self.assembly.image(frame.image())?,
        };
        let location = match (frame.function, frame.source) {
            (Some(name), Some((file, line))) => {
                let source = FunctionSource { file: file.into(), first_line: 0 };
                self.assembly.source_location(image, offset, name, source, line)
            }
            (Some(name), None) => self.assembly.named_location(image, offset, name),
            (None, _) if frame.file.is_empty() => {
                self.assembly.named_location(image, NO_OFFSET, UNKNOWN)
            }
            (None, _) => self.assembly.location(image, offset, None),
        };
        if !frame.is_inlined {
            self.assembly.charge(text.len() + ENTRY_BYTES)?;
            self.locations.insert(text.into(), location);
        }
        self.assembly.check_limit()?;
        Ok(location)
    }

    /// Ends the profile. `run` has what the header said.
    pub fn finish(mut self, mut run: Run) -> Profile {
        run.outcome.samples = self.count;
        run.outcome.duration_ns = self.times.as_ref().map_or(0, |times| times.end - times.start);
        run.time_slice_ms = self.times.and(self.options.time_slice_ms);
        self.assembly.builder.add_run(run);
        let mut profile = self.assembly.builder.finish();
        let full_names = Vec::from_iter(self.events.keys().map(Name::to_string));
        let names = full_names.iter().zip(event_names::distinct(&full_names));
        for (event, (full, name)) in self.events.values().zip(names) {
            profile.metrics[event.metric] = event.describe(full, &name);
        }
        settle_rates(&mut profile, |_| true);
        profile
    }
}

impl Event {
    fn describe(&self, full_name: &str, name: &str) -> Metric {
        let mut metric = match (name, self.has_periods) {
            ("", false) => unnamed_event(),
            ("", true) => plain_event("period", "The text does not name its event"),
            _ => plain_event(name, &format!("{full_name}, recorded by perf")),
        };
        // A tracepoint has a group before its name, and is sampled at every hit.
        let is_tracepoint = event_names::bare(full_name).contains(':') && !name.contains('/');
        if self.has_periods {
            metric.unit = event_names::unit_of_period(full_name);
        } else if !is_tracepoint && !name.is_empty() {
            metric.unit_name = Some(Metric::UNNAMED.into());
        }
        let modes = event_names::modes(full_name);
        Metric { kernel: modes.kernel, user: modes.user, has_stacks: self.has_stacks, ..metric }
    }
}
