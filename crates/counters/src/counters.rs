//! The open counters: each event on each thread or CPU of a target.

use std::io;

use nix::errno::Errno;
use operf_events::{Event, Kind, Member, groups_on, open_group};
use operf_kernel::{Attached, Failure, OpenError, Scope, SwapGuard, Target};
use operf_sys::{Attributes, Count, PerfEvent};

use crate::Reading;

const ATTACH_ATTEMPTS: usize = 6;

struct Counter {
    /// Its place among the events; `None` for a leader that only its group needs.
    index: Option<usize>,
    /// How many events one count stands for.
    scale: f64,
    handle: PerfEvent,
}

/// The counters of one thread or CPU. An event has one on each PMU.
struct Place {
    id: u32,
    counters: Vec<Counter>,
    /// If some cores lack an event: for each CPU, one that tells for how long we counted there.
    clocks: Vec<(u32, PerfEvent)>,
    guard: Option<SwapGuard>,
}

/// The counters on a target. A command's start at its exec, and any others at [`Self::enable`].
pub struct Counters<'a> {
    events: Vec<Option<&'a Event>>,
    places: Vec<Place>,
    /// How opening them went.
    pub attached: Attached,
}

fn attributes_of(member: &Member<'_>) -> Attributes {
    // A clock counts both modes whatever we say, and this needs less permission.
    let exclude_kernel = !member.event.kernel || member.event.kind == Kind::Clock;
    Attributes { exclude_kernel, ..member.attributes() }
}

impl<'a> Counters<'a> {
    /// Opens `events` on a target. Those that are `None` only keep their places in the readings.
    ///
    /// Unlike samples, counts cannot be told from their duplicates. So if a thread started meanwhile,
    /// which may have inherited counters besides getting its own, we start again.
    pub fn open(events: Vec<Option<&'a Event>>, target: &Target) -> Result<Self, OpenError> {
        let cpus = target.cpus()?;
        let mut counters = Self { events, places: Vec::new(), attached: Attached::default() };
        for _ in 0..ATTACH_ATTEMPTS {
            counters.places.clear();
            counters.attached = target.for_each_scope(|scope| match scope.thread() {
                Some(tid) => counters.open_place(scope, tid.0, None, &cpus),
                None => cpus
                    .iter()
                    .try_for_each(|&cpu| counters.open_place(scope, cpu, Some(cpu), &[cpu])),
            })?;
            if !counters.attached.may_overlap {
                break;
            }
        }
        Ok(counters)
    }

    /// Opens the counters on `cpu`, or with `None` wherever the scope runs, which is on `cpus`.
    fn open_place(
        &mut self,
        scope: Scope<'_>,
        id: u32,
        cpu: Option<u32>,
        cpus: &[u32],
    ) -> Result<(), Failure> {
        let events = self.events.iter().enumerate().filter_map(|(index, it)| Some((index, (*it)?)));
        let guard = scope.guard_while_attaching()?;
        let mut place = Place { id, counters: Vec::new(), clocks: Vec::new(), guard };
        for group in groups_on(events, cpu) {
            let handles = open_group(&scope, cpu, &group, attributes_of)?;
            place.counters.extend(group.iter().zip(handles).map(|(member, handle)| Counter {
                index: member.index,
                scale: member.encoding.scale,
                handle,
            }));
        }
        if self.events.iter().flatten().any(|event| event.is_partial) {
            let clock = Attributes { disabled: true, ..Attributes::dummy() };
            for &cpu in cpus {
                place.clocks.push((cpu, scope.open(&clock, Some(cpu))?));
            }
        }
        self.places.push(place);
        Ok(())
    }

    /// Starts counting.
    pub fn enable(&mut self) -> Result<(), Errno> {
        self.places.iter_mut().try_for_each(|place| {
            place.counters.iter().try_for_each(|counter| counter.handle.enable())?;
            place.clocks.iter().try_for_each(|(_, clock)| clock.enable())?;
            place.guard = None;
            Ok(())
        })
    }

    /// The totals so far: for each thread or CPU in order, its id and a reading of each event.
    pub fn read(&self) -> io::Result<Vec<(u32, Vec<Reading>)>> {
        let read_place = |place: &Place| Ok((place.id, place.read(&self.events)?));
        let mut readings = self.places.iter().map(read_place).collect::<io::Result<Vec<_>>>()?;
        readings.sort_by_key(|&(id, _)| id);
        Ok(readings)
    }
}

impl Place {
    fn read(&self, events: &[Option<&Event>]) -> io::Result<Vec<Reading>> {
        let time_on = |(cpu, clock): &(u32, PerfEvent)| Ok((*cpu, clock.count()?.running_ns));
        let times = self.clocks.iter().map(time_on).collect::<io::Result<Vec<_>>>()?;
        let scaled = |counter: &Counter| {
            let count = counter.handle.count()?;
            let is_plain = counter.scale == 1.0;
            let scaled = (count.value as f64 * counter.scale).round() as u64;
            Ok(Count { value: if is_plain { count.value } else { scaled }, ..count })
        };
        let read_event = |(index, event): (usize, &Option<&Event>)| {
            let counters = self.counters.iter().filter(|counter| counter.index == Some(index));
            let reading =
                Reading::across_pmus(&counters.map(scaled).collect::<io::Result<Vec<_>>>()?);
            let Some(event) = event.filter(|event| event.is_partial) else { return Ok(reading) };
            let time_where = |has_event: bool| {
                let is_covered = |cpu| event.encodings.iter().any(|encoding| encoding.covers(cpu));
                times.iter().filter(|(cpu, _)| is_covered(*cpu) == has_event).map(|it| it.1).sum()
            };
            Ok(reading.on_some_cores(time_where(true), time_where(false)))
        };
        events.iter().enumerate().map(read_event).collect()
    }
}
