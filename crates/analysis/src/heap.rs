//! What a report must say of the heap's events: which are empty, left out, or sums of several runs.
//!
//! An empty level is a result, unlike a lack of samples. Its note gives it a column without rows.

use std::collections::BTreeSet;

use operf_profile::{HeapMetric, MetricId, Note, Profile, ReportingNote, Table};

/// Notes which of the `chosen` levels hold nothing now, and whether they add up several runs.
pub(crate) fn note_levels(profile: &mut Profile, chosen: &Table<MetricId, bool>) {
    let levels = profile.metrics.iter().filter(|&(id, metric)| chosen[id] && metric.is_level);
    let mut empty = BTreeSet::from_iter(levels.filter_map(|(_, metric)| metric.heap()));
    let runs = profile.runs.len();
    // A comparison keeps runs apart, and shows their mean.
    let are_apart = profile.label_sets.rows().iter().any(|labels| labels.run(runs).is_some());
    if !empty.is_empty() && runs > 1 && !are_apart {
        profile.notes.push(ReportingNote::HeapsAddedUp { runs: runs as u64 }.into());
    }
    let heap_of = profile.metrics.map(|metric| metric.heap());
    let is_past = profile.label_sets.map(|labels| labels.until().is_some());
    for sample in profile.observations.iter().filter(|sample| !is_past[sample.labels]) {
        if let Some(level) = heap_of[sample.metric] {
            empty.remove(&level);
        }
    }
    let note = |level: HeapMetric| ReportingNote::LevelEmpty { event: level.name().into() };
    profile.notes.extend(empty.into_iter().map(|level| Note::from(note(level))));
}

/// The levels that were asked for, and hold nothing.
pub(crate) fn empty_levels(profile: &Profile) -> impl Iterator<Item = MetricId> {
    profile.notes.iter().filter_map(|note| {
        let Note::Reporting(ReportingNote::LevelEmpty { event }) = note else { return None };
        let mut metrics = profile.metrics.iter();
        metrics.find(|(_, metric)| metric.is_heap() && metric.name == *event).map(|(id, _)| id)
    })
}

/// Whether a filtered profile has anything to report: samples, or that a level is empty.
pub fn has_findings(profile: &Profile) -> bool {
    profile.has_samples() || empty_levels(profile).next().is_some()
}
