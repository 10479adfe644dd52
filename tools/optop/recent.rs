//! The samples of the recent past.
//!
//! Old samples fade by being dropped at random, not by being scaled down. What is left is then an
//! ordinary profile, which can be saved as it is shown, and what has faded takes no memory.

use std::time::Duration;

use operf_profile::{
    Outcome, Profile, Query, Reach, RecordingNote, Run, RunState, RunTime, SegmentSum, SeriesSum,
    Tally, Update,
};

use crate::flags::Flags;

/// A frame holds several copies of the stacks, and trees that are made of them.
const COPIES_OF_STACKS: usize = 8;
/// The least memory for a frame's samples. The names of an ordinary program take about half of this.
const SMALLEST_BUDGET: usize = 2 << 20;

/// One frame's samples.
#[derive(Default)]
pub struct Snapshot {
    /// The samples. The profile's one run has the outcome since the start.
    pub profile: Profile,
    /// The rate since the frame before, over all events.
    pub samples_per_second: f64,
}

/// The samples that have not yet faded.
pub struct Recent {
    run: Run,
    delay: RunTime,
    half_life: Duration,
    /// The bytes that the samples of a frame may take.
    budget: usize,
    segment: SegmentSum,
    /// What is left of earlier segments.
    older: Profile,
    at_last_frame: Outcome,
    random: fastrand::Rng,
}

fn new_segment() -> SegmentSum {
    SegmentSum::new(Query::default(), RunTime::default())
}

impl Recent {
    pub fn new(mut run: Run, flags: &Flags) -> Self {
        run.outcome.state = RunState::Finished;
        Self {
            run,
            delay: flags.delay.into(),
            half_life: flags.half_life,
            budget: (flags.memory_bytes() / COPIES_OF_STACKS).max(SMALLEST_BUDGET),
            segment: new_segment(),
            older: Profile::default(),
            at_last_frame: Outcome::default(),
            random: fastrand::Rng::with_seed(0),
        }
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Takes an update, and gives the frame if one is due.
    pub fn add(&mut self, update: Update, is_last: bool) -> Option<Snapshot> {
        let ends_segment = update.ends_segment;
        self.run.outcome.add(&update.window);
        self.segment.apply(update);
        if ends_segment {
            self.older = self.samples();
            self.segment = new_segment();
        }
        let frames = |outcome: &Outcome| outcome.duration_ns / self.delay.0;
        (is_last || frames(&self.run.outcome) > frames(&self.at_last_frame)).then(|| self.frame())
    }

    /// Forgets every sample so far.
    pub fn clear(&mut self) {
        self.fade(0.0);
    }

    /// All that has not faded. Past the budget, the stacks of the present segment are pruned.
    fn samples(&mut self) -> Profile {
        let mut sum = SeriesSum::new(self.budget);
        sum.add(self.older.without_unused_rows().into(), Reach::Callers);
        sum.add(self.segment.snapshot(), Reach::Callers);
        let mut samples = sum.finish();
        if !std::mem::take(&mut samples.notes).is_empty() {
            self.run.outcome.note(RecordingNote::RecentStacksPruned.into());
        }
        samples.without_unused_rows()
    }

    fn frame(&mut self) -> Snapshot {
        let samples = self.samples();
        let profile = Profile { runs: vec![self.run.clone()], ..samples };
        let now = self.run.outcome.clone();
        let elapsed = now.duration_ns.saturating_sub(self.at_last_frame.duration_ns).max(1);
        let elapsed = Duration::from_nanos(elapsed);
        let samples = now.samples.saturating_sub(self.at_last_frame.samples);
        self.at_last_frame = now;
        self.fade(0.5_f64.powf(elapsed.div_duration_f64(self.half_life)));
        Snapshot { profile, samples_per_second: samples as f64 / elapsed.as_secs_f64() }
    }

    fn fade(&mut self, kept: f64) {
        let in_segment = &mut self.segment.tables().observations;
        for row in in_segment.iter_mut().chain(&mut self.older.observations) {
            thin(&mut row.tally, kept, &mut self.random);
        }
        self.older.observations.retain(|row| row.tally.count > 0);
    }
}

/// Keeps the fraction `kept` on average. Plain rounding would favour a function with one hot
/// instruction over one whose samples are spread thin.
fn thin(tally: &mut Tally, kept: f64, random: &mut fastrand::Rng) {
    let count = (tally.count as f64 * kept + random.f64()) as u64;
    let weight = u128::from(tally.weight) * u128::from(count) / u128::from(tally.count.max(1));
    *tally = Tally { count, weight: weight as u64 };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scattered_samples_fade_as_fast_as_concentrated_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for (places, count) in [(10_000, 1), (1, 10_000)] {
            let mut left = Tally::default();
            for _ in 0..places {
                let mut tally = Tally { count, weight: count * 7 };
                (0..4).for_each(|_| thin(&mut tally, 0.5_f64.powf(0.25), &mut random));
                left += tally;
            }
            assert!((4800..5200).contains(&left.count), "{left:?}");
            assert_eq!(left.weight, left.count * 7);
        }
    }
}
