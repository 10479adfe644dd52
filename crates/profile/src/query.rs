//! What a report wants of a recording. All else is added up or dropped while that is read.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::{LabelKey, LabelSet, Reach, RunTime};

/// Decides by its labels whether an observation counts. The labels that it is given have no time.
pub type LabelCondition = Arc<dyn Fn(&LabelSet) -> bool + Send + Sync>;

/// Which observations count, and what is kept apart. The default keeps everything.
#[derive(Clone)]
pub struct Query {
    /// The time slices that count are those that begin in one of these ranges. If there is no
    /// range, all count. A level's state is taken at the end of the last range.
    pub times: Vec<Range<RunTime>>,
    /// The part of a history that counts.
    pub clock: ClockRange,
    /// The length, in seconds, of the slices on a history's timeline. By default that follows from
    /// the timeline's length.
    pub clock_step: Option<u64>,
    /// A filter on the labels of observations.
    pub condition: Option<LabelCondition>,
    /// The labels that keep observations apart. Observations that differ only in others are added
    /// up.
    pub labels: KeptLabels,
    /// Whether the numbers of processes and threads must stay even where there is little room,
    /// because observations will be chosen by them.
    pub needs_ids: bool,
    /// Whether [`KeptLabels::All`] covers command lines, which are long and which few reports show.
    pub commands: bool,
    /// Whether slices of time stay apart. If not, those in one of `times` become a single slice.
    pub timeline: bool,
    /// Whether a timeline also has the earlier states of levels, which [`LabelSet::until`] marks.
    pub level_history: bool,
    /// How much of each stack the report needs. A reader may keep more.
    pub reach: Reach,
    /// Whether timed calls are wanted.
    pub timings: bool,
    /// Whether runs stay apart, so that [`LabelSet::run`] tells whose an observation is.
    pub separates_runs: bool,
}

/// The labels that stay apart, besides the application.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeptLabels {
    /// Every label, as far as there is room.
    All,
    /// Every label but the ids of processes and threads, and the command lines.
    AllButIds,
    /// Only the labels with these keys.
    Only(BTreeSet<LabelKey>),
}

impl KeptLabels {
    /// Whether the label with this key stays apart.
    pub fn contains(&self, key: &LabelKey) -> bool {
        match self {
            Self::All => true,
            Self::AllButIds => !matches!(key, LabelKey::Tgid | LabelKey::Tid),
            Self::Only(keys) => keys.contains(key),
        }
    }
}

impl Default for Query {
    fn default() -> Self {
        Self {
            times: Vec::new(),
            clock: ClockRange::default(),
            clock_step: None,
            condition: None,
            labels: KeptLabels::All,
            needs_ids: false,
            commands: true,
            timeline: true,
            level_history: false,
            reach: Reach::Callers,
            timings: true,
            separates_runs: false,
        }
    }
}

impl Query {
    /// The query of a report that shows neither labels nor times, and no timed calls.
    pub fn totals(reach: Reach) -> Self {
        let labels = KeptLabels::Only(BTreeSet::new());
        Self { labels, commands: false, timeline: false, reach, timings: false, ..Self::default() }
    }

    /// Whether the command lines of processes stay apart.
    pub fn keeps_commands(&self) -> bool {
        match &self.labels {
            KeptLabels::All => self.commands,
            KeptLabels::AllButIds => false,
            KeptLabels::Only(keys) => keys.contains(&LabelKey::Command),
        }
    }

    /// Whether a slice that begins between `first` and `last`, inclusive, may count.
    pub fn may_want(&self, first: RunTime, last: RunTime) -> bool {
        self.times.is_empty()
            || self.times.iter().any(|range| first < range.end && range.start <= last)
    }

    /// Whether a level's state in a slice that begins at `start` may count. A state from before a
    /// range still holds within it, unless another follows.
    pub fn may_want_level(&self, start: RunTime) -> bool {
        self.times.is_empty() || self.times.iter().any(|range| start < range.end)
    }
}

/// The values of `since:` and `until:`, in seconds since the epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClockRange {
    /// The start, if there is one.
    pub since: Option<u64>,
    /// The end, if there is one.
    pub until: Option<u64>,
}

impl ClockRange {
    /// Whether the range has neither a start nor an end.
    pub fn is_open(self) -> bool {
        self == Self::default()
    }

    /// The seconds in which the slices that count begin, if slices are `window_seconds` long.
    ///
    /// Both ends are rounded down, so that adjoining ranges share no slice and `since:1h` has a
    /// full hour of sealed slices.
    pub fn slice_starts(self, window_seconds: u64) -> Range<u64> {
        let round_down = |time: u64| time - time % window_seconds.max(1);
        self.since.map_or(0, round_down)..self.until.map_or(u64::MAX, round_down)
    }

    /// How many seconds a timeline of this range spans, if its windows lie from `first` to `last`.
    /// All arguments are in seconds since the epoch.
    pub fn timeline_seconds(self, first: u64, last: u64, now: u64) -> u64 {
        let end = if self.is_open() { last } else { self.until.unwrap_or(now).min(now).max(last) };
        end.saturating_sub(self.since.unwrap_or(first))
    }
}
