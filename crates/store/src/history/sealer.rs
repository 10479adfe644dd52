//! Adds up a recorder's short windows into those of a history, which end at round times on the clock.

use std::collections::BTreeMap;

use operf_profile::{
    Calendar, Dated, LabelSetId, MetricId, Observation, Outcome, RunTime, Slices, StackId, Tally,
    Window,
};

/// The slices that a recorder must keep apart for a history. Samples are dated to within this.
pub const RECORDER_SLICE_MS: u64 = 1000;
const MILLISECOND: u64 = 1_000_000;

/// Tallies by the start of their slice, and then by metric, label set and stack.
#[derive(Default)]
struct Tallies(BTreeMap<RunTime, rustc_hash::FxHashMap<(MetricId, LabelSetId, StackId), Tally>>);

impl Tallies {
    fn add(&mut self, slice: RunTime, row: Observation) {
        let key = (row.metric, row.labels, row.stack);
        *self.0.entry(slice).or_default().entry(key).or_default() += row.tally;
    }

    /// Removes and returns the observations of the slices that begin before `limit`.
    fn take_before(&mut self, limit: RunTime) -> Vec<Dated> {
        let later = self.0.split_off(&limit);
        let mut taken = Vec::new();
        for (slice, tallies) in std::mem::replace(&mut self.0, later) {
            taken.extend(tallies.into_iter().map(|((metric, labels, stack), tally)| Dated {
                observation: Observation { metric, labels, stack, tally },
                slices: Some(Slices::one(slice)),
            }));
        }
        taken
    }
}

/// Builds the history's open window. All its times count from the epoch.
pub struct Sealer {
    /// The length of a whole window.
    length: RunTime,
    calendar: Calendar,
    /// When the recorder's own time began.
    origin: RunTime,
    start: RunTime,
    end: RunTime,
    observations: Tallies,
    retracted: Tallies,
    health: Outcome,
}

impl Sealer {
    /// Opens a window at `start`, which counts from `origin`, the start of the recorder's run.
    pub fn new(length: RunTime, origin: RunTime, start: RunTime) -> Self {
        let start = RunTime::from_millis(origin.plus(start).as_millis());
        Self {
            length,
            calendar: Calendar::in_steps(length),
            origin,
            start,
            end: start,
            observations: Tallies::default(),
            retracted: Tallies::default(),
            health: Outcome::default(),
        }
    }

    pub fn origin(&self) -> RunTime {
        self.origin
    }

    /// Adds a window of the recorder, and returns those of the history that it completes.
    pub fn add(&mut self, window: &Window) -> Vec<Window> {
        for (rows, tallies) in [
            (&window.observations, &mut self.observations),
            (&window.retracted, &mut self.retracted),
        ] {
            for &Dated { observation, slices } in rows {
                // A recorder that is short of memory counts samples without their time.
                let slices = slices.unwrap_or(Slices::one(window.start));
                let slices = Slices { start: self.origin.plus(slices.start), ..slices };
                let length = RunTime::from_millis(RECORDER_SLICE_MS);
                self.calendar.divide(slices, length, observation.tally, |slice, tally| {
                    tallies.add(slice, Observation { tally, ..observation });
                });
            }
        }
        self.health.add(window);
        // Lost samples are added below instead. A recorder that was held up has lost them all
        // through the time that it missed, so they are spread evenly over the windows of that time.
        self.health.losses.samples -= window.losses.samples;

        let from = self.end;
        let to = self.origin.plus(window.end).max(self.end);
        let lost_by = |time: RunTime| {
            let part = time.since(from).0;
            let whole = to.since(from).0;
            let lost = u128::from(window.losses.samples) * u128::from(part);
            lost.checked_div(whole.into()).map_or(window.losses.samples, |lost| lost as u64)
        };
        let mut sealed = Vec::new();
        let mut lost_so_far = 0;
        while self.end < to || lost_so_far < window.losses.samples {
            let boundary = RunTime((self.start.0 / self.length.0 + 1) * self.length.0);
            self.end = boundary.min(to);
            let lost = lost_by(self.end);
            self.health.losses.samples += lost - lost_so_far;
            lost_so_far = lost;
            if self.end == boundary {
                sealed.push(self.seal(boundary));
            }
        }
        sealed
    }

    /// Seals the open window before its time, as the tables that it refers to are about to end.
    pub fn seal_early(&mut self) -> Window {
        // No two windows may begin in the same millisecond, since a fleet tells them apart by that.
        let whole_milliseconds = RunTime::from_millis(self.end.as_millis());
        self.end = whole_milliseconds.max(self.start.plus(RunTime(MILLISECOND)));
        self.seal(RunTime(u64::MAX))
    }

    /// Ends the open window, which takes the observations of the slices before `limit`.
    fn seal(&mut self, limit: RunTime) -> Window {
        let Outcome { losses, notes, ending, .. } = std::mem::take(&mut self.health);
        let observations = self.observations.take_before(limit);
        let retracted = self.retracted.take_before(limit);
        let count = |rows: &[Dated]| rows.iter().map(|it| it.observation.tally.count).sum::<u64>();
        let samples = count(&observations).saturating_sub(count(&retracted));
        let start = std::mem::replace(&mut self.start, self.end);
        Window { start, end: self.end, samples, losses, notes, ending, observations, retracted }
    }
}
