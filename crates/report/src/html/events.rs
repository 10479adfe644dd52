//! The samples of each event, by frame and task.

use std::collections::BTreeMap;

use operf_analysis::{Column, Comparison, EventComparison, FrameSubset, events_of};
use operf_profile::{HeapMetric, Id, Metric, Name, Observation, Rate, Unit, short_duration};
use serde::Serialize;

use super::code::Code;
use super::frames::Frames;
use crate::change_words::{describe_change, describe_shift, measure_word, verdict_word};
use crate::comparison::cost_basis;
use crate::quantity::Quantity;
use crate::subject::Subject;

/// An event as the page has it, with its samples.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Measure {
    name: String,
    description: String,
    unit: Quantity,
    has_stacks: bool,
    /// Whether the page opens with this event.
    is_default: bool,
    /// Whether the rows are amounts that held for a time, such as live memory, and so never add up over it.
    is_level: bool,
    rows: Rows,
    comparison: Option<Compared>,
}

/// The samples, as parallel arrays.
#[derive(Default, Serialize)]
struct Rows {
    frames: Vec<u32>,
    tasks: Vec<usize>,
    values: Vec<f64>,
}

#[derive(Serialize)]
struct Compared {
    /// The cost that was judged.
    cost: &'static str,
    /// The side whose period is unknown, and which is scaled to the other's total.
    scaled: Option<&'static str>,
    /// The functions that were tested.
    changes: Vec<Change>,
    /// The summary for any function that was not tested.
    untested: String,
}

#[derive(Serialize)]
struct Change {
    #[serde(rename = "fn")]
    function: usize,
    verdict: &'static str,
    summary: String,
}

/// Where the samples of a column go.
#[derive(Clone, Copy)]
struct Destination {
    measure: usize,
    /// In a comparison, the factor that turns the events which a sample stands for into a cost.
    scale: Option<f64>,
}

impl Measure {
    fn new(event: &Metric, description: String, unit: Quantity) -> Self {
        let name = match event.unit_mask {
            0 => Name::from(&*event.name).to_string(),
            mask => format!("{} (unit mask {mask:#x})", Name::from(&*event.name)),
        };
        Self {
            name,
            description,
            unit,
            has_stacks: event.has_stacks,
            is_default: event.is_default() || event.heap() == Some(HeapMetric::Live),
            is_level: event.is_level && event.is_heap(),
            rows: Rows::default(),
            comparison: None,
        }
    }

    fn of(Column { event, .. }: &Column, samples: u64) -> Self {
        let amount_word = event.spoken_amount_word().unwrap_or_default();
        let description = match (event.rate, event.unit) {
            (_, Unit::WallNanoseconds) => event.elapsed_time_words().into(),
            _ if event.is_heap() => Name::from(event.description.to_lowercase()).to_string(),
            _ if !amount_word.is_empty() => format!("in {}", Name::from(amount_word)),
            _ if event.is_unnamed() => "of an event that the file does not name".into(),
            (Rate::Frequency(0), _) => format!("{samples} samples of differing weights"),
            (Rate::Frequency(hertz), _) => format!("{samples} samples at {hertz} Hz"),
            (Rate::Period(ns), Unit::CpuNanoseconds) => {
                format!("a sample every {} of CPU time", short_duration(ns))
            }
            (Rate::Period(1), Unit::Count | Unit::Bytes) => "every event".into(),
            (Rate::Period(events), Unit::Count | Unit::Bytes) => {
                format!("a sample every {events} events")
            }
        };
        Self::new(event, description, Quantity::of(event))
    }

    fn compared(comparison: &Comparison, section: &EventComparison, code: &Code<'_>) -> Self {
        let tested = section.functions.iter().filter(|(_, shift)| shift.interval.is_some());
        let changes = tested.filter_map(|(pair, shift)| {
            Some(Change {
                function: code.function_of_pair(*pair)?,
                verdict: verdict_word(&section.event, Some(shift)),
                summary: describe_change(&section.event, comparison.measure, Some(shift)),
            })
        });
        let compared = Compared {
            cost: measure_word(comparison.measure),
            scaled: section.scaled_side.map(|side| ["before", "after"][side]),
            changes: changes.collect(),
            untested: describe_change(&section.event, comparison.measure, None),
        };
        let total = describe_shift(&section.event, &section.total);
        let description = format!("{}; the total is {total}", cost_basis(comparison, section));
        let unit = Quantity::of_weights(&section.event);
        Self { comparison: Some(compared), ..Self::new(&section.event, description, unit) }
    }

    /// Gives the frames their final numbers, and sorts the rows by them. The script adds up sorted
    /// rows several times faster, as it then goes through memory in order.
    pub fn renumber_frames(&mut self, numbers: &[u32]) {
        let Rows { frames, tasks, values } = &self.rows;
        let mut order = Vec::from_iter(frames.iter().map(|&it| numbers[it as usize]).zip(0..));
        order.sort_unstable();
        self.rows = Rows {
            frames: order.iter().map(|&(frame, _)| frame).collect(),
            tasks: order.iter().map(|&(_, row)| tasks[row]).collect(),
            values: order.iter().map(|&(_, row)| values[row]).collect(),
        };
    }
}

/// Makes the page's events. It adds the stacks of their samples to `frames`, and the sites to `code`.
pub fn measures(subject: Subject<'_>, code: &mut Code<'_>, frames: &mut Frames) -> Vec<Measure> {
    let mut measures = Vec::new();
    // For each side, where the samples of each of its columns go.
    let mut destinations = Vec::new();
    if let Some(comparison) = subject.comparison {
        let sections = &comparison.events;
        measures.extend(sections.iter().map(|it| Measure::compared(comparison, it, code)));
        destinations.extend([0, 1].map(|side| compared_destinations(sections, side)));
    } else {
        let selection = subject.shown.selection;
        let mut own = BTreeMap::new();
        for (at, column) in selection.columns().iter().enumerate() {
            measures.push(Measure::of(column, selection.totals().get(at).count));
            own.insert(at, Destination { measure: at, scale: None });
        }
        destinations.push(own);
    }
    let hidden_site = code.hidden_site();
    let mut first_task = 0;
    for (side, destinations) in destinations.iter().enumerate() {
        let selection = code.sides[side].selection;
        let profile = selection.profile();
        let application = |sample: &Observation| profile.label_sets[sample.labels].application;
        let column = |it: &Observation| selection.layout().column_of(it.metric, it.labels);
        let observations = selection.chosen().with_history();
        let mut samples =
            Vec::from_iter(observations.filter(|it| destinations.contains_key(&column(it))));
        samples.sort_by_key(|sample| application(sample));
        let mut used = FrameSubset::of(&profile.stacks);
        // Each application is a root, with `[hidden]` as its first child and its stacks after that.
        for samples in samples.chunk_by(|a, b| application(a) == application(b)) {
            used.fill(samples.iter().map(|sample| sample.stack));
            let site = code.root_site(side, application(samples[0]));
            let root = frames.push(None, (site, frames.next_id()));
            frames.push(Some(root), (hidden_site, frames.next_id()));
            let graft = frames.graft(root, &used, |node, at| (code.site_at(side, at), node));
            for sample in samples {
                let Destination { measure, scale } = destinations[&column(sample)];
                let Measure { unit, has_stacks, rows, .. } = &mut measures[measure];
                let rate = selection.columns()[column(sample)].event.rate;
                *has_stacks |= profile.stacks[sample.stack].caller.is_some();
                rows.frames.push(graft.node(sample.stack).index() as u32);
                rows.tasks.push(first_task + sample.labels.index());
                rows.values.push(value_of(sample, rate, unit, scale));
            }
        }
        first_task += profile.label_sets.len();
    }
    measures
}

fn value_of(sample: &Observation, rate: Rate, unit: &Quantity, scale: Option<f64>) -> f64 {
    match (scale, unit) {
        (Some(scale), _) => events_of(sample, rate) * scale,
        (None, Quantity::Samples) => sample.tally.count as f64,
        (None, _) => sample.tally.weight as f64,
    }
}

/// The destination of each column of one side of a comparison.
fn compared_destinations(
    sections: &[EventComparison],
    side: usize,
) -> BTreeMap<usize, Destination> {
    let columns = sections.iter().enumerate().flat_map(|(measure, section)| {
        let destination = Destination { measure, scale: Some(section.cost_per_event[side]) };
        section.columns[side].iter().map(move |&column| (column, destination))
    });
    columns.collect()
}
