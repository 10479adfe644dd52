//! Listings of symbols: plain, with addresses, with callers and callees, and differential.

use std::io::{self, Write};

use operf_analysis::{Calls, Change, Counts, DifferenceRow, Label, Listing, Selection, percent};
use operf_profile::{ImageId, Tally};

use crate::Layout;
use crate::cells::{
    IMAGE_WIDTH, LabelCells, Line, NUMBER_WIDTH, address_digits, figure_title, figure_width,
};
use crate::percent::{Percent, SignedPercent};
use crate::symbol_texts::SymbolTexts;

const RUNNING_COUNT_WIDTH: usize = 14;
const RUNNING_PERCENT_WIDTH: usize = 11;
const CHANGE_WIDTH: usize = 10;
const NESTED_INDENT: usize = 2;
const RULE: &str =
    "-------------------------------------------------------------------------------";

/// The rows that are shares of one whole, and their sum so far.
struct Group<'a> {
    whole: &'a Counts,
    running: Counts,
}

impl<'a> Group<'a> {
    fn new(whole: &'a Counts) -> Self {
        Self { whole, running: Counts::default() }
    }
}

struct Printer<'a> {
    selection: &'a Selection,
    layout: Layout,
    cells: LabelCells,
    figure_width: usize,
    line: Line,
    /// The cells of callers and callees that depend on the symbol alone.
    locations: SymbolTexts,
    names: SymbolTexts,
}

impl<'a> Printer<'a> {
    fn new<'l>(
        selection: &'a Selection,
        layout: Layout,
        labels: impl Iterator<Item = &'l Label<'l>> + Clone,
        shows_application: bool,
    ) -> Self {
        let digits = address_digits(labels.clone().map(|label| label.address));
        let cells = LabelCells {
            address_digits: layout.addresses.then_some(digits),
            source: layout.source_lines,
            image: labels.into_iter().any(|label| label.is_dependent),
            application: shows_application,
        };
        Self {
            selection,
            layout,
            cells,
            figure_width: figure_width(selection),
            line: Line::default(),
            locations: SymbolTexts::new(selection),
            names: SymbolTexts::new(selection),
        }
    }

    fn titles(&mut self, out: &mut impl Write, is_differential: bool) -> io::Result<()> {
        if self.layout.no_titles {
            return Ok(());
        }
        self.cells.opening_title(&mut self.line);
        for column in self.selection.columns() {
            self.line.text(self.figure_width, figure_title(column));
            if self.layout.accumulated {
                self.line.text(RUNNING_COUNT_WIDTH, &format!("cum. {}", figure_title(column)));
            }
            self.line.text(NUMBER_WIDTH, "%");
            if self.layout.accumulated {
                self.line.text(RUNNING_PERCENT_WIDTH, "cum. %");
            }
            if is_differential {
                self.line.text(CHANGE_WIDTH, "diff %");
            }
        }
        self.cells.closing_titles(&mut self.line);
        self.line.end(out)
    }

    fn share(&mut self, width: usize, part: Tally, whole: Tally) {
        self.line.cell(width, Percent(percent(part, whole)));
    }

    /// Adds the figures of each column. `changes` is empty unless the report is differential.
    fn figures(&mut self, counts: &Counts, group: &mut Group<'_>, changes: &[Change]) {
        let has_vanished = changes.contains(&Change::Vanished);
        if self.layout.accumulated && !has_vanished {
            group.running += counts;
        }
        for (column, described) in self.selection.columns().iter().enumerate() {
            let tally = counts.get(column);
            let whole = group.whole.get(column);
            self.line.cell(self.figure_width, described.figure(tally));
            if self.layout.accumulated {
                self.line.cell(RUNNING_COUNT_WIDTH, described.figure(group.running.get(column)));
            }
            match has_vanished {
                true => self.line.text(NUMBER_WIDTH, "---"),
                false => self.share(NUMBER_WIDTH, tally, whole),
            }
            if self.layout.accumulated {
                self.share(RUNNING_PERCENT_WIDTH, group.running.get(column), whole);
            }
            match changes.get(column) {
                Some(Change::Appeared) => self.line.text(CHANGE_WIDTH, "+++"),
                Some(Change::Vanished) => self.line.text(CHANGE_WIDTH, "---"),
                Some(&Change::By(by)) => self.line.cell(CHANGE_WIDTH, SignedPercent(by)),
                None => {}
            }
        }
    }

    fn row(
        &mut self,
        label: &Label<'_>,
        counts: &Counts,
        group: &mut Group<'_>,
        changes: &[Change],
    ) {
        self.cells.address(&mut self.line, label.address);
        self.figures(counts, group, changes);
        self.cells.location(&mut self.line, label);
        self.line.text(0, label.name);
    }

    /// The group of the rows that are indented under a row whose counts are `parent`.
    fn nested<'w>(&self, parent: &'w Counts) -> Group<'w>
    where
        'a: 'w,
    {
        Group::new(if self.layout.global_percent { self.selection.totals() } else { parent })
    }

    /// Writes the callers or the callees of a row of `application`. A call graph can have millions of
    /// these lines, so each symbol's cells are cached, and equal figures are formatted once.
    fn calls(
        &mut self,
        out: &mut impl Write,
        application: ImageId,
        calls: &Calls,
    ) -> io::Result<()> {
        let Self { selection, cells, .. } = *self;
        let mut group = self.nested(&calls.total);
        let mut previous = None;
        let mut figures = String::new();
        calls.iter().try_for_each(|call| {
            // Neighbours often have equal figures. Formatting each anew takes 67% longer (`large`).
            if self.layout.accumulated || !previous.is_some_and(|it| call.counts_as(&it)) {
                self.figures(&call.counts(), &mut group, &[]);
                self.line.take_into(&mut figures);
                previous = Some(call);
            }
            let label = || {
                let (application, _) = selection.layout().row_key(application, call.symbol);
                selection.names().label(application, call.symbol)
            };
            self.line.indent(NESTED_INDENT);
            if cells.address_digits.is_some() {
                cells.address(&mut self.line, label().address);
            }
            self.line.text(0, &figures);
            if cells.source || cells.image {
                let location = self.locations.get(call.symbol, || {
                    let mut line = Line::default();
                    LabelCells { application: false, ..cells }.location(&mut line, &label());
                    line.take()
                });
                self.line.text(0, location);
            }
            if cells.application {
                self.line.text(IMAGE_WIDTH, label().application);
            }
            self.line.text(0, self.names.get(call.symbol, || selection.name(call.symbol)));
            if call.is_self {
                self.line.text(0, "[self]");
            }
            self.line.end(out)
        })
    }
}

/// Writes the titles and the rows, with whatever addresses, callers and callees they hold.
pub fn write_symbols(
    out: &mut impl Write,
    listing: &Listing<'_>,
    layout: Layout,
) -> io::Result<()> {
    let Listing { selection, rows, has_calls } = listing;
    let labels = rows.iter().map(|row| &row.label);
    let mut printer =
        Printer::new(selection, layout, labels, selection.layout().has_several_applications());
    let rule = |out: &mut dyn Write| if *has_calls { writeln!(out, "{RULE}") } else { Ok(()) };
    printer.titles(out, false)?;
    rule(out)?;
    let mut all = Group::new(selection.totals());
    for row in rows {
        printer.calls(out, row.application, &row.callers)?;
        printer.row(&row.label, &row.counts, &mut all, &[]);
        printer.line.end(out)?;
        let mut within = printer.nested(&row.counts);
        for detail in &row.details {
            printer.line.indent(NESTED_INDENT);
            printer.cells.address(&mut printer.line, detail.address);
            printer.figures(&detail.counts, &mut within, &[]);
            let source = detail.source.as_ref();
            let source =
                source.map(|source| (selection.names().shorten(&source.shown_file), source.line));
            printer.cells.source(&mut printer.line, source);
            printer.line.end(out)?;
        }
        printer.calls(out, row.application, &row.callees)?;
        rule(out)?;
    }
    Ok(())
}

/// Writes the titles and the rows of a differential profile.
pub fn write_difference(
    out: &mut impl Write,
    [old, new]: [&Selection; 2],
    rows: &[DifferenceRow<'_>],
    layout: Layout,
) -> io::Result<()> {
    let shows_application =
        old.layout().has_several_applications() || new.layout().has_several_applications();
    let mut printer =
        Printer::new(new, layout, rows.iter().map(|row| &row.label), shows_application);
    printer.titles(out, true)?;
    let mut all = Group::new(new.totals());
    for row in rows {
        printer.row(&row.label, &row.counts, &mut all, &row.changes);
        printer.line.end(out)?;
    }
    Ok(())
}
