//! The functions with the most samples of their own, for a terminal. Time that was spent waiting
//! is listed by the calls that waited.

use std::cmp::Reverse;
use std::io::{self, Write};

use operf_analysis::{Selection, SymbolId, Wait, function_costs, waits};
use operf_profile::Tally;
use unicode_width::UnicodeWidthStr;

use super::cost_table::{CostTable, Marks, Shape, function_subject};
use super::figures::grouped;
use super::row::{FAINT, Row};
use super::{Screen, write_sections};
use crate::Layout;

const SHAPE: Shape = Shape { figures: &["self"], least_name_width: 40 };
const ARROW: &str = " → ";

/// A row: a function's own samples, or a place where threads waited.
struct Hot {
    symbol: SymbolId,
    tally: Tally,
    wait: Option<Wait>,
}

/// Writes the first `most_rows` that reach `threshold` percent, and says how many more there are.
pub fn write_hottest(
    out: &mut impl Write,
    selection: &Selection,
    threshold: f64,
    most_rows: usize,
    layout: Layout,
    screen: Screen,
) -> io::Result<()> {
    write_sections(out, selection, layout, screen, |out, column, scale| {
        let mut rows = rows_of(selection, column);
        rows.retain(|row| scale.percent(row.tally) >= threshold);
        let left_out = rows.split_off(most_rows.min(rows.len()));

        let subjects = rows.iter().map(|row| function_subject(selection, row.symbol));
        let table = CostTable::begin(out, selection, scale, layout, screen, SHAPE, subjects)?;
        for hot in &rows {
            let subject = function_subject(selection, hot.symbol);
            match &hot.wait {
                Some(wait) => {
                    let row = table.start_row(&[hot.tally], subject);
                    write_wait(out, selection, &table, row, wait)?;
                }
                None => table.write_row(out, &[hot.tally], subject, Marks::default())?,
            }
        }
        if !left_out.is_empty() {
            let mut rest = Tally::default();
            for row in &left_out {
                rest += row.tally;
            }
            let mut row = Row::on(screen);
            scale.add_figures(&mut row, rest);
            let count = grouped(left_out.len() as u64);
            row.rest(&format!("in {count} more; `opreport --format=pretty` lists all"), FAINT)
                .end(out)?;
        }
        Ok(())
    })
}

fn rows_of(selection: &Selection, column: usize) -> Vec<Hot> {
    let waits = waits(selection, column);
    let mut own = selection.symbols().map(|_| Tally::default());
    for function in function_costs(selection, column) {
        own[function.symbol] = function.cost.own;
    }
    // Each wait gets a row, so a marker such as `[blocked]` keeps only the time whose stack is unknown.
    for wait in &waits {
        own[wait.marker].take(wait.tally);
    }
    let functions = own.iter().filter(|(_, tally)| **tally != Tally::default());
    let functions = functions.map(|(symbol, &tally)| Hot { symbol, tally, wait: None });
    let waits =
        waits.into_iter().map(|it| Hot { symbol: it.caller, tally: it.tally, wait: Some(it) });
    let mut rows = Vec::from_iter(functions.chain(waits));
    rows.sort_by_key(|row| (Reverse(row.tally.weight), selection.name(row.symbol)));
    rows
}

/// Ends a row with `write_log → usleep [blocked]`.
fn write_wait(
    out: &mut impl Write,
    selection: &Selection,
    table: &CostTable<'_>,
    mut row: Row,
    wait: &Wait,
) -> io::Result<()> {
    let state = format!(" {}", selection.name(wait.marker));
    let mut room = row.room().saturating_sub(state.width());
    // Each name has half of the room, and what the other leaves of its half.
    let for_caller = table.name(wait.caller, room / 2).0.width() + ARROW.width();
    let call = wait.call.map(|call| table.name(call, room.saturating_sub(for_caller)));
    if let Some((name, _)) = &call {
        room = room.saturating_sub(ARROW.width() + name.width());
    }
    let (caller, style) = table.name(wait.caller, room);
    row.rest(&caller, style);
    if let Some((name, style)) = call {
        row.rest(ARROW, FAINT).rest(&name, style);
    }
    row.rest(&state, FAINT).end(out)
}
