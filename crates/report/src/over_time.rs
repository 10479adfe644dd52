//! `--by=time` as text: a row for each interval. Each event has a section.

use std::io::{self, Write};

use operf_analysis::{Column, OverTime, percent};

use crate::Layout;
use crate::cells::{Line, NUMBER_WIDTH, figure_title, figure_width};
use crate::percent::Percent;
use crate::sections::{add_figure_titles, add_figures, write_sections};

const RECORDED_WIDTH: usize = 11;

/// Writes the header, and the intervals. Those without a recording have `-` for their figures.
pub fn write_over_time(
    out: &mut impl Write,
    times: &OverTime<'_>,
    threshold: f64,
    layout: Layout,
) -> io::Result<()> {
    let selection = times.selection;
    let add_titles = |line: &mut Line, column: &Column| {
        add_figure_titles(line, selection, figure_title(column));
        if times.is_narrowed() {
            line.text(NUMBER_WIDTH, "%-of-row");
        }
        line.text(RECORDED_WIDTH, "%-recorded");
        if times.has_losses() {
            line.text(NUMBER_WIDTH, "lost");
        }
        line.text(0, "time");
    };
    write_sections(out, selection, layout, add_titles, |out, column| {
        let mut line = Line::default();
        for row in times.rows(column, threshold) {
            match row.tally {
                Some(tally) => add_figures(&mut line, selection, column, tally),
                None => {
                    line.text(figure_width(selection), "-");
                    line.text(NUMBER_WIDTH, "-");
                }
            }
            if times.is_narrowed() {
                match row.tally.filter(|_| row.whole.weight > 0) {
                    Some(tally) => line.cell(NUMBER_WIDTH, Percent(percent(tally, row.whole))),
                    None => line.text(NUMBER_WIDTH, "-"),
                }
            }
            line.cell(RECORDED_WIDTH, Percent(row.interval.recorded * 100.0));
            if let Some(lost) = row.interval.lost {
                line.cell(NUMBER_WIDTH, lost);
            }
            line.text(0, &row.interval.title);
            line.end(out)?;
        }
        Ok(())
    })
}
