//! Adds up observations, and gives out the ids of one segment. It is replaced when that ends.
//!
//! A count is keyed by two small ids: its *group* (metric, labels and time slice) and its stack, a
//! node of the tree in [`frames`]. Counting a sample is thus three lookups: the group, the
//! stack and the count. Stacks wait until there are enough to look up together.
//!
//! Nothing here touches a name. New nodes and label sets are *described* later, once each: their
//! run-wide ids are resolved and put into a [`Batch`] for the namer.

mod frames;

use std::ops::Range;
use std::sync::Arc;

use operf_profile::{
    Dated, Footprint, Frame, Id, LabelSetId, LocationId, MetricId, Observation, Slices, StackId,
    Tally, define_id,
};
use rustc_hash::FxHashMap;

use crate::batch::{Batch, NewLabels, NewLocation};
use crate::code::{Code, CodeId};
use crate::images::Images;
use crate::known_code::KnownCode;
use crate::observed::{Group, Labels};
use crate::processes::Processes;
use frames::{Descent, Frames, TOGETHER};

// The whole cost of a row: here, with its share of a growing hash table; in the batches on their
// way to the disk; and in the namer.
const BYTES_PER_FRAME: usize = 40;
const BYTES_PER_LOCATION: usize = 128;
const BYTES_PER_LABEL_SET: usize = 192;
const BYTES_PER_COUNT: usize = 256;

/// How many label sets that the window did not use are tolerated, as after a storm of processes.
const IDLE_LABEL_SETS: usize = 4096;

define_id!(GroupId);

#[derive(Default)]
pub struct Aggregator {
    frames: Frames,
    /// How many frames have been put into a batch.
    frames_described: usize,
    /// The segment's location for each code id that it has met, indexed by that id.
    locations: Vec<Option<LocationId>>,
    location_count: usize,
    /// The label sets that were used lately. One that is forgotten and comes back gets a second id,
    /// which does no harm.
    label_sets: FxHashMap<Labels, LabelSetId>,
    label_set_count: usize,
    /// The label sets that have yet to be put into a batch.
    new_labels: Vec<Labels>,
    /// The bytes of text in the label sets, which the store and each reader copy for each set.
    label_bytes: usize,
    /// How many counts the segment's earlier windows had, including those with equal keys.
    counts_given: usize,
    /// The groups of the present window.
    groups: operf_profile::Table<GroupId, (MetricId, LabelSetId, Option<Slices>)>,
    group_ids: FxHashMap<Group, GroupId>,
    /// The counts of the present window.
    counts: FxHashMap<(GroupId, StackId), Tally>,
    /// Observations whose stacks are yet to be interned, each with its part of `waiting_code`.
    waiting: Vec<(GroupId, Tally, Range<usize>)>,
    waiting_code: Vec<CodeId>,
    /// The batch that will end the present window.
    batch: Batch,
}

impl Aggregator {
    /// About how many bytes the segment and its present window take.
    #[inline]
    pub fn footprint(&self) -> usize {
        let window = &self.batch.update.window;
        let counts = self.counts.len() + window.observations.len() + window.retracted.len();
        self.frames.rows().len() * BYTES_PER_FRAME
            + self.location_count * BYTES_PER_LOCATION
            + self.label_set_count * BYTES_PER_LABEL_SET
            + self.label_bytes
            + counts * BYTES_PER_COUNT
    }

    /// The most that a reader's sum of the segment's counts can take. We free them with each
    /// window, but a reader has a row for every pair of label set and stack that occurs.
    pub fn footprint_of_summed_counts(&self) -> usize {
        let pairs = self.label_set_count.saturating_mul(self.frames.rows().len());
        self.counts_given.min(pairs) * Observation::ROW_BYTES
    }

    /// Adds to the count of a stack, given outermost first. A known stack costs no allocation.
    #[inline]
    pub fn add(&mut self, group: &Group, stack: &[CodeId], tally: Tally) {
        let group = self.group(group);
        let start = self.waiting_code.len();
        self.waiting_code.extend_from_slice(stack);
        self.waiting.push((group, tally, start..start + stack.len()));
        if self.waiting.len() == TOGETHER {
            self.count_waiting();
        }
    }

    /// Adds a count that its source has summed already, for a stack of one frame. Through the
    /// table of counts, flat samples take up to 36% longer (`server`, at 3 kHz for each CPU).
    #[inline]
    pub fn add_summed(&mut self, group: &Group, code: CodeId, tally: Tally) {
        let group = self.group(group);
        let stack = self.frames.intern(Descent { known: None, rest: &[code] });
        let dated = self.dated(group, stack, tally);
        self.batch.update.window.observations.push(dated);
    }

    /// Takes back what was added, in this segment or an earlier one.
    pub fn retract(&mut self, group: &Group, stack: &[CodeId], tally: Tally) {
        let group = self.group(group);
        let stack = self.frames.intern(Descent { known: None, rest: stack });
        let dated = self.dated(group, stack, tally);
        self.batch.update.window.retracted.push(dated);
    }

    /// Whether the segment has this stack.
    pub fn has_stack(&self, stack: &[CodeId]) -> bool {
        let mut descent = Descent { known: None, rest: stack };
        self.frames.descend(&mut descent);
        descent.rest.is_empty()
    }

    #[inline]
    fn group(&mut self, group: &Group) -> GroupId {
        *self.group_ids.entry(*group).or_insert_with(|| {
            let labels = *self.label_sets.entry(group.labels).or_insert_with(|| {
                self.new_labels.push(group.labels);
                self.label_set_count += 1;
                LabelSetId::from_index(self.label_set_count - 1)
            });
            self.groups.push((group.metric, labels, group.slices))
        })
    }

    fn dated(&self, group: GroupId, stack: StackId, tally: Tally) -> Dated {
        let (metric, labels, slices) = self.groups[group];
        Dated { observation: Observation { metric, labels, stack, tally }, slices }
    }

    /// Interns the stacks of the waiting observations, and adds to their counts.
    fn count_waiting(&mut self) {
        let mut descents = [Descent { known: None, rest: &[] }; TOGETHER];
        let descents = &mut descents[..self.waiting.len()];
        for (descent, (.., part)) in descents.iter_mut().zip(&self.waiting) {
            descent.rest = &self.waiting_code[part.clone()];
        }
        self.frames.descend_together(descents);
        let mut stacks = [StackId::from_index(0); TOGETHER];
        for (stack, descent) in stacks.iter_mut().zip(descents) {
            *stack = self.frames.intern(*descent);
        }
        for ((group, tally, _), stack) in self.waiting.drain(..).zip(stacks) {
            *self.counts.entry((group, stack)).or_default() += tally;
        }
        self.waiting_code.clear();
    }

    /// Puts the new nodes, locations and label sets into the next batch. The batch holds their
    /// files from then on, so the processes may close them.
    pub fn describe_new_rows(&mut self, processes: &mut Processes) {
        let KnownCode { table: code, images, .. } = &mut processes.code;
        self.count_waiting();
        let Batch { update, locations, label_sets, .. } = &mut self.batch;
        let new_frames = &self.frames.rows()[self.frames_described..];
        self.frames_described += new_frames.len();
        update.stacks.extend(new_frames.iter().map(|node| {
            if self.locations.len() <= node.code.index() {
                self.locations.resize(node.code.index() + 1, None);
            }
            let location = *self.locations[node.code.index()].get_or_insert_with(|| {
                let location = LocationId::from_index(self.location_count);
                self.location_count += 1;
                locations.push(describe_code(&code.rows[node.code], images));
                if let Some(ticket) = code.ticket(node.code) {
                    update.tickets.push((location, ticket));
                }
                location
            });
            Frame { caller: node.caller, location }
        }));
        for labels in self.new_labels.drain(..) {
            let application = Arc::clone(images.image(labels.application));
            let command = labels.command.and_then(|id| processes.commands.text(id)).cloned();
            let lock = labels.lock.map(|name| processes.lock_names.text(name).clone());
            let cgroup = processes.cgroups.path(labels.cgroup).cloned();
            for text in [&command, &lock, &cgroup].into_iter().flatten() {
                self.label_bytes += text.text_bytes();
            }
            label_sets.push(NewLabels { labels, application, command, lock, cgroup });
        }
        processes.commands.free_retired();
    }

    /// Ends the present window, and returns its counts and new rows.
    pub fn cut(&mut self, processes: &mut Processes) -> Batch {
        self.describe_new_rows(processes);
        let mut observations = std::mem::take(&mut self.batch.update.window.observations);
        let counts = self.counts.iter();
        observations
            .extend(counts.map(|(&(group, stack), &tally)| self.dated(group, stack, tally)));
        self.counts_given += observations.len();
        self.batch.update.window.observations = observations;
        self.batch.update.late_names = std::mem::take(&mut processes.code.table.late_names);
        if self.label_sets.len() > 2 * self.groups.len() + IDLE_LABEL_SETS {
            let in_use =
                self.group_ids.iter().map(|(group, &id)| (group.labels, self.groups[id].1));
            self.label_sets = in_use.collect();
        }
        self.counts.clear();
        self.groups.clear();
        self.group_ids.clear();
        std::mem::take(&mut self.batch)
    }

    /// The code ids that the segment's stacks use.
    pub fn code(&self) -> impl Iterator<Item = CodeId> + '_ {
        let ids = self.locations.iter().enumerate();
        ids.filter_map(|(index, location)| location.map(|_| CodeId::from_index(index)))
    }
}

fn describe_code(code: &Code, images: &Images) -> NewLocation {
    let image = |key| Arc::clone(images.image(key));
    match *code {
        Code::Kernel(address) => NewLocation::Kernel { address },
        Code::InImage(key, offset) => {
            NewLocation::Image { image: image(key), offset, file: images.file(key).cloned() }
        }
        Code::Line(ref function, line) => {
            NewLocation::Line { function: Arc::clone(function), line }
        }
        Code::Jit(ref row) => NewLocation::Jit {
            image: image(row.image),
            base: row.base,
            address: row.address,
            function: row.function.clone(),
        },
    }
}
