//! Compares the samples that came with the kernel's own counts and times, and says what is missing.

use std::time::{Duration, Instant};

use operf_events::Kind;
use operf_kernel::Abilities;
use operf_profile::{Id, MetricId, Rate, RecordingNote};
use operf_record::{Feed, Recorder};
use operf_sys::{busy_time_of_all_cpus, cpus, scheduler_tick};

use crate::Plan;
use crate::coverage::{Coverage, Times};
use crate::opened::Opened;

/// Reading the counters may take one part in this many of the time. With thousands of threads that
/// is not enough for each window, and those between keep the weights of the one before.
const TIME_PER_READING: u32 = 1000;
/// A reading that was only preempted should not put off the next for long.
const QUICK_READING: Duration = Duration::from_millis(5);

/// The accounts of a recording's events.
pub struct Accounts {
    coverages: Vec<Coverage>,
    /// The events' times at the last reading.
    times: Vec<Times>,
    next_reading: Instant,
    /// If the events see idle CPUs too: when the last reading was, and the CPUs' busy time by then.
    idle_cpus: Option<(Instant, Duration)>,
}

impl Accounts {
    /// Begins now, when the events have just been switched on or wait for an exec.
    pub fn open(plan: &Plan, opened: &Opened, sees_idle_cpus: bool) -> Self {
        let now = Instant::now();
        let times = opened.times(plan);
        Self {
            coverages: times.iter().copied().map(Coverage::starting_at).collect(),
            times,
            next_reading: now,
            idle_cpus: sees_idle_cpus.then(busy_time_of_all_cpus).flatten().map(|busy| (now, busy)),
        }
    }

    /// Accounts for the pauses of the window that is about to end, if that is affordable.
    pub fn update(
        &mut self,
        plan: &Plan,
        opened: &Opened,
        feed: &mut Feed,
        recorder: &mut Recorder,
    ) {
        let start = Instant::now();
        if start >= self.next_reading {
            self.account_for_pauses(plan, opened, feed, recorder);
            let cost = start.elapsed();
            if cost > QUICK_READING {
                self.next_reading = start + cost * TIME_PER_READING;
            }
        }
    }

    /// Accounts for the pauses since the last reading. Call it while the events are still on.
    pub fn account_for_pauses(
        &mut self,
        plan: &Plan,
        opened: &Opened,
        feed: &mut Feed,
        recorder: &mut Recorder,
    ) {
        let throttled = feed.throttling.take(scheduler_tick());
        let busy_share = self.busy_share();
        self.times = opened.times(plan);
        let events = plan.events.iter().zip(self.times.iter().copied()).zip(&mut self.coverages);
        // The wall clock's time comes from context switches, and does not depend on its samples.
        for (index, ((planned, times), coverage)) in events.enumerate() {
            let metric = MetricId::from_index(index);
            let alike = throttled
                .iter()
                .filter(|(other, _)| are_throttled_together(plan, index, other.index()));
            let longest = alike.map(|(_, &throttled)| throttled).max().unwrap_or_default();
            // The clock fires on an idle CPU too.
            let busy_share = if planned.event.kind.needs_pmu() { busy_share } else { 1.0 };
            if !planned.is_wall_clock
                && let Some(stretch) =
                    coverage.advance(&planned.event.name, times, longest, busy_share)
            {
                recorder.scale_weights(metric, stretch.scale);
                stretch.notes.into_iter().for_each(|note| recorder.note(note));
            }
        }
    }

    /// For how much of the time since the last call the CPUs that we see were busy.
    fn busy_share(&mut self) -> f64 {
        let Some(((since, busy_before), busy)) =
            self.idle_cpus.and_then(|it| Some((it, busy_time_of_all_cpus()?)))
        else {
            return 1.0;
        };
        let cpus = cpus::online().map_or(1, |cpus| cpus.len().max(1));
        self.idle_cpus = Some((Instant::now(), busy));
        let share =
            busy.saturating_sub(busy_before).div_duration_f64(since.elapsed()) / cpus as f64;
        // An event that was throttled had at least a part of one CPU busy.
        share.clamp(0.01 / cpus as f64, 1.0)
    }

    /// Notes what the whole run lacks, once the events are off and the rings are empty.
    /// The samples that were walked in the kernel and lost count apart from those of their events.
    pub fn settle(&self, plan: &Plan, opened: &Opened, lost_walks: u64, recorder: &mut Recorder) {
        let mut lost = lost_walks;
        for (index, (planned, &times)) in plan.events.iter().zip(&self.times).enumerate() {
            let (name, total) = (&planned.event.name, opened.total(index));
            lost += total.lost;
            if !planned.is_wall_clock
                && let Some(note) = self.coverages[index].last_gap(name, times)
            {
                recorder.note(note);
            }
            let (Rate::Period(period), Kind::Clock | Kind::Cycles, false) =
                (planned.rate, planned.event.kind, opened.is_per_cpu || planned.is_wall_clock)
            else {
                continue;
            };
            let due = total.value / period;
            let missing = due.saturating_sub(
                recorder.samples_of(MetricId::from_index(index)) + total.lost + lost_walks,
            );
            // Each task can leave up to a period unsampled on each CPU, so a few explain nothing.
            let is_explained = recorder.exited_threads() >= missing / 2;
            if missing >= 50 && missing * 10 > due && is_explained {
                let percent = missing * 100 / due;
                recorder.note(RecordingNote::ShortTasks { event: name.clone(), percent });
            }
        }
        // A ring reports a loss only with its next record, which may never have come.
        let reported = recorder.outcome().losses;
        let losses = recorder.losses();
        losses.samples += lost.saturating_sub(reported.samples);
        losses.sideband += opened.lost_sideband().saturating_sub(reported.sideband);
    }
}

fn are_throttled_together(plan: &Plan, one: usize, other: usize) -> bool {
    let group_of = |index: usize| plan.events[index].event.group;
    let share_a_group = group_of(one).is_some() && group_of(one) == group_of(other);
    one == other || share_a_group && Abilities::get().throttles_whole_groups
}
