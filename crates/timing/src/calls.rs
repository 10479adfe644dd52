//! Single calls: the longest always, and all of them on request.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use operf_profile::Name;
use rustc_hash::FxHashMap;

use crate::TimedId;

/// A list of every call ends here, at about 500 MB.
pub const MOST_LISTED_CALLS: usize = 8_000_000;

/// Who made a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thread {
    /// The process; 0 if unknown.
    pub pid: u32,
    /// The thread on which the call began.
    pub tid: u32,
    /// That thread's name.
    pub name: Name,
    /// The address of the goroutine's record, in Go; otherwise 0.
    pub goroutine: u64,
}

impl Thread {
    /// What calls nest within: the goroutine, which moves between threads, or else the thread.
    pub fn lane(&self) -> (u32, u64) {
        lane(self.pid, self.tid, self.goroutine)
    }
}

pub(crate) fn lane(pid: u32, tid: u32, goroutine: u64) -> (u32, u64) {
    if goroutine == 0 { (tid, 0) } else { (pid, goroutine) }
}

/// What was seen of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// Both ends, this many nanoseconds apart.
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
    /// By whom.
    pub thread: Rc<Thread>,
    /// When it was first seen.
    pub start_ns: u64,
    /// How long it took.
    pub span: Span,
    /// How many whole calls it lies within.
    pub depth: u32,
    /// The numbers of its first and last hits, which order what a coarse clock cannot.
    pub(crate) hits: (u64, u64),
}

/// Which single calls to keep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keep {
    /// This many of the longest.
    pub slowest: usize,
    /// Every one, up to [`MOST_LISTED_CALLS`].
    pub all: bool,
}

#[derive(Default)]
pub(crate) struct CallLog {
    pub keep: Keep,
    /// Longest first, then earliest.
    pub slowest: BTreeMap<(Reverse<u64>, u64), Call>,
    all: Vec<Call>,
    left_out: u64,
}

impl CallLog {
    pub fn add(&mut self, call: Call) {
        if let Span::Whole(duration) = call.span {
            let key = (Reverse(duration), call.hits.0);
            let has_room = self.slowest.len() < self.keep.slowest;
            if has_room || self.slowest.last_key_value().is_some_and(|(last, _)| key < *last) {
                self.slowest.insert(key, call.clone());
                if !has_room {
                    self.slowest.pop_last();
                }
            }
        }
        match self.keep.all {
            true if self.all.len() < MOST_LISTED_CALLS => self.all.push(call),
            true => self.left_out += 1,
            false => {}
        }
    }

    /// The calls by their starts, and how many more found no room.
    pub fn in_time_order(self) -> (Vec<Call>, u64) {
        let mut calls = self.all;
        calls.sort_unstable_by_key(|call| call.hits.0);
        let mut open_until = FxHashMap::<_, Vec<u64>>::default();
        for call in &mut calls {
            let ends = open_until.entry(call.thread.lane()).or_default();
            while ends.pop_if(|end| *end < call.hits.0).is_some() {}
            call.depth = ends.len() as u32;
            ends.push(call.hits.1);
        }
        calls.sort_unstable_by_key(|call| (call.start_ns, call.hits.0));
        (calls, self.left_out)
    }
}
