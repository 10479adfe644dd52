//! Adds up what a lock's waiters have waited since its last release, in constant time for any number.

use operf_profile::Timestamp;

/// The time that a lock's waiters have waited, and that no release has been charged with yet. Times
/// must never go back.
#[derive(Default)]
pub struct UnchargedWaiting {
    waiters: u64,
    /// The sum, over the waiters, of the time from which each is uncharged. The sum wraps, but its
    /// difference from `waiters` times the present does not.
    start_sum: u64,
    /// The uncharged part of the waits that have ended.
    ended_ns: u64,
    charged_at: Timestamp,
}

impl UnchargedWaiting {
    pub fn add_waiter(&mut self, start: Timestamp) {
        self.waiters += 1;
        self.start_sum = self.start_sum.wrapping_add(start.0);
    }

    /// Takes out a waiter, and returns from when it is uncharged. The caller must account for that.
    pub fn remove_waiter(&mut self, start: Timestamp) -> Timestamp {
        let uncharged_from = start.max(self.charged_at);
        self.waiters -= 1;
        self.start_sum = self.start_sum.wrapping_sub(uncharged_from.0);
        uncharged_from
    }

    /// Leaves the rest of a wait that has ended to the next release.
    pub fn carry(&mut self, nanoseconds: u64) {
        self.ended_ns = self.ended_ns.saturating_add(nanoseconds);
    }

    /// Returns all the waiting up to `time`, and starts again from there.
    pub fn take(&mut self, time: Timestamp) -> u64 {
        let until = self.waiters.wrapping_mul(time.0);
        let waited = until.wrapping_sub(self.start_sum).saturating_add(self.ended_ns);
        self.start_sum = until;
        self.ended_ns = 0;
        self.charged_at = time;
        waited
    }

    pub fn has_waiters(&self) -> bool {
        self.waiters > 0
    }

    pub fn is_clear(&self) -> bool {
        self.waiters == 0 && self.ended_ns == 0
    }
}
