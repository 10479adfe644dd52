//! Whole comparisons of made-up recordings whose true costs are known.

use fastrand::Rng;
use operf_binaries::Binaries;
use operf_profile::{
    FileOffset, Function, Image, ImageKind, LabelSet, Location, Metric, Observation, Profile,
    ProfileBuilder, Rate, Tally, Unit,
};

use super::*;
use crate::{Settings, Sum};

const TRIALS: usize = 100;

/// Samples functions `0`, `1`, ... at random moments, once in `period` events on average.
fn record(costs: &[f64], period: u64, random: &mut Rng) -> Profile {
    let mut builder = ProfileBuilder::default();
    let metric = builder.metric(Metric {
        rate: Rate::Period(period),
        kernel: false,
        has_stacks: false,
        ..Metric::new("CYCLES", Unit::Count)
    });
    let image = builder.image(Image::without_file("/app", ImageKind::File));
    let labels = builder.label_set(LabelSet::of(image));
    for (index, cost) in costs.iter().enumerate() {
        let gap = |at: &f64| Some(at - (1.0 - random.f64()).ln() * period as f64);
        let count =
            std::iter::successors(Some(0.0), gap).skip(1).take_while(|at| at < cost).count();
        let (name, offset) = (index.to_string().into(), FileOffset(index as u64));
        let function = builder.function(Function::new(image, name, offset, 1, 0));
        let location = builder.location(Location::new(image, offset, Some(function)));
        let tally = Tally { count: count as u64, weight: count as u64 * period };
        let stack = builder.frame(None, location);
        builder.observe(Observation { metric, labels, stack, tally });
    }
    builder.finish()
}

/// A factor whose logarithm is normal, with this standard deviation.
fn factor(deviation: f64, random: &mut Rng) -> f64 {
    let length = (-2.0 * (1.0 - random.f64()).ln()).sqrt();
    (deviation * length * (std::f64::consts::TAU * random.f64()).cos()).exp()
}

/// Two versions of a program, whose function `n` costs `1 / (n + 1)` of the hottest.
#[derive(Clone, Copy, Debug)]
struct Scenario {
    functions: u32,
    /// The cost of the hottest function before.
    hottest: f64,
    /// By how many percent that grows.
    change: f64,
    /// By how many percent all the functions grow.
    general_change: f64,
    periods: [u64; 2],
    runs: [usize; 2],
    /// How much the machine's speed varies from run to run, on each side.
    speed_spread: [f64; 2],
    /// How closely the hottest function follows the machine's slowness, as an exponent.
    sensitivity: f64,
    /// How much each function varies besides.
    own_spread: f64,
    /// The chance that a run takes twice as long.
    disturbances: f64,
    /// The chance that the second function does not run at all.
    absences: f64,
}

const ONE_RUN: Scenario = Scenario {
    functions: 100,
    hottest: 3e6,
    change: 0.0,
    general_change: 0.0,
    periods: [1000, 1000],
    runs: [1, 1],
    speed_spread: [0.0, 0.0],
    sensitivity: 1.0,
    own_spread: 0.0,
    disturbances: 0.0,
    absences: 0.0,
};

const BUSY_MACHINE: Scenario = Scenario {
    functions: 20,
    hottest: 6e5,
    runs: [5, 5],
    speed_spread: [0.1, 0.1],
    own_spread: 0.04,
    ..ONE_RUN
};

impl Scenario {
    /// The true change of a function, in percent.
    fn truth(&self, function: usize) -> f64 {
        let own = if function == 0 { self.change } else { 0.0 };
        (100.0 + own) * (100.0 + self.general_change) / 100.0 - 100.0
    }

    fn side(&self, side: usize, random: &mut Rng) -> Selection {
        let mut sum = Sum::new(false, true);
        for _ in 0..self.runs[side] {
            let disturbance = if random.f64() < self.disturbances { 2.0 } else { 1.0 };
            let slowness = factor(self.speed_spread[side], random) * disturbance;
            let mut costs = Vec::from_iter((0..self.functions).map(|function| {
                let growth = 1.0 + side as f64 * self.truth(function as usize) / 100.0;
                let usual = self.hottest / f64::from(function + 1) * growth;
                let power = if function == 0 { self.sensitivity } else { 1.0 };
                usual * slowness.powf(power) * factor(self.own_spread, random)
            }));
            if random.f64() < self.absences {
                costs[1] = 0.0;
            }
            sum.add(record(&costs, self.periods[side], random), "run").unwrap();
        }
        Selection::new(sum.finish(), Binaries::default(), Settings::default())
    }

    fn trials(self) -> impl Iterator<Item = Comparison> {
        let mut random = Rng::with_seed(self.periods[1]);
        (0..TRIALS).map(move |_| {
            let [before, after] = [0, 1].map(|side| self.side(side, &mut random));
            Comparison::new(&before, &after, Measure::Own, 0.0).unwrap()
        })
    }

    /// In how many of the trials `happens` holds.
    fn count(&self, happens: impl Fn(&Comparison) -> bool) -> usize {
        self.trials().filter(happens).count()
    }

    /// Checks that all the intervals hold together as often as reports say. The interval of a
    /// function that changed by itself has a bound with a risk of its own, and so is counted apart.
    #[track_caller]
    fn assert_coverage(&self) {
        let misses = |shift: &Shift, truth: f64| {
            shift.interval.is_some_and(|[least, most]| !(least..=most).contains(&truth))
        };
        let (mut of_changed, mut of_others) = (0, 0);
        for comparison in self.trials() {
            let EventComparison { functions, total, .. } = &comparison.events[0];
            let mut has_missed = self.change == 0.0 && misses(total, self.general_change);
            for (pair, shift) in functions {
                let function = comparison.pairing.names[*pair].function.parse().unwrap();
                let is_miss = misses(shift, self.truth(function));
                if function == 0 && self.change != 0.0 {
                    of_changed += usize::from(is_miss);
                } else {
                    has_missed |= is_miss;
                }
            }
            of_others += usize::from(has_missed);
        }
        // Of each, up to five are expected, give or take two.
        assert!(of_others <= TRIALS / 10, "{of_others} misses in {self:?}");
        assert!(of_changed <= TRIALS / 10, "{of_changed} misses of the change in {self:?}");
    }

    /// How often the gate names the hottest function, or with `None` the total.
    fn caught(&self, name: Option<&str>) -> usize {
        self.count(|comparison| {
            let name_of = |pair| &*comparison.pairing.names[pair].function;
            comparison.events[0].regressions(10.0).any(|(pair, _)| pair.map(name_of) == name)
        })
    }
}

#[test]
fn equal_costs_seldom_raise_any_alarm_whatever_the_periods() {
    for periods in [[1000, 1000], [1000, 20_000], [20_000, 900]] {
        Scenario { periods, ..ONE_RUN }.assert_coverage();
    }
}

#[test]
fn a_function_a_fifth_slower_is_found_and_its_interval_holds_the_truth() {
    for periods in [[1000, 1000], [1000, 500]] {
        let found = Scenario { change: 20.0, periods, ..ONE_RUN }.count(|comparison| {
            comparison.events[0].regressions(10.0).any(|(pair, shift)| {
                let [least, most] = shift.interval.unwrap();
                pair.is_some_and(|pair| comparison.pairing.names[pair].function == "0")
                    && (least..most).contains(&20.0)
            })
        });
        assert!(found >= TRIALS * 97 / 100, "found {found} times at {periods:?}");
    }
}

#[test]
fn a_busy_machine_fools_single_runs() {
    let alarms = Scenario { runs: [1, 1], ..BUSY_MACHINE }.caught(None);
    assert!(alarms > TRIALS / 10, "{alarms} alarms");
}

#[test]
fn intervals_hold_on_a_busy_machine_with_any_numbers_of_runs() {
    for runs in [[5, 5], [2, 2], [1, 2], [1, 5], [5, 1], [3, 10]] {
        Scenario { runs, ..BUSY_MACHINE }.assert_coverage();
    }
}

#[test]
fn intervals_hold_when_the_sides_differ_in_spread_or_period() {
    Scenario { speed_spread: [0.02, 0.2], ..BUSY_MACHINE }.assert_coverage();
    Scenario { speed_spread: [0.02, 0.2], runs: [4, 8], ..BUSY_MACHINE }.assert_coverage();
    Scenario { periods: [1000, 20_000], runs: [1, 5], ..BUSY_MACHINE }.assert_coverage();
    Scenario { periods: [1000, 20_000], runs: [5, 1], ..BUSY_MACHINE }.assert_coverage();
}

#[test]
fn intervals_hold_despite_disturbed_runs_and_absent_functions() {
    Scenario { disturbances: 0.15, ..BUSY_MACHINE }.assert_coverage();
    Scenario { absences: 0.3, ..BUSY_MACHINE }.assert_coverage();
    Scenario { own_spread: 0.3, ..BUSY_MACHINE }.assert_coverage();
}

#[test]
fn a_change_in_one_function_is_not_blamed_on_the_others() {
    for change in [30.0, 100.0, -70.0] {
        Scenario { change, ..BUSY_MACHINE }.assert_coverage();
    }
}

#[test]
fn five_runs_find_a_slower_function_on_a_busy_machine() {
    let found = Scenario { change: 30.0, ..BUSY_MACHINE }.caught(Some("0"));
    // Ninety are expected, give or take three.
    assert!(found >= TRIALS * 84 / 100, "found {found} times");
}

#[test]
fn a_function_that_a_busy_machine_slows_less_than_the_rest_is_found_too() {
    let steady =
        Scenario { sensitivity: 0.5, speed_spread: [0.15, 0.15], own_spread: 0.02, ..BUSY_MACHINE };
    steady.assert_coverage();
    let found = Scenario { change: 30.0, ..steady }.caught(Some("0"));
    assert!(found >= TRIALS * 80 / 100, "found {found} times");
}

#[test]
fn a_general_slowdown_is_not_taken_for_the_machines_speed() {
    let slower = Scenario { general_change: 50.0, ..BUSY_MACHINE };
    slower.assert_coverage();
    let found = slower.caught(None);
    assert!(found >= TRIALS * 9 / 10, "found {found} times");
}
