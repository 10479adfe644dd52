//! What was measured, in which unit, and how much of it was seen.

use std::ops::AddAssign;

use crate::{LabelSetId, LocationId, StackId, define_id};

define_id!(
    /// A row of [`Profile::metrics`](crate::Profile::metrics).
    pub MetricId
);

/// What is measured, which users know as an event. After a fallback this is the event that was
/// really counted, and not the one that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Metric {
    /// Such as `CPU_CLOCK` or `sched:sched_switch`.
    pub name: String,
    /// One line on what it counts.
    pub description: String,
    /// Its number in the CPU's table, if it has one.
    pub code: Option<u32>,
    /// The unit mask in force.
    pub unit_mask: u32,
    /// What the mask selects.
    pub mask_description: String,
    /// How often it was sampled.
    pub rate: Rate,
    /// The unit of its period, and so of its samples' weights.
    pub unit: Unit,
    /// Another tool's word for the unit, such as `cycles`, where [`Unit`] has only a count for it.
    pub unit_name: Option<String>,
    /// Whether it is an amount at one moment, such as live memory, which never adds up over time.
    pub is_level: bool,
    /// How much one real sample may have added to a count. It is over 1 where another tool's
    /// counts are not of samples.
    pub granularity: u64,
    /// Whether kernel mode was sampled.
    pub kernel: bool,
    /// Whether user mode was sampled.
    pub user: bool,
    /// Whether samples carry their callers.
    pub has_stacks: bool,
    /// How a pprof file stated it, if it came from one.
    pub sample_type: Option<Box<SampleType>>,
}

/// The details of an imported pprof `sample_type`, kept so that an export can write them back.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SampleType {
    /// Its index among the file's sample types.
    pub position: u32,
    /// The type that counted its samples, if the file had one beside its weight.
    pub count: Option<ValueType>,
    /// The name of the type that the file shows first, if that is its count or its weight.
    pub default_name: Option<String>,
    /// Whether it was 0 in every sample.
    pub is_empty: bool,
    /// What the file's period measures.
    pub period_type: Option<ValueType>,
    /// The file's period, which is that of its real samples.
    pub period: u64,
}

/// A figure's name and unit, in another tool's words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValueType {
    /// Such as `space`.
    pub name: String,
    /// Such as `bytes`.
    pub unit: String,
}

impl Metric {
    /// The name of the event of a file that does not say what it counted.
    pub const UNNAMED: &str = "samples";

    /// The unit of the weights of a file whose figures have fractions.
    pub const MILLIONTHS: &str = "millionths";

    /// The name of the time that threads were blocked on locks, under their own stacks.
    pub const LOCK_WAIT: &str = "LOCK_WAIT";

    /// The name of the time of [`Self::LOCK_WAIT`], but under the stacks that released the locks.
    pub const LOCK_HELD: &str = "LOCK_HELD";

    /// Describes the metric in a report's heading, if its unit is elapsed time.
    pub fn elapsed_time_words(&self) -> &'static str {
        match &*self.name {
            Self::LOCK_WAIT => "waiting for locks, by who waited",
            Self::LOCK_HELD => "waiting for locks, by who held them",
            _ => "elapsed time, added up over threads",
        }
    }

    /// A metric with only a name and a unit. It has stacks, and each sample weighs 1.
    pub fn new(name: &str, unit: Unit) -> Self {
        Self {
            name: name.into(),
            description: String::new(),
            code: None,
            unit_mask: 0,
            mask_description: String::new(),
            rate: Rate::Period(1),
            unit,
            unit_name: None,
            is_level: false,
            granularity: 1,
            kernel: true,
            user: true,
            has_stacks: true,
            sample_type: None,
        }
    }

    /// The word for its unit in files: `count`, `bytes`, `nanoseconds`, or another tool's own.
    pub fn unit_word(&self) -> &str {
        self.unit_name.as_deref().unwrap_or(match self.unit {
            Unit::Count => "count",
            Unit::Bytes => "bytes",
            Unit::CpuNanoseconds | Unit::WallNanoseconds => "nanoseconds",
        })
    }

    /// The word for what it adds up, if that is neither events nor time: `bytes`, or another tool's.
    pub fn amount_word(&self) -> Option<&str> {
        let is_amount = self.unit == Unit::Bytes || self.unit_name.is_some();
        Some(self.unit_word()).filter(|word| is_amount && !word.is_empty())
    }

    /// Like [`Self::amount_word`], but with real words for Go's metrics, whose unit is just
    /// `count`.
    pub fn spoken_amount_word(&self) -> Option<&str> {
        self.amount_word().or(match &*self.name {
            _ if self.sample_type.is_none() => None,
            "alloc_objects" | "inuse_objects" => Some("objects"),
            "contentions" => Some("contentions"),
            "goroutine" => Some("goroutines"),
            "threadcreate" => Some("threads"),
            _ => None,
        })
    }

    /// The weight of every sample, if reports can go by counts of samples. They go by weights if
    /// the period varies, and for elapsed time.
    pub fn fixed_period(&self) -> Option<u64> {
        match self.rate {
            Rate::Period(period) if self.unit != Unit::WallNanoseconds => Some(period),
            _ => None,
        }
    }

    /// Whether its file shows it first among several, as a heap profile does `inuse_space`.
    pub fn is_default(&self) -> bool {
        self.sample_type.as_ref().is_some_and(|stated| stated.default_name.is_some())
    }

    /// Whether it counts bare samples, and what each stands for is not known.
    pub fn is_unnamed(&self) -> bool {
        (self.name == Self::UNNAMED || self.unit_word() == Self::UNNAMED)
            && self.rate == Rate::Period(1)
    }
}

/// How often an event is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rate {
    /// Once in this many events: OProfile's count.
    Period(u64),
    /// About this many times a second. Samples then differ in weight, and shares come from weights.
    /// It is 0 where no one frequency is known, as in a sum of profiles with different periods.
    Frequency(u64),
}

impl Rate {
    /// The rate of an event that is the sum of recordings at different rates.
    pub const MIXED: Self = Self::Frequency(0);
}

/// What a weight measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// Occurrences of the event.
    Count,
    /// Memory or data.
    Bytes,
    /// Time on a CPU.
    CpuNanoseconds,
    /// Elapsed time, on a CPU or off it.
    WallNanoseconds,
}

impl Unit {
    /// Whether it is one of the two kinds of nanoseconds.
    pub fn is_time(self) -> bool {
        matches!(self, Self::CpuNanoseconds | Self::WallNanoseconds)
    }
}

/// A number of samples, and the events that they stand for.
///
/// With a period of 1,000,000 cycles, 3 samples have a weight of 3,000,000. Both figures are kept
/// because the period can vary: the weight gives a share, and the count its statistical error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tally {
    /// How many samples were taken.
    pub count: u64,
    /// The sum of their periods, in the metric's [`Unit`].
    pub weight: u64,
}

impl Tally {
    /// Takes `wanted` away, and returns the part of it that was not there.
    pub fn take(&mut self, wanted: Self) -> Self {
        let less = |a: Self, b: Self| Self {
            count: a.count.saturating_sub(b.count),
            weight: a.weight.saturating_sub(b.weight),
        };
        let missing = less(wanted, *self);
        *self = less(*self, wanted);
        missing
    }
}

impl AddAssign for Tally {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.weight = self.weight.saturating_add(other.weight);
    }
}

/// All the samples of one metric, label set and stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observation {
    /// What was counted.
    pub metric: MetricId,
    /// Who was running.
    pub labels: LabelSetId,
    /// The call stack.
    pub stack: StackId,
    /// The number and weight of the samples.
    pub tally: Tally,
}

/// A caller and a callee seen together. Stacks cannot be rebuilt from these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallArc {
    /// What was counted.
    pub metric: MetricId,
    /// Who was running.
    pub labels: LabelSetId,
    /// The location in the caller.
    pub caller: LocationId,
    /// The location in the callee.
    pub callee: LocationId,
    /// How often the pair was seen.
    pub count: u64,
}
