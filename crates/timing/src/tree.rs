//! Trees of call paths that grow from the leaves up.
//!
//! Until a call returns we cannot know that it is one, and so whether the calls made meanwhile lie
//! within it. Each open call therefore gathers a forest of its own, and hands it on when it ends.
//! A merge frees a node at each step, so the work for a call does not depend on its depth.

use operf_profile::Times;

use crate::TimedId;

/// The roots of some trees, sorted by function, each with its place among the nodes.
#[derive(Clone, Default)]
pub struct Forest(Vec<(TimedId, usize)>);

#[derive(Clone, Default)]
struct Node {
    times: Times,
    callees: Forest,
}

/// The nodes of every forest.
#[derive(Clone, Default)]
pub struct Nodes {
    nodes: Vec<Node>,
    free: Vec<usize>,
}

impl Nodes {
    /// How many are in use.
    pub fn count(&self) -> usize {
        self.nodes.len() - self.free.len()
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
            let node = self.free.pop().unwrap_or_else(|| {
                self.nodes.push(Node::default());
                self.nodes.len() - 1
            });
            forest.0.insert(at, (function, node));
            at
        });
        let node = forest.0[at].1;
        change(&mut self.nodes[node].times);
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

    fn merge_roots(
        &mut self,
        forest: &mut Forest,
        other: Forest,
        below: &mut Vec<(usize, Forest)>,
    ) {
        for (function, node) in other.0 {
            match forest.0.binary_search_by_key(&function, |root| root.0) {
                Err(at) => forest.0.insert(at, (function, node)),
                Ok(at) => {
                    let (kept, Node { times, callees }) =
                        (forest.0[at].1, std::mem::take(&mut self.nodes[node]));
                    self.nodes[kept].times += &times;
                    self.free.push(node);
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
                let Node { times, callees } = &self.nodes[node];
                pending.push((Some(visit(caller, function, times)), callees));
            }
        }
    }
}
