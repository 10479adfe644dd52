//! Keeps the runs of a sum apart, so that a comparison can see how much they vary.
//!
//! An observation's run is a label, whose value is an index into [`Profile::runs`]. Only a query
//! with [`separates_runs`](crate::Query::separates_runs) has it. Recorders need not store it, as
//! each of their files is of one run; an archive, which has all runs in one file, does.

use crate::{LabelKey, LabelSet, LabelValue, Profile};

/// No other tool's label is likely to have this key.
const KEY: &str = "operf.run";

impl LabelKey {
    /// Whether this is the label of runs, which is not for users to see.
    pub fn is_of_run(&self) -> bool {
        self.name() == KEY.as_bytes()
    }
}

impl LabelSet {
    /// The index of its run, if it has one that is below `run_count`.
    pub fn run(&self, run_count: usize) -> Option<usize> {
        let label = self.others.iter().find(|label| label.key.as_bytes() == KEY.as_bytes())?;
        let LabelValue::Number(index, _) = label.value else { return None };
        usize::try_from(index).ok().filter(|&index| index < run_count)
    }

    fn set_run(&mut self, index: Option<usize>) {
        self.set_number(KEY, index.map(|index| index as i64));
    }
}

impl Profile {
    /// Labels each observation with the index of its run in a larger sum, in which `earlier` runs
    /// come before this profile's `run_count`. Observations of several runs that were already added
    /// up without the label stay without it.
    pub fn label_runs(&mut self, earlier: usize, run_count: usize) {
        for labels in self.label_sets.rows_mut() {
            let own = if run_count == 1 { Some(0) } else { labels.run(run_count) };
            labels.set_run(own.map(|own| earlier + own));
        }
    }

    /// Takes the label away, so that the runs become one when the profile is next copied.
    pub fn unlabel_runs(&mut self) {
        for labels in self.label_sets.rows_mut() {
            labels.set_run(None);
        }
    }
}
