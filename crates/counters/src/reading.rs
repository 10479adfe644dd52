//! The arithmetic of counts: PMUs joined, intervals taken, multiplexing scaled, runs averaged.

use operf_sys::Count;

/// OProfile calls counts actual as long as they ran this share of their time.
const ACTUAL_FROM_PERCENT: f64 = 99.0;

/// The count of one event on one thread or CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    value: u64,
    /// The kernel's `time_enabled`: for how long the event should have counted.
    enabled_ns: u64,
    /// The kernel's `time_running`: for how much of that time the event had a counter.
    running_ns: u64,
    /// The time on cores that lack the event, which nothing can make up for.
    elsewhere_ns: u64,
}

impl Reading {
    /// A count that is known to be whole.
    pub fn exact(value: u64) -> Self {
        Self { value, enabled_ns: 1, running_ns: 1, elsewhere_ns: 0 }
    }

    /// Adds up an event's counters. On a hybrid machine each PMU's counter is enabled all the time
    /// and runs only on its own cores, so only their sum may be scaled.
    pub(crate) fn across_pmus(counts: &[Count]) -> Self {
        let running_ns = counts.iter().map(|count| count.running_ns).sum();
        let enabled_ns = counts.iter().map(|count| count.enabled_ns).max();
        let value = counts.iter().map(|count| count.value).fold(0, u64::saturating_add);
        Self {
            value,
            enabled_ns: enabled_ns.unwrap_or(0).max(running_ns),
            running_ns,
            elsewhere_ns: 0,
        }
    }

    /// Corrects the times of an event that only some cores have, given the target's time on those
    /// cores and on the others.
    pub(crate) fn on_some_cores(self, here_ns: u64, elsewhere_ns: u64) -> Self {
        Self { enabled_ns: here_ns.max(self.running_ns), elsewhere_ns, ..self }
    }

    /// Whether the event waited for a counter all the time.
    pub fn has_starved(&self) -> bool {
        self.running_ns == 0 && self.enabled_ns > 0
    }

    /// The increase since an earlier reading. A task that slept all the while really had no events.
    pub fn since(self, earlier: Self) -> Self {
        if self == earlier && self.running_ns > 0 {
            return Self::exact(0);
        }
        Self {
            value: self.value.saturating_sub(earlier.value),
            enabled_ns: self.enabled_ns.saturating_sub(earlier.enabled_ns),
            running_ns: self.running_ns.saturating_sub(earlier.running_ns),
            elsewhere_ns: self.elsewhere_ns.saturating_sub(earlier.elsewhere_ns),
        }
    }
}

/// A count as one row of a report shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// The count, scaled up if `is_scaled`.
    pub count: u64,
    /// The share of its time for which the event had a counter; `None` if it never did.
    pub percent: Option<f64>,
    /// Whether the count is an estimate, because the event was multiplexed.
    pub is_scaled: bool,
    /// The standard error of a mean, as a percentage of it.
    pub spread: Option<f64>,
}

impl Figure {
    /// Adds up threads or CPUs. Each is scaled by its own share, since their rates differ; those
    /// that never got a counter are taken to be like the others.
    pub fn total(readings: &[Reading]) -> Self {
        let counted = || readings.iter().filter(|reading| reading.running_ns > 0);
        let enabled: f64 = readings.iter().map(|reading| reading.enabled_ns as f64).sum();
        let running: f64 = counted().map(|reading| reading.running_ns as f64).sum();
        let elsewhere: f64 = readings.iter().map(|reading| reading.elsewhere_ns as f64).sum();
        let percent = (running > 0.0).then(|| (100.0 * running / (enabled + elsewhere)).min(100.0));
        let is_scaled = running > 0.0 && 100.0 * running / enabled < ACTUAL_FROM_PERCENT;
        let count = if is_scaled {
            let scaled = |each: &Reading| {
                each.value as f64 * each.enabled_ns as f64 / each.running_ns as f64
            };
            let covered: f64 = counted().map(|reading| reading.enabled_ns as f64).sum();
            (counted().map(scaled).sum::<f64>() * enabled / covered).round() as u64
        } else {
            readings.iter().map(|reading| reading.value).fold(0, u64::saturating_add)
        };
        Self { count, percent, is_scaled, spread: None }
    }

    /// The mean of the runs in which the event was counted.
    pub fn mean(runs: &[Self]) -> Self {
        let counted = runs.iter().filter_map(|run| Some((run.count as f64, run.percent?)));
        let (counts, percents): (Vec<f64>, Vec<f64>) = counted.unzip();
        let (count, spread) = mean_and_spread(&counts);
        let percent = (!percents.is_empty()).then(|| mean_and_spread(&percents).0);
        Self {
            count: count.round() as u64,
            percent,
            is_scaled: runs.iter().any(|run| run.is_scaled),
            spread,
        }
    }
}

/// The mean and, for several values, its standard error as a percentage of it.
pub fn mean_and_spread(values: &[f64]) -> (f64, Option<f64>) {
    let number = values.len() as f64;
    let mean = values.iter().sum::<f64>() / number.max(1.0);
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let spread =
        || if mean > 0.0 { 100.0 * (squares / (number - 1.0) / number).sqrt() / mean } else { 0.0 };
    (mean, (values.len() > 1).then(spread))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(value: u64, enabled_ns: u64, running_ns: u64) -> Reading {
        Reading { value, enabled_ns, running_ns, elsewhere_ns: 0 }
    }

    #[test]
    fn each_thread_is_scaled_by_its_own_share() {
        let figure = Figure::total(&[reading(100, 1000, 250), reading(10, 1000, 1000)]);
        assert_eq!((figure.count, figure.percent, figure.is_scaled), (410, Some(62.5), true));
    }

    #[test]
    fn a_count_that_ran_nearly_all_the_time_is_left_alone() {
        let figure = Figure::total(&[reading(1000, 1000, 995)]);
        assert_eq!((figure.count, figure.is_scaled), (1000, false));
    }

    #[test]
    fn time_on_the_other_kind_of_core_is_not_taken_for_multiplexing() {
        let count = |value, running_ns| Count { value, enabled_ns: 1000, running_ns, lost: 0 };
        let both = Reading::across_pmus(&[count(70, 700), count(9, 300)]);
        assert_eq!(both, reading(79, 1000, 1000));
        let partial = |running_ns| {
            let reading = Reading::across_pmus(&[count(70, running_ns)]).on_some_cores(700, 300);
            let Figure { count, percent, is_scaled, .. } = Figure::total(&[reading]);
            (count, percent, is_scaled)
        };
        assert_eq!(partial(700), (70, Some(70.0), false));
        assert_eq!(partial(350), (140, Some(35.0), true));
    }

    #[test]
    fn an_event_without_a_counter_is_not_a_count_of_zero() {
        assert_eq!(Figure::total(&[reading(0, 1000, 0)]).percent, None);
        let asleep = reading(5, 10, 10);
        assert_eq!(Figure::total(&[asleep.since(asleep)]).percent, Some(100.0));
    }

    #[test]
    fn the_spread_is_the_standard_error_of_the_mean() {
        assert_eq!(mean_and_spread(&[90.0, 110.0]), (100.0, Some(10.0)));
        assert_eq!(mean_and_spread(&[7.0]), (7.0, None));
    }
}
