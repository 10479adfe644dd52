//! Measures for how much of its target's time an event took no samples, and makes up for that.
//!
//! An event pauses while others have the counters (multiplexing), and when the kernel throttles it.
//! Each of its samples is then weighted as more than one period, so that it can still be compared
//! with other events.

use operf_profile::{HealthNote, Note, Pause, RecordingNote};
use operf_record::Throttled;

/// Counters are read one after another, so their times differ by a little even without a pause.
const LEAST_PAUSE_NS: u64 = 1_000_000;
/// A pause shorter than one part in this many changes no weight.
const NEGLIGIBLE: u64 = 100;

/// An event's times, added up over its threads and CPUs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EventTimes {
    /// For how long the target ran on the CPUs that have the event.
    pub due_ns: u64,
    /// For how much of `due_ns` the event had a counter, throttled or not.
    pub counted_ns: u64,
    /// For how long the target ran on other CPUs.
    pub elsewhere_ns: u64,
}

/// The pauses with one cause that no note has reported yet.
#[derive(Clone, Copy, Default)]
struct Backlog {
    paused_ns: u64,
    due_ns: u64,
    /// Notes begin with the first real pause. Each later interval has one, to keep the share right.
    has_begun: bool,
}

impl Backlog {
    /// Adds an interval, and returns a note on all that is unreported if one is called for.
    fn add(
        &mut self,
        event: &str,
        cause: Pause,
        paused_ns: u64,
        due_ns: u64,
    ) -> Option<HealthNote> {
        self.paused_ns += paused_ns;
        self.due_ns += due_ns;
        self.has_begun |= paused_ns > 0;
        if !self.has_begun || self.due_ns == 0 {
            return None;
        }
        Some(HealthNote::EventPaused {
            event: event.to_owned(),
            cause,
            paused_ns: std::mem::take(&mut self.paused_ns),
            due_ns: std::mem::take(&mut self.due_ns),
        })
    }
}

/// What is known of one event's pauses.
#[derive(Clone, Default)]
pub struct Coverage {
    /// The event's times when the recording began.
    first: EventTimes,
    /// The event's times when they were last accounted for.
    settled: EventTimes,
    throttling: Backlog,
    multiplexing: Backlog,
    other_cores: Backlog,
}

/// How to make up for an event's pauses in one interval.
pub struct Correction {
    /// How many periods each sample of the interval stands for.
    pub scale: f64,
    /// What to tell the reader.
    pub notes: Vec<HealthNote>,
}

impl Coverage {
    /// Begins with an event that already has these times.
    pub fn starting_at(times: EventTimes) -> Self {
        Self { first: times, settled: times, ..Self::default() }
    }

    /// Returns a note if the run ended without a counter, since no sample stands for that time.
    pub fn last_gap(&self, event: &str, now: EventTimes) -> Option<Note> {
        let event = event.to_owned();
        let paused_ns = now.due_ns.saturating_sub(self.settled.due_ns);
        let due_ns = now.due_ns.saturating_sub(self.first.due_ns);
        if paused_ns < LEAST_PAUSE_NS {
            return None;
        }
        let ever_had_counter = self.settled.counted_ns > self.first.counted_ns;
        Some(if ever_had_counter {
            HealthNote::EventPaused { event, cause: Pause::LostCounter, paused_ns, due_ns }.into()
        } else {
            RecordingNote::NoCounter { event }.into()
        })
    }

    /// Accounts for the time up to `now`, in which the event was `throttled`.
    /// `busy_share` is how much of its due time the CPUs were not idle, and so had events.
    ///
    /// An interval without a counter has no samples to stand for it, and becomes part of the next.
    pub fn advance(
        &mut self,
        event: &str,
        now: EventTimes,
        throttled: Throttled,
        busy_share: f64,
    ) -> Option<Correction> {
        let counted_ns = now.counted_ns.saturating_sub(self.settled.counted_ns);
        let due_ns = now.due_ns.saturating_sub(self.settled.due_ns).max(counted_ns);
        let elsewhere_ns = now.elsewhere_ns.saturating_sub(self.settled.elsewhere_ns);
        if counted_ns == 0 && due_ns > 0 {
            return None;
        }
        self.settled = now;
        let if_real = |pause_ns: u64| if pause_ns < LEAST_PAUSE_NS { 0 } else { pause_ns };
        let waiting_ns = if_real(due_ns - counted_ns);
        // Without the time that the samples took as a floor, an estimate that is a little too high
        // would leave next to none, and multiply their weight without bound.
        let of_due_time = |busy_ns: u64| (busy_ns as f64 / busy_share) as u64;
        let sampling_ns = of_due_time(throttled.sampling_ns).max(counted_ns / 1000);
        let throttled_ns =
            of_due_time(throttled.paused_ns).min(counted_ns.saturating_sub(sampling_ns));

        let elsewhere_due_ns = due_ns + elsewhere_ns;
        let notes = [
            self.throttling.add(event, Pause::Throttling, throttled_ns, due_ns),
            self.multiplexing.add(event, Pause::Multiplexing, waiting_ns, due_ns),
            self.other_cores.add(event, Pause::OtherCores, if_real(elsewhere_ns), elsewhere_due_ns),
        ];
        let paused_ns = waiting_ns + throttled_ns;
        let scale = if paused_ns > due_ns / NEGLIGIBLE {
            due_ns as f64 / (due_ns - paused_ns).max(1) as f64
        } else {
            1.0
        };
        Some(Correction { scale, notes: notes.into_iter().flatten().collect() })
    }
}

#[cfg(test)]
mod tests {
    use operf_profile::Outcome;

    use super::*;

    const MS: u64 = 1_000_000;

    fn times(due_ms: u64, counted_ms: u64) -> EventTimes {
        EventTimes { due_ns: due_ms * MS, counted_ns: counted_ms * MS, elsewhere_ns: 0 }
    }

    #[test]
    fn a_pause_scales_its_own_stretch_and_is_noted_as_a_share_of_the_whole_run() {
        let (mut coverage, mut outcome) = (Coverage::default(), Outcome::default());
        let mut scale_up_to = |due_ms, counted_ms| {
            let correction =
                coverage.advance("e", times(due_ms, counted_ms), Throttled::default(), 1.0)?;
            correction.notes.into_iter().for_each(|note| outcome.note(note.into()));
            Some(correction.scale)
        };
        let scales = [(100, 100), (200, 150), (300, 150), (400, 200), (500, 300)]
            .map(|(due_ms, counted_ms)| scale_up_to(due_ms, counted_ms));
        assert_eq!(scales, [Some(1.0), Some(2.0), None, Some(4.0), Some(1.0)]);
        let [note] = &outcome.notes[..] else { panic!("{:?}", outcome.notes) };
        assert!(note.to_string().contains("no counter for 40.0% of the time"), "{note}");
    }

    #[test]
    fn a_counter_that_never_comes_back_is_not_allowed_for_in_silence() {
        let mut coverage = Coverage::default();
        let words =
            |coverage: &Coverage| coverage.last_gap("e", times(800, 200)).unwrap().to_string();
        assert!(words(&coverage).contains("never got a counter"));
        coverage.advance("e", times(200, 200), Throttled::default(), 1.0);
        assert!(coverage.advance("e", times(800, 200), Throttled::default(), 1.0).is_none());
        assert!(words(&coverage).contains("the last 75.0% of the time"), "{}", words(&coverage));
    }

    #[test]
    fn throttling_on_a_machine_that_is_mostly_idle_counts_against_the_busy_time() {
        let throttled = Throttled { paused_ns: 500 * MS, sampling_ns: 400 * MS };
        let correction = Coverage::default().advance("e", times(8000, 8000), throttled, 0.125);
        assert_eq!(correction.unwrap().scale, 2.0);
    }

    #[test]
    fn pauses_that_seem_to_fill_a_stretch_leave_the_time_of_its_samples() {
        let throttled = Throttled { paused_ns: 11 * MS, sampling_ns: 5 * MS };
        let correction = Coverage::default().advance("e", times(10, 10), throttled, 1.0);
        assert_eq!(correction.unwrap().scale, 2.0);
    }
}
