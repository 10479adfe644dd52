//! Finds what the flags ask to profile.

use std::os::unix::ffi::OsStrExt;

use anyhow::Context;
use operf_capture::Target;
use operf_profile::Name;
use operf_sys::cgroup::Cgroup;
use operf_sys::{Process, WaitingChild};

use crate::flags::Flags;

pub enum Subject {
    Command(u32),
    Process(Process),
    Cgroup(Cgroup),
    System,
}

impl Subject {
    /// The subject, and for a command the child that waits to run it.
    pub fn find(flags: &Flags) -> anyhow::Result<(Self, Option<WaitingChild>)> {
        let subject = if let Some(pid) = flags.pid {
            let missing = || {
                format!("there is no running process {pid}\nhint: `ps` or `pgrep` shows the ids")
            };
            Self::Process(Process::find(pid).with_context(missing)?)
        } else if let Some(path) = &flags.cgroup {
            Self::Cgroup(Cgroup::open(path)?)
        } else if flags.system_wide {
            Self::System
        } else {
            let waiting = flags.command_line().prepare()?;
            return Ok((Self::Command(waiting.pid()), Some(waiting)));
        };
        Ok((subject, None))
    }

    pub fn target(&self) -> Target<'_> {
        match self {
            Self::Command(pid) => Target::Command(*pid),
            Self::Process(process) => Target::Process(process.pid()),
            Self::Cgroup(cgroup) => Target::Cgroup(cgroup),
            Self::System => Target::System,
        }
    }

    /// What the profile says was recorded.
    pub fn description(&self, flags: &Flags) -> Name {
        match self {
            Self::Command(_) => flags.command.join(" ".as_ref()).as_bytes().into(),
            _ => self.target().to_string().into(),
        }
    }
}
