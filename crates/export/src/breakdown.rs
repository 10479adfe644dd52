//! `--by` as CSV and JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use operf_analysis::{Grouping, Selection, breakdown};
use operf_profile::Name;
use serde::Serialize;

use super::csv_table::{CsvTable, defuse};
use super::json::write_json_table;
use super::{allocations_cell, event_names, rounded_percent, weight_of};

const TITLES: &str = "event,samples,percent,weight,unit,label,id,value";

/// One value of the label, for one event. The fields are the columns of the CSV and the keys in JSON.
#[derive(Serialize)]
struct Row<'a> {
    event: Cow<'a, str>,
    samples: u64,
    percent: f64,
    weight: u64,
    unit: Cow<'a, str>,
    label: Cow<'a, str>,
    id: Option<u32>,
    value: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    allocations: Option<Option<u64>>,
}

fn rows<'a>(selection: &'a Selection, grouping: &Grouping, threshold: f64) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for (column, event) in event_names(selection).into_iter().enumerate() {
        let whole = selection.totals().get(column);
        let described = &selection.columns()[column];
        rows.extend(breakdown(selection, column, grouping, threshold).into_iter().map(|row| Row {
            event: event.clone().into(),
            samples: described.figure(row.tally),
            percent: rounded_percent(row.tally, whole),
            weight: weight_of(described, row.tally),
            unit: Name::printable(described.event.unit_word().as_bytes()),
            label: grouping.title().into(),
            id: row.id,
            value: row.value.map(Cow::from),
            allocations: allocations_cell(selection, described, row.tally),
        }));
    }
    rows
}

/// Writes the runs, the events, a row for each value and event as `groups`, and the notes.
pub fn write_breakdown_json(
    out: &mut impl Write,
    selection: &Selection,
    grouping: &Grouping,
    threshold: f64,
) -> io::Result<()> {
    write_json_table(out, selection, "groups", rows(selection, grouping, threshold).iter())
}

/// Writes a row for each value and event, after the titles if `has_titles`.
pub fn write_breakdown_csv(
    out: &mut impl Write,
    selection: &Selection,
    grouping: &Grouping,
    threshold: f64,
    has_titles: bool,
) -> io::Result<()> {
    let titles =
        TITLES.to_owned() + if selection.profile().has_heap() { ",allocations" } else { "" };
    let mut table = CsvTable::new(out, has_titles.then_some(&titles))?;
    for mut row in rows(selection, grouping, threshold) {
        defuse(&mut row.event);
        defuse(&mut row.unit);
        defuse(&mut row.label);
        if let Some(value) = &mut row.value {
            defuse(value);
        }
        table.add(row)?;
    }
    table.finish()
}
