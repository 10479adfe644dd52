//! Turns single rows of the model into their wire types, and back.

use operf_profile::{
    Address, Aliases, Bounds, Coverage, Dated, Ending, FileIdentity, FileOffset, Function,
    FunctionKind, FunctionSource, Id, Image, ImageId, ImageKind, Label, LabelSet, LabelSetId,
    LabelValue, LateName, Losses, Machine, Marker, Metric, MetricId, Name, Naming, Note,
    Observation, Outcome, Pid, Rate, RecordedSpan, Run, RunState, RunTime, SampleType, Slices,
    StackId, Tally, Ticket, Tid, Times, Unit, ValueType, Window,
};

use crate::wire;

/// Longer names are cut, so that a row always fits a chunk.
const NAME_LIMIT: usize = 1 << 20;

/// The row number under which an id is stored.
pub fn number(id: impl Id) -> u32 {
    id.index() as u32
}

/// A name as it is stored.
pub fn bytes(name: &Name) -> Vec<u8> {
    name.as_bytes()[..name.as_bytes().len().min(NAME_LIMIT)].to_vec()
}

impl wire::Run {
    pub fn of(run: &Run, segment: u32) -> Self {
        let Machine { host, kernel, cpu_type, cpu_name, cpu_mhz } = run.machine.clone();
        Self {
            segment,
            target: bytes(&run.target),
            started: run.started,
            slice_ms: run.time_slice_ms,
            host,
            kernel,
            cpu_type,
            cpu_name,
            cpu_mhz,
            coverage: run.coverage.as_ref().map(spans_of).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub fn into_model(self) -> Run {
        let state = match self.state() {
            wire::State::Finished => RunState::Finished,
            wire::State::Live => RunState::Live,
            wire::State::Cut => RunState::Cut,
        };
        let Self { host, kernel, cpu_type, cpu_name, cpu_mhz, .. } = self;
        Run {
            machine: Machine { host, kernel, cpu_type, cpu_name, cpu_mhz },
            target: self.target.into(),
            started: self.started,
            time_slice_ms: self.slice_ms,
            coverage: coverage_of(self.coverage),
            outcome: Outcome { state, ..Outcome::default() },
        }
    }
}

/// The stored form of a coverage: its range as the first span, and then its real spans.
fn spans_of(coverage: &Coverage) -> Vec<wire::Span> {
    let range = RecordedSpan { host: Name::default(), time: coverage.range(), lost: 0 };
    let stored = |span: &RecordedSpan| wire::Span {
        host: bytes(&span.host),
        start_ns: span.time.start.0,
        end_ns: span.time.end.0,
        lost_samples: span.lost,
    };
    [range].iter().chain(coverage.spans()).map(stored).collect()
}

fn coverage_of(stored: Vec<wire::Span>) -> Option<Coverage> {
    let mut spans = stored.into_iter().map(|span| RecordedSpan {
        host: span.host.into(),
        time: RunTime(span.start_ns)..RunTime(span.end_ns),
        lost: span.lost_samples,
    });
    Some(Coverage::new(spans.next()?.time, spans.collect()))
}

impl From<RunState> for wire::State {
    fn from(state: RunState) -> Self {
        match state {
            RunState::Finished => Self::Finished,
            RunState::Live => Self::Live,
            RunState::Cut => Self::Cut,
        }
    }
}

impl wire::Health {
    pub fn of(window: &Window) -> Self {
        let Window { samples, losses, notes, .. } = window;
        let (ending, ending_code) = match window.ending {
            None => (wire::Ending::Unknown, 0),
            Some(Ending::Exited { status }) => (wire::Ending::Exited, status),
            Some(Ending::Killed { signal }) => (wire::Ending::Killed, signal),
            Some(Ending::Interrupted) => (wire::Ending::Interrupted, 0),
            Some(Ending::TimeLimit) => (wire::Ending::TimeLimit, 0),
        };
        let note = |note: &Note| wire::Note { json: note.to_json(), text: note.to_string() };
        Self {
            samples: *samples,
            lost_samples: losses.samples,
            lost_notices: losses.sideband,
            unmapped: losses.unmapped,
            truncated_stacks: losses.truncated_stacks,
            throttled: losses.throttled.clone(),
            notes: notes.iter().map(note).collect(),
            ending: ending.into(),
            ending_code,
        }
    }

    /// A window without its observations.
    pub fn into_window(self, start: RunTime, end: RunTime) -> Window {
        let note =
            |note: wire::Note| Note::from_json(&note.json).unwrap_or_else(|| Note::text(note.text));
        let ending = match self.ending() {
            wire::Ending::Unknown => None,
            wire::Ending::Exited => Some(Ending::Exited { status: self.ending_code }),
            wire::Ending::Killed => Some(Ending::Killed { signal: self.ending_code }),
            wire::Ending::Interrupted => Some(Ending::Interrupted),
            wire::Ending::TimeLimit => Some(Ending::TimeLimit),
        };
        let losses = Losses {
            samples: self.lost_samples,
            sideband: self.lost_notices,
            unmapped: self.unmapped,
            truncated_stacks: self.truncated_stacks,
            throttled: self.throttled,
        };
        let notes = self.notes.into_iter().map(note).collect();
        Window { start, end, samples: self.samples, losses, notes, ending, ..Window::default() }
    }
}

impl From<&Metric> for wire::Metric {
    fn from(metric: &Metric) -> Self {
        let (Rate::Period(rate) | Rate::Frequency(rate)) = metric.rate;
        let unit = match metric.unit {
            Unit::Count => wire::Unit::Count,
            Unit::CpuNanoseconds => wire::Unit::CpuNanoseconds,
            Unit::WallNanoseconds => wire::Unit::WallNanoseconds,
            Unit::Bytes => wire::Unit::Bytes,
        };
        Self {
            name: metric.name.clone(),
            description: metric.description.clone(),
            code: metric.code,
            unit_mask: metric.unit_mask,
            mask_description: metric.mask_description.clone(),
            rate,
            is_frequency: matches!(metric.rate, Rate::Frequency(_)),
            unit: unit.into(),
            unit_name: metric.unit_name.clone(),
            is_level: metric.is_level,
            granularity: metric.granularity,
            kernel: metric.kernel,
            user: metric.user,
            has_stacks: metric.has_stacks,
            sample_type: metric.sample_type.clone().map(|stated| (*stated).into()),
        }
    }
}

impl From<SampleType> for wire::SampleType {
    fn from(stated: SampleType) -> Self {
        let value_type = |ValueType { name, unit }| wire::ValueType { name, unit };
        Self {
            position: stated.position,
            count: stated.count.map(value_type),
            default_name: stated.default_name,
            is_empty: stated.is_empty,
            period_type: stated.period_type.map(value_type),
            period: stated.period,
        }
    }
}

impl From<wire::SampleType> for SampleType {
    fn from(stated: wire::SampleType) -> Self {
        let value_type = |wire::ValueType { name, unit }| ValueType { name, unit };
        Self {
            position: stated.position,
            count: stated.count.map(value_type),
            default_name: stated.default_name,
            is_empty: stated.is_empty,
            period_type: stated.period_type.map(value_type),
            period: stated.period,
        }
    }
}

impl From<wire::Metric> for Metric {
    fn from(metric: wire::Metric) -> Self {
        let rate = if metric.is_frequency { Rate::Frequency } else { Rate::Period };
        Self {
            unit: match metric.unit() {
                wire::Unit::Count => Unit::Count,
                wire::Unit::CpuNanoseconds => Unit::CpuNanoseconds,
                wire::Unit::WallNanoseconds => Unit::WallNanoseconds,
                wire::Unit::Bytes => Unit::Bytes,
            },
            name: metric.name,
            description: metric.description,
            code: metric.code,
            unit_mask: metric.unit_mask,
            mask_description: metric.mask_description,
            rate: rate(metric.rate),
            unit_name: metric.unit_name,
            sample_type: metric.sample_type.map(|stated| Box::new(stated.into())),
            is_level: metric.is_level,
            granularity: metric.granularity.max(1),
            kernel: metric.kernel,
            user: metric.user,
            has_stacks: metric.has_stacks,
        }
    }
}

impl From<&Image> for wire::Image {
    fn from(image: &Image) -> Self {
        let mut region = Vec::new();
        let kind = match image.kind {
            ImageKind::File => wire::ImageKind::File,
            ImageKind::Kernel => wire::ImageKind::Kernel,
            ImageKind::Module => wire::ImageKind::Module,
            ImageKind::Vdso => wire::ImageKind::Vdso,
            ImageKind::Source => wire::ImageKind::Source,
            ImageKind::Label => wire::ImageKind::Label,
            ImageKind::Marker(_) => wire::ImageKind::Marker,
            ImageKind::Anonymous { tgid, start, last } => {
                region = vec![tgid.0.into(), start.0, last.0];
                wire::ImageKind::Anonymous
            }
        };
        let FileIdentity { build_id, size, mtime, fingerprint } = image.identity.clone();
        Self {
            path: bytes(&image.path),
            kind: kind.into(),
            region,
            build_id,
            size,
            mtime,
            fingerprint,
            is_named_from_file: image.naming == Naming::FromFile,
            unavailable: match &image.naming {
                Naming::Unavailable(reason) => Some(reason.clone()),
                _ => None,
            },
        }
    }
}

impl From<wire::Image> for Image {
    fn from(image: wire::Image) -> Self {
        let kind = match (image.kind(), &image.region[..]) {
            (wire::ImageKind::File, _) => ImageKind::File,
            (wire::ImageKind::Kernel, _) => ImageKind::Kernel,
            (wire::ImageKind::Module, _) => ImageKind::Module,
            (wire::ImageKind::Vdso, _) => ImageKind::Vdso,
            (wire::ImageKind::Source, _) => ImageKind::Source,
            (wire::ImageKind::Marker, _) => {
                Marker::named(&image.path).map_or(ImageKind::Label, ImageKind::Marker)
            }
            (wire::ImageKind::Anonymous, &[tgid, start, last]) => ImageKind::Anonymous {
                tgid: Pid(tgid as u32),
                start: Address(start),
                last: Address(last),
            },
            (wire::ImageKind::Label | wire::ImageKind::Anonymous, _) => ImageKind::Label,
        };
        let naming = match image.unavailable {
            Some(reason) => Naming::Unavailable(reason),
            None if image.is_named_from_file => Naming::FromFile,
            None => Naming::Stored,
        };
        let wire::Image { path, build_id, size, mtime, fingerprint, .. } = image;
        let identity = FileIdentity { build_id, size, mtime, fingerprint };
        Self { path: path.into(), kind, identity, naming }
    }
}

impl wire::Function {
    pub fn of(function: &Function) -> Self {
        let kind = match function.kind {
            FunctionKind::Compiled => wire::FunctionKind::Compiled,
            FunctionKind::Named => wire::FunctionKind::Named,
        };
        Self {
            image: number(function.image),
            name: bytes(&function.name),
            start: function.start.0,
            size: function.size,
            bias: function.address.wrapping_sub(function.start.0),
            kind: kind.into(),
            file: function.source.as_ref().map(|source| bytes(&source.file)),
            first_line: function.source.as_ref().map_or(0, |source| source.first_line),
            aliases: function.aliases.names().iter().map(bytes).collect(),
            aliases_cut: function.aliases.is_cut(),
        }
    }

    pub fn into_model(self, image: ImageId) -> Function {
        let first_line = self.first_line;
        Function {
            kind: match self.kind() {
                wire::FunctionKind::Compiled => FunctionKind::Compiled,
                wire::FunctionKind::Named => FunctionKind::Named,
            },
            image,
            name: self.name.into(),
            start: FileOffset(self.start),
            size: self.size,
            address: self.start.wrapping_add(self.bias),
            source: self.file.map(|file| FunctionSource { file: file.into(), first_line }),
            aliases: Aliases::new(self.aliases.into_iter().map(Name::from), self.aliases_cut),
        }
    }
}

impl wire::StrippedFunction {
    pub fn of((image, Bounds { start, size, address }): (ImageId, Bounds)) -> Self {
        Self { image: number(image), start: start.0, size, bias: address.wrapping_sub(start.0) }
    }

    pub fn bounds(&self) -> Bounds {
        let address = self.start.wrapping_add(self.bias);
        Bounds { start: FileOffset(self.start), size: self.size, address }
    }
}

impl wire::LabelSet {
    pub fn of(labels: &LabelSet) -> Self {
        let label = |Label { key, value }: &Label| match value {
            LabelValue::Text(text) => {
                wire::Label { key: bytes(key), text: bytes(text), number: None }
            }
            LabelValue::Number(number, unit) => {
                wire::Label { key: bytes(key), text: bytes(unit), number: Some(*number) }
            }
        };
        Self {
            application: number(labels.application),
            thread_name: bytes(&labels.thread_name),
            tgid: labels.tgid.map(|pid| pid.0),
            tid: labels.tid.map(|tid| tid.0),
            cpu: labels.cpu,
            command: labels.command.as_ref().map(bytes),
            others: labels.others.iter().map(label).collect(),
        }
    }

    pub fn into_model(self, application: ImageId) -> LabelSet {
        let label = |wire::Label { key, text, number }| Label {
            key: key.into(),
            value: match number {
                Some(number) => LabelValue::Number(number, text.into()),
                None => LabelValue::Text(text.into()),
            },
        };
        LabelSet {
            application,
            thread_name: self.thread_name.into(),
            tgid: self.tgid.map(Pid),
            command: self.command.map(Name::from),
            tid: self.tid.map(Tid),
            cpu: self.cpu,
            time: None,
            others: self.others.into_iter().map(label).collect(),
        }
    }
}

impl From<&LateName> for wire::LateName {
    fn from(&LateName { ticket, ref name, start, size, address, ref source }: &LateName) -> Self {
        let bias = address.wrapping_sub(start.0);
        let file = source.as_ref().map(|source| bytes(&source.file));
        let first_line = source.as_ref().map_or(0, |source| source.first_line);
        Self { ticket: ticket.0, name: bytes(name), start: start.0, size, bias, file, first_line }
    }
}

impl From<wire::LateName> for LateName {
    fn from(
        wire::LateName { ticket, name, start, size, bias, file, first_line }: wire::LateName,
    ) -> Self {
        let source = file.map(|file| FunctionSource { file: file.into(), first_line });
        let address = start.wrapping_add(bias);
        Self {
            ticket: Ticket(ticket),
            name: name.into(),
            start: FileOffset(start),
            size,
            address,
            source,
        }
    }
}

impl wire::Timing {
    pub fn of(path: StackId, times: &Times) -> Self {
        let pairs = times.histogram.counts().iter();
        Self {
            path: number(path),
            calls: times.calls,
            sum_ns: times.sum_ns,
            self_ns: times.self_ns,
            min_ns: times.min_ns,
            max_ns: times.max_ns,
            unmatched_entries: times.unmatched_entries,
            unmatched_returns: times.unmatched_returns,
            histogram: pairs.flat_map(|&(duration, count)| [duration, count]).collect(),
        }
    }

    pub fn times(&self) -> Times {
        let pairs = self.histogram.as_chunks().0.iter();
        Times {
            calls: self.calls,
            sum_ns: self.sum_ns,
            self_ns: self.self_ns,
            min_ns: self.min_ns,
            max_ns: self.max_ns,
            unmatched_entries: self.unmatched_entries,
            unmatched_returns: self.unmatched_returns,
            histogram: Vec::from_iter(pairs.map(|&[duration, count]| (duration, count))).into(),
        }
    }
}

/// What the observations of a group have in common, and the order of groups.
pub fn group_of(dated: &Dated) -> (Option<Slices>, MetricId, LabelSetId) {
    (dated.slices, dated.observation.metric, dated.observation.labels)
}

impl wire::Observations {
    /// Lays `rows` out in columns. They must be sorted by [`group_of`].
    pub fn of(rows: &[&Dated], slice_ms: Option<u64>) -> Self {
        let mut columns = Self { slice_ms, ..Self::default() };
        for group in rows.chunk_by(|a, b| group_of(a) == group_of(b)) {
            let Dated { observation: first, slices } = *group[0];
            let period = first.tally.weight / first.tally.count.max(1);
            columns.sizes.push(group.len() as u32);
            columns.metrics.push(number(first.metric));
            columns.label_sets.push(number(first.labels).cast_signed());
            columns.first_slices_ms.push(slices.map_or(0, |slices| slices.start.as_millis()));
            columns.slice_counts.push(slices.map_or(0, |slices| slices.count));
            columns.periods.push(period);
            for Dated { observation: Observation { stack, tally, .. }, .. } in group {
                columns.stacks.push(number(*stack).cast_signed());
                columns.counts.push(tally.count);
                let excess = tally.weight.wrapping_sub(tally.count.wrapping_mul(period));
                columns.excesses.push(excess.cast_signed());
            }
        }
        // Trailing zeros are implied.
        while columns.excesses.last() == Some(&0) {
            columns.excesses.pop();
        }
        columns
    }

    /// Visits each observation, whose ids are the segment's row numbers and have yet to be checked.
    /// Returns `None` if the columns do not fit together.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Dated)) -> Option<()> {
        fn id<I: Id>(number: i32) -> I {
            I::from_index(number.cast_unsigned() as usize)
        }
        let mut next = 0;
        for (group, &size) in self.sizes.iter().enumerate() {
            let metric = MetricId::from_index(*self.metrics.get(group)? as usize);
            let labels = id(*self.label_sets.get(group)?);
            let start = RunTime::from_millis(*self.first_slices_ms.get(group)?);
            let count = *self.slice_counts.get(group)?;
            let slices = (count > 0).then_some(Slices { start, count });
            let period = *self.periods.get(group)?;
            for row in next..next + size as usize {
                let count = *self.counts.get(row)?;
                let excess = self.excesses.get(row).copied().unwrap_or(0);
                let tally =
                    Tally { count, weight: count.wrapping_mul(period).wrapping_add_signed(excess) };
                let stack = id(*self.stacks.get(row)?);
                visit(Dated { observation: Observation { metric, labels, stack, tally }, slices });
            }
            next += size as usize;
        }
        (next == self.stacks.len()).then_some(())
    }
}
