//! CPU time, as the scheduler accounts for it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::time::Duration;

use nix::time::{ClockId, clock_getres};
use nix::unistd::{SysconfVar, sysconf};
use operf_units::Pid;

/// What `/proc/PID/stat` says of a process.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// The process's parent.
    pub parent: Pid,
    /// When the process started, on our own boot clock. This tells it from a later one with its id.
    pub started: Duration,
    /// The CPU time of the process, and of the children that it has waited for.
    pub cpu_time: Duration,
}

fn from_clock_ticks(ticks: u64) -> Duration {
    let per_second = sysconf(SysconfVar::CLK_TCK).ok().flatten().unwrap_or(100);
    Duration::from_secs(ticks) / per_second as u32
}

impl Usage {
    /// `None` if the process has gone.
    pub fn of(pid: Pid) -> Option<Self> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The second field is a name, which may hold anything.
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let fields = Vec::from_iter(str::from_utf8(after_name).ok()?.split_whitespace());
        // These are the fields' numbers in proc_pid_stat(5).
        const FIRST_AFTER_NAME: usize = 3;
        const PPID: usize = 4;
        const UTIME: usize = 14;
        const CSTIME: usize = 17;
        const STARTTIME: usize = 22;
        let field = |number: usize| fields.get(number - FIRST_AFTER_NAME)?.parse::<u64>().ok();
        Some(Self {
            parent: Pid(field(PPID)? as u32),
            started: from_clock_ticks(field(STARTTIME)?),
            cpu_time: from_clock_ticks((UTIME..=CSTIME).map(field).sum::<Option<u64>>()?),
        })
    }
}

/// The ticks that all CPUs have spent in each state since boot, in the order of proc_stat(5).
fn ticks_of_all_cpus() -> Option<Vec<u64>> {
    let line = BufReader::new(File::open("/proc/stat").ok()?).lines().next()?.ok()?;
    Some(line.split_whitespace().filter_map(|field| field.parse().ok()).collect())
}

/// For how long a hypervisor has kept the CPUs from running since boot, added up.
pub fn stolen_time_of_all_cpus() -> Option<Duration> {
    const STOLEN: usize = 7;
    ticks_of_all_cpus()?.get(STOLEN).copied().map(from_clock_ticks)
}

/// For how long the CPUs have not been idle since boot, added up.
pub fn busy_time_of_all_cpus() -> Option<Duration> {
    let [user, nice, system, _idle, _waiting, interrupts, soft_interrupts, ..] =
        ticks_of_all_cpus()?[..]
    else {
        return None;
    };
    Some(from_clock_ticks(user + nice + system + interrupts + soft_interrupts))
}

/// The time between the scheduler's ticks, at which the coarse clocks advance.
pub fn scheduler_tick() -> Duration {
    clock_getres(ClockId::CLOCK_MONOTONIC_COARSE).map_or(Duration::from_millis(10), Duration::from)
}
