//! All the pairs of a caller and a callee, from whole stacks and from sources that keep bare pairs.

use operf_profile::{Id, ImageId, Rate, Table, Tally};
use rustc_hash::FxHashSet;

use crate::frame_subset::FrameSubset;
use crate::selection::Selection;
use crate::stack_tree::{StackTree, Step};
use crate::symbols::{SymbolId, ranks_by};

/// One end of an arc.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Caller,
    Callee,
}

impl End {
    pub fn other(self) -> Self {
        match self {
            Self::Caller => Self::Callee,
            Self::Callee => Self::Caller,
        }
    }
}

/// The samples of one column that have a call in their stack.
#[derive(Clone, Copy)]
pub(crate) struct Arc {
    /// `None` if applications are merged.
    pub application: Option<ImageId>,
    caller: SymbolId,
    callee: SymbolId,
    pub column: u32,
    pub tally: Tally,
}

impl Arc {
    #[inline]
    pub fn symbol_at(&self, end: End) -> SymbolId {
        match end {
            End::Caller => self.caller,
            End::Callee => self.callee,
        }
    }
}

/// The set of caller-callee pairs on the current path of a depth-first walk.
struct OpenCalls {
    /// The outermost caller of each function. Most functions are on a path once, so this avoids
    /// hashing, with which `--callgraph` takes 15% longer (`large`).
    first_caller: Table<SymbolId, Option<SymbolId>>,
    /// The pairs whose callee already has another first caller.
    others: FxHashSet<(SymbolId, SymbolId)>,
}

impl OpenCalls {
    /// Returns whether the call was not yet open. Only then must it be closed.
    fn open(&mut self, caller: SymbolId, callee: SymbolId) -> bool {
        match self.first_caller[callee] {
            Some(first) => first != caller && self.others.insert((caller, callee)),
            None => {
                self.first_caller[callee] = Some(caller);
                true
            }
        }
    }

    fn close(&mut self, caller: SymbolId, callee: SymbolId) {
        if self.first_caller[callee] == Some(caller) {
            self.first_caller[callee] = None;
        } else {
            self.others.remove(&(caller, callee));
        }
    }
}

/// A counting sort. With the standard sort, `--callgraph` takes 48% longer (`large`).
struct Sorter {
    arcs: Vec<Arc>,
    spare: Vec<Arc>,
}

impl Sorter {
    /// Sorts by `key`, which is always below `bound`. The sort is stable, so several passes make a
    /// radix sort.
    fn by(&mut self, bound: usize, key: impl Fn(&Arc) -> usize) {
        if self.arcs.is_sorted_by_key(&key) {
            return;
        }
        // Count the arcs of each key, and turn the counts into the index of each key's next arc.
        let mut next = vec![0_u32; bound];
        for arc in &self.arcs {
            next[key(arc)] += 1;
        }
        let mut start = 0;
        for slot in &mut next {
            let count = *slot;
            *slot = start;
            start += count;
        }
        self.spare.resize(self.arcs.len(), self.arcs[0]);
        for arc in &self.arcs {
            let index = &mut next[key(arc)];
            self.spare[*index as usize] = *arc;
            *index += 1;
        }
        std::mem::swap(&mut self.arcs, &mut self.spare);
    }

    /// Adds up adjacent arcs that differ only in their tally.
    fn merge_duplicates(&mut self) {
        let key = |arc: &Arc| (arc.caller, arc.callee, arc.application, arc.column);
        self.arcs.dedup_by(|arc, kept| {
            let is_duplicate = key(arc) == key(kept);
            if is_duplicate {
                kept.tally += arc.tally;
            }
            is_duplicate
        });
    }
}

/// Visits every fan-out and then every fan-in. A fan is the arcs of one application that have the
/// same symbol at one end, which `visit` is told. Its arcs are sorted by the name at the other end
/// and then by column, and each occurs once.
pub(crate) fn for_each_fan(selection: &Selection, mut visit: impl FnMut(End, &[Arc])) {
    let image = |id| selection.settings().merge.lib.then(|| selection.symbols()[id].image);
    let by_name = ranks_by(selection.symbols(), |id| (selection.name(id), image(id), id));
    let mut sorter = Sorter { arcs: arcs(selection), spare: Vec::new() };
    sorter.by(selection.columns().len(), |arc| arc.column as usize);
    sorter.by(by_name.len(), |arc| by_name[arc.callee] as usize);
    for end in [End::Caller, End::Callee] {
        sorter.by(by_name.len(), |arc| by_name[arc.symbol_at(end)] as usize);
        sorter.by(selection.profile().images.len(), |arc| arc.application.map_or(0, Id::index));
        sorter.merge_duplicates();
        let key = |arc: &Arc| (arc.application, arc.symbol_at(end));
        for fan in sorter.arcs.chunk_by(|a, b| key(a) == key(b)) {
            visit(end, fan);
        }
    }
}

/// Collects the arcs of all columns, unsorted and with duplicates.
fn arcs(selection: &Selection) -> Vec<Arc> {
    let mut arcs = Vec::new();
    let mut add = |application, caller, callee, column: usize, tally| {
        let application = Some(application).filter(|_| !selection.settings().merge.lib);
        arcs.push(Arc { application, caller, callee, column: column as u32, tally });
    };
    let first_caller = selection.symbols().map(|_| None);
    let mut calls = OpenCalls { first_caller, others: FxHashSet::default() };
    // Each frame's symbol, and whether entering that frame opened a call. The root is the
    // application, which calls nothing.
    let mut path = Vec::new();
    let mut frames = FrameSubset::of(&selection.profile().stacks);
    for column in 0..selection.columns().len() {
        // The symbols that are not kept still show as callers and callees.
        let tree = StackTree::with_subset(
            &mut frames,
            selection,
            column,
            |_| true,
            |sample| selection.layout().shown_tally(sample),
        );
        // A recursive call counts a sample once, at its outermost occurrence in the stack.
        tree.walk(|step| match (step, &path[..]) {
            (Step::Enter { symbol, .. }, &[_, .., (caller, _)]) => {
                path.push((symbol, calls.open(caller, symbol)));
            }
            (Step::Enter { symbol, .. }, _) => path.push((symbol, false)),
            (Step::Leave { total, .. }, &[(root, _), .., (caller, _), (callee, true)]) => {
                calls.close(caller, callee);
                add(selection.symbols()[root].image, caller, callee, column, total);
                path.pop();
            }
            (Step::Leave { .. }, _) => {
                path.pop();
            }
        });
    }
    for arc in &selection.profile().arcs {
        let column = selection.layout().column_of(arc.metric, arc.labels);
        let weight = match selection.profile().metrics[arc.metric].rate {
            Rate::Period(_) => arc.count,
            Rate::Frequency(_) => arc.count.saturating_mul(selection.columns()[column].count),
        };
        let caller = selection.symbol_at(arc.caller);
        let callee = selection.symbol_at(arc.callee);
        let application = selection.profile().label_sets[arc.labels].application;
        add(application, caller, callee, column, Tally { count: arc.count, weight });
    }
    arcs
}
