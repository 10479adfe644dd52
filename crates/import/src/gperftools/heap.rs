//! Reads gperftools' heap profile, which is text.
//!
//! Each stack has a line, `OBJECTS: BYTES [OBJECTS: BYTES] @ ADDRESS...`, with what is in use and
//! then all that was allocated. The first line has the totals and the kind of profile.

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

/// An `OBJECTS: BYTES` pair.
#[derive(Clone, Copy)]
struct Amount {
    objects: u64,
    bytes: u64,
}

/// The line of one stack.
struct StackLine<'a> {
    in_use: Amount,
    allocated: Amount,
    /// The text of the return addresses, innermost first.
    addresses: &'a [u8],
}

impl<'a> StackLine<'a> {
    fn parse(line: &'a [u8]) -> Option<Self> {
        let (figures, addresses) = text::split_once(line, b'@')?;
        let words = figures.split(|byte| b" \t:[]".contains(byte)).filter(|it| !it.is_empty());
        let mut numbers = words.map(|digits| text::number(digits, 10));
        let mut amount = || Some(Amount { objects: numbers.next()??, bytes: numbers.next()?? });
        let in_use = amount()?;
        let allocated = amount()?;
        let is_valid =
            numbers.next().is_none() && outermost_first(addresses).all(|it| it.is_some());
        is_valid.then_some(Self { in_use, allocated, addresses })
    }

    /// The figures in the order of [`FIGURES`], each with the number of objects that it counts.
    fn figures(&self) -> [(u64, u64); FIGURES.len()] {
        let Self { in_use, allocated, .. } = self;
        [
            (in_use.objects, in_use.objects),
            (in_use.bytes, in_use.objects),
            (allocated.objects, allocated.objects),
            (allocated.bytes, allocated.objects),
        ]
    }
}

/// Parses the addresses of a stack. A word that is no address gives `None`.
fn outermost_first(addresses: &[u8]) -> impl DoubleEndedIterator<Item = Option<u64>> {
    let words = addresses.rsplit(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.map(|word| text::number(word.strip_prefix(b"0x")?, 16))
}

/// The depth of a stack without its innermost frames in tcmalloc. The stacks of a sampled heap end
/// there, so the allocator would be charged with all the memory.
fn depth_outside_allocator(process: &Process, addresses: &[u8]) -> usize {
    let is_in_allocator = |&address: &u64| {
        process
            .mapping_at(address)
            .is_some_and(|it| it.path.base_name().starts_with(b"libtcmalloc"))
    };
    outermost_first(addresses).flatten().rev().skip_while(is_in_allocator).count()
}

/// How many objects each sampled one stands for. An object of `size` bytes is sampled with the
/// probability `1 - exp(-size / period)`, and the scale is the inverse of that.
fn scale(Amount { objects, bytes }: Amount, period: u64) -> f64 {
    if period == 0 || objects == 0 || bytes == 0 {
        return 1.0;
    }
    let mean_size = bytes as f64 / objects as f64;
    let probability = -(-mean_size / period as f64).exp_m1();
    1.0 / probability
}

/// The metric of one of the [`FIGURES`].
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
    let (stacks, mappings) = match memmem::find(&text, MAPPINGS) {
        Some(at) => text.split_at(at),
        // The file is cut short, so its last line may be too.
        None => (&text[..memchr::memrchr(b'\n', &text).unwrap_or(0)], &[][..]),
    };
    let labels = process.load_mappings(mappings)?;
    // A sampled heap knows only what is in use, and repeats that for the other two figures.
    let positions = 0..if period == 0 { FIGURES.len() } else { 2 };
    let metrics =
        Vec::from_iter(positions.map(|at| process.assembly.builder.metric(describe(at, period))));

    let mut granularities = [1; FIGURES.len()];
    let lines = text::lines(stacks).map(<[u8]>::trim_ascii);
    for line in lines.filter(|line| !text::is_remark(line)).skip(1) {
        let line = StackLine::parse(line).ok_or_else(|| {
            let start = String::from_utf8_lossy(&line[..line.len().min(40)]);
            Problem::Damaged("heap profile", format!("a line is no stack: {start:?}"))
        })?;
        let depth = depth_outside_allocator(&process, line.addresses);
        let stack = process.stack(outermost_first(line.addresses).flatten().take(depth), None)?;
        let scale = scale(line.in_use, period);
        for (at, (&metric, (figure, objects))) in metrics.iter().zip(line.figures()).enumerate() {
            if figure == 0 {
                continue;
            }
            let count = (figure as f64 * scale) as u64;
            let tally = Tally { count, weight: count };
            process.assembly.builder.observe(Observation { metric, labels, stack, tally });
            // Each object that was really counted is one sample, for the bytes as well.
            granularities[at] = granularities[at].max(count / objects.max(1));
        }
    }
    let mut profile = process.finish(0, false);
    for (metric, granularity) in metrics.into_iter().zip(granularities) {
        profile.metrics[metric].granularity = granularity;
    }
    Ok(profile)
}
