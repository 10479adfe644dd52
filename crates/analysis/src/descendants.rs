//! All that runs under a function, merged into one tree, with recursion folded away.

use std::cmp::Reverse;

use operf_profile::{Id, ImageKind, Table, Tally};

use crate::counts::percent;
use crate::functions::Cost;
use crate::selection::Selection;
use crate::stack_tree::{NodeId, StackTree, Step};
use crate::symbols::{SymbolId, SymbolKind};

/// A node in the tree of descendants.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// 0 for a root.
    pub depth: usize,
    /// The function.
    pub symbol: SymbolId,
    /// Its figures at this place. The total is its own samples and its children's totals.
    pub cost: Cost,
}

/// The tree of descendants while it is built.
#[derive(Default)]
struct Folding {
    tree: StackTree,
    parents: Table<NodeId, Option<NodeId>>,
}

impl Folding {
    fn child(&mut self, parent: Option<NodeId>, symbol: SymbolId) -> NodeId {
        let node = self.tree.child(parent, symbol);
        if node.index() == self.parents.len() {
            self.parents.push(parent);
        }
        node
    }

    /// The nearest of `node` and its ancestors, within `reach` of them, that is `symbol`.
    fn ancestor(&self, node: NodeId, symbol: SymbolId, reach: usize) -> Option<NodeId> {
        let ancestors = std::iter::successors(Some(node), |&id| self.parents[id]);
        ancestors.take(reach).find(|&id| self.tree.symbol(id) == symbol)
    }

    fn with_totals(self) -> (StackTree, Table<NodeId, Tally>) {
        let tree = self.tree.finish();
        let mut totals = self.parents.map(|_| Tally::default());
        for (node, &parent) in self.parents.iter().rev() {
            totals[node] += tree.own(node);
            if let Some(parent) = parent {
                let total = totals[node];
                totals[parent] += total;
            }
        }
        (tree, totals)
    }
}

impl Selection {
    /// Visits the tree under each of `roots`, or under each application: parents first, siblings by
    /// descending total, and only where the total reaches `threshold` percent of the column.
    pub fn descendants<E>(
        &self,
        column: usize,
        roots: Option<&[SymbolId]>,
        threshold: f64,
        mut visit: impl FnMut(Branch) -> Result<(), E>,
    ) -> Result<(), E> {
        let (tree, totals) = self.fold(column, roots).with_totals();
        let whole = self.totals().get(column);
        let arrange = |siblings: &mut Vec<NodeId>| {
            siblings.retain(|&id| totals[id].count > 0 && percent(totals[id], whole) >= threshold);
            siblings.sort_unstable_by_key(|&id| {
                (Reverse(totals[id].weight), self.name(tree.symbol(id)), id)
            });
        };
        tree.preorder(arrange).try_for_each(|(depth, id)| {
            let cost = Cost { own: tree.own(id), total: totals[id] };
            visit(Branch { depth, symbol: tree.symbol(id), cost })
        })
    }

    fn fold(&self, column: usize, roots: Option<&[SymbolId]>) -> Folding {
        let mut is_root = self.symbols().map(|_| roots.is_none());
        roots.into_iter().flatten().for_each(|&root| is_root[root] = true);
        // Unnamed code stands for many functions: libc calling `main` calling libc is no recursion.
        let reach = self.symbols().map(|symbol| {
            let is_marker =
                matches!(self.profile().images[symbol.image].kind, ImageKind::Marker(_));
            if symbol.kind == SymbolKind::Unnamed || is_marker { 1 } else { usize::MAX }
        });
        let mut folding = Folding::default();
        let mut open = self.symbols().map(|_| 0_u32);
        let mut path: Vec<Option<NodeId>> = Vec::new();
        self.walk_with_kernel_entry(column, |step| match step {
            Step::Enter { symbol, own } => {
                let parent = path.last().copied().flatten();
                let earlier = parent
                    .filter(|_| open[symbol] > 0)
                    .and_then(|parent| folding.ancestor(parent, symbol, reach[symbol]));
                let is_inside = parent.is_some() || is_root[symbol];
                let node = earlier.or_else(|| is_inside.then(|| folding.child(parent, symbol)));
                if let Some(node) = node.filter(|_| own.count > 0) {
                    folding.tree.add(node, own);
                }
                open[symbol] += 1;
                path.push(node);
            }
            Step::Leave { symbol, .. } => {
                open[symbol] -= 1;
                path.pop();
            }
        });
        folding
    }
}
