//! Counts each wait for a lock twice: under the waiter's stack in `LOCK_WAIT`, and in `LOCK_HELD`
//! under the stacks of the releases that it waited for.

use std::collections::hash_map::Entry;
use std::time::Duration;

use operf_profile::{Address, FileOffset, LockNote, MetricId, Pid, Tally, Timestamp};
use operf_wire::FileKey;
use rustc_hash::FxHashMap;

use super::uncharged::UnchargedWaiting;
use crate::observed::LockName;
use crate::{CodeId, Context, Origin, Stack};

/// The frame of the waiting that no release accounts for.
const NO_RELEASE: &str = "[no release seen]";
/// For how long after a wait has timed out the release is still expected.
const PATIENCE: Duration = Duration::from_secs(60);

/// Where a futex word or a lock is, in terms that are the same in all processes that share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FutexLocation {
    /// Memory of one process.
    Private(Pid, Address),
    /// A shared mapping. Anonymous ones have a file too.
    InFile(FileKey, FileOffset),
    /// Memory that was gone when we looked. Forked processes have it at the same address.
    Inherited(Address),
}

impl FutexLocation {
    /// The location that lies `bytes` lower.
    pub fn before(self, bytes: u64) -> Self {
        match self {
            Self::Private(pid, at) => Self::Private(pid, Address(at.0.wrapping_sub(bytes))),
            Self::InFile(file, at) => Self::InFile(file, FileOffset(at.0.wrapping_sub(bytes))),
            Self::Inherited(at) => Self::Inherited(Address(at.0.wrapping_sub(bytes))),
        }
    }
}

/// How a wait ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitEnd {
    /// A release woke the thread, which now runs again.
    Woken,
    /// The lock is still held: the wait timed out, or was interrupted.
    GaveUp,
    /// The thread never slept, or we cannot tell until when it did.
    Uncounted,
}

/// A thread's wait for a lock.
pub struct LockWait {
    pub lock: FutexLocation,
    pub origin: Origin,
    pub stack: Stack,
    pub start: Timestamp,
    /// The time up to which the wait has been counted in `LOCK_WAIT`.
    pub counted_to: Timestamp,
}

struct Release {
    origin: Origin,
    time: Timestamp,
    stack: Stack,
}

struct Lock {
    name: LockName,
    uncharged: UnchargedWaiting,
    last_release: Option<Release>,
    /// Who last waited or stopped waiting, and when.
    last_waiter: (Origin, Timestamp),
}

/// The locks that have waiters, or waiting that is still uncharged. Times must never go back.
pub struct ContendedLocks {
    waited: MetricId,
    held: MetricId,
    locks: FxHashMap<FutexLocation, Lock>,
    /// The lock of each futex word. A read-write lock has several.
    words: FxHashMap<FutexLocation, FutexLocation>,
    total_ns: u64,
    unreleased_ns: u64,
}

impl ContendedLocks {
    pub fn new(waited: MetricId, held: MetricId) -> Self {
        Self {
            waited,
            held,
            locks: FxHashMap::default(),
            words: FxHashMap::default(),
            total_ns: 0,
            unreleased_ns: 0,
        }
    }

    /// Adds a wait on `word`. Returns `None`, and leaves the wait out, if `name` gives none for a
    /// new lock.
    pub fn begin(
        &mut self,
        wait: &LockWait,
        word: FutexLocation,
        name: impl FnOnce() -> Option<LockName>,
    ) -> Option<()> {
        let last_waiter = (wait.origin, wait.start);
        let lock = match self.locks.entry(wait.lock) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Lock {
                name: name()?,
                uncharged: UnchargedWaiting::default(),
                last_release: None,
                last_waiter,
            }),
        };
        lock.last_waiter = last_waiter;
        lock.uncharged.add_waiter(wait.start);
        self.words.insert(word, wait.lock);
        Some(())
    }

    /// Counts a wait up to `time`.
    pub fn advance(&mut self, context: &mut Context, wait: &mut LockWait, time: Timestamp) {
        let stretch = wait.counted_to..time;
        wait.counted_to = time;
        self.total_ns = self.total_ns.saturating_add(time.nanoseconds_since(stretch.start));
        context.with_lock(self.locks[&wait.lock].name, |context| {
            context.observe_time(self.waited, wait.origin, stretch, &wait.stack.frames);
        });
    }

    pub fn end(
        &mut self,
        context: &mut Context,
        wait: &mut LockWait,
        how: WaitEnd,
        time: Timestamp,
    ) {
        let lock = self.locks.get_mut(&wait.lock).expect("a lock stays while it has waiters");
        lock.last_waiter = (wait.origin, time);
        let uncharged_from = lock.uncharged.remove_waiter(wait.start);
        let end =
            if how == WaitEnd::Uncounted { uncharged_from.max(wait.counted_to) } else { time };
        let rest = end.nanoseconds_since(uncharged_from);
        let waker = lock.last_release.as_ref().filter(|release| release.time > wait.start);
        match (how, waker, wait.lock) {
            // A woken thread takes a while to run again. That goes to its waker, as there may be no
            // later release.
            (WaitEnd::Woken, Some(release), _) => {
                charge(context, self.held, lock.name, release, rest)
            }
            (WaitEnd::Woken, None, FutexLocation::InFile(..) | FutexLocation::Inherited(_)) => {
                self.unreleased_ns += lock.charge_unreleased(context, self.held, rest, time);
            }
            _ => lock.uncharged.carry(rest),
        }
        self.advance(context, wait, end);
    }

    /// Whether a wake of this word would be a release with waiting to be charged to it.
    pub fn awaits_release(&self, word: FutexLocation) -> bool {
        self.words.get(&word).is_some_and(|lock| !self.locks[lock].uncharged.is_clear())
    }

    /// Charges a release with the waiting since the last one. It takes `stack`, and leaves an old
    /// one there so that its allocation is reused.
    pub fn release(
        &mut self,
        context: &mut Context,
        word: FutexLocation,
        origin: Origin,
        time: Timestamp,
        stack: &mut Stack,
    ) {
        let Some(lock) = self.words.get(&word).and_then(|lock| self.locks.get_mut(lock)) else {
            return;
        };
        let spare = lock.last_release.take().map(|last| last.stack).unwrap_or_default();
        let release = Release { origin, time, stack: std::mem::replace(stack, spare) };
        charge(context, self.held, lock.name, &release, lock.uncharged.take(time));
        lock.last_release = Some(release);
    }

    /// Forgets the locks without waiters. One with uncharged waiting is kept for its release, until
    /// `PATIENCE` runs out or `is_over` says that its last waiter's process has ended.
    pub fn close(
        &mut self,
        context: &mut Context,
        time: Timestamp,
        is_over: impl Fn(&Context, Pid) -> bool,
    ) {
        self.locks.retain(|_, lock| {
            let (waiter, last_waited) = lock.last_waiter;
            let is_kept = lock.uncharged.has_waiters()
                || !lock.uncharged.is_clear()
                    && time < last_waited.plus(PATIENCE)
                    && !is_over(context, waiter.pid);
            if !is_kept {
                let waited_ns = lock.uncharged.take(time);
                self.unreleased_ns +=
                    lock.charge_unreleased(context, self.held, waited_ns, last_waited);
            }
            is_kept
        });
        self.words.retain(|_, lock| self.locks.contains_key(lock));
    }

    /// What a reader must know of the totals. `is_whole` says that no record was lost.
    pub fn note(&self, is_whole: bool) -> Option<LockNote> {
        let milliseconds = self.unreleased_ns / 1_000_000;
        match self.total_ns {
            0 => is_whole.then_some(LockNote::NoLockContention),
            total => (milliseconds > 0 && self.unreleased_ns > total / 100)
                .then_some(LockNote::LockReleasesUnseen { milliseconds }),
        }
    }

    pub fn frames(&self) -> impl Iterator<Item = CodeId> {
        let releases = self.locks.values().filter_map(|lock| lock.last_release.as_ref());
        releases.flat_map(|release| &release.stack.frames).copied()
    }
}

impl Lock {
    /// Charges waiting that no release accounts for to the frame `NO_RELEASE`, and returns it.
    fn charge_unreleased(
        &self,
        context: &mut Context,
        held: MetricId,
        waited_ns: u64,
        time: Timestamp,
    ) -> u64 {
        if waited_ns > 0 {
            let frames = vec![context.processes.code.label(NO_RELEASE)];
            let stack = Stack { frames, has_jit_frames: false };
            let release = Release { origin: self.last_waiter.0, time, stack };
            charge(context, held, self.name, &release, waited_ns);
        }
        waited_ns
    }
}

/// Counts `weight` nanoseconds of waiting under the stack of a release.
fn charge(context: &mut Context, held: MetricId, lock: LockName, release: &Release, weight: u64) {
    let Release { origin, time, stack } = release;
    if weight > 0 {
        let tally = Tally { count: 1, weight };
        context.with_lock(lock, |context| context.observe(held, *origin, *time, stack, tally));
    }
}
