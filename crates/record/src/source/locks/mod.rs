//! Follows futex calls, to tell who waits for a lock and who held it meanwhile.
//!
//! A thread that finds a lock taken sleeps in a futex call, and the holder then wakes that futex as it
//! releases the lock. `purpose.rs` picks those waits out of all others, and `ledger.rs` counts them.
//!
//! A wait that began before we came, or while records were lost, is found by looking at its thread.

mod debt;
mod ledger;
mod purpose;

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
use crate::processes::LockName;
use crate::{CodeId, Context, Origin, SnapshotMapping, Stack};
use ledger::{End, Ledger, LockWait, Place};
use purpose::{Purpose, Purposes, Untold};

/// The result of a wait that found the word changed, and so never slept.
const TRY_AGAIN: i64 = -11;
/// A wait of this age is checked against its thread, in case its end was never reported.
const LONG_WAIT: Duration = Duration::from_secs(1);
/// The variable that holds Python's GIL, whose own mutex is part of the wait for that.
const PYTHON_RUNTIME: &[u8] = b"_PyRuntime";
/// Only so many of the places with untold waits get a note.
const MOST_UNTOLD_NOTES: usize = 3;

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
    Untold { place: Rc<Untold>, start: Timestamp },
}

/// The source of `LOCK_WAIT` and `LOCK_HELD`.
pub struct Locks {
    futexes: Box<dyn Futexes>,
    sleepers: Box<dyn Sleepers>,
    purposes: Purposes,
    ledger: Ledger,
    waits: FxHashMap<Tid, Wait>,
    /// Where the words lie that calls have marked as shared, by their address and process.
    shared_words: BTreeMap<(Address, Pid), Place>,
    /// The processes whose calls have come, to look at after a loss.
    callers: BTreeSet<Pid>,
    untold_ns: BTreeMap<Rc<Untold>, u64>,
    /// The stack of the present call.
    stack: Stack,
    /// The latest time so far. A look at a thread can be ahead of the records.
    now: Timestamp,
    /// The records before this time are ignored, as others among them are missing.
    whole_from: Timestamp,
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
            purposes: Purposes::default(),
            ledger: Ledger::new(waited, held),
            waits: FxHashMap::default(),
            shared_words: BTreeMap::new(),
            callers: BTreeSet::new(),
            untold_ns: BTreeMap::new(),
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
        self.end_wait(context, origin.tid, End::Void);
        let is_whole = sample.time >= self.whole_from;
        let released = (is_whole && call.operation == Operation::Wake)
            .then(|| self.place_of(origin, call))
            .filter(|&word| self.ledger.is_owed(word));
        let is_wait = is_whole && call.is_wait();
        // The kernel's walk learns only from the stacks that are unwound.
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
            self.purposes.trim(&mut self.stack, &context.processes.code);
            self.ledger.release(context, word, origin, self.now, &mut self.stack);
        } else if is_wait {
            self.begin_wait(context, origin, call);
        }
    }

    fn place_of(&mut self, Origin { pid, tid, .. }: Origin, call: &Call) -> Place {
        let word = call.word;
        if call.is_private {
            return Place::Private(pid, word);
        }
        if let Some(&known) = self.shared_words.get(&(word, pid)) {
            return known;
        }
        let others = self.shared_words.range((word, Pid(0))..=(word, Pid(u32::MAX)));
        let mut others =
            others.map(|(_, &place)| place).filter(|it| !matches!(it, Place::Private(..)));
        let place = match self.futexes.mapping_at(tid, word) {
            Some(mapping) if !mapping.access.is_shared => Place::Private(pid, word),
            // A relative that had ended before we looked is known only by the address.
            Some(SnapshotMapping { file, addresses, offset, .. }) => {
                let offset = FileOffset(offset.0.wrapping_add(word.distance_from(addresses.start)));
                others
                    .find(|&it| it == Place::Inherited(word))
                    .unwrap_or(Place::InFile(file, offset))
            }
            None => others.next().unwrap_or(Place::Inherited(word)),
        };
        self.shared_words.insert((word, pid), place);
        place
    }

    /// Begins a wait that has the present stack.
    fn begin_wait(&mut self, context: &mut Context, origin: Origin, call: &Call) -> Option<()> {
        let start = self.now;
        let wait = match self.purposes.of(call, &self.stack, &context.processes.code) {
            Purpose::Idle => return None,
            Purpose::Untold(place) => Wait::Untold { place, start },
            Purpose::Lock(address) => {
                let word = self.place_of(origin, call);
                let lock = word.before(call.word.0.wrapping_sub(address.0));
                self.purposes.trim(&mut self.stack, &context.processes.code);
                let stack = self.stack.clone();
                let wait = LockWait { lock, origin, stack, start, counted_to: start };
                self.ledger.begin(&wait, word, || name_of(context, origin.pid, address))?;
                Wait::Lock(wait)
            }
        };
        self.waits.insert(origin.tid, wait);
        Some(())
    }

    fn end_wait(&mut self, context: &mut Context, tid: Tid, how: End) {
        match self.waits.remove(&tid) {
            Some(Wait::Lock(mut wait)) => self.ledger.end(context, &mut wait, how, self.now),
            Some(Wait::Untold { place, start }) if how != End::Void => {
                *self.untold_ns.entry(place).or_default() += self.now.nanoseconds_since(start);
            }
            _ => {}
        }
    }

    /// Ends all waits, and forgets all locks.
    fn close_books(&mut self, context: &mut Context) {
        for tid in Vec::from_iter(self.waits.keys().copied()) {
            self.end_wait(context, tid, End::GaveUp);
        }
        self.ledger.close(context, self.now, |_, _| true);
    }

    fn lose_track(&mut self, context: &mut Context) {
        self.close_books(context);
        self.must_look = true;
        self.has_lost_records = true;
    }

    /// Begins the waits of a process's threads that are asleep, and that no record has told of.
    fn look_at(&mut self, context: &mut Context, pid: Pid) {
        for tid in context.threads_of(pid) {
            let origin = Origin { pid, tid, cpu: 0 };
            let is_known = self.waits.contains_key(&tid);
            let call = (!is_known).then(|| self.futexes.call_of(tid).ok().flatten()).flatten();
            let Some(call) = call.filter(Call::is_wait) else { continue };
            self.futexes.watch(origin, &call);
            // From here on its end will be reported, so it must not have come meanwhile.
            if let Some(sleeping) = self.sleepers.stack(tid)
                && self.futexes.call_of(tid).is_ok_and(|again| again == Some(call))
            {
                sleeping.unwind(context, origin, self.now, &mut self.stack);
                self.callers.insert(pid);
                self.begin_wait(context, origin, &call);
            }
        }
    }

    fn untold_notes(&mut self) -> Vec<LockNote> {
        let mut places = Vec::from_iter(std::mem::take(&mut self.untold_ns));
        places.sort_by_key(|&(_, nanoseconds)| std::cmp::Reverse(nanoseconds));
        let note = |(place, nanoseconds): (Rc<Untold>, u64)| {
            let milliseconds = Some(nanoseconds / 1_000_000).filter(|&it| it > 0)?;
            Some(match &*place {
                Untold::Unnamed(path) => {
                    LockNote::LockWaitsUnnamed { image: path.to_string(), milliseconds }
                }
                Untold::Unknown(name) => {
                    LockNote::LockWaitsUnknown { function: name.to_string(), milliseconds }
                }
                Untold::Go => LockNote::GoLocksUnseen,
            })
        };
        let rest = places.split_off(places.len().min(MOST_UNTOLD_NOTES));
        let elsewhere = Untold::Unknown(format!("{} other places", rest.len()).into());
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
        match Futex::of(sample) {
            Some(Futex::Call(call)) => self.call(context, sample, &call),
            Some(Futex::Return(0..)) => self.end_wait(context, sample.tid, End::Woken),
            Some(Futex::Return(TRY_AGAIN)) => self.end_wait(context, sample.tid, End::Void),
            Some(Futex::Return(_)) => self.end_wait(context, sample.tid, End::GaveUp),
            None => context.window.losses.samples += 1,
        }
    }

    fn hear(&mut self, context: &mut Context, news: &News<'_>) {
        match *news {
            News::Sideband { time, sideband } => {
                self.now = self.now.max(time);
                match *sideband {
                    Sideband::Exited { tid, .. } => self.end_wait(context, tid, End::GaveUp),
                    Sideband::Named { pid, is_exec: true, .. } if self.callers.remove(&pid) => {
                        self.ledger.close(context, self.now, |_, waiter| waiter == pid);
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
            self.ledger.advance(context, wait, self.now);
        }
        over.into_iter().for_each(|tid| self.end_wait(context, tid, End::GaveUp));
        let has_ended = |context: &Context, pid| context.threads_of(pid).is_empty();
        self.ledger.close(context, self.now, has_ended);
        self.callers.retain(|&pid| !has_ended(context, pid));
        self.shared_words.retain(|(_, pid), _| self.callers.contains(pid));
        if self.whole_from != Timestamp::NEVER && std::mem::take(&mut self.must_look) {
            self.now = self.now.max(self.whole_from);
            self.callers.clone().into_iter().for_each(|pid| self.look_at(context, pid));
        }
    }

    fn finish(&mut self, context: &mut Context, now: Timestamp) {
        self.now = self.now.max(now);
        self.close_books(context);
        let mut notes = self.untold_notes();
        notes.extend(self.ledger.note(!self.has_lost_records));
        notes.extend(self.has_lost_records.then_some(LockNote::LockRecordsLost));
        notes.into_iter().for_each(|note| context.note(note));
    }

    fn visit_held_code(&self, visit: &mut dyn FnMut(CodeId)) {
        let waiting = self.waits.values().flat_map(|wait| match wait {
            Wait::Lock(wait) => &wait.stack.frames[..],
            Wait::Untold { .. } => &[],
        });
        waiting.copied().chain(self.ledger.frames()).chain(self.purposes.frames()).for_each(visit);
    }
}
