//! `--compare` and `--fail-above`: did it get slower?

use anyhow::{anyhow, ensure};
use operf_analysis::{Comparison, Measure, NoteSources, Selection, StackUse};
use operf_cli::ExitWith;
use operf_export::{write_changes_csv, write_changes_json};
use operf_input::warn;
use operf_profile::Name;
use operf_report::{pretty, write_comparison};

use crate::flags::{Flags, Format};
use crate::stack_views::warn_about_stacks;

/// The exit status for a regression. It differs from 1, which means that the comparison failed.
const REGRESSION_STATUS: u8 = 3;

pub fn report(flags: &Flags, before: &Selection, after: &Selection) -> anyhow::Result<()> {
    let sides = [before, after];
    judge(flags, before, after, |comparison| match flags.format {
        Some(Format::Json) => flags.write_export(|out| write_changes_json(out, sides, comparison)),
        Some(Format::Csv) => {
            flags.write_export(|out| write_changes_csv(out, comparison, !flags.no_header))
        }
        _ => flags.write_output(|out| match flags.screen() {
            Some(screen) => pretty::write_comparison(
                out,
                sides,
                comparison,
                flags.symbols,
                flags.layout(),
                screen,
            ),
            None => write_comparison(out, sides, comparison, flags.symbols, flags.layout()),
        }),
    })
}

/// Compares two profiles, has `write` show the result, and applies `--fail-above`.
pub fn judge(
    flags: &Flags,
    before: &Selection,
    after: &Selection,
    write: impl FnOnce(&Comparison) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let measure = if flags.functions { Measure::Total } else { Measure::Own };
    if measure == Measure::Total {
        warn_about_stacks(before, StackUse::Required);
        warn_about_stacks(after, StackUse::Required);
    }
    let comparison = Comparison::new(before, after, measure, flags.symbol.threshold)?;
    warn(NoteSources::of(after).beside(before, Some(&comparison)).without_binaries());
    let written = write(&comparison);
    // A regression takes precedence over an error in writing, since a closed pipe, as under
    // `| head`, would end in success.
    if let Some(limit) = flags.fail_above {
        check(&comparison, limit)?;
    }
    written
}

/// Fails if something is significantly slower, by more than `limit` percent.
fn check(comparison: &Comparison, limit: f64) -> anyhow::Result<()> {
    // A warning has said how each side ended.
    ensure!(
        !comparison.has_different_endings(),
        "--fail-above has no verdict, as the runs ended differently\n\
         hint: record again once every run ends alike"
    );
    let mut lines = String::new();
    for section in &comparison.events {
        for (pair, shift) in section.regressions(limit) {
            let name = pair.map_or("[total]", |pair| &comparison.pairing.names[pair].function);
            let change = match shift.before.samples {
                0 => "new".into(),
                _ => format!("{:+.1}%", shift.percent()),
            };
            lines += &format!("\n  {name}: {change} in {}", Name::from(&*section.event.name));
        }
    }
    if lines.is_empty() {
        return Ok(());
    }
    let is_heap = comparison.events.iter().all(|section| section.event.is_heap());
    let worse = if is_heap { "larger" } else { "slower" };
    let error = anyhow!("significantly {worse}, by more than {limit}%:{lines}");
    Err(ExitWith(REGRESSION_STATUS, error).into())
}
