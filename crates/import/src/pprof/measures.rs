//! Turns a file's sample types into metrics.
//!
//! Each sample has one value for each sample type. A type such as `samples` and the one after it
//! make one metric, with a count and a weight. Any other type is a metric of its own, whose count
//! is its figure. Comparisons need to know how many real samples lie behind such a figure, so its
//! granularity is worked out from the file's period and units.

use operf_formats::pprof;
use operf_profile::{Metric, MetricId, Name, Profile, SampleType, Unit, ValueType};

use super::message::Tables;
use crate::Problem;
use crate::assembly::{Assembly, plain_event};

const NAME_LENGTH: usize = 256;
const SAMPLE_TYPE_LIMIT: usize = 256;

/// A metric, and the indices of the values of a sample that give its count and its weight.
pub struct Measure {
    pub metric: MetricId,
    pub count: usize,
    pub weight: usize,
    sampling: Sampling,
    /// The most that one real sample adds to the count, as far as the values so far show.
    pub granularity: u64,
}

/// How the real samples, which a file need not count, became a figure.
#[derive(Clone, Copy)]
enum Sampling {
    /// Each sample added this much.
    Every(u64),
    /// The figure counts the objects of a heap, where one was sampled in every `period` bytes and
    /// then scaled up. The value at the index `bytes` is their total size. Comparisons assume the
    /// smallest object in the file.
    Objects { period: u64, bytes: usize },
    /// The figure is a sum of unknown amounts. Their number is the value at this index, or else 1.
    Sum(Option<usize>),
}

impl Sampling {
    /// Works out the sampling of the figure at `index`. `units` has the unit of every sample type.
    fn of(tables: &Tables<'_>, units: &[&[u8]], index: usize) -> Result<Self, Problem> {
        let period_unit = tables.period_type.map(|it| tables.string(it.unit)).transpose()?;
        let period_unit = period_unit.filter(|_| tables.period > 1);
        let is = |index: usize, unit: &[u8]| units.get(index) == Some(&unit);
        Ok(if period_unit == Some(units[index]) {
            Self::Every(tables.period)
        } else if !is(index, b"count") {
            Self::Sum(index.checked_sub(1).filter(|&before| is(before, b"count")))
        } else if period_unit == Some(b"bytes") && is(index + 1, b"bytes") {
            Self::Objects { period: tables.period, bytes: index + 1 }
        } else {
            Self::Every(1)
        })
    }
}

impl Measure {
    /// Takes account of a sample's values, none of which is negative.
    pub fn observe(&mut self, values: &[i64]) {
        let value = |index: usize| values[index] as u64;
        let figure = value(self.count);
        let per_sample = match self.sampling {
            Sampling::Every(amount) => amount,
            Sampling::Objects { period, bytes } => {
                period.saturating_mul(figure).checked_div(value(bytes)).unwrap_or(1)
            }
            Sampling::Sum(count) => figure / count.map_or(1, value).max(1),
        };
        self.granularity = self.granularity.max(per_sample);
    }
}

/// Adds the metrics of a file's sample types.
pub fn measures(tables: &Tables<'_>, assembly: &mut Assembly) -> Result<Vec<Measure>, Problem> {
    if tables.sample_types.len() > SAMPLE_TYPE_LIMIT {
        return Err(Problem::TooLarge(format!("{SAMPLE_TYPE_LIMIT} sample types")));
    }
    let text = |index| {
        tables.string(index).map(|text| Name::printable(&text[..text.len().min(NAME_LENGTH)]))
    };
    let units = tables.sample_types.iter().map(|it| tables.string(it.unit));
    let units = units.collect::<Result<Vec<_>, _>>()?;
    let value_type = |it: &pprof::ValueType| -> Result<ValueType, Problem> {
        Ok(ValueType { name: text(it.name)?.into(), unit: text(it.unit)?.into() })
    };
    let period_type = tables.period_type.as_ref().map(value_type).transpose()?;
    // Without a default, pprof shows the last type.
    let default_name = match tables.default_sample_type {
        0 => text(tables.sample_types.last().map_or(0, |last| last.name))?,
        name => text(name).unwrap_or_default(),
    };
    let mut types = tables.sample_types.iter().enumerate();
    let mut measures = Vec::new();
    while let Some((count, first)) = types.next() {
        let name = text(first.name)?;
        let is_count = name == "samples" || name.ends_with("_samples") || name.ends_with("_sample");
        let next = if is_count { types.next() } else { None };
        let (weight, figure) = next.unwrap_or((count, first));
        let is_default = name == default_name || text(figure.name)? == default_name;
        let sample_type = SampleType {
            position: count as u32,
            count: (count != weight).then(|| value_type(first)).transpose()?,
            default_name: is_default.then(|| default_name.to_string()),
            is_empty: false,
            period_type: period_type.clone(),
            period: tables.period,
        };
        let metric = metric_of(value_type(figure)?, sample_type);
        let metric = assembly.builder.metric(metric);
        let sampling =
            if is_count { Sampling::Every(1) } else { Sampling::of(tables, &units, count)? };
        measures.push(Measure { metric, count, weight, sampling, granularity: 1 });
    }
    Ok(measures)
}

/// The metric of one of a sample's figures.
pub fn metric_of(ValueType { name, unit: word }: ValueType, sample_type: SampleType) -> Metric {
    let unit = match (&*name, &*word) {
        ("wall" | "delay", "nanoseconds") => Unit::WallNanoseconds,
        (_, "nanoseconds") => Unit::CpuNanoseconds,
        (_, "bytes") => Unit::Bytes,
        _ => Unit::Count,
    };
    Metric {
        unit,
        unit_name: (unit == Unit::Count && word != "count").then(|| word.clone()),
        is_level: name.starts_with("inuse_") || name == "goroutine" || name == "threadcreate",
        sample_type: Some(Box::new(sample_type)),
        ..plain_event(&name, &format!("From pprof, in the unit '{word}'"))
    }
}

/// Marks the events that are 0 in every sample.
pub fn mark_empty(profile: &mut Profile) {
    let mut is_empty = profile.metrics.map(|_| true);
    profile.observations.iter().for_each(|sample| is_empty[sample.metric] = false);
    for (metric, &is_empty) in is_empty.iter() {
        if let Some(stated) = &mut profile.metrics[metric].sample_type {
            stated.is_empty = is_empty;
        }
    }
}
