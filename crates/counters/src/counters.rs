//! The open counters: each event on each thread or CPU of a target.

use std::io;

use nix::errno::Errno;
use operf_events::{Event, Kind, Member, groups_on, open_group};
use operf_kernel::{Attached, Failure, OpenError, Scope, SwapGuard, Target};
use operf_sys::{Attributes, Count, PerfEvent};

use crate::Reading;

/// How often to try for a moment in which the target starts no thread.
const ATTACH_ATTEMPTS: usize = 6;

struct Counter {
    /// The index of its event; `None` for a leader that only its group needs.
    index: Option<usize>,
    /// How many events one count stands for.
    scale: f64,
    handle: PerfEvent,
}

/// The counters of one thread or one CPU. An event has a counter on each PMU.
struct CounterSet {
    cpu_or_tid: u32,
    counters: Vec<Counter>,
    /// If some cores lack an event: a dummy event on each CPU, to tell how long the target ran there.
    clocks: Vec<(u32, PerfEvent)>,
    guard: Option<SwapGuard>,
}

/// The readings of one thread or one CPU.
#[derive(Clone, Debug)]
pub struct Readings {
    /// The number of the CPU, or the id of the thread.
    pub cpu_or_tid: u32,
    /// A reading of each event, in the order in which they were given.
    pub by_event: Vec<Reading>,
}

/// The counters on a target. A command's counters start at its exec, and others at [`Self::enable`].
pub struct Counters<'a> {
    events: Vec<Option<&'a Event>>,
    sets: Vec<CounterSet>,
    /// How opening them went.
    pub attached: Attached,
}

fn attributes_of(member: &Member<'_>) -> Attributes {
    // A clock counts both modes whatever we say, and this needs less permission.
    let exclude_kernel = !member.event.kernel || member.event.kind == Kind::Clock;
    Attributes { exclude_kernel, ..member.attributes() }
}

impl<'a> Counters<'a> {
    /// Opens `events` on a target. An event that is `None` only keeps its index in the readings.
    ///
    /// Unlike samples, counts cannot be told from their duplicates. So if a thread started meanwhile,
    /// which may have inherited counters besides getting its own, we start again.
    pub fn open(events: Vec<Option<&'a Event>>, target: &Target) -> Result<Self, OpenError> {
        let cpus = target.cpus()?;
        let mut counters = Self { events, sets: Vec::new(), attached: Attached::default() };
        for _ in 0..ATTACH_ATTEMPTS {
            counters.sets.clear();
            counters.attached = target.for_each_scope(|scope| match scope.thread() {
                Some(tid) => counters.open_set(scope, tid.0, None, &cpus),
                None => cpus
                    .iter()
                    .try_for_each(|&cpu| counters.open_set(scope, cpu, Some(cpu), &[cpu])),
            })?;
            if !counters.attached.may_overlap {
                break;
            }
        }
        Ok(counters)
    }

    /// Opens a set of counters on `cpu`. With `None` they follow a thread, which may run on `cpus`.
    fn open_set(
        &mut self,
        scope: Scope<'_>,
        cpu_or_tid: u32,
        cpu: Option<u32>,
        cpus: &[u32],
    ) -> Result<(), Failure> {
        let events = self.events.iter().enumerate().filter_map(|(index, it)| Some((index, (*it)?)));
        let guard = scope.guard_while_attaching()?;
        let mut set = CounterSet { cpu_or_tid, counters: Vec::new(), clocks: Vec::new(), guard };
        for group in groups_on(events, cpu) {
            let handles = open_group(&scope, cpu, &group, attributes_of)?;
            set.counters.extend(group.iter().zip(handles).map(|(member, handle)| Counter {
                index: member.index,
                scale: member.encoding.scale,
                handle,
            }));
        }
        if self.events.iter().flatten().any(|event| event.is_partial) {
            let clock = Attributes { disabled: true, ..Attributes::dummy() };
            for &cpu in cpus {
                set.clocks.push((cpu, scope.open(&clock, Some(cpu))?));
            }
        }
        self.sets.push(set);
        Ok(())
    }

    /// Starts counting.
    pub fn enable(&mut self) -> Result<(), Errno> {
        for set in &mut self.sets {
            set.counters.iter().try_for_each(|counter| counter.handle.enable())?;
            set.clocks.iter().try_for_each(|(_, clock)| clock.enable())?;
            set.guard = None;
        }
        Ok(())
    }

    /// The totals so far for each thread or CPU, in the order of their numbers.
    pub fn read(&self) -> io::Result<Vec<Readings>> {
        let mut readings = Vec::new();
        for set in &self.sets {
            readings
                .push(Readings { cpu_or_tid: set.cpu_or_tid, by_event: set.read(&self.events)? });
        }
        readings.sort_by_key(|set| set.cpu_or_tid);
        Ok(readings)
    }
}

impl Counter {
    /// Reads the counter, with its value in events.
    fn read(&self) -> io::Result<Count> {
        let mut count = self.handle.count()?;
        if self.scale != 1.0 {
            count.value = (count.value as f64 * self.scale).round() as u64;
        }
        Ok(count)
    }
}

impl CounterSet {
    fn read(&self, events: &[Option<&Event>]) -> io::Result<Vec<Reading>> {
        let time_on = |(cpu, clock): &(u32, PerfEvent)| Ok((*cpu, clock.count()?.running_ns));
        let times = self.clocks.iter().map(time_on).collect::<io::Result<Vec<_>>>()?;
        let read_event = |(index, event): (usize, &Option<&Event>)| {
            let counters = self.counters.iter().filter(|counter| counter.index == Some(index));
            let counts = counters.map(Counter::read).collect::<io::Result<Vec<_>>>()?;
            let reading = Reading::across_pmus(&counts);
            let Some(event) = event.filter(|event| event.is_partial) else { return Ok(reading) };
            let mut here_ns = 0;
            let mut elsewhere_ns = 0;
            for &(cpu, running_ns) in &times {
                if event.encodings.iter().any(|encoding| encoding.covers(cpu)) {
                    here_ns += running_ns;
                } else {
                    elsewhere_ns += running_ns;
                }
            }
            Ok(reading.on_some_cores(here_ns, elsewhere_ns))
        };
        events.iter().enumerate().map(read_event).collect()
    }
}
