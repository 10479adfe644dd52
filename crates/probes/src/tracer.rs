//! A timing run: defines the probes, opens their events, reads the hits, and removes it all again.

use std::collections::{BTreeMap, BTreeSet};
use std::os::fd::BorrowedFd;
use std::thread::JoinHandle;
use std::time::Duration;

use nix::errno::Errno;
use operf_kernel::{Abilities, Attached, OpenError, Scope, Target, attach_to};
use operf_profile::{
    Losses, Note, Outcome, Pid, ProbeCost, RunState, Table, Timestamp, TimingNote,
};
use operf_sys::{Process, clocks, cpus, limits, wait_until_readable};
use operf_timing::{Budget, Described, Keep, Pairer, TimedId};

use crate::calibration::{Calibration, CostClass};
use crate::definitions::{Definition, Definitions, Tracepoint};
use crate::dispatcher::Dispatcher;
use crate::events::Events;
use crate::keepalive::{self, Keepalives};
use crate::plan::{Exit, ProbePoint};
use crate::rings::HitRings;
use crate::{Method, Plan, ProbeError};

/// Descriptors kept free for the session's files.
const SPARE_DESCRIPTORS: usize = 64;
/// A probe takes some microseconds, so stack switches that come this often cost a tenth of the run.
const COSTLY_SWITCH_INTERVAL_NS: u64 = 40_000;
/// This many stack switches deserve no note, however short the run.
const NEGLIGIBLE_SWITCHES: u64 = 1000;

/// Probes in a target, and the calls seen so far. Dropping it removes the probes.
pub struct Tracer {
    // Events come first, since a probe cannot be deleted while one is open.
    events: Events,
    dispatcher: Dispatcher,
    definitions: Definitions,
    tracepoints: Vec<Tracepoint>,
    rings: HitRings,
    /// The members of the cgroup that had no probes at the last look. Each is tried only once.
    tried: BTreeSet<Pid>,
    notes: Vec<Note>,
    functions: Table<TimedId, Described>,
    costs: BTreeMap<CostClass, ProbeCost>,
}

/// What a run found.
pub struct Traced {
    /// The calls.
    pub pairer: Pairer,
    /// The functions that were timed.
    pub functions: Table<TimedId, Described>,
    /// The run's duration, losses and notes.
    pub outcome: Outcome,
    /// What the probes on each function cost, if that could be measured.
    pub costs: Table<TimedId, Option<ProbeCost>>,
    /// How many calls of each function were timed only up to a tail call.
    pub cut_at_jumps: Table<TimedId, u64>,
    /// Whether the kernel's return probes were used.
    pub has_kernel_returns: bool,
    /// The thread that removes the probes, which takes the kernel a while. Join it before exiting.
    pub removal: JoinHandle<()>,
}

fn definition<'a>(point: &'a ProbePoint, plan: &Plan) -> Definition<'a> {
    let destination = match &point.exit {
        Some(Exit::JumpThrough(register)) => Some(register.as_str()),
        _ => point.switch.as_ref().map(|switch| switch.source.as_str()),
    };
    let has_return_probe = point.enters.is_some_and(|id| plan.timed[id].method == Method::Kernel);
    Definition {
        file: &point.program.file,
        offset: point.offset,
        destination,
        is_go: point.is_go,
        has_return_probe,
    }
}

impl Tracer {
    /// Probes each thread of a target, even of a cgroup: a probe on a whole CPU would go into
    /// every process of the machine that maps its file.
    pub fn start(plan: Plan, target: &Target, keep: Keep) -> Result<Self, ProbeError> {
        let definitions = Definitions::prepare()?;
        // Offline CPUs are included, since a thread's event can wait there until the CPU comes online.
        let cpus = cpus::present().map_err(|cause| OpenError::System("list the CPUs", cause))?;
        let threads: usize =
            target.running().into_iter().map(|pid| Process::threads_of(pid).len()).sum();
        // A thread has a swap guard, and on each CPU a sideband event and up to two tracepoints.
        let descriptors = (3 * cpus.len() + 1) * (threads + 3) + SPARE_DESCRIPTORS;
        limits::demand_open_files(descriptors as u64 * 2);
        let mut rings = HitRings::map(&cpus, keep.memory_limit)?;
        let calibration = Calibration::prepare(&plan);
        let points = plan.points.values().map(|point| definition(point, &plan));
        let probes =
            Vec::from_iter(points.chain(calibration.iter().flat_map(Calibration::definitions)));
        let tracepoints = definitions.define(&probes)?;

        // Closing a probe's last event is slow, so the calibration's events stay until the target's are open.
        let mut own_events = Events::default();
        let costs = match &calibration {
            Some(calibration) => calibration.measure(&mut own_events, &tracepoints, &mut rings),
            None => BTreeMap::new(),
        };
        let mut events = Events::default();
        let attached = target.for_each_thread(|scope| events.open(scope, &tracepoints, &rings));
        let attached = attached.map_err(|error| match error {
            OpenError::Open { cause: Errno::EMFILE, .. } => ProbeError::OpenFileLimit(descriptors),
            OpenError::Open { cause, .. } => ProbeError::Open(cause),
            error => error.into(),
        })?;
        definitions.mark_in_use();

        let dispatcher = Dispatcher {
            pairer: Pairer::new(Budget::for_live_run(keep, rings.bytes_within_limit())),
            points: plan.points.into_values().collect(),
            cut_at_jumps: plan.timed.map(|_| 0),
            timed: plan.timed,
            threads: Default::default(),
            period: clocks::now()..Timestamp::NEVER,
            duplicates: None,
            keepalives: (!Abilities::get().forbids_swaps).then(|| Keepalives::new(&tracepoints)),
            hits: 0,
            switches: 0,
            lost: 0,
        };
        let mut tracer = Self {
            events,
            dispatcher,
            definitions,
            tracepoints,
            rings,
            tried: BTreeSet::new(),
            notes: Vec::new(),
            functions: plan.functions,
            costs,
        };
        tracer.add_attached(&attached);
        Ok(tracer)
    }

    /// Takes note of processes whose events have just been opened, and reads the names of their threads.
    fn add_attached(&mut self, attached: &Attached) {
        if attached.may_overlap {
            self.dispatcher.duplicates.get_or_insert_default();
        }
        self.notes.extend(attached.note().map(Note::from));
        for &pid in &attached.processes {
            for tid in Process::threads_of(pid) {
                let name =
                    std::fs::read(format!("/proc/{pid}/task/{tid}/comm")).unwrap_or_default();
                self.dispatcher.threads.insert(tid, name.trim_ascii_end().into());
            }
        }
    }

    /// Probes those of a cgroup's `members` that came from outside it, and so inherited nothing.
    pub fn admit(&mut self, members: &[Pid]) {
        // The sideband records of the children that were born inside are in the rings by now.
        self.drain();
        let is_probed = |pid: Pid| self.dispatcher.threads.contains_key(&pid.main_thread());
        let unprobed = BTreeSet::from_iter(members.iter().copied().filter(|&pid| !is_probed(pid)));
        let newcomers = Vec::from_iter(unprobed.difference(&self.tried).copied());
        self.tried = unprobed;
        if newcomers.is_empty() {
            return;
        }
        // One of them may be a child whose sideband record was lost.
        self.dispatcher.duplicates.get_or_insert_default();
        let open = |scope: Scope<'_>| self.events.open(scope, &self.tracepoints, &self.rings);
        let attached = attach_to(&newcomers, open);
        // Closing a probe's last event would be slow, so that waits until there are new ones.
        let ended = self.events.ended();
        self.drain();
        self.events.close(&ended);
        let note = match attached {
            Ok(attached) if attached.processes.is_empty() => return,
            Ok(attached) => {
                self.add_attached(&attached);
                TimingNote::ProcessesJoinedLate
            }
            Err(error) => TimingNote::NewcomersMissed { cause: error.to_string() },
        };
        if !self.notes.contains(&note.clone().into()) {
            self.notes.push(note.into());
        }
    }

    /// Waits until the rings need reading, one of `others` is readable or `timeout` passes; then reads.
    pub fn pump(&mut self, others: &[BorrowedFd<'_>], mut timeout: Duration) {
        if self.dispatcher.keepalives.is_some() {
            timeout = timeout.min(keepalive::POLL_INTERVAL);
        }
        let wakers = self.rings.iter().map(|(_, ring)| ring).chain(others.iter().copied());
        // However the wait ends, the thing to do is to read.
        let _ = wait_until_readable(wakers, timeout);
        self.drain();
    }

    fn drain(&mut self) {
        self.rings.drain(|record, origin| self.dispatcher.add(record, origin, &self.events));
    }

    /// The calls so far.
    pub fn pairer(&self) -> &Pairer {
        &self.dispatcher.pairer
    }

    /// The functions that are being timed.
    pub fn functions(&self) -> &Table<TimedId, Described> {
        &self.functions
    }

    /// The run's duration, losses and notes so far.
    pub fn outcome(&self) -> Outcome {
        let Dispatcher { period, hits, switches, lost, keepalives, .. } = &self.dispatcher;
        let duration_ns = clocks::now().min(period.end).nanoseconds_since(period.start);
        let mut notes = self.notes.clone();
        if keepalives.as_ref().is_some_and(|keepalives| keepalives.was_late) {
            notes.push(TimingNote::ChildrenProbedLate.into());
        }
        if *switches > (duration_ns / COSTLY_SWITCH_INTERVAL_NS).max(NEGLIGIBLE_SWITCHES) {
            notes.push(TimingNote::ManyStackSwitches { switches: *switches }.into());
        }
        let losses = Losses { samples: *lost, ..Losses::default() };
        Outcome { state: RunState::Live, ending: None, duration_ns, samples: *hits, losses, notes }
    }

    /// Ends the run.
    pub fn stop(mut self) -> Traced {
        self.dispatcher.period.end = clocks::now();
        // A ring reports a loss only with its next record, which may never come.
        let lost = self.events.lost();
        self.drain();
        self.dispatcher.lost = self.dispatcher.lost.max(lost);
        let outcome = Outcome { state: RunState::Finished, ..self.outcome() };
        let Self { events, definitions, rings, dispatcher, functions, costs, .. } = self;
        let Dispatcher { mut pairer, timed, cut_at_jumps, keepalives, .. } = dispatcher;
        let removal = std::thread::spawn(move || drop((events, keepalives, definitions, rings)));
        pairer.abandon_all();
        let costs = timed.map(|timed| costs.get(&CostClass::of(timed)).copied());
        let has_kernel_returns = timed.rows().iter().any(|timed| timed.method == Method::Kernel);
        Traced { pairer, functions, outcome, costs, cut_at_jumps, has_kernel_returns, removal }
    }
}
