//! A timing run in progress.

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

use crate::anchors::{self, Anchors};
use crate::definitions::{Definition, Definitions, Tracepoint};
use crate::events::Events;
use crate::follower::Follower;
use crate::plan::{Exit, Site};
use crate::practice::{self, Practice};
use crate::rings::HitRings;
use crate::{Method, Plan, ProbeError};

/// Descriptors kept free for the session's files.
const SPARE_DESCRIPTORS: usize = 64;
/// A probe takes some microseconds, so stack switches that come this often cost a tenth of the run.
const COSTLY_SWITCH_INTERVAL_NS: u64 = 40_000;

/// Probes in a target, and the calls seen so far. Dropping it removes the probes.
pub struct Tracer {
    // Events come first, since a probe cannot be deleted while one is open.
    events: Events,
    follower: Follower,
    definitions: Definitions,
    tracepoints: Vec<Tracepoint>,
    rings: HitRings,
    /// The processes that we have tried to attach to, and what came of that.
    tried: BTreeSet<Pid>,
    notes: Vec<Note>,
    functions: Table<TimedId, Described>,
    costs: BTreeMap<practice::Kind, ProbeCost>,
}

/// What a run found.
pub struct Traced {
    /// The calls.
    pub pairer: Pairer,
    /// Their functions.
    pub functions: Table<TimedId, Described>,
    /// How it went.
    pub outcome: Outcome,
    /// What the probes on each function cost, if that could be measured.
    pub costs: Table<TimedId, Option<ProbeCost>>,
    /// How many calls of each function were timed only up to a tail call.
    pub cut_at_jumps: Table<TimedId, u64>,
    /// Whether the kernel's return probes were used.
    pub has_kernel_returns: bool,
    /// Removes the probes, which takes the kernel a while. Join it before exiting.
    pub removal: JoinHandle<()>,
}

fn definition<'a>(site: &'a Site, plan: &Plan) -> Definition<'a> {
    let destination = match &site.exit {
        Some(Exit::JumpThrough(register)) => Some(register.as_str()),
        _ => site.switch.as_ref().map(|switch| switch.source.as_str()),
    };
    let has_return_probe = site.enters.is_some_and(|id| plan.timed[id].method == Method::Kernel);
    let (file, offset, is_go) = (&site.program.file, site.offset, site.is_go);
    Definition { file, offset, destination, is_go, has_return_probe }
}

impl Tracer {
    /// Probes each thread of a target, even of a cgroup: a probe on a whole CPU would go into
    /// every process of the machine that maps its file.
    pub fn start(plan: Plan, target: &Target, keep: Keep) -> Result<Self, ProbeError> {
        let definitions = Definitions::prepare()?;
        // An event on a thread can wait on a CPU that is offline.
        let cpus = cpus::present().map_err(|cause| OpenError::System("list the CPUs", cause))?;
        let threads: usize =
            target.running().into_iter().map(|pid| Process::threads_of(pid).len()).sum();
        let descriptors = (3 * cpus.len() + 1) * (threads + 3) + SPARE_DESCRIPTORS;
        limits::demand_open_files(descriptors as u64 * 2);
        let mut rings = HitRings::map(&cpus, keep.memory_limit)?;
        let practice = Practice::prepare(&plan);
        let sites = plan.sites.values().map(|site| definition(site, &plan));
        let probes = Vec::from_iter(sites.chain(practice.iter().flat_map(Practice::definitions)));
        let tracepoints = definitions.define(&probes)?;

        // Closing the last event of a probe is slow, so ours stay until the target's are open.
        let mut own_events = Events::default();
        let measure =
            |practice: &Practice| practice.measure(&mut own_events, &tracepoints, &mut rings);
        let costs = practice.as_ref().map(measure).unwrap_or_default();
        let mut events = Events::default();
        let attached = target.for_each_thread(|scope| events.open(scope, &tracepoints, &rings));
        let attached = attached.map_err(|error| match error {
            OpenError::Open { cause: Errno::EMFILE, .. } => ProbeError::OpenFileLimit(descriptors),
            OpenError::Open { cause, .. } => ProbeError::Open(cause),
            error => error.into(),
        })?;
        definitions.mark_in_use();

        let follower = Follower {
            pairer: Pairer::new(Budget::for_live_run(keep, rings.bytes_within_limit())),
            sites: plan.sites.into_values().collect(),
            cut_at_jumps: plan.timed.map(|_| 0),
            timed: plan.timed,
            threads: Default::default(),
            period: clocks::now()..Timestamp::NEVER,
            duplicates: None,
            anchors: (!Abilities::get().forbids_swaps).then(|| Anchors::new(&tracepoints)),
            hits: 0,
            switches: 0,
            lost: 0,
        };
        let (tried, notes) = Default::default();
        let functions = plan.functions;
        let mut tracer = Self {
            events,
            follower,
            definitions,
            tracepoints,
            rings,
            tried,
            notes,
            functions,
            costs,
        };
        tracer.follow(&attached);
        Ok(tracer)
    }

    fn follow(&mut self, attached: &Attached) {
        if attached.may_overlap {
            self.follower.duplicates.get_or_insert_default();
        }
        self.notes.extend(attached.note().map(Note::from));
        for &pid in &attached.processes {
            for tid in Process::threads_of(pid) {
                let name =
                    std::fs::read(format!("/proc/{pid}/task/{tid}/comm")).unwrap_or_default();
                self.follower.threads.insert(tid, name.trim_ascii_end().into());
            }
        }
    }

    /// Probes those of a cgroup's `members` that came from outside it, and so inherited nothing.
    pub fn admit(&mut self, members: &[Pid]) {
        // The sideband records of the children that were born inside are in the rings by now.
        self.drain();
        let is_probed = |pid: Pid| self.follower.threads.contains_key(&pid.main_thread());
        let unprobed = BTreeSet::from_iter(members.iter().copied().filter(|&pid| !is_probed(pid)));
        let newcomers = Vec::from_iter(unprobed.difference(&self.tried).copied());
        self.tried = unprobed;
        if newcomers.is_empty() {
            return;
        }
        // One of them may be a child whose sideband record was lost.
        self.follower.duplicates.get_or_insert_default();
        let open = |scope: Scope<'_>| self.events.open(scope, &self.tracepoints, &self.rings);
        let attached = attach_to(&newcomers, open);
        // Closing a probe's last event would be slow, so that waits until there are new ones.
        let ended = self.events.ended();
        self.drain();
        self.events.close(&ended);
        let note = match attached {
            Ok(attached) if attached.processes.is_empty() => return,
            Ok(attached) => {
                self.follow(&attached);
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
        if self.follower.anchors.is_some() {
            timeout = timeout.min(anchors::LOOK_INTERVAL);
        }
        let wakers = self.rings.iter().map(|(_, ring)| ring).chain(others.iter().copied());
        // However the wait ends, the thing to do is to read.
        let _ = wait_until_readable(wakers, timeout);
        self.drain();
    }

    fn drain(&mut self) {
        self.rings.drain(|record, origin| self.follower.add(record, origin, &self.events));
    }

    /// The calls so far, their functions, and how the run has gone.
    pub fn so_far(&self) -> (&Pairer, &Table<TimedId, Described>, Outcome) {
        let Follower { pairer, period, hits, switches, lost, anchors, .. } = &self.follower;
        let was_late = anchors.as_ref().is_some_and(|anchors| anchors.was_late);
        let late_note = was_late.then(|| TimingNote::ChildrenProbedLate.into());
        let duration_ns = clocks::now().min(period.end).nanoseconds_since(period.start);
        let switches_note = (*switches > (duration_ns / COSTLY_SWITCH_INTERVAL_NS).max(1000))
            .then(|| TimingNote::ManyStackSwitches { switches: *switches }.into());
        let outcome = Outcome {
            state: RunState::Live,
            ending: None,
            duration_ns,
            samples: *hits,
            losses: Losses { samples: *lost, ..Losses::default() },
            notes: self.notes.iter().cloned().chain(late_note).chain(switches_note).collect(),
        };
        (pairer, &self.functions, outcome)
    }

    /// Ends the run.
    pub fn stop(mut self) -> Traced {
        self.follower.period.end = clocks::now();
        // A ring reports a loss only with its next record, which may never come.
        let lost = self.events.lost();
        self.drain();
        self.follower.lost = self.follower.lost.max(lost);
        let outcome = Outcome { state: RunState::Finished, ..self.so_far().2 };
        let Self { events, definitions, rings, follower, functions, costs, .. } = self;
        let Follower { mut pairer, timed, cut_at_jumps, anchors, .. } = follower;
        let removal = std::thread::spawn(move || drop((events, anchors, definitions, rings)));
        pairer.abandon_all();
        let costs = timed.map(|timed| costs.get(&practice::kind_of(timed)).copied());
        let has_kernel_returns = timed.rows().iter().any(|timed| timed.method == Method::Kernel);
        Traced { pairer, functions, outcome, costs, cut_at_jumps, has_kernel_returns, removal }
    }
}
