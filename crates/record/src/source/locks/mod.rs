//! Follows futex calls, to tell who waits for a lock and who held it meanwhile.
//!
//! A thread that finds a lock taken sleeps in a futex call, and the holder then wakes that futex as it
//! releases the lock. [`purpose`] picks those waits out of all others, and [`contention`] counts
//! them.
//!
//! A wait that began before we came, or while records were lost, is found by looking at its thread.

mod contention;
mod purpose;
mod uncharged;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::rc::Rc;
use std::time::Duration;

use operf_profile::{Address, FileOffset, LockNote, MetricId, Name, Pid, Tid, Timestamp};
use operf_wire::futex::{Call, Futex, Operation};
use operf_wire::{Sample, Sideband};
use rustc_hash::FxHashMap;

use super::{News, Sleepers, Source};
use crate::code::Code;
use crate::observed::LockName;
use crate::{CodeId, Context, Origin, SnapshotMapping, Stack};
use contention::{ContendedLocks, FutexLocation, LockWait, WaitEnd};
use purpose::{Purpose, Unclassified, WaitClassifier};

/// `-EAGAIN`: the result of a wait that found the word changed, and so never slept.
const TRY_AGAIN: i64 = -11;
/// A wait of this age is checked against its thread, in case its end was never reported.
const LONG_WAIT: Duration = Duration::from_secs(1);
/// The variable that holds Python's GIL, whose own mutex is part of the wait for that.
const PYTHON_RUNTIME: &[u8] = b"_PyRuntime";
/// Only this many of the places with unclassified waits get a note of their own.
const MOST_UNCLASSIFIED_NOTES: usize = 3;

/// What a live system can tell of futexes.
pub trait Futexes {
    /// The futex call that a thread is asleep in, if it is in one.
    fn call_of(&mut self, tid: Tid) -> io::Result<Option<Call>>;

    /// Asks for the records of a wait whose start may have gone unseen.
    fn watch(&mut self, origin: Origin, call: &Call);

    /// The mapping that holds an address, if the thread is still there.
    fn mapping_at(&mut self, tid: Tid, address: Address) -> Option<SnapshotMapping>;
}

enum Wait {
    Lock(LockWait),
    Unclassified { place: Rc<Unclassified>, start: Timestamp },
}

/// The source of `LOCK_WAIT` and `LOCK_HELD`.
pub struct Locks {
    futexes: Box<dyn Futexes>,
    sleepers: Box<dyn Sleepers>,
    classifier: WaitClassifier,
    contended: ContendedLocks,
    waits: FxHashMap<Tid, Wait>,
    /// The locations of the futex words that are not private, by their address and process.
    shared_words: BTreeMap<(Address, Pid), FutexLocation>,
    /// The processes that have made futex calls. Their threads are looked at after a loss of
    /// records.
    callers: BTreeSet<Pid>,
    /// The time in waits whose purpose we cannot tell, by where they were.
    unclassified_ns: BTreeMap<Rc<Unclassified>, u64>,
    /// The stack of the present call.
    stack: Stack,
    /// The latest time so far. A look at a thread can be ahead of the records.
    now: Timestamp,
    /// The records before this time are ignored, as others among them are missing.
    whole_from: Timestamp,
    /// Set after a loss, until the threads of `callers` have been looked at.
    must_look: bool,
    has_lost_records: bool,
}

impl Locks {
    /// The source of both metrics. Its samples are those of [`Futex`].
    pub fn new(
        [waited, held]: [MetricId; 2],
        futexes: Box<dyn Futexes>,
        sleepers: Box<dyn Sleepers>,
    ) -> Self {
        Self {
            futexes,
            sleepers,
            classifier: WaitClassifier::default(),
            contended: ContendedLocks::new(waited, held),
            waits: FxHashMap::default(),
            shared_words: BTreeMap::new(),
            callers: BTreeSet::new(),
            unclassified_ns: BTreeMap::new(),
            stack: Stack::default(),
            now: Timestamp::default(),
            whole_from: Timestamp::default(),
            must_look: false,
            has_lost_records: false,
        }
    }

    fn call(&mut self, context: &mut Context, sample: &Sample<'_>, call: &Call) {
        let origin = Origin::from(sample);
        // If the thread has a wait open, the record of its end is missing.
        self.end_wait(context, origin.tid, WaitEnd::Uncounted);
        let is_whole = sample.time >= self.whole_from;
        let mut released = None;
        if is_whole && call.operation == Operation::Wake {
            let word = self.location_of(origin, call);
            if self.contended.awaits_release(word) {
                released = Some(word);
            }
        }
        let is_wait = is_whole && call.is_wait();
        // A stack from the BPF walk is always unwound, as only that fills the kernel's step cache.
        if is_wait || released.is_some() || sample.walked.is_some() {
            context.take_sample(sample, true, &mut self.stack);
            // A sample of a hook starts in the kernel, at a place that says nothing.
            let rows = &context.processes.code.table.rows;
            let frames = &mut self.stack.frames;
            if frames.len() > 1 {
                frames.pop_if(|frame| matches!(rows[*frame], Code::Kernel(_)));
            }
        }
        self.callers.insert(origin.pid);
        if let Some(word) = released {
            self.classifier.trim(&mut self.stack, &context.processes.code);
            self.contended.release(context, word, origin, self.now, &mut self.stack);
        } else if is_wait {
            self.begin_wait(context, origin, call);
        }
    }

    /// Where the word of a call is. A word that is not private is looked up in the mappings once.
    fn location_of(&mut self, Origin { pid, tid, .. }: Origin, call: &Call) -> FutexLocation {
        let word = call.word;
        if call.is_private {
            return FutexLocation::Private(pid, word);
        }
        if let Some(&known) = self.shared_words.get(&(word, pid)) {
            return known;
        }
        let others = self.shared_words.range((word, Pid(0))..=(word, Pid(u32::MAX)));
        let mut others =
            others.map(|(_, &place)| place).filter(|it| !matches!(it, FutexLocation::Private(..)));
        let place = match self.futexes.mapping_at(tid, word) {
            Some(mapping) if !mapping.access.is_shared => FutexLocation::Private(pid, word),
            // If another process had ended before we looked, the word is known only by its address.
            Some(SnapshotMapping { file, addresses, offset, .. }) => {
                let offset = FileOffset(offset.0.wrapping_add(word.distance_from(addresses.start)));
                others
                    .find(|&it| it == FutexLocation::Inherited(word))
                    .unwrap_or(FutexLocation::InFile(file, offset))
            }
            None => others.next().unwrap_or(FutexLocation::Inherited(word)),
        };
        self.shared_words.insert((word, pid), place);
        place
    }

    /// Begins a wait with the stack in `self.stack`, unless the thread is only idle.
    fn begin_wait(&mut self, context: &mut Context, origin: Origin, call: &Call) -> Option<()> {
        let start = self.now;
        let wait = match self.classifier.of(call, &self.stack, &context.processes.code) {
            Purpose::Idle => return None,
            Purpose::Unclassified(place) => Wait::Unclassified { place, start },
            Purpose::Lock(address) => {
                let word = self.location_of(origin, call);
                let lock = word.before(call.word.0.wrapping_sub(address.0));
                self.classifier.trim(&mut self.stack, &context.processes.code);
                let stack = self.stack.clone();
                let wait = LockWait { lock, origin, stack, start, counted_to: start };
                self.contended.begin(&wait, word, || name_of(context, origin.pid, address))?;
                Wait::Lock(wait)
            }
        };
        self.waits.insert(origin.tid, wait);
        Some(())
    }

    fn end_wait(&mut self, context: &mut Context, tid: Tid, how: WaitEnd) {
        match self.waits.remove(&tid) {
            Some(Wait::Lock(mut wait)) => self.contended.end(context, &mut wait, how, self.now),
            Some(Wait::Unclassified { place, start }) if how != WaitEnd::Uncounted => {
                *self.unclassified_ns.entry(place).or_default() +=
                    self.now.nanoseconds_since(start);
            }
            _ => {}
        }
    }

    /// Ends all waits, and forgets all locks.
    fn end_all_waits(&mut self, context: &mut Context) {
        for tid in Vec::from_iter(self.waits.keys().copied()) {
            self.end_wait(context, tid, WaitEnd::GaveUp);
        }
        self.contended.close(context, self.now, |_, _| true);
    }

    /// Ends all waits after a loss of records. Those that go on are found again by `look_at`.
    fn lose_track(&mut self, context: &mut Context) {
        self.end_all_waits(context);
        self.must_look = true;
        self.has_lost_records = true;
    }

    /// Begins the waits of a process's threads that are asleep, and that no record has told of.
    fn look_at(&mut self, context: &mut Context, pid: Pid) {
        for tid in context.threads_of(pid) {
            let origin = Origin { pid, tid, cpu: 0 };
            if self.waits.contains_key(&tid) {
                continue;
            }
            let Ok(Some(call)) = self.futexes.call_of(tid) else { continue };
            if !call.is_wait() {
                continue;
            }
            self.futexes.watch(origin, &call);
            // The wait's end is reported from here on, so check that it has not ended already.
            if let Some(sleeping) = self.sleepers.stack(tid)
                && self.futexes.call_of(tid).is_ok_and(|again| again == Some(call))
            {
                sleeping.unwind(context, origin, self.now, &mut self.stack);
                self.callers.insert(pid);
                self.begin_wait(context, origin, &call);
            }
        }
    }

    fn unclassified_notes(&mut self) -> Vec<LockNote> {
        let mut places = Vec::from_iter(std::mem::take(&mut self.unclassified_ns));
        places.sort_by_key(|&(_, nanoseconds)| std::cmp::Reverse(nanoseconds));
        let note = |(place, nanoseconds): (Rc<Unclassified>, u64)| {
            let milliseconds = nanoseconds / 1_000_000;
            if milliseconds == 0 {
                return None;
            }
            Some(match &*place {
                Unclassified::Unnamed(path) => {
                    LockNote::LockWaitsUnnamed { image: path.to_string(), milliseconds }
                }
                Unclassified::Unknown(name) => {
                    LockNote::LockWaitsUnknown { function: name.to_string(), milliseconds }
                }
                Unclassified::Go => LockNote::GoLocksUnseen,
            })
        };
        let rest = places.split_off(places.len().min(MOST_UNCLASSIFIED_NOTES));
        let elsewhere = Unclassified::Unknown(format!("{} other places", rest.len()).into());
        places.push((elsewhere.into(), rest.iter().map(|(_, nanoseconds)| nanoseconds).sum()));
        places.into_iter().filter_map(note).collect()
    }
}

/// A lock's label; `None` for the one within Python's GIL.
fn name_of(context: &mut Context, pid: Pid, address: Address) -> Option<LockName> {
    let name: Name = match context.processes.variable_at(pid, address) {
        Some((variable, _)) if variable.as_bytes() == PYTHON_RUNTIME => return None,
        Some((variable, 0)) => variable,
        Some((variable, distance)) => format!("{variable}+{distance:#x}").into(),
        None => format!("{:#x}", address.0).into(),
    };
    Some(context.processes.lock_names.intern(name))
}

impl Source for Locks {
    fn take_sample(&mut self, context: &mut Context, sample: &Sample<'_>) {
        self.now = self.now.max(sample.time);
        match sample.futex() {
            Some(Futex::Call(call)) => self.call(context, sample, &call),
            Some(Futex::Return(0..)) => self.end_wait(context, sample.tid, WaitEnd::Woken),
            Some(Futex::Return(TRY_AGAIN)) => {
                self.end_wait(context, sample.tid, WaitEnd::Uncounted)
            }
            Some(Futex::Return(_)) => self.end_wait(context, sample.tid, WaitEnd::GaveUp),
            None => context.window.losses.samples += 1,
        }
    }

    fn hear(&mut self, context: &mut Context, news: &News<'_>) {
        match *news {
            News::Sideband { time, sideband } => {
                self.now = self.now.max(time);
                match *sideband {
                    Sideband::Exited { tid, .. } => self.end_wait(context, tid, WaitEnd::GaveUp),
                    Sideband::Named { pid, is_exec: true, .. } if self.callers.remove(&pid) => {
                        self.contended.close(context, self.now, |_, waiter| waiter == pid);
                        self.shared_words.retain(|&(_, owner), _| owner != pid);
                    }
                    Sideband::Lost(_) => self.lose_track(context),
                    _ => {}
                }
            }
            News::Attached { time, pid } => {
                self.now = self.now.max(time);
                self.look_at(context, pid);
            }
            News::RingOverflowed { time, .. } => {
                self.now = self.now.max(time);
                self.lose_track(context);
                self.whole_from = Timestamp::NEVER;
            }
            News::Drained { time } if self.whole_from == Timestamp::NEVER => self.whole_from = time,
            _ => {}
        }
    }

    /// Counts the waits that are open, so that a deadlock is saved as it goes.
    fn catch_up(&mut self, context: &mut Context, now: Timestamp) {
        self.now = self.now.max(now);
        let mut over = Vec::new();
        for (&tid, wait) in &mut self.waits {
            let Wait::Lock(wait) = wait else { continue };
            if wait.start.plus(LONG_WAIT) < now && matches!(self.futexes.call_of(tid), Ok(None)) {
                over.push(tid);
            }
            self.contended.advance(context, wait, self.now);
        }
        for tid in over {
            self.end_wait(context, tid, WaitEnd::GaveUp);
        }
        let has_ended = |context: &Context, pid| context.threads_of(pid).is_empty();
        self.contended.close(context, self.now, has_ended);
        self.callers.retain(|&pid| !has_ended(context, pid));
        self.shared_words.retain(|(_, pid), _| self.callers.contains(pid));
        if self.must_look && self.whole_from != Timestamp::NEVER {
            self.must_look = false;
            self.now = self.now.max(self.whole_from);
            for pid in self.callers.clone() {
                self.look_at(context, pid);
            }
        }
    }

    fn finish(&mut self, context: &mut Context, now: Timestamp) {
        self.now = self.now.max(now);
        self.end_all_waits(context);
        let mut notes = self.unclassified_notes();
        notes.extend(self.contended.note(!self.has_lost_records));
        if self.has_lost_records {
            notes.push(LockNote::LockRecordsLost);
        }
        for note in notes {
            context.note(note);
        }
    }

    fn visit_held_code(&self, visit: &mut dyn FnMut(CodeId)) {
        let waiting = self.waits.values().flat_map(|wait| match wait {
            Wait::Lock(wait) => &wait.stack.frames[..],
            Wait::Unclassified { .. } => &[],
        });
        waiting
            .copied()
            .chain(self.contended.frames())
            .chain(self.classifier.frames())
            .for_each(visit);
    }
}
