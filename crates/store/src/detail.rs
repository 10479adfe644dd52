//! Gives up detail where a report that keeps everything apart could not hold it all.
//!
//! A timeline of every thread grows with the length of a recording. When it outgrows its budget,
//! reading starts again with longer slices, or without the numbers of processes.

use std::collections::BTreeSet;

use operf_profile::{
    Footprint, KeptLabels, LabelKey, LabelSet, Note, Observation, Pid, Profile, Query, ReadingNote,
    RunTime, Tid,
};
use rustc_hash::FxHashSet;

use crate::StoreError;

/// The bytes of observations and label sets beyond which a timeline gets longer slices.
const TIMELINE_BUDGET: usize = 128 << 20;
/// A timeline with no more slices than this is not why a profile is large.
const FEWEST_SLICES: u64 = 16;
/// The factor by which slices grow at each new try.
const SLICE_GROWTH: u64 = 4;
/// Beyond this many label sets, or bytes, processes are told apart only by name.
const MOST_LABEL_SETS: usize = 1 << 20;
const IDS_BUDGET: usize = 384 << 20;

/// Why reading stopped short.
pub enum Stop {
    Failed(StoreError),
    /// What the query keeps apart takes too much memory. Reading should start again with this.
    TooFine(Box<Detail>),
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        Self::Failed(error)
    }
}

/// A query, and how much of its detail is kept.
#[derive(Clone)]
pub struct Detail {
    pub query: Query,
    /// The length to which slices are joined; 0 leaves them as they were recorded.
    pub slice_ms: u64,
}

impl Detail {
    /// Calls `read`, and again with less detail for as long as there is too much.
    pub fn lower_until_it_fits<T>(
        mut self,
        read: impl Fn(&Self) -> Result<T, Stop>,
    ) -> Result<(T, Self), StoreError> {
        loop {
            match read(&self) {
                Ok(sum) => return Ok((sum, self)),
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::TooFine(coarser)) => self = *coarser,
            }
        }
    }

    /// Stops the reading if `profile` has grown too large at this level of detail. `recorded_ms` is
    /// the length of the slices as they were recorded.
    pub fn check_fits(&self, profile: &Profile, recorded_ms: Option<u64>) -> Result<(), Stop> {
        let label_sets = profile.label_sets.rows();
        let commands = label_sets.iter().flat_map(|labels| &labels.command);
        let bytes = label_sets.len() * LabelSet::ROW_BYTES
            + commands.map(Footprint::text_bytes).sum::<usize>()
            + profile.observations.len() * Observation::ROW_BYTES;
        let slice_ms = self.slice_ms.max(recorded_ms.unwrap_or(0)).max(1);
        let joins_slices = self.query.timeline
            && bytes > TIMELINE_BUDGET
            && span_ms(label_sets) / slice_ms > FEWEST_SLICES;
        let keeps_ids = self.query.labels == KeptLabels::All || self.query.keeps_commands();
        let drops_ids = if !keeps_ids || self.query.needs_ids {
            false
        } else if joins_slices {
            are_short_lived(label_sets)
        } else {
            label_sets.len() > MOST_LABEL_SETS
                || (bytes > IDS_BUDGET && has_several_tasks(label_sets))
        };
        if !joins_slices && !drops_ids {
            return Ok(());
        }
        let mut coarser = Box::new(self.clone());
        if joins_slices {
            coarser.slice_ms = slice_ms * SLICE_GROWTH;
        }
        if drops_ids {
            coarser.query.labels = without_ids(&self.query.labels);
        }
        Err(Stop::TooFine(coarser))
    }

    /// Says in `profile` what was given up of the detail that was `asked` for.
    pub fn explain(&self, asked: &Self, profile: &mut Profile) {
        if self.slice_ms > asked.slice_ms {
            for slice_ms in profile.runs.iter_mut().filter_map(|run| run.time_slice_ms.as_mut()) {
                *slice_ms = self.slice_ms.max(*slice_ms);
            }
            profile.notes.push(ReadingNote::SlicesJoined { slice_ms: self.slice_ms }.into());
        }
        if self.query.labels != asked.query.labels {
            profile.notes.push(Note::from(ReadingNote::ProcessesJoined));
        }
    }
}

fn without_ids(labels: &KeptLabels) -> KeptLabels {
    let KeptLabels::Only(keys) = labels else { return KeptLabels::AllButIds };
    let ids = BTreeSet::from([LabelKey::Tgid, LabelKey::Command, LabelKey::Tid]);
    KeptLabels::Only(keys - &ids)
}

/// The time from the first slice to the last.
fn span_ms(label_sets: &[LabelSet]) -> u64 {
    let times = label_sets.iter().filter_map(|labels| labels.time.map(RunTime::as_millis));
    times.clone().max().zip(times.min()).map_or(0, |(last, first)| last - first)
}

fn task(labels: &LabelSet) -> (Option<Pid>, Option<Tid>) {
    (labels.tgid, labels.tid)
}

fn has_several_tasks(label_sets: &[LabelSet]) -> bool {
    label_sets.windows(2).any(|pair| task(&pair[0]) != task(&pair[1]))
}

/// Whether tasks last for so few slices that their ids would keep joined slices apart.
fn are_short_lived(label_sets: &[LabelSet]) -> bool {
    let tasks = FxHashSet::from_iter(label_sets.iter().map(task));
    tasks.len() > 1 && tasks.len() as u64 * SLICE_GROWTH > label_sets.len() as u64
}
