//! Pairs each return with its entry, or admits that it cannot.
//!
//! Each *lane* (a thread, goroutine or fiber) has a shadow stack of its open calls. An entry pushes
//! a call, and a return pops it. Three things make that harder:
//!
//! - A call may never return, because of `longjmp` or an exception. Stack pointers show when the
//!   real stack has been unwound past it, and it then counts as an unmatched entry.
//! - A tail call replaces its caller's frame, so one return ends several calls.
//! - A thread may switch to another stack; see `stacks`.
//!
//! A call ends in one of two ways. With a kernel return probe (uretprobe), [`Pairer::enter`] and
//! [`Pairer::return_by_key`] pair by a key. With probes on the function's return instructions,
//! [`Pairer::enter_without_return_probe`] and [`Pairer::leave`] pair by stack pointer and return address.

mod lane;
mod ledger;
mod memory;
mod stacks;

use std::cmp::Reverse;

use operf_profile::{
    Function, FunctionId, Location, LocationId, Marker, Profile, ProfileBuilder, SlowCall, Table,
    Tid, Times,
};
use rustc_hash::FxHashMap;

use crate::calls::{CallLog, LaneId, lane};
use crate::pruned::Nesting;
use crate::{Budget, Call, Described, Span, TimedId};
pub use lane::Hit;
use lane::{LANE_BYTES, Lane, NO_KEY, OpenCall, POPPED_BYTES, StackState};
pub use ledger::GivenUp;
use ledger::{Ledger, UnwoundCalls};
pub use stacks::StackSwitch;
use stacks::Stacks;

/// Past this many open calls in a lane, the middle half is given up. Most of them were abandoned,
/// and the outermost calls are the ones that go on.
const MOST_OPEN_CALLS: usize = 1 << 14;

/// Turns hits into timings. The hits of each thread must come in order.
pub struct Pairer {
    lanes: FxHashMap<LaneId, Lane>,
    stacks: Stacks,
    ledger: Ledger,
    budget: Budget,
}

impl Default for Pairer {
    fn default() -> Self {
        Self::new(Budget::default())
    }
}

impl Pairer {
    /// A pairer that has seen nothing.
    pub fn new(budget: Budget) -> Self {
        let ledger = Ledger { log: CallLog::new(&budget), ..Ledger::default() };
        let mut pairer =
            Self { lanes: FxHashMap::default(), stacks: Stacks::default(), ledger, budget };
        pairer.divide_budget();
        pairer
    }

    /// The lane of a hit, which is made if it is new, and the ledger.
    fn lane(&mut self, hit: &Hit<'_>) -> (&mut Lane, &mut Ledger) {
        self.stay_within_budget();
        let usual = || (lane(hit.pid, hit.tid, hit.goroutine), StackState::default());
        let (id, stack) = self.stacks.own_lane(hit).unwrap_or_else(usual);
        let lane = self.lanes.entry(id).or_insert_with(|| {
            self.ledger.allowance.charge_open_calls(LANE_BYTES);
            Lane { stack, ..Lane::default() }
        });
        // Time goes backwards where the texts of several runs have been joined.
        if hit.time < lane.last_hit {
            self.ledger.abandon(&mut lane.open, 0);
        }
        lane.last_hit = hit.time;
        (lane, &mut self.ledger)
    }

    /// Opens a call that a return with the same `key` will close. If an open call has the same
    /// stack pointer and did not tail-call this one, it is given up.
    pub fn enter(&mut self, hit: &Hit<'_>, function: TimedId, key: u64) {
        let (lane, ledger) = self.lane(hit);
        if let Some(depth) = lane.first_replaced(hit, function) {
            ledger.abandon_unwound(&mut lane.open, depth);
        }
        if lane.open.len() >= MOST_OPEN_CALLS {
            let newer = lane.open.split_off(MOST_OPEN_CALLS / 4 * 3);
            ledger.abandon(&mut lane.open, MOST_OPEN_CALLS / 4);
            lane.open.extend(newer);
        }
        let call = ledger.begin(lane, hit, function, key);
        if lane.open.len() == lane.open.capacity() {
            // Most of a server's many threads wait within a single call.
            let more = lane.open.len().max(1);
            lane.open.reserve_exact(more);
            ledger.allowance.charge_open_calls(more * size_of::<OpenCall>());
        }
        lane.open.push(call);
    }

    /// Opens a call without a return probe, which [`Self::leave`] will close.
    pub fn enter_without_return_probe(&mut self, hit: &Hit<'_>, function: TimedId) {
        self.enter(hit, function, NO_KEY);
    }

    /// Takes the hit of a return probe. If no entry matches, it is an unmatched return of
    /// `function`.
    pub fn return_by_key(&mut self, hit: &Hit<'_>, function: TimedId, key: u64) {
        let (lane, ledger) = self.lane(hit);
        let is_its_entry = |call: &OpenCall| {
            let pointers = hit.stack_pointer.zip(call.stack_pointer);
            call.key == key
                && pointers.is_none_or(|(now, then)| now.wrapping_sub(then) <= POPPED_BYTES)
        };
        match lane.open.iter().rposition(is_its_entry) {
            Some(depth) => ledger.close(&mut lane.open, depth, hit.time),
            None => self.add_unmatched(hit, function, Span::UnmatchedReturn),
        }
    }

    /// Takes the hit of an instruction that ends calls of `functions`, and tells `ended` of each.
    /// After tail calls there are several.
    pub fn leave(&mut self, hit: &Hit<'_>, functions: &[TimedId], mut ended: impl FnMut(TimedId)) {
        let (lane, ledger) = self.lane(hit);
        let ends_here = |call: &OpenCall| {
            (call.stack_pointer, call.return_address) == (hit.stack_pointer, hit.return_address)
                && functions.contains(&call.function)
        };
        let mut next = lane.open.iter().rposition(ends_here);
        while let Some(depth) = next {
            ended(lane.open[depth].function);
            ledger.close(&mut lane.open, depth, hit.time);
            // The search for a tail-caller stops at any call further up the stack. A matching call
            // from before that one was abandoned.
            next = lane.latest_down_from(hit).find(|(_, call)| ends_here(call)).map(|(at, _)| at);
        }
    }

    /// Counts an entry or a return that has no partner on its stack.
    pub fn add_unmatched(&mut self, hit: &Hit<'_>, function: TimedId, span: Span) {
        let has_moved = span == Span::UnmatchedReturn && self.detect_unseen_switch(hit, function);
        let (lane, ledger) = self.lane(hit);
        if has_moved && let Some(depth) = lane.open.iter().rposition(|it| it.function == function) {
            return ledger.close(&mut lane.open, depth, hit.time);
        }
        let call = ledger.begin(lane, hit, function, 0);
        ledger.record(&mut lane.open, call, span);
    }

    /// The keys of a thread's open calls, if there are just `depth` of them.
    pub(crate) fn open_keys_if_as_deep(&self, tid: Tid, depth: usize) -> Option<Vec<u64>> {
        let open = &self.lanes.get(&LaneId::Thread(tid))?.open;
        (open.len() == depth).then(|| open.iter().map(|call| call.key).collect())
    }

    /// Gives up the open calls of a thread, which has ended or called exec.
    pub fn end_thread(&mut self, tid: Tid) {
        if let Some(mut lane) = self.lanes.remove(&LaneId::Thread(tid)) {
            self.ledger.abandon(&mut lane.open, 0);
        }
    }

    /// Gives up every open call: hits have been lost, or no more will come.
    pub fn abandon_all(&mut self) {
        self.stacks.parked.clear();
        self.ledger.unwound = UnwoundCalls::default();
        for (_, mut lane) in self.lanes.drain() {
            self.ledger.abandon(&mut lane.open, 0);
        }
    }

    /// The timings so far, as if the open calls never returned, and the profile's id of each function.
    pub fn profile(
        &self,
        functions: &Table<TimedId, Described>,
    ) -> (Profile, Table<TimedId, FunctionId>) {
        let mut builder = ProfileBuilder::default();
        let function_ids = functions.map(|described| {
            let image = builder.image(described.image.clone());
            let Described { start, size, address, .. } = *described;
            builder.function(Function::new(image, described.name.clone(), start, size, address))
        });
        let locations = function_ids.map(|&id| {
            let Function { image, start, .. } = builder.profile().functions[id];
            builder.location(Location::new(image, start, Some(id)))
        });
        self.add_paths(&mut builder, &locations);
        self.add_pruned_calls(&mut builder, &locations);
        let slow_calls =
            self.ledger.log.slowest.iter().map(|(&(Reverse(duration_ns), _), call)| SlowCall {
                location: locations[call.function],
                tid: call.thread.tid,
                thread_name: call.thread.name.clone(),
                start: call.start,
                duration_ns,
            });
        (Profile { slow_calls: slow_calls.collect(), ..builder.finish() }, function_ids)
    }

    fn open_calls(&self) -> impl Iterator<Item = &OpenCall> {
        self.lanes.values().flat_map(|lane| &lane.open)
    }

    fn add_paths(&self, builder: &mut ProfileBuilder, locations: &Table<TimedId, LocationId>) {
        let mut add = |caller, function, times: &Times| {
            let path = builder.frame(caller, locations[function]);
            builder.add_timing(path, times);
            path
        };
        self.ledger.nodes.walk(&self.ledger.outermost, &mut add);
        for call in self.open_calls() {
            add(None, call.function, &Times { unmatched_entries: 1, ..Times::default() });
            self.ledger.nodes.walk(&call.callees, &mut add);
        }
    }

    /// Adds each function's pruned calls under `[pruned];f`, or `[pruned];f;[pruned];f` if recursive.
    fn add_pruned_calls(
        &self,
        builder: &mut ProfileBuilder,
        locations: &Table<TimedId, LocationId>,
    ) {
        let waiting = self.open_calls().filter_map(|call| {
            Some((call.function, Nesting::Outermost, call.pruned_within.as_deref()?))
        });
        for (function, nesting, times) in self.ledger.pruned.iter().chain(waiting) {
            let frames = [builder.marker(Marker::Pruned), locations[function]];
            let repeats = if nesting == Nesting::Recursive { 2 } else { 1 };
            if let Some(path) = builder.stack(frames.repeat(repeats)) {
                builder.add_timing(path, times);
            }
        }
    }

    /// The calls that were kept, in the order of their starts, and how many more found no room.
    pub fn into_calls(mut self) -> (Vec<Call>, u64) {
        self.abandon_all();
        self.ledger.log.in_time_order()
    }
}

#[cfg(test)]
mod tests;
