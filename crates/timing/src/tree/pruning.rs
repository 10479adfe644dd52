//! Chooses the paths that matter least, and takes them out of their trees.
//!
//! Half of the room goes to the paths with the most time. That alone would shut out a hot path
//! that appears late, since it would be pruned each time before it caught up with the old ones. So
//! the other half goes by the rule of the Space-Saving algorithm: a new node starts with the most
//! weight that its path can have lost to pruning before. Any path that outweighs that bound stays.

use std::cmp::Reverse;

use operf_profile::Times;
use rustc_hash::FxHashMap;

use super::{Forest, Nodes};
use crate::TimedId;
use crate::pruned::Nesting;

/// A call weighs this much beside its duration, so that frequent ones count under a coarse clock.
const CALL_WEIGHT_NS: u64 = 1000;

/// Whether each node stays, by its index. The callers of one that stays do too.
pub struct Survivors(Vec<bool>);

/// A node that was taken out.
pub struct Removed<'a> {
    pub function: TimedId,
    /// Whether it lies within a call of the same function, as far as its own forest shows.
    pub nesting: Nesting,
    /// How many calls of that forest it lies within.
    pub depth: usize,
    pub times: &'a Times,
}

enum Visit {
    Enter(TimedId, usize),
    Leave(TimedId),
}

fn weight_of(times: &Times) -> u64 {
    let hits = times.calls + times.unmatched_entries + times.unmatched_returns;
    times.sum_ns.saturating_add(hits.saturating_mul(CALL_WEIGHT_NS))
}

impl Nodes {
    /// Chooses nodes of no more than `bytes` in all. `forests` must be all that there are.
    pub fn choose_survivors<'a>(
        &mut self,
        forests: impl Iterator<Item = &'a Forest>,
        bytes: usize,
    ) -> Survivors {
        // List the nodes breadth first.
        let mut order = Vec::with_capacity(self.count());
        order.extend(forests.flat_map(Forest::indexes));
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            order.extend(self.nodes[node].callees.indexes());
            next += 1;
        }
        let mut survivors = Survivors(vec![false; self.nodes.len()]);
        self.mark_heaviest(&order, bytes / 2, |_| 0, &mut survivors);
        let head_start = |node: usize| self.nodes[node].head_start;
        let heaviest_loser = self.mark_heaviest(&order, bytes / 2, head_start, &mut survivors);
        self.head_start = self.head_start.max(heaviest_loser);
        survivors
    }

    /// Marks the heaviest nodes until they take `bytes` more, and returns the weight of the first
    /// that did not fit. In `order`, callers come before their callees.
    fn mark_heaviest(
        &self,
        order: &[usize],
        mut bytes: usize,
        head_start: impl Fn(usize) -> u64,
        survivors: &mut Survivors,
    ) -> u64 {
        // A node weighs at least as much as its callees, which cannot stay without it.
        let mut weights = vec![0; self.nodes.len()];
        for &node in order.iter().rev() {
            let own = weight_of(&self.nodes[node].times).saturating_add(head_start(node));
            let callees = self.nodes[node].callees.indexes().map(|callee| weights[callee]);
            weights[node] = callees.fold(own, u64::max);
        }
        let unmarked = order.iter().filter(|&&node| !survivors.0[node]);
        let mut ranking = Vec::from_iter(unmarked.map(|&node| (weights[node], node)));
        // The sort is stable, so a caller also comes before a callee of the same weight.
        ranking.sort_by_key(|&(weight, _)| Reverse(weight));
        for (weight, node) in ranking {
            let Some(left) = bytes.checked_sub(self.nodes[node].bytes()) else { return weight };
            bytes = left;
            survivors.0[node] = true;
        }
        0
    }

    /// Takes all but the survivors out of `forest`. Functions count as one if `same_as` says so.
    pub fn prune(
        &mut self,
        forest: &mut Forest,
        survivors: &Survivors,
        same_as: impl Fn(TimedId) -> TimedId,
        mut take: impl FnMut(Removed<'_>),
    ) {
        let enter_and_thin_out = |forest: &mut Forest, pending: &mut Vec<Visit>| {
            pending.extend(forest.0.iter().map(|&(id, node)| Visit::Enter(same_as(id), node)));
            forest.0.retain(|&(_, node)| survivors.0[node]);
            forest.0.shrink_to_fit();
        };
        let mut pending = Vec::new();
        enter_and_thin_out(forest, &mut pending);
        let mut calls_around = FxHashMap::<TimedId, usize>::default();
        let mut depth = 0;
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Leave(function) => {
                    *calls_around.entry(function).or_default() -= 1;
                    depth -= 1;
                }
                Visit::Enter(function, node) => {
                    pending.push(Visit::Leave(function));
                    enter_and_thin_out(&mut self.nodes[node].callees, &mut pending);
                    let around = calls_around.entry(function).or_default();
                    if !survivors.0[node] {
                        let nesting =
                            if *around > 0 { Nesting::Recursive } else { Nesting::Outermost };
                        take(Removed { function, nesting, depth, times: &self.remove(node).times });
                    }
                    *around += 1;
                    depth += 1;
                }
            }
        }
    }
}
