//! A recording in progress.

use std::fmt::Display;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use operf_events::Encoding;
use operf_kernel::{Abilities, OpenError, Scope, Target};
use operf_profile::{Name, Note, Outcome, RecordingNote, Timestamp};
use operf_record::{
    CutStacks, News, Outlet, PerfSamples, Recorder, Settings, WalkCounts, WallClock,
};
use operf_sys::clocks;
use operf_sys::{SampleSignal, cpus, limits};

use crate::accounts::Accounts;
use crate::host::{LiveHost, LiveSleepers};
use crate::jvm::Jvms;
use crate::node::{NodeFiles, StrayLog};
use crate::opened::{Opened, Sinks};
use crate::plan::Planned;
use crate::setup::Setup;
use crate::{AskJvms, CaptureError, HeapPlan, Plan, Unwind, WhyCopied};

/// JIT code is inspected in its process, and a perf map's lines are dated by when we see them.
const JIT_INTERVAL: Duration = Duration::from_millis(25);
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// What is known about a recording once it has stopped, beyond what its profile holds.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The names of the processes that the command started, and that outlived it.
    pub survivors: Vec<Name>,
    /// Why and where most of the stacks were cut.
    pub cut_stacks: Option<CutStacks>,
    /// How many bytes of stack each sample copied.
    pub stack_copy: u32,
    /// Whether the limit on locked memory made the rings smaller than we wanted.
    pub had_small_rings: bool,
    /// How the walks in the kernel went, if there were any.
    pub walks: Option<WalkCounts>,
    /// The logs of nodes that could not be removed.
    pub stray_logs: Vec<StrayLog>,
}

/// Open events, their rings, and the recorder that reads them.
pub struct Capture<'a> {
    plan: Plan,
    target: &'a Target,
    sinks: Sinks,
    why_copied: Option<WhyCopied>,
    opened: Opened,
    accounts: Accounts,
    recorder: Recorder,
    jvms: Jvms,
    node_files: Option<NodeFiles>,
    /// Set while Python runs and we must read its frames ourselves.
    sample_signal: Option<SampleSignal>,
    /// Each online CPU, with its incarnation.
    online: Vec<(u32, u64)>,
    started: Timestamp,
    pause_ends: Instant,
    /// All records up to this time have been read.
    drained_to: Timestamp,
    /// The second of the run in which the recorder last tidied.
    seconds_tidied: u64,
}

impl<'a> Capture<'a> {
    /// Starts sampling; for a command, from its exec on.
    pub fn start(
        mut plan: Plan,
        target: &'a Target,
        settings: Settings,
        ask_jvms: AskJvms,
        outlet: Box<dyn Outlet>,
    ) -> Result<Self, CaptureError> {
        limits::raise_open_file_limit();
        let online =
            cpus::incarnations().map_err(|cause| OpenError::System("list the CPUs", cause))?;
        plan.tells_cgroups = settings.follows_cgroups && Abilities::samples_tell_cgroups();
        let kernel_budget = settings.kernel_budget();
        let Setup { mut sinks, mut opened, attached, why_copied } =
            Setup::open(&mut plan, target, kernel_budget)?;
        sinks.feed.spawners = (!opened.is_per_cpu).then(Default::default);

        let jvms = Jvms::new(ask_jvms, target);
        let trust_frame_pointers =
            plan.stacks.is_some_and(|stacks| stacks.unwind == Unwind::FramePointers);
        let settings = Settings { trust_frame_pointers, command_lines: true, ..settings };
        let node_files = plan.node.take().and_then(|launch| NodeFiles::start(launch, target));
        let mut host = LiveHost::new(jvms.sightings());
        host.node_sightings = node_files.as_ref().map(NodeFiles::sightings);
        let mut recorder = Recorder::new(settings, Box::new(host), outlet);
        for (index, planned) in plan.events.iter().enumerate() {
            let metric = plan.describe(planned);
            if plan.is_of_locks(index) {
                let hooks = sinks.walkers.as_ref().and_then(|it| it.lock_hooks.clone());
                crate::locks::add_metrics(&mut recorder, metric, hooks);
                continue;
            }
            match planned.is_wall_clock {
                true => recorder.add_metric(metric, |id, _| {
                    let hooks = sinks.walkers.as_ref().and_then(|it| it.wait_hooks.clone());
                    WallClock::new(id, Box::new(LiveSleepers)).with_hooks(hooks.map(|it| it as _))
                }),
                false => recorder.add_metric(metric, PerfSamples::new),
            };
        }
        if let Some(heap) = &mut plan.heap {
            heap.start(target, kernel_budget, (&sinks.rings, &mut sinks.feed), &mut recorder)?;
        }
        if let Some(walkers) = &sinks.walkers {
            recorder.teach(walkers.tables.clone(), sinks.rings.longest_copy);
        }
        attached.note().into_iter().for_each(|note| recorder.note(note));
        // Sideband records are flowing already, so nothing can change unseen after this look.
        let running = attached.processes;
        running.iter().for_each(|&pid| recorder.introduce(pid));
        let started = clocks::now();
        recorder.start_at(started);
        if !matches!(target, Target::Command(_)) {
            opened
                .enable()
                .map_err(|cause| OpenError::System("switch the events on", cause.into()))?;
        }
        let sees_idle_cpus = opened.is_per_cpu && !matches!(target, Target::Cgroup(_));
        let accounts = Accounts::open(&plan, &opened, sees_idle_cpus);
        let time = clocks::now();
        running.into_iter().for_each(|pid| recorder.tell(&News::Attached { time, pid }));
        let mut capture = Self {
            plan,
            target,
            sinks,
            why_copied,
            opened,
            accounts,
            recorder,
            jvms,
            node_files,
            sample_signal: None,
            online,
            started,
            pause_ends: Instant::now(),
            drained_to: started,
            seconds_tidied: 0,
        };
        capture.follow_python();
        Ok(capture)
    }

    /// The set-up, a line for the rings and one for each event.
    pub fn describe(&self) -> Vec<String> {
        let (cpus, kib, copy) =
            (self.sinks.rings.cpus().len(), self.sinks.rings.size() >> 10, self.plan.stack_copy);
        let rings = format!(
            "a ring of {kib} KiB on each of {cpus} CPUs; {copy} bytes of stack in a sample"
        );
        let events = self.plan.events.iter().flat_map(|Planned { event, rate, .. }| {
            event.encodings.iter().map(move |Encoding { pmu, config, config1, precise, exclude_guest, .. }| {
                let (name, kernel, user) = (&event.name, u8::from(event.kernel), u8::from(event.user));
                format!("{name}: {pmu} config={config:#x} config1={config1:#x} {rate:?} kernel={kernel} user={user} precise={precise} guest={}", u8::from(!exclude_guest))
            })
        });
        let copied =
            |why: &dyn Display| format!("stacks are copied, not walked in the kernel: {why}");
        let walk = self.sinks.walkers.as_ref().map(|walkers| match walkers.wait_until_ready() {
            Ok(()) => format!(
                "stacks are walked in the kernel, with at most {} KiB of its memory",
                walkers.tables.footprint >> 10
            ),
            Err(why) => copied(&why),
        });
        let walk = walk.or_else(|| Some(copied(self.why_copied.as_ref()?)));
        let has_hooks = self.sinks.walkers.as_ref().is_some_and(|it| it.wait_hooks.is_some());
        let waits = self.plan.events.iter().any(|it| it.is_wall_clock).then(|| match has_hooks {
            true => "hooks in the scheduler follow the waits".to_owned(),
            false => {
                "each context switch takes a stack; hooks in the scheduler need BPF and Linux 6.16"
                    .to_owned()
            }
        });
        let locks = self.plan.locks.as_ref().map(|_| match self.sinks.walkers {
            Some(_) => "hooks report the futex calls that sleep or wake a sleeper".to_owned(),
            None => "each futex call takes a stack, through its tracepoints".to_owned(),
        });
        [rings].into_iter().chain(walk).chain(waits).chain(locks).chain(events).collect()
    }

    /// Waits until the rings need reading, one of `others` is readable or `timeout` passes; then reads.
    /// Says whether it was the rings alone that ended the wait.
    pub fn pump(&mut self, others: &[BorrowedFd<'_>], mut timeout: Duration) -> bool {
        let pause = self.pause_ends.saturating_duration_since(Instant::now());
        if !pause.is_zero() {
            timeout = timeout.min(pause);
        }
        let heap_waker = self.plan.heap.as_ref().and_then(HeapPlan::waker);
        // Only a process that still runs can tell which memory its shared locks are in.
        if self.plan.locks.is_some() || self.recorder.runs_jit_code() || self.plan.heap.is_some() {
            timeout = timeout.min(JIT_INTERVAL);
        }
        if self.recorder.awaits_command_lines() {
            timeout = timeout.min(self.sinks.rings.sideband_pause);
        }
        let wakers = self.sinks.rings.wakers(pause.is_zero()).chain(heap_waker);
        let wakers = wakers
            .chain(self.sample_signal.as_ref().map(AsFd::as_fd))
            .chain(others.iter().copied());
        let mut wakers: Vec<_> =
            wakers.map(|waker| PollFd::new(waker, PollFlags::POLLIN)).collect();
        let milliseconds = timeout.min(LONGEST_WAIT).as_micros().div_ceil(1000) as u16;
        // However the wait ends, the thing to do is to read.
        let was_rings_alone = matches!(poll(&mut wakers, PollTimeout::from(milliseconds)), Ok(1..))
            && wakers.iter().rev().take(others.len()).all(|other| other.any() == Some(false));
        self.drained_to = clocks::now();
        self.sample_signal.iter().for_each(SampleSignal::clear);
        if self.drain() {
            self.follow_python();
            self.pause_ends = Instant::now() + self.sinks.rings.sideband_pause;
        }
        self.recorder.read_command_lines(self.drained_to);
        for spawner in self.sinks.feed.spawners.iter_mut().flat_map(|it| it.changes.drain(..)) {
            self.opened.guard(spawner);
        }
        self.recorder.tell(&News::Drained { time: clocks::now() });
        self.jvms.ask_when_due(&mut self.recorder);
        was_rings_alone
    }

    /// Has each copied sample wake us, for as long as Python runs. That costs the target a little.
    fn follow_python(&mut self) {
        let mut events = self.opened.copying(&self.plan, &self.sinks).peekable();
        // If any of this fails, frames are read late, and those that are torn are counted.
        match (&self.sample_signal, events.peek().is_some() && self.recorder.runs_python()) {
            (None, true) => {
                let Ok(signal) = SampleSignal::new() else { return };
                events.for_each(|event| _ = signal.connect(event));
                self.sample_signal = Some(signal);
            }
            (Some(signal), false) => {
                events.for_each(|event| _ = signal.disconnect(event));
                self.sample_signal = None;
            }
            _ => {}
        }
    }

    /// Reads all that is in the rings, and says whether any of it came by those that wake us at once.
    fn drain(&mut self) -> bool {
        let Sinks { rings, walkers, feed } = &mut self.sinks;
        let drain = |feed: &mut _, recorder: &mut _, after_look: &mut dyn FnMut(&mut _)| {
            rings.drain(feed, recorder, after_look)
        };
        let had_sideband =
            HeapPlan::drain(self.plan.heap.as_mut(), feed, &mut self.recorder, drain);
        walkers.iter().for_each(|walkers| walkers.tables.arm_bell());
        had_sideband
    }

    /// Ends the recorder's window at the last drain. Returns false if its outlet has no room.
    /// Call it at least once a second.
    pub fn end_window(&mut self) -> bool {
        let seconds = self.elapsed().as_secs();
        if std::mem::replace(&mut self.seconds_tidied, seconds) < seconds {
            self.recorder.tidy(self.drained_to);
            self.follow_cpus();
        }
        self.accounts.update(&self.plan, &self.opened, &mut self.sinks.feed, &mut self.recorder);
        self.recorder.cut(self.drained_to)
    }

    /// Takes in the CPUs that have come online. Going offline ends a whole-CPU event for good.
    fn follow_cpus(&mut self) {
        let Ok(online) = cpus::incarnations() else { return };
        let before = std::mem::replace(&mut self.online, online.clone());
        for (cpu, _) in online.into_iter().filter(|cpu| before.binary_search(cpu).is_err()) {
            // A PMU lists only the CPUs that have been online, so this one may have had no events.
            let is_covered = !self.plan.groups_on(cpu).is_empty();
            let is_per_cpu = self.opened.is_per_cpu;
            let note = match is_per_cpu {
                false
                    if is_covered
                        && self.sinks.rings.of(cpu).is_some()
                        && self.reconnect(cpu).is_some() =>
                {
                    continue;
                }
                true if is_covered && self.join_cpu(cpu).is_some() => {
                    RecordingNote::CpuJoinedLate { cpu }
                }
                _ => RecordingNote::CpuMissed { cpu },
            };
            self.recorder.note(note);
        }
    }

    fn reconnect(&mut self, cpu: u32) -> Option<()> {
        let Sinks { rings, walkers, feed } = &mut self.sinks;
        walkers.iter_mut().try_for_each(|it| it.connect(&self.plan, cpu, rings, feed)).ok()
    }

    fn join_cpu(&mut self, cpu: u32) -> Option<()> {
        self.sinks.rings.add_cpu(cpu).ok()?;
        self.reconnect(cpu)?;
        let scope = self.target.scope_on_cpus().unwrap_or(Scope::WHOLE_CPUS);
        self.opened.open_set(&self.plan, scope, cpu, &mut self.sinks).ok()?;
        // Its sideband records were missed too.
        self.recorder.distrust_processes();
        self.opened.enable().ok()
    }

    /// Adds a note to the present window.
    pub fn note(&mut self, note: impl Into<Note>) {
        self.recorder.note(note);
    }

    /// The moment from which the times of the run count.
    pub fn started(&self) -> Timestamp {
        self.started
    }

    /// How long sampling had been on at the last drain.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.drained_to.nanoseconds_since(self.started))
    }

    /// The samples and losses so far.
    pub fn outcome(&self) -> Outcome {
        self.recorder.outcome()
    }

    /// Whether the window has met a new file, whose names are best read before it can change.
    pub fn has_new_files(&self) -> bool {
        self.recorder.has_new_files()
    }

    /// Stops sampling, and gives the outlet the last batch.
    pub fn stop(mut self) -> Summary {
        self.drain();
        let Self { accounts, plan, opened, sinks, recorder, .. } = &mut self;
        accounts.account_for_pauses(plan, opened, &mut sinks.feed, recorder);
        // It fails only for a descriptor that is no event, and closing them stops them in any case.
        let _ = self.opened.disable();
        let stopped = clocks::now();
        self.drain();
        self.recorder.read_command_lines(stopped);
        let unasked = self.jvms.ask_for_the_last_time(&mut self.recorder);
        unasked.into_iter().for_each(|note| self.recorder.note(note));
        let lost_walks = self.sinks.walkers.as_ref().map_or(0, |walkers| walkers.lost_samples());
        let lost_walks = lost_walks + self.plan.heap.as_ref().map_or(0, HeapPlan::lost_by_probes);
        self.accounts.settle(&self.plan, &self.opened, lost_walks, &mut self.recorder);
        let summary = Summary {
            survivors: match *self.target {
                Target::Command(pid) => self.recorder.survivors_of(pid),
                _ => Vec::new(),
            },
            cut_stacks: self.recorder.cut_stacks(),
            stack_copy: self.plan.stack_copy,
            had_small_rings: self.sinks.rings.is_cramped,
            walks: self.recorder.walk_counts(),
            stray_logs: Vec::new(),
        };
        self.recorder.finish(stopped);
        Summary {
            stray_logs: self.node_files.map(NodeFiles::finish).unwrap_or_default(),
            ..summary
        }
    }
}
