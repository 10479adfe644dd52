//! The circumstances of one recording, and what it could not keep.

use serde::{Deserialize, Serialize};

use crate::Name;

/// One recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Where it was made.
    pub machine: Machine,
    /// What was profiled, for people: a command line, `pid 12`, `the whole system`.
    pub target: Name,
    /// When it began, in seconds since the epoch; 0 if unknown.
    pub started: u64,
    /// The length of a time slice in milliseconds, if time was separated.
    pub time_slice_ms: Option<u64>,
    /// How it went, up to the last time it was written.
    pub outcome: Outcome,
}

/// The machine that made a recording. Strings are empty where unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// Its name on the network.
    pub host: String,
    /// The kernel's release.
    pub kernel: String,
    /// The CPU's table, such as `x86-64/generic`.
    pub cpu_type: String,
    /// The CPU's name in report headers.
    pub cpu_name: String,
    /// The CPU's speed; 0 if unknown.
    pub cpu_mhz: f64,
}

/// The part of a run's description that changes while it is recorded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// Whether it has ended, and how.
    pub state: RunState,
    /// How long sampling was on.
    pub duration_ns: u64,
    /// How many samples were kept.
    pub samples: u64,
    /// What was not kept.
    pub losses: Losses,
    /// What else a reader of its reports must know, a sentence each.
    pub warnings: Vec<String>,
}

/// Whether a run has ended, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunState {
    /// The recorder ended it in good order.
    #[default]
    Finished,
    /// It is still being recorded.
    Live,
    /// Its file ends early or is damaged, so samples are missing.
    Cut,
}

/// Counts of what is missing from a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Losses {
    /// Samples that were due but never arrived, mostly because a ring was full.
    pub samples: u64,
    /// Notices of mappings, forks and exits that never arrived.
    pub notices: u64,
    /// Samples that were kept, but lie in no known mapping.
    pub unmapped: u64,
    /// Samples that were kept, but whose stack ends in `[truncated]`.
    pub truncated_stacks: u64,
    /// The events that the kernel paused for firing too often.
    pub throttled: Vec<String>,
}

impl Outcome {
    /// Whether over 0.01% of the samples were lost, which is when OProfile warns.
    pub fn lost_many(&self) -> bool {
        let due = self.samples.saturating_add(self.losses.samples);
        self.losses.samples.saturating_mul(10_000) > due
    }
}
