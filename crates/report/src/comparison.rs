//! A comparison as text: for each event, the total and the functions whose cost changed.

use std::io::{self, Write};

use operf_analysis::{CONFIDENCE, Comparison, EventComparison, Measure, Selection, Shift, Verdict};
use operf_profile::{Metric, Name, clock_duration};

use crate::Layout;
use crate::cells::{IMAGE_WIDTH, Line, NUMBER_WIDTH};
use crate::clock_range::describe_range;
use crate::plural::counted;

const COST_WIDTH: usize = 14;
const INTERVAL_WIDTH: usize = 22;

/// Writes the significant changes, and with `with_noise` every other function too.
pub fn write_comparison(
    out: &mut impl Write,
    sides: [&Selection; 2],
    comparison: &Comparison,
    with_noise: bool,
    layout: Layout,
) -> io::Result<()> {
    for range in ranges(sides).filter(|_| !layout.no_titles) {
        writeln!(out, "{range}")?;
    }
    for (index, section) in comparison.events.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        if !layout.no_titles {
            write_titles(out, comparison, section)?;
        }
        let event = &section.event;
        write_row(out, &section.total, event, "-", "[total]")?;
        let mut left_out = 0;
        for (pair, shift) in &section.functions {
            if with_noise || shift.verdict() != Verdict::Noise {
                let name = &comparison.pairing.names[*pair];
                write_row(out, shift, event, &name.image, &name.function)?;
            } else {
                left_out += 1;
            }
        }
        if left_out > 0 && !layout.no_titles {
            let functions = counted(left_out, "function");
            let noise = if section.knows_spread { "the spread of runs" } else { "sampling noise" };
            writeln!(out, "Within {noise}: {functions}, which --symbols lists")?;
        }
    }
    Ok(())
}

/// A line for each side that is a part of a history.
pub(crate) fn ranges(sides: [&Selection; 2]) -> impl Iterator<Item = String> {
    ["Before:", "After: "].into_iter().zip(sides).flat_map(|(word, side)| {
        let ranges = side.profile().runs.iter().filter_map(describe_range);
        ranges.map(move |range| format!("{word} {range}"))
    })
}

/// How much each side has recorded: a number of runs, or for one part of a history its length.
pub(crate) fn extents(comparison: &Comparison, section: &EventComparison) -> [String; 2] {
    let seconds = comparison.exposure.map_or([0; 2], |exposure| exposure.seconds());
    [0, 1].map(|side| {
        if seconds[side] > 0 && section.runs[side] == 1 {
            clock_duration(seconds[side])
        } else {
            counted(section.runs[side] as u64, "run")
        }
    })
}

/// The basis of a comparison's costs, such as `per run` or `per 1h recorded`.
pub(crate) fn cost_basis(comparison: &Comparison, section: &EventComparison) -> String {
    let [_, seconds_after] = comparison.exposure.map_or([0; 2], |exposure| exposure.seconds());
    if seconds_after > 0 && section.scaled_side.is_none() && !section.event.is_level {
        format!("per {} recorded", clock_duration(seconds_after))
    } else {
        "per run".into()
    }
}

fn write_titles(
    out: &mut impl Write,
    comparison: &Comparison,
    section: &EventComparison,
) -> io::Result<()> {
    let [mut before, mut after] = extents(comparison, section);
    if !section.event.is_heap() {
        before = format!("{} in {before}", counted(section.total.before.samples, "sample"));
        after = format!("{} in {after}", counted(section.total.after.samples, "sample"));
    }
    let event = Name::printable(section.event.name.as_bytes());
    writeln!(out, "Compared {event}: {before} before, {after} after")?;
    let plain_unit = if section.event.unit.is_time() { "milliseconds" } else { "events" };
    let unit = section.event.amount_word().unwrap_or(plain_unit);
    writeln!(
        out,
        "Costs are {} {}, {} callees; {}% confidence over {}",
        Name::printable(unit.as_bytes()),
        cost_basis(comparison, section),
        if comparison.measure == Measure::Own { "without" } else { "with" },
        CONFIDENCE * 100.0,
        counted(comparison.tests as u64, "test"),
    )?;
    let mut line = Line::default();
    line.text(NUMBER_WIDTH, "verdict");
    for title in ["before", "after", "change"] {
        line.text(COST_WIDTH, title);
    }
    line.text(NUMBER_WIDTH, "%");
    line.text(INTERVAL_WIDTH, "interval");
    line.text(IMAGE_WIDTH, "image name");
    line.text(0, "symbol name");
    line.end(out)
}

fn write_row(
    out: &mut impl Write,
    shift: &Shift,
    event: &Metric,
    image: &str,
    function: &str,
) -> io::Result<()> {
    let (scale, decimals) = if event.unit.is_time() { (1e-6, 1) } else { (1.0, 0) };
    let mut line = Line::default();
    line.text(NUMBER_WIDTH, shift.verdict().word(event));
    for side in [shift.before, shift.after] {
        line.cell(COST_WIDTH, format_args!("{:.decimals$}", side.cost * scale));
    }
    line.cell(COST_WIDTH, format_args!("{:+.decimals$}", shift.difference() * scale));
    match (shift.before.samples, shift.after.samples) {
        (0, 1..) => line.text(NUMBER_WIDTH, "new"),
        (1.., 0) => line.text(NUMBER_WIDTH, "gone"),
        _ => line.cell(NUMBER_WIDTH, format_args!("{:+.1}%", shift.percent())),
    }
    match shift.interval {
        Some([least, most]) => line.cell(INTERVAL_WIDTH, format_args!("{least:+.1}%..{most:+.1}%")),
        None => line.text(INTERVAL_WIDTH, "-"),
    }
    line.text(IMAGE_WIDTH, image);
    line.text(0, function);
    line.end(out)
}
