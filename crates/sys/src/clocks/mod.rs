//! Every clock that we meet, and the only conversions between them.
//!
//! The kernel's records bear the host's `CLOCK_MONOTONIC`, which is what a [`Timestamp`] holds. In a
//! time namespace that is not the clock that a process reads, so all other times come through here:
//!
//! | Time | Goes by | Type |
//! |---|---|---|
//! | `clock_gettime`, and a process's start in `/proc` | Our namespace | Never leaves this module |
//! | A file's times | The calendar, which no namespace shifts | [`WallTime`] |
//! | A jitdump's entries | Its writer's namespace, the calendar or the cycle counter | `RuntimeTime` |
//!
//! `Instant` remains fine for timeouts and intervals, as it cannot be mixed with any of these.

mod namespace;
mod runtime;

use std::sync::LazyLock;
use std::time::Duration;

use nix::time::{ClockId, clock_gettime};
use operf_units::{Pid, Timestamp};

use crate::Usage;
use namespace::{NANOSECONDS_PER_SECOND, Offset, timestamp};
pub use runtime::{CycleScale, RuntimeClocks, Unconvertible};

/// The offset of our time namespace. We never leave it, and its offsets froze with its first member.
static OWN_OFFSET: LazyLock<Offset> = LazyLock::new(|| {
    let own = Pid::own();
    Offset::of_process(own).or_else(|| Offset::for_children_of(own)).unwrap_or_default()
});

fn read(clock: ClockId) -> i128 {
    clock_gettime(clock).map_or(0, |time| Duration::from(time).as_nanos() as i128)
}

/// The time now, on the records' clock.
pub fn now() -> Timestamp {
    // The first use of the offset reads files, which must not delay a time that is already read.
    let offset = *OWN_OFFSET;
    offset.to_host(read(ClockId::CLOCK_MONOTONIC))
}

/// A moment on `CLOCK_REALTIME`, in nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WallTime(i128);

impl WallTime {
    /// One of the times of a file.
    pub fn of_file(seconds: i64, nanoseconds: i64) -> Self {
        Self(i128::from(seconds) * NANOSECONDS_PER_SECOND + i128::from(nanoseconds))
    }

    /// The time now.
    pub fn now() -> Self {
        Self(read(ClockId::CLOCK_REALTIME))
    }

    /// When a process started, rounded down to a tick; `None` if it has gone.
    pub fn at_start_of(pid: Pid) -> Option<Self> {
        // The kernel adds the reader's offset without a sign, so the start of a process that is
        // older than our namespace's boot clock wraps round.
        let after_boot = (Usage::of(pid)?.started.as_nanos() as u64).cast_signed();
        Some(Self(Self::now().0 - read(ClockId::CLOCK_BOOTTIME) + i128::from(after_boot)))
    }

    /// The moment `delay` earlier.
    pub fn minus(self, delay: Duration) -> Self {
        Self(self.0 - delay.as_nanos() as i128)
    }

    /// The same moment on the records' clock. If we are held up between the two readings, it errs
    /// towards the past.
    pub fn on_records_clock(self) -> Timestamp {
        let on_records_clock = now();
        timestamp(i128::from(on_records_clock.0) + self.0 - Self::now().0)
    }
}
