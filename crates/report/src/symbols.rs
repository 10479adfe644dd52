//! Listings of symbols: plain, with addresses, with callers and callees, and differential.

use std::io::{self, Write};

use operf_analysis::{Call, Change, Counts, DifferenceRow, Label, Listing, Selection, percent};
use operf_profile::Tally;
use rustc_hash::FxHashMap;

use crate::Layout;
use crate::cells::{LabelCells, Line, NUMBER_WIDTH, address_digits};
use crate::percent::{Percent, SignedPercent};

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
    line: Line,
    /// Most rows of a long report have one of a few small counts, and formatting is the main cost.
    share_texts: FxHashMap<(u64, u64), String>,
}

impl<'a> Printer<'a> {
    fn new<'l>(
        selection: &'a Selection,
        layout: Layout,
        labels: impl Iterator<Item = &'l Label<'l>> + Clone,
        application: bool,
    ) -> Self {
        let digits = address_digits(labels.clone().map(|label| label.address));
        let cells = LabelCells {
            address_digits: layout.addresses.then_some(digits),
            source: layout.source_lines,
            image: labels.into_iter().any(|label| label.is_dependent),
            application,
        };
        Self { selection, layout, cells, line: Line::default(), share_texts: FxHashMap::default() }
    }

    fn titles(&mut self, out: &mut impl Write, changes: bool) -> io::Result<()> {
        if self.layout.no_titles {
            return Ok(());
        }
        let titles = [
            ("samples", NUMBER_WIDTH, true),
            ("cum. samples", RUNNING_COUNT_WIDTH, self.layout.accumulated),
            ("%", NUMBER_WIDTH, true),
            ("cum. %", RUNNING_PERCENT_WIDTH, self.layout.accumulated),
            ("diff %", CHANGE_WIDTH, changes),
        ];
        self.cells.opening_title(&mut self.line);
        for _ in self.selection.columns() {
            for (title, width, _) in titles.iter().filter(|(.., shown)| *shown) {
                self.line.text(*width, title);
            }
        }
        self.cells.closing_titles(&mut self.line);
        self.line.end(out)
    }

    fn share(&mut self, width: usize, part: Tally, whole: Tally) {
        let text = self.share_texts.entry((part.weight, whole.weight));
        self.line.text(width, text.or_insert_with(|| Percent(percent(part, whole)).to_string()));
    }

    /// The address and the figures. `changes` is empty unless the report is differential.
    fn figures(
        &mut self,
        address: u64,
        counts: &Counts,
        group: &mut Group<'_>,
        changes: &[Change],
    ) {
        self.cells.address(&mut self.line, address);
        let has_vanished = changes.contains(&Change::Vanished);
        if self.layout.accumulated && !has_vanished {
            group.running += counts;
        }
        for column in 0..self.selection.columns().len() {
            let (tally, whole) = (counts.get(column), group.whole.get(column));
            self.line.cell(NUMBER_WIDTH, tally.count);
            if self.layout.accumulated {
                self.line.cell(RUNNING_COUNT_WIDTH, group.running.get(column).count);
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
        self.figures(label.address, counts, group, changes);
        self.cells.place(&mut self.line, label);
        self.line.text(0, label.name);
    }

    fn nested<'w>(&self, parent: &'w Counts) -> Group<'w>
    where
        'a: 'w,
    {
        Group::new(if self.layout.global_percent { self.selection.totals() } else { parent })
    }

    fn calls(&mut self, out: &mut impl Write, calls: &[Call], total: &Counts) -> io::Result<()> {
        let mut group = self.nested(total);
        for call in calls {
            self.line.indent(NESTED_INDENT);
            let label = self.selection.label(call.application, call.symbol);
            self.row(&label, &call.counts, &mut group, &[]);
            if call.is_self {
                self.line.text(0, "[self]");
            }
            self.line.end(out)?;
        }
        Ok(())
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
    let mut printer = Printer::new(selection, layout, labels, selection.has_several_applications());
    let rule = |out: &mut dyn Write| if *has_calls { writeln!(out, "{RULE}") } else { Ok(()) };
    printer.titles(out, false)?;
    rule(out)?;
    let mut all = Group::new(selection.totals());
    for row in rows {
        printer.calls(out, &row.callers, &row.callers_total)?;
        printer.row(&row.label, &row.counts, &mut all, &[]);
        printer.line.end(out)?;
        let mut within = printer.nested(&row.counts);
        for detail in &row.details {
            printer.line.indent(NESTED_INDENT);
            printer.figures(detail.address, &detail.counts, &mut within, &[]);
            let source = detail.source.as_ref();
            let source = source.map(|source| (selection.shorten(&source.shown_file), source.line));
            printer.cells.source(&mut printer.line, source);
            printer.line.end(out)?;
        }
        printer.calls(out, &row.callees, &row.callees_total)?;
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
    let application = old.has_several_applications() || new.has_several_applications();
    let mut printer = Printer::new(new, layout, rows.iter().map(|row| &row.label), application);
    printer.titles(out, true)?;
    let mut all = Group::new(new.totals());
    for row in rows {
        printer.row(&row.label, &row.counts, &mut all, &row.changes);
        printer.line.end(out)?;
    }
    Ok(())
}
