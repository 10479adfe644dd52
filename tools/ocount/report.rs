//! What one report says, whatever its layout.

use std::time::Duration;

use operf_counters::{Figure, Reading, Readings, mean_and_spread};
use operf_events::{Kind, TOPDOWN_METRICS};
use operf_sys::Ended;

use crate::plan::{CountSource, PlannedEvent};

pub struct Row<'a> {
    pub planned: &'a PlannedEvent,
    /// The CPU or the thread, if those are kept apart.
    pub cpu_or_tid: Option<u32>,
    pub figure: Figure,
}

/// A command's time in user mode and in kernel mode.
#[derive(Clone, Copy)]
pub struct CpuTime {
    pub user: Duration,
    pub system: Duration,
}

pub struct Report<'a> {
    pub rows: Vec<Row<'a>>,
    pub elapsed: Duration,
    pub elapsed_spread: Option<f64>,
    pub usage: Option<CpuTime>,
    pub runs: usize,
}

/// A count in relation to another, or to time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ratio {
    Cpus(f64),
    Gigahertz(f64),
    InstructionsPerCycle(f64),
    PercentOfBranches(f64),
    /// A top-down metric, with the words for what those slots did.
    PercentOfSlots(f64, &'static str),
    PerSecond(f64),
}

impl<'a> Report<'a> {
    pub fn new(
        plan: &'a [PlannedEvent],
        sets: &[Readings],
        separate: bool,
        elapsed: Duration,
        ended: Option<Ended>,
    ) -> Self {
        let mut rows = Vec::new();
        for (index, planned) in plan.iter().enumerate() {
            for group in sets.chunks(if separate { 1 } else { sets.len().max(1) }) {
                let readings: Vec<Reading> = match planned.source {
                    CountSource::ResourceUsage => {
                        ended.iter().map(|ended| Reading::exact(ended.switches)).collect()
                    }
                    _ => group.iter().map(|set| set.by_event[index]).collect(),
                };
                rows.push(Row {
                    planned,
                    cpu_or_tid: separate.then_some(group[0].cpu_or_tid),
                    figure: Figure::total(&readings),
                });
            }
        }
        let usage = ended.map(|Ended { user, system, .. }| CpuTime { user, system });
        Self { rows, elapsed, elapsed_spread: None, usage, runs: 1 }
    }

    /// The mean of at least one run of the same plan.
    pub fn mean(runs: &[Self]) -> Self {
        let row = |(index, first): (usize, &Row<'a>)| {
            let figures: Vec<Figure> = runs.iter().map(|run| run.rows[index].figure).collect();
            Row { figure: Figure::mean(&figures), ..*first }
        };
        let seconds: Vec<f64> = runs.iter().map(|run| run.elapsed.as_secs_f64()).collect();
        let (elapsed, elapsed_spread) = mean_and_spread(&seconds);
        let usages: Option<Vec<CpuTime>> = runs.iter().map(|run| run.usage).collect();
        let mean = |usages: Vec<CpuTime>| CpuTime {
            user: usages.iter().map(|it| it.user).sum::<Duration>() / usages.len() as u32,
            system: usages.iter().map(|it| it.system).sum::<Duration>() / usages.len() as u32,
        };
        Self {
            rows: runs[0].rows.iter().enumerate().map(row).collect(),
            elapsed: Duration::from_secs_f64(elapsed),
            elapsed_spread,
            usage: usages.map(mean),
            runs: runs.len(),
        }
    }

    /// The ratio to show beside a row, if the row was counted and so was what it relates to.
    pub fn ratio(&self, row: &Row<'_>) -> Option<Ratio> {
        row.figure.percent?;
        let count = row.figure.count as f64;
        let per = |is_wanted: &dyn Fn(&PlannedEvent) -> bool| {
            let others = self
                .rows
                .iter()
                .filter(|it| it.cpu_or_tid == row.cpu_or_tid && is_wanted(it.planned));
            // Prefer an event of the row's own group, which was counted over the very same time.
            let other =
                others.min_by_key(|it| it.planned.event.group != row.planned.event.group)?;
            (other.figure.count > 0).then(|| count / other.figure.count as f64)
        };
        let modes = |planned: &PlannedEvent| (planned.event.kernel, planned.event.user);
        let is_alike = |other: &PlannedEvent| modes(other) == modes(row.planned);
        let per_nanosecond = || per(&|other| other.event.kind == Kind::Clock);
        let name = &row.planned.event.name;
        if let Some(&(_, unit)) = TOPDOWN_METRICS.iter().find(|(metric, _)| metric == name)
            && let Some(slots) = self.slots_beside(row)
        {
            return Some(Ratio::PercentOfSlots(100.0 * count / slots as f64, unit));
        }
        match row.planned.event.kind {
            Kind::Clock => (!self.elapsed.is_zero())
                .then(|| Ratio::Cpus(count / self.elapsed.as_nanos() as f64)),
            Kind::Cycles => per_nanosecond().map(Ratio::Gigahertz),
            _ if row.planned.event.name == "instructions" => {
                per(&|other| other.event.kind == Kind::Cycles && is_alike(other))
                    .map(Ratio::InstructionsPerCycle)
            }
            _ if row.planned.event.name == "branch-misses" => {
                let share = per(&|other| {
                    matches!(&*other.event.name, "branches" | "branch-instructions")
                        && is_alike(other)
                });
                share.map(|share| Ratio::PercentOfBranches(100.0 * share))
            }
            _ => per_nanosecond().map(|rate| Ratio::PerSecond(rate * 1e9)),
        }
    }

    /// The slots that a top-down metric is a share of. The hardware rounds the four shares, so their
    /// own sum is the better whole.
    fn slots_beside(&self, metric: &Row<'_>) -> Option<u64> {
        let scope = |Row { planned: PlannedEvent { event, .. }, cpu_or_tid, .. }: &Row<'_>| {
            (*cpu_or_tid, event.kernel, event.user, event.is_partial, event.group)
        };
        let count_of = |name: &str| {
            let is_it =
                |row: &&Row<'_>| row.planned.event.name == name && scope(row) == scope(metric);
            self.rows.iter().find(is_it).map(|row| row.figure.count)
        };
        let sum = TOPDOWN_METRICS.iter().map(|(name, _)| count_of(name)).sum::<Option<u64>>();
        sum.or_else(|| count_of("slots")).filter(|&slots| slots > 0)
    }
}

impl Row<'_> {
    /// Why there is no count.
    pub fn absence(&self) -> Option<&'static str> {
        match self.planned.source {
            CountSource::NotSupported => Some("not supported"),
            CountSource::NotPermitted => Some("not permitted"),
            _ => self.figure.percent.is_none().then_some("not counted"),
        }
    }
}
