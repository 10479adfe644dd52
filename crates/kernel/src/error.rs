//! Why events could not be opened.

use std::path::PathBuf;

use nix::errno::Errno;
use operf_units::Pid;

use crate::{Abilities, Need, Refusal};

/// Why events could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// We lack a permission.
    #[error("cannot {}: {refusal}", attempted(*need))]
    Refused {
        /// What we asked for.
        need: Need,
        /// Why we may not have it.
        refusal: Refusal,
    },
    /// The kernel would not open an event for some other reason.
    #[error("cannot open the event {event}: {}\nhint: {}", cause.desc(), open_hint(*cause))]
    Open {
        /// The event's name.
        event: String,
        /// What the kernel said.
        cause: Errno,
    },
    /// The kernel takes an event by itself, but not in its group.
    #[error(
        "cannot add {0} to its group: the CPU has too few counters to count them all at once\n\
         hint: split the group, or leave the braces out to let the events take turns"
    )]
    GroupTooLarge(String),
    /// The kernel takes an event on whole CPUs, but not on threads.
    #[error(
        "cannot open the event {0} on a process: this kernel takes precise samples only on whole CPUs\n\
         hint: use --system-wide or --cgroup, or leave out the :p"
    )]
    OnlyOnWholeCpus(String),
    /// The kernel keeps no events for this cgroup.
    #[error(
        "cannot open events in the cgroup {}: it lacks the perf_event controller\n\
         hint: enabling any controller brings it, as in `echo +pids > /sys/fs/cgroup/cgroup.subtree_control`",
        .0.display()
    )]
    NoController(PathBuf),
    /// There are not enough descriptors for an event on each thread and CPU.
    #[error(
        "{threads} threads on {cpus} CPUs need more descriptors than the open-file limit of {limit}\n\
         hint: raise the hard limit (`ulimit -Hn`), or run as root or with CAP_PERFMON, which needs only a few"
    )]
    OpenFileLimit {
        /// How many threads the target has.
        threads: usize,
        /// How many CPUs there are.
        cpus: usize,
        /// `RLIMIT_NOFILE`.
        limit: u64,
    },
    /// Not even the smallest rings could be mapped.
    #[error(
        "cannot lock memory for the sample buffers: {}\n\
         hint: end your other profilers, or raise `ulimit -l` or kernel.perf_event_mlock_kb",
        .0.desc()
    )]
    LockedMemory(Errno),
    /// The process ended before we could attach.
    #[error("process {0} has ended\nhint: give the id of a running process")]
    Gone(Pid),
    /// Something else about the system could not be read or set.
    #[error("cannot {0}: {1}\nhint: check that /proc and /sys are mounted")]
    System(&'static str, std::io::Error),
}

/// What we were trying to do, in the words that follow "cannot".
fn attempted(need: Need) -> String {
    match need {
        Need::UserMode => "profile at all".into(),
        Need::KernelMode => {
            "profile the kernel, as the event asks (NAME:COUNT:0:0:1 leaves it out)".into()
        }
        Need::WholeCpu => "profile the whole system or a cgroup".into(),
        Need::SiblingThread => {
            "count an event of both threads of a core, which shows what others run".into()
        }
        Need::Attach(pid) => format!("attach to process {pid}"),
    }
}

fn open_hint(cause: Errno) -> &'static str {
    match cause {
        Errno::EMFILE => "raise the open-file limit (`ulimit -Hn`)",
        Errno::EBUSY => "another program holds the counters for itself; end it, or use CPU_CLOCK",
        _ => "`ophelp` marks the events that work here",
    }
}

/// An event that the kernel would not open.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The event's name.
    pub event: String,
    /// What the kernel said.
    pub cause: Errno,
    /// The permissions that the event takes, wherever it is opened.
    pub needs: Vec<Need>,
    /// Whether it was to join others in a group.
    pub joins_group: bool,
}

/// The failure of a dummy event, which needs no permission of its own.
impl From<Errno> for Failure {
    fn from(cause: Errno) -> Self {
        Self { event: "dummy".into(), cause, needs: Vec::new(), joins_group: false }
    }
}

impl Failure {
    /// Finds the cause, given the permission that the event's scope takes.
    pub fn explain(self, of_scope: Need) -> OpenError {
        let Self { event, cause, needs, joins_group } = self;
        let refusal = |need| Some((need, Abilities::get().explain(cause, need)?));
        let mut refusals = Vec::from_iter([of_scope].into_iter().chain(needs).filter_map(refusal));
        // The remedy for the strictest need is one for the others too.
        refusals.sort_by_key(|(need, _)| need.paranoid_limit());
        let specific = refusals.iter().find(|(_, refusal)| *refusal != Refusal::Policy);
        match (specific.or(refusals.first()), cause, of_scope) {
            (Some(&(need, refusal)), ..) => OpenError::Refused { need, refusal },
            (_, Errno::ESRCH, Need::Attach(pid)) => OpenError::Gone(pid),
            (_, Errno::EINVAL | Errno::ENOSPC, _) if joins_group => OpenError::GroupTooLarge(event),
            _ => OpenError::Open { event, cause },
        }
    }
}
