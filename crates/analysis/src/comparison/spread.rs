//! Judges a change against the spread between runs, which is mostly wider than sampling explains.
//!
//! The interval of [`Shift::test`] is widened by the ratio of the variance that the runs show to
//! the one that sampling alone would give, with Student's t as the quantile (a quasi-Poisson
//! model). This needs no logarithms, so a run without the function simply counts as 0. An outlier
//! widens the interval by more than it moves the mean, and so raises no alarm.
//!
//! Much of the spread is the machine's speed, which moves all functions of a run together and would
//! hide a change in one. So each function has a second test, of its cost relative to the rest of
//! its run. That test cannot tell a slower function from a faster rest. It only singles the
//! function out, with a direction, and the function's own cost must then pass one more test in that
//! direction.

use super::quantiles;
use super::shift::{CONFIDENCE, Estimate, Shift, Verdict};

/// The degrees of freedom that three runs a side give. With fewer, only vast changes stand out.
pub(super) const FEWEST_USEFUL_FREEDOM: usize = 4;

/// A function is singled out only if it changed this many times as much as the rest. In simulations
/// of a hot function that became much cheaper, 1 gave some other one a false verdict in up to 14% of
/// the reports, and 2 in up to 6%; 3 missed many more real changes.
const LEAD_OVER_REST: f64 = 2.0;

/// How closely a function may follow the rest of its run, as the power of the rest's cost that its
/// own is proportional to. A slower clock slows all code alike, but a neighbour that takes the caches
/// slows a tight loop about half as much as the rest. The two tests agree so often that they share
/// one part of the risk, and the simulations check that the intervals still hold.
const SENSITIVITIES: [f64; 2] = [1.0, 0.5];

/// A bound beyond this many percent says nothing, and is given as infinite.
const LARGEST_BOUND: f64 = 1e6;

/// What a function, or the total, cost in each run of both sides. No side is empty.
pub(super) struct RunCosts(pub [Vec<f64>; 2]);

impl RunCosts {
    /// How many degrees of freedom the runs give to a variance. With 0 the spread is unknown.
    pub fn freedom(&self) -> usize {
        self.0.iter().map(|runs| runs.len() - 1).sum()
    }

    /// Sets the interval of `shift`, whose costs these are, to miss with at most the chance `risk`.
    pub fn test(&self, shift: &mut Shift, risk: f64) {
        let sampling = quantiles::normal(risk);
        let sides = [shift.before, shift.after].into_iter().zip(&self.0);
        // A side on which the function never ran tells nothing of how it varies.
        let sides = sides.filter(|(estimate, _)| estimate.cost > 0.0);
        let sides = Vec::from_iter(sides.map(|(estimate, runs)| SideRuns { estimate, runs }));
        let freedom = sides.iter().map(SideRuns::freedom).sum();
        if freedom == 0 {
            return shift.test(sampling);
        }
        // Runs that agree by luck must not make an interval narrower than their samples allow.
        let between_runs = quantiles::student(risk, freedom) * dispersion(&sides, freedom).sqrt();
        shift.test(sampling.max(between_runs));
        if let Some([_, most]) = &mut shift.interval
            && *most > LARGEST_BOUND
        {
            *most = f64::INFINITY;
        }
    }

    /// Like [`Self::test`] for a function, which is a part of `totals`.
    pub fn test_function(&self, shift: &mut Shift, totals: &Self, risk: f64) {
        let rest = match totals.without(self) {
            Some(rest) if self.freedom() > 0 => rest,
            _ => return self.test(shift, risk),
        };
        self.test(shift, risk / 2.0);
        let direction = self.direction_against(&rest, *shift, risk / 2.0);
        if direction == Verdict::Noise {
            return;
        }
        // A one-sided test at the plain confidence is one end of an interval with twice the risk.
        let mut alone = *shift;
        self.test(&mut alone, 2.0 * (1.0 - CONFIDENCE));
        if let (Some([least, most]), Some([near_least, near_most])) =
            (&mut shift.interval, alone.interval)
        {
            match direction {
                Verdict::Faster => *most = near_most,
                _ => *least = near_least,
            }
        }
    }

    /// The verdict on these costs once the runs are scaled to agree in their `rest`.
    fn direction_against(&self, rest: &Self, shift: Shift, risk: f64) -> Verdict {
        // When one function changes, every other's share does too, though its cost does not.
        let own_change = self.log_ratio();
        let rests_change = rest.log_ratio();
        if own_change.abs() <= LEAD_OVER_REST * rests_change.abs() {
            return Verdict::Noise;
        }
        let usual_rest = mean(&rest.0.concat());
        let mut verdicts = SENSITIVITIES.into_iter().map(|power| {
            let scaled = self.combine(rest, |cost, rest| cost * (usual_rest / rest).powf(power));
            let mut shift = shift;
            [shift.before.cost, shift.after.cost] = scaled.means();
            scaled.test(&mut shift, risk);
            shift.verdict()
        });
        verdicts.find(|&verdict| verdict != Verdict::Noise).unwrap_or(Verdict::Noise)
    }

    /// What is left of these totals without `part`, unless some run has nothing left.
    fn without(&self, part: &Self) -> Option<Self> {
        let rest = self.combine(part, |total, part| total - part);
        rest.0.iter().flatten().all(|&cost| cost > 0.0).then_some(rest)
    }

    fn combine(&self, other: &Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        Self([0, 1].map(|side| {
            self.0[side].iter().zip(&other.0[side]).map(|(&a, &b)| operation(a, b)).collect()
        }))
    }

    fn means(&self) -> [f64; 2] {
        self.0.each_ref().map(|runs| mean(runs))
    }

    fn log_ratio(&self) -> f64 {
        let [before, after] = self.means();
        (after / before).ln()
    }
}

/// The runs of one side, with their mean, which is above 0.
struct SideRuns<'a> {
    estimate: Estimate,
    runs: &'a [f64],
}

impl SideRuns<'_> {
    fn freedom(&self) -> usize {
        self.runs.len() - 1
    }

    /// The variance that sampling alone gives to the mean.
    fn sampling_variance(&self) -> f64 {
        self.estimate.cost * self.estimate.period
    }

    /// The variance of one run beyond that of sampling, in squares of the mean. Chance can make it
    /// negative. In this form it carries over to a side with another period or cost.
    fn excess(&self) -> Option<f64> {
        let cost = self.estimate.cost;
        let squares: f64 = self.runs.iter().map(|run| (run - cost).powi(2)).sum();
        let of_sampling = self.sampling_variance() * self.runs.len() as f64;
        (self.freedom() > 0).then(|| (squares / self.freedom() as f64 - of_sampling) / cost.powi(2))
    }
}

/// The variance of the change, as a multiple of what sampling alone would give.
fn dispersion(sides: &[SideRuns<'_>], freedom: usize) -> f64 {
    let weighted = |side: &SideRuns<'_>| Some(side.excess()? * side.freedom() as f64);
    let pooled = sides.iter().filter_map(weighted).sum::<f64>() / freedom as f64;
    let variance = |side: &SideRuns<'_>| {
        let is_smaller = sides.iter().any(|other| other.runs.len() > side.runs.len());
        let excess = match side.excess() {
            // The side with fewer runs contributes more of the error, and estimates it worse.
            Some(own) if is_smaller => own.max(pooled),
            Some(own) => own,
            None => pooled,
        };
        let beyond_sampling = excess * side.estimate.cost.powi(2) / side.runs.len() as f64;
        (side.sampling_variance() + beyond_sampling).max(0.0)
    };
    let observed: f64 = sides.iter().map(variance).sum();
    let of_sampling: f64 = sides.iter().map(SideRuns::sampling_variance).sum();
    observed / of_sampling
}

fn mean(costs: &[f64]) -> f64 {
    costs.iter().sum::<f64>() / costs.len() as f64
}
