//! The numbers that are easily taken for one another, each with a type of its own.
//! They lie below both the model and the system calls, which have nothing else in common.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

const NANOSECONDS_PER_MILLISECOND: u64 = 1_000_000;

/// A position in the memory of a running process, or of the kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u64);

impl Address {
    /// Every address that code can have.
    pub const ALL: Range<Self> = Self(0)..Self(u64::MAX);

    /// The address `bytes` further on, or the highest one.
    #[inline]
    pub fn plus(self, bytes: u64) -> Self {
        Self(self.0.saturating_add(bytes))
    }

    /// How many bytes this address lies beyond `start`; 0 if it lies before.
    #[inline]
    pub fn distance_from(self, start: Self) -> u64 {
        self.0.saturating_sub(start.0)
    }

    /// This address's offset in an image whose first byte would be at `base`. A file can be mapped
    /// so low that its base lies below address 0, so the subtraction wraps.
    #[inline]
    pub fn offset_from(self, base: Self) -> FileOffset {
        FileOffset(self.0.wrapping_sub(base.0))
    }
}

impl fmt::LowerHex for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A position in an image; the same in every process that maps it.
/// The kind of the image gives its origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileOffset(pub u64);

/// The id of a process, which the kernel calls a thread group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pid(pub u32);

impl Pid {
    /// The process that calls this.
    pub fn own() -> Self {
        Self(std::process::id())
    }

    /// The process's first thread, which has the same number.
    pub fn main_thread(self) -> Tid {
        Tid(self.0)
    }
}

/// The id of a thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tid(pub u32);

impl Tid {
    /// What a system call takes to mean the thread that makes it.
    pub const CALLER: Self = Self(0);
}

impl From<Pid> for u64 {
    fn from(pid: Pid) -> Self {
        pid.0.into()
    }
}

impl From<Tid> for u64 {
    fn from(tid: Tid) -> Self {
        tid.0.into()
    }
}

impl fmt::Display for Pid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Display for Tid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A moment on the clock of the kernel's records, in nanoseconds. Its origin means nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(pub u64);

impl Timestamp {
    /// No later than any record. A record without a time has this one.
    pub const ZERO: Self = Self(0);
    /// Later than every record.
    pub const NEVER: Self = Self(u64::MAX);

    /// The nanoseconds since `earlier`; 0 if that is later.
    #[inline]
    pub fn nanoseconds_since(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }

    /// The moment `delay` later.
    pub fn plus(self, delay: Duration) -> Self {
        Self(self.0.saturating_add(RunTime::from(delay).0))
    }
}

/// A moment as a runtime wrote it down. Only `operf_sys::clocks` makes a [`Timestamp`] of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RuntimeTime {
    /// The runtime gave none.
    #[default]
    Unknown,
    /// Nanoseconds on `CLOCK_MONOTONIC`, in the runtime's time namespace.
    Monotonic(u64),
    /// Nanoseconds since 1970.
    Wall(u64),
    /// The processor's cycle counter.
    Cycles(u64),
}

/// A moment in a run, in nanoseconds from its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunTime(pub u64);

impl RunTime {
    /// The moment this many milliseconds into the run.
    pub fn from_millis(milliseconds: u64) -> Self {
        Self(milliseconds.saturating_mul(NANOSECONDS_PER_MILLISECOND))
    }

    /// The moment this many seconds into the run.
    pub fn from_secs(seconds: u64) -> Self {
        Duration::from_secs(seconds).into()
    }

    /// The whole seconds since the start.
    pub fn as_secs(self) -> u64 {
        Duration::from_nanos(self.0).as_secs()
    }

    /// The moment `later` after this one.
    pub fn plus(self, later: Self) -> Self {
        Self(self.0.saturating_add(later.0))
    }

    /// The same moment, counted from `origin`; 0 if it lies before that.
    pub fn since(self, origin: Self) -> Self {
        Self(self.0.saturating_sub(origin.0))
    }

    /// The whole milliseconds since the start.
    pub fn as_millis(self) -> u64 {
        self.0 / NANOSECONDS_PER_MILLISECOND
    }
}

impl From<Duration> for RunTime {
    fn from(elapsed: Duration) -> Self {
        Self(elapsed.as_nanos().try_into().unwrap_or(u64::MAX))
    }
}

/// Formats a duration in the unit that gives it three digits.
pub fn short_duration(nanoseconds: u64) -> String {
    let (scale, unit) = match nanoseconds {
        ..1000 => return format!("{nanoseconds} ns"),
        1000..999_500 => (1e3, "us"),
        999_500..999_500_000 => (1e6, "ms"),
        _ => (1e9, "s"),
    };
    let value = nanoseconds as f64 / scale;
    let decimals = usize::from(value < 9.995) + usize::from(value < 99.95);
    format!("{value:.decimals$} {unit}")
}
