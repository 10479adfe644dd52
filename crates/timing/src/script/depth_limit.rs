//! Finds the entries that the kernel gave no return probe, in text without stack pointers.
//!
//! The kernel follows 64 calls of a thread at a time, and silently passes over deeper ones. But a
//! text can also seem that deep because long jumps abandoned calls. So from the 65th entry on we
//! hold a thread's hits back, until its returns show which of the two explanations fits.

use operf_profile::{Name, Pid, Tid, Timestamp};
use rustc_hash::FxHashMap;

use crate::{Hit, KERNEL_DEPTH, Pairer, Span, TimedId};

/// The most hits that are held back, of all threads together.
const MOST_HELD: usize = 1 << 20;

/// An entry or a return.
#[derive(Clone, Copy)]
pub struct Transition {
    pub function: TimedId,
    pub address: u64,
    pub is_return: bool,
}

impl Transition {
    pub fn pass_to(self, hit: &Hit<'_>, pairer: &mut Pairer) {
        match self.is_return {
            true => pairer.return_by_key(hit, self.function, self.address),
            false => pairer.enter(hit, self.function, self.address),
        }
    }
}

/// A hit that is held back.
struct HeldHit {
    transition: Transition,
    time: Timestamp,
    /// Whether it is an entry that got no return probe, if the limit is the cause.
    is_beyond: bool,
}

/// The hits of a thread since it passed the limit.
struct HeldThread {
    pid: Pid,
    thread_name: Name,
    hits: Vec<HeldHit>,
    /// The addresses of the calls that the kernel follows, if the limit is the cause.
    followed: Vec<u64>,
    /// Whether so many of the followed calls have returned that they cannot have been abandoned.
    has_unwound: bool,
}

#[derive(Default)]
pub struct DepthLimit {
    held: FxHashMap<Tid, HeldThread>,
    held_hits: usize,
    /// Whether some returns fitted both explanations.
    pub was_unsure: bool,
}

impl DepthLimit {
    /// Passes a hit on to `pairer`, or holds it back if its thread is at the limit.
    pub fn add(&mut self, hit: &Hit<'_>, transition: Transition, pairer: &mut Pairer) {
        if !transition.is_return
            && !self.held.contains_key(&hit.tid)
            && let Some(followed) = pairer.open_keys_if_as_deep(hit.tid, KERNEL_DEPTH)
        {
            let held = HeldThread {
                pid: hit.pid,
                thread_name: hit.thread_name.into(),
                hits: Vec::new(),
                followed,
                has_unwound: false,
            };
            self.held.insert(hit.tid, held);
        }
        let Some(held) = self.held.get_mut(&hit.tid) else {
            return transition.pass_to(hit, pairer);
        };
        let is_beyond = !transition.is_return && held.followed.len() == KERNEL_DEPTH;
        held.hits.push(HeldHit { transition, time: hit.time, is_beyond });
        self.held_hits += 1;
        if !transition.is_return {
            if !is_beyond {
                held.followed.push(transition.address);
            }
        } else if held.followed.pop() == Some(transition.address) {
            held.has_unwound |= held.followed.len() <= KERNEL_DEPTH / 2;
        } else if let Some(held) = self.held.remove(&hit.tid) {
            // The return does not match the innermost followed call. That refutes the limit, unless
            // the thread has unwound and this is a long jump to another followed call.
            let skips_calls = held.followed.contains(&transition.address);
            self.replay(hit.tid, held.has_unwound && skips_calls, held, pairer);
        }
        if self.held_hits > MOST_HELD {
            self.release(pairer);
        }
    }

    /// Passes on all the hits that are held back, going by what has been seen so far.
    pub fn release(&mut self, pairer: &mut Pairer) {
        for (tid, held) in std::mem::take(&mut self.held) {
            let has_returns = held.hits.iter().any(|hit| hit.transition.is_return);
            self.was_unsure |= has_returns && !held.has_unwound;
            self.replay(tid, held.has_unwound, held, pairer);
        }
    }

    /// Passes on a thread's held hits. If it `was_limited`, entries beyond the limit are unmatched.
    fn replay(&mut self, tid: Tid, was_limited: bool, held: HeldThread, pairer: &mut Pairer) {
        self.held_hits -= held.hits.len();
        let thread_name = held.thread_name.as_bytes();
        for HeldHit { transition, time, is_beyond } in held.hits {
            let hit = Hit { pid: held.pid, tid, thread_name, time, ..Hit::default() };
            if was_limited && is_beyond {
                pairer.add_unmatched(&hit, transition.function, Span::UnmatchedEntry);
            } else {
                transition.pass_to(&hit, pairer);
            }
        }
    }
}
