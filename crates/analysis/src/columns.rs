//! The columns of a report: what stays apart after merging.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use operf_profile::{
    HealthNote, HeapMetric, KeptLabels, LabelKey, LabelSet, LabelSetId, Metric, MetricId, Note,
    Observation, Pid, Profile, Rate, Tally, Tid, Unit,
};
use rustc_hash::FxHashMap;

/// What to add up that the recording kept apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Merge {
    /// CPUs.
    pub cpu: bool,
    /// The threads of each process.
    pub tid: bool,
    /// Processes, and so threads too.
    pub tgid: bool,
    /// The unit masks of each event.
    pub unit_mask: bool,
    /// The applications that share an image: each image becomes its own application.
    pub lib: bool,
}

impl Merge {
    /// The labels that must stay apart while a profile is read, to give the unmerged columns.
    pub fn kept_labels(self) -> KeptLabels {
        let keys = [(!self.tgid).then_some(LabelKey::Tid), (!self.cpu).then_some(LabelKey::Cpu)];
        KeptLabels::Only(keys.into_iter().flatten().collect())
    }

    /// Also adds up processes, threads and CPUs, which leaves a column for each event.
    pub fn by_event_alone(self) -> Self {
        Self { cpu: true, tid: true, tgid: true, ..self }
    }
}

/// One column of figures. Numbers are `None` where they were not separated, or were merged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// What was counted. Its mask is the OR of those merged.
    pub event: Metric,
    /// OProfile's count: the period, or the mean period of an event sampled at a frequency.
    pub count: u64,
    /// The process.
    pub tgid: Option<Pid>,
    /// The thread.
    pub tid: Option<Tid>,
    /// The CPU.
    pub cpu: Option<u32>,
}

impl Column {
    /// The number that plain text gives for a tally: its samples, or the bytes of the heap.
    #[inline]
    pub fn figure(&self, tally: Tally) -> u64 {
        if self.event.is_heap() { tally.weight } else { tally.count }
    }

    /// The estimated number of allocations in a tally, if it is of the heap.
    pub fn allocations(&self, tally: Tally) -> Option<u64> {
        self.event.is_heap().then_some(tally.count)
    }
}

/// What the columns of a text report differ in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The event's name, count or mask. A lone column has this axis too.
    Event,
    /// The process.
    Tgid,
    /// The thread.
    Tid,
    /// The CPU.
    Cpu,
}

/// The columns differ in more than one way.
#[derive(Debug, thiserror::Error)]
#[error(
    "the samples differ by {} and by {}, but a text report has columns for only one of them\n\
     hint: {}, or {}",
    .0.name(), .1.name(), .1.remedy(), .0.remedy()
)]
pub struct TooManyAxes(Axis, Axis);

impl Axis {
    /// The axis's word in specifications and titles.
    pub fn name(self) -> &'static str {
        match self {
            Self::Event => "event",
            Self::Tgid => "tgid",
            Self::Tid => "tid",
            Self::Cpu => "cpu",
        }
    }

    fn remedy(self) -> String {
        match self {
            Self::Event => "choose one event with event:NAME, count:N or unit-mask:N".into(),
            _ => format!("use --merge={0} or {0}:N", self.name()),
        }
    }

    /// The axis in which the columns differ. Fails if there are several.
    pub fn of(columns: &[Column]) -> Result<Self, TooManyAxes> {
        let events_vary = columns.windows(2).any(|pair| Self::Event.separates(&pair[0], &pair[1]));
        let mut axes =
            events_vary.then_some(Self::Event).into_iter().chain(Self::numbered(columns));
        match (axes.next(), axes.next()) {
            (Some(first), Some(second)) => Err(TooManyAxes(first, second)),
            (axis, _) => Ok(axis.unwrap_or(Self::Event)),
        }
    }

    /// Which of the process, the thread and the CPU these columns differ in. Samples that have none
    /// of the three, because a recorder had to drop them, form the column `all` of any axis.
    fn numbered(columns: &[Column]) -> Vec<Self> {
        let has_number = |column: &&Column| {
            column.tgid.is_some() || column.tid.is_some() || column.cpu.is_some()
        };
        let numbered = Vec::from_iter(columns.iter().filter(has_number));
        // If every thread is a main thread, processes and threads are the same axis.
        let only_main_threads =
            numbered.iter().all(|column| column.tid == column.tgid.map(Pid::main_thread));
        let varies = |&axis: &Self| {
            (axis != Self::Tgid || !only_main_threads)
                && numbered.windows(2).any(|pair| axis.separates(pair[0], pair[1]))
        };
        let mut axes =
            Vec::from_iter([Self::Tgid, Self::Tid, Self::Cpu].into_iter().filter(varies));
        if axes.is_empty() && numbered.len() < columns.len() {
            let is_set = |axis: &Self| numbered.iter().any(|column| axis.value(column).is_some());
            axes.extend([Self::Tid, Self::Tgid, Self::Cpu].into_iter().find(is_set));
        }
        axes
    }

    /// Whether two columns differ on this axis.
    pub fn separates(self, a: &Column, b: &Column) -> bool {
        match self {
            Self::Event => EventKey::of(&a.event) != EventKey::of(&b.event),
            _ => self.value(a) != self.value(b),
        }
    }

    /// The column's process, thread or CPU.
    pub fn value(self, column: &Column) -> Option<u32> {
        match self {
            Self::Event => None,
            Self::Tgid => column.tgid.map(|pid| pid.0),
            Self::Tid => column.tid.map(|tid| tid.0),
            Self::Cpu => column.cpu,
        }
    }
}

/// What OProfile tells events apart by, in the order of its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EventKey<'a> {
    unit_mask: u32,
    heap: Option<HeapMetric>,
    name: &'a str,
    rate: Rate,
    /// Other tools' files may give one name to figures in different units.
    amount: Option<&'a str>,
}

impl<'a> EventKey<'a> {
    pub fn of(event: &'a Metric) -> Self {
        Self {
            unit_mask: event.unit_mask,
            heap: event.heap(),
            name: &event.name,
            rate: event.rate,
            amount: event.amount_word(),
        }
    }

    /// The key that an event shares with those that are added up with it.
    pub fn merged(event: &'a Metric, merge: Merge) -> Self {
        Self { unit_mask: if merge.unit_mask { 0 } else { event.unit_mask }, ..Self::of(event) }
    }
}

/// What one count of elapsed time stands for in a report.
pub(crate) const WALL_COUNT_NS: u64 = 1000;

/// The events that one sample stands for, which OProfile calls the count.
pub(crate) fn count_of(event: &Metric, total: Tally) -> u64 {
    match event.rate {
        _ if event.unit == Unit::WallNanoseconds => WALL_COUNT_NS,
        _ if event.is_heap() => 1,
        Rate::Period(period) => period,
        Rate::Frequency(_) => total.weight.checked_div(total.count).unwrap_or(0),
    }
}

/// The process, if the recording kept threads apart. Otherwise processes get no columns either.
pub(crate) fn separated_tgid(labels: &LabelSet) -> Option<Pid> {
    labels.tid.and(labels.tgid)
}

/// Splits the observations into chunks with one metric and label set, which is how sessions store
/// them.
pub(crate) fn by_metric_and_labels(profile: &Profile) -> impl Iterator<Item = &[Observation]> {
    profile.observations.chunk_by(|a, b| (a.metric, a.labels) == (b.metric, b.labels))
}

/// The events that are added up in one column.
#[derive(Default)]
struct MergedEvent<'a> {
    /// The first metric of each unmerged event.
    members: BTreeMap<EventKey<'a>, MetricId>,
    total: Tally,
}

/// What tells columns apart. The fields are in the order by which columns are sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ColumnKey<'a> {
    cpu: Option<u32>,
    tgid: Option<Pid>,
    tid: Option<Tid>,
    event: EventKey<'a>,
}

/// The columns of a profile, and the column of each metric and label set that has samples or arcs.
pub(crate) fn columns_of(
    profile: &Profile,
    merge: Merge,
) -> (Vec<Column>, FxHashMap<(MetricId, LabelSetId), usize>) {
    let mut pairs = FxHashMap::<(MetricId, LabelSetId), Tally>::default();
    for samples in by_metric_and_labels(profile) {
        let total = pairs.entry((samples[0].metric, samples[0].labels)).or_default();
        for sample in samples {
            *total += sample.tally;
        }
    }
    for arc in &profile.arcs {
        pairs.entry((arc.metric, arc.labels)).or_default();
    }

    let mut events = BTreeMap::<EventKey<'_>, MergedEvent<'_>>::new();
    let mut groups = BTreeMap::<ColumnKey<'_>, Vec<(MetricId, LabelSetId)>>::new();
    for (&(metric_id, labels_id), &tally) in &pairs {
        let metric = &profile.metrics[metric_id];
        let labels = &profile.label_sets[labels_id];
        let key = ColumnKey {
            cpu: labels.cpu.filter(|_| !merge.cpu),
            tgid: separated_tgid(labels).filter(|_| !merge.tgid),
            tid: labels.tid.filter(|_| !merge.tid && !merge.tgid),
            event: EventKey::merged(metric, merge),
        };
        let merged = events.entry(key.event).or_default();
        let first = merged.members.entry(EventKey::of(metric)).or_insert(metric_id);
        *first = metric_id.min(*first);
        merged.total += tally;
        groups.entry(key).or_default().push((metric_id, labels_id));
    }

    // An empty level gets a column although it has no samples.
    for id in crate::heap::empty_levels(profile) {
        let event = EventKey::of(&profile.metrics[id]);
        if let Entry::Vacant(entry) = events.entry(event) {
            entry.insert(MergedEvent::default()).members.insert(event, id);
            groups.entry(ColumnKey { cpu: None, tgid: None, tid: None, event }).or_default();
        }
    }

    let mut columns = Vec::new();
    let mut column_of = FxHashMap::default();
    for (ColumnKey { cpu, tgid, tid, event }, pairs) in groups {
        let MergedEvent { members, total } = &events[&event];
        let members = members.values().map(|&id| profile.metrics[id].clone());
        let Some(mut event) = members.reduce(with_mask_of) else { continue };
        if let Rate::Period(period) = &mut event.rate
            && was_scaled_for_pauses(profile, &event.name)
        {
            *period = total.weight.checked_div(total.count).unwrap_or(0).max(*period);
        }
        column_of.extend(pairs.into_iter().map(|pair| (pair, columns.len())));
        columns.push(Column { count: count_of(&event, *total), event, tgid, tid, cpu });
    }
    (columns, column_of)
}

/// Whether an event's samples stand for more than its period, as it was multiplexed or throttled.
fn was_scaled_for_pauses(profile: &Profile, name: &str) -> bool {
    let mut notes = profile.runs.iter().flat_map(|run| &run.outcome.notes);
    notes.any(
        |it| matches!(it, Note::Health(HealthNote::EventPaused { event, .. }) if event == name),
    )
}

fn with_mask_of(event: Metric, other: Metric) -> Metric {
    let unit_mask = event.unit_mask | other.unit_mask;
    Metric { unit_mask, mask_description: "several masks, merged".into(), ..event }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis_of(numbers: &[(Option<u32>, Option<u32>, Option<u32>)]) -> Option<Axis> {
        let column = |&(tgid, tid, cpu): &(Option<u32>, Option<u32>, _)| Column {
            event: Metric::new("ticks", Unit::Count),
            count: 1,
            tgid: tgid.map(Pid),
            tid: tid.map(Tid),
            cpu,
        };
        Axis::of(&Vec::from_iter(numbers.iter().map(column))).ok()
    }

    #[test]
    fn samples_without_labels_add_a_column_but_no_axis() {
        let bare = (None, None, None);
        let thread = |tid, cpu| (Some(1), Some(tid), cpu);
        assert_eq!(axis_of(&[bare, thread(1, None), thread(2, None)]), Some(Axis::Tid));
        assert_eq!(axis_of(&[bare, thread(2, None)]), Some(Axis::Tid));
        assert_eq!(axis_of(&[bare, thread(2, Some(0)), thread(2, Some(1))]), Some(Axis::Cpu));
        assert_eq!(axis_of(&[bare, thread(1, Some(0)), thread(2, Some(1))]), None);
    }
}
