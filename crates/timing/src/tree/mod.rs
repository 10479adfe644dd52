//! Trees of call paths that grow from the leaves up.
//!
//! Until a call returns we cannot know that it was not abandoned, and so whether the calls made
//! meanwhile lie within it. Each open call therefore gathers a forest of its own, and hands it to
//! its caller when it ends. A merge frees a node at each step, so the amortized work for a call
//! does not depend on its depth.

mod pruning;

use operf_profile::Times;

use crate::TimedId;
pub use pruning::{Removed, Survivors};

/// What a node takes besides itself and its values: its entry in a forest that has room to grow,
/// and the allocator's headers on that forest and on its histogram.
const NODE_OVERHEAD: usize = 64;

/// The roots of some trees, sorted by function, each with its index in [`Nodes`].
#[derive(Clone, Default)]
pub struct Forest(Vec<(TimedId, usize)>);

impl Forest {
    fn indexes(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|root| root.1)
    }

    fn insert(&mut self, at: usize, function: TimedId, node: usize) {
        // Most calls have one callee, and a vector would start with room for four.
        if self.0.is_empty() {
            self.0.reserve_exact(1);
        }
        self.0.insert(at, (function, node));
    }
}

/// One call path: its times, and the paths that continue it.
#[derive(Clone, Default)]
struct Node {
    times: Times,
    callees: Forest,
    /// The most weight that its path can have lost to pruning before the node was made.
    head_start: u64,
}

impl Node {
    fn bytes(&self) -> usize {
        size_of::<Self>() + NODE_OVERHEAD + self.times.histogram.heap_bytes()
    }
}

/// The arena that holds the nodes of every forest.
#[derive(Clone, Default)]
pub struct Nodes {
    nodes: Vec<Node>,
    free: Vec<usize>,
    /// The bytes that the nodes in use take.
    bytes: usize,
    /// The `head_start` that new nodes get.
    head_start: u64,
}

impl Nodes {
    /// How many nodes are in use.
    fn count(&self) -> usize {
        self.nodes.len() - self.free.len()
    }

    /// The bytes that the nodes in use take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn create(&mut self) -> usize {
        let index = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        });
        self.nodes[index].head_start = self.head_start;
        self.bytes += self.nodes[index].bytes();
        index
    }

    fn remove(&mut self, index: usize) -> Node {
        self.free.push(index);
        self.bytes -= self.nodes[index].bytes();
        std::mem::take(&mut self.nodes[index])
    }

    fn change_times(&mut self, index: usize, change: impl FnOnce(&mut Times)) {
        let node = &mut self.nodes[index];
        self.bytes -= node.bytes();
        change(&mut node.times);
        self.bytes += node.bytes();
    }

    /// Changes the times of the root for `function` in `forest`, and puts `callees` below it.
    pub fn add(
        &mut self,
        forest: &mut Forest,
        function: TimedId,
        callees: Forest,
        change: impl FnOnce(&mut Times),
    ) {
        let at = forest.0.binary_search_by_key(&function, |root| root.0).unwrap_or_else(|at| {
            forest.insert(at, function, self.create());
            at
        });
        let node = forest.0[at].1;
        self.change_times(node, change);
        if !callees.0.is_empty() {
            let mut below = std::mem::take(&mut self.nodes[node].callees);
            self.merge(&mut below, callees);
            self.nodes[node].callees = below;
        }
    }

    /// Moves all of `other` into `forest`.
    pub fn merge(&mut self, forest: &mut Forest, other: Forest) {
        let mut pending = Vec::new();
        self.merge_roots(forest, other, &mut pending);
        while let Some((node, other)) = pending.pop() {
            let mut callees = std::mem::take(&mut self.nodes[node].callees);
            self.merge_roots(&mut callees, other, &mut pending);
            self.nodes[node].callees = callees;
        }
    }

    /// Merges the top level of `other` into `forest`, and leaves the levels under it in `below`.
    fn merge_roots(
        &mut self,
        forest: &mut Forest,
        other: Forest,
        below: &mut Vec<(usize, Forest)>,
    ) {
        for (function, node) in other.0 {
            match forest.0.binary_search_by_key(&function, |root| root.0) {
                Err(at) => forest.insert(at, function, node),
                Ok(at) => {
                    let kept = forest.0[at].1;
                    let Node { times, callees, head_start } = self.remove(node);
                    self.change_times(kept, |sum| *sum += &times);
                    self.nodes[kept].head_start = self.nodes[kept].head_start.min(head_start);
                    if !callees.0.is_empty() {
                        below.push((kept, callees));
                    }
                }
            }
        }
    }

    /// Visits each node after its caller, and hands it what the visit of that caller returned.
    pub fn walk<T: Copy>(
        &self,
        forest: &Forest,
        mut visit: impl FnMut(Option<T>, TimedId, &Times) -> T,
    ) {
        let mut pending = vec![(None, forest)];
        while let Some((caller, forest)) = pending.pop() {
            for &(function, node) in &forest.0 {
                let Node { times, callees, .. } = &self.nodes[node];
                pending.push((Some(visit(caller, function, times)), callees));
            }
        }
    }
}
