//! How much memory the rows of a profile take. Readers and importers set their limits by it, and
//! a recorder ends each segment well within what a reader takes.

use crate::{
    Aliases, CallArc, Frame, Function, Image, Label, LabelSet, LabelValue, Location, Metric, Name,
    Naming, Note, Observation, Profile, Run, SlowCall, Timing,
};

/// The most bytes that a row takes in the hash table that interns it.
const INDEX_BYTES: usize = 16;
/// What the allocator adds to a piece of text.
const TEXT_BYTES: usize = 32;

/// Estimates the memory of a kind of row. The estimates err on the high side.
pub trait Footprint: Sized {
    /// The bytes of a row without its text. A table that has just grown has room for as many again.
    const ROW_BYTES: usize = 2 * size_of::<Self>() + INDEX_BYTES;

    /// The bytes that the row owns on the heap.
    fn text_bytes(&self) -> usize {
        0
    }

    /// About how many bytes it takes in all.
    fn footprint(&self) -> usize {
        Self::ROW_BYTES + self.text_bytes()
    }
}

impl Footprint for Location {}
impl Footprint for Frame {}
impl Footprint for Observation {}
impl Footprint for CallArc {}

impl Footprint for Name {
    fn text_bytes(&self) -> usize {
        if self.as_bytes().is_empty() { 0 } else { TEXT_BYTES + self.as_bytes().len() }
    }
}

impl Footprint for String {
    fn text_bytes(&self) -> usize {
        if self.is_empty() { 0 } else { TEXT_BYTES + self.len() }
    }
}

impl<T: Footprint> Footprint for Vec<T> {
    fn text_bytes(&self) -> usize {
        self.iter().map(T::footprint).sum()
    }
}

impl Footprint for Aliases {
    fn text_bytes(&self) -> usize {
        if self.is_empty() {
            return 0;
        }
        2 * Self::LIST_BYTES + self.names().iter().map(Name::footprint).sum::<usize>()
    }
}

impl Footprint for Metric {
    fn text_bytes(&self) -> usize {
        let texts = [&self.name, &self.description, &self.mask_description];
        let stated = self.sample_type.iter().flat_map(|stated| {
            let types = stated.count.iter().chain(&stated.period_type);
            types.flat_map(|it| [&it.name, &it.unit]).chain(&stated.default_name)
        });
        texts.into_iter().chain(&self.unit_name).chain(stated).map(String::text_bytes).sum()
    }
}

impl Footprint for Image {
    fn text_bytes(&self) -> usize {
        let reason = match &self.naming {
            Naming::Unavailable(reason) => reason.text_bytes(),
            _ => 0,
        };
        self.path.text_bytes() + TEXT_BYTES + self.identity.build_id.len() + reason
    }
}

impl Footprint for Function {
    fn text_bytes(&self) -> usize {
        let source = self.source.as_ref().map_or(0, |source| source.file.text_bytes());
        self.name.text_bytes() + source + self.aliases.text_bytes()
    }
}

impl Footprint for Label {
    fn text_bytes(&self) -> usize {
        let (LabelValue::Text(text) | LabelValue::Number(_, text)) = &self.value;
        self.key.text_bytes() + text.text_bytes()
    }
}

impl Footprint for LabelSet {
    fn text_bytes(&self) -> usize {
        let command = self.command.as_ref().map_or(0, Name::text_bytes);
        self.thread_name.text_bytes() + command + self.others.text_bytes()
    }
}

impl Footprint for Note {
    fn text_bytes(&self) -> usize {
        self.to_string().text_bytes()
    }
}

impl Footprint for Run {
    fn text_bytes(&self) -> usize {
        let machine = &self.machine;
        let texts = [&machine.host, &machine.kernel, &machine.cpu_type, &machine.cpu_name];
        texts.map(String::text_bytes).iter().sum::<usize>()
            + self.target.text_bytes()
            + self.outcome.notes.text_bytes()
            + self.outcome.losses.throttled.text_bytes()
    }
}

impl Footprint for Timing {
    fn text_bytes(&self) -> usize {
        TEXT_BYTES + 2 * size_of_val(self.times.histogram.counts())
    }
}

impl Footprint for SlowCall {
    fn text_bytes(&self) -> usize {
        self.thread_name.text_bytes()
    }
}

/// Measures a table that only grows. It keeps a running total, so each row is measured once.
#[derive(Clone, Copy, Default)]
struct TableMeter {
    rows: usize,
    bytes: usize,
}

impl TableMeter {
    fn measure<T>(&mut self, rows: &[T], footprint: impl Fn(&T) -> usize) -> usize {
        self.bytes += rows.iter().skip(self.rows).map(footprint).sum::<usize>();
        self.rows = rows.len();
        self.bytes
    }
}

/// Follows the size of a profile as it grows.
#[derive(Default)]
pub(crate) struct Meter {
    runs: TableMeter,
    timed_runs: TableMeter,
    metrics: TableMeter,
    images: TableMeter,
    functions: TableMeter,
    label_sets: TableMeter,
    timings: TableMeter,
    slow_calls: TableMeter,
}

impl Meter {
    pub fn measure(&mut self, profile: &Profile) -> usize {
        self.runs.measure(&profile.runs, Run::footprint)
            + self.timed_runs.measure(&profile.timed_runs, |timed| timed.run.footprint())
            + self.metrics.measure(profile.metrics.rows(), Metric::footprint)
            + self.images.measure(profile.images.rows(), Image::footprint)
            + self.functions.measure(profile.functions.rows(), Function::footprint)
            + self.label_sets.measure(profile.label_sets.rows(), LabelSet::footprint)
            + self.timings.measure(&profile.timings, Timing::footprint)
            + self.slow_calls.measure(&profile.slow_calls, SlowCall::footprint)
            + profile.stripped.footprint()
            + profile.locations.len() * Location::ROW_BYTES
            + profile.stacks.len() * Frame::ROW_BYTES
            + profile.observations.len() * Observation::ROW_BYTES
            + profile.arcs.len() * CallArc::ROW_BYTES
    }
}

impl Profile {
    /// About how many bytes it takes, at most, while it is built or added to others.
    pub fn footprint(&self) -> usize {
        Meter::default().measure(self)
    }
}
