//! Starts, follows and ends the reading of each process's perf map or jitdump.
//!
//! [`crate::jit`] does the reading, and decides which function owns an address at which time.

use std::sync::Arc;

use operf_profile::{Address, Pid, Tally, Timestamp};

use super::Processes;
use super::listed_code::new_symbols;
use super::process::{Application, Process};
use crate::MappedFile;
use crate::address_space::FileCode;
use crate::code::CodeId;
use crate::jit::{EntryStream, JitCode};
use crate::listed_names::ListedFunction;
use crate::observed::{Group, Held};

impl Processes {
    /// Starts following the names that a process gives to its code, unless we do already.
    pub(super) fn start_jit(&mut self, pid: Pid) {
        let Some(process) = self.by_pid.get_mut(&pid) else { return };
        let table = &mut self.code.table;
        let host = &mut *self.host;
        process.jit.get_or_insert_with(|| {
            let mut jit = JitCode::new(
                EntryStream::new(
                    host.perf_map_home(pid, process.parent),
                    process.exec_time,
                    &self.jit_budget,
                ),
                None,
            );
            jit.poll(table);
            Box::new(jit)
        });
        self.jit_pids.insert(pid);
    }

    /// Reads a process's names from the jitdump that it has just mapped.
    pub(super) fn follow_jitdump(&mut self, file: &MappedFile<'_>) {
        self.start_jit(file.pid);
        let Some(Process { jit: Some(jit), .. }) = self.by_pid.get_mut(&file.pid) else { return };
        match self.host.open(file) {
            Ok(opened) => {
                let clocks = self.host.runtime_clocks(file.pid, file.parent);
                jit.entries().use_dump(opened.file, clocks, file.time);
                jit.poll(&mut self.code.table);
            }
            Err(reason) => {
                jit.entries().problem = Some(format!("its jitdump cannot be opened: {reason}"))
            }
        }
    }

    pub fn runs_jit_code(&self) -> bool {
        !self.jit_pids.is_empty()
    }

    pub fn read_jit_names(&mut self) {
        for pid in &self.jit_pids {
            if let Some(jit) = self.by_pid.get_mut(pid).and_then(|process| process.jit.as_mut()) {
                jit.poll(&mut self.code.table);
            }
        }
    }

    /// Logs a sample with JIT frames, so that it can be moved if its code proves to be another's.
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

    /// Starts reading the perf map of a sampled process that has one, although it generates no
    /// code.
    pub(super) fn look_for_perf_map(&mut self, pid: Pid, now: Timestamp) {
        let Some(process) = self.by_pid.get_mut(&pid) else { return };
        if process.jit.is_some()
            || process.space.last_address() == Address(0)
            || !process.listed.take_due_look(now)
        {
            return;
        }
        let home = self.host.perf_map_home(pid, process.parent);
        if home.is_some_and(|home| matches!(home.open(), Ok(Some(_)))) {
            self.start_jit(pid);
        }
    }

    /// Notes the names that a process's lists give to code in files, if they have changed.
    pub(super) fn collect_listed_functions(&mut self, pid: Pid) {
        let Some(process) = self.by_pid.get_mut(&pid) else { return };
        let Some(jit) = &process.jit else { return };
        // Where something else was mapped before, the entries may be about that.
        let files = process.space.first_occupants().filter_map(|mapping| mapping.file_code());
        // Each mapping of a file, with the functions that are listed within it.
        let listed: Vec<(FileCode, Vec<_>)> = files
            .map(|code| (code.clone(), Vec::from_iter(jit.functions_within(code.addresses))))
            .collect();
        let count = listed.iter().map(|(_, functions)| functions.len()).sum();
        if std::mem::replace(&mut process.listed.count, count) == count {
            return;
        }
        for (code, functions) in &listed {
            let Some(file) = self.code.images.file(code.image) else { continue };
            let image = self.code.images.image(code.image);
            let with_image = |symbol| ListedFunction { image: Arc::clone(image), symbol };
            self.listed_functions
                .extend(new_symbols(file, code, functions).into_iter().map(with_image));
        }
    }

    /// Reads the last of a process's JIT names, and counts the samples that stayed without one.
    pub(super) fn close_jit(&mut self, pid: Pid) {
        self.look_for_perf_map(pid, self.latest_time);
        if self.jit_pids.remove(&pid)
            && let Some(Process { jit: Some(jit), application, name, copies, listed, .. }) =
                self.by_pid.get_mut(&pid)
        {
            jit.finish(&mut self.code.table);
            if listed.was_sampled() {
                // Without samples in JIT code, the lists have not been read to their end.
                jit.poll(&mut self.code.table);
                jit.catch_up_to(Timestamp::NEVER, &mut self.code.table);
            }
            for original in copies.unread() {
                let path = self.code.images.image(original.image).path.clone();
                *self.unread_copies.entry(path).or_default() +=
                    jit.take_unnamed_hits(original.addresses.clone());
            }
            let program = match *application {
                Application::Known(image) => self.code.images.image(image).path.clone(),
                _ => name.to_name(),
            };
            self.jit_doubts.add(program.base_name(), jit);
            self.amendments.append(&mut jit.amendments);
            *jit.entries() = EntryStream::default();
            self.collect_listed_functions(pid);
        }
    }
}
