//! The notes that arise when samples do not suit the view or the comparison that is asked for.

use serde::{Deserialize, Serialize};

use crate::Ending;

/// What a view cannot show, or a comparison cannot judge.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error,
)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum ReportingNote {
    #[error("these files hold pairs of calls, not whole stacks; only --callgraph shows them")]
    OnlyPairsOfCalls,
    #[error("these samples have no call stacks\nhint: record with 'operf --callgraph'")]
    NoCallStacks,
    #[error("some of these samples were recorded without call stacks, and have no callers")]
    SomeWithoutCallStacks,
    #[error(
        "{flag}={name} matches no function or image\n\
         hint: `opreport --functions` lists them; one that was inlined needs --inline"
    )]
    NoFrameMatches { flag: String, name: String },
    #[error(
        "'{name}' is the name of {functions} functions, and stands for them all, such as {first}\n\
         hint: to choose one, give more of its name"
    )]
    SeveralFunctionsMatch { name: String, functions: u64, first: String },
    #[error(
        "the chosen stacks have {:.2}% of {event}, and shares are of that part",
        *parts_per_million as f64 / 1e4
    )]
    StacksChosen { event: String, parts_per_million: u64 },
    #[error(
        "this is HEAP_LIVE, the memory that was not freed\n\
         hint: event:HEAP_PEAK shows the heap at its largest, and event:HEAP_ALLOCATED all allocations"
    )]
    OnlyLiveHeap,
    #[error("{event} is empty: none of the sampled memory was still allocated")]
    LevelEmpty { event: String },
    #[error(
        "the heaps of {runs} runs are added up, whether or not they ran at once\n\
         hint: a session's file:run-N.profile shows one of them"
    )]
    HeapsAddedUp { runs: u64 },
    #[error("only the first profile has {event}, so it is not compared")]
    EventOnlyBefore { event: String },
    #[error("only the second profile has {event}, so it is not compared")]
    EventOnlyAfter { event: String },
    #[error(
        "one profile does not say what it counted, or how often, so only shares are compared: \
         it is scaled to the other's total, and a rise in one function shows as a fall in the rest"
    )]
    OnlySharesCompared,
    #[error(
        "the profiles differ in whether {event} counted the kernel or user space, \
         so their totals do not measure the same"
    )]
    ModesDiffer { event: String },
    #[error("there are too few samples to test anything\nhint: profile more work")]
    TooFewSamples,
    #[error(
        "the spread between runs is unknown, so the verdicts allow only for sampling, \
         and a change in the machine's speed can look like one in the program\n\
         hint: alternate five runs of each version, with 'operf --append'"
    )]
    SpreadUnknown,
    #[error(
        "so few runs say little of the spread between them, and only very large changes stand out\n\
         hint: alternate five runs of each version"
    )]
    TooFewRuns,
    #[error(
        "the verdicts allow only for sampling, so a change in the load looks like one in the program\n\
         hint: --by=time:10m shows how much the cost varies by itself"
    )]
    LoadUnknown,
    /// The times are in seconds, summed over the hosts.
    #[error(
        "the first profile was recorded for {} and the second for {}, \
         so the costs of the first are scaled to that time",
        crate::clock_duration(*before), crate::clock_duration(*after)
    )]
    ScaledToRecordedTime { before: u64, after: u64 },
    #[error(
        "one profile does not say for how long it was recorded, \
         so only its shares are compared with those of the history"
    )]
    LengthUnknown,
    #[error(
        "the profiles are of different mixes of hosts, as {host} has less of the second's time, \
         so a difference between hosts looks like a change\n\
         hint: choose hosts that were recorded throughout, with host:"
    )]
    HostsDiffer { host: String },
    #[error(
        "the runs of one profile are of different commands, but count as repeats of one, \
         so their differences can hide a change\n\
         hint: put the commands in one script, and repeat that"
    )]
    CommandsDiffer,
    /// Each side has the endings that are known of its runs.
    #[error(
        "the runs ended differently, so they may not have done the same work: \
         the first profile's command {}, and the second's {}",
        either(before),
        either(after)
    )]
    EndingsDiffer { before: Vec<Ending>, after: Vec<Ending> },
}

fn either(endings: &[Ending]) -> String {
    match endings {
        [] => "has no stored ending".into(),
        _ => Vec::from_iter(endings.iter().map(Ending::to_string)).join(" or "),
    }
}
