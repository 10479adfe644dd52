//! The prefix tree of stacks by symbol, with a root for each application.

use operf_profile::{Id, Table, Tally, define_id};
use rustc_hash::FxHashMap;

use crate::functions::Cost;
use crate::selection::{Measured, Selection};
use crate::symbols::SymbolId;

define_id!(pub(crate) NodeId);
define_id!(TallyId);

#[derive(Clone, Copy)]
struct Node {
    symbol: SymbolId,
    first_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
    own: Option<TallyId>,
}

/// Stacks of symbols. Nothing that works on it recurses, as stacks can be of any depth.
#[derive(Default)]
pub struct StackTree {
    nodes: Table<NodeId, Node>,
    first_root: Option<NodeId>,
    tallies: Table<TallyId, Tally>,
    /// Most nodes have one child, and find it without hashing.
    later_children: FxHashMap<(Option<NodeId>, SymbolId), NodeId>,
}

/// A move of a depth-first walk.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// Into a frame, with the samples that end in it.
    Enter { symbol: SymbolId, own: Tally },
    /// Out of it, with all the samples that pass through it.
    Leave { symbol: SymbolId, total: Tally },
}

/// Follows the steps that concern one thing, and counts a sample once however often it holds it.
#[derive(Clone, Copy, Default)]
pub(crate) struct OncePerSample {
    pub cost: Cost,
    open: u32,
}

impl OncePerSample {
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

impl StackTree {
    /// `samples` come grouped by application. Symbols with the same `stand_in` share their nodes.
    pub(crate) fn of<'a>(
        selection: &Selection,
        samples: impl Iterator<Item = &'a Measured>,
        stand_in: impl Fn(SymbolId) -> SymbolId,
    ) -> Self {
        let stacks = &selection.profile().stacks;
        let mut tree = Self::default();
        // Each frame's node, plus one. Zeros cost nothing until they are touched.
        let mut node_of = vec![0_u32; stacks.len()];
        let (mut application, mut first_own_node) = (None, 0);
        let mut new_frames = Vec::new();
        for sample in samples {
            // Applications share frames, so what an earlier one left in `node_of` is stale.
            if application.replace(sample.application) != Some(sample.application) {
                first_own_node = tree.nodes.len();
            }
            let mut stack = Some(sample.stack);
            while let Some(id) = stack.filter(|id| node_of[id.index()] as usize <= first_own_node) {
                new_frames.push(id);
                stack = stacks[id].caller;
            }
            let mut node = match stack {
                Some(id) => NodeId::from_index(node_of[id.index()] as usize - 1),
                None => {
                    tree.child(None, stand_in(selection.symbols.of_application[sample.application]))
                }
            };
            while let Some(id) = new_frames.pop() {
                node = tree.child(Some(node), stand_in(selection.symbol_at(stacks[id].location)));
                node_of[id.index()] = node.index() as u32 + 1;
            }
            tree.add(node, sample.tally);
        }
        tree.finish()
    }

    /// Frees what only [`Self::child`] needs.
    pub(crate) fn finish(self) -> Self {
        Self { later_children: FxHashMap::default(), ..self }
    }

    /// Finds or adds a child of `parent`, or a root.
    pub(crate) fn child(&mut self, parent: Option<NodeId>, symbol: SymbolId) -> NodeId {
        let new = Node { symbol, first_child: None, next_sibling: None, own: None };
        match self.first_child(parent) {
            Some(first) if self.nodes[first].symbol == symbol => first,
            Some(first) => *self.later_children.entry((parent, symbol)).or_insert_with(|| {
                let id =
                    self.nodes.push(Node { next_sibling: self.nodes[first].next_sibling, ..new });
                *self.nodes[first].next_sibling.insert(id)
            }),
            None => {
                let id = self.nodes.push(new);
                *parent
                    .map_or(&mut self.first_root, |id| &mut self.nodes[id].first_child)
                    .insert(id)
            }
        }
    }

    pub(crate) fn add(&mut self, node: NodeId, tally: Tally) {
        match self.nodes[node].own {
            Some(id) => self.tallies[id] += tally,
            None => self.nodes[node].own = Some(self.tallies.push(tally)),
        }
    }

    pub(crate) fn symbol(&self, node: NodeId) -> SymbolId {
        self.nodes[node].symbol
    }

    pub(crate) fn own(&self, node: NodeId) -> Tally {
        self.nodes[node].own.map_or(Tally::default(), |id| self.tallies[id])
    }

    fn first_child(&self, parent: Option<NodeId>) -> Option<NodeId> {
        parent.map_or(self.first_root, |id| self.nodes[id].first_child)
    }

    /// Visits every node, in a fixed but meaningless order.
    pub(crate) fn walk(&self, mut visit: impl FnMut(Step)) {
        let mut path: Vec<(NodeId, Tally)> = Vec::new();
        let mut next = self.first_root;
        loop {
            if let Some(id) = next {
                let own = self.own(id);
                visit(Step::Enter { symbol: self.symbol(id), own });
                path.push((id, own));
                next = self.nodes[id].first_child;
                continue;
            }
            let Some((id, total)) = path.pop() else { return };
            visit(Step::Leave { symbol: self.symbol(id), total });
            if let Some((_, parent_total)) = path.last_mut() {
                *parent_total += total;
            }
            next = self.nodes[id].next_sibling;
        }
    }

    /// Nodes and their depths, parents first. `arrange` sorts each set of siblings, and may cut it.
    pub(crate) fn preorder(
        &self,
        mut arrange: impl FnMut(&mut Vec<NodeId>),
    ) -> impl Iterator<Item = (usize, NodeId)> {
        let (mut pending, mut siblings) = (Vec::new(), Vec::new());
        let mut last: (usize, Option<NodeId>) = (0, None);
        std::iter::from_fn(move || {
            let first = self.first_child(last.1);
            siblings.extend(std::iter::successors(first, |&id| self.nodes[id].next_sibling));
            arrange(&mut siblings);
            pending.extend(siblings.drain(..).rev().map(|id| (last.0, id)));
            let (depth, id) = pending.pop()?;
            last = (depth + 1, Some(id));
            Some((depth, id))
        })
    }

    /// Each frame's depth, symbol and own samples: parents first, and siblings by ascending `key`.
    pub fn frames_by<K: Ord>(
        &self,
        key: impl Fn(SymbolId) -> K,
    ) -> impl Iterator<Item = (usize, SymbolId, Tally)> {
        self.preorder(move |siblings| siblings.sort_unstable_by_key(|&id| key(self.symbol(id))))
            .map(|(depth, id)| (depth, self.symbol(id), self.own(id)))
    }
}

impl Selection {
    /// The stacks of one column. Symbols with the same `stand_in` count as one.
    pub fn stack_tree(&self, column: usize, stand_in: impl Fn(SymbolId) -> SymbolId) -> StackTree {
        StackTree::of(self, self.samples().filter(|sample| sample.column == column), stand_in)
    }

    /// Walks the stacks of one column, with a frame for the step into the kernel.
    pub(crate) fn walk_with_kernel_entry(&self, column: usize, mut visit: impl FnMut(Step)) {
        let in_kernel: Table<SymbolId, bool> =
            self.symbols().iter().map(|(id, _)| self.is_in_kernel(id)).collect();
        let mut kernel_frames = 0_usize;
        self.stack_tree(column, |symbol| symbol).walk(|step| {
            match (step, self.symbols.kernel_entry) {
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
}
