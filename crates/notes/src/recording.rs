//! The notes that arise while samples are taken, or replayed from perf's records.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a recording could not see, name or keep.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error,
)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum RecordingNote {
    #[error(
        "{program} and its children are missing, as it is set-user-ID or unreadable; \
         profile it as root with --cgroup or --system-wide"
    )]
    HiddenProgram { program: String },
    #[error(
        "{notices} notices of mappings and processes found no room, so programs that ran briefly may lack names"
    )]
    NoticesLost { notices: u64 },
    #[error("{samples} samples lie in no mapping that we could see, and are shown as [unknown]")]
    UnmappedSamples { samples: u64 },
    #[error(
        "{samples} samples were taken while a virtual machine ran, and are shown as [guest]; \
         profile from inside it to see their code"
    )]
    GuestSamples { samples: u64 },
    #[error(
        "{samples} precise samples have [truncated] for their callers, as the thread had moved on \
         when its stack was taken; an event that is not precise keeps them"
    )]
    PreciseCallersUnknown { samples: u64 },
    #[error(
        "the stacks of {samples} samples did not fit the memory limit while saving lagged, \
         and have [pruned] for their inner callers; record with a higher --memory-limit to keep them"
    )]
    StacksPruned { samples: u64 },
    #[error(
        "{samples} samples did not fit the memory limit while saving lagged, and count without \
         their process, thread, CPU and time; record with a higher --memory-limit to keep those"
    )]
    LabelsDropped { samples: u64 },
    #[error(
        "{percent}% of the running time is [unsampled], because many tasks ran for less than a period; \
         use a higher --frequency"
    )]
    UnsampledRunningTime { percent: u64 },
    #[error(
        "{percent}% of the counted {event} has no samples, because many tasks were shorter than its period; \
         use --cgroup or --system-wide, which miss none, or a higher --frequency"
    )]
    ShortTasks { event: String, percent: u64 },
    #[error("{event} never got a counter: other events or programs held them all")]
    NoCounter { event: String },
    #[error("CPU {cpu} came online during the run: up to a second of what ran on it is missing")]
    CpuJoinedLate { cpu: u32 },
    #[error(
        "CPU {cpu} came online during the run: what ran on it is missing; start again to include it"
    )]
    CpuMissed { cpu: u32 },
    #[error("{path} was overwritten during the run, so some of its samples have no names")]
    FileOverwritten { path: String },
    #[error(
        "{samples} samples have no names, as they lie in memory that replaced the code of {path} and \
         could not be compared with it; record it with operf, as a user who may trace it, and \
         let it run longer"
    )]
    MovedTextUnread { path: String, samples: u64 },
    #[error(
        "the kernel's functions have no names, as /proc/kallsyms hides their addresses; \
         run as root with kernel.kptr_restrict below 2, \
         or set that to 0 and kernel.perf_event_paranoid to 1 or lower"
    )]
    KernelAddressesHidden,
    #[error("{samples} samples in JIT code of {program} have no names: {}", cause.advice(program))]
    JitCodeUnnamed { program: String, samples: u64, cause: UnnamedCause },
    #[error(
        "{samples} samples in JIT code of {program} lie where its perf map lists several functions, \
         and bear the name of the last; a jitdump would tell them apart by time"
    )]
    JitNamesContested { program: String, samples: u64 },
    #[error(
        "up to {samples} samples in JIT code of {program} have no names, as their functions could not be \
         found within the memory limit; raise --memory-limit"
    )]
    JitNamesLost { program: String, samples: u64 },
    #[error(
        "the times in the jitdump of {program} cannot be used: {cause}; so {samples} samples, at \
         addresses that several functions had in turn, have no certain name"
    )]
    JitTimesUnusable { program: String, samples: u64, cause: String },
    #[error("a JVM could not be asked for the names of its code: jcmd is not in PATH")]
    JcmdMissing,
    #[error("optop saved only the samples that it showed; their shares hold, but not their sum")]
    FadedSamples,
    #[error(
        "some stacks did not fit the memory limit, and have [pruned] for their inner callers; \
         each function's own share is exact\nhint: raise --memory-limit, or shorten --half-life"
    )]
    RecentStacksPruned,
}

/// Why JIT code has no names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UnnamedCause {
    /// The runtime wrote no file.
    NoFile,
    /// The runtime's file leaves that code out.
    NotListed,
    /// The runtime's file could not be used, for this reason.
    Unusable(String),
}

impl UnnamedCause {
    fn advice(&self, program: &str) -> impl fmt::Display {
        match self {
            Self::NoFile => switch_that_names_code(program),
            Self::NotListed => "its runtime did not list that code",
            Self::Unusable(reason) => reason,
        }
    }
}

fn switch_that_names_code(program: &str) -> &'static str {
    let switches = [
        ("node", crate::runtimes::NODE_ADVICE),
        ("deno", "run deno with --v8-flags=--perf-basic-prof"),
        (
            "java",
            "run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, or, if it is not the target itself, operf with --ask-jvms",
        ),
        ("dotnet", "set DOTNET_PerfMapEnabled=1"),
        ("beam", "run erl with +JPperf true"),
    ];
    let known = switches.into_iter().find(|(runtime, _)| program.starts_with(runtime));
    known.map_or(
        "have its runtime write /tmp/perf-PID.map, as node does with --perf-basic-prof",
        |(_, switch)| switch,
    )
}
