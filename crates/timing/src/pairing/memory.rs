//! Keeps a pairer within its memory budget. Rare call paths are pruned first, and open calls are
//! given up only if they alone overflow.
//!
//! A function's total leaves out calls within another call of it. For a pruned call that may not be
//! known yet, since an open call of the same function may return or be abandoned. Its times then
//! wait in the innermost such call, and `Ledger::settle_pruned` moves them on when that one ends.

use rustc_hash::FxHashMap;

use super::Pairer;
use super::lane::Lane;
use super::ledger::{Allowance, GivenUp};
use crate::TimedId;
use crate::calls::LaneId;

impl Pairer {
    /// What has been given up so far.
    pub fn given_up(&self) -> GivenUp {
        GivenUp { limit_bounds_paths: self.budget.limit_bounds_paths(), ..self.ledger.given_up }
    }

    /// Says that two ids are of the same function, so that a call of one within the other is
    /// recursion.
    pub(crate) fn equate(&mut self, function: TimedId, first: TimedId) {
        self.ledger.same_as.insert(function, first);
    }

    /// Prunes paths or gives up open calls, if either has used up its allowance.
    pub(super) fn stay_within_budget(&mut self) {
        let is_tree_full = self.ledger.nodes.bytes() > self.ledger.allowance.for_paths;
        if is_tree_full {
            self.prune_paths();
        }
        if is_tree_full || self.ledger.allowance.for_new_open_calls == 0 {
            self.divide_budget();
        }
    }

    /// Drops the empty lanes, measures the open calls, and sets new allowances.
    pub(super) fn divide_budget(&mut self) {
        // An empty lane must stay if it records that its thread is on a fiber.
        let is_on_fiber =
            |id: &LaneId, lane: &Lane| matches!(id, LaneId::Thread(_)) && lane.stack.fiber != 0;
        self.lanes.retain(|id, lane| !lane.open.is_empty() || is_on_fiber(id, lane));
        let most = self.budget.open_call_bytes();
        let mut open_bytes = self.lanes.values().map(Lane::bytes).sum();
        if open_bytes > most {
            open_bytes = self.give_up_idlest_lanes(most / 4 * 3);
        }
        self.lanes.shrink_to_fit();
        self.stacks.parked.retain(|&(pid, at)| self.lanes.contains_key(&LaneId::Fiber(pid, at)));
        self.ledger.allowance = Allowance {
            for_paths: self.budget.path_bytes(open_bytes, self.ledger.pruned.bytes()),
            for_new_open_calls: most / 8,
        };
    }

    /// Keeps the most recently active lanes that fit in `room`, and returns the bytes that they take.
    fn give_up_idlest_lanes(&mut self, room: usize) -> usize {
        let mut by_age = Vec::from_iter(self.lanes.iter().map(|(&id, lane)| (lane.last_hit, id)));
        by_age.sort_unstable();
        let mut kept = 0;
        for (_, id) in by_age.into_iter().rev() {
            let Some(lane) = self.lanes.get_mut(&id) else { continue };
            lane.open.shrink_to_fit();
            let bytes = lane.bytes();
            if kept + bytes <= room {
                kept += bytes;
            } else {
                self.ledger.given_up.open_calls += lane.open.len() as u64;
                self.ledger.abandon(&mut lane.open, 0);
                self.lanes.remove(&id);
            }
        }
        kept
    }

    fn prune_paths(&mut self) {
        let ledger = &mut self.ledger;
        let open = self.lanes.values().flat_map(|lane| &lane.open).map(|call| &call.callees);
        let forests = open.chain([&ledger.outermost]);
        let survivors = ledger.nodes.choose_survivors(forests, ledger.allowance.for_paths / 2);
        ledger.prune_forest(&mut [], &FxHashMap::default(), &survivors);
        for lane in self.lanes.values_mut() {
            let mut innermost = FxHashMap::default();
            for depth in 0..lane.open.len() {
                innermost.insert(ledger.first_alike(lane.open[depth].function), depth);
                ledger.prune_forest(&mut lane.open[..=depth], &innermost, &survivors);
            }
        }
    }
}
