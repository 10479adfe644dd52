//! The figures that each sample has. Those of an imported pprof file stay as it had them.

use operf_analysis::{Column, Selection};
use operf_formats::pprof::{self, ValueType};
use operf_profile::{HeapMetric, Metric, Rate, Unit};

use super::Strings;
use crate::event_names;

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
    // pprof refuses to add up or compare files whose types differ, so even those that are all 0 stay.
    for metric in selection.profile().metrics.rows() {
        let is_empty = metric.sample_type.as_ref().is_some_and(|it| it.is_empty);
        if is_empty && events.iter().all(|event| event.metric.name != metric.name) {
            events.push(Event { metric, name: metric.name.clone(), column: None });
        }
    }
    // Go's heap profiles begin with what was allocated.
    events.sort_by_key(|Event { metric, .. }| {
        let is_later = metric.is_level && metric.is_heap();
        (metric.sample_type.as_ref().map(|it| it.position), is_later)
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

/// The names of the count and the weight of a metric of the heap: Go's, which has no peak.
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

/// Fills in the types, the default one and the period, and returns the positions for each column.
pub fn describe(
    selection: &Selection,
    strings: &mut Strings,
    head: &mut pprof::Profile,
) -> Vec<Positions> {
    let events = events(selection);
    let mut positions = vec![Positions::default(); selection.columns().len()];
    let mut value_type =
        |name: &str, unit: &str| ValueType { name: strings.of(name), unit: strings.of(unit) };
    let has_imported = events.iter().any(|event| event.metric.sample_type.is_some());
    for event in &events {
        let (types, unit) = (&mut head.sample_types, event.metric.unit_word());
        // Beside an imported heap profile, Go's names would come twice.
        let heap = event.metric.heap().filter(|_| !has_imported);
        let (count, weight) = match (&event.metric.sample_type, heap) {
            (None, Some(heap)) => {
                let (count, weight) = heap_names(heap);
                (count.map(|name| value_type(name, "count")), value_type(weight, unit))
            }
            (Some(stated), _) => {
                let mut count = stated.count.as_ref().map(|it| value_type(&it.name, &it.unit));
                // Two files that are added up may each have had `samples`.
                if count.is_some_and(|count| types.iter().any(|it| it.name == count.name)) {
                    count = Some(value_type(&format!("{}_samples", event.name), "count"));
                }
                (count, value_type(&event.name, unit))
            }
            (None, None) => match own_names(event, events.len() == 1) {
                (count, weight) if count == weight => (None, value_type(&count, "count")),
                (count, weight) => (Some(value_type(&count, "count")), value_type(&weight, unit)),
            },
        };
        let first = types.len();
        types.extend(count.into_iter().chain([weight]));
        let Some(column) = event.column else { continue };
        positions[column] = Positions { count: count.map(|_| first), weight: types.len() - 1 };
        if head.default_sample_type == 0 || heap == Some(HeapMetric::Live) {
            head.default_sample_type = weight.name;
            (head.period_type, head.period) = match &event.metric.sample_type {
                Some(stated) => {
                    let period_type = stated.period_type.as_ref();
                    (period_type.map(|it| value_type(&it.name, &it.unit)), stated.period)
                }
                None if heap.is_some() => {
                    (Some(value_type("space", unit)), event.metric.granularity)
                }
                None => (Some(weight), period_of(&selection.columns()[column])),
            };
        }
    }
    let stated = events.iter().filter_map(|event| event.metric.sample_type.as_ref());
    if let Some(name) = stated.filter_map(|it| it.default_name.as_ref()).next() {
        head.default_sample_type = strings.of(name);
    }
    positions
}
