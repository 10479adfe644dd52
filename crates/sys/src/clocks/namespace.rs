//! How far a time namespace's monotonic clock is from the host's; see time_namespaces(7).

use std::fs;
use std::os::unix::fs::MetadataExt;

use operf_units::{Pid, Timestamp};

use crate::Process;

pub const NANOSECONDS_PER_SECOND: i128 = 1_000_000_000;

/// The inode of the host's time namespace, which the kernel fixes.
const INITIAL_NAMESPACE: u64 = 0xEFFF_FFFA;

/// The nanoseconds by which a namespace is ahead of the host, however deeply it is nested.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offset(i128);

fn folder_of(pid: Pid) -> String {
    // `/proc` may belong to another pid namespace, in which our id is somebody else's.
    if pid == Pid::own() { "/proc/self".into() } else { format!("/proc/{pid}") }
}

fn namespace(pid: Pid, link: &str) -> Option<u64> {
    Some(fs::metadata(format!("{}/ns/{link}", folder_of(pid))).ok()?.ino())
}

/// Converts nanoseconds since the host's boot. An earlier moment becomes the earliest timestamp.
pub fn timestamp(nanoseconds: i128) -> Timestamp {
    Timestamp(nanoseconds.clamp(0, u64::MAX.into()) as u64)
}

impl Offset {
    /// The offset of a process's namespace; `None` if the process has gone, or cannot be seen.
    ///
    /// `timens_offsets` describes the namespace for a process's children. After `unshare` that is
    /// not its own, and we need another process whose children would be where it is.
    pub fn of_process(pid: Pid) -> Option<Self> {
        let wanted = namespace(pid, "time")?;
        if wanted == INITIAL_NAMESPACE {
            return Some(Self::default());
        }
        let is_witness = |other| namespace(other, "time_for_children") == Some(wanted);
        // The second look shows that the witness did not unshare while we read.
        let ask = |other| Self::for_children_of(other).filter(|_| is_witness(other));
        let others = std::iter::once_with(|| Process::all().unwrap_or_default()).flatten();
        [pid].into_iter().chain(others).filter(|&other| is_witness(other)).find_map(ask)
    }

    /// The offset of the namespace in which a process's children start.
    pub fn for_children_of(pid: Pid) -> Option<Self> {
        Self::parse(&fs::read_to_string(folder_of(pid) + "/timens_offsets").ok()?)
    }

    fn parse(offsets: &str) -> Option<Self> {
        offsets.lines().find_map(|line| match Vec::from_iter(line.split_whitespace())[..] {
            // Linux 5.6 gives the clock's number. The nanoseconds are never negative.
            ["monotonic" | "1", seconds, nanoseconds] => {
                let seconds = i128::from(seconds.parse::<i64>().ok()?);
                let nanoseconds = i128::from(nanoseconds.parse::<u32>().ok()?);
                Some(Self(seconds * NANOSECONDS_PER_SECOND + nanoseconds))
            }
            _ => None,
        })
    }

    /// Converts what `CLOCK_MONOTONIC` read in the namespace.
    pub fn to_host(self, nanoseconds: i128) -> Timestamp {
        timestamp(nanoseconds - self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_offset_has_positive_nanoseconds() {
        let offset = Offset::parse("monotonic  -3  250000000\nboottime  7  0\n").unwrap();
        assert_eq!(offset.to_host(1_000_000_000), Timestamp(3_750_000_000));
        assert_eq!(Offset::parse("1 2 0\n7 9 0\n"), Some(Offset(2_000_000_000)));
        assert_eq!(Offset::parse("boottime 7 0\n"), None);
    }
}
