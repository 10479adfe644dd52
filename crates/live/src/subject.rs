//! Finds what the flags ask to profile.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use anyhow::bail;
use operf_events::Catalog;
use operf_kernel::Target;
use operf_profile::{Machine, Name, Outcome, Run, RunState};
use operf_sys::cgroup::Cgroup;
use operf_sys::{CommandLine, WaitingChild};

use crate::{ProcessFlags, find_processes};

/// The flags that say what to profile.
pub struct Choice {
    /// The command; it has no words if none was given.
    pub command: CommandLine,
    /// `--pid` and `--children`.
    pub processes: ProcessFlags,
    /// `--cgroup`.
    pub cgroup: Option<PathBuf>,
    /// `--system-wide`.
    pub system_wide: bool,
}

/// What is profiled.
pub struct Subject {
    /// What to open events on.
    pub target: Target,
    /// What reports call the target.
    description: Name,
}

impl Choice {
    /// The name of the one flag that was given. The error for none or several shows `example`.
    pub fn only(&self, example: &str) -> anyhow::Result<&'static str> {
        let modes = [
            ("a command", !self.command.words.is_empty()),
            ("--pid", self.processes.is_given()),
            ("--cgroup", self.cgroup.is_some()),
            ("--system-wide", self.system_wide),
        ];
        let chosen: Vec<_> =
            modes.into_iter().filter_map(|(mode, is_chosen)| is_chosen.then_some(mode)).collect();
        let hint = format!(
            "hint: give exactly one of a command, --pid, --cgroup and --system-wide, as in `{example}`"
        );
        match chosen[..] {
            [only] => Ok(only),
            [] => bail!("there is nothing to profile\n{hint}"),
            _ => bail!("{} cannot be profiled together\n{hint}", chosen.join(" and ")),
        }
    }

    /// The subject, and for a command the child that waits to run it.
    pub fn find(&self) -> anyhow::Result<(Subject, Option<WaitingChild>)> {
        let target = if self.processes.is_given() {
            find_processes(&self.processes.pid, self.processes.children)?
        } else if let Some(path) = &self.cgroup {
            Target::Cgroup(Cgroup::open(path)?)
        } else if self.system_wide {
            Target::System
        } else {
            let waiting = self.command.prepare()?;
            let description = self.command.words.join(" ".as_ref()).as_bytes().into();
            let subject = Subject { target: Target::Command(waiting.pid()), description };
            return Ok((subject, Some(waiting)));
        };
        Ok((Subject { description: target.to_string().into(), target }, None))
    }
}

impl Subject {
    /// Describes a run that begins now, on this machine.
    pub fn begin_run(&self, catalog: &Catalog) -> Run {
        let target = self.description.clone();
        let system = nix::sys::utsname::uname().ok();
        let text = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().into_owned()
        };
        let machine = Machine {
            host: text(system.as_ref().map(|system| system.nodename())),
            kernel: text(system.as_ref().map(|system| system.release())),
            cpu_type: catalog.oprofile_type().name,
            cpu_name: catalog.model_name(),
            cpu_mhz: catalog.megahertz(),
        };
        let started = UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
        let outcome = Outcome { state: RunState::Live, ..Outcome::default() };
        Run { machine, target, started, outcome, ..Run::default() }
    }
}
