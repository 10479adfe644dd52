//! Moves calls from their lanes into the tree of call paths, as they end or are given up.

use std::rc::Rc;

use operf_profile::{Pid, Times, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lane::{Hit, Lane, NO_KEY, OpenCall, slot};
use crate::calls::{CallLog, THREAD_BYTES};
use crate::pruned::{Nesting, PrunedCalls};
use crate::tree::{Forest, Nodes, Removed, Survivors};
use crate::{Call, KERNEL_DEPTH, Span, Thread, TimedId};

/// The most unwound calls that are remembered, to notice if one returns after all.
const MOST_UNWOUND: usize = 4096;

/// What was given up, mostly to stay within the budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GivenUp {
    /// Calls and unmatched hits that count for their functions, but have no path.
    pub pruned_calls: u64,
    /// Whether a higher limit would have kept more paths.
    pub limit_bounds_paths: bool,
    /// Whether an unmatched entry lay beyond [`KERNEL_DEPTH`], although its path does not show that.
    pub has_deep_unmatched_entry: bool,
    /// Open calls that were counted as unmatched entries.
    pub open_calls: u64,
    /// Whether a process switched stacks unseen, after which its calls had no callers.
    pub has_stopped_nesting: bool,
}

/// How much may be allocated before the budget is divided again.
#[derive(Default)]
pub struct Allowance {
    /// The bytes that the tree may take.
    pub for_paths: usize,
    /// The bytes that open calls may still allocate before they are counted again.
    pub for_new_open_calls: usize,
}

impl Allowance {
    pub fn charge_open_calls(&mut self, bytes: usize) {
        self.for_new_open_calls = self.for_new_open_calls.saturating_sub(bytes);
    }
}

/// The latest calls that were given up because their stack seemed to have been unwound past them.
/// Each is known by its process, its [`slot`] and its function.
#[derive(Default)]
pub struct UnwoundCalls(FxHashSet<(Pid, u64, TimedId)>);

impl UnwoundCalls {
    /// Whether a return of `function` with this stack pointer is that of one of these calls.
    pub fn contains(&self, pid: Pid, stack_pointer: u64, function: TimedId) -> bool {
        self.0.contains(&(pid, slot(stack_pointer), function))
    }

    pub fn forget_process(&mut self, pid: Pid) {
        self.0.retain(|&(owner, ..)| owner != pid);
    }

    pub fn add(&mut self, calls: &[OpenCall]) {
        for call in calls.iter().filter(|call| call.thread.goroutine == 0) {
            if self.0.len() == MOST_UNWOUND {
                self.0.clear();
            }
            if let Some(stack_pointer) = call.stack_pointer {
                self.0.insert((call.thread.pid, slot(stack_pointer), call.function));
            }
        }
    }
}

/// The record of the calls that have ended or been given up.
#[derive(Default)]
pub struct Ledger {
    pub nodes: Nodes,
    /// The finished calls that lie within no open call.
    pub outermost: Forest,
    pub pruned: PrunedCalls,
    /// Maps an id to the first id of the same function, where a function has several.
    pub same_as: FxHashMap<TimedId, TimedId>,
    pub log: CallLog,
    /// The last sequence number that a hit was given.
    pub ticks: u64,
    pub allowance: Allowance,
    pub given_up: GivenUp,
    pub unwound: UnwoundCalls,
}

impl Ledger {
    fn tick(&mut self) -> u64 {
        self.ticks += 1;
        self.ticks
    }

    /// Records `call` as a callee of the innermost of `open`. If it is unmatched, nothing proves
    /// that its callees lay within it, so they become its siblings.
    pub fn record(&mut self, open: &mut [OpenCall], call: OpenCall, span: Span) {
        if let Some(times) = &call.pruned_within {
            self.settle_pruned(open, call.function, span, times);
        }
        let OpenCall { function, thread, start, first_hit, callees, callees_ns, .. } = call;
        let last_hit = if matches!(span, Span::Whole(_)) { self.tick() } else { first_hit };
        let (siblings, siblings_ns) = match open.last_mut() {
            Some(caller) => (&mut caller.callees, &mut caller.callees_ns),
            None => (&mut self.outermost, &mut 0),
        };
        if let Span::Whole(duration) = span {
            let own = duration.saturating_sub(callees_ns);
            self.nodes.add(siblings, function, callees, |times| times.add_call(duration, own));
            *siblings_ns = siblings_ns.saturating_add(duration);
        } else {
            self.nodes.add(siblings, function, Forest::default(), |times| match span {
                Span::UnmatchedEntry => times.unmatched_entries += 1,
                _ => times.unmatched_returns += 1,
            });
            self.nodes.merge(siblings, callees);
            *siblings_ns = siblings_ns.saturating_add(callees_ns);
        }
        self.log.add(Call { function, thread, start, span, depth: 0, first_hit, last_hit });
    }

    /// Gives up all but the outermost `kept` calls.
    pub fn abandon(&mut self, open: &mut Vec<OpenCall>, kept: usize) {
        while open.len() > kept
            && let Some(call) = open.pop()
        {
            self.record(open, call, Span::UnmatchedEntry);
        }
    }

    /// Like [`Self::abandon`], for calls that the real stack has been unwound past.
    pub fn abandon_unwound(&mut self, open: &mut Vec<OpenCall>, kept: usize) {
        // The kernel counts such calls against its limit until a call further out returns.
        let has_return_probe = |call: &OpenCall| call.key != NO_KEY;
        self.given_up.has_deep_unmatched_entry |= kept < open.len()
            && open.len() >= KERNEL_DEPTH
            && open.last().is_some_and(has_return_probe);
        self.unwound.add(&open[kept..]);
        self.abandon(open, kept);
    }

    /// Ends the call at `depth`. Any calls still open within it were left by a long jump or an
    /// exception.
    pub fn close(&mut self, open: &mut Vec<OpenCall>, depth: usize, time: Timestamp) {
        self.abandon_unwound(open, depth + 1);
        if let Some(call) = open.pop() {
            let span = Span::Whole(time.nanoseconds_since(call.start));
            self.record(open, call, span);
        }
    }

    /// Makes the open call for a hit. Calls share their lane's [`Thread`] until that changes.
    pub fn begin(
        &mut self,
        lane: &mut Lane,
        hit: &Hit<'_>,
        function: TimedId,
        key: u64,
    ) -> OpenCall {
        let Hit { pid, tid, goroutine, stack_pointer, return_address, .. } = *hit;
        let known = &lane.thread;
        let fiber = lane.stack.fiber;
        if (known.tid, known.fiber, known.name.as_bytes()) != (tid, fiber, hit.thread_name) {
            lane.thread =
                Rc::new(Thread { pid, tid, name: hit.thread_name.into(), goroutine, fiber });
            self.log.charge_thread();
            self.allowance.charge_open_calls(THREAD_BYTES);
        }
        OpenCall {
            function,
            key,
            thread: lane.thread.clone(),
            start: hit.time,
            first_hit: self.tick(),
            stack_pointer,
            return_address,
            callees: Forest::default(),
            callees_ns: 0,
            pruned_within: None,
        }
    }

    /// The id that stands for `function` when recursion is judged.
    pub fn first_alike(&self, function: TimedId) -> TimedId {
        *self.same_as.get(&function).unwrap_or(&function)
    }

    /// Prunes the callees of the last of `open`, or else the outermost calls. `innermost` gives the
    /// depth of each function's last call in `open`.
    pub fn prune_forest(
        &mut self,
        open: &mut [OpenCall],
        innermost: &FxHashMap<TimedId, usize>,
        survivors: &Survivors,
    ) {
        let Self { nodes, outermost, same_as, pruned, given_up, .. } = self;
        let mut forest =
            std::mem::take(open.last_mut().map_or(outermost, |call| &mut call.callees));
        let first_alike = |function| *same_as.get(&function).unwrap_or(&function);
        nodes.prune(&mut forest, survivors, first_alike, |removed| {
            let Removed { function, nesting, depth, times } = removed;
            given_up.pruned_calls +=
                times.calls + times.unmatched_entries + times.unmatched_returns;
            given_up.has_deep_unmatched_entry |=
                times.unmatched_entries > 0 && open.len() + depth >= KERNEL_DEPTH;
            match innermost.get(&function) {
                Some(&depth) if nesting == Nesting::Outermost => open[depth].hold_pruned(times),
                _ => pruned.add(function, nesting, times),
            }
        });
        *open.last_mut().map_or(&mut self.outermost, |call| &mut call.callees) = forest;
    }

    /// Places the pruned calls that waited in a call of `function`, which has ended within `open`.
    fn settle_pruned(
        &mut self,
        open: &mut [OpenCall],
        function: TimedId,
        span: Span,
        times: &Times,
    ) {
        let function = self.first_alike(function);
        if matches!(span, Span::Whole(_)) {
            return self.pruned.add(function, Nesting::Recursive, times);
        }
        match open.iter_mut().rfind(|call| self.first_alike(call.function) == function) {
            Some(call) => call.hold_pruned(times),
            None => self.pruned.add(function, Nesting::Outermost, times),
        }
    }
}
