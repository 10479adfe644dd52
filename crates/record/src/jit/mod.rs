//! Code that a process makes for itself: which function owned an address, and when.
//!
//! Runtimes reuse addresses, and may tell us of their code long after it ran. A location that has no
//! owner yet takes the first that turns up. If a jitdump shows that an address had changed hands
//! before samples that we have counted, those samples move.

mod supply;
mod unnamed;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use operf_profile::{LocationId, Tally};
use rustc_hash::FxHashMap;

use crate::batch::{JitFunction, Place};
use crate::sources::SourceId;
use crate::tables::{SampleKey, Tables};
use crate::unwind::StepId;
use supply::Load;
pub use supply::Supply;
pub use unnamed::JitDoubts;

/// How many samples can still move: over a minute's worth at the default rate.
const LOG_LIMIT: usize = 1 << 18;

/// An address that was hit, under its present owner.
#[derive(Clone, Debug)]
pub struct Site {
    pub location: LocationId,
    pub step: Option<StepId>,
    /// How many samples fell on it.
    pub hits: u64,
    /// How many of those came since the reading of that number.
    pub recent_hits: u64,
    reading: u64,
    source: SourceId,
    offset: u64,
    owner: Option<Arc<JitFunction>>,
}

pub struct JitCode {
    supply: Supply,
    /// Loads that are later than the samples so far, in order of time.
    pending: VecDeque<Load>,
    /// By start, none overlapping. A forked child shares them.
    owners: Rc<BTreeMap<u64, Arc<JitFunction>>>,
    sites: BTreeMap<u64, Site>,
    /// The samples that are later than all that the jitdump has told.
    log: VecDeque<(u64, SampleKey, Tally)>,
    /// Samples on addresses that a map gave to several functions at once.
    contested: u64,
    /// How often the file has been read.
    readings: u64,
}

impl JitCode {
    pub fn new(supply: Supply, parent: Option<&Self>) -> Self {
        let owners = parent.map(|parent| Rc::clone(&parent.owners)).unwrap_or_default();
        Self {
            supply,
            pending: VecDeque::new(),
            owners,
            sites: BTreeMap::new(),
            log: VecDeque::new(),
            contested: 0,
            readings: 0,
        }
    }

    pub fn supply(&mut self) -> &mut Supply {
        &mut self.supply
    }

    pub fn owner_of(&self, address: u64) -> Option<&Arc<JitFunction>> {
        let (_, function) = self.owners.range(..=address).next_back()?;
        function.addresses().contains(&address).then_some(function)
    }

    /// The site of an address. `origin` gives the image and offset of a new one.
    pub fn site(
        &mut self,
        address: u64,
        tables: &mut Tables,
        origin: impl FnOnce(&mut Tables) -> (SourceId, u64),
    ) -> &mut Site {
        let owner =
            if self.sites.contains_key(&address) { None } else { self.owner_of(address).cloned() };
        let site = self.sites.entry(address).or_insert_with(|| {
            let (source, offset) = origin(tables);
            let location =
                tables.add_location(Place::Jit { source, offset, function: owner.clone() });
            Site {
                location,
                step: None,
                hits: 0,
                recent_hits: 0,
                reading: 0,
                source,
                offset,
                owner,
            }
        });
        if std::mem::replace(&mut site.reading, self.readings) != self.readings {
            site.recent_hits = 0;
        }
        site
    }

    /// Brings the owners up to the time of a sample.
    #[inline]
    pub fn advance_to(&mut self, time: u64, tables: &mut Tables) {
        if self.pending.front().is_some_and(|load| load.time <= time) {
            self.apply_until(time, tables, &mut FxHashMap::default());
        }
    }

    /// Remembers a sample with JIT frames, in case news comes that moves it.
    pub fn log(&mut self, time: u64, key: SampleKey, tally: Tally) {
        if self.supply.has_times() {
            if self.log.len() == LOG_LIMIT {
                self.log.pop_front();
            }
            self.log.push_back((time, key, tally));
        }
    }

    /// Takes in what the runtime has written since the last call.
    pub fn read_news(&mut self, tables: &mut Tables) {
        self.readings += 1;
        self.pending.extend(self.supply.read());
        let Some(newest) = self.pending.back().map(|load| load.time) else { return };
        let mut replaced = FxHashMap::default();
        let mut log = std::mem::take(&mut self.log);
        for (time, key, tally) in &mut log {
            self.apply_until(*time, tables, &mut replaced);
            if !replaced.is_empty()
                && tables.locations_of(key.stack).any(|location| replaced.contains_key(&location))
            {
                tables.retract(*key, *tally);
                *key = self.moved(*key, &replaced, tables);
                tables.count(*key, *tally);
            }
        }
        log.retain(|&(time, ..)| time >= newest);
        self.log = log;
    }

    /// The key with the present location in place of each one that was replaced.
    fn moved(
        &mut self,
        key: SampleKey,
        replaced: &FxHashMap<LocationId, (u64, Site)>,
        tables: &mut Tables,
    ) -> SampleKey {
        let locations: Vec<_> = tables.locations_of(key.stack).collect();
        let stack = locations.into_iter().rev().fold(None, |caller, old| {
            let renew = |(address, site): &(u64, Site)| {
                self.site(*address, tables, |_| (site.source, site.offset)).location
            };
            let location = replaced.get(&old).map_or(old, renew);
            Some(tables.frame(caller, location))
        });
        SampleKey { stack: stack.unwrap_or(key.stack), ..key }
    }

    /// Applies the loads up to `time`, and notes the sites that lose their address in `replaced`.
    fn apply_until(
        &mut self,
        time: u64,
        tables: &mut Tables,
        replaced: &mut FxHashMap<LocationId, (u64, Site)>,
    ) {
        while let Some(moment) =
            self.pending.front().map(|load| load.time).filter(|&moment| moment <= time)
        {
            // The lines of a map that are read together have one time. The last for an address holds.
            let mut claims = FxHashMap::<u64, (Arc<JitFunction>, bool)>::default();
            while let Some(Load { function, .. }) =
                self.pending.pop_front_if(|load| load.time == moment)
            {
                for (&address, _) in self.sites.range(function.addresses()) {
                    let is_contested = claims
                        .get(&address)
                        .is_some_and(|(rival, was)| *was || rival.name != function.name);
                    claims.insert(address, (Arc::clone(&function), is_contested));
                }
                self.set_owner(function);
            }
            let mut claims: Vec<_> = claims.into_iter().collect();
            claims.sort_unstable_by_key(|&(address, _)| address);
            for (address, (function, is_contested)) in claims {
                let Some(site) = self.sites.get_mut(&address) else { continue };
                // Unless the site had no owner, the rivals all came after the reading before this one.
                let doubtful = if site.owner.is_none() {
                    site.hits
                } else if site.reading == self.readings {
                    site.recent_hits
                } else {
                    0
                };
                self.contested += if is_contested { doubtful } else { 0 };
                match &site.owner {
                    Some(owner) if *owner == function => {}
                    Some(_) => replaced.extend(
                        self.sites.remove(&address).map(|site| (site.location, (address, site))),
                    ),
                    None => {
                        tables.batch.late_names.push((
                            site.location,
                            site.source,
                            Arc::clone(&function),
                        ));
                        site.owner = Some(function);
                    }
                }
            }
        }
    }

    /// Makes a function the owner of its addresses. Whatever it overlaps has been freed, all of it.
    fn set_owner(&mut self, function: Arc<JitFunction>) {
        let (owners, addresses) = (Rc::make_mut(&mut self.owners), function.addresses());
        while let Some((&start, old)) = owners.range(..addresses.end).next_back()
            && old.addresses().end > addresses.start
        {
            owners.remove(&start);
        }
        owners.insert(addresses.start, function);
    }

    /// Reads the last news, when the process has ended or the recording has.
    pub fn finish(&mut self, tables: &mut Tables) {
        if !self.sites.is_empty() {
            self.supply.is_last_read = true;
            self.read_news(tables);
            self.advance_to(u64::MAX, tables);
        }
    }
}
