//! The clocks by which a runtime dates the entries of its jitdump.
//!
//! A jitdump says only whether its times are cycles. All else is convention, so a converted time is
//! believed only if it agrees with what the kernel saw of the process.
//!
//! A `perf.data` does not record time namespaces. A shift of under a second goes unnoticed there,
//! and after `perf record -p` a larger one can too.

use std::fs;
use std::time::Duration;

use operf_units::{Pid, RuntimeTime, Timestamp};

use super::{OWN_OFFSET, Offset, WallTime, now, timestamp};

/// A runtime may read a coarse clock, which lags by up to a tick.
const TICK: Duration = Duration::from_millis(20);
/// A runtime dates its file, or its first code, within this long of mapping the file.
const START_UP: Duration = Duration::from_secs(1);

/// Why a jitdump's times cannot be put on the records' clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Unconvertible {
    #[error("it has none")]
    Missing,
    #[error("they need a recording with 'perf record -k mono'")]
    OtherRecordClock,
    #[error("they count cycles, and nothing relates those to the samples' clock")]
    NoCycleScale,
    #[error("they do not fit the samples' clock; its writer may have been in a time namespace")]
    Implausible,
}

/// A straight line from the cycle counter to the records' clock.
#[derive(Clone, Copy, Debug)]
pub struct CycleScale {
    /// A count of cycles, and the time at which the counter had it.
    origin_cycles: u64,
    origin_ns: i128,
    nanoseconds_per_cycle: f64,
}

impl CycleScale {
    /// Builds the scale from `time_zero`, `time_mult` and `time_shift`; see perf_event_open(2).
    pub fn of_perf(zero: u64, multiplier: u64, shift: u64) -> Option<Self> {
        let nanoseconds_per_cycle = multiplier as f64 / 1_u64.checked_shl(shift as u32)? as f64;
        let origin_ns = zero.cast_signed().into();
        (multiplier > 0).then_some(Self { origin_cycles: 0, origin_ns, nanoseconds_per_cycle })
    }

    fn between(earlier: Reading, later: Reading) -> Option<Self> {
        let cycles = later.cycles.checked_sub(earlier.cycles).filter(|&cycles| cycles > 0)?;
        Some(Self {
            origin_cycles: later.cycles,
            origin_ns: later.time.0.into(),
            nanoseconds_per_cycle: later.time.nanoseconds_since(earlier.time) as f64
                / cycles as f64,
        })
    }

    fn convert(self, cycles: u64) -> Timestamp {
        let elapsed = i128::from(cycles) - i128::from(self.origin_cycles);
        let nanoseconds = (elapsed as f64 * self.nanoseconds_per_cycle) as i128;
        timestamp(self.origin_ns.saturating_add(nanoseconds))
    }
}

/// The cycle counter and the records' clock, read together.
#[derive(Clone, Copy, Debug)]
struct Reading {
    cycles: u64,
    time: Timestamp,
}

#[cfg(target_arch = "x86_64")]
fn cycle_counter() -> Option<u64> {
    // SAFETY: the instruction touches no memory, and the vDSO runs it for every clock.
    Some(unsafe { std::arch::x86_64::_rdtsc() })
}

#[cfg(target_arch = "aarch64")]
fn cycle_counter() -> Option<u64> {
    let cycles;
    // SAFETY: the instruction touches no memory, and Linux lets every process run it.
    unsafe { std::arch::asm!("isb", "mrs {}, cntvct_el0", out(reg) cycles, options(nostack)) };
    Some(cycles)
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn cycle_counter() -> Option<u64> {
    None
}

/// Whether the counter is still a clock source. The kernel withdraws one that changes its rate, or
/// differs between CPUs.
fn is_cycle_counter_steady() -> bool {
    let sources = "/sys/devices/system/clocksource/clocksource0/available_clocksource";
    let sources = fs::read_to_string(sources).unwrap_or_default();
    sources.split_whitespace().any(|source| matches!(source, "tsc" | "arch_sys_counter"))
}

impl Reading {
    /// Takes the tightest of a few readings, since an interrupt can come between the two clocks.
    fn take() -> Option<Self> {
        let attempt = |_| {
            let before = cycle_counter()?;
            let time = now();
            let after = cycle_counter()?;
            let spread = after.checked_sub(before)?;
            Some((spread, Self { cycles: before + spread / 2, time }))
        };
        Some((0..4).filter_map(attempt).min_by_key(|&(spread, _)| spread)?.1)
    }
}

/// Where a jitdump comes from.
#[derive(Clone, Copy, Debug)]
enum Origin {
    /// A process of this machine, with the reading from which its cycles are scaled.
    Live { first_reading: Option<Reading> },
    /// A recording that is over, and began at this time.
    Recorded { start: Timestamp, is_monotonic: bool },
}

/// Converts the times in one process's jitdump. By default they are the records' own.
#[derive(Clone, Copy, Debug, Default)]
pub struct RuntimeClocks {
    origin: Option<Origin>,
    offset: Offset,
    /// Whether the process's namespace could not be seen, so that `offset` is only likely.
    is_offset_assumed: bool,
    cycles: Option<CycleScale>,
    /// No entry that is in the file can be later than this.
    latest: Option<Timestamp>,
}

impl RuntimeClocks {
    /// The clocks of a process on this machine, which may have gone.
    pub fn of_process(pid: Pid, parent: Option<Pid>) -> Self {
        let seen = Offset::of_process(pid);
        let likely = || [pid].into_iter().chain(parent).find_map(Offset::for_children_of);
        let first_reading = is_cycle_counter_steady().then(Reading::take).flatten();
        Self {
            origin: Some(Origin::Live { first_reading }),
            offset: seen.or_else(likely).unwrap_or(*OWN_OFFSET),
            is_offset_assumed: seen.is_none(),
            ..Self::default()
        }
    }

    /// The clocks of any process in a recording, which says nothing of time namespaces.
    pub fn of_recording(start: Timestamp, is_monotonic: bool, cycles: Option<CycleScale>) -> Self {
        let origin = Some(Origin::Recorded { start, is_monotonic });
        Self { origin, is_offset_assumed: true, cycles, ..Self::default() }
    }

    /// Reads the clocks again. Call it between reading entries and converting their times.
    ///
    /// NTP keeps changing the rate of the records' clock, so cycles are counted back from now.
    pub fn refresh(&mut self) {
        let Some(Origin::Live { first_reading }) = self.origin else { return };
        self.cycles = first_reading.and_then(|first| {
            // Readings are good to some 50 ns, which a shorter baseline would magnify too much.
            const SHORTEST_BASELINE: Duration = Duration::from_micros(200);
            let ready = first.time.plus(SHORTEST_BASELINE);
            std::thread::sleep(Duration::from_nanos(ready.nanoseconds_since(now())));
            CycleScale::between(first, Reading::take()?)
        });
        self.latest = Some(now().plus(TICK));
    }

    /// Converts a time in the jitdump to the records' clock.
    pub fn convert(&self, time: RuntimeTime) -> Result<Timestamp, Unconvertible> {
        let converted = match (time, self.origin) {
            (RuntimeTime::Unknown, _) => return Err(Unconvertible::Missing),
            (RuntimeTime::Cycles(cycles), _) => {
                self.cycles.ok_or(Unconvertible::NoCycleScale)?.convert(cycles)
            }
            (_, Some(Origin::Recorded { is_monotonic: false, .. })) => {
                return Err(Unconvertible::OtherRecordClock);
            }
            (RuntimeTime::Monotonic(nanoseconds), _) => self.offset.to_host(nanoseconds.into()),
            (RuntimeTime::Wall(nanoseconds), Some(Origin::Live { .. })) => {
                WallTime(nanoseconds.into()).on_records_clock()
            }
            (RuntimeTime::Wall(_), _) => return Err(Unconvertible::Implausible),
        };
        match self.latest {
            Some(latest) if converted > latest => Err(Unconvertible::Implausible),
            _ => Ok(converted),
        }
    }

    /// Checks the times of a file's `header` and `first` entry against the kernel's: when the
    /// process called exec, and when it `mapped` the file, unless that was before the recording.
    pub fn check_start(
        &self,
        header: RuntimeTime,
        first: RuntimeTime,
        exec_time: Timestamp,
        mapped: Option<Timestamp>,
    ) -> Result<(), Unconvertible> {
        let Some(origin) = self.origin else { return Ok(()) };
        let fits = |time: Timestamp| match (mapped, origin) {
            (Some(mapped), _) => time <= mapped.plus(START_UP) && mapped <= time.plus(START_UP),
            (None, Origin::Recorded { start, .. }) => time <= start.plus(START_UP),
            (None, Origin::Live { .. }) => true,
        };
        let first_time = self.convert(first)?;
        let needs_proof = self.is_offset_assumed && matches!(first, RuntimeTime::Monotonic(_));
        // Node and Python date the header by the calendar, in microseconds, and others not at all.
        let has_proof = fits(first_time) || self.convert(header).is_ok_and(fits);
        if first_time.plus(TICK) < exec_time || needs_proof && !has_proof {
            return Err(Unconvertible::Implausible);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: u64 = 1_000_000_000;

    #[test]
    fn perfs_scale_may_start_before_zero() {
        let scale = CycleScale::of_perf(-500_i64 as u64, 1 << 30, 31);
        let clocks = RuntimeClocks::of_recording(Timestamp::ZERO, false, scale);
        assert_eq!(clocks.convert(RuntimeTime::Cycles(3000)), Ok(Timestamp(1000)));
        assert_eq!(clocks.convert(RuntimeTime::Monotonic(5)), Err(Unconvertible::OtherRecordClock));
        assert!(CycleScale::of_perf(0, 1, 64).is_none());
    }

    #[test]
    fn a_recorded_jitdump_must_begin_when_it_was_mapped() {
        let clocks = RuntimeClocks::of_recording(Timestamp(100 * SECOND), true, None);
        let is_believed = |header, first, mapped: Option<u64>| {
            let [header, first] = [header, first].map(|at| RuntimeTime::Monotonic(at * SECOND));
            let mapped = mapped.map(|at| Timestamp(at * SECOND));
            clocks.check_start(header, first, Timestamp::ZERO, mapped).is_ok()
        };
        assert!(is_believed(0, 105, Some(105)) && is_believed(105, 200, Some(105)));
        assert!(!is_believed(110, 110, Some(105)) && !is_believed(85, 85, Some(105)));
        assert!(is_believed(50, 50, None) && !is_believed(86_400, 86_400, None));
    }
}
