//! The profile as JSON for scripts. `docs/formats.md` lists the keys.

use std::io::{self, Write};

use operf_analysis::{NoteSources, ReportNote, Selection, StackTree, StackUse, SymbolId};
use operf_profile::{Name, Run, RunState, Table};
use serde::Serialize;
use serde_json::{Value, json};

use super::json_writer::Object;
use super::rows::{Row, rows};
use super::{event_names, start_time, weight_of};

/// The version of the documents' layout. It changes only if a key changes its meaning or goes away.
pub const VERSION: u32 = 1;

/// The part of a history that a run stands for, and for how long each host was recorded in it.
pub fn describe_history(run: &Run) -> Option<Value> {
    let (range, coverage) = run.clock_range().zip(run.coverage.as_ref())?;
    let host =
        |(host, time): (&Name, u64)| json!({ "host": host.to_string(), "recorded_ns": time });
    let hosts = Vec::from_iter(coverage.recorded_by_host().map(host));
    Some(json!({ "since": range.start, "until": range.end, "hosts": hosts }))
}

fn describe_run(run: &Run) -> Value {
    let Run { machine, target, outcome, .. } = run;
    let started = start_time(run);
    let mut described = json!({
        "target": target.to_string(),
        "host": machine.host,
        "kernel": machine.kernel,
        "cpu": machine.cpu_name,
        "started": (started > 0).then_some(started),
        "duration_ns": outcome.duration_ns,
        "complete": outcome.state == RunState::Finished,
        "ending": outcome.ending,
        "lost_samples": outcome.losses.samples,
        "truncated_stacks": outcome.losses.truncated_stacks,
        "warnings": Vec::from_iter(outcome.notes.iter().map(ToString::to_string)),
    });
    if let Some(history) = describe_history(run) {
        described["history"] = history;
    }
    described
}

/// A note's kind and fields, with its words.
pub fn describe_note(note: &ReportNote) -> Value {
    let (text, hint) = note.text_and_hint();
    let mut object = json!(note.note);
    object["text"] = json!(text);
    object["hint"] = json!(hint);
    object
}

/// A function's row, with the keys that CSV has no columns for. Few functions have them.
#[derive(Serialize)]
struct FunctionObject<'a> {
    #[serde(flatten)]
    row: &'a Row<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<Box<str>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    aliases_cut: bool,
}

/// Writes the items of `stacks`. There can be millions, so they are put together as text, and a
/// stack reuses the text of its callers.
struct StackWriter<'a, W> {
    out: &'a mut W,
    selection: &'a Selection,
    /// What comes before the next item: nothing, and after the first a comma.
    separator: &'static str,
    /// A comma and the index in `functions`, for each function of the current column.
    references: Table<SymbolId, String>,
}

impl<W: Write> StackWriter<'_, W> {
    fn write_column(&mut self, column: usize, event: &str, tree: &StackTree) -> io::Result<()> {
        let selection = self.selection;
        let column = &selection.columns()[column];
        // The text that all stacks of the current application begin with.
        let mut opening = String::new();
        // The references of the current stack, and the length of that text at each depth.
        let mut path = String::new();
        let mut ends = Vec::new();
        tree.frames_by(std::convert::identity, |depth, symbol, own| {
            ends.truncate(depth);
            path.truncate(ends.last().copied().unwrap_or(0));
            if depth == 0 {
                let image = &selection.profile().images[selection.symbols()[symbol].image];
                let event = json!(event);
                let application = json!(image.path.to_string());
                opening = format!(r#"{{"event":{event},"application":{application},"functions":["#);
            } else {
                path.push_str(&self.references[symbol]);
            }
            ends.push(path.len());
            if own.count == 0 {
                return Ok(());
            }
            let separator = std::mem::replace(&mut self.separator, ",");
            let path = path.trim_start_matches(',');
            let samples = column.figure(own);
            let weight = weight_of(column, own);
            write!(
                self.out,
                r#"{separator}{opening}{path}],"samples":{samples},"weight":{weight}"#
            )?;
            if let Some(allocations) = column.allocations(own) {
                write!(self.out, r#","allocations":{allocations}"#)?;
            }
            self.out.write_all(b"}")
        })
    }
}

/// Writes the array of all stacks. `trees` and `functions` have an item for each column.
fn write_stacks(
    out: &mut impl Write,
    selection: &Selection,
    trees: &[StackTree],
    functions: &[Vec<Row<'_>>],
) -> io::Result<()> {
    let references = selection.symbols().map(|_| String::new());
    let mut writer = StackWriter { out, selection, separator: "", references };
    let mut index = 0_usize;
    writer.out.write_all(b"[")?;
    for (column, event) in event_names(selection).iter().enumerate() {
        for row in &functions[column] {
            writer.references[row.symbol] = format!(",{index}");
            index += 1;
        }
        writer.write_column(column, event, &trees[column])?;
    }
    writer.out.write_all(b"]")
}

/// Writes the keys that every document starts with.
fn start<'a, W: Write>(out: &'a mut W, selection: &Selection) -> io::Result<Object<'a, W>> {
    let profile = selection.profile();
    let names = event_names(selection);
    let events =
        selection.columns().iter().zip(&names).enumerate().map(|(index, (column, name))| {
            let total = selection.totals().get(index);
            let mut event = json!({
                "name": name,
                "description": Name::printable(column.event.description.as_bytes()),
                "unit": column.event.unit_word(),
                "period": column.event.fixed_period(),
                "samples": column.figure(total),
                "weight": weight_of(column, total),
            });
            if let Some(allocations) = column.allocations(total) {
                event["allocations"] = allocations.into();
            }
            event
        });
    let mut document = Object::new(out);
    document.field("version", VERSION)?.array("runs", profile.runs.iter().map(describe_run))?;
    document.array("events", events)?;
    Ok(document)
}

/// Writes the notes, and ends the document. Notes come last, as making the rows may open binaries,
/// whose problems are notes too.
fn end(mut document: Object<'_, impl Write>, selection: &Selection) -> io::Result<()> {
    let notes = NoteSources::of(selection).with_stacks(StackUse::Optional).gather();
    document.array("notes", notes.iter().map(describe_note))?.end()
}

/// Writes a document that has `rows` under `key`, in place of the functions.
pub fn write_json_table(
    out: &mut impl Write,
    selection: &Selection,
    key: &str,
    rows: impl Iterator<Item: Serialize>,
) -> io::Result<()> {
    let mut document = start(out, selection)?;
    document.array(key, rows)?;
    end(document, selection)?;
    writeln!(out)
}

/// Writes the runs, the events, the functions and the notes, and with `has_stacks` every stack too.
pub fn write_json(
    out: &mut impl Write,
    selection: &Selection,
    threshold: f64,
    has_stacks: bool,
) -> io::Result<()> {
    let columns = selection.columns();
    let names = event_names(selection);
    // A stack needs all its functions, however small.
    let threshold = if has_stacks { 0.0 } else { threshold };
    let trees: Vec<_> = (0..columns.len()).map(|column| StackTree::of(selection, column)).collect();
    let of_column =
        |column| rows(selection, column, &trees[column], &names[column], threshold).collect();
    let functions: Vec<Vec<_>> = (0..columns.len()).map(of_column).collect();

    let mut document = start(out, selection)?;
    let objects = functions.iter().flatten().map(|row| FunctionObject {
        row,
        aliases: selection.names().aliases(row.symbol),
        aliases_cut: selection.names().has_more_aliases(row.symbol),
    });
    document.array("functions", objects)?;
    if has_stacks {
        write_stacks(document.key("stacks")?, selection, &trees, &functions)?;
    }
    end(document, selection)?;
    writeln!(out)
}
