//! Why an event that has a name cannot be used on this machine, and what to try instead.

use std::path::PathBuf;

use nix::errno::Errno;

/// Why an event that has a name cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    /// There are no hardware counters at all.
    #[error("this machine has no usable hardware counters (no PMU), as is usual in a VM")]
    NoPmu,
    /// The PMU lacks this event.
    #[error("this CPU does not implement it")]
    NotImplemented,
    /// The kernel would not open the event.
    #[error("the kernel refuses it: {}", .0.desc())]
    Rejected(Errno),
    /// The kernel would drop some of the event's bits.
    #[error("the PMU `{pmu}` {problem}, so another event would be counted")]
    DoesNotFit {
        /// The PMU's name.
        pmu: String,
        /// Which field is missing or too narrow.
        problem: String,
    },
    /// The kernel was built without tracepoints for system calls.
    #[error("this kernel has none for system calls (CONFIG_FTRACE_SYSCALLS)")]
    NoSystemCallTracepoints,
    /// The event is a template, which a table must complete.
    #[error("it counts nothing without an offcore_rsp value")]
    NeedsValue,
    /// The event would read 0 if it were only counted.
    #[error("it counts only while it takes precise samples")]
    OnlySampled,
    /// The event would take no samples.
    #[error("it needs precise samples (PEBS), which this PMU does not offer, as is usual in a VM")]
    NoPreciseSamples,
    /// The event has no counter that could overflow.
    #[error("it is a share of slots, which can be counted but not sampled")]
    OnlyCounted,
    /// There is no top-down analysis in hardware.
    #[error(
        "this CPU does not offer slots and their metrics, as Intel's big cores do since Ice Lake"
    )]
    NoSlots,
    /// Without tracefs, tracepoints cannot be found by name.
    #[error("tracefs is not mounted")]
    TracefsNotMounted,
    /// We may not read the tracefs that is mounted here.
    #[error("this user may not read tracefs at {}", .0.display())]
    TracefsUnreadable(PathBuf),
}

impl Unavailable {
    /// What to try.
    pub fn alternative(&self) -> &'static str {
        match self {
            Self::NoPmu => {
                "use CPU_CLOCK or a software event such as page-faults, or a machine whose PMU is exposed; `ophelp` marks what works here"
            }
            Self::NotImplemented | Self::DoesNotFit { .. } => {
                "`ophelp` marks the events that work here"
            }
            Self::Rejected(_) => {
                "some events need a count of 128 or more, cannot be precise, or can be counted but not sampled; `ophelp` marks the events that work here"
            }
            Self::OnlySampled => "sample it with operf",
            Self::NoPreciseSamples => "use an event of cache misses, such as L1-dcache-load-misses",
            Self::OnlyCounted => "count it with `ocount --topdown`",
            Self::NoSlots => {
                "`ophelp --search=stall` lists the events of stalls that work here; most VMs hide slots"
            }
            Self::NeedsValue => "use one of its named masks, or add one in OPROFILE_EVENTS_DIR",
            Self::NoSystemCallTracepoints => {
                "use a kernel that has them, as those of distributions do"
            }
            Self::TracefsNotMounted => "as root, run `mount -t tracefs nodev /sys/kernel/tracing`",
            Self::TracefsUnreadable(_) => {
                "run as root, or let your group in with `mount -o remount,mode=750,gid=GROUP /sys/kernel/tracing`"
            }
        }
    }
}
