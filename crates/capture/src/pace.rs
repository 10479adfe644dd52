//! Decides how often an event is sampled, where the user has not said.

use operf_events::{Event, Kind};
use operf_profile::{Metric, Rate};

pub(crate) const NANOSECONDS: u64 = 1_000_000_000;
const STACKS_PER_SECOND: u64 = 1000;
/// Each sample with a stack copies up to 64 KiB, and the rings cannot take many more than these.
const MOST_STACKS_PER_SECOND: f64 = 10_000.0;
/// Programs are driven by timers with round periods, and a sampler in lockstep with one always sees
/// the same phase. With its period stretched by this factor, it sees every phase within 76 samples.
const OFF_STEP: f64 = 1.0131;
/// A core may boost far beyond the speed that it reports, and many report none.
const FASTEST_CORE_MHZ: f64 = 5000.0;
/// A default stays this many times under the kernel's limit, which is checked tick by tick and may
/// be lowered during the run.
const HEADROOM: u64 = 2;

/// What decides the rate of the events that have no count of their own.
#[derive(Clone, Debug, Default)]
pub struct Pace {
    /// The samples a second that the user asked for.
    pub frequency: Option<u64>,
    /// The samples a second that suit the tool, if the events' own defaults do not.
    pub usual_frequency: Option<u64>,
    /// The metrics of the session that is appended to, the latest first.
    pub earlier: Vec<Metric>,
    /// The CPU's speed; 0 if unknown.
    pub cpu_mhz: f64,
}

impl Pace {
    /// The rate of an event. `limit` is the most samples a second that the kernel allows.
    pub(crate) fn rate_of(&self, event: &Event, has_stacks: bool, limit: Option<u64>) -> Rate {
        if let Some(count) = event.count {
            return Rate::Period(count);
        }
        let chosen = self.frequency.map(Rate::Frequency);
        match chosen.or_else(|| self.earlier_rate(event, has_stacks)) {
            Some(Rate::Frequency(hertz)) if event.kind == Kind::Clock => {
                Rate::Period((NANOSECONDS / hertz).max(event.min_count))
            }
            Some(rate) => rate,
            None => {
                let most = limit.map_or(u64::MAX, |limit| (limit / HEADROOM).max(1));
                self.default_rate(event, has_stacks, most)
            }
        }
    }

    /// The event's rate in the session that is appended to. Reports add up runs only at one rate.
    fn earlier_rate(&self, event: &Event, has_stacks: bool) -> Option<Rate> {
        let is_usable = |metric: &&Metric| match metric.rate {
            Rate::Period(period) if has_stacks && !metric.has_stacks => {
                self.peak_per_second(event) / period as f64 <= MOST_STACKS_PER_SECOND
            }
            Rate::Period(period) => period >= event.min_count,
            Rate::Frequency(hertz) => hertz > 0,
        };
        let is_same_event =
            |metric: &&Metric| metric.name == event.name && metric.unit_mask == event.unit_mask;
        let same = self.earlier.iter().filter(is_same_event).filter(is_usable);
        // Prefer the latest run that agrees with this one on stacks.
        same.min_by_key(|metric| metric.has_stacks != has_stacks).map(|metric| metric.rate)
    }

    /// How often an event can plausibly happen in a second on one CPU.
    fn peak_per_second(&self, event: &Event) -> f64 {
        match event.kind {
            Kind::Clock => NANOSECONDS as f64,
            _ => self.cpu_mhz.max(FASTEST_CORE_MHZ) * 1e6 * event.peak_per_cycle,
        }
    }

    /// The rate of an event for which none was chosen, at no more than `most` samples a second.
    fn default_rate(&self, event: &Event, has_stacks: bool, most: u64) -> Rate {
        let usual = self.usual_frequency.or(has_stacks.then_some(STACKS_PER_SECOND));
        // A tracepoint keeps its own count, as it may fire only now and then.
        let hertz = usual.filter(|_| event.kind != Kind::Tracepoint).map(|usual| usual.min(most));
        let wanted = match (hertz, event.kind) {
            (None, Kind::Software | Kind::Tracepoint) => return Rate::Period(event.default_count),
            (None, _) => event.default_count,
            (Some(hertz), Kind::Clock) => NANOSECONDS / hertz,
            // Samples of equal weight are easier to read, and the speed is near enough for a default.
            (Some(hertz), Kind::Cycles)
                if self.cpu_mhz >= 1.0 && self.usual_frequency.is_none() =>
            {
                self.cpu_mhz as u64 * 1_000_000 / hertz
            }
            (Some(hertz), _) => return Rate::Frequency(((hertz as f64 / OFF_STEP) as u64).max(1)),
        };
        let mut period = wanted.max(event.min_count);
        // With doublings, runs under slightly different limits still get the same period.
        while self.peak_per_second(event) / period as f64 > most as f64 {
            period *= 2;
        }
        // AMD's precise samples come only at multiples of 16.
        let unit = if event.encodings.iter().any(|encoding| encoding.precise > 0) { 16 } else { 1 };
        Rate::Period(unit * next_prime((period as f64 * OFF_STEP) as u64 / unit))
    }
}

/// The first prime at or above `from`. A prime period shares no factor with the length of a loop.
fn next_prime(from: u64) -> u64 {
    let is_prime = |&number: &u64| (2..=number.isqrt()).all(|factor| number % factor != 0);
    (from..).find(is_prime).unwrap_or(from)
}

#[cfg(test)]
mod tests {
    use operf_events::{Catalog, Purpose};

    use super::*;

    fn period_of(spec: &str, pace: &Pace, has_stacks: bool, limit: u64) -> u64 {
        let event = Catalog::host().unwrap().resolve(spec, Purpose::Sampling).unwrap();
        let Rate::Period(period) = pace.rate_of(&event, has_stacks, Some(limit)) else { panic!() };
        period
    }

    #[test]
    fn no_default_of_the_clock_keeps_step_with_a_round_timer() {
        let frequencies = [None, Some(1000), Some(500), Some(125), Some(100)];
        for (usual_frequency, limit) in
            frequencies.iter().flat_map(|&it| [(it, 100_000), (it, 1000)])
        {
            let pace = Pace { usual_frequency, ..Pace::default() };
            let period = period_of("CPU_CLOCK", &pace, false, limit);
            for timer in [100_000, 250_000, 1_000_000, 4_000_000, 10_000_000, 16_666_667] {
                let in_first_quarter = (0..1000).filter(|n| n * period % timer < timer / 4).count();
                assert!(
                    (220..280).contains(&in_first_quarter),
                    "{period} {timer}: {in_first_quarter}"
                );
            }
        }
    }

    #[test]
    fn defaults_fit_under_any_limit_and_given_counts_stay() {
        let pace = Pace { cpu_mhz: 2100.0, ..Pace::default() };
        for (limit, has_stacks) in
            [100_000, 31_000, 2000, 250].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            assert!(NANOSECONDS / period_of("CPU_CLOCK", &pace, has_stacks, limit) <= limit / 2);
            assert!(5 * NANOSECONDS / period_of("cycles", &pace, has_stacks, limit) <= limit / 2);
            assert!(20 * NANOSECONDS / period_of("instructions", &pace, false, limit) <= limit / 2);
            assert_eq!(period_of("cycles:1000", &pace, has_stacks, limit), 1000);
        }
    }
}
