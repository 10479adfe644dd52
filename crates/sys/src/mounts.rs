//! Finds file systems in the mount table.

use std::ffi::{CStr, OsString};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use nix::errno::Errno;
use nix::libc;

/// A line of `/proc/self/mounts`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mount {
    /// Where the file system is mounted.
    pub point: PathBuf,
    /// The mount's options, such as a cgroup's controllers.
    pub options: Vec<String>,
}

/// The mounts of one type of file system, such as `tracefs`.
pub fn of_type(file_system: &str) -> Vec<Mount> {
    let table = std::fs::read("/proc/self/mounts").unwrap_or_default();
    table.split(|&byte| byte == b'\n').filter_map(|line| parse(line, file_system)).collect()
}

/// Mounts a file system outside any mount table, and returns its root. The mount ends with the
/// descriptor.
pub fn detached(file_system: &CStr) -> io::Result<OwnedFd> {
    /// Both `FSOPEN_CLOEXEC` and `FSMOUNT_CLOEXEC`.
    const CLOSE_ON_EXEC: libc::c_uint = 1;
    /// `FSCONFIG_CMD_CREATE`.
    const CREATE: libc::c_uint = 6;
    let own = |result: libc::c_long| {
        // SAFETY: the kernel has just made this descriptor, so nothing else owns it.
        Errno::result(result).map(|descriptor| unsafe { OwnedFd::from_raw_fd(descriptor as i32) })
    };
    // SAFETY: the name is a C string that outlives the call.
    let context =
        own(unsafe { libc::syscall(libc::SYS_fsopen, file_system.as_ptr(), CLOSE_ON_EXEC) })?;
    let context = context.as_raw_fd();
    let none = std::ptr::null::<u8>();
    // SAFETY: this command takes no key and no value.
    Errno::result(unsafe { libc::syscall(libc::SYS_fsconfig, context, CREATE, none, none, 0) })?;
    // SAFETY: the call takes no pointers.
    Ok(own(unsafe { libc::syscall(libc::SYS_fsmount, context, CLOSE_ON_EXEC, 0) })?)
}

fn parse(line: &[u8], file_system: &str) -> Option<Mount> {
    let mut fields = line.split(|&byte| byte == b' ').skip(1);
    let point = fields.next()?;
    let kind = fields.next()?;
    let options = fields.next()?;
    (kind == file_system.as_bytes()).then(|| Mount {
        point: unescape(point),
        options: String::from_utf8_lossy(options).split(',').map(str::to_owned).collect(),
    })
}

/// Decodes a path in a mount table, where the kernel writes spaces, tabs, newlines and backslashes
/// as a backslash and three octal digits.
pub fn unescape(field: &[u8]) -> PathBuf {
    let mut parts = field.split(|&byte| byte == b'\\');
    let mut bytes = parts.next().unwrap_or_default().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
        bytes.push(digits.iter().fold(0, |value, digit| value << 3 | digit & 7));
        bytes.extend(rest);
    }
    OsString::from_vec(bytes).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mount_point_may_hold_spaces() {
        let line = br"none /my\040groups cgroup rw,perf_event 0 0";
        let mount = parse(line, "cgroup").unwrap();
        assert_eq!(mount.point, PathBuf::from("/my groups"));
        assert_eq!(mount.options, ["rw", "perf_event"]);
        assert_eq!(parse(line, "cgroup2"), None);
    }
}
