//! Self and total for each function, and for each caller of one.

use std::cmp::Reverse;

use operf_profile::{Table, Tally, used_locations};
use rustc_hash::FxHashMap;

use crate::counts::Cost;
use crate::selection::Selection;
use crate::stack_tree::{OncePerSample, StackTree, Step, walk_with_kernel_entry};
use crate::symbols::{SymbolId, SymbolKind};

/// What a function costs, in all applications together.
#[derive(Clone, Copy, Debug)]
pub struct FunctionCost {
    /// The function.
    pub symbol: SymbolId,
    /// The function's self and total.
    pub cost: Cost,
}

/// What a function costs under one of its callers.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    /// The direct caller; an application, where the function is outermost.
    pub symbol: SymbolId,
    /// The callee's figures under this caller.
    pub cost: Cost,
    /// Whether the call is the step into the kernel.
    pub enters_kernel: bool,
}

fn rank(selection: &Selection, symbol: SymbolId, cost: Cost) -> impl Ord {
    (Reverse((cost.total.weight, cost.own.weight)), selection.name(symbol), symbol)
}

/// Whether each symbol is a frame of any sample.
pub fn symbols_in_stacks(selection: &Selection) -> Table<SymbolId, bool> {
    let mut is_used = selection.symbols().map(|_| false);
    let symbols = selection.chosen().symbols();
    for sample in selection.layout().samples() {
        is_used[symbols.of_application[sample.application]] = true;
    }
    let stacks = selection.layout().samples().map(|sample| sample.stack);
    let locations = used_locations(selection.profile(), stacks);
    for (location, _) in locations.iter().filter(|(_, used)| **used) {
        let symbol = selection.symbol_at(location);
        is_used[symbol] = true;
        if let Some(entry) = symbols.kernel_entry
            && selection.chosen().is_in_kernel(symbol)
        {
            is_used[entry] = true;
        }
    }
    is_used
}

/// Every function in a stack of the column, by descending total.
pub fn function_costs(selection: &Selection, column: usize) -> Vec<FunctionCost> {
    let mut costs = selection.symbols().map(|_| OncePerSample::default());
    walk_with_kernel_entry(selection, column, |step| costs[step.symbol()].follow(step));
    ranked(selection, &costs)
}

/// Like [`function_costs`], for a tree that is already built, and with no row for the step into the
/// kernel.
pub fn function_costs_in(selection: &Selection, tree: &StackTree) -> Vec<FunctionCost> {
    let mut costs = selection.symbols().map(|_| OncePerSample::default());
    tree.walk(|step| costs[step.symbol()].follow(step));
    ranked(selection, &costs)
}

fn ranked(selection: &Selection, costs: &Table<SymbolId, OncePerSample>) -> Vec<FunctionCost> {
    let mut rows: Vec<_> = costs
        .iter()
        .map(|(symbol, followed)| FunctionCost { symbol, cost: followed.cost })
        .filter(|row| row.cost != Cost::default())
        .filter(|row| selection.symbols()[row.symbol].kind != SymbolKind::Application)
        .collect();
    rows.sort_by_cached_key(|row| rank(selection, row.symbol, row.cost));
    rows
}

/// For each group of symbols, the samples of the column that have any of them in their stack.
pub fn totals_of_groups<'a>(
    selection: &Selection,
    column: usize,
    groups: impl Iterator<Item = &'a [SymbolId]>,
) -> Vec<Tally> {
    let mut group_of = selection.symbols().map(|_| None);
    let mut costs = Vec::new();
    for symbols in groups {
        for &symbol in symbols {
            group_of[symbol] = Some(costs.len());
        }
        costs.push(OncePerSample::default());
    }
    StackTree::of(selection, column).walk(|step| {
        if let Some(group) = group_of[step.symbol()] {
            costs[group].follow(step);
        }
    });
    costs.iter().map(|followed| followed.cost.total).collect()
}

/// Each of `callees` that is in a stack of the column, with its direct callers. Callees and callers
/// both come by descending total.
pub fn callers(
    selection: &Selection,
    column: usize,
    callees: &[SymbolId],
) -> Vec<(FunctionCost, Vec<Caller>)> {
    #[derive(Default)]
    struct Callee {
        whole: OncePerSample,
        /// The key is a caller, and whether its call enters the kernel.
        by_caller: FxHashMap<(SymbolId, bool), OncePerSample>,
    }
    let mut found = selection.symbols().map(|_| None::<Box<Callee>>);
    for &callee in callees {
        found[callee] = Some(Box::default());
    }
    // The frames outside the current step's.
    let mut path = Vec::new();
    walk_with_kernel_entry(selection, column, |step| {
        let symbol = step.symbol();
        if let Step::Leave { .. } = step {
            path.pop();
        }
        if let Some(callee) = found[symbol].as_deref_mut() {
            callee.whole.follow(step);
            let caller = match path[..] {
                [.., caller, last] if Some(last) == selection.chosen().symbols().kernel_entry => {
                    Some((caller, true))
                }
                _ => path.last().map(|&caller| (caller, false)),
            };
            if let Some(caller) = caller {
                callee.by_caller.entry(caller).or_default().follow(step);
            }
        }
        if let Step::Enter { .. } = step {
            path.push(symbol);
        }
    });
    let mut sections = Vec::new();
    for (symbol, found) in found.iter() {
        let Some(callee) = found.as_deref() else { continue };
        let caller = |(&(symbol, enters_kernel), followed): (&_, &OncePerSample)| Caller {
            symbol,
            cost: followed.cost,
            enters_kernel,
        };
        let mut callers: Vec<_> = callee.by_caller.iter().map(caller).collect();
        callers
            .sort_by_cached_key(|row| (rank(selection, row.symbol, row.cost), row.enters_kernel));
        sections.push((FunctionCost { symbol, cost: callee.whole.cost }, callers));
    }
    sections.retain(|(callee, _)| callee.cost != Cost::default());
    sections.sort_by_cached_key(|(callee, _)| rank(selection, callee.symbol, callee.cost));
    sections
}
