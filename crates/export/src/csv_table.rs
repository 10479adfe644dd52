//! CSV that a spreadsheet opens as plain figures and text.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
pub fn defuse(text: &mut Cow<'_, str>) {
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        text.to_mut().insert(0, '\'');
    }
}

/// Converts an error of the `csv` crate. Its own `From` hides the kind, such as a closed pipe.
pub fn csv_failure(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// A CSV file that is being written, in which all text is quoted.
pub struct CsvTable<W: Write>(csv::Writer<W>);

impl<W: Write> CsvTable<W> {
    pub fn new(mut out: W, titles: Option<&str>) -> io::Result<Self> {
        if let Some(titles) = titles {
            writeln!(out, "{titles}")?;
        }
        let mut builder = csv::WriterBuilder::new();
        // Some spreadsheets split at semicolons, so one in an unquoted name would start a new cell.
        builder.has_headers(false).quote_style(csv::QuoteStyle::NonNumeric);
        Ok(Self(builder.from_writer(out)))
    }

    pub fn add(&mut self, row: impl Serialize) -> io::Result<()> {
        self.0.serialize(row).map_err(csv_failure)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
