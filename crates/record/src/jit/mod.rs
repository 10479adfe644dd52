//! Names JIT code: which function owned an address in anonymous memory, and when.
//!
//! A runtime lists its functions in a perf map or a jitdump. An [`EntryStream`] yields the entries
//! of that file in order of time, and [`JitCode`] applies them to its table of owners as the
//! samples reach their times. Three things complicate that:
//!
//! - An entry can be written long after its code ran. A sampled address without an owner therefore
//!   takes the first that turns up, as a late name.
//! - Runtimes reuse addresses. Recent samples are logged, so that they can be reattributed if a
//!   late entry shows that their address had changed hands before them.
//! - A file can be too large to keep in memory, or to read between two drains of the rings. The
//!   owner of a new address is then searched for in the file, and samples that get ahead of the
//!   reading are logged and reattributed in the same way.

mod budget;
mod dating;
mod entries;
mod in_files;
mod listing;
mod log;
mod owners;
mod search;
mod sweep;
mod unnamed;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use operf_profile::{Address, Timestamp};
use rustc_hash::FxHashMap;

use crate::code::{CodeId, CodeTable, ImageKey, JitFunction};
use crate::observed::{Amendment, Held};
use crate::unwind::StepId;
pub use budget::JitBudget;
pub use entries::EntryStream;
use listing::{addresses_of, function_of};
use log::SampleLog;
use owners::Owners;
use search::{Owner, Searches};
pub use unnamed::JitDoubts;

/// An address that a stack has held, for as long as it has one owner.
#[derive(Clone, Debug)]
pub struct SeenAddress {
    pub code: CodeId,
    /// The step to its caller, once that has been worked out.
    pub step: Option<StepId>,
    /// How many samples fell on it.
    pub hits: u64,
    /// How many of those came since the poll that `poll_number` gives.
    pub recent_hits: u64,
    poll_number: u64,
    owner: Lookup,
}

/// How far we have got in finding the owner of an address.
#[derive(Clone, Debug)]
enum Lookup {
    /// The file has yet to be read up to the time of the address's first sample.
    Deferred,
    /// The owner is being searched for in the file.
    Searching,
    Settled(Owner),
}

/// The entries that share one time, as do all lines of a perf map that one poll finds. They take
/// effect together, and the last one for an address holds.
struct EntryGroup {
    time: Timestamp,
    /// What the entries so far mean for the addresses that have been seen.
    claims: BTreeMap<Address, Claim>,
}

/// The function that takes an address when the open [`EntryGroup`] ends.
#[derive(Clone)]
struct Claim {
    /// `None` if entries were lost, so that the new owner is unknown.
    function: Option<Arc<JitFunction>>,
    /// Whether the group gave the address to functions of different names.
    is_contested: bool,
}

/// An address that changed hands while its former owner was being searched for.
struct Superseded {
    seen: SeenAddress,
    claim: Claim,
    recent_hits: u64,
}

/// The code ids whose addresses have changed hands, each with its address.
type Replaced = FxHashMap<CodeId, Address>;

/// The JIT code of one process.
pub struct JitCode {
    entries: EntryStream,
    owners: Owners,
    /// The group of entries that is being applied.
    open_group: Option<EntryGroup>,
    /// The time that the owners should be brought up to.
    now: Timestamp,
    /// Whether entries up to that time remain to be applied.
    is_behind: bool,
    /// How many more bytes of the file may be read to catch up, before the next poll.
    read_quota: u64,
    /// The addresses whose owner is deferred, each with the time of its first sample.
    deferred: BTreeSet<(Timestamp, Address)>,
    searches: Searches<(Address, CodeId)>,
    superseded: FxHashMap<CodeId, Superseded>,
    seen: BTreeMap<Address, SeenAddress>,
    /// The samples that an entry which is still to come may precede.
    log: SampleLog,
    /// The corrections for samples that have been reattributed, which the caller drains.
    pub amendments: Vec<Amendment>,
    /// Samples on addresses that never had a name, and have been forgotten.
    forgotten: u64,
    /// Samples on addresses that a map gave to several functions at once.
    contested: u64,
    /// Samples on addresses that changed hands at times which a jitdump does not tell us.
    undated: u64,
    /// Samples on former addresses whose entries were overwritten before we could read them.
    lost: u64,
    /// How often the file has been polled.
    polls: u64,
}

impl JitCode {
    /// A forked process starts with the functions of its `parent`.
    pub fn new(mut entries: EntryStream, parent: Option<&Self>) -> Self {
        entries.position = parent.and_then(|parent| parent.entries.position.clone());
        Self {
            owners: parent.map_or_else(
                || Owners::new(&entries.budget.owners),
                |parent| parent.owners.clone(),
            ),
            open_group: None,
            now: Timestamp::ZERO,
            is_behind: false,
            read_quota: entries.budget.read_quota,
            log: SampleLog::new(&entries.budget.logs),
            entries,
            deferred: BTreeSet::new(),
            searches: Searches::default(),
            superseded: FxHashMap::default(),
            seen: BTreeMap::new(),
            amendments: Vec::new(),
            forgotten: 0,
            contested: 0,
            undated: 0,
            lost: 0,
            polls: 0,
        }
    }

    /// The entries of the runtime's file.
    pub fn entries(&mut self) -> &mut EntryStream {
        &mut self.entries
    }

    pub fn owner_of(&self, address: Address) -> Option<&Arc<JitFunction>> {
        match (self.owners.known(), self.seen.get(&address)) {
            (Some(functions), _) if !self.is_behind => functions.at(address),
            (_, Some(SeenAddress { owner: Lookup::Settled(Owner::Function(function)), .. })) => {
                Some(function)
            }
            _ => None,
        }
    }

    /// Finds or adds an address. For a new one, `origin` gives its image and where that starts.
    pub fn seen_address(
        &mut self,
        address: Address,
        table: &mut CodeTable,
        origin: impl FnOnce() -> (ImageKey, Address),
    ) -> &mut SeenAddress {
        let seen = self.seen.entry(address).or_insert_with(|| {
            let (image, base) = origin();
            let code = table.add_jit(image, base, address);
            let owner = Lookup::Deferred;
            let mut seen =
                SeenAddress { code, step: None, hits: 0, recent_hits: 0, poll_number: 0, owner };
            if self.is_behind {
                self.deferred.insert((self.now, address));
            } else {
                seen.find_owner(address, &self.owners, &self.entries, &mut self.searches, table);
            }
            seen
        });
        if seen.poll_number != self.polls {
            seen.poll_number = self.polls;
            seen.recent_hits = 0;
        }
        seen
    }

    /// Brings the owners up to the time of a sample. What exceeds the read quota is left to later
    /// polls, unless the log is full.
    #[inline]
    pub fn advance_to(&mut self, time: Timestamp, table: &mut CodeTable) {
        self.now = time;
        if self.is_behind {
            if self.log.is_full() {
                self.catch_up_to(time, table);
            }
        } else if self.entries.next_time().is_some_and(|next| next <= time) {
            self.apply_until(time, table, &mut Replaced::default());
        }
    }

    /// Brings the owners up to a time, however long that takes.
    pub fn catch_up_to(&mut self, time: Timestamp, table: &mut CodeTable) {
        self.now = self.now.max(time);
        let quota = std::mem::replace(&mut self.read_quota, u64::MAX);
        self.apply_to_log(table);
        self.read_quota = quota;
    }

    /// Whether samples must be logged, because an entry that is earlier may yet be applied.
    pub fn needs_log(&self) -> bool {
        self.entries.has_times() || self.is_behind
    }

    /// Remembers a sample with JIT frames, for as long as there is room.
    pub fn log(&mut self, time: Timestamp, sample: Held) {
        self.log.push(time, sample);
    }

    /// Polls the file for new entries, and goes on with any catching up and any search.
    pub fn poll(&mut self, table: &mut CodeTable) {
        self.polls += 1;
        self.entries.poll();
        self.read_quota = self.entries.budget.read_quota;
        self.apply_to_log(table);
        let answers = self.searches.advance(self.entries.budget.read_quota);
        self.take_answers(answers, table);
    }

    /// Applies the entries up to now, and reattributes the logged samples that they concern.
    fn apply_to_log(&mut self, table: &mut CodeTable) {
        if !self.is_behind && self.entries.next_time().is_none() {
            return;
        }
        let now = self.now;
        let mut replaced = Replaced::default();
        let mut log = std::mem::take(&mut self.log);
        for (time, sample) in log.iter_mut() {
            self.apply_until(time, table, &mut replaced);
            if !replaced.is_empty() && sample.frames.iter().any(|code| replaced.contains_key(code))
            {
                self.reattribute(sample, &replaced, table);
            }
        }
        self.apply_until(now, table, &mut replaced);
        let settled = if self.needs_log() { self.entries.settled_time() } else { Timestamp::NEVER };
        log.forget_before(settled);
        self.log = log;
    }

    /// Counts a sample anew, with the present code in place of each frame that was replaced.
    fn reattribute(&mut self, sample: &mut Held, replaced: &Replaced, table: &mut CodeTable) {
        self.amendments.push(Amendment::Retract(sample.clone()));
        for frame in &mut sample.frames {
            if let Some(&address) = replaced.get(frame) {
                let origin = table.origin_of_jit(*frame);
                *frame = self.seen_address(address, table, || origin).code;
            }
        }
        self.amendments.push(Amendment::Add(sample.clone()));
    }

    /// Applies the entries up to `time` while the read quota lasts, and adds the addresses that
    /// change hands to `replaced`.
    fn apply_until(&mut self, time: Timestamp, table: &mut CodeTable, replaced: &mut Replaced) {
        self.now = time;
        self.is_behind = loop {
            let next = self.entries.next_time();
            if let Some(group) = self.open_group.take_if(|group| Some(group.time) != next) {
                for (address, claim) in group.claims {
                    self.grant(address, claim, table, replaced);
                }
            }
            if self.open_group.is_none() {
                self.resume_deferred(next, table);
            }
            let Some(next) = next.filter(|&next| next <= time) else {
                break self.open_group.is_some();
            };
            if !self.apply_next(next) {
                break true;
            }
        };
    }

    /// Applies the next entry, or reads on towards it. `time` is what the stream gave as its next
    /// time. Returns false if the read quota is spent.
    fn apply_next(&mut self, time: Timestamp) -> bool {
        self.entries.step(&mut self.read_quota, |entry| {
            let new_group = || EntryGroup { time, claims: BTreeMap::new() };
            let claims = &mut self.open_group.get_or_insert_with(new_group).claims;
            let mut function = match &entry {
                Some(entry) => self.owners.set(entry),
                None => {
                    self.owners.forget();
                    None
                }
            };
            let addresses = entry.as_ref().map_or(Address::ALL, addresses_of);
            for (&address, seen) in self.seen.range(addresses) {
                if matches!(seen.owner, Lookup::Deferred) {
                    continue;
                }
                // Once the owners have outgrown their budget, only a claim needs the function.
                function = function.or_else(|| entry.as_ref().map(function_of));
                let is_contested = claims.get(&address).is_some_and(|rival| {
                    let both = rival.function.as_ref().zip(function.as_ref());
                    rival.is_contested || both.is_some_and(|(rival, new)| rival.name != new.name)
                });
                claims.insert(address, Claim { function: function.clone(), is_contested });
            }
        })
    }

    /// Gives an address to the function that claimed it last, and counts the samples in doubt.
    fn grant(
        &mut self,
        address: Address,
        claim: Claim,
        table: &mut CodeTable,
        replaced: &mut Replaced,
    ) {
        let Some(seen) = self.seen.get_mut(&address) else { return };
        // If the address had an owner, only the samples since the last poll can belong to a rival.
        let recent_hits = if seen.poll_number == self.polls { seen.recent_hits } else { 0 };
        let if_contested = |hits| if claim.is_contested { hits } else { 0 };
        let is_undated = self.entries.clock_problem().is_some() && self.now == Timestamp::NEVER;
        // An address without hits was a caller in at least one sample.
        let samples = seen.hits.max(1);
        match (&seen.owner, &claim.function) {
            (Lookup::Settled(Owner::Nobody), _) if is_undated && claim.is_contested => {
                self.undated += samples;
            }
            (Lookup::Settled(Owner::Nobody), Some(function)) => {
                self.contested += if_contested(seen.hits);
                seen.settle(Owner::Function(Arc::clone(function)), table);
                return;
            }
            (Lookup::Settled(Owner::Function(owner)), function) => {
                self.contested += if_contested(recent_hits);
                if function.as_ref() == Some(owner) {
                    return;
                }
                if is_undated {
                    // The address was named before the times went wrong, and has changed hands at an
                    // unknown time since.
                    self.undated += samples;
                }
            }
            (Lookup::Settled(_), _) => self.lost += seen.hits,
            (Lookup::Searching | Lookup::Deferred, _) => {
                let superseded = Superseded { seen: seen.clone(), claim, recent_hits };
                self.superseded.insert(seen.code, superseded);
            }
        }
        if let Some(seen) = self.seen.remove(&address) {
            replaced.insert(seen.code, address);
        }
    }

    /// Finds the owners of the deferred addresses that were first seen before the next entry.
    fn resume_deferred(&mut self, next_entry: Option<Timestamp>, table: &mut CodeTable) {
        while let Some(&(time, address)) = self.deferred.first()
            && next_entry.is_none_or(|next| time < next)
        {
            self.deferred.pop_first();
            let Some(seen) = self.seen.get_mut(&address) else { continue };
            seen.find_owner(address, &self.owners, &self.entries, &mut self.searches, table);
            if matches!(seen.owner, Lookup::Settled(_)) {
                seen.step = None;
            }
        }
    }

    fn take_answers(&mut self, answers: Vec<((Address, CodeId), Owner)>, table: &mut CodeTable) {
        for ((address, code), answer) in answers {
            if let Some(superseded) = self.superseded.remove(&code) {
                self.settle_superseded(superseded, answer, table);
            } else if let Some(seen) = self.seen.get_mut(&address) {
                seen.settle(answer, table);
                // The step was worked out without knowing where the function starts.
                seen.step = None;
            }
        }
    }

    /// Does what [`Self::grant`] would have, had it known the address's owner.
    fn settle_superseded(&mut self, superseded: Superseded, answer: Owner, table: &mut CodeTable) {
        let Superseded { mut seen, claim, recent_hits } = superseded;
        let (function, doubtful) = match (answer, claim.function) {
            (Owner::Function(owner), _) => (owner, recent_hits),
            (Owner::Nobody, Some(claimant)) => (claimant, seen.hits),
            _ => {
                self.lost += seen.hits;
                return;
            }
        };
        if claim.is_contested {
            self.contested += doubtful;
        }
        seen.settle(Owner::Function(function), table);
    }

    /// Applies all remaining entries and ends all searches, when the process or the recording ends.
    pub fn finish(&mut self, table: &mut CodeTable) {
        if !self.seen.is_empty() {
            self.entries.is_last_read = true;
            self.polls += 1;
            self.entries.poll();
            self.catch_up_to(Timestamp::NEVER, table);
        }
        let answers = self.searches.finish();
        self.take_answers(answers, table);
    }
}

impl SeenAddress {
    /// Looks up the present owner, or starts a search of the file if the owners are not in memory.
    fn find_owner(
        &mut self,
        address: Address,
        owners: &Owners,
        entries: &EntryStream,
        searches: &mut Searches<(Address, CodeId)>,
        table: &mut CodeTable,
    ) {
        match (owners.known(), &entries.position) {
            (None, Some(position)) => {
                searches.ask(address, position.clone(), (address, self.code));
                self.owner = Lookup::Searching;
            }
            (known, _) => {
                let function = known.and_then(|functions| functions.at(address)).cloned();
                self.settle(function.map_or(Owner::Nobody, Owner::Function), table);
            }
        }
    }

    /// Sets the owner of an address that has no name yet.
    fn settle(&mut self, owner: Owner, table: &mut CodeTable) {
        if let Owner::Function(function) = &owner {
            table.name_jit(self.code, function);
        }
        self.owner = Lookup::Settled(owner);
    }
}
