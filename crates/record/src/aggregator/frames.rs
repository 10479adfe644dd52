//! The prefix tree in which stacks are interned.
//!
//! A node is a frame and the id of its caller's node, so one id stands for a whole stack, and
//! stacks share their outer frames. To intern a stack is to descend from its outermost frame, and
//! to append the nodes that are missing.
//!
//! The tree is far larger than the processor's cache, so the design is about cache misses. The new
//! frames of a stack are appended in a row, which puts most callees right after their callers,
//! where a descent finds them by reading on. Only the other edges, the *branches*, need a hash
//! table. With every edge in the table, a stack takes 30% longer (`server`).

use operf_profile::{Id, StackId};
use rustc_hash::FxHashMap;

use crate::code::CodeId;

/// How many stacks [`Frames::descend_together`] takes at once.
pub const TOGETHER: usize = 128;

/// A frame, and the node of its caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node {
    pub caller: Option<StackId>,
    pub code: CodeId,
}

#[derive(Default)]
pub struct Frames {
    rows: Vec<Node>,
    /// The nodes without a caller, indexed by code id.
    roots: Vec<Option<StackId>>,
    /// The nodes that do not directly follow their caller in `rows`.
    branches: FxHashMap<(StackId, CodeId), StackId>,
}

/// How far a stack has been found in the tree.
#[derive(Clone, Copy, Debug)]
pub struct Descent<'a> {
    /// The node of the last frame that was found; `None` before the first.
    pub known: Option<StackId>,
    /// The frames that are yet to be found, outermost first.
    pub rest: &'a [CodeId],
}

impl Frames {
    pub fn rows(&self) -> &[Node] {
        &self.rows
    }

    /// The node of a descent's next frame, if the tree has one.
    #[inline]
    fn next(&self, &Descent { known, rest }: &Descent<'_>) -> Option<StackId> {
        let code = *rest.first()?;
        let Some(caller) = known else { return *self.roots.get(code.index())? };
        // The last node has no callees yet.
        if *self.rows.get(caller.index() + 1)? == (Node { caller: known, code }) {
            return Some(StackId::from_index(caller.index() + 1));
        }
        self.branches.get(&(caller, code)).copied()
    }

    /// Moves on to `next`, and through the rows after it for as long as they match.
    #[inline]
    fn advance(&self, descent: &mut Descent<'_>, next: StackId) {
        let callees = &descent.rest[1..];
        let rows = &self.rows[next.index() + 1..];
        let wanted = callees
            .iter()
            .zip(next.index()..)
            .map(|(&code, caller)| Node { caller: Some(StackId::from_index(caller)), code });
        let matching = wanted.zip(rows).take_while(|(wanted, row)| wanted == *row).count();
        let known = Some(StackId::from_index(next.index() + matching));
        *descent = Descent { known, rest: &callees[matching..] };
    }

    /// Follows a stack for as far as the tree has it.
    #[inline]
    pub fn descend(&self, descent: &mut Descent<'_>) {
        while let Some(next) = self.next(descent) {
            self.advance(descent, next);
        }
    }

    /// Descends with many stacks in turns, one branch at a time. The lookups of a turn do not depend
    /// on each other, so the processor overlaps their cache misses. With one stack after the
    /// other, a stack takes 20% longer (`server`).
    pub fn descend_together(&self, descents: &mut [Descent<'_>]) {
        // The first `count` entries are the unfinished descents: an index, and its next node.
        let mut moving: [_; TOGETHER] = std::array::from_fn(|index| (index, None));
        let mut count = descents.len();
        while count > 0 {
            for (index, next) in &mut moving[..count] {
                *next = self.next(&descents[*index]);
            }
            let mut unfinished = 0;
            for entry in 0..count {
                let (index, Some(next)) = moving[entry] else { continue };
                self.advance(&mut descents[index], next);
                if !descents[index].rest.is_empty() {
                    moving[unfinished] = (index, None);
                    unfinished += 1;
                }
            }
            count = unfinished;
        }
    }

    /// Adds whatever the tree lacks of a stack, which has at least one frame.
    #[inline]
    pub fn intern(&mut self, mut descent: Descent<'_>) -> StackId {
        self.descend(&mut descent);
        let Descent { mut known, rest } = descent;
        let first = StackId::from_index(self.rows.len());
        match (known, rest.first()) {
            (_, None) => {}
            (None, Some(root)) => {
                self.roots.resize(self.roots.len().max(root.index() + 1), None);
                self.roots[root.index()] = Some(first);
            }
            // The new nodes follow their caller directly, and so make no branch.
            (Some(caller), _) if caller.index() + 1 == first.index() => {}
            (Some(caller), Some(&code)) => _ = self.branches.insert((caller, code), first),
        }
        for &code in rest {
            let id = StackId::from_index(self.rows.len());
            self.rows.push(Node { caller: known, code });
            known = Some(id);
        }
        known.expect("a stack has a frame")
    }
}
