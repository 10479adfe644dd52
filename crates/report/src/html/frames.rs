//! The page's prefix tree of stacks, in which a frame is a site: one line of a function.

use std::convert::Infallible;

use operf_analysis::{ForestBuilder, NodeId};
use serde::Serialize;

/// The tree while it is built. A node's label is its site and its own id. The id keeps siblings in the
/// order of their first use.
pub type Frames = ForestBuilder<(u32, NodeId)>;

/// The finished tree: the depth and the site of each frame, in preorder.
#[derive(Default, Serialize)]
pub struct Preorder {
    depths: Vec<u32>,
    sites: Vec<u32>,
}

impl Preorder {
    /// Merges siblings that have the same site. Also returns, for each node of `frames`, the number of
    /// the frame that it became.
    pub fn of(frames: Frames) -> (Self, Vec<u32>) {
        let (forest, position_of_node) = frames.finish();
        let mut tree = Self::default();
        let mut number_at = vec![0; position_of_node.len()];
        let site = |(site, _)| site;
        let node = |(_, node)| node;
        let first_use = |merged: &[usize]| merged.iter().map(|&at| node(forest.label(at))).min();
        let Ok(()) = forest.merge(site, first_use, |depth, merged| {
            for &at in merged {
                number_at[at] = tree.sites.len() as u32;
            }
            tree.depths.push(depth as u32);
            tree.sites.push(site(forest.label(merged[0])));
            Ok::<_, Infallible>(true)
        });
        let numbers = position_of_node.rows().iter().map(|&at| number_at[at as usize]).collect();
        (tree, numbers)
    }
}
