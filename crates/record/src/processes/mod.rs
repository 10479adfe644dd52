//! The table of processes, which lasts for the whole run: their threads, mappings and labels.
//!
//! A sample holds only a pid and raw addresses. To make sense of them, we replay the kernel's
//! sideband records in order of time, so that [`Processes`] shows each process as it was when the
//! sample was taken. Its methods are spread over these files:
//!
//! | File | Job |
//! |---|---|
//! | [`sideband`] | Follows forks, execs, mappings and exits |
//! | [`stacks`] | Finds the frames of a sample, through a [`locator`] |
//! | [`labels`] | Says whose a sample is: its program, thread, command line and cgroup |
//! | [`jit_names`] | Follows the perf map or jitdump of a process |
//! | [`runtimes`] | Lets a runtime such as CPython put its own frames into a stack |
//! | [`moved_text`] | Recognises a file's code that was copied to other memory |
//!
//! A *tidying* is the call of [`Processes::tidy`] that comes about once a second. It frees what has
//! ended, and renews the allowances that ration costly looks at live processes.

mod cache_writer;
mod cgroups;
mod command_lines;
mod copies;
mod jit_names;
mod labels;
mod listed_code;
mod locator;
mod lock_names;
mod moved_text;
mod new_regions;
mod precise;
mod process;
mod runtimes;
mod sideband;
mod stacks;
mod walk_counts;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use operf_profile::{Address, Image, Name, Note, Pid, RecordingNote, Table, Tid, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::address_space::Backing;
use crate::code::{CodeId, ImageKey};
use crate::cut_stacks::{CutCounts, CutStacks};
use crate::jit::{JitBudget, JitDoubts};
use crate::listed_names::ListedFunction;
use crate::observed::{Amendment, Origin};
use crate::runtimes::Runtimes;
use crate::{Architecture, Host, KernelCache, Settings};
use cache_writer::CacheWriter;
use cgroups::Cgroups;
use command_lines::CommandLines;
use lock_names::LockNames;
use process::Process;
pub use walk_counts::WalkCounts;

use crate::images::ImageFile;
use crate::known_code::KnownCode;

/// How long a thread's last samples can trail its exit record. Freeing much memory is slow.
const EXIT_GRACE: Duration = Duration::from_secs(1);
/// What remembering an instruction costs, with its share of the indexes and of its entry as JIT code.
const BYTES_PER_CODE: usize = 192;
/// However low the memory limit is, this many code ids outlive a segment, so that JIT code can
/// still be named at exit.
const FEWEST_CODES: usize = 1 << 14;
/// About what remembering a thread costs, and an entry of `exits`.
const BYTES_PER_THREAD: usize = 256;
const BYTES_PER_EXIT: usize = 32;

pub struct Processes {
    host: Box<dyn Host>,
    by_pid: FxHashMap<Pid, Process>,
    pub code: KnownCode,
    pub commands: CommandLines,
    pub cgroups: Cgroups,
    pub lock_names: LockNames,
    pub exited_threads: u64,
    /// The threads that have exited and are still remembered, oldest first.
    exits: VecDeque<(Timestamp, Pid, Tid)>,
    /// The processes that generate code.
    jit_pids: FxHashSet<Pid>,
    jit_budget: JitBudget,
    jit_doubts: JitDoubts,
    /// The functions in files that runtimes have named since the last window.
    pub listed_functions: Vec<ListedFunction>,
    /// The samples in memory that replaced a file's code and could not be read, by that file.
    unread_copies: BTreeMap<Name, u64>,
    /// The programs at whose exec the kernel took our events away, as it does for setuid.
    hidden_programs: BTreeSet<Name>,
    /// The samples that were taken in virtual machines.
    guest_samples: u64,
    /// The precise samples whose callers could not be proved.
    unproved_stacks: u64,
    cut_counts: CutCounts,
    /// Scratch space for a second walk of the same sample, kept to avoid allocation.
    spare_frames: Vec<CodeId>,
    /// The untouched stack pages that we have faulted in since the last tidying.
    filled_holes: FxHashSet<(Tid, Address)>,
    /// `None` unless a BPF program walks stacks in the kernel.
    cache_writer: Option<CacheWriter>,
    /// `None` if the frames of runtimes are not wanted.
    runtimes: Option<Runtimes>,
    /// The images that are kept until the run ends, because lasting labels refer to them.
    lasting_images: FxHashSet<ImageKey>,
    amendments: Vec<Amendment>,
    latest_time: Timestamp,
}

impl Processes {
    pub fn new(settings: &Settings, host: Box<dyn Host>) -> Self {
        Self {
            host,
            by_pid: FxHashMap::default(),
            code: KnownCode::default(),
            commands: CommandLines::new(settings),
            cgroups: Cgroups::new(settings.follows_cgroups),
            lock_names: LockNames::default(),
            exited_threads: 0,
            exits: VecDeque::new(),
            jit_pids: FxHashSet::default(),
            jit_budget: JitBudget::new(settings.jit_budget()),
            jit_doubts: JitDoubts::default(),
            listed_functions: Vec::new(),
            unread_copies: BTreeMap::new(),
            hidden_programs: BTreeSet::new(),
            guest_samples: 0,
            unproved_stacks: 0,
            cut_counts: CutCounts::default(),
            spare_frames: Vec::new(),
            filled_holes: FxHashSet::default(),
            cache_writer: None,
            runtimes: settings.reads_runtimes.then(Runtimes::default),
            lasting_images: FxHashSet::default(),
            amendments: Vec::new(),
            latest_time: Timestamp::default(),
        }
    }

    /// From now on, writes the steps that the unwinder finds to the BPF walk's cache.
    pub fn attach_kernel_cache(
        &mut self,
        cache: Rc<dyn KernelCache>,
        architecture: Architecture,
        longest_copy: u32,
    ) {
        self.cache_writer = Some(CacheWriter::new(cache, architecture, longest_copy));
        self.code.unpublished = Some(Vec::new());
    }

    pub fn walk_counts(&self) -> Option<WalkCounts> {
        self.cache_writer.as_ref().map(|cache_writer| cache_writer.counts)
    }

    /// The observations that have been released or moved since the last call.
    pub fn take_amendments(&mut self) -> Vec<Amendment> {
        for pid in &self.jit_pids {
            if let Some(jit) = self.by_pid.get_mut(pid).and_then(|process| process.jit.as_mut()) {
                self.amendments.append(&mut jit.amendments);
            }
        }
        std::mem::take(&mut self.amendments)
    }

    /// The file that is mapped at an address: its image, the mapping's addresses, and the address
    /// that its offset 0 would have. The result is `None` if a sample could change the answer.
    #[inline]
    pub fn file_at(
        &self,
        pid: Pid,
        address: Address,
    ) -> Option<(ImageKey, Range<Address>, Address)> {
        let process = self.by_pid.get(&pid)?;
        let mapping =
            process.space.find(address).filter(|_| !process.copies.may_change_at(address))?;
        let Backing::File { image, base } = mapping.backing else { return None };
        Some((image, mapping.addresses.clone(), base))
    }

    pub fn threads_of(&self, pid: Pid) -> Vec<Tid> {
        self.by_pid.get(&pid).into_iter().flat_map(Process::live_threads).collect()
    }

    pub fn knows(&self, pid: Pid) -> bool {
        self.by_pid.contains_key(&pid)
    }

    pub fn is_last_thread(&self, pid: Pid, tid: Tid) -> bool {
        let is_alone = |it: &Process| it.live_thread_count == 1 && it.live_threads().eq([tid]);
        self.by_pid.get(&pid).is_some_and(is_alone)
    }

    /// The images that a process has mapped, its program first, with those files that are open.
    pub fn files_of(&self, pid: Pid) -> impl Iterator<Item = (&Image, Option<&ImageFile>)> {
        let images = &self.code.images;
        let keys = self
            .by_pid
            .get(&pid)
            .into_iter()
            .flat_map(|it| it.program().into_iter().chain(it.space.images()));
        keys.map(|key| (&**images.image(key), images.file(key).map(|file| &**file)))
    }

    pub fn has_exited(&mut self, origin: Origin) -> bool {
        self.meet(origin.pid).threads.get(&origin.tid).is_some_and(|thread| thread.has_exited)
    }

    pub fn survivors_of(&self, pid: Pid) -> Vec<Name> {
        let running = self.by_pid.values().filter(|process| process.live_thread_count > 0);
        if running.clone().any(|process| process.pid == pid) {
            return Vec::new();
        }
        BTreeSet::from_iter(running.map(|process| process.name.to_name())).into_iter().collect()
    }

    pub fn footprint(&self) -> usize {
        let footprint = |process: &Process| {
            let jit = process.jit.as_deref().map_or(0, size_of_val);
            3 * size_of::<Process>()
                + BYTES_PER_THREAD * process.threads.len()
                + process.space.footprint()
                + jit
        };
        self.by_pid.values().map(footprint).sum::<usize>() + BYTES_PER_EXIT * self.exits.len()
    }

    pub fn size_of_mappings(&self, pid: Pid) -> usize {
        self.by_pid.get(&pid).map_or(0, |process| process.space.size())
    }

    /// Looks whether any process has moved code with `mremap`, which leaves no record. Only a
    /// process with anonymous code can have.
    pub fn look_for_remappings(&mut self) {
        for pid in Vec::from_iter(self.jit_pids.iter().copied()) {
            self.look_for_remapped_text(pid);
        }
    }

    /// Does the periodic work of a tidying. All records up to `now` have come.
    pub fn tidy(&mut self, now: Timestamp) {
        self.filled_holes.clear();
        // Our own walks of other events' samples find steps too, even while the BPF walk has no
        // miss.
        if let Some(writer) = &mut self.cache_writer {
            writer.publish_steps(&mut self.code);
        }
        self.forget_exited(now);
        for process in self.by_pid.values_mut() {
            if process.command.is_settled() {
                process.release_early(&mut self.code.images, &mut self.amendments);
            }
            process.was_rescanned = false;
            if self.cgroups.must_be_asked_again() {
                process.cgroup = process.cgroup.outdated();
            }
            process.copies.tidy();
            process.new_regions.tidy();
            if let Some(jit) = &mut process.jit {
                // Otherwise the perf map entries of a process that is never sampled would pile up.
                jit.advance_to(now, &mut self.code.table);
            }
        }
        for pid in Vec::from_iter(self.by_pid.keys().copied()) {
            self.look_for_perf_map(pid, now);
            self.collect_listed_functions(pid);
        }
        self.host.tidy(&mut self.by_pid.values().filter_map(|it| it.live_threads().next()));
    }

    /// Frees the threads that exited long enough before `now`, and the processes that have no more.
    fn forget_exited(&mut self, now: Timestamp) {
        while let Some((_, pid, tid)) =
            self.exits.pop_front_if(|(time, ..)| time.plus(EXIT_GRACE) <= now)
        {
            let Some(process) = self.by_pid.get_mut(&pid) else { continue };
            process.forget_if_exited(tid);
            if process.threads.is_empty() {
                self.remove(pid);
            }
        }
    }

    /// Closes the files that no process has mapped for a while.
    pub fn close_idle_files(&mut self) {
        self.cut_counts.settle(&self.code);
        let mapped = self.by_pid.values().flat_map(Process::mapped_images);
        self.code.images.close_idle(&mapped.collect());
    }

    /// Frees code and images at the end of a segment, by mark and sweep. No amendment may be
    /// waiting. Code that `is_held` stays, and so does as much of what the segment `used` as fits
    /// `budget`.
    pub fn free_unused(
        &mut self,
        mut is_held: Table<CodeId, bool>,
        used: impl Iterator<Item = CodeId>,
        budget: usize,
    ) {
        let mut room = (budget / BYTES_PER_CODE).max(FEWEST_CODES);
        for process in self.by_pid.values() {
            for &id in process.early.iter().flat_map(|held| &held.frames) {
                is_held[id] = true;
            }
            // JIT names may come only at exit, so unnamed code is kept before what merely saves
            // time.
            if let Some(jit) = &process.jit {
                jit.mark_needed_code(&mut is_held, &mut room);
            }
        }
        for id in used.take(room) {
            is_held[id] = true;
        }
        let mut images = self.lasting_images.clone();
        for process in self.by_pid.values_mut() {
            if let Some(jit) = &mut process.jit {
                jit.forget_addresses_not_in(&is_held);
            }
            images.extend(process.images());
        }
        self.cut_counts.settle(&self.code);
        self.code.sweep(is_held, &images);
        self.cgroups.free_unused(self.by_pid.values().map(|process| process.cgroup));
        if let Some(writer) = &mut self.cache_writer {
            writer.clear_steps();
        }
    }

    pub fn cut_stacks(&mut self) -> Option<CutStacks> {
        self.cut_counts.settle(&self.code);
        self.cut_counts.commonest()
    }

    /// The notes that a reader needs, in a run of this many samples. Call it after
    /// [`Self::forget_all`], which adds the last of what they count.
    pub fn notes(&self, samples: u64) -> Vec<Note> {
        let hidden = |program: &Name| RecordingNote::HiddenProgram { program: program.to_string() };
        let mut notes = self.jit_doubts.notes(samples);
        notes.extend(self.hidden_programs.iter().map(hidden));
        for (path, &count) in &self.unread_copies {
            if count > samples / 100 {
                notes.push(RecordingNote::MovedTextUnread {
                    path: path.to_string(),
                    samples: count,
                });
            }
        }
        if let samples @ 1.. = self.unproved_stacks {
            notes.push(RecordingNote::PreciseCallersUnknown { samples });
        }
        if let samples @ 1.. = self.guest_samples {
            notes.push(RecordingNote::GuestSamples { samples });
        }
        let of_runtimes = self.runtimes.iter().flat_map(|runtimes| runtimes.notes(samples));
        notes.into_iter().map(Note::from).chain(of_runtimes).collect()
    }
}
