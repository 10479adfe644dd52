//! The notes that sum up the state and the losses of a report's runs.

use serde::{Deserialize, Serialize};

use crate::Ending;

/// A fact about the health of runs. Most are made from the state and the counters of their outcomes
/// when a report is written.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error,
)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum HealthNote {
    #[error("the recording is still in progress; the report holds what has been saved so far")]
    RecordingInProgress,
    #[error("a recording was cut short; the report holds what came before")]
    RecordingCut,
    /// The command did not exit with 0, but had this ending, in `runs` of `all_runs`.
    #[error("the command {ending}{}", in_runs(*runs, *all_runs))]
    CommandEnded { ending: Ending, runs: u64, all_runs: u64 },
    /// `skews_shares` says that a run lost enough for OProfile to warn.
    #[error("{}", lost_samples(*lost, *due, *skews_shares))]
    SamplesLost { lost: u64, due: u64, skews_shares: bool },
    #[error(
        "the kernel throttled {event} for firing too often, so it has too few samples\n{SAMPLE_LESS}"
    )]
    Throttled { event: String },
    /// An event took no samples for `paused_ns` of the `due_ns` for which its target ran.
    #[error("{}", cause.explain(event, percent(*paused_ns, *due_ns)))]
    EventPaused { event: String, cause: Pause, paused_ns: u64, due_ns: u64 },
    #[error("{notices} notices of mappings, forks and exits were lost")]
    NoticesMissing { notices: u64 },
    #[error("{samples} of {kept} samples lie in no known mapping")]
    SamplesInNoMapping { samples: u64, kept: u64 },
    #[error("{stacks} of {kept} stacks end in [truncated]")]
    StacksTruncated { stacks: u64, kept: u64 },
}

/// Why an event took no samples for a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pause {
    /// The kernel throttled the event for firing too often.
    Throttling,
    /// Other events had the counters.
    Multiplexing,
    /// Other events took its counter, and kept it to the end.
    LostCounter,
    /// The target ran on a kind of core that lacks the event.
    OtherCores,
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl Pause {
    fn explain(self, event: &str, percent: f64) -> String {
        const SCALED: &str = "the count that a sample stands for is scaled up to allow for that";
        match self {
            Self::Throttling => format!(
                "the kernel throttled {event} for {percent:.1}% of the time, for firing too often; {SCALED}, \
                 but the shares of code that runs without a break are too low\n\
                 hint: sample less often with --frequency; kernel.perf_event_max_sample_rate is the limit"
            ),
            Self::Multiplexing => format!(
                "{event} was multiplexed, and had no counter for {percent:.1}% of the time; {SCALED}, \
                 but the shares of code that ran for only a few milliseconds are a matter of luck\n\
                 hint: record fewer events at once; another profiler or the NMI watchdog may hold counters too"
            ),
            Self::LostCounter => format!(
                "{event} had no counter for the last {percent:.1}% of the time, which its figures leave out\n\
                 hint: record fewer events at once, and see whether another profiler is running"
            ),
            Self::OtherCores => format!(
                "{percent:.1}% of the time was on cores that lack {event}, and has no samples of it\n\
                 hint: keep the program on one kind of core with taskset"
            ),
        }
    }
}

fn in_runs(runs: u64, all_runs: u64) -> String {
    if all_runs > 1 { format!(" in {runs} of {all_runs} runs") } else { String::new() }
}

const SAMPLE_LESS: &str = "hint: record again with a larger count or a lower frequency";

fn lost_samples(lost: u64, due: u64, skews_shares: bool) -> String {
    match skews_shares {
        true => format!(
            "Lost samples detected! {lost} of {due} are missing, which can skew the shares.\n{SAMPLE_LESS}"
        ),
        false => format!("{lost} of {due} samples were lost"),
    }
}

impl HealthNote {
    /// Adds the times of a later window's note to this one, if both are about the same event and
    /// cause. Returns whether they were.
    pub(crate) fn absorb(&mut self, later: &Self) -> bool {
        match (self, later) {
            (
                Self::EventPaused { event, cause, paused_ns, due_ns },
                Self::EventPaused { event: other, cause: why, paused_ns: more, due_ns: longer },
            ) if event == other && cause == why => {
                *paused_ns = paused_ns.saturating_add(*more);
                *due_ns = due_ns.saturating_add(*longer);
                true
            }
            _ => false,
        }
    }

    /// Whether healthy runs have such a note too, so that it is worth a line in a file but no
    /// warning.
    pub fn is_routine(&self) -> bool {
        match self {
            Self::RecordingInProgress | Self::RecordingCut | Self::Throttled { .. } => false,
            Self::CommandEnded { ending, .. } => ending.was_requested(),
            Self::SamplesLost { skews_shares, .. } => !skews_shares,
            Self::EventPaused { paused_ns, due_ns, .. } => percent(*paused_ns, *due_ns) < 1.0,
            Self::NoticesMissing { .. }
            | Self::SamplesInNoMapping { .. }
            | Self::StacksTruncated { .. } => true,
        }
    }
}
