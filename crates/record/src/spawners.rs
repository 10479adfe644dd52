//! Notices the threads that keep making tasks which then exit, such as a shell or a server that
//! forks for each request. Each such exit can cost the parent a part of a sampling period.

use operf_profile::Tid;
use operf_wire::Sideband;
use rustc_hash::FxHashMap;

/// A thread counts as a spawner once this many of its tasks have exited. A compiler driver, such as
/// `gcc`, has fewer.
const FEWEST_EXITS: u32 = 4;

/// A change among the spawners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spawner {
    /// The thread has turned out to be a spawner.
    Found(Tid),
    /// The spawner has exited.
    Gone(Tid),
}

/// Finds spawners by following forks and exits.
#[derive(Debug, Default)]
pub struct Spawners {
    /// The thread that forked each live task.
    maker_of: FxHashMap<Tid, Tid>,
    /// For each live thread that has made tasks, how many of them have exited.
    exits: FxHashMap<Tid, u32>,
    /// What has happened since this was last emptied, in order.
    pub changes: Vec<Spawner>,
}

impl Spawners {
    pub(crate) fn follow(&mut self, sideband: &Sideband<'_>) {
        match *sideband {
            Sideband::Forked { tid, parent_tid, .. } => {
                self.maker_of.insert(tid, parent_tid);
                self.exits.entry(parent_tid).or_default();
            }
            Sideband::Exited { tid, .. } => {
                if self.exits.remove(&tid) >= Some(FEWEST_EXITS) {
                    self.changes.push(Spawner::Gone(tid));
                }
                if let Some(maker) = self.maker_of.remove(&tid)
                    && let Some(exits) = self.exits.get_mut(&maker)
                {
                    *exits = exits.saturating_add(1);
                    if *exits == FEWEST_EXITS {
                        self.changes.push(Spawner::Found(maker));
                    }
                }
            }
            _ => {}
        }
    }
}
