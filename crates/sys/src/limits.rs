//! This process's limits, and the kernel's settings for perf events.

use std::str::FromStr;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::unistd::{SysconfVar, sysconf};

/// The size of a page in bytes.
pub fn page_size() -> usize {
    sysconf(SysconfVar::PAGE_SIZE).ok().flatten().map_or(4096, |size| size as usize)
}

/// Raises the limit on open files as far as any user may, and returns it. The commands that we start
/// keep the old limit.
pub fn raise_open_file_limit() -> u64 {
    let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) else { return 1024 };
    if setrlimit(Resource::RLIMIT_NOFILE, hard, hard).is_ok() { hard as _ } else { soft as _ }
}

/// Raises the limit on open files to `wanted` if we have the privilege, else as far as any user may.
pub fn demand_open_files(wanted: u64) {
    if raise_open_file_limit() < wanted {
        let wanted = wanted as _;
        let _ = setrlimit(Resource::RLIMIT_NOFILE, wanted, wanted);
    }
}

/// The value of the sysctl `kernel.NAME`.
pub fn kernel_setting<T: FromStr>(name: &str) -> Option<T> {
    std::fs::read_to_string(format!("/proc/sys/kernel/{name}")).ok()?.trim().parse().ok()
}
