//! The waits of threads that hooks in the scheduler follow, as `crates/walker/bpf/waits.h` reports them.
//!
//! Between two records a thread seems to run, but each record gives the sum of the short waits that
//! were skipped. That time is set aside until one of those waits is sampled, so totals stay exact.

use std::rc::Rc;

use operf_profile::{Address, Marker, MetricId, Timestamp};
use operf_wire::walked::{Occasion, WaitParts, Waits};
use operf_wire::{Sample, Word};
use rustc_hash::FxHashSet;

use super::timeline::{SkippedWaits, SwitchCount, Timeline};
use crate::source::sleepers::{Sleepers, SleepingStack};
use crate::{Context, Stack};

/// How a thread left its CPU.
#[derive(Clone, Copy, Debug)]
pub struct Departure {
    /// When it left.
    pub time: Timestamp,
    /// Its frame pointer in user mode. The hooks save that only for a wait that they did not
    /// report.
    pub frame_pointer: Address,
}

/// The kernel's table of the threads that it follows.
pub trait Departures {
    /// How the thread with this key left its CPU, or `None` if it is not known to be off the CPUs.
    fn of(&self, task: u64) -> Option<Departure>;
}

impl Timeline {
    /// Accounts for the time up to a record, and takes the skipped waits out of the running time.
    pub fn run_until(
        &mut self,
        context: &mut Context,
        metric: MetricId,
        time: Timestamp,
        waits: &Waits,
    ) {
        self.advance(context, metric, time);
        let first = || SkippedWaits { stated: waits.skipped, ..SkippedWaits::default() };
        let skipped = self.skipped.get_or_insert_with(first);
        let mut take_from_running = |sum: u64, stated: u64| {
            let more = sum.saturating_sub(stated).min(self.unsampled_ns);
            self.unsampled_ns -= more;
            more
        };
        let (sums, stated) = (waits.skipped, skipped.stated);
        skipped.uncounted.blocked_ns += take_from_running(sums.blocked_ns, stated.blocked_ns);
        skipped.uncounted.runnable_ns += take_from_running(sums.runnable_ns, stated.runnable_ns);
        skipped.task = waits.task;
        skipped.stated = sums;
        skipped.is_wait_examined = false;
    }

    /// Gives up to `most` of the time that was set aside to the stack of the latest sampled wait.
    pub fn count_skipped_waits(
        &mut self,
        context: &mut Context,
        metric: MetricId,
        most: WaitParts,
    ) {
        let Some(SkippedWaits { uncounted, last_wait, .. }) = &mut self.skipped else { return };
        for (marker, uncounted, most) in [
            (Marker::Blocked, &mut uncounted.blocked_ns, most.blocked_ns),
            (Marker::WaitingForCpu, &mut uncounted.runnable_ns, most.runnable_ns),
        ] {
            let time = most.min(*uncounted);
            *uncounted -= time;
            last_wait.frames.push(context.marker(marker));
            let start = Timestamp(self.since.0.saturating_sub(time));
            context.observe_time(metric, self.origin, start..self.since, &last_wait.frames);
            last_wait.frames.pop();
        }
    }

    /// Ends a wait at `time`, of which the last `runnable_ns` were for a CPU.
    fn return_by_key(
        &mut self,
        context: &mut Context,
        metric: MetricId,
        time: Timestamp,
        runnable_ns: u64,
    ) {
        // There is no absence yet if the wait was not announced, or that record was lost.
        self.absence.get_or_insert(Marker::Blocked);
        self.advance(context, metric, Timestamp(time.0.saturating_sub(runnable_ns)));
        self.absence = Some(Marker::WaitingForCpu);
        self.advance(context, metric, time);
        self.stopped_at.frames.clear();
        self.absence = None;
    }
}

/// Applies the records of the scheduler's hooks to the timelines of all threads.
pub struct SchedulerHooks {
    departures: Rc<dyn Departures>,
    /// The kernel's calls of the scheduler at which threads have left. It has only a handful.
    scheduler_calls: FxHashSet<Word>,
    /// The scheduler's call of our hook, once a stack has shown it next to one of
    /// `scheduler_calls`.
    hook_call: Option<Word>,
}

impl SchedulerHooks {
    pub fn new(departures: Rc<dyn Departures>) -> Self {
        Self { departures, scheduler_calls: FxHashSet::default(), hook_call: None }
    }

    /// Takes the record of a thread that leaves a CPU, or is back on one.
    pub fn follow(
        &mut self,
        timeline: &mut Timeline,
        context: &mut Context,
        metric: MetricId,
        sample: &Sample<'_>,
        waits: &Waits,
    ) {
        let WaitParts { blocked_ns, runnable_ns } = waits.wait;
        let is_whole_wait = matches!(waits.occasion, Occasion::Back | Occasion::BackFromLongWait);
        let wait_ns = if is_whole_wait { blocked_ns.saturating_add(runnable_ns) } else { 0 };
        timeline.run_until(
            context,
            metric,
            Timestamp(sample.time.0.saturating_sub(wait_ns)),
            waits,
        );
        match waits.occasion {
            Occasion::Running | Occasion::Exiting => {}
            Occasion::Leaving => {
                self.scheduler_calls.insert(sample.ip.0.to_ne_bytes());
                context.take_sample(sample, true, &mut timeline.stopped_at);
                timeline.absence = Some(Marker::Blocked);
            }
            Occasion::Back => timeline.return_by_key(context, metric, sample.time, runnable_ns),
            Occasion::BackFromLongWait => {
                self.take_stack(context, sample, &mut timeline.stopped_at);
                timeline.absence = Some(Marker::Blocked);
                timeline.return_by_key(context, metric, sample.time, runnable_ns);
            }
            Occasion::BackFromShortWait => {
                timeline.absence = None;
                if let Some(skipped) = &mut timeline.skipped {
                    self.take_stack(context, sample, &mut skipped.last_wait);
                }
                timeline.count_skipped_waits(context, metric, waits.wait);
            }
        }
        timeline.origin.cpu = sample.cpu;
    }

    /// Unwinds the stack of a thread that is back on a CPU. Without the hook's own frames, that is
    /// the stack with which it left.
    fn take_stack(&mut self, context: &mut Context, sample: &Sample<'_>, stack: &mut Stack) {
        let chain = sample.kernel_chain;
        let is_boundary = |pair: &[Word]| {
            Some(pair[0]) == self.hook_call || self.scheduler_calls.contains(&pair[1])
        };
        let Some(depth) = chain.windows(2).position(is_boundary) else {
            return context.take_sample(sample, true, stack);
        };
        self.hook_call = Some(chain[depth]);
        let kernel_chain = &chain[depth + 1..];
        let ip = Address(u64::from_ne_bytes(kernel_chain[0]));
        context.take_sample(&Sample { ip, kernel_chain, ..*sample }, true, stack);
    }

    /// Looks at a thread that has had no record since before `time`. If it left its CPU unannounced, or
    /// was only preempted, no record will say so until it is back.
    pub fn look_at(
        &self,
        timeline: &mut Timeline,
        context: &mut Context,
        metric: MetricId,
        sleepers: &mut dyn Sleepers,
        time: Timestamp,
    ) {
        let Some(skipped) = timeline.skipped.as_mut().filter(|it| !it.is_wait_examined) else {
            return;
        };
        let Some(departure) = self.departures.of(skipped.task).filter(|it| it.time < time) else {
            return;
        };
        skipped.is_wait_examined = true;
        if timeline.absence.is_none() {
            timeline.advance(context, metric, departure.time);
            if let Some(stack) = sleepers.stack(timeline.origin.tid) {
                let stack = SleepingStack { frame_pointer: Some(departure.frame_pointer), ..stack };
                stack.unwind(context, timeline.origin, timeline.since, &mut timeline.stopped_at);
            }
        }
        let switches = sleepers.switches_if_asleep(timeline.origin.tid);
        // It may have woken meanwhile, and then all that we saw was of another moment.
        let is_same_wait = timeline
            .skipped
            .as_ref()
            .and_then(|it| self.departures.of(it.task))
            .is_some_and(|now| now.time == departure.time);
        if !is_same_wait && timeline.absence.is_none() {
            return timeline.stopped_at.frames.clear();
        }
        timeline.switches = switches.map(|count| SwitchCount { count, counted_at: sleepers.now() });
        let is_runnable = switches.is_none() && is_same_wait;
        timeline.absence = Some(if is_runnable { Marker::WaitingForCpu } else { Marker::Blocked });
    }
}
