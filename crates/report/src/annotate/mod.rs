//! Source and assembly with figures in the margin, as `opannotate` prints them.

mod assembly;
mod source;

use std::io::{self, Write};

use operf_analysis::{Axis, Counts, Row, Selection, percent};
use operf_profile::Tally;

use crate::cells::{figure_title, heap_digits};
use crate::header::header_lines;
use crate::percent::Percent;
pub use assembly::{Disassembly, Span};

/// What was annotated.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// Source files.
    Source {
        /// The percentage that a file must reach.
        threshold: f64,
        /// Whether each line also has its total.
        has_totals: bool,
    },
    /// Assembly, with or without source.
    Assembly,
}

/// The least width of a figure in the margin.
const LEAST_DIGITS: usize = 6;
/// The width of a share, with the space before it.
const SHARE_WIDTH: usize = 8;
/// The room after the figures, for each column.
const GAP_PER_COLUMN: usize = 2;

/// Writes the margins and comments of one selection.
pub struct Annotator<'a> {
    selection: &'a Selection,
    header: Vec<String>,
    digits: usize,
    blank_margin: String,
    has_totals: bool,
}

/// What a selection's figures count, where one word must do for all its columns.
pub fn figure_noun(selection: &Selection) -> &'static str {
    selection.columns().first().map_or("samples", figure_title)
}

/// The sum of the figures of some cells, each of which comes with its column.
pub fn sum_of_figures(selection: &Selection, cells: impl Iterator<Item = (usize, Tally)>) -> u64 {
    cells.map(|(at, tally)| selection.columns()[at].figure(tally)).fold(0, u64::saturating_add)
}

fn write_comment(out: &mut impl Write, lines: &[String]) -> io::Result<()> {
    writeln!(out, "/* ")?;
    lines.iter().try_for_each(|line| writeln!(out, " * {line}"))?;
    writeln!(out, " */")
}

/// The lines of the header that say what the command line asked for.
fn interpretation(subject: Subject, noun: &str) -> Vec<String> {
    let Subject::Source { threshold, has_totals } = subject else {
        return vec![format!("Output annotated assembly listing with {noun}")];
    };
    let mut lines = vec![format!("Output annotated source file with {noun}")];
    if threshold == 0.0 {
        lines.push("Output all files".into());
    } else {
        lines.push(format!("Output files where {noun} count reach {threshold}% of the {noun}"));
    }
    if has_totals {
        lines.push(format!("Each line has its own {noun}, then its total with all that it calls"));
    }
    lines
}

impl<'a> Annotator<'a> {
    /// `command_line` is quoted in the header.
    pub fn new(selection: &'a Selection, axis: Axis, subject: Subject, command_line: &str) -> Self {
        let mut header = vec![
            format!("Command line: {command_line}"),
            String::new(),
            "Interpretation of command line:".into(),
        ];
        header.extend(interpretation(subject, figure_noun(selection)));
        header.push(String::new());
        header.extend(header_lines(selection, axis));
        let has_totals = matches!(subject, Subject::Source { has_totals: true, .. });
        let margins = selection.columns().len() * if has_totals { 2 } else { 1 };
        let digits = heap_digits(selection).max(LEAST_DIGITS);
        let blank_margin =
            format!("{:>1$}", ":", (digits + SHARE_WIDTH + GAP_PER_COLUMN) * margins);
        Self { selection, header, digits, blank_margin, has_totals }
    }

    /// Writes the comment that says what was run and counted.
    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        write_comment(out, &self.header)
    }

    fn figures(&self, counts: &Counts) -> String {
        let column = |column| {
            let tally = counts.get(column);
            format!(
                "{:digits$} {}",
                self.selection.columns()[column].figure(tally),
                Percent(percent(tally, self.selection.totals().get(column))),
                digits = self.digits
            )
        };
        (0..self.selection.columns().len()).map(column).collect()
    }

    /// Writes a margin, which is blank without `figures`.
    fn write_figures(&self, out: &mut impl Write, figures: Option<String>) -> io::Result<()> {
        match figures {
            Some(figures) => {
                write!(out, "{figures}{:>1$}", ":", GAP_PER_COLUMN * self.selection.columns().len())
            }
            None => out.write_all(self.blank_margin.as_bytes()),
        }
    }

    fn write_margin(&self, out: &mut impl Write, counts: Option<&Counts>) -> io::Result<()> {
        self.write_figures(out, counts.filter(|it| !it.is_empty()).map(|it| self.figures(it)))
    }

    /// The figures of a line or a file of source.
    fn source_figures(&self, counts: &Counts, totals: &Counts) -> String {
        let gap = GAP_PER_COLUMN * self.selection.columns().len();
        match self.has_totals {
            true => format!("{}{:gap$}{}", self.figures(counts), "", self.figures(totals)),
            false => self.figures(counts),
        }
    }

    /// Ends a line, with a comment that gives the totals of any symbols that start at it.
    fn end_line(&self, out: &mut impl Write, symbols: &[&Row<'_>]) -> io::Result<()> {
        let total = || self.figures(&Counts::sum(symbols.iter().map(|row| &row.counts)));
        match symbols {
            [] => writeln!(out),
            [only] => writeln!(out, " /* {} total: {} */", only.label.name, total()),
            several => {
                let each =
                    |row: &&Row<'_>| format!("{} {}, ", row.label.name, self.figures(&row.counts));
                writeln!(
                    out,
                    " /* {}total: {} */",
                    several.iter().map(each).collect::<String>(),
                    total()
                )
            }
        }
    }
}
