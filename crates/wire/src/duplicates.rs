//! Tells the records of an event's second copy from those of its first.
//!
//! A thread that starts while we attach may inherit its creator's events and then get its own too.

use std::hash::Hash;

use operf_profile::Tid;
use rustc_hash::FxHashMap;

/// Detects duplicate records. A `Role` is a job that one event should have in each thread, and the
/// first event to send a record in that role keeps it.
#[derive(Debug)]
pub struct Duplicates<Role>(FxHashMap<Tid, FxHashMap<Role, u64>>);

impl<Role> Default for Duplicates<Role> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Role: Eq + Hash> Duplicates<Role> {
    /// Whether an event other than `id` has already sent a record in this role for this thread.
    #[inline]
    pub fn is_duplicate(&mut self, tid: Tid, role: Role, id: u64) -> bool {
        *self.0.entry(tid).or_default().entry(role).or_insert(id) != id
    }

    /// Forgets a thread that has exited, as its id may become another's.
    pub fn forget(&mut self, tid: Tid) {
        self.0.remove(&tid);
    }
}
