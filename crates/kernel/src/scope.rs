//! What an event is opened on: one thread, a cgroup or whole CPUs.

use nix::errno::Errno;
use operf_sys::{Attributes, PerfEvent, Tasks};
use operf_units::{Pid, Tid};
use operf_wire::{COMMON_FIELDS, field};

use crate::{Abilities, Need, SwapGuard, Swaps};

/// The `pid` argument of `perf_event_open`, and how events follow the tasks that it selects.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    tasks: Tasks<'a>,
    /// Whether new threads and children inherit the events.
    inherits: bool,
    waits_for_exec: bool,
    /// The permission that events take here, apart from the permission for kernel mode.
    pub need: Need,
}

impl<'a> Scope<'a> {
    /// The calling thread, alone.
    pub const OWN_THREAD: Self = Self {
        tasks: Tasks::OWN_THREAD,
        inherits: false,
        waits_for_exec: false,
        need: Need::UserMode,
    };

    /// All that runs on a CPU.
    pub const WHOLE_CPUS: Self = Self::on_cpus(Tasks::Everything);

    pub(crate) const fn on_cpus(tasks: Tasks<'a>) -> Self {
        Self { tasks, inherits: false, waits_for_exec: false, need: Need::WholeCpu }
    }

    /// A child of ours from its exec on, with all that it starts.
    pub(crate) fn command(pid: Pid) -> Self {
        let tasks = Tasks::Thread(pid.main_thread());
        Self { tasks, inherits: true, waits_for_exec: true, need: Need::UserMode }
    }

    /// A thread of a running process, with all that it starts.
    pub(crate) fn thread_of(pid: Pid, tid: Tid) -> Self {
        let tasks = Tasks::Thread(tid);
        Self { tasks, inherits: true, waits_for_exec: false, need: Need::Attach(pid) }
    }

    /// A running thread, alone. Its id stands for its process in `/proc`.
    pub(crate) fn lone_thread(tid: Tid) -> Self {
        Self { inherits: false, ..Self::thread_of(Pid(tid.0), tid) }
    }

    /// The scope's thread, unless the scope is on whole CPUs.
    pub fn thread(&self) -> Option<Tid> {
        if let Tasks::Thread(tid) = self.tasks { Some(tid) } else { None }
    }

    /// Adds the attributes that depend on the scope.
    fn complete(&self, attributes: &Attributes) -> Attributes {
        Attributes {
            inherit: self.inherits,
            disabled: attributes.disabled || self.waits_for_exec,
            enable_on_exec: self.waits_for_exec,
            count_lost: Abilities::get().counts_lost,
            ..attributes.clone()
        }
    }

    /// Opens an event on one CPU or, for a thread, on whichever it runs.
    /// An event on a command starts at its exec, and any other at once unless it is `disabled`.
    pub fn open(&self, attributes: &Attributes, cpu: Option<u32>) -> Result<PerfEvent, Errno> {
        PerfEvent::open(&self.complete(attributes), self.tasks, cpu)
    }

    /// Opens events that get their counters together, and start and stop with the first.
    /// An error comes with the index of the event that was refused.
    pub fn open_group(
        &self,
        members: impl IntoIterator<Item = Attributes>,
        cpu: Option<u32>,
    ) -> Result<Vec<PerfEvent>, (usize, Errno)> {
        let mut group: Vec<PerfEvent> = Vec::new();
        for attributes in members {
            let opened = match group.first() {
                None => self.open(&attributes, cpu),
                Some(leader) => {
                    let member = self.complete(&attributes);
                    let member = Attributes { disabled: false, enable_on_exec: false, ..member };
                    leader.open_member(&member, self.tasks, cpu)
                }
            };
            group.push(opened.map_err(|cause| (group.len(), cause))?);
        }
        Ok(group)
    }

    /// The attributes of the sideband event, which reports mappings, names, forks and exits.
    pub fn sideband(&self, swaps: Swaps) -> Attributes {
        let forbids = swaps == Swaps::Forbidden && self.inherits && Abilities::get().forbids_swaps;
        let sample_type = COMMON_FIELDS | if forbids { field::READ } else { 0 };
        Attributes { sideband: true, sample_type, ..Attributes::dummy() }
    }

    /// The guard that a running thread needs from its first event until all are switched on.
    /// Otherwise a child could exit with the events that we are still setting up.
    pub fn guard_while_attaching(&self) -> Result<Option<SwapGuard>, Errno> {
        let thread = self.thread().filter(|_| self.inherits && !self.waits_for_exec);
        thread.map(SwapGuard::open).transpose()
    }
}
