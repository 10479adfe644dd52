//! Works out why the kernel refused an event, and what would change its mind.

use std::fmt;

use nix::errno::Errno;
use operf_sys::limits::kernel_setting;
use operf_sys::status_field;
use operf_units::Pid;

const CAP_SYS_ADMIN: u32 = 21;
const CAP_PERFMON: u32 = 38;

/// The permission that opening an event takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// User-mode events of our own processes.
    UserMode,
    /// Kernel-mode events of our own processes.
    KernelMode,
    /// Events of everything on a CPU, or of a cgroup.
    WholeCpu,
    /// Events of both threads of a core.
    SiblingThread,
    /// Events of this process, which we did not start.
    Attach(Pid),
}

impl Need {
    /// The highest `perf_event_paranoid` that grants this permission without a capability.
    pub(crate) fn paranoid_limit(self) -> i32 {
        match self {
            Self::UserMode | Self::Attach(_) => 2,
            Self::KernelMode => 1,
            Self::WholeCpu | Self::SiblingThread => 0,
        }
    }
}

/// The facts that decide what this process may open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Privileges {
    /// `kernel.perf_event_paranoid`; missing if the kernel has no perf events.
    paranoid: Option<i32>,
    /// Whether we have `CAP_PERFMON` or `CAP_SYS_ADMIN` where it counts: outside any user namespace.
    capable: bool,
    /// Whether we have `CAP_SYS_ADMIN` there.
    is_admin: bool,
    /// Whether even a user-mode event on ourselves opens.
    opens_anything: bool,
    /// Whether a seccomp filter judges our system calls.
    filtered: bool,
}

/// The cause of a refusal. It displays as the cause, then a line with the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The sysctl is above what `Need` allows.
    Paranoid(i32, Need),
    /// The sysctl has a level above 2, which Debian and Ubuntu add to shut out all but root.
    ShutOut(i32, Need),
    /// A seccomp filter blocks the system call.
    Seccomp,
    /// The process belongs to someone else.
    NotOurs(Pid),
    /// The kernel was built without perf events.
    NoSupport,
    /// None of the usual causes applies.
    Policy,
}

impl Privileges {
    /// Reads this process's privileges from `/proc`.
    pub fn current(opens_anything: bool) -> Self {
        let effective = status_field("self", "CapEff").unwrap_or_default();
        let effective = u64::from_str_radix(&effective, 16).unwrap_or(0);
        let id_map = std::fs::read_to_string("/proc/self/uid_map");
        let in_namespace =
            id_map.is_ok_and(|map| !map.split_whitespace().eq(["0", "0", "4294967295"]));
        let has = |capability: u32| effective >> capability & 1 == 1 && !in_namespace;
        Self {
            paranoid: kernel_setting("perf_event_paranoid"),
            capable: has(CAP_PERFMON) || has(CAP_SYS_ADMIN),
            is_admin: has(CAP_SYS_ADMIN),
            opens_anything,
            filtered: status_field("self", "Seccomp").is_ok_and(|mode| mode != "0"),
        }
    }

    /// Explains an error from `perf_event_open`, if it is a refusal and not some other failure.
    pub fn explain(&self, error: Errno, need: Need) -> Option<Refusal> {
        // Without a distribution's patch, the levels above 2 are the same as 2.
        let forbids = |level: i32| level.min(2) > need.paranoid_limit() && !self.capable;
        let too_paranoid = self.paranoid.filter(|&level| forbids(level));
        let shutting_level =
            self.paranoid.filter(|&level| level > 2 && !self.opens_anything && !self.is_admin);
        if let (Errno::EACCES, Some(level)) = (error, shutting_level) {
            return Some(Refusal::ShutOut(level, need));
        }
        Some(match (error, too_paranoid, need) {
            // The kernel's own checks answer EACCES; container runtimes answer with one of these.
            (Errno::EPERM | Errno::ENOSYS, ..) if self.filtered => Refusal::Seccomp,
            (Errno::ENOSYS, ..) => Refusal::NoSupport,
            (Errno::EACCES | Errno::EPERM, Some(level), _) => Refusal::Paranoid(level, need),
            (Errno::EACCES, None, Need::Attach(pid)) if !self.capable => Refusal::NotOurs(pid),
            (Errno::EACCES, ..) if self.filtered => Refusal::Seccomp,
            (Errno::EACCES | Errno::EPERM, ..) => Refusal::Policy,
            _ => return None,
        })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Paranoid(level, need) => {
                write!(
                    formatter,
                    "kernel.perf_event_paranoid is {level} and this process lacks CAP_PERFMON\n\
                     hint: run as root or with CAP_PERFMON, or run \
                     `sysctl kernel.perf_event_paranoid={}` on the host",
                    need.paranoid_limit()
                )
            }
            Self::ShutOut(level, need) => {
                write!(
                    formatter,
                    "kernel.perf_event_paranoid is {level}, at which this kernel asks for CAP_SYS_ADMIN; \
                     CAP_PERFMON is not enough\n\
                     hint: run as root, or run `sysctl kernel.perf_event_paranoid={}` on the host",
                    need.paranoid_limit()
                )
            }
            Self::Seccomp => formatter.write_str(
                "a seccomp filter blocks perf_event_open, as containers do by default\n\
                 hint: start the container with `--cap-add PERFMON` or \
                 `--security-opt seccomp=unconfined`, or profile it from the host with --cgroup",
            ),
            Self::NotOurs(pid) => write!(
                formatter,
                "process {pid} belongs to another user or is not dumpable, and this one lacks CAP_PERFMON\n\
                 hint: run as that user or as root"
            ),
            Self::NoSupport => formatter.write_str(
                "this kernel or sandbox has no perf_event_open\n\
                 hint: use a kernel built with CONFIG_PERF_EVENTS",
            ),
            Self::Policy => formatter.write_str(
                "permission was denied, though kernel.perf_event_paranoid and our capabilities allow it\n\
                 hint: look for an SELinux, AppArmor or lockdown denial in the kernel's log",
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORDINARY: Privileges = Privileges {
        paranoid: Some(2),
        capable: false,
        is_admin: false,
        opens_anything: true,
        filtered: false,
    };

    #[test]
    fn each_refusal_gets_its_own_cause() {
        let container = Privileges { filtered: true, ..ORDINARY };
        let root = Privileges { capable: true, is_admin: true, ..ORDINARY };
        let upstream = Privileges { paranoid: Some(3), ..ORDINARY };
        let debian = Privileges { opens_anything: false, ..upstream };
        let debian_with_perfmon = Privileges { capable: true, ..debian };
        let cases = [
            (ORDINARY, Errno::EACCES, Need::KernelMode, Refusal::Paranoid(2, Need::KernelMode)),
            (ORDINARY, Errno::EACCES, Need::Attach(Pid(7)), Refusal::NotOurs(Pid(7))),
            (
                debian,
                Errno::EACCES,
                Need::Attach(Pid(7)),
                Refusal::ShutOut(3, Need::Attach(Pid(7))),
            ),
            (
                debian_with_perfmon,
                Errno::EACCES,
                Need::UserMode,
                Refusal::ShutOut(3, Need::UserMode),
            ),
            (upstream, Errno::EACCES, Need::KernelMode, Refusal::Paranoid(3, Need::KernelMode)),
            (upstream, Errno::EACCES, Need::Attach(Pid(7)), Refusal::NotOurs(Pid(7))),
            (container, Errno::EPERM, Need::KernelMode, Refusal::Seccomp),
            (container, Errno::EACCES, Need::WholeCpu, Refusal::Paranoid(2, Need::WholeCpu)),
            (root, Errno::EACCES, Need::WholeCpu, Refusal::Policy),
            (root, Errno::ENOSYS, Need::UserMode, Refusal::NoSupport),
        ];
        for (privileges, error, need, refusal) in cases {
            assert_eq!(privileges.explain(error, need), Some(refusal));
        }
        assert_eq!(root.explain(Errno::ENOENT, Need::UserMode), None);
    }
}
