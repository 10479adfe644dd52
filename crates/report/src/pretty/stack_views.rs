//! Functions, callers and the tree, for a terminal.

use std::convert::Infallible;
use std::io::{self, Write};

use operf_analysis::{
    Branch, Cost, Selection, SymbolId, TreeOptions, callers, descendants, function_costs,
};

use super::cost_table::{CostTable, Marks, RowSubject, Shape, function_subject};
use super::figures::Scale;
use super::{Screen, write_sections};
use crate::Layout;

const LIST: Shape = Shape { figures: &["self", "total"], least_name_width: 28 };
const TREE: Shape = Shape { least_name_width: 44, ..LIST };
/// The columns that one level of a tree takes.
const LEVEL_WIDTH: usize = 2;
/// The most that a tree's guide lines take of the room for names, in percent.
const GUIDE_PERCENT: usize = 40;

/// A row of a list in which callers stand under their callee.
pub(super) struct Listed<'a> {
    pub subject: RowSubject<'a>,
    pub cost: Cost,
    pub role: Role,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Function,
    Caller { enters_kernel: bool },
}

pub(super) fn write_list(
    out: &mut impl Write,
    selection: &Selection,
    scale: Scale<'_>,
    layout: Layout,
    screen: Screen,
    rows: &[Listed<'_>],
) -> io::Result<()> {
    let subjects = rows.iter().map(|row| row.subject);
    let table = CostTable::begin(out, selection, scale, layout, screen, LIST, subjects)?;
    rows.iter().try_for_each(|&Listed { subject, cost, role }| {
        let marks = match role {
            Role::Function => Marks::default(),
            Role::Caller { enters_kernel: false } => Marks { before: "← ", after: "" },
            Role::Caller { enters_kernel: true } => {
                Marks { before: "← ", after: " → [kernel]" }
            }
        };
        table.write_row(out, &[cost.own, cost.total], subject, marks)
    })
}

/// Writes each function whose total reaches `threshold` percent.
pub fn write_functions(
    out: &mut impl Write,
    selection: &Selection,
    threshold: f64,
    layout: Layout,
    screen: Screen,
) -> io::Result<()> {
    write_sections(out, selection, layout, screen, |out, column, scale| {
        let mut functions = function_costs(selection, column);
        functions.retain(|function| scale.percent(function.cost.total) >= threshold);
        let rows = Vec::from_iter(functions.iter().map(|function| Listed {
            subject: function_subject(selection, function.symbol),
            cost: function.cost,
            role: Role::Function,
        }));
        write_list(out, selection, scale, layout, screen, &rows)
    })
}

/// Writes each of `callees`, with its direct callers under it.
pub fn write_callers(
    out: &mut impl Write,
    selection: &Selection,
    callees: &[SymbolId],
    threshold: f64,
    layout: Layout,
    screen: Screen,
) -> io::Result<()> {
    write_sections(out, selection, layout, screen, |out, column, scale| {
        let listed = |symbol, cost, role| Listed {
            subject: function_subject(selection, symbol),
            cost,
            role,
        };
        let mut rows = Vec::new();
        for (callee, callers) in callers(selection, column, callees) {
            rows.push(listed(callee.symbol, callee.cost, Role::Function));
            let shown = callers.iter().filter(|it| scale.percent(it.cost.total) >= threshold);
            rows.extend(shown.map(|it| {
                listed(it.symbol, it.cost, Role::Caller { enters_kernel: it.enters_kernel })
            }));
        }
        write_list(out, selection, scale, layout, screen, &rows)
    })
}

/// Writes the tree that `options` ask for.
pub fn write_tree(
    out: &mut impl Write,
    selection: &Selection,
    options: TreeOptions<'_>,
    layout: Layout,
    screen: Screen,
) -> io::Result<()> {
    write_sections(out, selection, layout, screen, |out, column, scale| {
        let mut branches = Vec::new();
        let Ok(()) = descendants(selection, column, options, |branch| {
            branches.push(branch);
            Ok::<_, Infallible>(())
        });
        let subject = |branch: &Branch| function_subject(selection, branch.symbol);
        let subjects = branches.iter().map(subject);
        let table = CostTable::begin(out, selection, scale, layout, screen, TREE, subjects)?;

        let most_levels = (table.name_width() * GUIDE_PERCENT / 100 / LEVEL_WIDTH).max(2);
        let mut continues = Vec::new();
        for (branch, has_later_sibling) in branches.iter().zip(later_siblings(&branches)) {
            continues.truncate(branch.depth);
            continues.push(has_later_sibling);
            let guide = guide(&continues[1..], most_levels);
            let marks = Marks { before: &guide, after: "" };
            table.write_row(out, &[branch.cost.own, branch.cost.total], subject(branch), marks)?;
        }
        Ok(())
    })
}

/// Whether each branch has a sibling further down.
fn later_siblings(branches: &[Branch]) -> Vec<bool> {
    // Going upwards: for each depth, whether a branch has been met there under the current parent.
    let mut was_met_at = Vec::new();
    let mut has_later = Vec::new();
    for branch in branches.iter().rev() {
        was_met_at.resize(branch.depth + 1, false);
        has_later.push(was_met_at[branch.depth]);
        was_met_at[branch.depth] = true;
    }
    has_later.reverse();
    has_later
}

/// The lines that tie a branch to its parent. `continues` says for each level whether a sibling is
/// still to come. So that deep branches keep room for their names, the lines start again at the left
/// after `most_levels`, behind the number of levels that are left out.
fn guide(continues: &[bool], most_levels: usize) -> String {
    let Some((&has_later_sibling, above)) = continues.split_last() else { return String::new() };
    let left_out = above.len() / most_levels * most_levels;
    let mut guide = if left_out == 0 { String::new() } else { format!("+{left_out} ") };
    guide.extend(above[left_out..].iter().map(|&continues| if continues { "│ " } else { "  " }));
    guide + if has_later_sibling { "├ " } else { "└ " }
}
