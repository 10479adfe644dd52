//! A comparison for a terminal: for each event, the total and the functions whose cost changed.

use std::io::{self, Write};

use operf_analysis::{CONFIDENCE, Comparison, EventComparison, Measure, Selection, Shift, Verdict};
use operf_profile::Name;

use super::figures::{AMOUNT_WIDTH, amount_of, mode_remark};
use super::row::{BOLD, FAINT, GREEN, PLAIN, RED, Row, Screen, YELLOW};
use crate::Layout;
use crate::comparison::{cost_basis, extents, ranges};
use crate::plural::counted;
use crate::short_names::fit;

const VERDICT_WIDTH: usize = 7;
const GROWTH_WIDTH: usize = AMOUNT_WIDTH + 1;
const CHANGE_WIDTH: usize = 7;
const INTERVAL_WIDTH: usize = 14;
const IMAGE_WIDTH: usize = 14;
/// A narrower screen has no room for images.
const WIDTH_FOR_IMAGES: usize = 100;

/// Writes the significant changes and the large undecided ones, and with `with_noise` every other function too.
pub fn write_comparison(
    out: &mut impl Write,
    sides: [&Selection; 2],
    comparison: &Comparison,
    with_noise: bool,
    layout: Layout,
    screen: Screen,
) -> io::Result<()> {
    for range in ranges(sides).filter(|_| !layout.no_titles) {
        Row::on(screen).rest(&range, FAINT).end(out)?;
    }
    for (index, section) in comparison.events.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        if !layout.no_titles {
            write_titles(out, comparison, section, screen)?;
        }
        write_row(out, &section.total, section, "", "[total]", screen)?;
        let is_shown = |(_, shift): &&(_, Shift)| {
            with_noise || shift.verdict() != Verdict::Noise || section.is_undecided(shift)
        };
        let (shown, left_out): (Vec<&_>, Vec<&_>) = section.functions.iter().partition(is_shown);
        for (pair, shift) in shown {
            let name = &comparison.pairing.names[*pair];
            write_row(out, shift, section, &name.brief_image, &name.function, screen)?;
        }
        let shifts = section.functions.iter().map(|(_, shift)| shift).chain([&section.total]);
        let undecided = shifts.filter(|shift| section.is_undecided(shift)).count();
        if undecided > 0 && !layout.no_titles {
            let changes = counted(undecided as u64, "large change");
            let remark = format!("Unsure: {changes}, which more runs would decide");
            Row::on(screen).rest(&remark, YELLOW).end(out)?;
        }
        if !left_out.is_empty() && !layout.no_titles {
            let functions = counted(left_out.len() as u64, "function");
            let remark = format!("Within noise: {functions}, which --symbols lists");
            Row::on(screen).rest(&remark, FAINT).end(out)?;
        }
    }
    Ok(())
}

fn write_titles(
    out: &mut impl Write,
    comparison: &Comparison,
    section: &EventComparison,
    screen: Screen,
) -> io::Result<()> {
    let event = Name::from(&*section.event.name);
    let [before, after] = extents(comparison, section);
    let mode = mode_remark(&section.event);
    let heading = format!("{event}: {before} before, {after} after{mode}");
    Row::on(screen).rest(&heading, BOLD).end(out)?;
    let method = format!(
        "Costs are {}, {} callees; {}% confidence over {}",
        cost_basis(comparison, section),
        if comparison.measure == Measure::Own { "without" } else { "with" },
        CONFIDENCE * 100.0,
        counted(comparison.tests as u64, "test"),
    );
    Row::on(screen).rest(&method, FAINT).end(out)?;

    let mut row = Row::on(screen);
    row.left(VERDICT_WIDTH, "verdict", FAINT);
    row.right(AMOUNT_WIDTH, "before", FAINT).right(AMOUNT_WIDTH, "after", FAINT);
    if section.event.is_heap() {
        row.right(GROWTH_WIDTH, "growth", FAINT);
    }
    row.right(CHANGE_WIDTH, "change", FAINT).right(INTERVAL_WIDTH, "interval", FAINT);
    if screen.width >= WIDTH_FOR_IMAGES {
        row.left(IMAGE_WIDTH, "image", FAINT);
    }
    row.rest("function", FAINT).end(out)
}

fn write_row(
    out: &mut impl Write,
    shift: &Shift,
    section: &EventComparison,
    image: &str,
    function: &str,
    screen: Screen,
) -> io::Result<()> {
    let event = &section.event;
    let verdict = shift.verdict();
    let (word, style) = match verdict {
        Verdict::Slower => (verdict.word(event), RED),
        Verdict::Faster => (verdict.word(event), GREEN),
        Verdict::Noise if section.is_undecided(shift) => ("unsure", YELLOW),
        Verdict::Noise => (verdict.word(event), FAINT),
    };
    let change = match (shift.before.samples, shift.after.samples) {
        (0, 1..) => "new".into(),
        (1.., 0) => "gone".into(),
        _ => describe_percent(shift.percent(), 1),
    };
    let interval = shift.interval.map_or("untested".into(), describe_interval);
    let mut row = Row::on(screen);
    row.left(VERDICT_WIDTH, word, style);
    for side in [shift.before, shift.after] {
        row.right(AMOUNT_WIDTH, &amount_of(event, side.cost.round() as u64), PLAIN);
    }
    if event.is_heap() {
        let bytes = shift.difference().round() as i64;
        let sign = match bytes {
            ..0 => "-",
            0 => "",
            1.. => "+",
        };
        let growth = format!("{sign}{}", amount_of(event, bytes.unsigned_abs()));
        row.right(GROWTH_WIDTH, &growth, style);
    }
    row.right(CHANGE_WIDTH, &change, style).right(INTERVAL_WIDTH, &interval, FAINT);
    if screen.width >= WIDTH_FOR_IMAGES {
        row.left(IMAGE_WIDTH, image, FAINT);
    }
    let name = fit(function, row.room());
    row.rest(&name, PLAIN).end(out)
}

/// A change in percent. From +1000% up it is given as a factor, such as `650x`, to fit its cell.
fn describe_percent(percent: f64, decimals: usize) -> String {
    let factor = 1.0 + percent / 100.0;
    if percent.round() < 1000.0 {
        format!("{percent:+.decimals$}%")
    } else if factor.round() < 10_000.0 {
        format!("{factor:.0}x")
    } else {
        format!("{factor:.0e}x")
    }
}

fn describe_interval([least, most]: [f64; 2]) -> String {
    let from = describe_percent(least, 0);
    if most.is_finite() {
        format!("{from} to {}", describe_percent(most, 0))
    } else if least.round() > -100.0 {
        format!("over {from}")
    } else {
        "unbounded".into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_and_intervals_of_any_size_fit_their_cells() {
        assert_eq!(describe_percent(64_900.0, 1), "650x");
        assert_eq!(describe_interval([-100.0, f64::INFINITY]), "unbounded");
        assert_eq!(describe_interval([20.0, f64::INFINITY]), "over +20%");
        for percent in [-100.0, 999.4, 999.5, 999.96, 999_849.0, 999_851.0, 1e21] {
            assert!(describe_percent(percent, 1).len() <= CHANGE_WIDTH, "{percent}");
            assert!(describe_interval([percent; 2]).len() <= INTERVAL_WIDTH, "{percent}");
        }
    }
}
