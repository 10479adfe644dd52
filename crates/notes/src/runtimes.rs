//! The notes about the frames of Python, Java and Node.

use serde::{Deserialize, Serialize};

/// How to get names for all of Node's frames. The last two switches keep V8 from leaving a log.
pub(crate) const NODE_ADVICE: &str = "start node under 'operf -g', or run it with --perf-basic-prof \
    --interpreted-frames-native-stack --logfile=+ --no-logfile-per-isolate";

/// What could not be read of a runtime.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error,
)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum RuntimeNote {
    #[error(
        "most samples are in {runtime}'s interpreter, and say little of the program\n\
         hint: record with 'operf -g' to see its own functions"
    )]
    MostlyInterpreter { runtime: String },
    #[error(
        "the stacks of Node lack its interpreted functions, and have InterpreterEntryTrampoline for them\n\
         hint: {NODE_ADVICE}"
    )]
    InterpretedFramesMissing,
    #[error("{path} is {build}, whose frames operf cannot read, so its stacks are native only")]
    RuntimeUnknown { path: String, build: String },
    #[error(
        "the stacks of a {runtime} process are native only, as its memory may not be read\n\
         hint: start it under operf, record with CAP_SYS_PTRACE, or set kernel.yama.ptrace_scope to 0"
    )]
    RuntimeUnreadable { runtime: String },
    #[error(
        "{samples} samples have [torn] for some of their {runtime} frames, as the thread had moved \
         on when they were read\nhint: with CAP_BPF and CAP_PERFMON only a process's first samples \
         are torn, until operf has recognised its runtime"
    )]
    RuntimeFramesTorn { runtime: String, samples: u64 },
}
