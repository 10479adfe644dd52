//! Compares the samples received with the kernel's own counts and times, and notes what is missing.

use std::time::{Duration, Instant};

use operf_events::Kind;
use operf_kernel::Abilities;
use operf_profile::{Id, MetricId, Rate, RecordingNote};
use operf_record::{Feed, Recorder};
use operf_sys::{busy_time_of_all_cpus, cpus, scheduler_tick};

use crate::Plan;
use crate::coverage::{Coverage, EventTimes};
use crate::open_events::OpenEvents;

/// A slow reading of the counters puts off the next by this multiple of its cost. With thousands of
/// threads that skips some windows, which keep the weights of the window before.
const TIME_PER_READING: u32 = 1000;
/// A reading quicker than this puts off nothing, since we may only have been preempted.
const QUICK_READING: Duration = Duration::from_millis(5);

/// Keeps track of how much each event of a recording has missed.
pub struct Accounts {
    /// One for each planned event.
    coverages: Vec<Coverage>,
    /// The events' times at the last reading.
    times: Vec<EventTimes>,
    next_reading: Instant,
    /// Set if the events also see idle CPUs.
    last_busy_time: Option<BusyTime>,
}

/// The time that all CPUs together had spent busy at some moment.
#[derive(Clone, Copy)]
struct BusyTime {
    at: Instant,
    total: Duration,
}

impl Accounts {
    /// Takes the first reading. Call it when the events have just been enabled, or wait for an exec.
    pub fn open(plan: &Plan, opened: &OpenEvents, sees_idle_cpus: bool) -> Self {
        let now = Instant::now();
        let times = opened.times(plan);
        let busy_time = if sees_idle_cpus { busy_time_of_all_cpus() } else { None };
        Self {
            coverages: times.iter().copied().map(Coverage::starting_at).collect(),
            times,
            next_reading: now,
            last_busy_time: busy_time.map(|total| BusyTime { at: now, total }),
        }
    }

    /// Accounts for the pauses of the window that is about to end, if that is affordable.
    pub fn update(
        &mut self,
        plan: &Plan,
        opened: &OpenEvents,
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
        opened: &OpenEvents,
        feed: &mut Feed,
        recorder: &mut Recorder,
    ) {
        let throttled = feed.throttling.take(scheduler_tick());
        let busy_share = self.busy_share();
        self.times = opened.times(plan);
        for (index, planned) in plan.events.iter().enumerate() {
            // Wall-clock time comes from context switches, and does not depend on the clock's samples.
            if planned.is_wall_clock {
                continue;
            }
            let alike = throttled
                .iter()
                .filter(|(other, _)| are_throttled_together(plan, index, other.index()));
            let longest = alike.map(|(_, &throttled)| throttled).max().unwrap_or_default();
            // The clock fires on an idle CPU too.
            let busy_share = if planned.event.kind.needs_pmu() { busy_share } else { 1.0 };
            let coverage = &mut self.coverages[index];
            if let Some(correction) =
                coverage.advance(&planned.event.name, self.times[index], longest, busy_share)
            {
                recorder.scale_weights(MetricId::from_index(index), correction.scale);
                for note in correction.notes {
                    recorder.note(note);
                }
            }
        }
    }

    /// The share of the time since the last call for which the CPUs that we see were busy.
    fn busy_share(&mut self) -> f64 {
        let Some(before) = self.last_busy_time else { return 1.0 };
        let Some(total) = busy_time_of_all_cpus() else { return 1.0 };
        let cpus = cpus::online().map_or(1, |cpus| cpus.len().max(1));
        self.last_busy_time = Some(BusyTime { at: Instant::now(), total });
        let busy = total.saturating_sub(before.total);
        let share = busy.div_duration_f64(before.at.elapsed()) / cpus as f64;
        // An event that was throttled had at least a part of one CPU busy.
        share.clamp(0.01 / cpus as f64, 1.0)
    }

    /// Notes what the whole run lacks, once the events are off and the rings are empty.
    /// `lost_walks` counts the samples that BPF programs lost, which no sampling event knows of.
    pub fn settle(
        &self,
        plan: &Plan,
        opened: &OpenEvents,
        lost_walks: u64,
        recorder: &mut Recorder,
    ) {
        let mut lost = lost_walks;
        for (index, (planned, &times)) in plan.events.iter().zip(&self.times).enumerate() {
            let name = &planned.event.name;
            let total = opened.total(index);
            lost += total.lost;
            if !planned.is_wall_clock
                && let Some(note) = self.coverages[index].last_gap(name, times)
            {
                recorder.note(note);
            }
            let measures_time = matches!(planned.event.kind, Kind::Clock | Kind::Cycles);
            if let Rate::Period(period) = planned.rate
                && measures_time
                && !opened.is_per_cpu
                && !planned.is_wall_clock
            {
                let expected = total.value / period;
                let taken =
                    recorder.samples_of(MetricId::from_index(index)) + total.lost + lost_walks;
                if let Some(percent) =
                    missed_by_short_tasks(expected, taken, recorder.exited_threads())
                {
                    recorder.note(RecordingNote::ShortTasks { event: name.clone(), percent });
                }
            }
        }
        // A ring reports a loss only with its next record, which may never have come.
        let reported = recorder.outcome().losses;
        let losses = recorder.losses();
        losses.samples += lost.saturating_sub(reported.samples);
        losses.sideband += opened.lost_sideband().saturating_sub(reported.sideband);
    }
}

/// The percentage of the `expected` samples that was never taken, if it is large and tasks that
/// exited before the end of a period can explain it.
fn missed_by_short_tasks(expected: u64, taken: u64, exited_threads: u64) -> Option<u64> {
    const FEWEST_MISSING: u64 = 50;
    let missing = expected.saturating_sub(taken);
    let is_large = missing >= FEWEST_MISSING && missing * 10 > expected;
    // Each task can leave up to a period unsampled on each CPU, so a few explain nothing.
    let is_explained = exited_threads >= missing / 2;
    (is_large && is_explained).then(|| missing * 100 / expected)
}

fn are_throttled_together(plan: &Plan, one: usize, other: usize) -> bool {
    let group_of = |index: usize| plan.events[index].event.group;
    let share_a_group = group_of(one).is_some() && group_of(one) == group_of(other);
    one == other || share_a_group && Abilities::get().throttles_whole_groups
}
