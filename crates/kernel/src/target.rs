//! What to sample, count or probe.

use std::fmt;
use std::os::fd::AsFd;

use nix::errno::Errno;
use operf_sys::cgroup::Cgroup;
use operf_sys::{Process, Tasks, cpus};
use operf_units::{Pid, Tid};

use crate::attach::attach;
use crate::descendants::descendants_of;
use crate::{Attached, Bystanders, Failure, OpenError, Scope};

/// What to sample, count or probe.
#[derive(Debug)]
pub enum Target {
    /// A child of ours that has yet to call exec, with all that it starts.
    Command(Pid),
    /// Running processes, with the threads and children that they start from now on.
    Processes(Processes),
    /// Running threads, and nothing that they start.
    Threads(Vec<Tid>),
    /// All that runs on these CPUs.
    Cpus(Vec<u32>),
    /// Every process.
    System,
    /// The processes of a cgroup and of those below it.
    Cgroup(Cgroup),
}

/// The running processes that the user named.
#[derive(Debug)]
pub struct Processes {
    named: Vec<Process>,
    /// The descendants that were running when we first looked, if the user wants them too.
    descendants: Option<Vec<Process>>,
}

impl Processes {
    /// Collects the processes. `named` may hold one twice, as two thread ids can lead to one process.
    pub fn new(mut named: Vec<Process>, with_descendants: bool) -> Self {
        named.sort_by_key(Process::pid);
        named.dedup_by_key(|process| process.pid());
        let mut processes = Self { named, descendants: None };
        if with_descendants {
            let pids = descendants_of(&processes.named()).into_iter();
            processes.descendants =
                Some(pids.filter_map(|pid| Process::find(pid.main_thread())).collect());
        }
        processes
    }

    fn named(&self) -> Vec<Pid> {
        self.named.iter().map(Process::pid).collect()
    }

    /// The processes whose end is the end of the target.
    pub fn awaited(&self) -> impl Iterator<Item = &Process> {
        self.named.iter().chain(self.descendants.iter().flatten())
    }
}

impl Target {
    /// Whether the target's events go on whole CPUs, and not on threads.
    pub fn is_on_cpus(&self) -> bool {
        self.scope_on_cpus().is_some()
    }

    /// The target's only scope, if that is on whole CPUs.
    pub fn scope_on_cpus(&self) -> Option<Scope<'_>> {
        match self {
            Self::Cpus(_) | Self::System => Some(Scope::WHOLE_CPUS),
            Self::Cgroup(cgroup) => Some(Scope::on_cpus(Tasks::Cgroup(cgroup.as_fd()))),
            Self::Command(_) | Self::Processes(_) | Self::Threads(_) => None,
        }
    }

    /// The CPUs to open the target's events on.
    pub fn cpus(&self) -> Result<Vec<u32>, OpenError> {
        let cpus = match self {
            Self::Cpus(chosen) => Ok(chosen.clone()),
            // An event on a thread can wait on a CPU that is offline, and for one thread that costs little.
            Self::Command(_) => cpus::present(),
            _ => cpus::online(),
        };
        cpus.map_err(|cause| OpenError::System("list the CPUs", cause))
    }

    /// The processes that the user named, by a command or by their ids.
    pub fn named(&self) -> Vec<Pid> {
        match self {
            Self::Command(pid) => vec![*pid],
            Self::Processes(processes) => processes.named(),
            _ => Vec::new(),
        }
    }

    /// The target's running processes. Children that only inherit its events are not listed.
    pub fn running(&self) -> Vec<Pid> {
        match self {
            Self::Command(_) | Self::Threads(_) => Vec::new(),
            Self::Processes(processes) => {
                let mut pids = processes.named();
                if processes.descendants.is_some() {
                    pids.extend(descendants_of(&pids));
                }
                pids
            }
            Self::Cpus(_) | Self::System => Process::all().unwrap_or_default(),
            Self::Cgroup(cgroup) => cgroup.processes(),
        }
    }

    /// The descendants that the target leaves out, because they were there before us.
    pub fn bystanders(&self) -> Bystanders {
        match self {
            Self::Processes(processes) if processes.descendants.is_none() => {
                Bystanders::watch(descendants_of(&processes.named()))
            }
            _ => Bystanders::default(),
        }
    }

    /// Calls `open` for each of the target's scopes.
    pub fn for_each_scope(
        &self,
        mut open: impl FnMut(Scope<'_>) -> Result<(), Failure>,
    ) -> Result<Attached, OpenError> {
        let Some(scope) = self.scope_on_cpus() else { return self.for_each_thread(open) };
        open(scope).map_err(|failure| match self {
            // The events themselves have opened in a trial, so it is the cgroup that is not found.
            Self::Cgroup(cgroup) if failure.cause == Errno::ENOENT => {
                OpenError::NoController(cgroup.path().into())
            }
            _ => failure.explain(scope.need),
        })?;
        Ok(Attached { processes: self.running(), ..Attached::default() })
    }

    /// Like [`Self::for_each_scope`], but on threads even for a cgroup.
    pub fn for_each_thread(
        &self,
        mut open: impl FnMut(Scope<'_>) -> Result<(), Failure>,
    ) -> Result<Attached, OpenError> {
        let scopes = match self {
            Self::Command(pid) => vec![Scope::command(*pid)],
            Self::Threads(threads) => threads.iter().map(|&tid| Scope::lone_thread(tid)).collect(),
            _ => return attach(&self.named(), || self.running(), open),
        };
        for scope in scopes {
            open(scope).map_err(|failure| failure.explain(scope.need))?;
        }
        Ok(Attached::default())
    }
}

fn listed(numbers: &[impl ToString]) -> String {
    Vec::from_iter(numbers.iter().map(ToString::to_string)).join(",")
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Processes(Processes { descendants: Some(_), .. }) => {
                write!(formatter, "pid {} with descendants", listed(&self.named()))
            }
            Self::Command(_) | Self::Processes(_) => {
                write!(formatter, "pid {}", listed(&self.named()))
            }
            Self::Threads(threads) => write!(formatter, "thread {}", listed(threads)),
            Self::Cpus(cpus) => write!(formatter, "CPU {}", listed(cpus)),
            Self::System => formatter.write_str("the whole system"),
            Self::Cgroup(cgroup) => write!(formatter, "cgroup {}", cgroup.path().display()),
        }
    }
}
