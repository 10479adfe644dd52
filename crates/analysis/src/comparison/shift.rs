//! How a sampled cost changed, and how much of that chance can explain.
//!
//! Each side's number of samples is taken as a Poisson count. Given their sum, the later one is then
//! binomial, with odds that are the ratio of the costs divided by the ratio of the periods.

use operf_profile::Metric;

use super::quantiles::boundary;

/// The chance that all the intervals of one comparison hold their true values.
pub const CONFIDENCE: f64 = 0.95;

/// A cost as one side measured it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// How many samples were taken.
    pub samples: u64,
    /// The events that they stand for, per run.
    pub cost: f64,
    /// The cost that one more sample would add.
    pub(super) period: f64,
}

impl Estimate {
    /// The effective sample size: how many samples of equal weight would be as precise.
    fn equal_samples(&self) -> f64 {
        self.cost / self.period
    }
}

/// What the samples show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The cost rose by more than chance explains.
    Slower,
    /// The cost fell by more than chance explains.
    Faster,
    /// Chance can explain the difference.
    Noise,
}

impl Verdict {
    /// The verdict as reports word it for this event.
    pub fn word(self, event: &Metric) -> &'static str {
        match self {
            Self::Slower if event.is_heap() => "grew",
            Self::Faster if event.is_heap() => "shrank",
            Self::Slower => "slower",
            Self::Faster => "faster",
            Self::Noise => "noise",
        }
    }
}

/// One cost on both sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    /// The cost in the first profile.
    pub before: Estimate,
    /// The cost in the second profile.
    pub after: Estimate,
    /// The least and the most that the true change can be, in percent; the latter may be infinite.
    /// `None` if there were too few samples for a test.
    pub interval: Option<[f64; 2]>,
}

impl Shift {
    /// The change in percent of the earlier cost; infinite if there was none.
    pub fn percent(&self) -> f64 {
        if self.difference() == 0.0 { 0.0 } else { self.difference() / self.before.cost * 100.0 }
    }

    /// The change in events.
    pub fn difference(&self) -> f64 {
        self.after.cost - self.before.cost
    }

    /// Whether the interval leaves out "no change".
    pub fn verdict(&self) -> Verdict {
        match self.interval {
            Some([least, _]) if least > 0.0 => Verdict::Slower,
            Some([_, most]) if most < 0.0 => Verdict::Faster,
            _ => Verdict::Noise,
        }
    }

    /// The samples of both sides together.
    pub(super) fn samples(&self) -> u64 {
        self.before.samples.saturating_add(self.after.samples)
    }

    /// Sets the interval, to reach `deviations` to either side.
    pub(super) fn test(&mut self, deviations: f64) {
        let least = least_ratio(&self.after, &self.before, deviations);
        let most = least_ratio(&self.before, &self.after, deviations).recip();
        self.interval = Some([least, most].map(|ratio| (ratio - 1.0) * 100.0));
    }
}

/// The smallest ratio of `top`'s true cost to `bottom`'s that the samples leave plausible.
///
/// This inverts the likelihood-ratio test after moving one sample from `top` to `bottom`. That makes
/// its normal tail a bound on the binomial's at any count (Zubkov and Serov's inequality).
fn least_ratio(top: &Estimate, bottom: &Estimate, deviations: f64) -> f64 {
    let hits = top.equal_samples() - 1.0;
    let misses = bottom.equal_samples() + 1.0;
    if hits <= 0.0 {
        return 0.0;
    }
    let is_too_small = |log_odds: f64| {
        let term = |count: f64, odds_against: f64| {
            count * (count / (hits + misses) * (1.0 + odds_against)).ln()
        };
        2.0 * (term(hits, (-log_odds).exp()) + term(misses, log_odds.exp())) > deviations.powi(2)
    };
    let likeliest = (hits / misses).ln();
    boundary(likeliest - 50.0, likeliest, is_too_small).exp() * top.period / bottom.period
}

#[cfg(test)]
mod tests {
    use super::super::quantiles::normal;
    use super::*;

    fn estimate(samples: u64, period: f64) -> Estimate {
        Estimate { samples, cost: samples as f64 * period, period }
    }

    /// The chance of at least `hits` in `trials`.
    fn binomial_tail(hits: u64, trials: u64, chance: f64) -> f64 {
        let log_factorial = |n: u64| libm::lgamma(n as f64 + 1.0);
        let exactly = |k: u64| {
            let ways = log_factorial(trials) - log_factorial(k) - log_factorial(trials - k);
            (ways + k as f64 * chance.ln() + (trials - k) as f64 * (-chance).ln_1p()).exp()
        };
        (hits..=trials).map(exactly).sum()
    }

    #[test]
    fn a_bound_is_never_bolder_than_the_exact_one_and_is_close_to_it_for_many_samples() {
        let counts = [0, 2, 3, 10, 57, 400, 5000];
        for tests in [1, 1000] {
            let allowed = (1.0 - CONFIDENCE) / tests as f64 / 2.0;
            for (hits, misses) in counts[1..].iter().flat_map(|&a| counts.map(|b| (a, b))) {
                let (top, bottom) = (estimate(hits, 30.0), estimate(misses, 10.0));
                let odds = least_ratio(&top, &bottom, normal(2.0 * allowed)) / 3.0;
                let tail = binomial_tail(hits, hits + misses, odds / (1.0 + odds));
                assert!(tail <= allowed, "{hits} against {misses}: {tail}");
                assert!(hits.min(misses) < 400 || tail > allowed * 0.8, "{hits}, {misses}: {tail}");
            }
        }
    }

    #[test]
    fn a_side_without_samples_leaves_the_interval_open() {
        let mut shift =
            Shift { before: estimate(0, 1.0), after: estimate(50, 1.0), interval: None };
        shift.test(2.0);
        assert_eq!((shift.verdict(), shift.percent()), (Verdict::Slower, f64::INFINITY));
        assert_eq!(shift.interval.unwrap()[1], f64::INFINITY);

        let mut shift = Shift { before: shift.after, after: shift.before, interval: None };
        shift.test(2.0);
        assert_eq!((shift.verdict(), shift.percent()), (Verdict::Faster, -100.0));
        assert_eq!(shift.interval.unwrap()[0], -100.0);
    }
}
