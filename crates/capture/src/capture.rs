//! A recording in progress.
//!
//! [`Capture::start`] opens the events and builds the recorder. The caller then alternates between
//! [`Capture::pump`], which waits for records and reads them, and [`Capture::end_window`], until it
//! calls [`Capture::stop`].

use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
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
use crate::open_events::{OpenEvents, Sinks};
use crate::setup::Setup;
use crate::walkers::Walkers;
use crate::{AskJvms, CaptureError, HeapPlan, Plan, Unwind, WhyCopied, describe, locks};

/// The longest wait while the target must be inspected as it runs.
const INSPECTION_INTERVAL: Duration = Duration::from_millis(25);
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
    /// The V8 logs that we caused and could not remove.
    pub stray_logs: Vec<StrayLog>,
}

/// Open events, their rings, and the recorder that reads them.
pub struct Capture<'a> {
    plan: Plan,
    target: &'a Target,
    sinks: Sinks,
    why_copied: Option<WhyCopied>,
    opened: OpenEvents,
    accounts: Accounts,
    recorder: Recorder,
    jvms: Jvms,
    node_files: Option<NodeFiles>,
    /// Wakes us before a ring is full. Events send the signal while Python runs, and the heap
    /// library sends it when its messages must be read. Created when first needed.
    signal: Option<SampleSignal>,
    /// Whether each sample with a copied stack sends that signal.
    signals_samples: bool,
    /// Each online CPU, with a number that changes when it has been offline.
    online: Vec<(u32, u64)>,
    started: Timestamp,
    /// Until this time, sideband records do not wake us.
    sideband_pause_ends: Instant,
    /// All records up to this time have been read.
    drained_to: Timestamp,
    /// The second of the run in which the recorder last tidied.
    seconds_tidied: u64,
}

impl<'a> Capture<'a> {
    /// Starts sampling. A command is sampled from its exec on.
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
        if !opened.is_per_cpu {
            sinks.feed.spawners = Some(Default::default());
        }

        let jvms = Jvms::new(ask_jvms, target);
        let trust_frame_pointers =
            plan.stacks.is_some_and(|stacks| stacks.unwind == Unwind::FramePointers);
        let settings = Settings { trust_frame_pointers, command_lines: true, ..settings };
        let node_files = plan.node.take().and_then(|launch| NodeFiles::start(launch, target));
        let mut host = LiveHost::new(jvms.sightings());
        host.node_sightings = node_files.as_ref().map(NodeFiles::sightings);
        let mut recorder = Recorder::new(settings, Box::new(host), outlet);
        add_metrics(&mut recorder, &plan, sinks.walkers.as_ref());
        let mut signal = None;
        if let Some(heap) = &mut plan.heap {
            if heap.is_preloaded() {
                // The command has been forked by now, and so does not inherit the blocked signal.
                let cannot_preload = |cause: Errno| CaptureError::CannotPreload(cause.into());
                signal = Some(SampleSignal::new().map_err(cannot_preload)?);
            }
            heap.start(target, kernel_budget, &sinks.rings, &mut sinks.feed, &mut recorder)?;
        }
        if let Some(walkers) = &sinks.walkers {
            recorder.attach_kernel_cache(walkers.tables.clone(), sinks.rings.longest_copy);
        }
        if let Some(note) = attached.note() {
            recorder.note(note);
        }
        // Sideband records are flowing already, so nothing can change unseen after this look.
        for &pid in &attached.processes {
            recorder.introduce(pid);
        }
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
        for pid in attached.processes {
            recorder.tell(&News::Attached { time, pid });
        }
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
            signal,
            signals_samples: false,
            online,
            started,
            sideband_pause_ends: Instant::now(),
            drained_to: started,
            seconds_tidied: 0,
        };
        capture.follow_python();
        Ok(capture)
    }

    /// Describes the set-up in lines of text: the rings, how stacks are taken, and each event.
    pub fn describe(&self) -> Vec<String> {
        describe::lines(&self.plan, &self.sinks, self.why_copied.as_ref())
    }

    /// Waits until the rings need reading, one of `others` is readable or `timeout` passes, and then
    /// reads the rings. Returns whether the rings alone ended the wait.
    pub fn pump(&mut self, others: &[BorrowedFd<'_>], timeout: Duration) -> bool {
        let was_rings_alone = self.wait(others, timeout);
        self.drained_to = clocks::now();
        if let Some(signal) = &self.signal {
            signal.clear();
        }
        let had_sideband = self.drain();
        if had_sideband {
            self.follow_python();
            self.sideband_pause_ends = Instant::now() + self.sinks.rings.sideband_pause;
        }
        self.recorder.read_command_lines(self.drained_to);
        if let Some(spawners) = &mut self.sinks.feed.spawners {
            for spawner in spawners.changes.drain(..) {
                self.opened.guard(spawner);
            }
        }
        self.recorder.tell(&News::Drained { time: clocks::now() });
        self.jvms.ask_when_due(&mut self.recorder);
        was_rings_alone
    }

    /// The waiting half of [`Self::pump`], with the same result.
    fn wait(&self, others: &[BorrowedFd<'_>], timeout: Duration) -> bool {
        let mut timeout = timeout.min(self.longest_wait());
        let pause = self.sideband_pause_ends.saturating_duration_since(Instant::now());
        let wakes_for_sideband = pause.is_zero();
        if !wakes_for_sideband {
            timeout = timeout.min(pause);
        }
        let signal = self.signal.as_ref().map(AsFd::as_fd);
        let wakers =
            self.sinks.rings.wakers(wakes_for_sideband).chain(signal).chain(others.iter().copied());
        let mut wakers = Vec::from_iter(wakers.map(|waker| PollFd::new(waker, PollFlags::POLLIN)));
        let milliseconds = timeout.as_micros().div_ceil(1000) as u16;
        // An error needs no handling: however the wait ends, the caller reads the rings.
        let was_woken = matches!(poll(&mut wakers, PollTimeout::from(milliseconds)), Ok(1..));
        let others = &wakers[wakers.len() - others.len()..];
        was_woken && others.iter().all(|other| other.any() == Some(false))
    }

    /// How long the records may stay unread, given what the recorder must ask of running processes.
    fn longest_wait(&self) -> Duration {
        let mut longest = LONGEST_WAIT;
        // JIT code is inspected in its process, and a perf map's lines are dated by when we see them.
        if self.recorder.runs_jit_code() || self.plan.needs_prompt_reading() {
            longest = longest.min(INSPECTION_INTERVAL);
        }
        if self.recorder.awaits_command_lines() {
            longest = longest.min(self.sinks.rings.sideband_pause);
        }
        longest
    }

    /// Has each sample with a copied stack wake us for as long as Python runs, since we must then
    /// read its frames ourselves before they change. That costs the target a little.
    ///
    /// If any of this fails, frames are read late, and those that are torn are counted.
    fn follow_python(&mut self) {
        let mut events = self.opened.copying(&self.plan, &self.sinks).peekable();
        let is_wanted = events.peek().is_some() && self.recorder.runs_python();
        if is_wanted == self.signals_samples {
            return;
        }
        if self.signal.is_none() {
            self.signal = SampleSignal::new().ok();
        }
        let Some(signal) = &self.signal else { return };
        for event in events {
            let _ = if is_wanted { signal.connect(event) } else { signal.disconnect(event) };
        }
        self.signals_samples = is_wanted;
    }

    /// Reads all that is in the rings, and returns whether there were sideband records among it.
    fn drain(&mut self) -> bool {
        let Sinks { rings, walkers, feed } = &mut self.sinks;
        let had_sideband = match &mut self.plan.heap {
            Some(heap) => heap.drain(rings, feed, &mut self.recorder),
            None => rings.drain(feed, &mut self.recorder, &mut |_| {}),
        };
        if let Some(walkers) = walkers {
            walkers.tables.arm_bell();
        }
        had_sideband
    }

    /// Ends the recorder's window at the last drain. Returns false if its outlet has no room.
    /// Call it at least once a second.
    pub fn end_window(&mut self) -> bool {
        let seconds = self.elapsed().as_secs();
        if self.seconds_tidied < seconds {
            self.seconds_tidied = seconds;
            self.recorder.tidy(self.drained_to);
            self.follow_cpus();
        }
        self.accounts.update(&self.plan, &self.opened, &mut self.sinks.feed, &mut self.recorder);
        self.recorder.cut(self.drained_to)
    }

    /// Samples the CPUs that have come online since the last call, or notes that they are missed.
    fn follow_cpus(&mut self) {
        let Ok(online) = cpus::incarnations() else { return };
        let before = std::mem::replace(&mut self.online, online.clone());
        for (cpu, _) in online.into_iter().filter(|cpu| before.binary_search(cpu).is_err()) {
            if let Some(note) = self.take_in_cpu(cpu) {
                self.recorder.note(note);
            }
        }
    }

    /// Resumes sampling on a CPU that has come online. Returns a note if samples are missing.
    fn take_in_cpu(&mut self, cpu: u32) -> Option<RecordingNote> {
        let missed = Some(RecordingNote::CpuMissed { cpu });
        // A PMU lists only the CPUs that have been online, so this one may have no events.
        // The heap alone needs none.
        if self.plan.groups_on(cpu).is_empty() && !self.plan.events.is_empty() {
            return missed;
        }
        if self.opened.is_per_cpu {
            // Going offline ends a whole-CPU event for good, so all must be opened anew.
            return match self.open_on_cpu(cpu) {
                Some(()) => Some(RecordingNote::CpuJoinedLate { cpu }),
                None => missed,
            };
        }
        // The events on threads live on, if the CPU had any. Only the BPF outputs have ended.
        let has_resumed =
            self.sinks.rings.of(cpu).is_some() && self.reopen_bpf_outputs(cpu).is_ok();
        if has_resumed { None } else { missed }
    }

    fn reopen_bpf_outputs(&mut self, cpu: u32) -> Result<(), Errno> {
        let Sinks { rings, walkers, feed } = &mut self.sinks;
        if let Some(walkers) = walkers {
            walkers.connect(&self.plan, cpu, rings, feed)?;
        }
        if let Some(heap) = &mut self.plan.heap {
            heap.reconnect(cpu, rings, feed)?;
        }
        Ok(())
    }

    /// Opens and enables the whole-CPU events of one CPU. Returns `None` if any step fails.
    fn open_on_cpu(&mut self, cpu: u32) -> Option<()> {
        self.sinks.rings.add_cpu(cpu).ok()?;
        self.reopen_bpf_outputs(cpu).ok()?;
        let scope = self.target.scope_on_cpus().unwrap_or(Scope::WHOLE_CPUS);
        self.opened.open_set(&self.plan, scope, cpu, &mut self.sinks).ok()?;
        // The CPU's sideband records were missed too.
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
        // This fails only for a descriptor that is no event, and closing stops events in any case.
        let _ = self.opened.disable();
        let stopped = clocks::now();
        self.drain();
        self.recorder.read_command_lines(stopped);
        if let Some(note) = self.jvms.ask_for_the_last_time(&mut self.recorder) {
            self.recorder.note(note);
        }
        let lost_by_walkers = self.sinks.walkers.as_ref().map_or(0, Walkers::lost_samples);
        let lost_by_probes = self.plan.heap.as_ref().map_or(0, HeapPlan::lost_by_probes);
        let lost_walks = lost_by_walkers + lost_by_probes;
        self.accounts.settle(&self.plan, &self.opened, lost_walks, &mut self.recorder);
        let mut summary = Summary {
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
        // The recorder reads the logs until it has finished, so they can be removed only now.
        summary.stray_logs = self.node_files.map(NodeFiles::finish).unwrap_or_default();
        summary
    }
}

/// Gives the recorder a metric and a source for each planned event, in the plan's order.
fn add_metrics(recorder: &mut Recorder, plan: &Plan, walkers: Option<&Walkers>) {
    for (index, planned) in plan.events.iter().enumerate() {
        let metric = plan.describe(planned);
        if plan.is_of_locks(index) {
            locks::add_metrics(recorder, metric, walkers.and_then(|it| it.lock_hooks.clone()));
        } else if planned.is_wall_clock {
            let hooks = walkers.and_then(|it| it.wait_hooks.clone());
            recorder.add_metric(metric, |id, _| {
                WallClock::new(id, Box::new(LiveSleepers)).with_hooks(hooks.map(|it| it as _))
            });
        } else {
            recorder.add_metric(metric, PerfSamples::new);
        }
    }
}
