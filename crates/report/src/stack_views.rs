//! Sysprof's three views as text: functions, callers and descendants. Each event has a section.

use std::io::{self, Write};

use operf_analysis::{
    Column, Cost, Selection, SymbolId, TreeOptions, callers, descendants, function_costs, percent,
};
use rustc_hash::FxHashMap;

use crate::Layout;
use crate::cells::{LabelCells, Line};
use crate::sections;
use crate::symbol_texts::SymbolTexts;

const INDENT_PER_LEVEL: usize = 2;

/// The table of one column. A tree can have millions of rows, so each cell is formatted once.
struct Section<'a> {
    selection: &'a Selection,
    column: usize,
    threshold: f64,
    cells: LabelCells,
    line: Line,
    /// Most rows share their figures with others. Formatting each anew takes three times as long
    /// (`large`).
    figures: FxHashMap<Cost, String>,
    locations: SymbolTexts,
    names: SymbolTexts,
}

impl Section<'_> {
    fn shows(&self, cost: Cost) -> bool {
        percent(cost.total, self.selection.totals().get(self.column)) >= self.threshold
    }

    /// Builds a line, for the caller to add to and end.
    fn row(&mut self, symbol: SymbolId, cost: Cost, depth: usize) -> &mut Line {
        let Self { selection, cells, .. } = *self;
        let label = || selection.names().label(selection.symbols()[symbol].image, symbol);
        if cells.address_digits.is_some() {
            cells.address(&mut self.line, label().address);
        }
        let figures = self.figures.entry(cost).or_insert_with(|| {
            let mut line = Line::default();
            sections::add_figures(&mut line, selection, self.column, cost.own);
            sections::add_figures(&mut line, selection, self.column, cost.total);
            line.take()
        });
        self.line.text(0, figures);
        let location = self.locations.get(symbol, || {
            let mut line = Line::default();
            cells.location(&mut line, &label());
            line.take()
        });
        self.line.text(0, location);
        self.line.indent(depth * INDENT_PER_LEVEL);
        self.line.text(0, self.names.get(symbol, || selection.name(symbol)));
        &mut self.line
    }
}

fn write_sections<W: Write>(
    out: &mut W,
    selection: &Selection,
    threshold: f64,
    layout: Layout,
    mut write_rows: impl FnMut(&mut W, &mut Section<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let addresses = selection.profile().functions.rows().iter().map(|function| function.address);
    let cells = LabelCells {
        address_digits: layout.addresses.then(|| crate::cells::address_digits(addresses)),
        source: layout.source_lines,
        image: true,
        application: false,
    };
    let add_titles = |line: &mut Line, _: &Column| {
        cells.opening_title(line);
        sections::add_figure_titles(line, selection, "self");
        sections::add_figure_titles(line, selection, "total");
        cells.closing_titles(line);
    };
    sections::write_sections(out, selection, layout, add_titles, |out, column| {
        let mut section = Section {
            selection,
            column,
            threshold,
            cells,
            line: Line::default(),
            figures: FxHashMap::default(),
            locations: SymbolTexts::new(selection),
            names: SymbolTexts::new(selection),
        };
        write_rows(out, &mut section)
    })
}

/// Writes the header, and each function whose total reaches `threshold` percent.
pub fn write_functions(
    out: &mut impl Write,
    selection: &Selection,
    threshold: f64,
    layout: Layout,
) -> io::Result<()> {
    write_sections(out, selection, threshold, layout, |out, section| {
        for function in function_costs(selection, section.column) {
            if section.shows(function.cost) {
                section.row(function.symbol, function.cost, 0).end(out)?;
            }
        }
        Ok(())
    })
}

/// Writes the header, then each of `callees` with its direct callers indented under it.
pub fn write_callers(
    out: &mut impl Write,
    selection: &Selection,
    callees: &[SymbolId],
    threshold: f64,
    layout: Layout,
) -> io::Result<()> {
    write_sections(out, selection, threshold, layout, |out, section| {
        for (callee, callers) in callers(selection, section.column, callees) {
            section.row(callee.symbol, callee.cost, 0).end(out)?;
            for caller in callers {
                if section.shows(caller.cost) {
                    let line = section.row(caller.symbol, caller.cost, 1);
                    if caller.enters_kernel {
                        line.text(0, "-> [kernel]");
                    }
                    line.end(out)?;
                }
            }
        }
        Ok(())
    })
}

/// Writes the header, and the tree that `options` ask for.
pub fn write_tree(
    out: &mut impl Write,
    selection: &Selection,
    options: TreeOptions<'_>,
    layout: Layout,
) -> io::Result<()> {
    write_sections(out, selection, options.threshold, layout, |out, section| {
        descendants(selection, section.column, options, |branch| {
            section.row(branch.symbol, branch.cost, branch.depth).end(out)
        })
    })
}
