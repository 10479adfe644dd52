//! What each process of a capture ran and had mapped, at any time.
//!
//! A capture has command lines, mappings and forks with their times, but no record of an unmapping.
//! So a question gets the latest answer from before its time, from the process or else from its
//! parent at the fork.

use std::ops::Range;

use operf_profile::{FileOffset, Name};
use rustc_hash::FxHashMap;

use crate::finder::Evidence;

/// How many forks back a mapping is looked for.
const ANCESTOR_LIMIT: usize = 64;

pub struct Map {
    pub time: u64,
    pub addresses: Range<u64>,
    pub offset: FileOffset,
    pub path: Name,
    pub evidence: Evidence,
}

impl Map {
    pub fn is_file(&self) -> bool {
        self.path.as_bytes().starts_with(b"/") && !self.path.as_bytes().starts_with(b"//")
    }

    /// Whether it is a file, and not named like a shared library.
    fn is_program(&self) -> bool {
        let mut parts = self.path.base_name().split(|&byte| byte == b'.').skip(1);
        self.is_file() && !parts.any(|part| part == b"so")
    }
}

#[derive(Default)]
pub struct Process {
    pub maps: Vec<Map>,
    /// Each command line, with when it was seen.
    pub commands: Vec<(u64, Name)>,
    /// The parent's id, and the time of the fork.
    pub parent: Option<(u32, u64)>,
}

#[derive(Default)]
pub struct Processes(FxHashMap<u32, Process>);

/// What a process runs.
#[derive(Clone, Copy, Default)]
pub struct Program<'a> {
    /// The first word of the command line, without folders.
    pub name: &'a [u8],
    pub command: Option<&'a Name>,
    /// A mapping of the program's file.
    pub map: Option<&'a Map>,
}

/// Picks the latest candidate up to `time`, or else the first after it: the processes that were
/// running already are described only once sampling has begun. Each candidate comes with its time.
/// `valid` shrinks to the times that have the same answer.
fn at_time<T>(
    candidates: impl Iterator<Item = (u64, T)>,
    time: u64,
    valid: &mut Range<u64>,
) -> Option<(u64, T)> {
    let (mut before, mut after) = (None::<(u64, T)>, None::<(u64, T)>);
    for (moment, candidate) in candidates {
        if moment <= time && before.as_ref().is_none_or(|(best, _)| moment >= *best) {
            valid.start = valid.start.max(moment);
            before = Some((moment, candidate));
        } else if moment > time && after.as_ref().is_none_or(|(best, _)| moment < *best) {
            valid.end = valid.end.min(moment);
            after = Some((moment, candidate));
        }
    }
    before.or(after)
}

impl Process {
    /// What the process was running at `time`, and since when.
    fn program(&self, time: u64, valid: &mut Range<u64>) -> Option<(u64, Program<'_>)> {
        let commands = self.commands.iter().map(|(time, command)| (*time, command));
        let (since, command) = at_time(commands, time, valid)?;
        let name = program_name(command.as_bytes());
        let command = if name.is_empty() { None } else { Some(command) };
        Some((since, Program { name, command, map: self.program_map(name, since) }))
    }

    /// Guesses which mapping is the program's, as the capture does not say: one with its name, or
    /// else the first since it started, or else the first of all. Libraries do not count.
    fn program_map(&self, name: &[u8], since: u64) -> Option<&Map> {
        let programs = || self.maps.iter().filter(|map| map.is_program());
        (programs().find(|map| map.path.base_name() == name))
            .or_else(|| programs().filter(|map| map.time >= since).min_by_key(|map| map.time))
            .or_else(|| programs().min_by_key(|map| map.time))
    }
}

fn program_name(command: &[u8]) -> &[u8] {
    let word = command.split(|&byte| byte == b' ').next().unwrap_or_default();
    // A kernel thread such as `kworker/0:1` has a slash in its very name.
    if word.starts_with(b"/") || word.starts_with(b".") {
        word.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
    } else {
        word
    }
}

impl Processes {
    /// The process with this id, which is added if it is new.
    pub fn entry(&mut self, pid: u32) -> &mut Process {
        self.0.entry(pid).or_default()
    }

    /// Asks a process, then its parent at the time of the fork, and so on, until one has an answer
    /// from before that time. Failing that, returns the most distant ancestor's answer from after
    /// it.
    fn inherited<'a, T>(
        &'a self,
        mut pid: u32,
        mut time: u64,
        valid: &mut Range<u64>,
        ask: impl Fn(&'a Process, u64, &mut Range<u64>) -> Option<(u64, T)>,
    ) -> Option<T> {
        let mut too_late = None;
        for generation in 0..ANCESTOR_LIMIT {
            let Some(process) = self.0.get(&pid) else { break };
            // An ancestor is asked about the time of the fork, so its answer holds at all times.
            let valid = if generation == 0 { &mut *valid } else { &mut (0..0) };
            match ask(process, time, valid) {
                Some((moment, answer)) if moment <= time => return Some(answer),
                Some((_, answer)) => too_late = Some(answer),
                None => {}
            }
            let Some(parent) = process.parent else { break };
            (pid, time) = parent;
        }
        too_late
    }

    /// The map that held an address. `valid` shrinks to the times at which it did.
    pub fn map(&self, pid: u32, time: u64, address: u64, valid: &mut Range<u64>) -> Option<&Map> {
        self.inherited(pid, time, valid, |process, time, valid| {
            let maps = process.maps.iter().filter(|map| map.addresses.contains(&address));
            at_time(maps.map(|map| (map.time, map)), time, valid)
        })
    }

    /// What a process was running. `valid` shrinks to the times at which it was.
    pub fn program(&self, pid: u32, time: u64, valid: &mut Range<u64>) -> Program<'_> {
        self.inherited(pid, time, valid, Process::program).unwrap_or_default()
    }
}
