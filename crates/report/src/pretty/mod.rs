//! The views for a person at a terminal: figures with units, rows that fit, and a little colour.
//!
//! Nothing should parse these. Scripts get the plain text, whose layout never changes.

mod breakdown;
mod comparison;
mod cost_table;
mod figures;
mod hottest;
mod lines;
mod over_time;
mod row;
mod stack_views;

use std::io::{self, Write};

use operf_analysis::Selection;

pub use self::breakdown::write_breakdown;
pub use self::comparison::write_comparison;
use self::figures::Scale;
pub use self::figures::size;
pub use self::hottest::write_hottest;
pub use self::lines::{write_call_sites, write_lines};
pub use self::over_time::write_over_time;
pub use self::row::Screen;
use self::row::{BOLD, FAINT, Row};
pub use self::stack_views::{write_callers, write_functions, write_tree};
use crate::Layout;
use crate::clock_range::describe_range;

/// Writes a section for each event: what it adds up to, and then what `write_table` writes.
fn write_sections<W: Write>(
    out: &mut W,
    selection: &Selection,
    layout: Layout,
    screen: Screen,
    mut write_table: impl FnMut(&mut W, usize, Scale<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let ranges = selection.profile().runs.iter().filter_map(describe_range);
    for range in ranges.filter(|_| !layout.no_titles) {
        Row::on(screen).rest(&range, FAINT).end(out)?;
    }
    for column in 0..selection.columns().len() {
        let scale = Scale::of(selection, column);
        if column > 0 {
            writeln!(out)?;
        }
        if !layout.no_titles {
            Row::on(screen).rest(&scale.heading(), BOLD).end(out)?;
        }
        write_table(out, column, scale)?;
    }
    Ok(())
}
