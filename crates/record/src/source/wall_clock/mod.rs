//! Accounts for all of each thread's time, on a CPU and off it.
//!
//! The kernel says when a thread leaves a CPU and when it returns, and takes a sample as it leaves.
//! Time off goes under that sample's stack. Time on goes to the next sample of the clock, so the
//! weights add up to the elapsed time exactly, however the samples fall.
//!
//! With BPF hooks in the scheduler, the kernel reports only some of the waits. See [`hooked`].
//!
//! When a ring overflows, the threads that were last on its CPU may have done anything. But the
//! kernel counts each thread's switches too. One that is asleep with the count that we expect has
//! not stirred, and keeps its stack. For another that is asleep, only the gap is `[unsampled]`.

mod hooked;
mod timeline;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use operf_profile::{Marker, MetricId, Pid, RecordingNote, Tally, Tid, Timestamp};
use operf_wire::walked::{Occasion, WaitParts};
use operf_wire::{Sample, Sideband, Switch};
use rustc_hash::FxHashMap;

use super::{News, Sleepers, Source};
use crate::{CodeId, Context, Origin, Stack};
use hooked::SchedulerHooks;
pub use hooked::{Departure, Departures};
use timeline::{SwitchCount, Timeline};

/// Looking at a thread takes about 20 µs, and a ring that has overflowed leaves little time for that.
const LOOKS_AT_A_TIME: usize = 200;
const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// The most threads that are looked at when the run ends.
const LAST_LOOKS: usize = 10_000;
/// With hooks, a wait is counted as it goes only once it is this old.
const COUNTING_DELAY: Duration = Duration::from_secs(1);
/// Running time without a stack gets a note if it is more than this share of all running time, and
/// more than this long.
const NOTABLE_UNSAMPLED_SHARE: f64 = 0.1;
const NOTABLE_UNSAMPLED_NS: u64 = 20_000_000;

/// The source of elapsed time.
pub struct WallClock {
    metric: MetricId,
    sleepers: Box<dyn Sleepers>,
    /// Set if hooks in the scheduler take the place of the records of switches.
    hooked: Option<SchedulerHooks>,
    threads: FxHashMap<Tid, Timeline>,
    /// The threads whose records may have been lost, and when to look at the next of them.
    doubts: VecDeque<Tid>,
    next_look: Timestamp,
    /// The running time that got a stack, and that which did not.
    sampled_ns: u64,
    unsampled_ns: u64,
}

impl WallClock {
    /// The source of `metric`. Its samples with a period of 0 are those of threads that leave a CPU.
    pub fn new(metric: MetricId, sleepers: Box<dyn Sleepers>) -> Self {
        Self {
            metric,
            sleepers,
            hooked: None,
            threads: FxHashMap::default(),
            doubts: VecDeque::new(),
            next_look: Timestamp::default(),
            sampled_ns: 0,
            unsampled_ns: 0,
        }
    }

    /// Makes the source follow the hooks in the scheduler, if `departures` is set.
    pub fn with_hooks(self, departures: Option<Rc<dyn Departures>>) -> Self {
        Self { hooked: departures.map(SchedulerHooks::new), ..self }
    }

    /// A thread's timeline. The idle task has none, nor has a thread that has exited.
    fn timeline(
        &mut self,
        context: &mut Context,
        origin: Origin,
        time: Timestamp,
    ) -> Option<&mut Timeline> {
        let is_thread = !matches!(origin.tid, Tid(0 | u32::MAX));
        if !self.threads.contains_key(&origin.tid) && (!is_thread || context.has_exited(origin)) {
            return None;
        }
        Some(self.threads.entry(origin.tid).or_insert_with(|| Timeline::new(origin, time, None)))
    }

    fn switch(&mut self, context: &mut Context, switch: Switch, cpu: u32, time: Timestamp) {
        let metric = self.metric;
        let origin = Origin { pid: switch.pid, tid: switch.tid, cpu };
        let Some(timeline) = self.timeline(context, origin, time) else { return };
        if switch.absence.is_none() && timeline.absence.is_none() {
            // We never heard of it leaving, so we cannot tell when it did.
            timeline.absence = Some(Marker::Unsampled);
        }
        timeline.advance(context, metric, time);
        match (switch.absence, &mut timeline.switches) {
            (None, _) => timeline.stopped_at.frames.clear(),
            (Some(_), Some(switches)) if time > switches.counted_at => switches.count += 1,
            _ => {}
        }
        timeline.origin.cpu = cpu;
        timeline.absence = switch.absence;
    }

    /// Starts and ends timelines at a fork, an exec or an exit.
    fn follow(&mut self, context: &mut Context, sideband: &Sideband<'_>, time: Timestamp) {
        match *sideband {
            Sideband::Named { pid: Pid(0), .. } | Sideband::Forked { pid: Pid(0), .. } => {}
            Sideband::Named { pid, tid, is_exec: true, .. } => {
                let before = self.threads.get(&tid);
                let switches = before.and_then(|timeline| timeline.switches);
                let skipped = before.and_then(|it| Some(it.skipped.as_ref()?.continuation()));
                // A thread other than the main one takes over the process's id at exec.
                for other in context.threads_of(pid).into_iter().chain([tid]) {
                    self.end_timeline(context, other, time);
                }
                let timeline = Timeline::new(Origin { pid, tid, cpu: 0 }, time, None);
                self.threads.insert(tid, Timeline { switches, skipped, ..timeline });
            }
            Sideband::Forked { pid, tid, parent_tid, .. } => {
                self.end_timeline(context, tid, time);
                // The hooks report a first run only if they know the parent.
                let is_start_reported = self.hooked.is_none()
                    || self.threads.get(&parent_tid).is_some_and(|it| it.skipped.is_some());
                let absence = is_start_reported.then_some(Marker::WaitingForCpu);
                let timeline = Timeline::new(Origin { pid, tid, cpu: 0 }, time, absence);
                let switches = Some(SwitchCount { count: 0, counted_at: Timestamp(0) });
                self.threads.insert(tid, Timeline { switches, ..timeline });
            }
            Sideband::Exited { tid, .. } => self.end_timeline(context, tid, time),
            _ => {}
        }
    }

    /// Counts all that is left of a thread's time.
    fn end_timeline(&mut self, context: &mut Context, tid: Tid, time: Timestamp) {
        let Some(mut timeline) = self.threads.remove(&tid) else { return };
        timeline.advance(context, self.metric, time);
        let all = WaitParts { blocked_ns: u64::MAX, runnable_ns: u64::MAX };
        timeline.count_skipped_waits(context, self.metric, all);
        let Timeline { origin, since, mut seen_at, unsampled_ns: weight, .. } = timeline;
        if weight == 0 {
            return;
        }
        // A thread that ran for less than a period may never have been seen running.
        if seen_at.frames.is_empty() {
            self.unsampled_ns = self.unsampled_ns.saturating_add(weight);
            seen_at.frames.push(context.marker(Marker::Unsampled));
        }
        let stack = Stack { has_jit_frames: false, ..seen_at };
        context.observe(self.metric, origin, since, &stack, Tally { count: 1, weight });
    }

    /// Starts the timelines of the threads that are asleep, since one that never wakes gives no record.
    fn attach(&mut self, context: &mut Context, pid: Pid, time: Timestamp) {
        for tid in context.threads_of(pid) {
            if let Some(switches) = self.sleepers.switches_if_asleep(tid) {
                let mut timeline = Timeline::new(Origin { pid, tid, cpu: 0 }, time, None);
                timeline.find_asleep(switches, &mut *self.sleepers, context);
                self.threads.insert(tid, timeline);
            }
        }
    }

    /// Puts the threads in doubt that were last on a CPU whose ring has overflowed.
    fn doubt_threads_of(&mut self, context: &mut Context, cpu: u32, time: Timestamp) {
        let on_cpu = self.threads.values_mut().filter(|timeline| timeline.origin.cpu == cpu);
        for timeline in on_cpu.filter(|timeline| !timeline.is_in_doubt) {
            timeline.advance(context, self.metric, time);
            if timeline.absence != Some(Marker::Blocked) {
                timeline.lose_track();
            }
            timeline.is_in_doubt = true;
            self.doubts.push_back(timeline.origin.tid);
        }
        // Threads that switch all the time would otherwise queue up faster than we look.
        if self.doubts.len() > 2 * self.threads.len() {
            let mut is_queued = rustc_hash::FxHashSet::default();
            self.doubts.retain(|&tid| is_queued.insert(tid));
        }
    }

    /// Looks at the threads for which the hooks have sent no record since before `time`.
    fn look_at_silent_threads(&mut self, context: &mut Context, time: Timestamp) {
        let Some(hooked) = &self.hooked else { return };
        let silent = self.threads.values_mut().filter(|it| it.since < time && !it.is_in_doubt);
        for timeline in silent {
            hooked.look_at(timeline, context, self.metric, &mut *self.sleepers, time);
        }
    }

    /// Looks at up to `most` of the threads in doubt. No ring has been full since `time`.
    fn settle_doubts(&mut self, context: &mut Context, time: Timestamp, most: usize) {
        for tid in self.doubts.drain(..most.min(self.doubts.len())) {
            let Some(timeline) = self.threads.get_mut(&tid).filter(|it| it.is_in_doubt) else {
                continue;
            };
            let expected = timeline.switches.filter(|_| timeline.absence == Some(Marker::Blocked));
            match self.sleepers.switches_if_asleep(tid) {
                None => timeline.lose_track(),
                Some(count) if expected.is_some_and(|expected| expected.count == count) => {
                    timeline.is_in_doubt = false;
                }
                Some(count) => {
                    timeline.advance(context, self.metric, time);
                    timeline.find_asleep(count, &mut *self.sleepers, context);
                }
            }
        }
    }
}

impl Source for WallClock {
    fn take_sample(&mut self, context: &mut Context, sample: &Sample<'_>) {
        let metric = self.metric;
        let waits = sample.walked.and_then(|walked| walked.waits);
        // Only a record of our perf events may start a timeline. The exec of a set-user-ID program
        // ends those events but not the hooks, and no sideband record would then tell of the
        // thread's exit.
        if waits.is_none_or(|it| matches!(it.occasion, Occasion::Running | Occasion::Leaving)) {
            self.timeline(context, sample.into(), sample.time);
        }
        let Some(timeline) = self.threads.get_mut(&sample.tid) else { return };
        if let Some((hooked, waits)) = self.hooked.as_mut().zip(waits) {
            if waits.occasion != Occasion::Running {
                return hooked.follow(timeline, context, metric, sample, &waits);
            }
            timeline.run_until(context, metric, sample.time, &waits);
        }
        timeline.advance(context, metric, sample.time);
        timeline.origin.cpu = sample.cpu;
        timeline.absence = None;
        if sample.period == 0 {
            // The thread is leaving its CPU.
            return context.take_sample(sample, true, &mut timeline.stopped_at);
        }
        timeline.stopped_at.frames.clear();
        context.take_sample(sample, true, &mut timeline.seen_at);
        let weight = std::mem::take(&mut timeline.unsampled_ns);
        context.observe(
            metric,
            sample.into(),
            sample.time,
            &timeline.seen_at,
            Tally { count: 1, weight },
        );
        self.sampled_ns = self.sampled_ns.saturating_add(weight);
    }

    fn hear(&mut self, context: &mut Context, news: &News<'_>) {
        match *news {
            News::Sideband { time, sideband } => self.follow(context, sideband, time),
            News::Switch { time, cpu, switch } => self.switch(context, switch, cpu, time),
            News::Attached { time, pid } => self.attach(context, pid, time),
            News::RingOverflowed { time, cpu } => self.doubt_threads_of(context, cpu, time),
            News::Drained { time } if time >= self.next_look && !self.doubts.is_empty() => {
                self.settle_doubts(context, time, LOOKS_AT_A_TIME);
                self.next_look = time.plus(PAUSE_BETWEEN_LOOKS);
            }
            News::Drained { .. } | News::Heap { .. } => {}
        }
    }

    /// Counts the time of the threads that are off the CPUs, so that a long sleep is saved as it goes.
    fn catch_up(&mut self, context: &mut Context, now: Timestamp) {
        // Quiet rings are drained only once a second, and then there is time for more.
        self.settle_doubts(context, now, 10 * LOOKS_AT_A_TIME);
        // The hooks say only afterwards which part of a wait was for a CPU.
        let now = match self.hooked {
            Some(_) => Timestamp(now.0.saturating_sub(COUNTING_DELAY.as_nanos() as u64)),
            None => now,
        };
        self.look_at_silent_threads(context, now);
        let is_away =
            |timeline: &&mut Timeline| timeline.absence.is_some() && !timeline.is_in_doubt;
        for timeline in self.threads.values_mut().filter(is_away) {
            timeline.advance(context, self.metric, now);
        }
    }

    fn finish(&mut self, context: &mut Context, now: Timestamp) {
        self.settle_doubts(context, now, LAST_LOOKS);
        self.look_at_silent_threads(context, now);
        for tid in Vec::from_iter(self.threads.keys().copied()) {
            self.end_timeline(context, tid, now);
        }
        let share = self.unsampled_ns as f64 / (self.sampled_ns as f64 + self.unsampled_ns as f64);
        if share > NOTABLE_UNSAMPLED_SHARE && self.unsampled_ns > NOTABLE_UNSAMPLED_NS {
            context.note(RecordingNote::UnsampledRunningTime {
                percent: (share * 100.0).round() as u64,
            });
        }
    }

    fn visit_held_code(&self, visit: &mut dyn FnMut(CodeId)) {
        let stacks = self.threads.values().flat_map(|it| [&it.stopped_at, &it.seen_at]);
        let skipped = self.threads.values().filter_map(|it| Some(&it.skipped.as_ref()?.last_wait));
        stacks.chain(skipped).flat_map(|stack| &stack.frames).copied().for_each(visit);
    }
}
