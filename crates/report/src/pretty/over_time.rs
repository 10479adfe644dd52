//! `--by=time` for a terminal.

use std::io::{self, Write};

use operf_analysis::{OverTime, TimeRow, percent};
use unicode_width::UnicodeWidthStr;

use super::figures::{AMOUNT_WIDTH, grouped, share};
use super::row::{CYAN, FAINT, PLAIN, RED, Row, YELLOW};
use super::{Screen, write_sections};
use crate::Layout;

const RECORDED_WIDTH: usize = 8;
const LONGEST_BAR: usize = 24;

/// Writes the intervals, each with a bar for its cost.
pub fn write_over_time(
    out: &mut impl Write,
    times: &OverTime<'_>,
    threshold: f64,
    layout: Layout,
    screen: Screen,
) -> io::Result<()> {
    write_sections(out, times.selection, layout, screen, |out, column, scale| {
        let rows = times.rows(column, threshold);
        let time_width =
            rows.iter().map(|row| row.interval.title.width()).fold("time".len(), usize::max);
        let highest = rows.iter().filter_map(|row| row.tally).max_by_key(|tally| tally.weight);
        let shows_losses = rows.iter().any(|row| lost(row) > 0);
        if !layout.no_titles {
            let mut titles = Row::on(screen);
            titles.left(time_width, "time", FAINT);
            scale.add_figure_titles(&mut titles, "total");
            if times.is_narrowed() {
                titles.right(AMOUNT_WIDTH, "of row", FAINT);
            }
            titles.right(RECORDED_WIDTH, "recorded", FAINT);
            if shows_losses {
                titles.right(AMOUNT_WIDTH, "lost", FAINT);
            }
            titles.end(out)?;
        }
        for part in &rows {
            let mut row = Row::on(screen);
            row.left(time_width, &part.interval.title, PLAIN);
            let Some(tally) = part.tally else {
                row.rest("not recorded", YELLOW).end(out)?;
                continue;
            };
            scale.add_figures_or(&mut row, tally, "0");
            if times.is_narrowed() {
                let of_row = (tally.weight > 0).then(|| share(percent(tally, part.whole)));
                row.right(AMOUNT_WIDTH, &of_row.unwrap_or_default(), PLAIN);
            }
            let recorded = part.interval.recorded;
            let style = if recorded < 1.0 { YELLOW } else { FAINT };
            row.right(RECORDED_WIDTH, &share(recorded * 100.0), style);
            if shows_losses {
                let samples = (lost(part) > 0).then(|| grouped(lost(part)));
                row.right(AMOUNT_WIDTH, &samples.unwrap_or_default(), RED);
            }
            let height = percent(tally, highest.unwrap_or_default()) / 100.0;
            let cells = (height * row.room().min(LONGEST_BAR) as f64).round();
            row.rest(&"▇".repeat(cells as usize), CYAN).end(out)?;
        }
        Ok(())
    })
}

fn lost(row: &TimeRow<'_>) -> u64 {
    row.interval.lost.unwrap_or(0)
}
