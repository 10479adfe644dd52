//! What a recording keeps apart, and how its memory is shared out.

use operf_profile::{RunTime, Slices, Timestamp};

use crate::Architecture;

/// The memory limit unless the user gives one.
pub const DEFAULT_MEMORY_LIMIT: usize = 256 << 20;
/// A report decodes a segment whole, so none is larger than this, however high the limit is.
const LARGEST_SEGMENT: usize = 128 << 20;

/// What to keep apart, and how to unwind.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Keep threads apart.
    pub separate_threads: bool,
    /// Keep CPUs apart.
    pub separate_cpus: bool,
    /// Keep slices of time this long apart.
    pub time_slice_ms: Option<u64>,
    /// Label samples with the command lines of their processes. Those samples wait for calls of
    /// [`Recorder::read_command_lines`](crate::Recorder::read_command_lines).
    pub command_lines: bool,
    /// Keep apart the samples of each cgroup, for [`WorkloadLabels`](crate::WorkloadLabels).
    pub follows_cgroups: bool,
    /// When the run starts.
    pub start_time: Timestamp,
    /// The architecture of the kernel. Without one nothing is unwound, and a stack is the call
    /// chain that the kernel recorded.
    pub architecture: Option<Architecture>,
    /// Take code that has neither unwind rules nor symbols to keep frame pointers.
    pub trust_frame_pointers: bool,
    /// Put the functions of Python, Java and Node in place of the frames of their runtimes.
    pub reads_runtimes: bool,
    /// The bytes for all that grows with the length or the variety of a recording.
    pub memory_limit: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            separate_threads: false,
            separate_cpus: false,
            time_slice_ms: None,
            command_lines: false,
            follows_cgroups: false,
            start_time: Timestamp::default(),
            architecture: Architecture::NATIVE,
            trust_frame_pointers: false,
            reads_runtimes: false,
            memory_limit: DEFAULT_MEMORY_LIMIT,
        }
    }
}

impl Settings {
    /// The bytes at which a segment is closed. While saving lags it may grow by half.
    pub(crate) fn segment_budget(&self) -> usize {
        (self.memory_limit / 4).min(LARGEST_SEGMENT)
    }

    /// The bytes for the functions of JIT runtimes, and for the samples that may yet move among
    /// them.
    pub(crate) fn jit_budget(&self) -> usize {
        self.memory_limit / 8 * 3
    }

    /// The bytes for code that is remembered from one segment to the next.
    pub(crate) fn code_budget(&self) -> usize {
        self.memory_limit / 32 * 5
    }

    /// The bytes for the command lines of the processes that are remembered.
    pub(crate) fn command_line_budget(&self) -> usize {
        self.memory_limit / 32
    }

    /// The bytes for the BPF walk's tables. A limit below the default does not lower this.
    pub fn kernel_budget(&self) -> usize {
        self.memory_limit.max(DEFAULT_MEMORY_LIMIT) / 8
    }

    /// The bytes for the live blocks of a heap, and their stacks.
    pub(crate) fn heap_budget(&self) -> usize {
        self.memory_limit / 8 * 3
    }

    /// The bytes that compacting the stored segments may take.
    pub fn compaction_budget(&self) -> usize {
        self.memory_limit / 16
    }

    #[inline]
    pub(crate) fn run_time(&self, time: Timestamp) -> RunTime {
        RunTime(time.nanoseconds_since(self.start_time))
    }

    #[inline]
    pub(crate) fn slice_ns(&self) -> Option<u64> {
        self.time_slice_ms.map(|slice| RunTime::from_millis(slice.max(1)).0)
    }

    /// The slice that holds `time`, if time is separated.
    #[inline]
    pub(crate) fn slice_at(&self, time: Timestamp) -> Option<Slices> {
        let length = self.slice_ns()?;
        Some(Slices::one(RunTime(self.run_time(time).0 / length * length)))
    }

    /// When the slice that holds `time` ends; never, if time is not separated.
    #[inline]
    pub(crate) fn end_of_slice(&self, time: Timestamp) -> Timestamp {
        self.slice_at(time).zip(self.slice_ns()).map_or(Timestamp::NEVER, |(slice, length)| {
            Timestamp(self.start_time.0.saturating_add(slice.start.0).saturating_add(length))
        })
    }
}
