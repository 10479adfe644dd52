//! The views as TSV, CSV and JSON, which have the same columns.

use std::io::{self, Write};

use operf_analysis::ReportNote;
use operf_analysis::{TimedRow, duration_bars};
use operf_export::{csv_failure, defuse, describe_note};
use operf_profile::Note;
use operf_timing::Span;
use serde::Serialize;

use crate::flags::{Flags, Format};
use crate::results::Results;

const TABLE: [&str; 18] = [
    "function",
    "calls",
    "total_us",
    "sum_us",
    "self_us",
    "min_us",
    "max_us",
    "unmatched_entries",
    "unmatched_returns",
    "total_ns",
    "sum_ns",
    "self_ns",
    "min_ns",
    "max_ns",
    "mean_ns",
    "median_ns",
    "p99_ns",
    "image",
];
const CALLS: [&str; 7] =
    ["function", "start_ns", "duration_ns", "tid", "thread", "depth", "unmatched"];
const SLOWEST: [&str; 5] = ["function", "start_ns", "duration_ns", "tid", "thread"];
const HISTOGRAM: [&str; 4] = ["function", "from_ns", "below_ns", "calls"];

#[derive(Serialize)]
#[serde(untagged)]
pub enum Cell {
    Text(String),
    Number(u64),
    Missing,
}

impl Cell {
    fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    fn into_field(self) -> String {
        match self {
            Self::Text(text) => {
                let mut text = text.into();
                defuse(&mut text);
                text.into_owned()
            }
            Self::Number(number) => number.to_string(),
            Self::Missing => "-".into(),
        }
    }
}

impl From<Option<u64>> for Cell {
    fn from(number: Option<u64>) -> Self {
        number.map_or(Self::Missing, Self::Number)
    }
}

/// Ends a JSON object with its last key, `notes`.
pub fn end_with_notes(out: &mut impl Write, notes: &[Note]) -> io::Result<()> {
    let notes =
        notes.iter().map(|note| describe_note(&ReportNote { part: None, note: note.clone() }));
    write!(out, ",\"notes\":")?;
    serde_json::to_writer(&mut *out, &Vec::from_iter(notes))?;
    writeln!(out, "}}")
}

/// Writes rows, whose texts hold no control characters. In JSON they are an array called `name`,
/// and `notes` follow it.
pub fn write(
    out: &mut impl Write,
    format: Format,
    name: &str,
    columns: &[&str],
    rows: impl Iterator<Item = Vec<Cell>>,
    notes: &[Note],
) -> io::Result<()> {
    if format == Format::Json {
        write!(out, "{{\"{name}\":[")?;
        for (index, row) in rows.enumerate() {
            out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
            let mut json = serde_json::Serializer::new(&mut *out);
            serde::Serializer::collect_map(&mut json, columns.iter().zip(&row))?;
        }
        write!(out, "\n]")?;
        return end_with_notes(out, notes);
    }
    let mut builder = csv::WriterBuilder::new();
    if format == Format::Tsv {
        builder.delimiter(b'\t').quote_style(csv::QuoteStyle::Never);
    }
    let mut writer = builder.from_writer(out);
    writer.write_record(columns).map_err(csv_failure)?;
    for row in rows {
        writer.write_record(row.into_iter().map(Cell::into_field)).map_err(csv_failure)?;
    }
    writer.flush()
}

/// The cells for the columns of [`TABLE`], or `None` for a row without times.
fn table_cells(results: &Results, row: TimedRow<'_>) -> Option<Vec<Cell>> {
    let TimedRow { function, total_ns, .. } = row;
    let times = row.times?;
    let [min, max] = [times.min_ns, times.max_ns].map(|value| (times.calls > 0).then_some(value));
    let nanoseconds = [Some(total_ns), Some(times.sum_ns), Some(times.self_ns), min, max];
    let numbers = [
        &[Some(times.calls)][..],
        &nanoseconds.map(|value| Some(value? / 1000)),
        &[Some(times.unmatched_entries), Some(times.unmatched_returns)],
        &nanoseconds,
        &[times.mean_ns(), times.percentile_ns(50), times.percentile_ns(99)],
    ];
    let name = Cell::text(&results.names[function]);
    let image = Cell::text(results.image_of(function));
    let numbers = numbers.concat().into_iter().map(Cell::from);
    Some([name].into_iter().chain(numbers).chain([image]).collect())
}

pub fn write_view(
    out: &mut impl Write,
    flags: &Flags,
    results: &Results,
    notes: &[Note],
) -> io::Result<()> {
    let format = flags.format();
    let mut table = results.profile.function_timings();
    // An order that does not depend on the times lets two runs be compared line by line.
    table.sort_by_key(|row| (&results.names[row.function], row.function));
    if let Some(count) = flags.slowest {
        let rows = results.slowest(count.get()).map(|(name, call)| {
            vec![
                Cell::text(name),
                Cell::Number(call.start.0),
                Cell::Number(call.duration_ns),
                Cell::Number(call.tid.into()),
                Cell::text(&call.thread_name),
            ]
        });
        write(out, format, "calls", &SLOWEST, rows, notes)
    } else if flags.calls {
        let rows = results.calls.iter().map(|call| {
            let (took, unmatched) = match call.span {
                Span::Whole(nanoseconds) => (Cell::Number(nanoseconds), Cell::Missing),
                Span::UnmatchedEntry => (Cell::Missing, Cell::text("entry")),
                Span::UnmatchedReturn => (Cell::Missing, Cell::text("return")),
            };
            vec![
                Cell::text(results.name_of(call)),
                Cell::Number(call.start.0),
                took,
                Cell::Number(call.thread.tid.into()),
                Cell::text(&call.thread.name),
                Cell::Number(call.depth.into()),
                unmatched,
            ]
        });
        write(out, format, "calls", &CALLS, rows, notes)
    } else if flags.histogram {
        let rows = table.iter().flat_map(|row| {
            duration_bars(&row.times).into_iter().map(|bar| {
                let numbers = [bar.from_ns, bar.below_ns, bar.calls].map(Cell::Number);
                [Cell::text(&results.names[row.function])].into_iter().chain(numbers).collect()
            })
        });
        write(out, format, "bars", &HISTOGRAM, rows, notes)
    } else if flags.tree {
        let mut path = Vec::new();
        let rows = results.tree().into_iter().filter_map(|row| {
            path.truncate(row.depth);
            path.push(results.names[row.function].as_str());
            // A marker such as `[pruned]` has no row of its own, and shows only in the paths below it.
            let mut cells = table_cells(results, row)?;
            cells.extend([Cell::Number(row.depth as u64), Cell::Text(path.join(";"))]);
            Some(cells)
        });
        write(out, format, "paths", &[&TABLE[..], &["depth", "path"]].concat(), rows, notes)
    } else {
        let rows = table.iter().filter_map(|row| table_cells(results, row.into()));
        write(out, format, "functions", &TABLE, rows, notes)
    }
}
