//! Keeps the probes in a target's children, on kernels that let tasks swap their events.
//!
//! A probe stays in a process while some event that was made for it lives. After a swap that event
//! can die with a relative, so each child gets an idle one that is ours and outlives any swap.

use std::time::Duration;

use operf_profile::{Pid, Timestamp};
use operf_sys::{Attributes, PerfEvent, Tasks, abi, clocks};
use operf_wire::Sideband;
use rustc_hash::FxHashMap;

use crate::definitions::Tracepoint;

/// How often to look for new children, which are at risk until we have.
pub const LOOK_INTERVAL: Duration = Duration::from_millis(1);

struct Anchor {
    since: Timestamp,
    _events: Vec<PerfEvent>,
}

pub struct Anchors {
    tracepoints: Vec<u64>,
    children: FxHashMap<Pid, Anchor>,
    /// Whether a task ended while another process had no anchor yet.
    pub was_late: bool,
}

impl Anchors {
    pub fn new(tracepoints: &[Tracepoint]) -> Self {
        let tracepoints = tracepoints.iter().map(|tracepoint| tracepoint.id).collect();
        Self { tracepoints, children: FxHashMap::default(), was_late: false }
    }

    pub fn follow(&mut self, sideband: Sideband<'_>, time: Timestamp) {
        match sideband {
            Sideband::Forked { pid, tid, .. } if tid == pid.main_thread() => {
                let open = |&config| {
                    let pmu_type = abi::PERF_TYPE_TRACEPOINT;
                    let idle =
                        Attributes { pmu_type, config, disabled: true, ..Attributes::default() };
                    PerfEvent::open(&idle, Tasks::Thread(tid), None).ok()
                };
                let events: Option<_> = self.tracepoints.iter().map(open).collect();
                let since = if events.is_some() { clocks::now() } else { Timestamp::NEVER };
                self.children.insert(pid, Anchor { since, _events: events.unwrap_or_default() });
            }
            Sideband::Exited { pid, tid } => {
                let is_adrift =
                    |(&child, anchor): (&Pid, &Anchor)| child != pid && anchor.since > time;
                self.was_late = self.was_late || self.children.iter().any(is_adrift);
                if tid == pid.main_thread() {
                    self.children.remove(&pid);
                }
            }
            _ => {}
        }
    }
}
