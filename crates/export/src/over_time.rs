//! `--by=time` as CSV and JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use operf_analysis::{OverTime, TimeRow};
use operf_profile::Name;
use serde::Serialize;

use super::csv_table::{CsvTable, defuse};
use super::json::write_json_table;
use super::{allocations_cell, event_names, rounded_percent, weight_of};

const TITLES: &str = "event,samples,percent,weight,unit,label,id,value,\
                      start,end,percent_of_row,percent_recorded,lost_samples";

/// One interval, for one event. The first fields are those of any other `--by`. An interval without
/// a recording has no figures.
#[derive(Serialize)]
struct Row<'a> {
    event: Cow<'a, str>,
    samples: Option<u64>,
    percent: Option<f64>,
    weight: Option<u64>,
    unit: Cow<'a, str>,
    label: &'static str,
    id: Option<u32>,
    value: String,
    start: f64,
    end: f64,
    percent_of_row: Option<f64>,
    percent_recorded: f64,
    lost_samples: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    allocations: Option<Option<u64>>,
}

fn rows<'a>(times: &OverTime<'a>, threshold: f64) -> Vec<Row<'a>> {
    let selection = times.selection;
    let mut rows = Vec::new();
    for (column, event) in event_names(selection).into_iter().enumerate() {
        let total = selection.totals().get(column);
        let described = &selection.columns()[column];
        for TimeRow { interval, tally, whole } in times.rows(column, threshold) {
            let clock = interval.clock.as_ref().map(|it| it.strftime("%FT%T%:z").to_string());
            let allocations = allocations_cell(selection, described, tally.unwrap_or_default());
            rows.push(Row {
                event: event.clone().into(),
                samples: tally.map(|tally| described.figure(tally)),
                percent: tally.map(|tally| rounded_percent(tally, total)),
                weight: tally.map(|tally| weight_of(described, tally)),
                unit: Name::printable(described.event.unit_word().as_bytes()),
                label: "time",
                id: None,
                value: clock.unwrap_or_else(|| interval.title.clone()),
                start: interval.seconds.start,
                end: interval.seconds.end,
                percent_of_row: (tally.filter(|_| whole.weight > 0))
                    .map(|tally| rounded_percent(tally, whole)),
                percent_recorded: (interval.recorded * 1e6).round() / 1e4,
                lost_samples: interval.lost,
                allocations: allocations.map(|cell| tally.and(cell)),
            });
        }
    }
    rows
}

/// Writes the runs, the events, a row for each interval and event as `groups`, and the notes.
pub fn write_over_time_json(
    out: &mut impl Write,
    times: &OverTime<'_>,
    threshold: f64,
) -> io::Result<()> {
    write_json_table(out, times.selection, "groups", rows(times, threshold).iter())
}

/// Writes a row for each interval and event, after the titles if `has_titles`.
pub fn write_over_time_csv(
    out: &mut impl Write,
    times: &OverTime<'_>,
    threshold: f64,
    has_titles: bool,
) -> io::Result<()> {
    let has_heap = times.selection.profile().has_heap();
    let titles = TITLES.to_owned() + if has_heap { ",allocations" } else { "" };
    let mut table = CsvTable::new(out, has_titles.then_some(&titles))?;
    for mut row in rows(times, threshold) {
        defuse(&mut row.event);
        defuse(&mut row.unit);
        table.add(row)?;
    }
    table.finish()
}
