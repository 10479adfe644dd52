//! Turns the records of the rings into entries and returns.

use std::ops::Range;

use operf_profile::{Name, Table, Tid, Timestamp};
use operf_timing::{Hit, Pairer, Span, StackSwitch, TimedId};
use operf_wire::{self as wire, Duplicates, Layout, Sample, Sideband};
use rustc_hash::FxHashMap;

use crate::Method;
use crate::anchors::Anchors;
use crate::definitions::Recorded;
use crate::events::{Events, SAMPLE_FIELDS};
use crate::plan::{Exit, Site, Timed};
use crate::rings::Origin;
use crate::switches::Switch;

/// The hit of a probe, and whether that is a kernel return probe.
pub fn decode<'a>(record: &'a [u8], events: &Events) -> Option<(Sample<'a>, Recorded, bool)> {
    let (id, _) =
        wire::id_and_time(record).filter(|_| wire::kind_of(record) == Some(wire::kind::SAMPLE))?;
    let is_return = *events.is_return.get(&id)?;
    let sample = Layout { fields: SAMPLE_FIELDS, ..Layout::default() }.sample(record)?;
    Some((sample, Recorded::parse(sample.raw, is_return)?, is_return))
}

pub struct Follower {
    pub pairer: Pairer,
    pub sites: Vec<Site>,
    pub timed: Table<TimedId, Timed>,
    /// The threads that have our events, with their names.
    pub threads: FxHashMap<Tid, Name>,
    /// When all the events were open. Outside it, some CPUs would be missing.
    pub period: Range<Timestamp>,
    /// Only if a thread may have events twice. It has one for each ring and kind of probe.
    pub duplicates: Option<Duplicates<(usize, bool)>>,
    /// Only where the kernel needs them.
    pub anchors: Option<Anchors>,
    pub hits: u64,
    /// How many of those were switches of stacks.
    pub switches: u64,
    pub lost: u64,
    /// How many calls of each function ended at a jump that we could not follow.
    pub cut_at_jumps: Table<TimedId, u64>,
}

impl Follower {
    pub fn add(&mut self, record: &[u8], origin: Origin, events: &Events) {
        if origin.is_near_loss {
            self.pairer.abandon_all();
        }
        let (id, time) = wire::id_and_time(record).unwrap_or_default();
        if let Some((sample, recorded, is_return)) = decode(record, events) {
            let is_duplicate = self.duplicates.as_mut().is_some_and(|duplicates| {
                duplicates.is_duplicate(sample.tid, (origin.ring, is_return), id)
            });
            if self.period.contains(&sample.time) && !is_duplicate {
                self.add_hit(&sample, recorded, is_return);
            }
        } else if let Some(sideband) = Sideband::parse(record) {
            self.anchors.iter_mut().for_each(|anchors| anchors.follow(sideband, time));
            self.add_sideband(sideband);
        }
        if origin.is_near_loss {
            self.pairer.abandon_all();
        }
    }

    fn add_sideband(&mut self, sideband: Sideband<'_>) {
        match sideband {
            Sideband::Named { pid, tid, name, is_exec, .. } => {
                self.threads.insert(tid, name.into());
                if is_exec {
                    self.pairer.end_thread(tid);
                    self.pairer.end_process(pid);
                }
            }
            Sideband::Forked { tid, parent_tid, .. } => {
                let name = self.threads.get(&parent_tid).cloned();
                self.threads.insert(tid, name.unwrap_or_default());
            }
            Sideband::Exited { pid, tid } => {
                self.threads.remove(&tid);
                self.duplicates.iter_mut().for_each(|duplicates| duplicates.forget(tid));
                self.pairer.end_thread(tid);
                if tid == pid.main_thread() {
                    self.pairer.end_process(pid);
                }
            }
            Sideband::Lost(count) => self.lost += count,
            _ => {}
        }
    }

    fn add_hit(&mut self, sample: &Sample<'_>, recorded: Recorded, is_return: bool) {
        let Some(site) = self.sites.get(recorded.number) else { return };
        self.hits += 1;
        let hit = Hit {
            pid: sample.pid,
            tid: sample.tid,
            thread_name: self.threads.get(&sample.tid).map_or(&[], Name::as_bytes),
            goroutine: recorded.goroutine,
            time: sample.time,
            stack_pointer: Some(recorded.stack_pointer),
            return_address: recorded.return_address,
        };
        let key = recorded.number as u64;
        match site.enters.map(|function| (function, self.timed[function].method)) {
            Some((function, _)) if is_return => return self.pairer.come_back(&hit, function, key),
            Some((function, Method::Kernel)) => self.pairer.enter(&hit, function, key),
            Some((function, Method::Instructions)) => self.pairer.enter_afresh(&hit, function),
            None => {}
        }
        if let Some(Switch { saves_old, .. }) = site.switch {
            self.switches += 1;
            self.pairer.switch_stack(&hit, StackSwitch { to: recorded.destination, saves_old });
        }
        let mut unended = site.owner;
        let ended = |function| {
            unended = unended.filter(|&owner| owner != function);
            self.cut_at_jumps[function] += u64::from(site.exit != Some(Exit::Return));
        };
        match &site.exit {
            None => {}
            Some(Exit::Return | Exit::Jump) => self.pairer.leave(&hit, &site.ends, ended),
            Some(Exit::JumpThrough(_)) => {
                let target =
                    recorded.destination.wrapping_sub(sample.ip.0).wrapping_add(site.address);
                let mut left = site.ends.clone();
                left.retain(|&id| {
                    !self.timed[id].reach.iter().any(|range| range.contains(&target))
                });
                self.pairer.leave(&hit, &left, ended);
            }
        }
        if let Some(function) = unended {
            self.pairer.add_unmatched(&hit, function, Span::UnmatchedReturn);
        }
    }
}
