//! Adds up one side's samples of one event, by function, with what is needed to judge their noise.

use std::ops::AddAssign;

use operf_profile::{ImageId, MetricId, Observation, Rate, StackId, Table};
use rustc_hash::FxHashMap;

use super::pairing::{PairId, PairName};
use super::runs::RunGroups;
use super::shift::Estimate;
use crate::columns::Column;
use crate::frame_subset::FrameSubset;
use crate::selection::Selection;
use crate::stack_tree::{StackTree, Step};
use crate::symbols::{SymbolId, SymbolKind};

/// Which of a function's costs is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The samples in the function's own code.
    Own,
    /// The samples in the function and in all that it calls.
    Total,
}

/// How many events a comparison takes a sample to stand for.
pub fn events_of(sample: &Observation, rate: Rate) -> f64 {
    match rate {
        Rate::Period(period) => sample.tally.count as f64 * period.max(1) as f64,
        Rate::Frequency(_) => sample.tally.weight as f64,
    }
}

#[derive(Clone, Copy, Default)]
struct Sum {
    samples: u64,
    events: f64,
    /// The sum of the samples' squared periods, which estimates the variance of `events`.
    squares: f64,
}

impl Sum {
    /// The sum of one observation. Its samples are taken to have the mean period of `pool`, a sum
    /// that includes them, or else their own mean period.
    fn of(sample: &Observation, column: &Column, pool: Option<&Self>) -> Self {
        let samples = column.figure(sample.tally);
        let events = events_of(sample, column.event.rate);
        let (pooled, count) = pool.map_or((events, samples), |pool| (pool.events, pool.samples));
        Self { samples, events, squares: events * pooled / count as f64 }
    }
}

impl AddAssign for Sum {
    fn add_assign(&mut self, other: Self) {
        self.samples = self.samples.saturating_add(other.samples);
        self.events += other.events;
        self.squares += other.squares;
    }
}

/// A sum, and how it divides among the groups of [`RunGroups`].
#[derive(Default)]
struct GroupedSum {
    whole: Sum,
    /// Each group with its events. Most functions are in few runs of a fleet, so this is sparse.
    parts: Vec<(usize, f64)>,
}

impl GroupedSum {
    fn add(&mut self, group: usize, sum: Sum) {
        self.whole += sum;
        match self.parts.last_mut() {
            Some((last, events)) if *last == group => *events += sum.events,
            _ => self.parts.push((group, sum.events)),
        }
    }
}

/// Whether a sample of the column counts, and has a figure.
fn is_chosen(side: &Selection, column: usize, sample: &Observation) -> bool {
    side.chosen().counts(sample) && side.columns()[column].figure(sample.tally) > 0
}

/// The mean periods of a column that was sampled at a frequency.
///
/// The viewer keeps threads and times apart, which shows more of how periods differ. Pooling the
/// samples as a text report loads them gives every format the same verdicts.
struct PeriodPools<'a> {
    side: &'a Selection,
    column: &'a Column,
    groups: &'a RunGroups,
    /// Empty if the period is fixed.
    sums: FxHashMap<PoolKey, Sum>,
}

#[derive(PartialEq, Eq, Hash)]
struct PoolKey {
    group: usize,
    application: ImageId,
    metric: MetricId,
    stack: StackId,
}

impl<'a> PeriodPools<'a> {
    fn of(side: &'a Selection, index: usize, groups: &'a RunGroups) -> Self {
        let column = &side.columns()[index];
        let mut pools = Self { side, column, groups, sums: FxHashMap::default() };
        if matches!(column.event.rate, Rate::Frequency(_)) {
            for sample in side.layout().all_in(index).filter(|it| is_chosen(side, index, it)) {
                let key = pools.key_of(sample);
                *pools.sums.entry(key).or_default() += Sum::of(sample, column, None);
            }
        }
        pools
    }

    fn key_of(&self, sample: &Observation) -> PoolKey {
        PoolKey {
            group: self.groups.of_sample(sample),
            application: self.side.profile().label_sets[sample.labels].application,
            metric: sample.metric,
            stack: sample.stack,
        }
    }

    /// The sum of one observation, at the mean period of its pool.
    fn sum_of(&self, sample: &Observation) -> Sum {
        Sum::of(sample, self.column, self.sums.get(&self.key_of(sample)))
    }
}

/// Visits the total under each outermost call of a function, so recursion counts a sample once.
/// `open` counts each function's frames on the current path, and is all zeros before and after.
fn for_each_total(
    tree: &StackTree<Sum>,
    side: &Selection,
    pair_of: &Table<SymbolId, PairId>,
    open: &mut Table<PairId, u32>,
    mut visit: impl FnMut(PairId, Sum),
) {
    tree.walk(|step| match step {
        Step::Enter { symbol, .. } => open[pair_of[symbol]] += 1,
        Step::Leave { symbol, total } => {
            let pair = pair_of[symbol];
            open[pair] -= 1;
            let is_root = side.symbols()[symbol].kind == SymbolKind::Application;
            if open[pair] == 0 && !is_root {
                visit(pair, total);
            }
        }
    });
}

/// One side's cost of one event, in total and by function.
pub(super) struct Sums {
    all: GroupedSum,
    of_pair: Table<PairId, GroupedSum>,
    groups: RunGroups,
    /// The period of the first column, for when no sample tells it.
    nominal_period: f64,
    /// The most that one real sample adds to a count, where counts are bytes or another tool's
    /// figures.
    granularity: u64,
    /// What costs are multiplied by.
    scale: f64,
}

impl Sums {
    /// Adds up `columns`, which are those of one event. `pairs` has a row for each function.
    pub fn of(
        side: &Selection,
        columns: &[usize],
        pair_of: &Table<SymbolId, PairId>,
        pairs: &Table<PairId, PairName>,
        measure: Measure,
    ) -> Self {
        let in_column = |&column: &usize| side.layout().all_in(column);
        let groups = RunGroups::of(side.profile(), columns.iter().flat_map(in_column));
        let mut all = GroupedSum::default();
        let mut of_pair = pairs.map(|_| GroupedSum::default());
        let mut frames = FrameSubset::of(&side.profile().stacks);
        let mut open = pairs.map(|_| 0_u32);
        for &column in columns {
            let pools = PeriodPools::of(side, column, &groups);
            let chosen = |sample: &Observation| is_chosen(side, column, sample);
            let sum = |sample: &Observation| pools.sum_of(sample);
            let mut is_present = vec![false; groups.count];
            for sample in in_column(&column).filter(|sample| chosen(sample)) {
                let group = groups.of_sample(sample);
                is_present[group] = true;
                all.add(group, sum(sample));
                if measure == Measure::Own {
                    of_pair[pair_of[side.chosen().innermost(sample.stack)]].add(group, sum(sample));
                }
            }
            if measure == Measure::Own {
                continue;
            }
            for group in (0..groups.count).filter(|&group| is_present[group]) {
                let in_group = |it: &Observation| groups.of_sample(it) == group && chosen(it);
                let tree = StackTree::with_subset(&mut frames, side, column, in_group, sum);
                for_each_total(&tree, side, pair_of, &mut open, |pair, total| {
                    of_pair[pair].add(group, total)
                });
            }
        }
        let nominal_period =
            columns.first().map_or(1, |&at| side.columns()[at].count.max(1)) as f64;
        let granularity = largest_granularity(side, columns);
        Self { all, of_pair, groups, nominal_period, granularity, scale: 1.0 }
    }

    /// The number of runs, by which costs are divided.
    pub fn runs(&self) -> usize {
        self.groups.runs
    }

    /// Scales this side to the other's total, so that only shares are compared.
    pub fn scale_to(&mut self, other: &Self) {
        let ratio = other.total().cost / self.total().cost;
        self.scale = if ratio.is_normal() { ratio } else { 1.0 };
    }

    pub fn scale_by(&mut self, scale: f64) {
        self.scale = scale;
    }

    pub fn cost_per_event(&self) -> f64 {
        self.scale / self.runs() as f64
    }

    pub fn total(&self) -> Estimate {
        self.estimate(self.all.whole)
    }

    pub fn function(&self, pair: PairId) -> Estimate {
        self.estimate(self.of_pair[pair].whole)
    }

    /// What a function, or with `None` the total, cost in each run. Runs that cannot be told apart
    /// give just their mean.
    pub fn cost_by_run(&self, pair: Option<PairId>) -> Vec<f64> {
        let RunGroups { count, runs, .. } = self.groups;
        let factor = self.scale * count as f64 / runs as f64;
        let mut costs = vec![0.0; count];
        for &(group, events) in &pair.map_or(&self.all, |pair| &self.of_pair[pair]).parts {
            costs[group] += events;
        }
        costs.into_iter().map(|events| events * factor).collect()
    }

    fn estimate(&self, sum: Sum) -> Estimate {
        let Sum { samples, events, .. } = self.all.whole;
        let usual = if events > 0.0 { events / samples as f64 } else { self.nominal_period };
        // In frequency mode the kernel starts with tiny periods. A function that happens to get
        // those is no better measured for it.
        let period = if sum.events > 0.0 { usual.max(sum.squares / sum.events) } else { usual };
        let divisor = self.runs() as f64 / self.scale;
        Estimate {
            samples: sum.samples.div_ceil(self.granularity),
            cost: sum.events / divisor,
            period: period * self.granularity as f64 / divisor,
        }
    }
}

fn largest_granularity(side: &Selection, columns: &[usize]) -> u64 {
    let is_compared = |name: &str| columns.iter().any(|&at| side.columns()[at].event.name == name);
    let metrics = side.profile().metrics.rows().iter().filter(|metric| is_compared(&metric.name));
    metrics.fold(1, |most, metric| metric.granularity.max(most))
}
