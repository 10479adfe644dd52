//! The table that is shown when no event is named: counts with their ratios, then the times.

use std::io::{self, Write};

use operf_events::Kind;
use operf_kernel::Target;
use operf_profile::Name;

use crate::layout::{Invocation, grouped, runs_remark, spread_remark};
use crate::mode::Mode;
use crate::report::{CpuTime, Ratio, Report, Row};

pub fn write(
    invocation: &Invocation<'_>,
    report: &Report<'_>,
    out: &mut impl Write,
) -> io::Result<()> {
    let runs = runs_remark(report.runs);
    writeln!(
        out,
        "\nEvent counts for {}{runs}:\n",
        Name::printable(invocation.subject.as_bytes())
    )?;
    for row in &report.rows {
        writeln!(out, "{}", line(invocation.mode, report, row).trim_end())?;
    }
    let spread = spread_remark(report.elapsed_spread);
    writeln!(out, "\n{:18.6} seconds time elapsed{spread}", report.elapsed.as_secs_f64())?;
    if let Some(CpuTime { user, system }) = report.usage {
        writeln!(
            out,
            "{:18.6} seconds user\n{:18.6} seconds sys",
            user.as_secs_f64(),
            system.as_secs_f64()
        )?;
    }
    Ok(())
}

fn line(mode: &Mode, report: &Report<'_>, row: &Row<'_>) -> String {
    let event = &row.planned.event;
    let figure = row.figure;
    let name = match (event.kernel, event.user) {
        (false, _) => format!("{}:u", event.name),
        (true, false) => format!("{}:k", event.name),
        (true, true) => event.name.clone(),
    };
    let (count, unit) = match row.absence() {
        Some(absence) => (format!("<{absence}>"), ""),
        None if event.kind == Kind::Clock => {
            let hundredths = figure.count.saturating_add(5_000) / 10_000;
            (format!("{}.{:02}", grouped(hundredths / 100), hundredths % 100), "msec")
        }
        None => (grouped(figure.count), ""),
    };
    let ratio = report.ratio(row).map(|ratio| {
        let (value, unit) = for_people(ratio, mode);
        format!("# {value:8.3} {unit}")
    });
    let scaling = figure.percent.and_then(|percent| match (figure.is_scaled, event.is_partial) {
        (true, _) => Some(format!("  (scaled from {percent:.2}% of the time)")),
        (false, true) => Some(format!("  (counted for {percent:.2}% of the time)")),
        (false, false) => None,
    });
    let kind_of_id = if mode.is_on_cpus() { "CPU" } else { "thread" };
    let id = row.cpu_or_tid.map(|id| format!("{kind_of_id} {id:<7}")).unwrap_or_default();
    let ratio = ratio.unwrap_or_default();
    let scaling = scaling.unwrap_or_default();
    format!(
        "{id}{count:>18} {unit:<4} {name:<20} {ratio:<28}{}{scaling}",
        spread_remark(figure.spread)
    )
}

/// A ratio and its unit, with large rates scaled down.
fn for_people(ratio: Ratio, mode: &Mode) -> (f64, &'static str) {
    match ratio {
        Ratio::PerSecond(rate) if rate >= 1e9 => (rate / 1e9, "G/sec"),
        Ratio::PerSecond(rate) if rate >= 1e6 => (rate / 1e6, "M/sec"),
        Ratio::PerSecond(rate) if rate >= 1e3 => (rate / 1e3, "K/sec"),
        _ => ratio.with_unit(mode),
    }
}

impl Ratio {
    pub fn with_unit(self, mode: &Mode) -> (f64, &'static str) {
        match self {
            // The clock of a whole CPU runs while it is idle too.
            Self::Cpus(cpus) if matches!(mode, Mode::Running(Target::Cpus(_) | Target::System)) => {
                (cpus, "CPUs, busy or idle")
            }
            Self::Cpus(cpus) => (cpus, "CPUs utilized"),
            Self::Gigahertz(speed) => (speed, "GHz"),
            Self::InstructionsPerCycle(rate) => (rate, "insn per cycle"),
            Self::PercentOfBranches(share) => (share, "% of all branches"),
            Self::PercentOfSlots(share, unit) => (share, unit),
            Self::PerSecond(rate) => (rate, "/sec"),
        }
    }
}
