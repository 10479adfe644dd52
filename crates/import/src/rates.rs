//! Tells from a file's samples whether they all weigh the same.

use operf_profile::{Metric, Observation, Profile, Rate};

/// The rate of a metric whose samples differ in weight.
const WEIGHTED: Rate = Rate::MIXED;

/// Sets the rate of each metric that `should_settle`: to the period that all its samples have, or
/// else to [`WEIGHTED`]. A metric without samples stays as it is.
pub fn settle_rates(profile: &mut Profile, should_settle: impl Fn(&Metric) -> bool) {
    let mut rates = profile.metrics.map(|_| None);
    for &Observation { metric, tally, .. } in &profile.observations {
        if tally.count == 0 {
            continue;
        }
        let rate = match tally.weight % tally.count {
            0 if tally.weight > 0 => Rate::Period(tally.weight / tally.count),
            _ => WEIGHTED,
        };
        let agreed = rates[metric].get_or_insert(rate);
        if *agreed != rate {
            *agreed = WEIGHTED;
        }
    }
    for (metric, rate) in profile.metrics.rows_mut().iter_mut().zip(rates.rows()) {
        if let Some(rate) = *rate
            && should_settle(metric)
        {
            metric.rate = rate;
        }
    }
}
