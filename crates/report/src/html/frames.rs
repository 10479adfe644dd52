//! The page's prefix tree of stacks, by site.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

/// Each frame's caller and site. A caller comes before its callees.
#[derive(Default)]
pub struct Frames(IndexSet<(Option<u32>, u32), FxBuildHasher>);

#[derive(Serialize)]
pub struct Preorder {
    depths: Vec<u32>,
    sites: Vec<u32>,
}

impl Frames {
    /// Finds or adds a frame.
    pub fn child(&mut self, caller: Option<u32>, site: u32) -> u32 {
        self.0.insert_full((caller, site)).0 as u32
    }

    /// The tree in preorder, and the number that each frame has there.
    pub fn finish(self) -> (Preorder, Vec<u32>) {
        let count = self.0.len();
        let mut sizes = vec![1_u32; count];
        for (frame, &(caller, _)) in self.0.iter().enumerate().rev() {
            if let Some(caller) = caller {
                sizes[caller as usize] += sizes[frame];
            }
        }
        let mut tree = Preorder { depths: vec![0; count], sites: vec![0; count] };
        let (mut numbers, mut next_child, mut next_root) = (Vec::new(), Vec::new(), 0);
        for (&(caller, site), size) in self.0.iter().zip(sizes) {
            let next = caller.map_or(&mut next_root, |caller| &mut next_child[caller as usize]);
            let number = std::mem::replace(next, *next + size);
            tree.sites[number as usize] = site;
            tree.depths[number as usize] =
                caller.map_or(0, |caller| tree.depths[numbers[caller as usize] as usize] + 1);
            numbers.push(number);
            next_child.push(number + 1);
        }
        (tree, numbers)
    }
}
