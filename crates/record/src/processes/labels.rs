//! Says whose an observation is: its program, thread, command line, cgroup and lock.
//!
//! Just after an exec, neither the program nor its command line is known. Observations from that
//! time are held back in their process, and released as amendments once its labels are final.

use operf_profile::{Address, Name, Pid, Timestamp};
use operf_symbols::{Demangling, demangle};

use super::Processes;
use super::command_lines::Command;
use crate::Settings;
use crate::observed::{Held, Labels, Origin};

impl Processes {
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

    /// Holds back an observation whose labels are not final.
    pub fn hold_until_exec_ends(&mut self, pid: Pid, held: Held) {
        self.meet(pid).early.push(held);
    }

    /// Keeps what some labels refer to until the run ends.
    pub fn keep_for_good(&mut self, labels: &Labels) {
        self.lasting_images.insert(labels.application);
        self.commands.lasting.extend(labels.command);
        self.cgroups.keep_for_good(labels.cgroup);
    }

    /// Takes the id of the cgroup that a sample shows its process to be in.
    pub fn see_cgroup(&mut self, pid: Pid, id: u64) {
        if self.cgroups.is_wanted() {
            // The process comes first, as it may exit while its cgroup is searched for.
            self.meet(pid);
            let membership = self.cgroups.see_in_sample(id, pid, &mut *self.host);
            self.meet(pid).cgroup = membership;
        }
    }

    /// Confirms the command lines that were read before `now`, and reads those of new programs.
    /// All records up to `now` have come.
    pub fn read_command_lines(&mut self, now: Timestamp) {
        let mut pids = std::mem::take(&mut self.commands.unsettled);
        pids.sort_unstable();
        pids.dedup();
        for pid in pids {
            let Some(process) = self.by_pid.get_mut(&pid) else { continue };
            match process.command {
                Command::Unread => {
                    let tid = process.live_threads().next();
                    process.command = Command::read(&mut *self.host, tid, process.exec_time, now);
                }
                Command::Unconfirmed { read_at, .. } if read_at <= now => {
                    self.commands.settle(&mut process.command, now);
                }
                _ => {}
            }
            if process.has_final_labels() {
                process.release_early(&mut self.code.images, &mut self.amendments);
            }
            if !process.command.is_settled() {
                self.commands.unsettled.push(pid);
            }
        }
    }

    /// Whether some command line is yet to be read or confirmed.
    pub fn awaits_command_lines(&self) -> bool {
        !self.commands.unsettled.is_empty()
    }

    /// The demangled name of the variable at an address, and how far into it that lies.
    pub fn variable_at(&self, pid: Pid, address: Address) -> Option<(Name, u64)> {
        // Only code is known to be mapped, and a file's data follows its code.
        let mappings = self.by_pid.get(&pid)?.space.iter();
        let below = mappings.take_while(|mapping| mapping.addresses.start <= address);
        let code = below.filter_map(|mapping| mapping.file_code()).last()?;
        let file = self.code.images.file(code.image)?;
        let start = code.addresses.start;
        let linked = file.binary.linked_start_of_mapping(start.offset_from(code.base))?;
        let (name, distance) =
            file.variables().lookup(linked.checked_add(address.distance_from(start))?)?;
        Some(((*demangle(&name, Demangling::Smart)).into(), distance))
    }
}
