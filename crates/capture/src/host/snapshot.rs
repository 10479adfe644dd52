//! Reads a running process's threads and mappings.

use std::fs;
use std::os::unix::fs::MetadataExt;

use operf_profile::{Address, FileOffset, Name, Pid, Tid};
use operf_record::{ProcessSnapshot, SnapshotMapping};
use operf_sys::{INITIAL_PID_NAMESPACE, PID_NAMESPACE, Process};
use operf_wire::{Access, FileKey};

/// The words of a line in `/proc/PID/status`.
pub fn status_line(tid: Tid, field: &str) -> Option<Vec<String>> {
    Some(operf_sys::status_field(tid, field).ok()?.split_whitespace().map(str::to_owned).collect())
}

/// Parses a line of `maps`, which reads `START-END PERMS OFFSET MAJOR:MINOR INODE PATH`.
fn parse_line(line: &[u8]) -> Option<SnapshotMapping> {
    let mut fields = line.splitn(6, |&byte| byte == b' ');
    let mut text = || str::from_utf8(fields.next()?).ok();
    let (start, end) = text()?.split_once('-')?;
    let permissions = text()?;
    let offset = text()?;
    let (major, minor) = text()?.split_once(':')?;
    let inode = text()?;
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let file = FileKey::Inode {
        device: (hex(major)? as u32, hex(minor)? as u32),
        inode: inode.parse().ok()?,
    };
    let path = fields.next().unwrap_or_default().trim_ascii_start().into();
    Some(SnapshotMapping {
        addresses: Address(hex(start)?)..Address(hex(end)?),
        offset: FileOffset(hex(offset)?),
        file,
        access: Access {
            is_writable: permissions.contains('w'),
            is_shared: permissions.contains('s'),
        },
        is_executable: permissions.contains('x'),
        path,
    })
}

/// Parses a line of `maps`, if it describes an executable mapping.
fn parse_mapping(line: &[u8]) -> Option<SnapshotMapping> {
    parse_line(line).filter(|mapping| mapping.is_executable)
}

/// The executable mappings in `/proc/WHO/maps`; none if that cannot be read.
pub fn mappings(who: &str) -> Vec<SnapshotMapping> {
    let maps = fs::read(format!("/proc/{who}/maps")).unwrap_or_default();
    maps.split(|&byte| byte == b'\n').filter_map(parse_mapping).collect()
}

/// The mappings of every kind in `/proc/WHO/maps`; none if that cannot be read.
pub fn all_mappings(who: impl std::fmt::Display) -> Vec<SnapshotMapping> {
    let maps = fs::read(format!("/proc/{who}/maps")).unwrap_or_default();
    maps.split(|&byte| byte == b'\n').filter_map(parse_line).collect()
}

/// The mapping of any kind that holds an address, by `/proc/WHO/maps`.
pub fn mapping_at(who: impl std::fmt::Display, address: Address) -> Option<SnapshotMapping> {
    all_mappings(who).into_iter().find(|mapping| mapping.addresses.contains(&address))
}

/// The name in `/proc/WHO/stat`, which reads `ID (NAME) STATE ...`, and the fields after it.
pub fn stat(who: impl std::fmt::Display) -> Option<(Name, String)> {
    let stat = fs::read(format!("/proc/{who}/stat")).ok()?;
    let open = stat.iter().position(|&byte| byte == b'(')?;
    let close = stat.iter().rposition(|&byte| byte == b')')?;
    let fields = str::from_utf8(stat.get(close + 2..)?).ok()?;
    Some((stat.get(open + 1..close)?.into(), fields.to_owned()))
}

/// A thread's name, unless it has exited.
fn live_thread(pid: Pid, tid: Tid) -> Option<(Tid, Name)> {
    let (name, fields) = stat(format_args!("{pid}/task/{tid}"))?;
    (!fields.starts_with(['Z', 'X'])).then_some((tid, name))
}

/// Reads a process's live threads and executable mappings, those of its program first.
pub fn take(pid: Pid) -> Option<ProcessSnapshot> {
    if pid == Pid(0) {
        // The kernel also gives this id to every process that our pid namespace cannot see.
        let sees_all =
            fs::metadata(PID_NAMESPACE).is_ok_and(|found| found.ino() == INITIAL_PID_NAMESPACE);
        let name = if sees_all { "swapper" } else { "[idle or other]" };
        return Some(ProcessSnapshot {
            threads: vec![(Tid(0), name.into())],
            ..ProcessSnapshot::default()
        });
    }
    let threads: Vec<_> =
        Process::threads_of(pid).into_iter().filter_map(|tid| live_thread(pid, tid)).collect();
    // A main thread that has exited shows no mappings, so ask one that lives.
    let &(tid, _) = threads.first()?;
    let mut mappings = mappings(&tid.to_string());
    let program = Name::from(&*fs::read_link(format!("/proc/{tid}/exe")).unwrap_or_default());
    mappings.sort_by_key(|mapping| mapping.path != program);
    Some(ProcessSnapshot { threads, mappings, program })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_spaces_and_odd_bytes() {
        let line = b"7f00-8f00 r-xp 00002000 fe:01 42       /my libs/caf\xe9.so (deleted)";
        let expected = SnapshotMapping {
            addresses: Address(0x7f00)..Address(0x8f00),
            offset: FileOffset(0x2000),
            file: FileKey::Inode { device: (0xfe, 1), inode: 42 },
            access: Access::default(),
            is_executable: true,
            path: b"/my libs/caf\xe9.so (deleted)"[..].into(),
        };
        assert_eq!(parse_mapping(line), Some(expected));
        assert_eq!(
            parse_mapping(b"1000-2000 rwxp 00000000 00:00 0 ").unwrap().path,
            Name::default()
        );
        assert_eq!(parse_mapping(b"1000-2000 rw-p 00000000 00:00 0 [heap]"), None);
    }
}
