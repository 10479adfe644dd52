//! What lasts for the whole run: the processes, their mappings and files, and the code that was met.

mod address_space;
mod cgroups;
mod code_facts;
mod command_lines;
mod copies;
mod images;
mod known_code;
mod lessons;
mod listed_code;
mod locator;
mod lock_names;
mod mapped_files;
mod memory_images;
mod moved_text;
mod new_regions;
mod precise;
mod process;
mod recent_code;
mod runtimes;
mod sideband;
mod stacks;
mod steps;
mod teacher;
mod walk_counts;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use operf_profile::{Address, Image, Name, Note, Pid, RecordingNote, Table, Tally, Tid, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{CodeId, ImageKey};
use crate::cut_stacks::{CutCounts, CutStacks};
use crate::jit::{JitBudget, JitDoubts};
use crate::listed_names::ListedFunction;
use crate::observed::{Amendment, Group, Held, Labels, Origin};
use crate::runtimes::Runtimes;
use crate::{Architecture, Host, KernelCache, Settings};
use address_space::Backing;
pub use cgroups::CgroupId;
use cgroups::Cgroups;
pub use command_lines::CommandId;
use command_lines::CommandLines;
pub use images::{ImageFile, Images};
pub use known_code::KnownCode;
pub use lock_names::LockName;
use lock_names::LockNames;
use process::Process;
pub use steps::text_of;
use teacher::Teacher;
pub use walk_counts::WalkCounts;

/// How long a thread's last samples can trail the sideband record of its exit: freeing much memory is slow.
const EXIT_GRACE: Duration = Duration::from_secs(1);
/// What remembering an instruction costs, with its share of the indexes and of a JIT site.
const BYTES_PER_CODE: usize = 192;
/// However low the limit is, this many are remembered, so that JIT code can still be named at exit.
const FEWEST_CODES: usize = 1 << 14;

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
    /// The processes that make code.
    jit_pids: FxHashSet<Pid>,
    jit_budget: JitBudget,
    jit_doubts: JitDoubts,
    /// The functions in files that runtimes have named since the last window.
    pub listed_functions: Vec<ListedFunction>,
    /// The samples in memory that replaced a file's code and could not be read, by that file.
    unread_copies: BTreeMap<Name, u64>,
    /// The programs whose exec ended our events.
    hidden_programs: BTreeSet<Name>,
    /// The samples that were taken in virtual machines.
    guest_samples: u64,
    /// The precise samples whose callers could not be proved.
    unproved_stacks: u64,
    cut_counts: CutCounts,
    /// The second stack that is tried for a precise sample. It is kept for its memory.
    spare_frames: Vec<CodeId>,
    /// The holes in stacks that were read since the last tidying.
    filled_holes: FxHashSet<(Tid, Address)>,
    /// There is one if the kernel walks stacks.
    teacher: Option<Teacher>,
    /// `None` if the frames of runtimes are not wanted.
    runtimes: Option<Runtimes>,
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
            teacher: None,
            runtimes: settings.reads_runtimes.then(Runtimes::default),
            lasting_images: FxHashSet::default(),
            amendments: Vec::new(),
            latest_time: Timestamp::default(),
        }
    }

    /// From now on, passes what the unwinder finds on to the kernel's walk.
    pub fn teach(
        &mut self,
        cache: Rc<dyn KernelCache>,
        architecture: Architecture,
        longest_copy: u32,
    ) {
        self.teacher = Some(Teacher::new(cache, architecture, longest_copy));
        self.code.lessons = Some(Vec::new());
    }

    pub fn walk_counts(&self) -> Option<WalkCounts> {
        self.teacher.as_ref().map(|teacher| teacher.counts)
    }

    /// The labels for an observation, and whether they are final. During an exec they are not,
    /// since the program and its command line are about to be known.
    #[inline]
    pub fn labels(
        &mut self,
        settings: &Settings,
        Origin { pid, tid, cpu }: Origin,
    ) -> (Labels, bool) {
        let Some(process) = self.by_pid.get_mut(&pid) else {
            self.meet(pid);
            return self.labels(settings, Origin { pid, tid, cpu });
        };
        process.listed.note_sample(self.latest_time);
        let labels = Labels {
            application: process.application_so_far(&mut self.code.images),
            thread_name: process.thread_name(tid),
            pid: Some(pid),
            command: process.command.id(),
            tid: settings.separate_threads.then_some(tid),
            cpu: settings.separate_cpus.then_some(cpu),
            lock: None,
            cgroup: self.cgroups.of(pid, &mut process.cgroup, &mut *self.host),
        };
        (labels, process.has_final_labels())
    }

    /// Keeps an observation whose labels are not final.
    pub fn hold_until_exec_ends(&mut self, pid: Pid, held: Held) {
        self.meet(pid).early.push(held);
    }

    /// Remembers a sample with JIT frames, in case news comes that moves it.
    pub fn log_jit_sample(
        &mut self,
        pid: Pid,
        time: Timestamp,
        group: Group,
        frames: &[CodeId],
        tally: Tally,
    ) {
        if let Some(jit) = self.meet(pid).jit.as_mut().filter(|jit| jit.needs_log()) {
            jit.log(time, Held { group, frames: frames.into(), tally });
        }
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

    /// The file that is mapped at an address: its image, its addresses, and that of its offset 0.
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

    /// Keeps what some labels refer to until the run ends.
    pub fn keep_for_good(&mut self, labels: &Labels) {
        self.lasting_images.insert(labels.application);
        self.commands.lasting.extend(labels.command);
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
            3 * size_of::<Process>() + 256 * process.threads.len() + process.space.footprint() + jit
        };
        self.by_pid.values().map(footprint).sum::<usize>() + 32 * self.exits.len()
    }

    pub fn size_of_mappings(&self, pid: Pid) -> usize {
        self.by_pid.get(&pid).map_or(0, |process| process.space.size())
    }

    pub fn runs_jit_code(&self) -> bool {
        !self.jit_pids.is_empty()
    }

    pub fn read_jit_names(&mut self) {
        for pid in &self.jit_pids {
            if let Some(jit) = self.by_pid.get_mut(pid).and_then(|process| process.jit.as_mut()) {
                jit.read_news(&mut self.code.table);
            }
        }
    }

    /// Looks whether any process has moved code without a sideband record. Only one that makes code can.
    pub fn look_for_remappings(&mut self) {
        for pid in Vec::from_iter(self.jit_pids.iter().copied()) {
            self.look_for_remapped_text(pid);
        }
    }

    /// Frees the threads and processes that have ended. All records up to `now` have come.
    pub fn tidy(&mut self, now: Timestamp) {
        self.filled_holes.clear();
        // Events that are copied have lessons too, even while the kernel misses nothing.
        self.teacher.iter_mut().for_each(|teacher| teacher.teach_steps(&mut self.code));
        while let Some((_, pid, tid)) =
            self.exits.pop_front_if(|(time, ..)| time.plus(EXIT_GRACE) <= now)
        {
            let Some(process) = self.by_pid.get_mut(&pid) else { continue };
            process.forget_if_exited(tid);
            if process.threads.is_empty() {
                self.remove(pid);
            }
        }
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
                // Otherwise the news of a process that is never sampled would pile up.
                jit.advance_to(now, &mut self.code.table);
            }
        }
        for pid in Vec::from_iter(self.by_pid.keys().copied()) {
            self.look_for_perf_map(pid, now);
            self.collect_listed_functions(pid);
        }
        self.host.tidy(&mut self.by_pid.values().filter_map(|it| it.live_threads().next()));
    }

    /// Closes the files that no process has mapped for a while.
    pub fn close_idle_files(&mut self) {
        self.cut_counts.settle(&self.code);
        let mapped = self.by_pid.values().flat_map(Process::mapped_images);
        self.code.images.close_idle(&mapped.collect());
    }

    /// Frees code and images at the end of a segment, when no amendment waits. Code that `is_held`
    /// stays, and so does that which the segment `used`, if it fits `budget`.
    pub fn free_unused(
        &mut self,
        mut is_held: Table<CodeId, bool>,
        used: impl Iterator<Item = CodeId>,
        budget: usize,
    ) {
        let mut room = (budget / BYTES_PER_CODE).max(FEWEST_CODES);
        for process in self.by_pid.values() {
            process.early.iter().flat_map(|held| &held.frames).for_each(|&id| is_held[id] = true);
            // Names may come only at exit, so unnamed sites come before what merely saves time.
            process.jit.iter().for_each(|jit| jit.mark_needed_code(&mut is_held, &mut room));
        }
        used.take(room).for_each(|id| is_held[id] = true);
        let mut images = self.lasting_images.clone();
        for process in self.by_pid.values_mut() {
            if let Some(jit) = &mut process.jit {
                jit.forget_sites_not_in(&is_held);
            }
            images.extend(process.images());
        }
        self.cut_counts.settle(&self.code);
        self.code.sweep(is_held, &images);
        self.free_unused_cgroups();
        self.teacher.iter_mut().for_each(Teacher::forget_places);
    }

    pub fn cut_stacks(&mut self) -> Option<CutStacks> {
        self.cut_counts.settle(&self.code);
        self.cut_counts.commonest()
    }

    /// What a reader must know of the processes, once they have all been forgotten.
    pub fn notes(&self, samples: u64) -> Vec<Note> {
        let hidden = |program: &Name| RecordingNote::HiddenProgram { program: program.to_string() };
        let mut notes = self.jit_doubts.notes(samples);
        notes.extend(self.hidden_programs.iter().map(hidden));
        for (path, &count) in self.unread_copies.iter().filter(|(_, count)| **count > samples / 100)
        {
            notes.push(RecordingNote::MovedTextUnread { path: path.to_string(), samples: count });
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
