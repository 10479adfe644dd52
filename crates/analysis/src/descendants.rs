//! All that runs under a function, merged into one tree, with repetition folded away.
//!
//! Only calls that repeat those just before them fold: `a;a` to `a`, and `a;b;a;b` to `a;b`. So
//! every function of a stack stays on its path through the tree, and under a true caller.

use std::cmp::Reverse;

use operf_profile::Tally;

use crate::counts::percent;
use crate::forest::{ForestBuilder, NodeId};
use crate::selection::Selection;
use crate::stack_tree::{Branch, StackTree, Step, walk_with_kernel_entry};
use crate::symbols::{SymbolId, ranks_by};

/// The most calls in a cycle that is folded. Without a limit, a deep stack would take quadratic
/// time. The viewer has the same limit.
const LONGEST_CYCLE: usize = 64;

/// Which tree is wanted.
#[derive(Clone, Copy, Debug)]
pub struct TreeOptions<'a> {
    /// The functions to start from; `None` starts from each application.
    pub roots: Option<&'a [SymbolId]>,
    /// Branches whose total has less than this percentage of the column are left out.
    pub threshold: f64,
    /// Whether repetition is folded.
    pub folds: bool,
}

/// Visits the tree of a column: parents first, and siblings by descending total.
pub fn descendants<E>(
    selection: &Selection,
    column: usize,
    options: TreeOptions<'_>,
    mut visit: impl FnMut(Branch) -> Result<(), E>,
) -> Result<(), E> {
    let whole = selection.totals().get(column);
    let by_name = ranks_by(selection.symbols(), |id| (selection.name(id), id));
    let rank = |symbol, total: Tally| (Reverse(total.weight), by_name[symbol]);
    grow(selection, column, options).branches_by(rank, |branch| {
        let total = branch.cost.total;
        let is_shown = total.count > 0 && percent(total, whole) >= options.threshold;
        if is_shown {
            visit(branch)?;
        }
        Ok(is_shown)
    })
}

/// Builds the tree of the stacks under the roots, folding repetitions on the way.
fn grow(selection: &Selection, column: usize, options: TreeOptions<'_>) -> StackTree {
    let mut is_root = selection.symbols().map(|_| options.roots.is_none());
    for &root in options.roots.unwrap_or_default() {
        is_root[root] = true;
    }
    let mut tree = ForestBuilder::default();
    let mut samples = Vec::new();
    // How often each symbol is on the current stack.
    let mut open = selection.symbols().map(|_| 0_u32);
    // The node of each frame of the current stack; `None` for frames outside the roots.
    let mut path: Vec<Option<NodeId>> = Vec::new();
    walk_with_kernel_entry(selection, column, |step| match step {
        Step::Enter { symbol, own } => {
            let caller = path.last().copied().flatten();
            let node = match caller {
                None if is_root[symbol] => Some(tree.push(None, symbol)),
                None => None,
                Some(caller) => {
                    let may_fold = options.folds && open[symbol] > 0;
                    let earlier = if may_fold { repeated(&tree, caller, symbol) } else { None };
                    Some(earlier.unwrap_or_else(|| tree.push(Some(caller), symbol)))
                }
            };
            if let Some(node) = node
                && own.count > 0
            {
                samples.push((node, own));
            }
            open[symbol] += 1;
            path.push(node);
        }
        Step::Leave { symbol, .. } => {
            open[symbol] -= 1;
            path.pop();
        }
    });
    StackTree::new(tree, &samples)
}

/// The node that ends the cycle which a call of `callee` from `caller` would repeat, if any.
fn repeated(tree: &ForestBuilder<SymbolId>, caller: NodeId, callee: SymbolId) -> Option<NodeId> {
    let calls_up_to = |node| tree.outwards(node).map(|(_, symbol)| symbol);
    let ancestors = tree.outwards(caller).take(LONGEST_CYCLE).enumerate();
    let mut earlier_calls = ancestors.filter(|&(_, (_, symbol))| symbol == callee);
    earlier_calls.find_map(|(between, (node, _))| {
        let before = calls_up_to(node).skip(1).take(between);
        before.eq(calls_up_to(caller).take(between)).then_some(node)
    })
}
