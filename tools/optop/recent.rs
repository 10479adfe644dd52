//! The samples of the recent past.
//!
//! Old samples fade by being dropped at random, not by being scaled down. What is left is then an
//! ordinary profile, which can be saved as it is shown, and what has faded takes no memory.

use std::time::Duration;

use operf_analysis::without_unused_rows;
use operf_profile::{GrowingProfile, Outcome, Profile, Run, RunState, Tally};
use operf_record::{Batch, KernelNames, Namer};

use crate::feed::Then;
use crate::flags::Flags;

/// One frame's samples.
#[derive(Default)]
pub struct Snapshot {
    /// Its one run has the outcome since the start.
    pub profile: Profile,
    /// Since the frame before, in all events.
    pub samples_per_second: f64,
}

pub struct Recent {
    run: Run,
    half_life: Duration,
    namer: Namer,
    current: GrowingProfile,
    /// What is left from earlier recorders.
    older: Profile,
    at_last_frame: Outcome,
    random: fastrand::Rng,
}

impl Recent {
    pub fn new(run: Run, flags: &Flags) -> anyhow::Result<Self> {
        Ok(Self {
            run,
            half_life: flags.half_life,
            namer: Namer::new(KernelNames::running(None)?),
            current: GrowingProfile::default(),
            older: Profile::default(),
            at_last_frame: Outcome::default(),
            random: fastrand::Rng::with_seed(0),
        })
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Takes a batch, and gives the frame if one is due.
    pub fn add(&mut self, batch: Batch, then: Then) -> anyhow::Result<Option<Snapshot>> {
        let update = self.namer.name(batch);
        self.run.outcome = Outcome { state: RunState::Finished, ..update.outcome.clone() };
        self.current.apply(update);
        if then == Then::NewTables {
            self.older = without_unused_rows(&self.profile());
            self.current = GrowingProfile::default();
            self.namer = Namer::new(KernelNames::running(None)?);
        }
        Ok(matches!(then, Then::Frame | Then::End).then(|| self.frame()))
    }

    /// Forgets every sample so far.
    pub fn clear(&mut self) {
        self.fade(0.0);
    }

    fn profile(&self) -> Profile {
        let mut profile = without_unused_rows(&self.current.clone().finish());
        if !self.older.samples.is_empty() {
            profile = Profile::merge(vec![profile, without_unused_rows(&self.older)]);
        }
        Profile { runs: vec![self.run.clone()], ..profile }
    }

    fn frame(&mut self) -> Snapshot {
        let (profile, now) = (self.profile(), self.run.outcome.clone());
        let elapsed = now.duration_ns.saturating_sub(self.at_last_frame.duration_ns).max(1);
        let elapsed = Duration::from_nanos(elapsed);
        let samples = now.samples.saturating_sub(self.at_last_frame.samples);
        self.at_last_frame = now;
        self.fade(0.5_f64.powf(elapsed.div_duration_f64(self.half_life)));
        Snapshot { profile, samples_per_second: samples as f64 / elapsed.as_secs_f64() }
    }

    fn fade(&mut self, kept: f64) {
        let random = &mut self.random;
        self.current.update_tallies(|tally| thin(tally, kept, random));
        self.older.samples.retain_mut(|sample| {
            thin(&mut sample.tally, kept, random);
            sample.tally.count > 0
        });
        if self.older.samples.is_empty() {
            self.older = Profile::default();
        }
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
