//! Single calls: the longest always, and all of them on request.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use operf_profile::{Name, Pid, Tid, Timestamp};
use rustc_hash::FxHashMap;

use crate::budget::MOST_LISTED_CALLS;
use crate::{Budget, TimedId};

/// The bytes of a [`Thread`], with its two allocations: itself, and its name.
pub(crate) const THREAD_BYTES: usize = size_of::<Thread>() + 64;
/// The bytes of a thread in the list of calls, with its entries in the tables that order and show
/// it.
const LISTED_THREAD_BYTES: usize = THREAD_BYTES + 192;

/// Who made a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thread {
    /// The process; 0 if unknown.
    pub pid: Pid,
    /// The thread on which the call began.
    pub tid: Tid,
    /// That thread's name.
    pub name: Name,
    /// In Go, the address of the goroutine's `g` structure; otherwise 0.
    pub goroutine: u64,
    /// The stack pointer with which the thread came onto the call's stack; 0 on the thread's own
    /// stack.
    pub fiber: u64,
}

/// Identifies a *lane*: one call stack, within which calls nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LaneId {
    /// A thread.
    Thread(Tid),
    /// A goroutine, which moves between the threads of its process.
    Goroutine(Pid, u64),
    /// Any other stack that is not a thread's own, by an address on it.
    Fiber(Pid, u64),
}

impl Thread {
    /// The lane that its calls are on: that of its fiber or goroutine, or else its own.
    pub fn lane(&self) -> LaneId {
        match self.fiber {
            0 => lane(self.pid, self.tid, self.goroutine),
            address => LaneId::Fiber(self.pid, address),
        }
    }
}

pub(crate) fn lane(pid: Pid, tid: Tid, goroutine: u64) -> LaneId {
    if goroutine == 0 { LaneId::Thread(tid) } else { LaneId::Goroutine(pid, goroutine) }
}

/// What was seen of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// Both ends were seen, this many nanoseconds apart.
    Whole(u64),
    /// Only its entry.
    UnmatchedEntry,
    /// Only its return.
    UnmatchedReturn,
}

/// One call, or one end of it.
#[derive(Clone, Debug)]
pub struct Call {
    /// What was called.
    pub function: TimedId,
    /// The thread that made the call.
    pub thread: Rc<Thread>,
    /// When it was first seen.
    pub start: Timestamp,
    /// How long it took.
    pub span: Span,
    /// How many whole calls it lies within.
    pub depth: u32,
    /// The sequence number of its first hit. These numbers order what a coarse clock cannot.
    pub(crate) first_hit: u64,
    /// The sequence number of its last hit.
    pub(crate) last_hit: u64,
}

/// The single calls that are kept.
#[derive(Default)]
pub(crate) struct CallLog {
    most_slowest: usize,
    /// The bytes left for the list of every call, if one is wanted.
    list_room: Option<usize>,
    /// The longest calls, by their duration and then their first hit.
    pub slowest: BTreeMap<(Reverse<u64>, u64), Call>,
    all: Vec<Call>,
    /// How many calls found no room in `all`.
    left_out: u64,
}

impl CallLog {
    pub fn new(budget: &Budget) -> Self {
        Self { most_slowest: budget.slowest, list_room: budget.list_bytes, ..Self::default() }
    }

    /// Counts a new [`Thread`], which the list will keep alive.
    pub fn charge_thread(&mut self) {
        self.list_room = self.list_room.map(|room| room.saturating_sub(LISTED_THREAD_BYTES));
    }

    pub fn add(&mut self, call: Call) {
        if let Span::Whole(duration) = call.span {
            let key = (Reverse(duration), call.first_hit);
            let has_room = self.slowest.len() < self.most_slowest;
            if has_room || self.slowest.last_key_value().is_some_and(|(last, _)| key < *last) {
                self.slowest.insert(key, call.clone());
                if !has_room {
                    self.slowest.pop_last();
                }
            }
        }
        let Some(room) = &mut self.list_room else { return };
        if *room < size_of::<Call>() || self.all.len() == MOST_LISTED_CALLS {
            self.left_out += 1;
            return;
        }
        if self.all.len() == self.all.capacity() {
            self.all.reserve_exact(self.all.len().max(64).min(*room / size_of::<Call>()));
        }
        *room -= size_of::<Call>();
        self.all.push(call);
    }

    /// The calls by their starts, and how many more found no room.
    pub fn in_time_order(self) -> (Vec<Call>, u64) {
        let mut calls = self.all;
        calls.sort_unstable_by_key(|call| call.first_hit);
        // A call's depth is the number of earlier calls on its lane that have yet to end.
        let mut open_until = FxHashMap::<_, Vec<u64>>::default();
        for call in &mut calls {
            let ends = open_until.entry(call.thread.lane()).or_default();
            while ends.last().is_some_and(|&end| end < call.first_hit) {
                ends.pop();
            }
            call.depth = ends.len() as u32;
            ends.push(call.last_hit);
        }
        calls.sort_unstable_by_key(|call| (call.start, call.first_hit));
        (calls, self.left_out)
    }
}
