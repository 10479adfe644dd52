//! Writes a selection in the formats of other tools, and as CSV and JSON for scripts.
//!
//! Every writer takes a selection that has one column for each event.

mod breakdown;
mod changes;
mod csv_table;
mod firefox;
mod gzip;
mod json;
mod json_writer;
mod lines;
mod over_time;
mod pprof;
mod rows;
mod syscap;
mod whole_stacks;

use operf_analysis::{Column, Selection, percent};
use operf_profile::{Name, Run, Tally};

pub use breakdown::{write_breakdown_csv, write_breakdown_json};
pub use changes::{write_changes_csv, write_changes_json};
pub use csv_table::{csv_failure, defuse};
pub use firefox::write_firefox;
pub use gzip::gzipped;
pub use json::{describe_note, write_json};
pub use lines::LineTable;
pub use over_time::{write_over_time_csv, write_over_time_json};
pub use pprof::write_pprof;
pub use rows::write_csv;
pub use syscap::{SYSCAP_SAMPLE_LIMIT, write_syscap};

/// When a run began, in seconds since the epoch; 0 if that is unknown. For a history this is the
/// start of the part that was asked for.
fn start_time(run: &Run) -> u64 {
    run.clock_range().map_or(run.started, |range| range.start)
}

/// Converts a tally to the unit of its event. At a fixed period a selection's tallies hold only
/// counts of samples, which are multiplied by the period.
fn weight_of(column: &Column, tally: Tally) -> u64 {
    column.event.fixed_period().map_or(tally.weight, |period| tally.count.saturating_mul(period))
}

/// A row's `allocations` cell. The outer `None` leaves the cell out, as the profile has no heap
/// event. The inner `None` leaves it empty, as this row is of another event.
fn allocations_cell(selection: &Selection, column: &Column, tally: Tally) -> Option<Option<u64>> {
    selection.profile().has_heap().then(|| column.allocations(tally))
}

/// Rounds a percentage to the four decimals of the text reports.
fn to_four_decimals(percent: f64) -> f64 {
    (percent * 1e4).round() / 1e4
}

fn rounded_percent(part: Tally, whole: Tally) -> f64 {
    to_four_decimals(percent(part, whole))
}

/// A name for each column's event; `NAME:COUNT:MASK` where one event has several columns.
fn event_names(selection: &Selection) -> Vec<String> {
    let columns = selection.columns();
    let name = |Column { event, count, .. }: &Column| {
        let name = Name::printable(event.name.as_bytes());
        match columns.iter().filter(|other| other.event.name == event.name).count() {
            1 => name.into_owned(),
            _ => format!("{name}:{count}:{:#x}", event.unit_mask),
        }
    };
    columns.iter().map(name).collect()
}
