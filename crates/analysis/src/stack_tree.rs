//! The prefix tree of stacks by symbol, with a root for each application.
//!
//! Most views of stacks are one depth-first walk over this tree. The walk reports a node's own
//! samples on the way in and its total on the way out. A view that counts how often a function is
//! open on the current path can thus count each sample once, however deep the recursion.

use std::borrow::BorrowMut;
use std::ops::AddAssign;

use operf_profile::{Observation, Table, Tally};

use crate::counts::Cost;
use crate::forest::{Forest, ForestBuilder, Node, NodeId};
use crate::frame_subset::FrameSubset;
use crate::selection::Selection;
use crate::symbols::SymbolId;

/// Stacks of symbols, with a sum of type `W` for the samples that end in each.
/// Calls of one function from several call sites in another are separate nodes.
pub struct StackTree<W = Tally> {
    forest: Forest<SymbolId>,
    own: Vec<W>,
}

/// One step of a depth-first walk.
#[derive(Clone, Copy)]
pub(crate) enum Step<W = Tally> {
    /// Into a frame, with the samples that end in it.
    Enter { symbol: SymbolId, own: W },
    /// Out of it, with all the samples that pass through it.
    Leave { symbol: SymbolId, total: W },
}

impl Step {
    #[inline]
    pub fn symbol(self) -> SymbolId {
        let (Self::Enter { symbol, .. } | Self::Leave { symbol, .. }) = self;
        symbol
    }
}

/// A function, as reached by one call path.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// 0 for a root.
    pub depth: usize,
    /// The function.
    pub symbol: SymbolId,
    /// The function's figures on this path. The total is its own samples and its children's totals.
    pub cost: Cost,
}

/// Adds up the cost of one function, or group of functions, from the steps that concern it. A
/// sample counts once in the total, however often the function is in its stack.
#[derive(Clone, Copy, Default)]
pub(crate) struct OncePerSample {
    pub cost: Cost,
    /// How often the function is on the current path.
    open: u32,
}

impl OncePerSample {
    #[inline]
    pub fn follow(&mut self, step: Step) {
        match step {
            Step::Enter { own, .. } => {
                self.cost.own += own;
                self.open += 1;
            }
            Step::Leave { total, .. } => {
                self.open -= 1;
                if self.open == 0 {
                    self.cost.total += total;
                }
            }
        }
    }
}

impl<W: Copy + Default + AddAssign> StackTree<W> {
    pub(crate) fn new(builder: ForestBuilder<SymbolId>, samples: &[(NodeId, W)]) -> Self {
        let (forest, indices) = builder.finish();
        let mut own = vec![W::default(); indices.len()];
        for &(node, figure) in samples {
            own[indices[node] as usize] += figure;
        }
        Self { forest, own }
    }

    /// The tree of the samples of a column that are `chosen`.
    ///
    /// `subset` is scratch space. Making one takes time for every frame of the profile, so a caller
    /// with many columns lends the same one each time. One that is given by value is freed before
    /// the tree is laid out.
    pub(crate) fn with_subset<'a>(
        mut subset: impl BorrowMut<FrameSubset<'a>>,
        selection: &Selection,
        column: usize,
        chosen: impl Fn(&Observation) -> bool,
        figure: impl Fn(&Observation) -> W,
    ) -> Self {
        let mut builder = ForestBuilder::default();
        let mut figures = Vec::new();
        let frames = subset.borrow_mut();
        for (application, samples) in selection.layout().applications_in(column) {
            let samples = samples.filter(|sample| chosen(sample));
            frames.fill(samples.clone().map(|sample| sample.stack));
            if frames.frames().len() > 0 {
                let root =
                    builder.push(None, selection.chosen().symbols().of_application[application]);
                let graft = builder.graft(root, frames, |_, at| selection.symbol_at(at));
                samples.for_each(|sample| figures.push((graft.node(sample.stack), figure(sample))));
            }
        }
        drop(subset);
        Self::new(builder, &figures)
    }

    /// Visits every node, in a fixed but meaningless order.
    pub(crate) fn walk(&self, mut visit: impl FnMut(Step<W>)) {
        // Each open node, with the total of its subtree so far.
        let mut path = Vec::new();
        for (next, (&node, &own)) in (1..).zip(self.forest.nodes.iter().zip(&self.own)) {
            visit(Step::Enter { symbol: node.label, own });
            path.push((node, own));
            while let Some((Node { label, .. }, total)) = path.pop_if(|(node, _)| node.end == next)
            {
                visit(Step::Leave { symbol: label, total });
                if let Some((_, parent_total)) = path.last_mut() {
                    *parent_total += total;
                }
            }
        }
    }
}

#[inline]
fn sum(tallies: &[Tally], indices: impl IntoIterator<Item = usize>) -> Tally {
    let mut sum = Tally::default();
    for index in indices {
        sum += tallies[index];
    }
    sum
}

impl StackTree {
    /// The stacks of one column.
    pub fn of(selection: &Selection, column: usize) -> Self {
        let frames = FrameSubset::of(&selection.profile().stacks);
        let counts = |sample: &Observation| selection.chosen().counts(sample);
        let figure = |sample: &Observation| selection.layout().shown_tally(sample);
        Self::with_subset(frames, selection, column, counts, figure)
    }

    /// Visits each frame's depth, symbol and own samples: parents first, and siblings by ascending
    /// `key`. Siblings of one key are one frame.
    pub fn frames_by<K: Ord, E>(
        &self,
        key: impl Fn(SymbolId) -> K,
        mut visit: impl FnMut(usize, SymbolId, Tally) -> Result<(), E>,
    ) -> Result<(), E> {
        let symbol = |indices: &[usize]| self.forest.label(indices[0]);
        let rank = |indices: &[usize]| key(symbol(indices));
        self.forest.merge(&key, rank, |depth, indices| {
            visit(depth, symbol(indices), sum(&self.own, indices.iter().copied()))?;
            Ok(true)
        })
    }

    /// Visits each branch: parents first, and siblings by the ascending `rank` of their symbol and
    /// total. `visit` says whether to go on to a branch's children.
    pub fn branches_by<K: Ord, E>(
        &self,
        rank: impl Fn(SymbolId, Tally) -> K,
        mut visit: impl FnMut(Branch) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut totals = self.own.clone();
        for index in (0..totals.len()).rev() {
            let below = sum(&totals, self.forest.children(index));
            totals[index] += below;
        }
        let symbol = |indices: &[usize]| self.forest.label(indices[0]);
        let total = |indices: &[usize]| sum(&totals, indices.iter().copied());
        let rank = |indices: &[usize]| rank(symbol(indices), total(indices));
        self.forest.merge(std::convert::identity, rank, |depth, indices| {
            let cost = Cost { own: sum(&self.own, indices.iter().copied()), total: total(indices) };
            visit(Branch { depth, symbol: symbol(indices), cost })
        })
    }
}

/// Walks the stacks of one column, with a frame for the step into the kernel.
pub(crate) fn walk_with_kernel_entry(
    selection: &Selection,
    column: usize,
    mut visit: impl FnMut(Step),
) {
    let in_kernel: Table<SymbolId, bool> =
        selection.symbols().iter().map(|(id, _)| selection.chosen().is_in_kernel(id)).collect();
    let mut kernel_frames = 0_usize;
    StackTree::of(selection, column).walk(|step| {
        match (step, selection.chosen().symbols().kernel_entry) {
            (Step::Enter { symbol, .. }, Some(entry)) if in_kernel[symbol] => {
                if kernel_frames == 0 {
                    visit(Step::Enter { symbol: entry, own: Tally::default() });
                }
                kernel_frames += 1;
                visit(step);
            }
            (Step::Leave { symbol, total }, Some(entry)) if in_kernel[symbol] => {
                visit(step);
                kernel_frames -= 1;
                if kernel_frames == 0 {
                    visit(Step::Leave { symbol: entry, total });
                }
            }
            _ => visit(step),
        }
    });
}
