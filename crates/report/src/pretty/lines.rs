//! `--lines` for a terminal.

use std::io::{self, Write};

use operf_analysis::{Cost, Lines, Site, SymbolId};

use super::cost_table::RowSubject;
use super::stack_views::{Listed, Role, write_list};
use super::{Screen, write_sections};
use crate::Layout;

fn listed(site: &Site, cost: Cost, role: Role) -> Listed<'_> {
    Listed { subject: RowSubject { symbol: site.symbol, source: site.source.as_ref() }, cost, role }
}

/// Writes each line whose total reaches `threshold` percent.
pub fn write_lines(
    out: &mut impl Write,
    lines: &Lines<'_>,
    threshold: f64,
    layout: Layout,
    screen: Screen,
) -> io::Result<()> {
    let selection = lines.selection();
    let layout = Layout { source_lines: true, ..layout };
    write_sections(out, selection, layout, screen, |out, column, scale| {
        let costs = lines.costs(column, threshold);
        let rows = Vec::from_iter(costs.iter().map(|it| listed(&it.site, it.cost, Role::Function)));
        write_list(out, selection, scale, layout, screen, &rows)
    })
}

/// Writes each of `callees`, with the lines that call it under it.
pub fn write_call_sites(
    out: &mut impl Write,
    lines: &Lines<'_>,
    callees: &[SymbolId],
    threshold: f64,
    layout: Layout,
    screen: Screen,
) -> io::Result<()> {
    let selection = lines.selection();
    let layout = Layout { source_lines: true, ..layout };
    write_sections(out, selection, layout, screen, |out, column, scale| {
        let sections = lines.call_sites(column, callees, threshold);
        let mut rows = Vec::new();
        for (callee, calls) in &sections {
            let subject = RowSubject {
                symbol: callee.symbol,
                source: selection.names().source_of(callee.symbol),
            };
            rows.push(Listed { subject, cost: callee.cost, role: Role::Function });
            rows.extend(calls.iter().map(|call| {
                listed(&call.site, call.cost, Role::Caller { enters_kernel: call.enters_kernel })
            }));
        }
        write_list(out, selection, scale, layout, screen, &rows)
    })
}
