//! Callers and callees, from whole stacks and from the bare pairs that other sources keep.

use std::cmp::Reverse;

use operf_profile::{ImageId, Rate, Tally};
use rustc_hash::FxHashMap;

use crate::counts::Counts;
use crate::listing::{Row, RowKey};
use crate::selection::Selection;
use crate::stack_tree::{OncePerSample, StackTree, Step};
use crate::symbols::SymbolId;

/// A caller or a callee of a row's symbol.
#[derive(Debug)]
pub struct Call {
    /// The application that it is listed under.
    pub application: ImageId,
    /// The other symbol.
    pub symbol: SymbolId,
    /// The samples with this call in their stack.
    pub counts: Counts,
    /// Whether this is no call, but the row's own samples.
    pub is_self: bool,
}

/// One end of an arc, and its tally in one column. An end may come many times.
type End = (RowKey, usize, Tally);

#[derive(Default)]
pub(crate) struct Neighbours {
    callers: Vec<End>,
    callees: Vec<End>,
}

impl Selection {
    pub(crate) fn neighbours(&self) -> FxHashMap<RowKey, Neighbours> {
        let mut all = FxHashMap::<RowKey, Neighbours>::default();
        let mut add = |application, caller, callee, column, tally| {
            let (caller, callee) =
                (self.row_key(application, caller), self.row_key(application, callee));
            all.entry(caller).or_default().callees.push((callee, column, tally));
            all.entry(callee).or_default().callers.push((caller, column, tally));
        };
        // The symbols that are not kept still show as callers and callees.
        for samples in self.measured.chunk_by(|a, b| a.column == b.column) {
            let mut pairs = FxHashMap::<_, OncePerSample>::default();
            let mut path = Vec::new();
            let tree = StackTree::of(self, samples.iter(), |symbol| symbol);
            tree.walk(|step| {
                if let Step::Enter { symbol, .. } = step {
                    path.push(symbol);
                }
                if let [root, .., caller, callee] = path[..] {
                    pairs.entry((root, caller, callee)).or_default().follow(step);
                }
                if let Step::Leave { .. } = step {
                    path.pop();
                }
            });
            drop(tree);
            for ((root, caller, callee), pair) in pairs {
                add(self.symbols()[root].image, caller, callee, samples[0].column, pair.cost.total);
            }
        }
        for arc in &self.profile().arcs {
            let column = self.column_of(arc.event, arc.task);
            let weight = match self.profile().events[arc.event].rate {
                Rate::Period(_) => arc.count,
                Rate::Frequency(_) => arc.count.saturating_mul(self.columns()[column].count),
            };
            let (caller, callee) = (self.symbol_at(arc.caller), self.symbol_at(arc.callee));
            let application = self.profile().tasks[arc.task].application;
            add(application, caller, callee, column, Tally { count: arc.count, weight });
        }
        all
    }

    pub(crate) fn attach_calls(&self, row: &mut Row<'_>, neighbours: Neighbours, threshold: f64) {
        let Row { application, symbol, .. } = *row;
        (row.callers, row.callees) = (calls(neighbours.callers), calls(neighbours.callees));
        row.callees.push(Call { application, symbol, counts: row.counts.clone(), is_self: true });
        for (calls, total) in
            [(&mut row.callers, &mut row.callers_total), (&mut row.callees, &mut row.callees_total)]
        {
            *total = Counts::sum(calls.iter().map(|call| &call.counts));
            calls.retain(|call| call.counts.best_percent(total) >= threshold);
        }
        row.callers.sort_by_cached_key(|call| (call.counts.get(0).weight, self.name(call.symbol)));
        row.callees.sort_by_cached_key(|call| {
            (Reverse(call.counts.get(0).weight), call.is_self, self.name(call.symbol))
        });
    }
}

fn calls(mut ends: Vec<End>) -> Vec<Call> {
    ends.sort_unstable_by_key(|&(key, column, _)| (key, column));
    let call = |same: &[End]| {
        let (application, symbol) = same[0].0;
        let mut counts = Counts::default();
        same.iter().for_each(|&(_, column, tally)| counts.add(column, tally));
        Call { application, symbol, counts, is_self: false }
    };
    ends.chunk_by(|a, b| a.0 == b.0).map(call).collect()
}
