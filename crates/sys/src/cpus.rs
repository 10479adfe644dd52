//! Which CPUs there are.

use std::io;
use std::os::unix::fs::MetadataExt;

/// A list with a CPU beyond this is refused. Linux's own limit is 8,192.
const MOST_CPUS: u32 = 1 << 16;

/// Reads the kernel's notation for a set of CPUs, such as `0,2-3`. The result is sorted.
pub fn parse_list(text: &str) -> Option<Vec<u32>> {
    let mut cpus = std::collections::BTreeSet::new();
    for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        if first > last || last >= MOST_CPUS {
            return None;
        }
        cpus.extend(first..=last);
    }
    Some(cpus.into_iter().collect())
}

/// The CPUs that are online now.
pub fn online() -> io::Result<Vec<u32>> {
    listed_as("online")
}

/// The online CPUs, each with a number that changes when it has been offline, however briefly.
pub fn incarnations() -> io::Result<Vec<(u32, u64)>> {
    // The kernel makes this folder anew, with a new inode, each time that the CPU comes online.
    let folder = |cpu| std::fs::metadata(format!("/sys/devices/system/cpu/cpu{cpu}/topology"));
    Ok(online()?.into_iter().map(|cpu| (cpu, folder(cpu).map_or(0, |found| found.ino()))).collect())
}

/// The CPUs that are there, online or not.
pub fn present() -> io::Result<Vec<u32>> {
    listed_as("present")
}

fn listed_as(state: &str) -> io::Result<Vec<u32>> {
    let list = std::fs::read_to_string(format!("/sys/devices/system/cpu/{state}"))?;
    parse_list(&list).ok_or(io::ErrorKind::InvalidData.into())
}

#[cfg(test)]
mod tests {
    use super::parse_list;

    #[test]
    fn lists_hold_numbers_and_ranges() {
        assert_eq!(parse_list("4,0-2\n"), Some(vec![0, 1, 2, 4]));
        assert_eq!(parse_list("\n"), Some(vec![]));
        for bad in ["3-1", "a", "1-", "0-4000000000"] {
            assert_eq!(parse_list(bad), None, "{bad}");
        }
    }
}
