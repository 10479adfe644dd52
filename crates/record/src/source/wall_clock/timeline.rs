//! What one thread has been doing, and the observations that follow from it.

use operf_profile::{Marker, MetricId, Timestamp};
use operf_wire::walked::WaitParts;

use crate::source::sleepers::Sleepers;
use crate::{Context, Origin, Stack};

/// How often a thread had left a CPU by some time.
#[derive(Clone, Copy)]
pub struct SwitchCount {
    pub count: u64,
    pub counted_at: Timestamp,
}

/// The short waits of a thread that the hooks in the scheduler summed up and did not report.
#[derive(Default)]
pub struct SkippedWaits {
    /// The thread's key in the kernel's table.
    pub task: u64,
    /// The kernel's sums, as last stated.
    pub stated: WaitParts,
    /// How much of those sums has yet to get a stack.
    pub uncounted: WaitParts,
    /// The stack of the latest short wait that was sampled.
    pub last_wait: Stack,
    /// Whether we have looked at the thread in its present wait.
    pub is_wait_examined: bool,
}

impl SkippedWaits {
    /// What carries over to the timeline of the thread's next program.
    pub fn continuation(&self) -> Self {
        Self { task: self.task, stated: self.stated, ..Self::default() }
    }
}

/// What a thread has been doing since `since`.
pub struct Timeline {
    pub origin: Origin,
    pub since: Timestamp,
    /// Why the thread is off the CPUs; `None` while it runs.
    pub absence: Option<Marker>,
    /// Where it last left a CPU, until it is back on one. It has no frames if that is unknown.
    pub stopped_at: Stack,
    /// Where it was last seen running, if it was.
    pub seen_at: Stack,
    /// Running time that has yet to get a stack from a sample.
    pub unsampled_ns: u64,
    /// The thread's context switches, if we know them.
    pub switches: Option<SwitchCount>,
    /// Whether its records may have been lost, and we have yet to look at it.
    pub is_in_doubt: bool,
    /// Set once the hooks in the scheduler are known to follow it.
    pub skipped: Option<SkippedWaits>,
}

impl Timeline {
    pub fn new(origin: Origin, since: Timestamp, absence: Option<Marker>) -> Self {
        Self {
            origin,
            since,
            absence,
            stopped_at: Stack::default(),
            seen_at: Stack::default(),
            unsampled_ns: 0,
            switches: None,
            is_in_doubt: false,
            skipped: None,
        }
    }

    /// Takes a thread that has left a CPU `switches` times to be blocked where it is now.
    pub fn find_asleep(
        &mut self,
        switches: u64,
        sleepers: &mut dyn Sleepers,
        context: &mut Context,
    ) {
        self.absence = Some(Marker::Blocked);
        self.switches = Some(SwitchCount { count: switches, counted_at: sleepers.now() });
        if let Some(stack) = sleepers.stack(self.origin.tid) {
            stack.unwind(context, self.origin, self.since, &mut self.stopped_at);
        }
    }

    /// Marks the time from `since` on as `[unsampled]`.
    pub fn lose_track(&mut self) {
        self.absence = Some(Marker::Unsampled);
        self.stopped_at.frames.clear();
        self.is_in_doubt = false;
    }

    /// Accounts for the thread's time up to `time`. If it is still in doubt, that is `[unsampled]`.
    pub fn advance(&mut self, context: &mut Context, metric: MetricId, time: Timestamp) {
        if self.is_in_doubt {
            self.lose_track();
        }
        match self.absence {
            None => self.unsampled_ns += time.nanoseconds_since(self.since),
            Some(absence) => {
                let frames = &mut self.stopped_at.frames;
                frames.push(context.marker(absence));
                context.observe_time(metric, self.origin, self.since..time, frames);
                frames.pop();
            }
        }
        self.since = self.since.max(time);
    }
}
