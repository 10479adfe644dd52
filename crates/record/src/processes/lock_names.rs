//! The interned names of locks, which the label `lock` refers to.

use indexmap::IndexSet;
use operf_profile::{Id, Name};

use crate::observed::LockName;

/// Locks on the heap come and go without end, and each name lasts for the run.
const MOST_NAMES: usize = 1 << 16;
const BEYOND_THE_LIMIT: &str = "[other locks]";

#[derive(Default)]
pub struct LockNames(IndexSet<Name>);

impl LockNames {
    pub fn intern(&mut self, name: Name) -> LockName {
        let has_room = self.0.len() < MOST_NAMES || self.0.contains(&name);
        let name = if has_room { name } else { BEYOND_THE_LIMIT.into() };
        LockName::from_index(self.0.insert_full(name).0)
    }

    pub fn text(&self, name: LockName) -> &Name {
        &self.0[name.index()]
    }
}
