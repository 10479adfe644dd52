//! Follows a *level*: a metric that is a state, such as the live heap, and does not add up over
//! time.
//!
//! Each window states the whole of a level, and that *statement* replaces the one before. Usually a
//! sum keeps only the last statement that its query wants.
//!
//! With [`level_history`](crate::Query::level_history), a sum keeps the earlier states too. Each
//! amount is then labelled with the time from which it held and, if it later changed, the time
//! [until](LabelSet::until) which it did. A stack whose amount stays the same through a thousand
//! slices is thus one row.

use std::collections::BTreeMap;

use crate::{
    LabelKey, LabelSet, LabelSetId, LabelValue, MetricId, Observation, ProfileBuilder, RunTime,
    StackId, Tally,
};

/// No other tool's label is likely to have this key.
const UNTIL_KEY: &str = "operf.until";

impl LabelKey {
    /// Whether this is the label of [`LabelSet::until`], which is not for users to see.
    pub fn is_until(&self) -> bool {
        self.name() == UNTIL_KEY.as_bytes()
    }
}

impl LabelSet {
    /// When the amounts with these labels ceased to hold, if they are past states of a level.
    pub fn until(&self) -> Option<RunTime> {
        let label =
            self.others.iter().find(|label| label.key.as_bytes() == UNTIL_KEY.as_bytes())?;
        let LabelValue::Number(time, _) = label.value else { return None };
        Some(RunTime(time.cast_unsigned()))
    }
}

impl ProfileBuilder {
    /// Adds an amount of a level that held from `since`, up to `until` or else to the end.
    pub(crate) fn observe_held(
        &mut self,
        row: Observation,
        since: RunTime,
        until: Option<RunTime>,
    ) {
        let mut labels =
            LabelSet { time: Some(since), ..self.profile.label_sets[row.labels].clone() };
        labels.set_number(UNTIL_KEY, until.map(|time| time.0.cast_signed()));
        let labels = self.label_set(labels);
        self.observe(Observation { labels, ..row });
    }
}

/// Identifies a statement. Later statements compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AsOf {
    /// The end of the window that made the statement.
    pub window_end: RunTime,
    /// The start of the slice that it describes. A compacted window has a statement for each slice.
    pub slice: Option<RunTime>,
}

/// A level that a segment states, which replaces its state from earlier segments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StatedLevel {
    pub metric: MetricId,
    /// The time of the segment's first statement, if past states are kept.
    pub since: Option<RunTime>,
}

/// The states of one level in one segment.
pub(crate) struct Level {
    pub stated: StatedLevel,
    as_of: AsOf,
    /// The time of the latest statement, if past states are kept.
    time: Option<RunTime>,
    /// The rows of the latest statement, which may have more to come.
    pub latest: Vec<Observation>,
    /// The amounts of the statement before, each with the time from which it has held.
    held: BTreeMap<(LabelSetId, StackId), (Tally, RunTime)>,
}

impl Level {
    /// Begins with the first statement. `time` is given if past states are kept.
    pub fn new(metric: MetricId, as_of: AsOf, time: Option<RunTime>) -> Self {
        let stated = StatedLevel { metric, since: time };
        Self { stated, as_of, time, latest: Vec::new(), held: BTreeMap::new() }
    }

    /// Moves on to the statement `as_of`, which may be the present one. Returns false if that
    /// statement is outdated, so that its rows are to be ignored.
    pub fn enter(&mut self, as_of: AsOf, time: Option<RunTime>, sum: &mut ProfileBuilder) -> bool {
        if as_of > self.as_of {
            if time != self.time {
                self.hold_latest(sum);
            }
            self.latest.clear();
            self.as_of = as_of;
            self.time = time;
        }
        as_of == self.as_of
    }

    /// Compares the latest statement with the amounts that are held. An amount that has changed
    /// goes to `sum` as a past state, and one that has not keeps its starting time.
    fn hold_latest(&mut self, sum: &mut ProfileBuilder) {
        let Some(now) = self.time else { return };
        let mut held = BTreeMap::new();
        for row in self.latest.drain(..).filter(|row| row.tally.count > 0) {
            let (tally, _) = held.entry((row.labels, row.stack)).or_insert((Tally::default(), now));
            *tally += row.tally;
        }
        for ((labels, stack), (tally, since)) in std::mem::take(&mut self.held) {
            match held.get_mut(&(labels, stack)) {
                Some((new_tally, new_since)) if *new_tally == tally => *new_since = since,
                _ => {
                    let row = Observation { metric: self.stated.metric, labels, stack, tally };
                    sum.observe_held(row, since, Some(now));
                }
            }
        }
        self.held = held;
    }

    /// How many rows it has that are not in the sum yet.
    pub fn row_count(&self) -> usize {
        self.latest.len() + self.held.len()
    }

    /// Adds the last state to the sum.
    pub fn finish(mut self, sum: &mut ProfileBuilder) -> StatedLevel {
        if self.time.is_none() {
            for row in self.latest {
                sum.observe(row);
            }
            return self.stated;
        }
        self.hold_latest(sum);
        for ((labels, stack), (tally, since)) in self.held {
            let row = Observation { metric: self.stated.metric, labels, stack, tally };
            sum.observe_held(row, since, None);
        }
        self.stated
    }
}
