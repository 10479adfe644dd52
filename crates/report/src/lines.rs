//! `--lines` as text: the columns of `--functions` for each source line. Each event has a section.

use std::io::{self, Write};

use operf_analysis::{Column, Cost, Label, Lines, Selection, Site, SymbolId};

use crate::Layout;
use crate::cells::{LabelCells, Line};
use crate::sections::{add_figure_titles, add_figures, write_sections};

const CELLS: LabelCells =
    LabelCells { address_digits: None, source: true, image: true, application: false };
const CALLER_INDENT: usize = 2;

fn titles(selection: &Selection) -> impl Fn(&mut Line, &Column) {
    |line, _| {
        add_figure_titles(line, selection, "self");
        add_figure_titles(line, selection, "total");
        CELLS.closing_titles(line);
    }
}

/// Builds a row, for the caller to add to and end.
fn row(selection: &Selection, column: usize, site: &Site, cost: Cost, indent: usize) -> Line {
    let names = selection.names();
    let source = site.source.as_ref().map(|it| (names.shorten(&it.shown_file), it.line));
    let label =
        Label { source, ..names.label(selection.symbols()[site.symbol].image, site.symbol) };
    let mut line = Line::default();
    add_figures(&mut line, selection, column, cost.own);
    add_figures(&mut line, selection, column, cost.total);
    CELLS.location(&mut line, &label);
    line.indent(indent);
    line.text(0, label.name);
    line
}

/// Writes the header, and each line whose total reaches `threshold` percent.
pub fn write_lines(
    out: &mut impl Write,
    lines: &Lines<'_>,
    threshold: f64,
    layout: Layout,
) -> io::Result<()> {
    let selection = lines.selection();
    write_sections(out, selection, layout, titles(selection), |out, column| {
        let costs = lines.costs(column, threshold);
        costs.iter().try_for_each(|it| row(selection, column, &it.site, it.cost, 0).end(out))
    })
}

/// Writes the header, then each of `callees` with the lines that call it indented under it.
pub fn write_call_sites(
    out: &mut impl Write,
    lines: &Lines<'_>,
    callees: &[SymbolId],
    threshold: f64,
    layout: Layout,
) -> io::Result<()> {
    let selection = lines.selection();
    write_sections(out, selection, layout, titles(selection), |out, column| {
        for (callee, calls) in lines.call_sites(column, callees, threshold) {
            let source = selection.names().source_of(callee.symbol).cloned();
            let heading = Site { symbol: callee.symbol, source };
            row(selection, column, &heading, callee.cost, 0).end(out)?;
            for call in calls {
                let mut line = row(selection, column, &call.site, call.cost, CALLER_INDENT);
                if call.enters_kernel {
                    line.text(0, "-> [kernel]");
                }
                line.end(out)?;
            }
        }
        Ok(())
    })
}
