//! Source and assembly with figures in the margin, as `opannotate` prints them.

mod assembly;
mod source;

use std::io::{self, Write};

use operf_analysis::{Axis, Counts, Row, Selection, percent};

use crate::header::header_lines;
use crate::percent::Percent;
pub use assembly::{Disassembly, Span};

/// What was annotated.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// The source files that reach this percentage.
    Source(f64),
    /// Assembly, with or without source.
    Assembly,
}

/// Writes the margins and comments of one selection.
pub struct Annotator<'a> {
    selection: &'a Selection,
    header: Vec<String>,
    blank_margin: String,
}

fn write_comment(out: &mut impl Write, lines: &[String]) -> io::Result<()> {
    writeln!(out, "/* ")?;
    lines.iter().try_for_each(|line| writeln!(out, " * {line}"))?;
    writeln!(out, " */")
}

impl<'a> Annotator<'a> {
    /// `command_line` is quoted in the header.
    pub fn new(selection: &'a Selection, axis: Axis, subject: Subject, command_line: &str) -> Self {
        let mut header = vec![
            format!("Command line: {command_line}"),
            String::new(),
            "Interpretation of command line:".into(),
        ];
        match subject {
            Subject::Assembly => {
                header.push("Output annotated assembly listing with samples".into())
            }
            Subject::Source(threshold) => {
                header.push("Output annotated source file with samples".into());
                header.push(match threshold {
                    0.0 => "Output all files".into(),
                    _ => format!(
                        "Output files where samples count reach {threshold}% of the samples"
                    ),
                });
            }
        }
        header.push(String::new());
        header.extend(header_lines(selection, axis));
        let blank_margin = format!("{:>1$}", ":", 16 * selection.columns().len());
        Self { selection, header, blank_margin }
    }

    /// Writes the comment that says what was run and counted.
    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        write_comment(out, &self.header)
    }

    fn figures(&self, counts: &Counts) -> String {
        let column = |column| {
            let tally = counts.get(column);
            format!(
                "{:6} {}",
                tally.count,
                Percent(percent(tally, self.selection.totals().get(column)))
            )
        };
        (0..self.selection.columns().len()).map(column).collect()
    }

    fn write_margin(&self, out: &mut impl Write, counts: Option<&Counts>) -> io::Result<()> {
        match counts.filter(|counts| !counts.is_empty()) {
            Some(counts) => write!(
                out,
                "{}{:>2$}",
                self.figures(counts),
                ":",
                2 * self.selection.columns().len()
            ),
            None => out.write_all(self.blank_margin.as_bytes()),
        }
    }

    /// Ends the line at which these symbols start.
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
