//! A table with a row for each function and event, and its form as CSV.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{self, Write};

use operf_analysis::{
    Cost, FunctionCost, Selection, Site, StackTree, SymbolId, function_costs_in, percent,
};
use operf_profile::Name;
use serde::Serialize;

use super::csv_table::{CsvTable, defuse};
use super::{allocations_cell, event_names, rounded_percent, weight_of};

/// The cost of one function or line. The fields are the columns of the CSV and the keys in JSON.
#[derive(Serialize)]
pub struct Row<'a> {
    #[serde(skip)]
    pub symbol: SymbolId,
    event: Cow<'a, str>,
    function: Cow<'a, str>,
    image: Cow<'a, str>,
    self_samples: u64,
    self_percent: f64,
    self_weight: u64,
    total_samples: u64,
    total_percent: f64,
    total_weight: u64,
    unit: Cow<'a, str>,
    file: Option<Cow<'a, str>>,
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    self_allocations: Option<Option<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_allocations: Option<Option<u64>>,
}

const TITLES: [&str; 12] = [
    "event",
    "function",
    "image",
    "self_samples",
    "self_percent",
    "self_weight",
    "total_samples",
    "total_percent",
    "total_weight",
    "unit",
    "file",
    "line",
];

/// The first line of a CSV of these rows.
pub fn titles(selection: &Selection) -> String {
    let has_heap = selection.profile().has_heap();
    TITLES.join(",") + if has_heap { ",self_allocations,total_allocations" } else { "" }
}

impl<'a> Row<'a> {
    pub fn new(
        selection: &'a Selection,
        column: usize,
        event: &'a str,
        Site { symbol, source }: Site,
        cost: Cost,
    ) -> Self {
        let whole = selection.totals().get(column);
        let described = &selection.columns()[column];
        let image = &selection.profile().images[selection.symbols()[symbol].image];
        Self {
            symbol,
            event: event.into(),
            function: selection.name(symbol).into(),
            image: image.recorded_name().to_string().into(),
            self_samples: described.figure(cost.own),
            self_percent: rounded_percent(cost.own, whole),
            self_weight: weight_of(described, cost.own),
            total_samples: described.figure(cost.total),
            total_percent: rounded_percent(cost.total, whole),
            total_weight: weight_of(described, cost.total),
            unit: Name::printable(described.event.unit_word().as_bytes()),
            file: source.as_ref().map(|source| source.shown_file.to_string().into()),
            line: source.map(|source| source.line),
            self_allocations: allocations_cell(selection, described, cost.own),
            total_allocations: allocations_cell(selection, described, cost.total),
        }
    }

    /// Escapes each cell that a spreadsheet would take for a formula.
    pub fn defused(mut self) -> Self {
        defuse(&mut self.event);
        defuse(&mut self.function);
        defuse(&mut self.image);
        if let Some(file) = &mut self.file {
            defuse(file);
        }
        self
    }
}

/// The functions of a column whose total reaches `threshold` percent, by descending own cost.
pub fn rows<'a>(
    selection: &'a Selection,
    column: usize,
    tree: &StackTree,
    event: &'a str,
    threshold: f64,
) -> impl Iterator<Item = Row<'a>> + use<'a> {
    let whole = selection.totals().get(column);
    let mut functions = function_costs_in(selection, tree);
    functions.retain(|row| percent(row.cost.total, whole) >= threshold);
    functions.sort_by_key(|row| Reverse(row.cost.own.weight));
    functions.into_iter().map(move |FunctionCost { symbol, cost }| {
        let wants_line = selection.settings().source_lines;
        let source = if wants_line { selection.names().source_of(symbol).cloned() } else { None };
        Row::new(selection, column, event, Site { symbol, source }, cost)
    })
}

/// Writes a row for each function and event, after the titles if `has_titles`.
pub fn write_csv(
    out: &mut impl Write,
    selection: &Selection,
    threshold: f64,
    has_titles: bool,
) -> io::Result<()> {
    let titles = titles(selection);
    let mut table = CsvTable::new(out, has_titles.then_some(&titles))?;
    for (column, event) in event_names(selection).iter().enumerate() {
        let tree = StackTree::of(selection, column);
        for row in rows(selection, column, &tree, event, threshold) {
            table.add(row.defused())?;
        }
    }
    table.finish()
}
