//! V8's `.cpuprofile`, as `node --cpu-prof`, Deno and Chrome's DevTools write it.

mod layout;
mod tree;

use std::io::Read;

use operf_profile::{
    ImportingNote, LabelSet, Metric, MetricId, Observation, Outcome, Profile, Rate, Run, StackId,
    Tally, Unit,
};
use rustc_hash::FxHashMap;

use crate::assembly::{Assembly, no_image, plain_event};
use crate::source::Source;
use crate::{Options, Problem, text};
use layout::{CpuProfile, damaged};
use tree::NodeStacks;

const SIZE_LIMIT: u64 = 128 << 20;
const SAMPLE_LIMIT: usize = 8 << 20;

pub fn recognises(head: &[u8]) -> bool {
    let text = text::of_head(head);
    let has = |key| text::contains(&text, key);
    // A trace has profiles within it, and a heap profile has a tree of the same frames.
    let is_other = has("\"ph\"") || has("\"traceEvents\"") || has("\"selfSize\"");
    text::trim_remarks(&text).starts_with(b"{")
        && has("\"nodes\"")
        && has("\"callFrame\"")
        && !is_other
}

fn missing_node() -> Problem {
    damaged("the node of a sample is missing")
}

fn parse(source: Source<'_>) -> Result<CpuProfile, Problem> {
    let mut json = Vec::new();
    text::decoded(source.into_stream()).take(SIZE_LIMIT + 1).read_to_end(&mut json)?;
    if json.len() as u64 > SIZE_LIMIT {
        return Err(Problem::TooLarge(format!("{} MB for a .cpuprofile", SIZE_LIMIT >> 20)));
    }
    json.shrink_to_fit();
    let file: CpuProfile = serde_json::from_slice(text::trim_remarks(&json)).map_err(damaged)?;
    if file.samples.len().max(file.time_deltas.len()) > SAMPLE_LIMIT {
        return Err(Problem::TooLarge(format!("{SAMPLE_LIMIT} samples")));
    }
    Ok(file)
}

fn nanoseconds(microseconds: f64) -> u64 {
    (microseconds * 1000.0).round() as u64
}

/// Adds the samples to the profile. Those of an idle thread are only summed, for a note.
struct Samples<'a> {
    options: &'a Options,
    assembly: Assembly,
    metric: MetricId,
    labels: LabelSet,
    busy: Tally,
    idle_ns: u64,
}

impl Samples<'_> {
    fn add(
        &mut self,
        is_idle: bool,
        stack: StackId,
        time_ns: Option<u64>,
        tally: Tally,
    ) -> Result<(), Problem> {
        if is_idle {
            self.idle_ns = self.idle_ns.saturating_add(tally.weight);
        } else if tally.count > 0 {
            let time = time_ns.and_then(|time| self.options.slice_at(time));
            let labels = self.assembly.builder.label_set(LabelSet { time, ..self.labels.clone() });
            self.assembly.builder.observe(Observation {
                metric: self.metric,
                labels,
                stack,
                tally,
            });
            self.busy += tally;
        }
        self.assembly.check_limit()
    }

    /// Adds samples that have times. Each stands for the time until the next, and the last gets the
    /// mean of the others.
    fn add_timed(
        &mut self,
        file: &CpuProfile,
        mut nodes: FxHashMap<u32, NodeStacks>,
    ) -> Result<(), Problem> {
        let mut timed = Vec::with_capacity(file.samples.len());
        let mut time = 0.0;
        for (id, &delta) in file.samples.iter().zip(&file.time_deltas) {
            nodes.get_mut(id).ok_or_else(missing_node)?.samples += 1;
            time += f64::from(delta);
            timed.push((nanoseconds(time), *id));
        }
        // V8 queues samples from two threads, so a delta can be negative.
        timed.sort_by_key(|&(time, _)| time);
        let mean = match timed[..] {
            [(first, _), .., (last, _)] => (last - first) / (timed.len() as u64 - 1),
            _ => nanoseconds(file.end_time - file.start_time),
        };
        for (at, &(time, id)) in timed.iter().enumerate() {
            let weight = timed.get(at + 1).map_or(mean, |&(next_time, _)| next_time - time);
            let node = nodes.get_mut(&id).ok_or_else(missing_node)?;
            self.add(node.is_idle, node.next_stack(), Some(time), Tally { count: 1, weight })?;
        }
        Ok(())
    }

    /// Adds samples that have no times. They share the profile's duration equally.
    fn add_counted(
        &mut self,
        file: &CpuProfile,
        mut nodes: FxHashMap<u32, NodeStacks>,
    ) -> Result<(), Problem> {
        // The nodes' hit counts are used only if there is no list of samples.
        let listed = file.samples.iter().map(|&id| (id, 1));
        let hits =
            file.nodes.iter().filter(|_| file.samples.is_empty()).map(|it| (it.id, it.hit_count));
        let mut total = 0;
        for (id, count) in listed.chain(hits) {
            nodes.get_mut(&id).ok_or_else(missing_node)?.samples += u64::from(count);
            total += u64::from(count);
        }
        let period = (nanoseconds(file.end_time - file.start_time) / total.max(1)).max(1);
        for node in file.nodes.iter().filter_map(|node| nodes.remove(&node.id)) {
            for (stack, count) in node.samples_by_line() {
                self.add(node.is_idle, stack, None, Tally { count, weight: count * period })?;
            }
        }
        Ok(())
    }
}

pub fn read(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    let path = source.path.display().to_string();
    let file = parse(source)?;
    let mut assembly = Assembly::default();
    let nodes = tree::stacks_by_node(&file.nodes, &mut assembly)?;
    let metric = assembly.builder.metric(Metric {
        rate: Rate::Frequency(0),
        unit: Unit::CpuNanoseconds,
        ..plain_event("cpu", "Time in which the thread was not idle, recorded by V8")
    });
    let application = assembly.image(no_image())?;
    let labels = LabelSet::of(application);
    let mut samples =
        Samples { options, assembly, metric, labels, busy: Tally::default(), idle_ns: 0 };
    match file.time_deltas.len() {
        0 => samples.add_counted(&file, nodes)?,
        length if length == file.samples.len() => samples.add_timed(&file, nodes)?,
        _ => return Err(damaged("it has not one time for each sample")),
    }

    let Samples { mut assembly, busy, idle_ns, .. } = samples;
    let duration_ns = nanoseconds(file.end_time - file.start_time);
    assembly.builder.add_run(Run {
        time_slice_ms: options.time_slice_ms.filter(|_| !file.time_deltas.is_empty()),
        outcome: Outcome { duration_ns, samples: busy.count, ..Outcome::default() },
        ..Run::default()
    });
    let note = (idle_ns > 0).then(|| ImportingNote::IdleLeftOut { path, idle_ns }.into());
    Ok(Profile { notes: Vec::from_iter(note), ..assembly.builder.finish() })
}
