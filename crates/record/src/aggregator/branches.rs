//! A hash table that finds a node of the stack tree by its caller and its code.
//!
//! It is our own because a standard map cannot prefetch the slot of a key.

use operf_profile::{Id, StackId};
use operf_sys::cache;

use crate::code::CodeId;

type Key = (StackId, CodeId);

const FEWEST_SLOTS: usize = 1 << 10;

/// Open addressing with linear probing. The size is a power of two, and at most two thirds of the
/// slots are taken.
pub struct Branches {
    slots: Vec<Option<(Key, StackId)>>,
    count: usize,
}

impl Default for Branches {
    fn default() -> Self {
        Self { slots: vec![None; FEWEST_SLOTS], count: 0 }
    }
}

impl Branches {
    /// The slot at which the probing for a key starts.
    #[inline]
    fn first_slot(&self, (caller, code): Key) -> usize {
        let key = (caller.index() as u64) << 32 | code.index() as u64;
        let hash = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// The slot that holds `key`, or would.
    #[inline]
    fn slot_of(&self, key: Key) -> usize {
        let mut slot = self.first_slot(key);
        while self.slots[slot].is_some_and(|(other, _)| other != key) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    #[inline]
    pub fn prefetch(&self, key: Key) {
        cache::prefetch(&self.slots[self.first_slot(key)]);
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<StackId> {
        self.slots[self.slot_of(key)].map(|(_, id)| id)
    }

    /// Adds a key that is new.
    pub fn insert(&mut self, key: Key, id: StackId) {
        self.count += 1;
        if 3 * self.count > 2 * self.slots.len() {
            let larger = vec![None; 2 * self.slots.len()];
            for entry in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
                let slot = self.slot_of(entry.0);
                self.slots[slot] = Some(entry);
            }
        }
        let slot = self.slot_of(key);
        self.slots[slot] = Some((key, id));
    }
}
