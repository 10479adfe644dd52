//! Why sampling could not start, or could not use BPF.

use nix::errno::Errno;
use operf_kernel::{OpenError, Refusal};
use operf_walker::Unavailable;

/// Why sampling could not start.
#[derive(Debug, thiserror::Error)]
pub enum CaptureError {
    /// The kernel would not open the events.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// We may not see context switches.
    #[error("--wall-clock needs the right to sample the kernel, where threads go to sleep: {0}")]
    WallClockRefused(Refusal),
    /// We may not see futex calls.
    #[error(
        "--locks needs the right to sample the kernel, where threads wait for locks: {0}\nhint: without root it also needs CAP_BPF, or a tracefs that this user may read"
    )]
    LocksRefused(Refusal),
    /// Neither way to follow futex calls is open to us.
    #[error("--locks needs BPF or the tracepoints of the futex call\nBPF is not used: {without_bpf}\nthe tracepoints cannot be used: {why}\nhint: run as root, or with CAP_BPF and CAP_PERFMON; or else, {}", why.alternative())]
    #[allow(missing_docs)]
    NoFutexCalls { without_bpf: String, why: operf_events::Unavailable },
    /// The user insisted on walking stacks in the kernel, and that is not possible.
    #[error("cannot walk stacks in the kernel: {0}\nhint: --unwind=auto copies them instead")]
    CannotWalk(WhyCopied),
    /// The library that reports allocations, or its channel, could not be set up.
    #[error(
        "cannot prepare the command for --heap: {0}\nhint: set TMPDIR to a folder with 10 MB free"
    )]
    CannotPreload(std::io::Error),
    /// Only uprobes could see the allocator, and they cannot be set.
    #[error(
        "--heap needs probes for {0}, and cannot set them: {1}\nhint: run as root; a command that uses the C library's malloc, or a shared one, needs no privilege"
    )]
    CannotProbe(&'static str, ProbesRefused),
    /// The target has no allocator to probe or to interpose on.
    #[error(
        "--heap finds no malloc in {0}: it has been stripped, is no 64-bit program, or keeps a heap of its own, as Go does\nhint: keep its symbols, or use its runtime's heap profiler"
    )]
    NoAllocator(String),
    /// The kernel would refuse this frequency.
    #[error(
        "cannot sample {0} times a second: kernel.perf_event_max_sample_rate is {1}\nhint: choose a lower --frequency"
    )]
    TooFrequent(u64, u64),
}

/// Why the stacks of a recording are copied, and not walked in the kernel.
#[derive(Debug, thiserror::Error)]
pub enum WhyCopied {
    /// The kernel or our rights do not allow the BPF program.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    /// The program cannot run on such an event, or would not see the right registers.
    #[error("{0} is a tracepoint or a precise event")]
    Event(String),
    /// A new thread may have got an event twice, and the program cannot tell the two apart.
    #[error("the target kept starting threads while we attached")]
    Overlap,
}

/// Why an allocator cannot be probed.
#[derive(Debug, thiserror::Error)]
pub enum ProbesRefused {
    /// The BPF programs cannot be loaded.
    #[error(transparent)]
    Programs(#[from] Unavailable),
    /// The kernel was built without uprobes.
    #[error("this kernel has no uprobes")]
    Unsupported,
    /// The kernel would not set a uprobe.
    #[error("the kernel refuses a probe: {}", .0.desc())]
    Probe(#[from] Errno),
}
