//! Self and total for any way of putting frames into groups.

use std::hash::Hash;

use operf_profile::{Frame, ImageId, Tally};
use rustc_hash::FxHashMap;

use crate::counts::Cost;
use crate::forest::ForestBuilder;
use crate::frame_subset::FrameSubset;
use crate::selection::Selection;

/// Adds up samples by group. Making a grouper takes time for every frame of the profile, so one
/// serves for all columns.
pub(super) struct Grouper<'a> {
    selection: &'a Selection,
    frames: FrameSubset<'a>,
}

#[derive(Default)]
struct Group {
    cost: Cost,
    /// The end of the last subtree that was added to the total. A member before that lies within it.
    counted_to: usize,
}

impl<'a> Grouper<'a> {
    pub fn new(selection: &'a Selection) -> Self {
        Self { selection, frames: FrameSubset::of(&selection.profile().stacks) }
    }

    /// The cost of each group in a column, in no order. `group_of` is given an application and one
    /// of its frames. A sample counts once for a group, however many of its frames are in it.
    pub fn costs<K: Copy + Eq + Hash>(
        &mut self,
        column: usize,
        mut group_of: impl FnMut(ImageId, Frame) -> Option<K>,
    ) -> Vec<(K, Cost)> {
        let layout = self.selection.layout();
        let chosen = self.selection.chosen();
        let mut groups = FxHashMap::<K, Group>::default();
        // The trees of the applications are numbered as if they lay end to end, each in preorder.
        let mut first_index = 0;
        for (application, samples) in layout.applications_in(column) {
            let samples = samples.filter(|sample| chosen.counts(sample));
            self.frames.fill(samples.clone().map(|sample| sample.stack));
            let mut builder = ForestBuilder::default();
            let root = builder.push(None, None);
            let mut frames = self.frames.frames();
            let graft =
                builder.graft(root, &self.frames, |_, _| group_of(application, frames.next()?));
            let (forest, indices) = builder.finish();

            let mut own = vec![Tally::default(); indices.len()];
            for sample in samples {
                own[indices[graft.node(sample.stack)] as usize] += layout.shown_tally(sample);
            }
            let mut totals = own.clone();
            for index in (0..totals.len()).rev() {
                for child in forest.children(index) {
                    let below = totals[child];
                    totals[index] += below;
                }
            }
            for (index, node) in forest.nodes.iter().enumerate() {
                let Some(key) = node.label else { continue };
                let group = groups.entry(key).or_default();
                group.cost.own += own[index];
                if first_index + index >= group.counted_to {
                    group.cost.total += totals[index];
                    group.counted_to = first_index + node.end as usize;
                }
            }
            first_index += indices.len();
        }
        groups.into_iter().map(|(key, group)| (key, group.cost)).collect()
    }
}
