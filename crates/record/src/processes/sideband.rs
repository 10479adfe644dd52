//! Keeps the table of processes up to date with the kernel's sideband records.
//!
//! A fork copies the parent's mappings, an exec starts afresh, and an mmap adds a mapping and opens
//! its file. A process that we have not seen start, because it is older than the recording or
//! because records were lost, is built from a snapshot that the host takes when we first meet it.

use std::cell::Cell;
use std::rc::Rc;

use operf_profile::{Address, Name, Pid, Tid, Timestamp};
use operf_wire::{Mapped, Mode, Sample, Sideband};

use super::Processes;
use super::copies::CopyMapping;
use super::process::{Application, Process};
use crate::address_space::{Backing, Mapping, Region};
use crate::jit::{EntryStream, JitCode};
use crate::observed::Comm;
use crate::{MappedFile, SnapshotMapping};

/// The label of memory that has no file, by the kernel's name for it.
fn anonymous_label(path: &[u8]) -> Option<&[u8]> {
    match path {
        b"" | b"//anon" | b"/anon_hugepage" | b"/dev/zero" => Some(b"anon"),
        _ if path.starts_with(b"/SYSV") => Some(b"anon"),
        [b'/', ..] => None,
        _ => Some(path),
    }
}

/// The path of a mapped file as it was, should it have been deleted.
pub(super) fn without_deletion_mark(path: &[u8]) -> Name {
    path.strip_suffix(b" (deleted)").unwrap_or(path).into()
}

impl Processes {
    /// Takes a record that is not a sample. Records must come in order of time.
    pub fn follow(&mut self, time: Timestamp, sideband: &Sideband<'_>) {
        self.latest_time = time;
        match *sideband {
            // All the processes outside our pid namespace share this id, so their mappings would
            // mix.
            Sideband::Mapped(Mapped { pid: Pid(0), .. })
            | Sideband::Named { pid: Pid(0), .. }
            | Sideband::Forked { pid: Pid(0), .. }
            | Sideband::Exited { pid: Pid(0), .. } => {}
            Sideband::Mapped(mapped) => {
                self.meet(mapped.pid);
                self.map(&mapped, Some(time));
                if let Some(writer) = &mut self.cache_writer {
                    let addresses = mapped.start..mapped.start.plus(mapped.length);
                    writer.see_mapping(mapped.pid, &addresses, time);
                }
            }
            Sideband::Named { pid, tid, name, is_exec: true } => {
                self.exec(pid, tid, Comm::new(name), time)
            }
            Sideband::Named { pid, tid, name, is_exec: false } => {
                let process = self.meet(pid);
                process.add_thread(tid, Comm::new(name));
                if tid == pid.main_thread() {
                    process.name = Comm::new(name);
                }
            }
            Sideband::Forked { pid, tid, parent_pid, parent_tid } => {
                self.fork(pid, tid, parent_pid, parent_tid);
            }
            Sideband::Exited { pid, tid } => self.exit(pid, tid, time),
            Sideband::CgroupMade { id, path } => self.cgroups.announce(id, path),
            Sideband::Lost(_) | Sideband::Dropped(_) => {}
        }
    }

    /// Forgets what we know of every process. The host is asked anew about those that are met
    /// again.
    pub fn forget_all(&mut self) {
        let mut pids: Vec<Pid> = self.by_pid.keys().copied().collect();
        pids.sort_unstable();
        for pid in pids {
            self.remove(pid);
        }
    }

    /// The process with this pid. If we have not seen it start, the host is asked about it.
    #[inline]
    pub fn meet(&mut self, pid: Pid) -> &mut Process {
        if !self.by_pid.contains_key(&pid) {
            self.add_running_process(pid);
        }
        self.by_pid.get_mut(&pid).expect("it was just added")
    }

    #[cold]
    fn add_running_process(&mut self, pid: Pid) {
        let snapshot = self.host.snapshot(pid).unwrap_or_default();
        let name = snapshot
            .threads
            .first()
            .map(|(_, name)| Comm::new(name.as_bytes()))
            .unwrap_or_default();
        let mut process = Process::new(pid, None, name);
        process.was_rescanned = true;
        process.command = self.commands.request(pid);
        for (tid, name) in &snapshot.threads {
            process.add_thread(*tid, Comm::new(name.as_bytes()));
        }
        // A process that has gone already will have no exit record, so its exit is queued here.
        if snapshot.threads.is_empty() {
            self.exits.push_back((self.latest_time, pid, pid.main_thread()));
        }
        self.by_pid.insert(pid, process);
        let tid = snapshot.threads.first().map_or(pid.main_thread(), |&(tid, _)| tid);
        for mapping in &snapshot.mappings {
            self.map_from_snapshot(pid, tid, mapping);
        }
        self.look_for_moved_text(pid, tid, &snapshot);
    }

    /// Finds out what no sideband record tells about the memory in which a sample lies.
    #[inline]
    pub(super) fn prepare_mappings_for(&mut self, sample: &Sample<'_>) {
        let &Sample { pid, tid, ip, mode, .. } = sample;
        let mut process = self.meet(pid);
        if !process.copies.is_empty() {
            self.compare_copies(sample);
            process = self.meet(pid);
        }
        if mode == Mode::User {
            match process.space.find(ip).map(|mapping| &mapping.backing) {
                None => self.look_for_mapping(pid, tid, ip),
                Some(Backing::Anonymous(region)) if !region.is_examined.get() => {
                    self.examine_region(pid, tid, ip);
                }
                Some(_) => {}
            }
        }
    }

    /// Looks for a mapping that the kernel does not report, such as one that `mremap` has moved.
    /// Each process is looked at once between tidyings.
    #[cold]
    fn look_for_mapping(&mut self, pid: Pid, tid: Tid, address: Address) {
        if std::mem::replace(&mut self.meet(pid).was_rescanned, true) {
            return;
        }
        let mappings = self.host.snapshot(pid).unwrap_or_default().mappings;
        if let Some(mapping) = mappings.iter().find(|mapping| mapping.addresses.contains(&address))
        {
            self.map_from_snapshot(pid, tid, mapping);
        }
    }

    pub(super) fn map_from_snapshot(&mut self, pid: Pid, tid: Tid, mapping: &SnapshotMapping) {
        let &SnapshotMapping { ref addresses, offset, file, access, ref path, .. } = mapping;
        let start = addresses.start;
        let length = addresses.end.distance_from(addresses.start);
        let path = path.as_bytes();
        self.map(&Mapped { pid, tid, start, length, offset, file, access, path }, None);
    }

    /// Replaces a process by one that keeps only its parent and its cgroup.
    fn exec(&mut self, pid: Pid, tid: Tid, name: Comm, time: Timestamp) {
        let before = self.by_pid.get(&pid);
        let mut process = Process::new(pid, before.and_then(|it| it.parent), name);
        process.cgroup = before.map(|it| it.cgroup.outdated()).unwrap_or_default();
        process.is_inside_exec = true;
        process.exec_time = time;
        process.add_thread(tid, name);
        process.command = self.commands.request(pid);
        self.insert(process);
    }

    /// Marks a thread as gone. It is freed at a later tidying.
    fn exit(&mut self, pid: Pid, tid: Tid, time: Timestamp) {
        let Some(process) = self.by_pid.get_mut(&pid) else { return };
        process.end_thread(tid);
        self.exited_threads += 1;
        self.exits.push_back((time, pid, tid));
        if process.live_thread_count == 0 {
            self.commands.settle(&mut process.command, time);
            // A perf map that is written at exit is complete now, and the pid may soon be reused.
            self.close_jit(pid);
            self.meet(pid).listed.stop_looking();
        }
    }

    /// Adds a thread, or a process that inherits its parent's mappings and code.
    fn fork(&mut self, pid: Pid, tid: Tid, parent_pid: Pid, parent_tid: Tid) {
        let parent = self.meet(parent_pid);
        let name = parent.thread_name(parent_tid);
        if pid == parent_pid {
            return parent.add_thread(tid, name);
        }
        let mut child = Process::new(pid, Some(parent_pid), name);
        child.add_thread(tid, name);
        child.space = parent.space.clone();
        child.application = parent.application;
        child.copies = parent.copies.clone();
        child.cgroup = parent.cgroup.outdated();
        child.runtimes = parent.runtimes.iter().map(|(image, it)| (*image, it.fork())).collect();
        let command = parent.command.clone();
        child.command = self.commands.inherited(pid, &command);
        if let Some(jit) = self.by_pid.get_mut(&parent_pid).and_then(|parent| parent.jit.as_mut()) {
            // The parent may not have been sampled since it made the code that the child inherits.
            jit.poll(&mut self.code.table);
            jit.catch_up_to(self.latest_time, &mut self.code.table);
            let entries = EntryStream::new(
                self.host.perf_map_home(pid, Some(parent_pid)),
                Timestamp(0),
                &self.jit_budget,
            );
            child.jit = Some(Box::new(JitCode::new(entries, Some(jit))));
        }
        self.insert(child);
        if let Some(writer) = &mut self.cache_writer {
            writer.see_fork(parent_pid, pid);
        }
    }

    fn insert(&mut self, process: Process) {
        self.remove(process.pid);
        if process.jit.is_some() {
            self.jit_pids.insert(process.pid);
        }
        self.by_pid.insert(process.pid, process);
    }

    /// Forgets a process, and releases the observations that it held back.
    pub(super) fn remove(&mut self, pid: Pid) {
        if let Some(writer) = &mut self.cache_writer {
            writer.forget(pid);
        }
        self.close_jit(pid);
        if let Some(mut process) = self.by_pid.remove(&pid) {
            // At a setuid exec the kernel takes a task's events away, and reports that as its exit.
            if process.is_inside_exec
                && process.application == Application::Pending
                && process.live_thread_count == 0
            {
                self.hidden_programs.insert(process.name.to_name());
            }
            self.commands.settle(&mut process.command, self.latest_time);
            self.commands.retire(&process.command);
            process.release_early(&mut self.code.images, &mut self.amendments);
            if let Some(jit) = process.jit {
                self.amendments.extend(jit.amendments);
            }
        }
    }

    /// Adds a mapping to its process. `time` is `None` for one that was found in a snapshot.
    fn map(&mut self, mapped: &Mapped<'_>, time: Option<Timestamp>) {
        let Some(process) = self.by_pid.get_mut(&mapped.pid) else { return };
        let &Mapped { pid, tid, start, length, offset, file: key, access, path } = mapped;
        let path = without_deletion_mark(path);
        let addresses = start..start.plus(length);
        let file = MappedFile {
            path: &path,
            key,
            pid,
            tid,
            parent: process.parent,
            addresses: addresses.clone(),
            offset,
            time,
        };
        let images = &mut self.code.images;
        let host = &mut *self.host;
        let label = anonymous_label(path.as_bytes());
        let file_name = path.base_name();
        let code = match label {
            Some(b"[vdso]") => vec![file.as_code_of(images.vdso(&file, host))],
            // The kernel's own pages hold no generated code, and every process has them.
            Some(b"[vsyscall]" | b"[vectors]") => return,
            Some(_) => Vec::new(),
            // A runtime announces its jitdump by mapping it.
            None if file_name.starts_with(b"jit-") && file_name.ends_with(b".dump") => {
                return self.follow_jitdump(&file);
            }
            None => images.open(&file, access, host),
        };
        if label.is_none()
            && let Some(first) = code.first()
        {
            process.application = process.application.after_mapping(first.image, file_name);
            if process.has_final_labels() {
                process.release_early(images, &mut self.amendments);
            }
        }
        let replaced = process.copies.make_way(&process.space, &addresses);
        // Whatever part of the mapping no image covers is taken to be generated code.
        let has_generated_code = code.first().is_none_or(|code| code.addresses != addresses);
        // Runtimes flip their pages between writable and executable, and each flip is reported.
        let is_known = |old: &Mapping| {
            matches!(old.backing, Backing::Anonymous(_)) && addresses.end <= old.addresses.end
        };
        if has_generated_code && !process.space.find(start).is_some_and(is_known) {
            let region = Region {
                label: label.map_or_else(|| path.clone(), Name::from),
                addresses: addresses.clone(),
                file: key,
                is_examined: Cell::new(false),
            };
            process.space.insert(addresses, Backing::Anonymous(Rc::new(region)));
        }
        for code in &code {
            process.space.insert(code.addresses.clone(), code.backing());
        }
        for code in &code {
            self.look_for_runtime(pid, code, time.is_some());
        }
        if has_generated_code {
            self.start_jit(pid);
        }
        let source =
            CopyMapping { file: key, is_being_filled: access.is_writable && time.is_some() };
        self.suspect_copies(pid, tid, source, replaced);
        if has_generated_code && time.is_some() {
            self.watch_new_region(mapped);
        }
    }
}
