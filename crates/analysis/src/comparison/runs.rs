//! The runs of a comparison: whether they repeat the same work, and which run each sample is from.

use std::collections::{BTreeMap, BTreeSet};

use operf_profile::{Ending, LabelSetId, Metric, Observation, Profile, ReportingNote, Run, Table};

/// How many of `runs` ended in each way. Runs whose ending is unknown are left out.
pub(crate) fn count_endings<'a>(runs: impl IntoIterator<Item = &'a Run>) -> BTreeMap<Ending, u64> {
    let mut counts = BTreeMap::new();
    for ending in runs.into_iter().filter_map(|run| run.outcome.ending) {
        *counts.entry(ending).or_default() += 1;
    }
    counts
}

/// Notes for the signs that the runs of the two sides have not all done the same work.
pub(super) fn signs_of_other_work(sides: [&[Run]; 2]) -> Vec<ReportingNote> {
    let mut notes = Vec::new();
    let [before, after] = sides.map(|runs| Vec::from_iter(count_endings(runs).into_keys()));
    if BTreeSet::from_iter(before.iter().chain(&after)).len() > 1 {
        notes.push(ReportingNote::EndingsDiffer { before, after });
    }
    if sides.into_iter().any(have_several_commands) {
        notes.push(ReportingNote::CommandsDiffer);
    }
    notes
}

fn have_several_commands(runs: &[Run]) -> bool {
    // Only a command has an ending. Other targets usually differ in their ids or paths anyway.
    let commands = runs.iter().filter(|run| run.outcome.ending.is_some());
    BTreeSet::from_iter(commands.map(|run| &run.target)).len() > 1
}

/// Divides one side's samples of an event into groups: one for each run, or one for all of them if
/// they were added up beyond telling apart.
pub(super) struct RunGroups {
    of_labels: Table<LabelSetId, usize>,
    /// How many groups there are; at least one.
    pub count: usize,
    /// How many runs they stand for.
    pub runs: usize,
}

impl RunGroups {
    /// `samples` are all that the profile has of the event.
    pub fn of<'a>(profile: &Profile, samples: impl Iterator<Item = &'a Observation>) -> Self {
        let all_runs = profile.runs.len().max(1);
        let run_of = profile.label_sets.map(|labels| labels.run(all_runs));
        // A run without samples cost nothing, unless it may have recorded another event instead.
        let metrics = profile.metrics.rows();
        let is_alike =
            |it: &Metric| it.name == metrics[0].name || it.is_heap() && metrics[0].is_heap();
        let mut is_counted = vec![metrics.iter().all(is_alike); all_runs];
        for sample in samples {
            let Some(run) = run_of[sample.labels] else {
                return Self { of_labels: run_of.map(|_| 0), count: 1, runs: all_runs };
            };
            is_counted[run] = true;
        }
        let counted = Vec::from_iter((0..all_runs).filter(|&run| is_counted[run]));
        let group = |run: &Option<usize>| counted.partition_point(|&it| Some(it) < *run);
        let count = counted.len().max(1);
        Self { of_labels: run_of.map(group), count, runs: count }
    }

    /// The group of a sample, which must be one of those given to [`Self::of`].
    pub fn of_sample(&self, sample: &Observation) -> usize {
        self.of_labels[sample.labels]
    }
}
