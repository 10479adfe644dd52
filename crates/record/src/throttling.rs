//! Measures for how long the kernel has throttled each event.
//!
//! An event that interrupts too often within one timer tick is paused until the next tick, and the
//! kernel writes a record at both ends of the *pause*. A *burst* is the time in between, in which
//! the event samples.

use std::time::Duration;

use operf_profile::{MetricId, Timestamp};
use operf_wire::Throttle;
use rustc_hash::FxHashMap;

/// For how long an event was paused, and for how long it sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Throttled {
    /// The paused time. It is an estimate, too high where threads lose their CPU during pauses.
    pub paused_ns: u64,
    /// The least time for which the event must have sampled, to be paused that often.
    pub sampling_ns: u64,
}

/// The throttled time of each metric, and the pauses that have yet to end.
#[derive(Debug, Default)]
pub struct Throttling {
    /// When each open pause began, by stream id, which tells the inherited copies of an event
    /// apart.
    paused_since: FxHashMap<u64, Timestamp>,
    /// When each open burst began, by stream id.
    resumed_at: FxHashMap<u64, Timestamp>,
    /// The lengths in nanoseconds of the pauses that have ended.
    pauses: FxHashMap<MetricId, Vec<u64>>,
    /// The shortest time from the end of a pause to the next.
    shortest_bursts: FxHashMap<MetricId, u64>,
    latest: Timestamp,
}

impl Throttling {
    pub(crate) fn add(&mut self, metric: MetricId, throttle: Throttle) {
        let Throttle { stream_id, time, is_over, .. } = throttle;
        self.latest = time;
        if is_over {
            self.resumed_at.insert(stream_id, time);
            if let Some(start) = self.paused_since.remove(&stream_id) {
                self.pauses.entry(metric).or_default().push(time.nanoseconds_since(start));
            }
        } else {
            self.paused_since.insert(stream_id, time);
            if let Some(start) = self.resumed_at.remove(&stream_id) {
                let shortest = self.shortest_bursts.entry(metric).or_insert(u64::MAX);
                *shortest = time.nanoseconds_since(start).min(*shortest);
            }
        }
    }

    /// The pauses that have ended since the last call, by metric.
    pub fn take(&mut self, tick: Duration) -> FxHashMap<MetricId, Throttled> {
        let tick_ns = tick.as_nanos() as u64;
        // A thread that exits leaves no record of the end of its pause, or of its burst.
        for starts in [&mut self.paused_since, &mut self.resumed_at] {
            starts.retain(|_, start| self.latest.nanoseconds_since(*start) <= tick_ns);
        }
        let sum = |(metric, lengths): (MetricId, Vec<u64>)| {
            let paused_ns = time_on_cpu(&lengths, tick_ns);
            // A burst that leads to a pause lies within one tick.
            let burst_ns = self.shortest_bursts.get(&metric).filter(|&&length| length <= tick_ns);
            let sampling_ns = burst_ns.map_or(paused_ns, |length| length * lengths.len() as u64);
            (metric, Throttled { paused_ns, sampling_ns })
        };
        self.pauses.drain().map(sum).collect()
    }
}

/// A pause ends at the next tick, but the kernel says so only once its thread runs again. So one
/// that seems longer than a tick includes time off the CPU, and is taken to have been like the
/// others.
fn time_on_cpu(lengths: &[u64], tick_ns: u64) -> u64 {
    let whole = lengths.iter().filter(|&&length| length <= tick_ns);
    let mean = whole.clone().sum::<u64>().checked_div(whole.count() as u64);
    mean.unwrap_or(tick_ns / 2) * lengths.len() as u64
}

#[cfg(test)]
mod tests {
    use super::time_on_cpu;

    #[test]
    fn time_off_the_cpu_is_not_taken_for_throttled_time() {
        assert_eq!(time_on_cpu(&[1000, 3000], 4000), 4000);
        assert_eq!(time_on_cpu(&[1000, 900_000, 1000], 4000), 3000);
    }
}
