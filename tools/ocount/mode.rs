//! What is counted in: one of ocount's modes, checked.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use operf_kernel::Target;
use operf_live::{IdList, find_processes};
use operf_profile::Tid;
use operf_sys::cgroup::Cgroup;
use operf_sys::{CommandLine, Process, cpus, find_program};

use crate::flags::Flags;

pub enum Mode {
    /// A command, each run of which is a target of its own.
    Command(CommandLine),
    Running(Target),
}

const MODES: &str =
    "a command, --process-list, --thread-list, --cpu-list, --cgroup or --system-wide";

impl Mode {
    pub fn new(flags: &Flags) -> Result<Self> {
        let is_in_processes = !flags.process_list.is_empty();
        let is_in_threads = !flags.thread_list.is_empty();
        let is_on_listed_cpus = !flags.cpu_list.is_empty();
        let is_in_cgroup = flags.cgroup.is_some();
        let has_command = !flags.command.is_empty();
        let modes = [
            is_in_processes,
            is_in_threads,
            is_on_listed_cpus,
            is_in_cgroup,
            flags.system_wide,
            has_command,
        ];
        match modes.into_iter().filter(|&is_given| is_given).count() {
            0 => bail!("nothing to count in\nhint: give {MODES}"),
            1 => {}
            _ => bail!(
                "more than one thing to count in\nhint: give only one of {MODES}; --duration limits the time"
            ),
        }
        ensure!(
            !flags.separate_cpu || flags.system_wide || is_on_listed_cpus || is_in_cgroup,
            "--separate-cpu does not fit this mode\nhint: use it with --system-wide, --cpu-list or --cgroup"
        );
        ensure!(
            !flags.separate_thread || is_in_processes || is_in_threads,
            "--separate-thread does not fit this mode\nhint: use it with --process-list or --thread-list"
        );
        if has_command {
            return Ok(Self::Command(CommandLine::of(&flags.command)));
        }
        Ok(Self::Running(if is_in_processes {
            find_processes(&flags.process_list, flags.children)?
        } else if is_in_threads {
            Target::Threads(running_threads(&flags.thread_list)?)
        } else if let Some(path) = &flags.cgroup {
            Target::Cgroup(Cgroup::open(path)?)
        } else if flags.system_wide {
            Target::System
        } else {
            let online = cpus::online().context("cannot tell which CPUs are online")?;
            Target::Cpus(chosen_cpus(&flags.cpu_list.join(","), &online)?)
        }))
    }

    /// What follows "Event counts for".
    pub fn subject(&self) -> String {
        match self {
            Self::Command(command) => {
                let word = Path::new(&command.words[0]);
                let program = find_program(word).unwrap_or_else(|| word.into());
                std::path::absolute(&program).unwrap_or(program).display().to_string()
            }
            Self::Running(Target::Processes(_)) => "the specified process(es)".to_owned(),
            Self::Running(Target::Threads(_)) => "the specified thread(s)".to_owned(),
            Self::Running(Target::Cpus(_)) => "the specified CPU(s)".to_owned(),
            Self::Running(cgroup @ Target::Cgroup(_)) => format!("the {cgroup}"),
            Self::Running(target) => target.to_string(),
        }
    }

    /// Whether counters go on CPUs and not on threads.
    pub fn is_on_cpus(&self) -> bool {
        matches!(self, Self::Running(target) if target.is_on_cpus())
    }
}

fn running_threads(lists: &[IdList]) -> Result<Vec<Tid>> {
    let threads = BTreeSet::from_iter(lists.iter().flat_map(|list| &list.0).copied());
    if let Some(tid) = threads.iter().find(|&&tid| Process::find(tid).is_none()) {
        bail!("there is no running thread {tid}\nhint: `ps -eL` lists them");
    }
    Ok(threads.into_iter().collect())
}

fn chosen_cpus(list: &str, online: &[u32]) -> Result<Vec<u32>> {
    let chosen = cpus::parse_list(list).filter(|cpus| !cpus.is_empty());
    let chosen = chosen
        .with_context(|| format!("{list:?} is not a list of CPUs\nhint: write it like 0,2-3"))?;
    if let Some(cpu) = chosen.iter().find(|cpu| !online.contains(cpu)) {
        bail!("CPU {cpu} is not online\nhint: /sys/devices/system/cpu/online lists those that are");
    }
    Ok(chosen)
}
