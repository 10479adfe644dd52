//! The descriptions of the runs in a series of files. They outlive each segment's tables.

use operf_profile::{Footprint, Outcome, Run, TimedRun, Window};

/// The runs that have been read so far. Windows and states apply to the latest.
#[derive(Default)]
pub struct Runs {
    pub sampled: Vec<Run>,
    pub timed: Vec<TimedRun>,
    latest_is_timed: bool,
    /// The footprint of all the runs but the latest.
    earlier_bytes: usize,
}

impl Runs {
    pub fn begin(&mut self, run: Run) {
        self.earlier_bytes = self.footprint();
        self.latest_is_timed = false;
        self.sampled.push(run);
    }

    pub fn begin_timed(&mut self, run: TimedRun) {
        self.earlier_bytes = self.footprint();
        self.latest_is_timed = true;
        self.timed.push(run);
    }

    pub fn latest(&mut self) -> Option<&mut Run> {
        match self.latest_is_timed {
            true => self.timed.last_mut().map(|timed| &mut timed.run),
            false => self.sampled.last_mut(),
        }
    }

    /// The length of the latest run's slices, if it separates time.
    pub fn slice_ms(&mut self) -> Option<u64> {
        self.latest()?.time_slice_ms
    }

    pub fn add_window(&mut self, window: &Window) {
        if let Some(run) = self.latest() {
            run.outcome.add(window);
        }
    }

    /// Gives the latest run the outcome that format 1 states whole.
    pub fn replace_outcome(&mut self, outcome: Outcome) -> Option<()> {
        self.latest()?.outcome = outcome;
        Some(())
    }

    pub fn forget_all_but_the_first(&mut self) {
        let first = std::mem::take(self).sampled.into_iter().next();
        self.sampled.extend(first);
    }

    pub fn footprint(&mut self) -> usize {
        self.earlier_bytes + self.latest().map_or(0, |run| run.footprint())
    }
}
