//! Keeps the sampled blocks that are live, by the stack that allocated them, and follows the peak.
//!
//! A new peak can come with every allocation, so it must not cost a copy of all sites. Each site
//! has its own value at the peak, and only the sites that have changed since the last one are
//! updated.

use std::rc::Rc;

use operf_profile::{Address, Pid, Tally, Tid, define_id};
use rustc_hash::FxHashMap;

use crate::code::{CodeId, Slab};
use crate::observed::{Comm, Labels};

// Estimates of what each takes in our tables.
const BYTES_PER_BLOCK: usize = 56;
const BYTES_PER_SITE: usize = 256;

define_id!(SiteId);
define_id!(ProgramId);

/// What tells the sites of one program apart. The labels of the process are kept elsewhere, as they
/// may not be known yet.
#[derive(Clone, PartialEq, Eq, Hash)]
struct SiteKey {
    thread_name: Comm,
    tid: Option<Tid>,
    frames: Rc<[CodeId]>,
}

/// An allocation site: one stack in one program.
struct Site {
    program: ProgramId,
    key: SiteKey,
    live: Tally,
    at_peak: Tally,
    /// Whether the site is in `changed`.
    has_changed: bool,
}

/// One program in one process. It is kept after its end for as long as it has sites.
struct Program {
    labels: Labels,
    is_running: bool,
    site_count: usize,
}

/// The tables of a program that has not ended.
struct RunningProgram {
    program: ProgramId,
    sites: FxHashMap<SiteKey, SiteId>,
    blocks: FxHashMap<Address, (SiteId, Tally)>,
}

/// How a program's heap ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProgramEnd {
    /// What it never freed stays live, but is no part of a later peak.
    Exit,
    /// All its blocks count as freed.
    Exec,
}

/// What one site has allocated, with all its labels.
pub struct SiteTotals<'a> {
    pub labels: Labels,
    pub frames: &'a [CodeId],
    pub live: Tally,
    pub at_peak: Tally,
}

/// The sampled blocks of all processes.
#[derive(Default)]
pub struct LiveBlocks {
    running: FxHashMap<Pid, RunningProgram>,
    programs: Slab<ProgramId, Program>,
    sites: Slab<SiteId, Site>,
    /// The sites that have changed since the peak. Only these need a look at the next one.
    changed: Vec<SiteId>,
    /// The bytes that running processes hold, now and at the most.
    held: u64,
    peak: u64,
    has_new_peak: bool,
    footprint: usize,
}

impl LiveBlocks {
    /// About how many bytes of our memory the tables take.
    pub fn footprint(&self) -> usize {
        self.footprint
    }

    /// Adds a block that stands for `tally`.
    pub fn allocate(
        &mut self,
        pid: Pid,
        address: Address,
        labels: Labels,
        frames: &[CodeId],
        tally: Tally,
    ) {
        // A block that is still at this address was freed in some way that we did not see.
        self.free(pid, address);
        let running = self.running.entry(pid).or_insert_with(|| RunningProgram {
            program: self.programs.insert(Program { labels, is_running: true, site_count: 0 }),
            sites: FxHashMap::default(),
            blocks: FxHashMap::default(),
        });
        let program = running.program;
        let key =
            SiteKey { thread_name: labels.thread_name, tid: labels.tid, frames: frames.into() };
        let site = *running.sites.entry(key).or_insert_with_key(|key| {
            self.footprint += BYTES_PER_SITE + size_of_val(frames);
            self.programs[program].site_count += 1;
            self.sites.insert(Site {
                program,
                key: key.clone(),
                live: Tally::default(),
                at_peak: Tally::default(),
                has_changed: false,
            })
        });
        running.blocks.insert(address, (site, tally));
        self.footprint += BYTES_PER_BLOCK;
        self.change(site).live += tally;
        self.held = self.held.saturating_add(tally.weight);
        if self.held > self.peak {
            self.record_peak();
        }
    }

    fn record_peak(&mut self) {
        self.peak = self.held;
        self.has_new_peak = true;
        for site in self.changed.drain(..) {
            let site = &mut self.sites[site];
            let is_held = self.programs[site.program].is_running;
            site.at_peak = if is_held { site.live } else { Tally::default() };
            site.has_changed = false;
        }
    }

    pub fn free(&mut self, pid: Pid, address: Address) {
        let block = self.running.get_mut(&pid).and_then(|it| it.blocks.remove(&address));
        if let Some((site, tally)) = block {
            self.footprint -= BYTES_PER_BLOCK;
            self.held = self.held.saturating_sub(tally.weight);
            self.change(site).live.take(tally);
        }
    }

    /// Marks a site as changed since the peak, and returns it.
    fn change(&mut self, id: SiteId) -> &mut Site {
        let site = &mut self.sites[id];
        if !site.has_changed {
            site.has_changed = true;
            self.changed.push(id);
        }
        site
    }

    /// Ends the program that a process runs.
    pub fn end(&mut self, pid: Pid, how: ProgramEnd) {
        let Some(running) = self.running.remove(&pid) else { return };
        self.programs[running.program].is_running = false;
        self.footprint -= BYTES_PER_BLOCK * running.blocks.len();
        for id in running.sites.into_values() {
            let site = self.change(id);
            let live = match how {
                ProgramEnd::Exit => site.live,
                ProgramEnd::Exec => std::mem::take(&mut site.live),
            };
            self.held = self.held.saturating_sub(live.weight);
        }
    }

    /// Whether the peak has risen since this was last asked.
    pub fn take_new_peak(&mut self) -> bool {
        std::mem::take(&mut self.has_new_peak)
    }

    pub fn running_processes(&self) -> Vec<Pid> {
        self.running.keys().copied().collect()
    }

    /// Updates the labels of a running process, if it has allocated anything.
    pub fn relabel(&mut self, pid: Pid, labels: impl FnOnce() -> Labels) {
        if let Some(running) = self.running.get(&pid) {
            self.programs[running.program].labels = labels();
        }
    }

    pub fn sites(&self) -> impl Iterator<Item = SiteTotals<'_>> {
        self.sites.iter().map(|(_, site)| {
            let SiteKey { thread_name, tid, ref frames } = site.key;
            let of_process = self.programs[site.program].labels;
            let labels = Labels { thread_name, tid, cpu: None, ..of_process };
            SiteTotals { labels, frames, live: site.live, at_peak: site.at_peak }
        })
    }

    /// Frees the sites that hold nothing, now or at the peak.
    pub fn tidy(&mut self) {
        let mut keeps_site = self.sites.marks();
        for (id, site) in self.sites.iter() {
            keeps_site[id] = site.live.count > 0 || site.at_peak.count > 0;
            if !keeps_site[id] {
                self.footprint -= BYTES_PER_SITE + size_of_val(&*site.key.frames);
                self.programs[site.program].site_count -= 1;
            }
        }
        self.changed.retain(|&id| keeps_site[id]);
        for running in self.running.values_mut() {
            running.sites.retain(|_, id| keeps_site[*id]);
        }
        self.sites.sweep(&keeps_site);
        let mut keeps_program = self.programs.marks();
        for (id, program) in self.programs.iter() {
            keeps_program[id] = program.is_running || program.site_count > 0;
        }
        self.programs.sweep(&keeps_program);
    }
}
