//! Opens perf events for our probes on threads, and redirects their records to the ring buffers.

use nix::errno::Errno;
use operf_kernel::{Failure, Scope, SwapGuard, Swaps};
use operf_sys::{Attributes, PerfEvent, Sampling, abi};
use operf_wire::{COMMON_FIELDS, field};
use rustc_hash::FxHashMap;

use crate::definitions::Tracepoint;
use crate::rings::HitRings;

pub const SAMPLE_FIELDS: u64 = COMMON_FIELDS | field::RAW;

/// The events of one thread, which its threads and children inherit.
struct ThreadEvents {
    _guard: Option<SwapGuard>,
    sideband: Vec<PerfEvent>,
    /// The events of the tracepoints, each with the id that its samples carry.
    probes: Vec<(u64, PerfEvent)>,
}

impl ThreadEvents {
    fn lost(&self) -> u64 {
        self.probes.iter().filter_map(|(_, event)| event.count().ok()).map(|count| count.lost).sum()
    }
}

/// The open events of a run. A probe fires only in processes that have an event for it.
#[derive(Default)]
pub struct Events {
    threads: Vec<ThreadEvents>,
    /// For the id of each probe event, whether its tracepoint is that of the uretprobes.
    pub is_return: FxHashMap<u64, bool>,
    lost_by_closed: u64,
}

impl Events {
    /// Opens `tracepoints` on a thread, with an event for its names, forks and exits.
    pub fn open(
        &mut self,
        scope: Scope<'_>,
        tracepoints: &[Tracepoint],
        rings: &HitRings,
    ) -> Result<(), Failure> {
        let failure = |cause| Failure { event: "uprobe".into(), ..Failure::from(cause) };
        self.try_open(scope, tracepoints, rings).map_err(failure)
    }

    fn try_open(
        &mut self,
        scope: Scope<'_>,
        tracepoints: &[Tracepoint],
        rings: &HitRings,
    ) -> Result<(), Errno> {
        let _guard = scope.guard_while_attaching()?;
        let mut thread = ThreadEvents { _guard, sideband: Vec::new(), probes: Vec::new() };
        for (cpu, ring) in rings.iter() {
            // A swap could cost a process its probes, as `keepalive` explains.
            let sideband = scope.open(&scope.sideband(Swaps::Forbidden), Some(cpu))?;
            sideband.set_output(ring)?;
            thread.sideband.push(sideband);
            for &Tracepoint { id: config, is_return } in tracepoints {
                let hits = Attributes {
                    pmu_type: abi::PERF_TYPE_TRACEPOINT,
                    config,
                    sampling: Some(Sampling::Period(1)),
                    sample_type: SAMPLE_FIELDS,
                    ..Attributes::default()
                };
                let event = scope.open(&hits, Some(cpu))?;
                event.set_output(ring)?;
                let id = event.id()?;
                self.is_return.insert(id, is_return);
                thread.probes.push((id, event));
            }
        }
        self.threads.push(thread);
        Ok(())
    }

    /// How many hits the kernel found no room for; 0 before Linux 6.0.
    pub fn lost(&self) -> u64 {
        self.lost_by_closed + self.threads.iter().map(ThreadEvents::lost).sum::<u64>()
    }

    /// The indices of the threads that have exited, along with every task that inherited their events.
    pub fn ended(&self) -> Vec<usize> {
        let has_ended = |thread: &ThreadEvents| thread.sideband.iter().all(PerfEvent::has_hung_up);
        (0..self.threads.len()).filter(|&index| has_ended(&self.threads[index])).collect()
    }

    /// Closes the events of the threads that [`Self::ended`] returned. Read their records first.
    pub fn close(&mut self, ended: &[usize]) {
        for &index in ended.iter().rev() {
            let thread = self.threads.swap_remove(index);
            self.lost_by_closed += thread.lost();
            for (id, _) in &thread.probes {
                self.is_return.remove(id);
            }
        }
    }
}
