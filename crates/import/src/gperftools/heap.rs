//! A heap profile. Each stack has a line, `OBJECTS: BYTES [OBJECTS: BYTES] @ ADDRESS...`, with
//! what is in use and then all that was allocated. The first line has totals, and the kind of profile.

use std::io::Read;

use memchr::memmem;
use operf_profile::{Metric, Observation, Profile, SampleType, Tally, ValueType};

use super::Process;
use crate::pprof::metric_of;
use crate::source::Source;
use crate::{Options, Problem, text};

const START: &[u8] = b"heap profile:";
const MAPPINGS: &[u8] = b"MAPPED_LIBRARIES:";
/// The figures of a line, under the names that Go gives them.
const FIGURES: [(&str, &str); 4] = [
    ("inuse_objects", "count"),
    ("inuse_space", "bytes"),
    ("alloc_objects", "count"),
    ("alloc_space", "bytes"),
];

/// The mean number of bytes between samples, or 0 where every allocation was counted.
fn sampling_period(text: &[u8]) -> Option<u64> {
    let first = text::lines(text::trim_remarks(text)).next()?.strip_prefix(START)?;
    match first.rsplit(|&byte| byte == b'@').next()?.trim_ascii() {
        b"heapprofile" => Some(0),
        kind => text::number(kind.strip_prefix(b"heap_v2/")?, 10),
    }
}

pub fn recognises(head: &[u8]) -> bool {
    sampling_period(&text::of_head(head)).is_some()
}

/// A line's figures, and the text of its addresses.
fn parse_line(line: &[u8]) -> Option<([u64; 4], &[u8])> {
    let (figures, addresses) = line.split_at(memchr::memchr(b'@', line)?);
    let figures = figures.split(|byte| b" \t:[]".contains(byte)).filter(|it| !it.is_empty());
    let figures: Option<Vec<_>> = figures.take(5).map(|digits| text::number(digits, 10)).collect();
    let addresses = &addresses[1..];
    let is_whole = outermost_first(addresses).all(|address| address.is_some());
    Some((figures?.try_into().ok()?, addresses)).filter(|_| is_whole)
}

fn outermost_first(addresses: &[u8]) -> impl DoubleEndedIterator<Item = Option<u64>> {
    let words = addresses.rsplit(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.map(|word| text::number(word.strip_prefix(b"0x")?, 16))
}

/// The stacks of a sampled heap end in the allocator, which would be charged with all the memory.
fn depth_outside_allocator(process: &Process, addresses: &[u8]) -> usize {
    let is_in_allocator = |&address: &u64| {
        let found = process.mapping_at(address);
        found.is_some_and(|(_, mapping)| mapping.path.base_name().starts_with(b"libtcmalloc"))
    };
    outermost_first(addresses).flatten().rev().skip_while(is_in_allocator).count()
}

/// How many objects of this mean size each sampled one stands for. The larger one is, the likelier
/// it is to be sampled.
fn scale(objects: u64, bytes: u64, period: u64) -> f64 {
    if period == 0 || objects == 0 || bytes == 0 {
        return 1.0;
    }
    -1.0 / (-(bytes as f64 / objects as f64) / period as f64).exp_m1()
}

fn describe(position: usize, period: u64) -> Metric {
    let value_type =
        |(name, unit): (&str, &str)| ValueType { name: name.into(), unit: unit.into() };
    let figure = value_type(FIGURES[position]);
    let sample_type = SampleType {
        position: position as u32,
        count: None,
        default_name: (figure.name == "inuse_space").then(|| figure.name.clone()),
        is_empty: false,
        period_type: Some(value_type(("space", "bytes"))),
        period: period.max(1),
    };
    Metric { description: "From gperftools".into(), ..metric_of(figure, sample_type) }
}

pub fn read(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    let mut process = Process::new(&source, options);
    let mut text = Vec::new();
    text::decoded(&*source.into_bytes()?).read_to_end(&mut text)?;
    let period = sampling_period(&text).unwrap_or(0);
    let (stacks, list) = match memmem::find(&text, MAPPINGS) {
        Some(at) => text.split_at(at),
        // The last line of a file that is cut short may be so too.
        None => (&text[..memchr::memrchr(b'\n', &text).unwrap_or(0)], &[][..]),
    };
    let labels = process.map(list)?;
    // A sampled heap knows only what is in use, and repeats that for the other two figures.
    let positions = 0..if period == 0 { FIGURES.len() } else { 2 };
    let metrics =
        Vec::from_iter(positions.map(|at| process.assembly.builder.metric(describe(at, period))));

    let mut granularities = [1; FIGURES.len()];
    let lines = text::lines(stacks).map(<[u8]>::trim_ascii);
    for line in lines.filter(|line| !text::is_remark(line)).skip(1) {
        let (figures, addresses) = parse_line(line).ok_or_else(|| {
            let start = String::from_utf8_lossy(&line[..line.len().min(40)]);
            Problem::Damaged("heap profile", format!("a line is no stack: {start:?}"))
        })?;
        let depth = depth_outside_allocator(&process, addresses);
        let stack = process.stack(outermost_first(addresses).flatten().take(depth), None)?;
        let scale = scale(figures[0], figures[1], period);
        for (at, &metric) in metrics.iter().enumerate().filter(|&(at, _)| figures[at] > 0) {
            let count = (figures[at] as f64 * scale) as u64;
            let tally = Tally { count, weight: count };
            process.assembly.builder.observe(Observation { metric, labels, stack, tally });
            // Each object that was really counted is one sample, of its bytes too.
            granularities[at] = granularities[at].max(count / figures[at / 2 * 2].max(1));
        }
    }
    let mut profile = process.finish(0, false);
    metrics
        .into_iter()
        .zip(granularities)
        .for_each(|(id, granularity)| profile.metrics[id].granularity = granularity);
    Ok(profile)
}
