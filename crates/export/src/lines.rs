//! `--lines` as CSV and JSON. A row has the columns of a function's, with the line in `file` and `line`.

use std::borrow::Cow;
use std::io::{self, Write};

use operf_analysis::{Lines, SymbolId};
use serde::Serialize;

use super::csv_table::{CsvTable, defuse};
use super::event_names;
use super::json::write_json_table;
use super::rows::{Row, titles};

/// A table of source lines, and the choice of its rows.
#[derive(Clone, Copy)]
pub struct LineTable<'a> {
    /// The costs by line.
    pub lines: &'a Lines<'a>,
    /// If given, the rows are the lines that call these functions, with the callee's figures.
    pub callees: Option<&'a [SymbolId]>,
    /// The percentage that a row's total must reach.
    pub threshold: f64,
}

#[derive(Serialize)]
struct LineRow<'a> {
    #[serde(flatten)]
    row: Row<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    callee: Option<Cow<'a, str>>,
}

impl<'a> LineTable<'a> {
    fn rows(self, events: &'a [String]) -> Vec<LineRow<'a>> {
        let selection = self.lines.selection();
        let mut rows = Vec::new();
        for (column, event) in events.iter().enumerate() {
            let mut add = |site, cost, callee: Option<SymbolId>| {
                let row = Row::new(selection, column, event, site, cost);
                rows.push(LineRow { row, callee: callee.map(|id| selection.name(id).into()) });
            };
            if let Some(callees) = self.callees {
                for (callee, calls) in self.lines.call_sites(column, callees, self.threshold) {
                    for call in calls {
                        add(call.site, call.cost, Some(callee.symbol));
                    }
                }
            } else {
                for line in self.lines.costs(column, self.threshold) {
                    add(line.site, line.cost, None);
                }
            }
        }
        rows
    }

    /// Writes the runs, the events, the rows as `lines`, and the notes.
    pub fn write_json(self, out: &mut impl Write) -> io::Result<()> {
        let selection = self.lines.selection();
        write_json_table(out, selection, "lines", self.rows(&event_names(selection)).iter())
    }

    /// Writes the rows, after the titles if `has_titles`.
    pub fn write_csv(self, out: &mut impl Write, has_titles: bool) -> io::Result<()> {
        let titles =
            titles(self.lines.selection()) + if self.callees.is_some() { ",callee" } else { "" };
        let mut table = CsvTable::new(out, has_titles.then_some(&titles))?;
        for LineRow { row, callee } in self.rows(&event_names(self.lines.selection())) {
            match callee {
                Some(mut callee) => {
                    defuse(&mut callee);
                    table.add((row.defused(), callee))?;
                }
                None => table.add(row.defused())?,
            }
        }
        table.finish()
    }
}
