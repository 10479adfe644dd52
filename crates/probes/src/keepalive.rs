//! Keeps the probes in a target's children, on kernels that let tasks swap their events.
//!
//! The kernel keeps a uprobe in a process only while an event that was made for that process lives.
//! At a context switch, related tasks can swap their inherited events, so that a process's own event
//! dies when a relative exits. We therefore open a disabled event on each child: a keepalive, which
//! belongs to us and outlives any swap.

use std::time::Duration;

use operf_profile::{Pid, Tid, Timestamp};
use operf_sys::{Attributes, PerfEvent, Tasks, abi, clocks};
use operf_wire::Sideband;
use rustc_hash::FxHashMap;

use crate::definitions::Tracepoint;

/// How often to poll for new children. A child can lose its probes until it has a keepalive.
pub const POLL_INTERVAL: Duration = Duration::from_millis(1);

struct Keepalive {
    /// When the events were opened, or `NEVER` if that failed.
    since: Timestamp,
    _events: Vec<PerfEvent>,
}

/// The keepalives of a target's child processes.
pub struct Keepalives {
    tracepoint_ids: Vec<u64>,
    children: FxHashMap<Pid, Keepalive>,
    /// Whether a task ended while another process had no keepalive yet.
    pub was_late: bool,
}

impl Keepalives {
    pub fn new(tracepoints: &[Tracepoint]) -> Self {
        let tracepoint_ids = tracepoints.iter().map(|tracepoint| tracepoint.id).collect();
        Self { tracepoint_ids, children: FxHashMap::default(), was_late: false }
    }

    /// Opens a keepalive when a process is forked, and closes it when the process exits.
    pub fn add_sideband(&mut self, sideband: Sideband<'_>, time: Timestamp) {
        match sideband {
            Sideband::Forked { pid, tid, .. } if tid == pid.main_thread() => {
                let keepalive = self.open(tid);
                self.children.insert(pid, keepalive);
            }
            Sideband::Exited { pid, tid } => {
                let was_unprotected = |(&child, keepalive): (&Pid, &Keepalive)| {
                    child != pid && keepalive.since > time
                };
                self.was_late = self.was_late || self.children.iter().any(was_unprotected);
                if tid == pid.main_thread() {
                    self.children.remove(&pid);
                }
            }
            _ => {}
        }
    }

    fn open(&self, tid: Tid) -> Keepalive {
        let open = |&config| {
            let pmu_type = abi::PERF_TYPE_TRACEPOINT;
            let idle = Attributes { pmu_type, config, disabled: true, ..Attributes::default() };
            PerfEvent::open(&idle, Tasks::Thread(tid), None).ok()
        };
        match self.tracepoint_ids.iter().map(open).collect() {
            Some(_events) => Keepalive { since: clocks::now(), _events },
            None => Keepalive { since: Timestamp::NEVER, _events: Vec::new() },
        }
    }
}
