//! Opens a plan's events on a target, and points them at the rings.

use std::collections::BTreeMap;

use nix::errno::Errno;
use operf_events::{Constraint, Member, open_group};
use operf_kernel::{Attached, Failure, Need, OpenError, Scope, SwapGuard, Swaps, Target};
use operf_profile::{Id, MetricId, Tid};
use operf_record::{Feed, Role, Spawner};
use operf_sys::{Attributes, Count, PerfEvent, Process, limits};
use operf_wire::Layout;

use crate::Plan;
use crate::coverage::EventTimes;
use crate::plan::Stream;
use crate::rings::SampleRings;
use crate::walkers::Walkers;

/// Descriptors kept free for the files that the target maps.
const SPARE_DESCRIPTORS: usize = 256;

/// The events of one scope on one CPU.
#[derive(Debug)]
struct EventSet {
    /// This event needs no counter, so it also tells for how long the scope has run on this CPU.
    sideband: PerfEvent,
    /// Each sampling event, with its index in the plan.
    sampling: Vec<(usize, PerfEvent)>,
}

/// Where the records of events go.
#[derive(Debug)]
pub struct Sinks {
    pub rings: SampleRings,
    pub walkers: Option<Walkers>,
    pub feed: Feed,
}

/// All the open events of a recording.
#[derive(Debug, Default)]
pub struct OpenEvents {
    sets: Vec<EventSet>,
    /// These guards are held until the events are enabled.
    attaching_guards: Vec<SwapGuard>,
    /// These guards are on the threads that keep starting short-lived tasks.
    spawner_guards: BTreeMap<Tid, SwapGuard>,
    /// Whether the events are on whole CPUs, and not on threads whose children inherit them.
    pub is_per_cpu: bool,
}

impl OpenEvents {
    /// Opens everything. Sideband records flow at once; samples wait for a command's exec, or for
    /// [`Self::enable`].
    pub fn open(
        plan: &Plan,
        target: &Target,
        sinks: &mut Sinks,
    ) -> Result<(Self, Attached), OpenError> {
        let mut opened = Self { is_per_cpu: target.is_on_cpus(), ..Self::default() };
        if let Some(event) = event_for_whole_cpus(plan).filter(|_| !opened.is_per_cpu) {
            return Err(OpenError::OnlyOnWholeCpus(event.to_owned()));
        }
        let cpus = sinks.rings.cpus();
        let running = if opened.is_per_cpu { Vec::new() } else { target.running() };
        let threads = running.iter().map(|&pid| Process::threads_of(pid).len()).sum::<usize>();
        let limit = limits::raise_open_file_limit();
        // On each CPU a thread has every event and the sideband event, and it has one guard besides.
        let per_thread = cpus.len() * (plan.events.len() + 1) + 1;
        let for_rings = 2 * cpus.len();
        let spare = SPARE_DESCRIPTORS.min(limit as usize / 4);
        if threads == 0 || threads * per_thread + for_rings + spare <= limit as usize {
            match target.for_each_scope(|scope| opened.open_scope(plan, scope, sinks)) {
                Err(OpenError::Open { cause: Errno::EMFILE, .. }) if threads > 0 => {}
                attached => return Ok((opened, attached?)),
            }
        }
        // Events on whole CPUs take few descriptors, but more privilege.
        opened = Self { is_per_cpu: true, ..Self::default() };
        sinks.feed.keep_only_family_of(&running);
        opened.open_scope(plan, Scope::WHOLE_CPUS, sinks).map_err(|failure| {
            match failure.cause {
                Errno::EACCES | Errno::EPERM | Errno::EMFILE => {
                    OpenError::OpenFileLimit { threads, cpus: cpus.len(), limit }
                }
                _ => failure.explain(Need::WholeCpu),
            }
        })?;
        Ok((opened, Attached { processes: running, ..Attached::default() }))
    }

    fn open_scope(
        &mut self,
        plan: &Plan,
        scope: Scope<'_>,
        sinks: &mut Sinks,
    ) -> Result<(), Failure> {
        self.attaching_guards.extend(scope.guard_while_attaching()?);
        sinks.rings.cpus().into_iter().try_for_each(|cpu| self.open_set(plan, scope, cpu, sinks))
    }

    /// Opens the sideband event and each planned event, for one scope on one CPU.
    pub fn open_set(
        &mut self,
        plan: &Plan,
        scope: Scope<'_>,
        cpu: u32,
        sinks: &mut Sinks,
    ) -> Result<(), Failure> {
        let Sinks { rings, walkers, feed } = sinks;
        let (sideband_ring, sample_ring) = rings.of(cpu).ok_or(Errno::ENODEV)?;
        let sideband = Attributes { cgroup: plan.tells_cgroups, ..scope.sideband(Swaps::Allowed) };
        let mut set =
            EventSet { sideband: scope.open(&sideband, Some(cpu))?, sampling: Vec::new() };
        set.sideband.set_output(sideband_ring)?;
        let walker_of = |stream: Stream| walkers.as_ref()?.of(stream);
        let fit = |stream: Stream, attributes: Attributes| match walkers.as_ref() {
            Some(walkers) => walkers.strip_attributes(stream, attributes),
            None => attributes,
        };
        let mut add = |stream: Stream, event: PerfEvent, layout: Layout| {
            event.set_output(sample_ring)?;
            let mut role = Role::Sampled;
            if let Some(walker) = walker_of(stream) {
                walker.attach(&event)?;
                role = Role::Trigger;
            }
            feed.add_event_as(role, event.id()?, MetricId::from_index(stream.event), layout);
            set.sampling.push((stream.event, event));
            Ok::<_, Errno>(())
        };
        let stream_of = |member: &Member<'_>| Stream {
            event: member.index.expect("only counted events need a leader of their own"),
            is_of_switches: false,
        };
        for group in plan.groups_on(cpu) {
            let leader = stream_of(&group[0]);
            if walker_of(leader).is_none()
                && let Some(calls) = plan.open_futex_calls(leader, &scope, cpu)
            {
                for (event, layout) in calls? {
                    add(leader, event, layout)?;
                }
                continue;
            }
            let attributes = |member: &Member<'_>| fit(stream_of(member), plan.attributes(member));
            let events = open_group(&scope, Some(cpu), &group, attributes)?;
            for (member, event) in group.iter().zip(events) {
                let stream = stream_of(member);
                let is_precise = member.encoding.precise > 0;
                add(stream, event, Layout { is_precise, ..plan.layout(stream) })?;
                if plan.events[stream.event].is_wall_clock {
                    let stream = Stream { is_of_switches: true, ..stream };
                    let switches = scope.open(&fit(stream, plan.switches_of(member)), Some(cpu))?;
                    add(stream, switches, plan.layout(stream))?;
                }
            }
        }
        self.sets.push(set);
        Ok(())
    }

    fn sampling(&self) -> impl Iterator<Item = &(usize, PerfEvent)> {
        self.sets.iter().flat_map(|set| &set.sampling)
    }

    /// The events whose samples have stacks that the kernel copies and does not walk.
    pub fn copying(&self, plan: &Plan, sinks: &Sinks) -> impl Iterator<Item = &PerfEvent> {
        let is_copied = move |event: usize| {
            let stream = Stream { event, is_of_switches: false };
            plan.stacks.is_some() && sinks.walkers.as_ref().is_none_or(|it| it.of(stream).is_none())
        };
        self.sampling().filter(move |(index, _)| is_copied(*index)).map(|(_, event)| event)
    }

    pub fn enable(&mut self) -> Result<(), Errno> {
        self.sampling().try_for_each(|(_, event)| event.enable())?;
        self.attaching_guards.clear();
        Ok(())
    }

    /// Keeps a thread's short-lived children from taking its samples, for as long as it lives.
    pub fn guard(&mut self, spawner: Spawner) {
        match spawner {
            Spawner::Found(tid) => {
                // The thread may have exited already.
                if let Ok(guard) = SwapGuard::open(tid) {
                    self.spawner_guards.insert(tid, guard);
                }
            }
            Spawner::Gone(tid) => _ = self.spawner_guards.remove(&tid),
        }
    }

    pub fn disable(&self) -> Result<(), Errno> {
        self.sampling().try_for_each(|(_, event)| event.disable())
    }

    /// The kernel's totals for a planned event.
    pub fn total(&self, planned: usize) -> Count {
        let events = self.sampling().filter(|(index, _)| *index == planned);
        events.filter_map(|(_, event)| event.count().ok()).sum()
    }

    /// How many sideband records found no room.
    pub fn lost_sideband(&self) -> u64 {
        self.sets.iter().filter_map(|set| set.sideband.count().ok()).map(|count| count.lost).sum()
    }

    /// The times of each planned event so far.
    ///
    /// An event's own enabled time cannot serve as its due time, as it counts a task once for each CPU.
    pub fn times(&self, plan: &Plan) -> Vec<EventTimes> {
        let needs_counter = |index: usize| plan.events[index].event.kind.needs_pmu();
        let running_ns = |event: &PerfEvent| event.count().map_or(0, |count| count.running_ns);
        let mut all_times = vec![EventTimes::default(); plan.events.len()];
        let has_counters = (0..plan.events.len()).any(needs_counter);
        for set in &self.sets {
            let scope_ns = if has_counters { running_ns(&set.sideband) } else { 0 };
            for (index, times) in all_times.iter_mut().enumerate() {
                let Some((_, event)) = set.sampling.iter().find(|(at, _)| *at == index) else {
                    times.elsewhere_ns += scope_ns;
                    continue;
                };
                let counted_ns = running_ns(event);
                // An event in the group of one that needs a counter waits for it too.
                times.due_ns += if has_counters { scope_ns } else { counted_ns };
                times.counted_ns += counted_ns;
            }
        }
        all_times
    }
}

/// The name of an event that cannot be opened on threads, if the plan has one.
fn event_for_whole_cpus(plan: &Plan) -> Option<&str> {
    let mut events = plan.events.iter().map(|planned| &planned.event);
    let event = events.find(|event| {
        event.encodings.iter().any(|encoding| encoding.constraint == Constraint::OnlyOnWholeCpus)
    });
    event.map(|event| event.name.as_str())
}
