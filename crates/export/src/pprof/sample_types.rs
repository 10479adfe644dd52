//! The sample types, which name the values that every sample has.
//!
//! An event usually has two: a count and a weight. An event that was imported from a pprof file keeps
//! the types that it had there.

use operf_analysis::{Column, Selection};
use operf_formats::pprof::{self, ValueType};
use operf_profile::{HeapMetric, Metric, Rate, SampleType, Unit};

use super::ids::Strings;
use crate::event_names;

/// The values of a sample.
pub struct ValueLayout {
    pub value_count: usize,
    pub columns: Vec<Positions>,
}

/// Where a column's figures are among the values of a sample.
#[derive(Clone, Copy, Default)]
pub struct Positions {
    pub count: Option<usize>,
    pub weight: usize,
}

/// An event to write, and its column if it has samples.
struct Event<'a> {
    metric: &'a Metric,
    name: String,
    column: Option<usize>,
}

fn events(selection: &Selection) -> Vec<Event<'_>> {
    let named = selection.columns().iter().zip(event_names(selection)).enumerate();
    let mut events = Vec::from_iter(named.map(|(at, (column, name))| Event {
        metric: &column.event,
        name,
        column: Some(at),
    }));
    // pprof refuses to add up or compare files whose types differ, so even a type without samples stays.
    for metric in selection.profile().metrics.rows() {
        let is_empty = metric.sample_type.as_ref().is_some_and(|it| it.is_empty);
        if is_empty && events.iter().all(|event| event.metric.name != metric.name) {
            events.push(Event { metric, name: metric.name.clone(), column: None });
        }
    }
    // Imported types keep their order. The heap's levels go last, as Go's heap profiles begin with
    // what was allocated.
    events.sort_by_key(|Event { metric, .. }| {
        let is_heap_level = metric.is_level && metric.is_heap();
        (metric.sample_type.as_ref().map(|it| it.position), is_heap_level)
    });
    events
}

/// The names of the count and the weight of an event that came from no pprof file.
fn own_names(event: &Event<'_>, is_alone: bool) -> (String, String) {
    let name = event.name.clone();
    // Go's own CPU profiles have `samples` and `cpu`, and tools look for those.
    match (is_alone, event.metric.unit) {
        (true, Unit::CpuNanoseconds) => ("samples".into(), "cpu".into()),
        (true, Unit::WallNanoseconds) => ("samples".into(), "wall".into()),
        (true, Unit::Count | Unit::Bytes) => ("samples".into(), name),
        (false, _) => (format!("{name}_samples"), name),
    }
}

/// The names of the count and the weight of a heap metric. They are Go's, except that Go has no peak.
fn heap_names(metric: HeapMetric) -> (Option<&'static str>, &'static str) {
    match metric {
        HeapMetric::Allocated => (Some("alloc_objects"), "alloc_space"),
        HeapMetric::Live => (Some("inuse_objects"), "inuse_space"),
        HeapMetric::Peak => (None, "peak_space"),
    }
}

fn period_of(column: &Column) -> u64 {
    if let Rate::Period(period) = column.event.rate { period } else { column.count }
}

fn value_type(strings: &mut Strings, name: &str, unit: &str) -> ValueType {
    ValueType { name: strings.intern(name), unit: strings.intern(unit) }
}

/// The sample types of one event.
struct EventTypes {
    count: Option<ValueType>,
    weight: ValueType,
}

impl EventTypes {
    /// `earlier` has the types of the events before this one.
    fn imported(
        event: &Event<'_>,
        stated: &SampleType,
        earlier: &[ValueType],
        strings: &mut Strings,
    ) -> Self {
        let mut count = stated.count.as_ref().map(|it| value_type(strings, &it.name, &it.unit));
        // Two files that are added up may each have had `samples`.
        if count.is_some_and(|count| earlier.iter().any(|it| it.name == count.name)) {
            count = Some(value_type(strings, &format!("{}_samples", event.name), "count"));
        }
        Self { count, weight: value_type(strings, &event.name, event.metric.unit_word()) }
    }

    fn of_heap(event: &Event<'_>, heap: HeapMetric, strings: &mut Strings) -> Self {
        let (count, weight) = heap_names(heap);
        Self {
            count: count.map(|name| value_type(strings, name, "count")),
            weight: value_type(strings, weight, event.metric.unit_word()),
        }
    }

    fn own(event: &Event<'_>, is_alone: bool, strings: &mut Strings) -> Self {
        let (count_name, weight_name) = own_names(event, is_alone);
        let count = value_type(strings, &count_name, "count");
        if count_name == weight_name {
            return Self { count: None, weight: count };
        }
        Self {
            count: Some(count),
            weight: value_type(strings, &weight_name, event.metric.unit_word()),
        }
    }
}

/// Fills in the sample types of `head`, its default type and its period.
pub fn describe(
    selection: &Selection,
    strings: &mut Strings,
    head: &mut pprof::Profile,
) -> ValueLayout {
    let events = events(selection);
    let is_alone = events.len() == 1;
    let has_imported = events.iter().any(|event| event.metric.sample_type.is_some());
    let mut columns = vec![Positions::default(); selection.columns().len()];
    for event in &events {
        let stated = event.metric.sample_type.as_ref();
        // Beside an imported heap profile, Go's names would come twice.
        let heap = event.metric.heap().filter(|_| !has_imported);
        let EventTypes { count, weight } = match (stated, heap) {
            (Some(stated), _) => EventTypes::imported(event, stated, &head.sample_types, strings),
            (None, Some(heap)) => EventTypes::of_heap(event, heap, strings),
            (None, None) => EventTypes::own(event, is_alone, strings),
        };
        let first = head.sample_types.len();
        head.sample_types.extend(count);
        head.sample_types.push(weight);
        let Some(column) = event.column else { continue };
        columns[column] =
            Positions { count: count.map(|_| first), weight: head.sample_types.len() - 1 };

        // The default is the live heap, or else the first event with samples. It also gives the period.
        if head.default_sample_type == 0 || heap == Some(HeapMetric::Live) {
            head.default_sample_type = weight.name;
            if let Some(stated) = stated {
                let period_type = stated.period_type.as_ref();
                head.period_type = period_type.map(|it| value_type(strings, &it.name, &it.unit));
                head.period = stated.period;
            } else if heap.is_some() {
                head.period_type = Some(value_type(strings, "space", event.metric.unit_word()));
                head.period = event.metric.granularity;
            } else {
                head.period_type = Some(weight);
                head.period = period_of(&selection.columns()[column]);
            }
        }
    }
    let mut stated = events.iter().filter_map(|event| event.metric.sample_type.as_ref());
    if let Some(name) = stated.find_map(|it| it.default_name.as_ref()) {
        head.default_sample_type = strings.intern(name);
    }
    ValueLayout { value_count: head.sample_types.len(), columns }
}
