//! Keeps the calls of each stack apart, in programs whose threads move between stacks.
//!
//! When a thread leaves a stack, its open calls are *parked* under the stack pointer that it had.
//! Whichever thread next arrives there resumes them. A stack without open calls leaves no trace, so
//! memory follows the calls and not the fibers.
//!
//! A switch that no probe saw shows up when a call returns that had seemed abandoned. From then on
//! nothing in that process proves that one call lies within another. Each call then has a lane to
//! itself, by its stack pointer: it is still timed, but has no caller.

use std::collections::BTreeSet;

use operf_profile::Pid;
use rustc_hash::FxHashSet;

use super::Pairer;
use super::lane::{Hit, LANE_BYTES, Lane, OpenCall, StackState, slot};
use crate::TimedId;
use crate::calls::LaneId;

/// A switch may save a stack pointer that is a few words off the one that it has at that moment.
const SAVED_WITHIN: u64 = 128;
/// A jump this near to where a thread left its own stack is taken to be on that stack.
/// That decides only which track of a timeline later calls are on.
const OWN_STACK_WITHIN: u64 = 32 << 10;

/// A thread's move to another stack, or up its own.
#[derive(Clone, Copy, Debug)]
pub struct StackSwitch {
    /// The new stack pointer.
    pub to: u64,
    /// Whether the old one was saved for coming back, as by `swapcontext` and not by `longjmp`.
    pub saves_old: bool,
}

#[derive(Default)]
pub(super) struct Stacks {
    /// The ids of the lanes that belong to no thread, in order of address.
    pub parked: BTreeSet<(Pid, u64)>,
    /// The processes whose calls each have a lane of their own.
    unnested: FxHashSet<Pid>,
}

impl Stacks {
    /// The lane of a hit in a process whose calls do not nest.
    pub fn own_lane(&mut self, hit: &Hit<'_>) -> Option<(LaneId, StackState)> {
        let is_unnested = hit.goroutine == 0 && self.unnested.contains(&hit.pid);
        let fiber = slot(hit.stack_pointer.filter(|_| is_unnested)?);
        self.parked.insert((hit.pid, fiber));
        Some((LaneId::Fiber(hit.pid, fiber), StackState { fiber, ..StackState::default() }))
    }

    /// Where the nearest lane at or below an address is parked.
    fn parked_below(&self, pid: Pid, address: u64) -> Option<u64> {
        self.parked.range((pid, 0)..=(pid, address)).next_back().map(|&(_, at)| at)
    }
}

impl Pairer {
    /// Takes the hit of an instruction that is about to load the stack pointer.
    pub fn switch_stack(&mut self, hit: &Hit<'_>, switch: StackSwitch) {
        let Some(from) = hit.stack_pointer else { return };
        if self.stacks.unnested.contains(&hit.pid) {
            return;
        }
        let StackSwitch { to, saves_old } = switch;
        let resumed = self.resume(hit.pid, switch);
        let (lane, ledger) = self.lane(hit);
        let StackState { fiber, own_stack, .. } = lane.stack;
        if resumed.is_none() && !saves_old && lane.holds_jump(from, to) {
            let kept = lane.kept_by_jump(from, to);
            return ledger.abandon_unwound(&mut lane.open, kept);
        }

        // The thread leaves its stack, for a parked lane or else for a new one.
        let own_stack = if fiber == 0 { from } else { own_stack };
        let mut next = resumed.unwrap_or_else(|| {
            let reach = if saves_old { SAVED_WITHIN } else { OWN_STACK_WITHIN };
            let is_own = (own_stack.saturating_sub(SAVED_WITHIN)..own_stack.saturating_add(reach))
                .contains(&to);
            let fiber = if is_own { 0 } else { to };
            Lane { stack: StackState { fiber, ..lane.stack }, ..Lane::default() }
        });
        next.stack.own_stack = own_stack;
        next.last_hit = hit.time;
        let mut left = std::mem::replace(lane, next);
        left.stack.is_saved = saves_old;
        self.park(hit.pid, from, left);
    }

    /// Removes the parked lane that a switch leads to.
    fn resume(&mut self, pid: Pid, StackSwitch { to, saves_old }: StackSwitch) -> Option<Lane> {
        let left_at = self.stacks.parked_below(pid, to.saturating_add(SAVED_WITHIN))?;
        let lane = self.lanes.get(&LaneId::Fiber(pid, left_at))?;
        // If both the parking switch and this one save their stack pointers, any other target is a
        // new fiber's. That holds even within the old stack, as a fiber's stack can be a local
        // array.
        let may_land_anywhere = !(saves_old && lane.stack.is_saved);
        let is_exact = left_at.abs_diff(to) <= SAVED_WITHIN;
        if !(is_exact || (may_land_anywhere && lane.reaches_above(to))) {
            return None;
        }
        let mut lane = self.unpark(pid, left_at)?;
        if may_land_anywhere {
            let kept = lane.kept_by_jump(left_at, to);
            self.ledger.abandon_unwound(&mut lane.open, kept);
        }
        Some(lane)
    }

    fn unpark(&mut self, pid: Pid, at: u64) -> Option<Lane> {
        self.stacks.parked.remove(&(pid, at));
        self.lanes.remove(&LaneId::Fiber(pid, at))
    }

    fn park(&mut self, pid: Pid, at: u64, lane: Lane) {
        // A fiber that was never resumed has had its stack used again.
        if let Some(mut old) = self.unpark(pid, at) {
            self.ledger.abandon_unwound(&mut old.open, 0);
        }
        if !lane.open.is_empty() {
            self.ledger.allowance.charge_open_calls(LANE_BYTES);
            self.stacks.parked.insert((pid, at));
            self.lanes.insert(LaneId::Fiber(pid, at), lane);
        }
    }

    /// Says whether a return without an entry proves a switch that we missed. If so, the calls of
    /// its process stop nesting.
    pub(super) fn detect_unseen_switch(&mut self, hit: &Hit<'_>, function: TimedId) -> bool {
        // Without its process, a stack pointer says nothing: forked children have the same ones.
        let pid = hit.pid;
        let is_known = pid != Pid(0) && hit.goroutine == 0;
        let Some(at) = hit.stack_pointer.filter(|_| is_known) else { return false };
        if self.stacks.unnested.contains(&pid) {
            return false;
        }
        let is_its_entry = |call: &OpenCall| {
            (call.function, call.stack_pointer.map(slot)) == (function, Some(slot(at)))
        };
        let parked = self.stacks.parked_below(pid, at);
        let parked = parked.and_then(|at| self.lanes.get(&LaneId::Fiber(pid, at)));
        let is_proven = self.ledger.unwound.contains(pid, at, function)
            || parked.is_some_and(|lane| lane.open.iter().any(is_its_entry));
        if is_proven {
            self.stop_nesting(pid);
        }
        is_proven
    }

    /// Moves each open call of a process to a lane of its own.
    fn stop_nesting(&mut self, pid: Pid) {
        self.ledger.given_up.has_stopped_nesting = true;
        self.stacks.unnested.insert(pid);
        let is_of_process = |call: &OpenCall| call.thread.pid == pid && call.thread.goroutine == 0;
        let lanes = self.lanes.extract_if(|_, lane| lane.open.first().is_some_and(is_of_process));
        for call in Vec::from_iter(lanes.flat_map(|(_, lane)| lane.open)) {
            let hit = Hit { pid, stack_pointer: call.stack_pointer, ..Hit::default() };
            let own = self.stacks.own_lane(&hit);
            let (id, stack) = own.unwrap_or((call.thread.lane(), StackState::default()));
            let lane = self.lanes.entry(id).or_default();
            lane.stack = stack;
            lane.last_hit = call.start;
            lane.open.push(call);
        }
        self.divide_budget();
    }

    /// Gives up the calls on the fibers of a process, which has ended or called exec.
    pub fn end_process(&mut self, pid: Pid) {
        while let Some(at) = self.stacks.parked_below(pid, u64::MAX) {
            if let Some(mut lane) = self.unpark(pid, at) {
                self.ledger.abandon(&mut lane.open, 0);
            }
        }
        self.stacks.unnested.remove(&pid);
        self.ledger.unwound.forget_process(pid);
    }
}

#[cfg(test)]
mod tests;
