//! The checks of counts.

use anyhow::Context;
use operf_counters::{Counters, Figure};
use operf_events::{Event, Purpose};
use operf_kernel::Target;
use operf_sys::known_loops::INSTRUCTIONS_PER_TURN;
use operf_sys::{Ended, stolen_time_of_all_cpus};

use super::workload::Workload;
use super::{Bench, Finding, Obstacle};

/// The clock may be this far off: the scheduler leaves out time that a hypervisor stole, and the
/// clock event does not.
pub const CLOCK_TOLERANCE: f64 = 0.25;
/// An interrupt may add an instruction or a branch to a count.
const EXACT_TOLERANCE: f64 = 0.01;
/// A count that had to take turns with the events of others is an estimate.
const SCALED_TOLERANCE: f64 = 0.1;

fn count(events: &[Event], workload: Workload) -> anyhow::Result<(Vec<Figure>, Ended)> {
    let waiting = workload.prepare()?;
    let target = Target::Command(waiting.pid());
    let counters = Counters::open(events.iter().map(Some).collect(), &target)?;
    let ended = waiting.start()?.wait()?;
    let readings = counters.read()?.pop().context("nothing was counted")?;
    Ok((readings.by_event.chunks(1).map(Figure::total).collect(), ended))
}

/// Checks the last event of `list`, which each turn of the loops adds `per_turn` to.
fn check_loops(bench: &Bench<'_>, list: &str, per_turn: u64) -> Result<Finding, Obstacle> {
    let events = bench.events(list, Purpose::Counting)?;
    let last = events.len() - 1;
    let figure = count(&events, bench.workload)?.0[last];
    let start_up = count(&events, Workload::EMPTY)?.0[last];
    if figure.percent.is_none() {
        return Err(Obstacle::Lack("other programs hold all the counters".into()));
    }
    let measured = figure.count.saturating_sub(start_up.count) as f64;
    let truth = (bench.workload.turns() * per_turn) as f64;
    let tolerance = if figure.is_scaled { SCALED_TOLERANCE } else { EXACT_TOLERANCE };
    Ok(Finding::of_amount(&events[last].name, measured, truth, tolerance))
}

pub fn clock(bench: &Bench<'_>) -> Result<Finding, Obstacle> {
    let stolen_ms = || stolen_time_of_all_cpus().unwrap_or_default().as_secs_f64() * 1e3;
    let stolen_before = stolen_ms();
    let (figures, ended) = count(&bench.events("task-clock", Purpose::Counting)?, bench.workload)?;
    let truth_ms = (ended.user + ended.system).as_secs_f64() * 1e3;
    Ok(judge_clock(figures[0].count as f64 / 1e6, truth_ms, stolen_ms() - stolen_before))
}

/// Compares the clock with the true time. A busy host can steal more than the tolerance, and any of
/// that may have been the workload's.
fn judge_clock(counted_ms: f64, truth_ms: f64, stolen_ms: f64) -> Finding {
    let finding = Finding::of_amount("ms", counted_ms, truth_ms, CLOCK_TOLERANCE);
    let most_ms = truth_ms * (1.0 + CLOCK_TOLERANCE) + stolen_ms;
    if finding.is_right || !(truth_ms..=most_ms).contains(&counted_ms) {
        return finding;
    }
    let text = format!("{}; the hypervisor stole {stolen_ms:.0} ms", finding.text);
    Finding { is_right: true, text }
}

pub fn instructions(bench: &Bench<'_>) -> Result<Finding, Obstacle> {
    check_loops(bench, "instructions:u", INSTRUCTIONS_PER_TURN)
}

pub fn branches(bench: &Bench<'_>) -> Result<Finding, Obstacle> {
    check_loops(bench, "branches:u", 1)
}

pub fn group(bench: &Bench<'_>) -> Result<Finding, Obstacle> {
    check_loops(bench, "{cycles,instructions}:u", INSTRUCTIONS_PER_TURN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stolen_time_explains_only_an_excess_of_its_own_size() {
        assert!(judge_clock(400.0, 300.0, 100.0).is_right);
        assert!(!judge_clock(400.0, 300.0, 0.0).is_right);
        assert!(!judge_clock(600.0, 300.0, 100.0).is_right);
        assert!(!judge_clock(200.0, 300.0, 100.0).is_right);
    }
}
