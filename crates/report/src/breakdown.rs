//! `--by` as text: a row for each value of a label. Each event has a section.

use std::io::{self, Write};

use operf_analysis::{Column, Grouping, Selection, breakdown};

use crate::Layout;
use crate::cells::{Line, NUMBER_WIDTH, figure_title};
use crate::sections::{add_figure_titles, add_figures, write_sections};

/// Writes the header, and each value whose samples reach `threshold` percent.
pub fn write_breakdown(
    out: &mut impl Write,
    selection: &Selection,
    grouping: &Grouping,
    threshold: f64,
    layout: Layout,
) -> io::Result<()> {
    let title = grouping.title();
    let add_titles = |line: &mut Line, column: &Column| {
        add_figure_titles(line, selection, figure_title(column));
        if let Some(id_title) = grouping.id_title() {
            line.text(NUMBER_WIDTH, id_title);
        }
        line.text(0, &title);
    };
    write_sections(out, selection, layout, add_titles, |out, column| {
        let mut line = Line::default();
        for row in breakdown(selection, column, grouping, threshold) {
            add_figures(&mut line, selection, column, row.tally);
            match row.id {
                Some(id) => line.cell(NUMBER_WIDTH, id),
                None if grouping.id_title().is_some() => line.text(NUMBER_WIDTH, "-"),
                None => {}
            }
            line.text(0, row.value.as_deref().unwrap_or("(none)"));
            line.end(out)?;
        }
        Ok(())
    })
}
