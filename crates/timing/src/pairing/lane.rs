//! A lane is the shadow stack of a thread, goroutine or fiber: the calls that are open on it.
//!
//! Stacks grow downwards, so an outer call has the higher stack pointer.

use std::rc::Rc;

use operf_profile::{Pid, Tid, Times, Timestamp};

use crate::calls::{LaneId, THREAD_BYTES};
use crate::tree::Forest;
use crate::{Thread, TimedId, pruned};

/// A return pops its address on x86, so its stack pointer can be this far above its entry's.
pub const POPPED_BYTES: u64 = 8;
const SMALLEST_PAGE: u64 = 4096;
/// The key of a call that has no return probe.
pub const NO_KEY: u64 = u64::MAX;
/// The bytes of a lane's entry in a hash table that may just have doubled, and of its thread.
pub const LANE_BYTES: usize = 3 * size_of::<(LaneId, Lane)>() + THREAD_BYTES;

/// One firing of a probe.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hit<'a> {
    /// The process; 0 if unknown.
    pub pid: Pid,
    /// The thread.
    pub tid: Tid,
    /// The thread's name.
    pub thread_name: &'a [u8],
    /// In Go, the address of the goroutine's `g` structure; otherwise 0.
    pub goroutine: u64,
    /// When the probe fired.
    pub time: Timestamp,
    /// The stack pointer, if known.
    pub stack_pointer: Option<u64>,
    /// Where the call will return to; 0 if unknown.
    pub return_address: u64,
}

/// A call that has been entered and has not ended yet.
pub struct OpenCall {
    pub function: TimedId,
    /// The key that its return will have, or [`NO_KEY`].
    pub key: u64,
    pub thread: Rc<Thread>,
    pub start: Timestamp,
    /// The sequence number of its entry.
    pub first_hit: u64,
    pub stack_pointer: Option<u64>,
    pub return_address: u64,
    /// The calls that it has made and that have ended.
    pub callees: Forest,
    /// The sum of the durations of its direct callees.
    pub callees_ns: u64,
    /// Pruned calls of the same function, which are recursive if this one returns.
    pub pruned_within: Option<Box<Times>>,
}

/// The open calls of a thread, fiber or goroutine, outermost first.
#[derive(Default)]
pub struct Lane {
    pub thread: Rc<Thread>,
    pub open: Vec<OpenCall>,
    pub last_hit: Timestamp,
    pub stack: StackState,
}

/// Which stack a lane is on.
#[derive(Clone, Copy, Default)]
pub struct StackState {
    /// The stack pointer with which a thread came onto this stack; 0 for the thread's own stack.
    pub fiber: u64,
    /// While the lane runs, the stack pointer at which its thread left its own stack.
    pub own_stack: u64,
    /// While the lane is parked, whether the switch saved the exact stack pointer to come back to.
    pub is_saved: bool,
}

/// Rounds a stack pointer so that a call's entry and its return give the same value. That works
/// because the stack is aligned to 16 bytes at a call.
pub fn slot(stack_pointer: u64) -> u64 {
    stack_pointer.wrapping_add(POPPED_BYTES) & !15
}

impl OpenCall {
    /// Whether a new entry with the same stack pointer shows that this call was abandoned.
    /// If not, this call has jumped to the new one, and they will end together.
    fn is_replaced_by(&self, hit: &Hit<'_>, function: TimedId) -> bool {
        // A return probe puts its trampoline, which starts a page, in place of the return address.
        let has_own_return = !hit.return_address.is_multiple_of(SMALLEST_PAGE);
        match self.key {
            NO_KEY if self.function == function => true,
            NO_KEY => has_own_return && self.return_address != hit.return_address,
            _ => has_own_return,
        }
    }

    /// Keeps pruned calls of the same function until it is known whether this call returns.
    pub fn hold_pruned(&mut self, times: &Times) {
        **self.pruned_within.get_or_insert_default() += times;
    }
}

impl Lane {
    /// The latest calls with their depths, innermost first, back to one further up the stack than `hit`.
    pub fn latest_down_from(&self, hit: &Hit<'_>) -> impl Iterator<Item = (usize, &OpenCall)> {
        let calls = self.open.iter().enumerate().rev();
        calls.take_while(|(_, call)| call.stack_pointer <= hit.stack_pointer)
    }

    /// The outermost call that an entry shows to have been abandoned.
    pub fn first_replaced(&self, hit: &Hit<'_>, function: TimedId) -> Option<usize> {
        // Text has no return addresses, and often no stack pointers to end the search.
        if hit.stack_pointer.is_none() || hit.return_address == 0 {
            return None;
        }
        let below = self.latest_down_from(hit);
        let in_its_place = below.filter(|(_, call)| call.stack_pointer == hit.stack_pointer);
        let replaced = in_its_place.filter(|(_, call)| call.is_replaced_by(hit, function));
        replaced.last().map(|(depth, _)| depth)
    }

    /// Whether any open call has its frame above `address`.
    pub fn reaches_above(&self, address: u64) -> bool {
        self.open.iter().any(|call| call.stack_pointer > Some(address))
    }

    /// Whether a jump between these stack pointers ends on the stack that this lane's calls are on.
    pub fn holds_jump(&self, from: u64, to: u64) -> bool {
        // A signal's handler may jump down from a stack of its own.
        let is_elsewhere = self.open.first().is_some_and(|call| call.stack_pointer < Some(from));
        (from <= to || is_elsewhere) && self.reaches_above(to)
    }

    /// How many of the open calls outlive a jump from `left_at` to `address`.
    pub fn kept_by_jump(&self, left_at: u64, address: u64) -> usize {
        // The routine that switched may be timed itself, and returns when the stack is resumed.
        let is_kept = |at: u64| at > address || at == left_at;
        let last = self.open.iter().rposition(|call| call.stack_pointer.is_none_or(is_kept));
        last.map_or(0, |depth| depth + 1)
    }

    /// The bytes that the lane and its open calls take.
    pub fn bytes(&self) -> usize {
        let thread_changes = self
            .open
            .array_windows()
            .filter(|[outer, inner]| !Rc::ptr_eq(&outer.thread, &inner.thread));
        let waiting = self.open.iter().filter_map(|call| call.pruned_within.as_deref());
        LANE_BYTES
            + self.open.capacity() * size_of::<OpenCall>()
            + thread_changes.count() * THREAD_BYTES
            + waiting.map(pruned::bytes_of).sum::<usize>()
    }
}
