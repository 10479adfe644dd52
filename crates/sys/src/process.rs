//! A handle on a process, and what `/proc` says of it.

use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::time::Duration;
use std::{fs, io};

use nix::libc;
use nix::sys::signal::{Signal, kill};
use operf_units::{Pid, Tid};

use crate::wait_until_readable;

/// Our own pid namespace.
pub const PID_NAMESPACE: &str = "/proc/self/ns/pid";
/// The inode of the first pid namespace, which the kernel fixes.
pub const INITIAL_PID_NAMESPACE: u64 = 0xEFFF_FFFC;

/// A process that existed when the handle was made.
#[derive(Debug)]
pub struct Process {
    pid: Pid,
    /// Missing before Linux 5.3, and under some seccomp filters.
    pidfd: Option<OwnedFd>,
}

/// The value of a line in `/proc/WHO/status`.
pub fn status_field(who: impl std::fmt::Display, field: &str) -> io::Result<String> {
    let status = fs::read(format!("/proc/{who}/status"))?;
    let status = String::from_utf8_lossy(&status);
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
    value.map(|value| value.trim().to_owned()).ok_or(io::ErrorKind::InvalidData.into())
}

/// The entries of a folder in `/proc` whose names are numbers.
fn numbered_entries<T>(folder: &str, id: fn(u32) -> T) -> io::Result<Vec<T>> {
    let entries = fs::read_dir(folder)?.flatten();
    Ok(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).map(id).collect())
}

impl Process {
    pub(crate) fn child(pid: Pid) -> Self {
        // SAFETY: the call takes no pointers.
        let descriptor = unsafe { libc::syscall(libc::SYS_pidfd_open, pid.0, 0) };
        // SAFETY: the kernel has just made this descriptor, so nothing else owns it.
        let pidfd = (descriptor >= 0).then(|| unsafe { OwnedFd::from_raw_fd(descriptor as i32) });
        Self { pid, pidfd }
    }

    /// The running process that a thread belongs to.
    pub fn find(tid: Tid) -> Option<Self> {
        let process = Self::child(Pid(status_field(tid, "Tgid").ok()?.parse().ok()?));
        (!process.has_ended()).then_some(process)
    }

    /// The ids of all the processes that we can see.
    pub fn all() -> io::Result<Vec<Pid>> {
        numbered_entries("/proc", Pid)
    }

    /// The ids of the threads that process `pid` has now; none if it has gone.
    pub fn threads_of(pid: Pid) -> Vec<Tid> {
        numbered_entries(&format!("/proc/{pid}/task"), Tid).unwrap_or_default()
    }

    /// The process's id.
    pub fn pid(&self) -> Pid {
        self.pid
    }

    /// A descriptor that becomes readable when the process ends. Without one, poll [`Self::has_ended`].
    pub fn pidfd(&self) -> Option<BorrowedFd<'_>> {
        self.pidfd.as_ref().map(AsFd::as_fd)
    }

    /// Whether the process's last thread has exited.
    pub fn has_ended(&self) -> bool {
        if let Some(pidfd) = self.pidfd() {
            return wait_until_readable([pidfd], Duration::ZERO) == Ok(true);
        }
        Self::thread_has_ended(self.pid.main_thread()) && Self::threads_of(self.pid).len() <= 1
    }

    /// Whether a thread has exited. A first thread stays in `/proc` until the rest of its process does.
    pub fn thread_has_ended(tid: Tid) -> bool {
        status_field(tid, "State").map_or(true, |state| state.starts_with(['Z', 'X']))
    }

    /// The CPU on which a thread is running or waits to, unless it is asleep.
    pub fn cpu_if_running(tid: Tid) -> Option<usize> {
        let line = fs::read(format!("/proc/{tid}/task/{tid}/stat")).ok()?;
        // The thread's name may hold anything. The state is field 3, and the CPU is field 39.
        let after_name = str::from_utf8(line.rsplit(|&byte| byte == b')').next()?).ok()?;
        after_name.strip_prefix(" R ")?.split(' ').nth(35)?.parse().ok()
    }

    /// Whether the process has set `signal` to be ignored.
    pub(crate) fn ignores(&self, signal: Signal) -> bool {
        self.lists(signal, "SigIgn")
    }

    /// Whether the process has a handler for `signal`.
    pub fn catches(&self, signal: Signal) -> bool {
        self.lists(signal, "SigCgt")
    }

    /// Whether `signal` is in one of the masks in `/proc/PID/status`.
    fn lists(&self, signal: Signal, field: &str) -> bool {
        let mask = status_field(self.pid, field).unwrap_or_default();
        u128::from_str_radix(&mask, 16).is_ok_and(|mask| mask >> (signal as u32 - 1) & 1 == 1)
    }

    /// Sends the process a signal.
    pub fn signal(&self, signal: Signal) -> io::Result<()> {
        Ok(kill(nix::unistd::Pid::from_raw(self.pid.0 as i32), signal)?)
    }
}
