//! The notes that arise while calls are timed, live or from perf's text.

use operf_units::short_duration;
use serde::{Deserialize, Serialize};

/// A sentence names no more functions than this.
const MOST_NAMES: usize = 8;

/// What the timings leave out, or what distorts them. Functions have their demangled names.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error,
)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum TimingNote {
    #[error(
        "lost {} for want of room in the buffers; calls around each loss are missing or unmatched\n\
         hint: time fewer functions, or ones that are called less often",
        counted(*records, "record")
    )]
    HitsLost { records: u64 },
    #[error(
        "the probes' own cost{} dominates the times of {}\n\
         hint: probe longer functions, or sample with operf",
        cost(*cost_ns), functions.words()
    )]
    ProbesDominateTimes { functions: SomeFunctions, cost_ns: Option<u64> },
    #[error(
        "the probes' own cost{} dominates the self time of {}",
        cost(*cost_ns), functions.words()
    )]
    ProbesDominateSelfTime { functions: SomeFunctions, cost_ns: Option<u64> },
    #[error(
        "calls of {} ended with a jump to a library or through a pointer, and their times \
         leave out what ran after it\n\
         hint: if no exception can cross them, --returns=kernel times them whole",
        functions.words()
    )]
    CallsCutAtJumps { functions: SomeFunctions },
    #[error(
        "some entries have no return, more than {depth} calls deep, where the kernel's \
         return probes end\nhint: --returns=instructions goes deeper"
    )]
    ReturnsTooDeep { depth: u64 },
    #[error(
        "calls in the first moments of some child processes may be missing: before \
         Linux 6.12, a new process can lose its probes when a relative exits\n\
         hint: run the program itself, or give its --pid; the first process misses nothing"
    )]
    ChildrenProbedLate,
    #[error(
        "processes joined the cgroup from outside, and up to a second of their first calls is missing"
    )]
    ProcessesJoinedLate,
    #[error("processes that joined the cgroup are not timed: {cause}")]
    NewcomersMissed { cause: String },
    #[error(
        "skipped {} of {source_name} that could not be used, first line {first_line}",
        counted(*lines, "line")
    )]
    ScriptLinesSkipped { source_name: String, lines: u64, first_line: u64 },
    #[error(
        "calls seem nested over {depth} deep, where the kernel reports no returns, so some may be paired wrongly\n\
         hint: record with --user-regs=sp, and print with `perf script -F +uregs`"
    )]
    ScriptDepthUnsure { depth: u64 },
    #[error(
        "there were too many call paths to keep, so the tree has {} on rare ones under [pruned]; \
         this changes no function's figures\nhint: time fewer functions{}",
        counted(*calls, "call"), if *higher_limit_helps { ", or raise --memory-limit" } else { "" }
    )]
    CallPathsPruned { calls: u64, higher_limit_helps: bool },
    #[error(
        "too many calls were in progress at once, so {} of the idlest threads or fibers became unmatched\n\
         hint: time fewer functions, or raise --memory-limit",
        counted(*calls, "call")
    )]
    OpenCallsGivenUp { calls: u64 },
    #[error(
        "a call returned that had seemed abandoned, so stacks were switched where no probe saw it; \
         later calls of that process are timed, but have no callers and their self time includes \
         their callees, and earlier ones may be unmatched or under another fiber's; if fibers \
         take turns on one stack, as greenlets do, calls may also be paired wrongly\n\
         hint: if the program loads the file that switches stacks late, add it with --library"
    )]
    StackSwitchesUnseen,
    #[error(
        "the program switched stacks {switches} times, and the probes on that slowed it down\n\
         hint: --no-fibers leaves them out, but then calls on fibers have no callers"
    )]
    ManyStackSwitches { switches: u64 },
    #[error("the list ends after {listed} calls; {left_out} more are only in the table")]
    CallListEnds { listed: u64, left_out: u64 },
    #[error("the session keeps only its {kept} slowest calls")]
    FewerSlowestCalls { kept: u64 },
    #[error("the run is still in progress; the report holds what has been saved so far")]
    TimingInProgress,
}

/// The first few names of a list of functions, and a count of the rest. The list may have
/// thousands, and a note should stay small.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SomeFunctions {
    names: Vec<String>,
    more: u64,
}

impl SomeFunctions {
    /// Takes the first names of `all`. Returns `None` if there are none.
    pub fn new<'a>(mut all: impl Iterator<Item = &'a str>) -> Option<Self> {
        let names = Vec::from_iter(all.by_ref().take(MOST_NAMES).map(String::from));
        (!names.is_empty()).then(|| Self { names, more: all.count() as u64 })
    }

    fn words(&self) -> String {
        match (self.names.join(", "), self.more) {
            (names, 0) => names,
            (names, more) => format!("{names} and {more} more"),
        }
    }
}

fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn cost(nanoseconds: Option<u64>) -> String {
    nanoseconds.map_or(String::new(), |cost| format!(" (about {} a call)", short_duration(cost)))
}
