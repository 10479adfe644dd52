//! A comparison for a terminal: for each event, the total and the functions whose cost changed.

use std::io::{self, Write};

use operf_analysis::{CONFIDENCE, Comparison, EventComparison, Measure, Selection, Shift, Verdict};
use operf_profile::{Metric, Name};

use super::figures::{AMOUNT_WIDTH, amount_of};
use super::row::{BOLD, FAINT, GREEN, PLAIN, RED, Row, Screen};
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

/// Writes the significant changes, and with `with_noise` every other function too.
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
        let event = &section.event;
        write_row(out, &section.total, event, "", "[total]", screen)?;
        let is_shown = |(_, shift): &&(_, Shift)| with_noise || shift.verdict() != Verdict::Noise;
        let (shown, left_out): (Vec<&_>, Vec<&_>) = section.functions.iter().partition(is_shown);
        for (pair, shift) in shown {
            let name = &comparison.pairing.names[*pair];
            write_row(out, shift, event, &name.brief_image, &name.function, screen)?;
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
    Row::on(screen).rest(&format!("{event}: {before} before, {after} after"), BOLD).end(out)?;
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
    event: &Metric,
    image: &str,
    function: &str,
    screen: Screen,
) -> io::Result<()> {
    let style = match shift.verdict() {
        Verdict::Slower => RED,
        Verdict::Faster => GREEN,
        Verdict::Noise => FAINT,
    };
    let change = match (shift.before.samples, shift.after.samples) {
        (0, 1..) => "new".into(),
        (1.., 0) => "gone".into(),
        _ => format!("{:+.1}%", shift.percent()),
    };
    let interval = match shift.interval {
        Some([least, most]) if most.is_finite() => format!("{least:+.0}% to {most:+.0}%"),
        Some([least, _]) => format!("over {least:+.0}%"),
        None => "untested".into(),
    };
    let mut row = Row::on(screen);
    row.left(VERDICT_WIDTH, shift.verdict().word(event), style);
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
