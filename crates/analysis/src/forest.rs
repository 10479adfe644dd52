//! Trees that lie in one array in preorder, so that walking them reads memory in order.
//!
//! A node's subtree is the range from its own index to its `end`. Nothing here recurses, as stacks
//! can be of any depth. Nothing hashes either: equal siblings stay apart until [`Forest::merge`]
//! visits them as one, and by then they are near each other in memory.

use std::ops::Range;

use operf_profile::{Id, LocationId, StackId, Table, define_id};

use crate::frame_subset::FrameSubset;

define_id!(
    /// A node of a [`ForestBuilder`]. Ids count up as nodes are added.
    pub NodeId
);

/// Nodes with labels, in any order that has parents first.
pub struct ForestBuilder<T> {
    parents: Table<NodeId, Option<NodeId>>,
    labels: Table<NodeId, T>,
}

impl<T> Default for ForestBuilder<T> {
    fn default() -> Self {
        Self { parents: Table::default(), labels: Table::default() }
    }
}

impl<T: Copy> ForestBuilder<T> {
    /// The id that the next node will get.
    pub fn next_id(&self) -> NodeId {
        NodeId::from_index(self.labels.len())
    }

    /// Adds a child of `parent`, or a root.
    pub fn push(&mut self, parent: Option<NodeId>, label: T) -> NodeId {
        self.parents.push(parent);
        self.labels.push(label)
    }

    /// Adds a node for each of `frames` under `root`, and returns the map from frames to nodes.
    pub fn graft<'a>(
        &mut self,
        root: NodeId,
        frames: &'a FrameSubset<'a>,
        mut label: impl FnMut(NodeId, LocationId) -> T,
    ) -> Graft<'a> {
        let graft = Graft { frames, first: self.labels.len() };
        self.parents.extend(frames.callers().map(|at| Some(at.map_or(root, |at| graft.at(at)))));
        let located = frames.frames().zip(0..);
        self.labels.extend(located.map(|(frame, at)| label(graft.at(at), frame.location)));
        graft
    }

    /// A node and its ancestors, with their labels.
    pub(crate) fn outwards(&self, node: NodeId) -> impl Iterator<Item = (NodeId, T)> {
        std::iter::successors(Some(node), |&id| self.parents[id]).map(|id| (id, self.labels[id]))
    }

    /// Lays the nodes out in preorder. Returns the forest, and each node's index in it.
    pub fn finish(self) -> (Forest<T>, Table<NodeId, u32>) {
        // Each loop has one access that may miss the cache, so that the CPU can overlap many.
        let mut sizes = self.parents.map(|_| 1_u32);
        let mut indices = self.parents.map(|_| 0);
        let mut total = 0;
        // Children before parents: find each subtree's size, and its offset from its parent.
        // Later siblings thus come first.
        for (node, &parent) in self.parents.iter().rev() {
            let size = sizes[node];
            let taken = parent.map_or(&mut total, |parent| &mut sizes[parent]);
            indices[node] = *taken;
            *taken += size;
        }
        // Parents before children: turn the offsets into indices.
        for (node, &parent) in self.parents.iter() {
            indices[node] += parent.map_or(0, |parent| indices[parent]);
        }
        drop(self.parents);
        let mut nodes = match self.labels.rows().first() {
            Some(&label) => vec![Node { label, end: 0 }; sizes.len()],
            None => Vec::new(),
        };
        let subtrees = indices.rows().iter().zip(sizes.rows());
        for (&label, (&index, size)) in self.labels.rows().iter().zip(subtrees) {
            nodes[index as usize] = Node { label, end: index + size };
        }
        (Forest { nodes }, indices)
    }
}

/// The nodes that [`ForestBuilder::graft`] added for some frames.
pub struct Graft<'a> {
    frames: &'a FrameSubset<'a>,
    first: usize,
}

impl Graft<'_> {
    #[inline]
    fn at(&self, position: u32) -> NodeId {
        NodeId::from_index(self.first + position as usize)
    }

    /// The node of one of the frames.
    #[inline]
    pub fn node(&self, frame: StackId) -> NodeId {
        self.at(self.frames.position(frame))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<T> {
    pub label: T,
    /// The index after the node's last descendant.
    pub end: u32,
}

/// Trees whose nodes are in preorder, and are known by their index in that order.
pub struct Forest<T> {
    pub(crate) nodes: Vec<Node<T>>,
}

/// Equal siblings that [`Forest::merge`] has yet to visit, as one node.
struct Group<K> {
    rank: K,
    depth: usize,
    /// The range of the stack of members that holds its nodes.
    members: Range<usize>,
    /// The height of that stack with all its sibling groups, and none of their children.
    siblings_end: usize,
}

impl<T: Copy> Forest<T> {
    /// The label of the node at `index`.
    pub fn label(&self, index: usize) -> T {
        self.nodes[index].label
    }

    /// The indices of the outermost nodes within `indices`.
    fn siblings(&self, mut indices: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let index = indices.next()?;
            indices.start = self.nodes[index].end as usize;
            Some(index)
        })
    }

    pub(crate) fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        self.siblings(index + 1..self.nodes[index].end as usize)
    }

    /// Visits the forest in which siblings of one `identity` are one node: parents first, and
    /// siblings by ascending `rank`. `visit` gets a node's depth and the indices that it stands
    /// for, and says whether to go on to its children.
    pub fn merge<I: Ord, K: Ord, E>(
        &self,
        identity: impl Fn(T) -> I,
        rank: impl Fn(&[usize]) -> K,
        mut visit: impl FnMut(usize, &[usize]) -> Result<bool, E>,
    ) -> Result<(), E> {
        let identity = |index: &usize| identity(self.label(*index));
        // A depth-first walk with two stacks: the groups to visit, and the nodes in those groups.
        let mut groups = Vec::new();
        let mut members = Vec::from_iter(self.siblings(0..self.nodes.len()));
        // The members from `start` on are siblings at `depth` that are in no group yet.
        let mut start = 0;
        let mut depth = 0;
        loop {
            let first_group = groups.len();
            let siblings_end = members.len();
            members[start..].sort_unstable_by_key(identity);
            for equals in members[start..].chunk_by(|a, b| identity(a) == identity(b)) {
                let members = start..start + equals.len();
                start = members.end;
                groups.push(Group { rank: rank(equals), depth, members, siblings_end });
            }
            // The lowest rank goes on top.
            groups[first_group..].sort_unstable_by(|a, b| b.rank.cmp(&a.rank));

            let Some(group) = groups.pop() else { return Ok(()) };
            start = group.siblings_end;
            depth = group.depth + 1;
            members.truncate(start);
            if visit(group.depth, &members[group.members.clone()])? {
                for member in group.members {
                    members.extend(self.children(members[member]));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::convert::Infallible;

    use super::*;

    #[test]
    fn merging_gives_each_path_once_in_order_with_all_its_nodes() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in 0..200 {
            let (mut builder, mut paths) = (ForestBuilder::default(), Vec::<Vec<u8>>::new());
            for index in 0..size {
                let (parent, label) = (random.usize(..=index).checked_sub(1), random.u8(..3));
                builder.push(parent.map(NodeId::from_index), label);
                paths.push([parent.map_or(&[][..], |at| &paths[at]), &[label]].concat());
            }
            let (forest, indices) = builder.finish();
            let mut expected = BTreeMap::<_, Vec<_>>::new();
            for (path, &index) in paths.into_iter().zip(indices.rows()) {
                expected.entry(path).or_default().push(index as usize);
            }
            expected.values_mut().for_each(|indices| indices.sort_unstable());

            let (mut path, mut found) = (Vec::new(), Vec::new());
            let first_label = |indices: &[usize]| forest.label(indices[0]);
            let Ok(()) = forest.merge(std::convert::identity, first_label, |depth, indices| {
                path.truncate(depth);
                path.push(first_label(indices));
                let mut indices = indices.to_vec();
                indices.sort_unstable();
                found.push((path.clone(), indices));
                Ok::<_, Infallible>(true)
            });
            assert_eq!(found, Vec::from_iter(expected));
        }
    }
}
