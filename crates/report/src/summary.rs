//! The image summary: `opreport` without flags.

use std::io::{self, Write};

use operf_analysis::{ApplicationRow, Axis, Column, Counts, ImageRow, Selection, percent};
use operf_profile::Name;

use crate::Layout;
use crate::cells::{figure_title, figure_width};
use crate::header::axis_value;
use crate::percent::Percent;

/// The width of a share, with the space before it.
const SHARE_WIDTH: usize = 8;

/// Writes each application, and under it its images if it has others than itself.
pub fn write_summary(
    out: &mut impl Write,
    selection: &Selection,
    axis: Axis,
    rows: &[ApplicationRow],
    layout: Layout,
) -> io::Result<()> {
    let columns = selection.columns();
    let width = figure_width(selection);
    let titles = [
        columns.iter().map(|column| title(axis, column, width + SHARE_WIDTH)).collect(),
        columns.iter().map(|column| format!("{:>width$}|      %|", figure_title(column))).collect(),
        "-".repeat((width + SHARE_WIDTH + 1) * columns.len()),
    ];
    let titles = if layout.no_titles { &[][..] } else { &titles };
    titles.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    for ApplicationRow { total, images } in rows {
        write_row(out, selection, total, selection.totals())?;
        if images.iter().any(|row| row.image != total.image) {
            titles.iter().try_for_each(|line| writeln!(out, "\t{line}"))?;
            let whole = if layout.global_percent { selection.totals() } else { &total.counts };
            for row in images {
                out.write_all(b"\t")?;
                write_row(out, selection, row, whole)?;
            }
        }
    }
    Ok(())
}

/// The title of a column, cut to `width`.
fn title(axis: Axis, column: &Column, width: usize) -> String {
    let name = match axis {
        Axis::Event => {
            format!("{}:{}", Name::printable(column.event.name.as_bytes()), column.count)
        }
        _ => format!("{}:{}", axis.name(), axis_value(axis, column)),
    };
    if name.chars().count() > width {
        format!("{name:.*}...|", width - 3)
    } else {
        format!("{name:>width$}|")
    }
}

fn write_row(
    out: &mut impl Write,
    selection: &Selection,
    row: &ImageRow,
    whole: &Counts,
) -> io::Result<()> {
    let width = figure_width(selection);
    for (column, described) in selection.columns().iter().enumerate() {
        let tally = row.counts.get(column);
        let figure = described.figure(tally);
        write!(out, "{figure:width$} {} ", Percent(percent(tally, whole.get(column))))?;
    }
    writeln!(out, "{}", selection.names().shorten(&row.name.to_string()))
}
