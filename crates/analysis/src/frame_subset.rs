//! The frames that some of a profile's stacks are made of.

use operf_profile::{Frame, Id, StackId, Table};

/// A set of frames, numbered in the order of their first use and so with callers first. It can be
/// refilled many times, at a cost that depends only on the frames that it takes.
pub struct FrameSubset<'a> {
    all: &'a Table<StackId, Frame>,
    ids: Vec<StackId>,
    /// The position in `ids` of each frame that is taken. Zeroed memory costs nothing until it is
    /// touched.
    positions: Vec<u32>,
    is_taken: Vec<bool>,
}

impl<'a> FrameSubset<'a> {
    /// An empty subset of `all`.
    pub fn of(all: &'a Table<StackId, Frame>) -> Self {
        Self {
            all,
            ids: Vec::new(),
            positions: vec![0; all.len()],
            is_taken: vec![false; all.len()],
        }
    }

    /// Replaces the contents with the frames of `stacks`.
    pub fn fill(&mut self, stacks: impl Iterator<Item = StackId>) {
        for id in self.ids.drain(..) {
            self.is_taken[id.index()] = false;
        }
        stacks.for_each(|stack| {
            let start = self.ids.len();
            let mut next = Some(stack);
            while let Some(id) = next
                && !self.is_taken[id.index()]
            {
                self.is_taken[id.index()] = true;
                self.ids.push(id);
                next = self.all[id].caller;
            }
            self.ids[start..].reverse();
        });
        for (position, id) in (0..).zip(&self.ids) {
            self.positions[id.index()] = position;
        }
    }

    /// The position of a frame, which must be in the subset.
    #[inline]
    pub fn position(&self, id: StackId) -> u32 {
        self.positions[id.index()]
    }

    /// The frames, in the order of their positions.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame> {
        self.ids.iter().map(|&id| self.all[id])
    }

    /// The position of each frame's caller.
    pub fn callers(&self) -> impl ExactSizeIterator<Item = Option<u32>> {
        self.frames().map(|frame| frame.caller.map(|id| self.position(id)))
    }
}
