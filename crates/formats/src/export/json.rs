//! The profile as JSON for scripts. `docs/formats.md` lists the keys.

use std::io::{self, Write};

use operf_analysis::{Selection, SymbolKind};
use operf_profile::{Name, Rate, Run, RunState};
use serde::Serialize;
use serde_json::{Value, json};

use super::json_writer::streamed;
use super::rows::rows;
use super::{event_names, unit_name, weight_of};

/// Changes only if a key changes its meaning or goes away.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Stack<'a> {
    event: &'a str,
    application: &'a str,
    /// Positions among the functions, outermost first.
    functions: Vec<usize>,
    samples: u64,
    weight: u64,
}

#[derive(Serialize)]
struct Document<F, S> {
    version: u32,
    runs: Vec<Value>,
    events: Vec<Value>,
    functions: F,
    #[serde(skip_serializing_if = "Option::is_none")]
    stacks: Option<S>,
}

fn describe_run(Run { machine, target, started, outcome, .. }: &Run) -> Value {
    json!({
        "target": target.to_string(),
        "host": machine.host,
        "kernel": machine.kernel,
        "cpu": machine.cpu_name,
        "started": (*started > 0).then_some(started),
        "duration_ns": outcome.duration_ns,
        "complete": outcome.state == RunState::Finished,
        "lost_samples": outcome.losses.samples,
        "truncated_stacks": outcome.losses.truncated_stacks,
        "warnings": outcome.warnings,
    })
}

/// Writes the runs, the events and the functions, and with `has_stacks` every stack too.
pub fn write_json(
    out: &mut impl Write,
    selection: &Selection,
    threshold: f64,
    has_stacks: bool,
) -> io::Result<()> {
    let (profile, columns, names) =
        (selection.profile(), selection.columns(), event_names(selection));
    let events = columns.iter().zip(&names).enumerate().map(|(index, (column, name))| {
        let total = selection.totals().get(index);
        json!({
            "name": name,
            "description": Name::printable(column.event.description.as_bytes()),
            "unit": unit_name(column.event.unit),
            "period": matches!(column.event.rate, Rate::Period(_)).then_some(column.count),
            "samples": total.count,
            "weight": weight_of(column, total),
        })
    });
    // A stack needs all its functions, however small.
    let threshold = if has_stacks { 0.0 } else { threshold };
    let of_column = |(column, name)| rows(selection, column, name, threshold).collect();
    let functions: Vec<Vec<_>> =
        names.iter().map(String::as_str).enumerate().map(of_column).collect();
    let applications = profile.images.map(|image| image.path.to_string());

    let stacked_columns = if has_stacks { 0..columns.len() } else { 0..0 };
    let trees: Vec<_> =
        stacked_columns.map(|column| selection.stack_tree(column, |id| id)).collect();
    let stacks = functions.iter().zip(&trees).enumerate().flat_map(|(column, (rows, tree))| {
        let first: usize = functions[..column].iter().map(Vec::len).sum();
        let mut positions = selection.symbols().map(|_| 0);
        rows.iter().zip(first..).for_each(|(row, position)| positions[row.symbol] = position);
        let (mut path, mut application) = (Vec::new(), "");
        let (names, applications) = (&names, &applications);
        tree.frames_by(|symbol| symbol).filter_map(move |(depth, symbol, own)| {
            path.truncate(depth.saturating_sub(1));
            match &selection.symbols()[symbol] {
                root if root.kind == SymbolKind::Application => {
                    application = &applications[root.image]
                }
                _ => path.push(positions[symbol]),
            }
            (own.count > 0).then(|| Stack {
                event: &names[column],
                application,
                functions: path.clone(),
                samples: own.count,
                weight: weight_of(&columns[column], own),
            })
        })
    });
    let document = Document {
        version: VERSION,
        runs: profile.runs.iter().map(describe_run).collect(),
        events: events.collect(),
        functions: streamed(functions.iter().flatten()),
        stacks: has_stacks.then(|| streamed(stacks)),
    };
    serde_json::to_writer(&mut *out, &document)?;
    writeln!(out)
}
