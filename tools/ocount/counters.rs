//! The open counters: each event on each thread or CPU of the target.

use std::io;
use std::os::fd::AsFd;

use anyhow::{Result, anyhow};
use nix::errno::Errno;
use operf_events::{Event, Kind};
use operf_sys::{Attributes, Need, PerfEvent, Privileges, Scope};

use crate::plan::{Planned, Source};
use crate::reading::Reading;
use crate::target::Target;

const ATTACH_ATTEMPTS: usize = 10;

/// The counters of one thread or CPU: for each planned event, one on each PMU.
struct Site {
    id: u32,
    events: Vec<Vec<PerfEvent>>,
}

pub struct Counters<'a> {
    plan: &'a [Planned],
    sites: Vec<Site>,
}

/// Where and how the counters of a site are opened.
#[derive(Clone, Copy)]
struct Place<'a> {
    id: u32,
    scope: Scope<'a>,
    cpu: Option<u32>,
    inherit: bool,
    enable_on_exec: bool,
    need: Need,
}

impl Place<'_> {
    fn thread(tid: u32, inherit: bool) -> Self {
        Self {
            id: tid,
            scope: Scope::Thread(tid),
            cpu: None,
            inherit,
            enable_on_exec: false,
            need: Need::Attach(tid),
        }
    }

    fn open(self, event: &Event) -> Result<Vec<PerfEvent>, Errno> {
        let here = event
            .encodings
            .iter()
            .filter(|encoding| self.cpu.is_none_or(|cpu| encoding.covers(cpu)));
        here.map(|encoding| {
            let attributes = Attributes {
                disabled: true,
                inherit: self.inherit,
                enable_on_exec: self.enable_on_exec,
                // A clock counts both modes whatever we say, and this needs less permission.
                exclude_kernel: !event.kernel || event.kind == Kind::Clock,
                ..event.attributes(encoding)
            };
            PerfEvent::open(&attributes, self.scope, self.cpu)
        })
        .collect()
    }

    fn explain(self, event: &Event, error: Errno) -> anyhow::Error {
        let cause = match (Privileges::current().explain(error, self.need), error) {
            (Some(refusal), _) => refusal.to_string(),
            (None, Errno::EMFILE) => {
                "there are too many open files\nhint: raise `ulimit -Hn`, or give fewer events"
                    .to_owned()
            }
            (None, _) => {
                format!("{}\nhint: `ophelp` marks the events that work here", error.desc())
            }
        };
        anyhow!("cannot count {}: {cause}", event.name)
    }
}

impl<'a> Counters<'a> {
    /// Counters that start when the child `pid` calls exec, and follow its threads and children.
    pub fn for_child(plan: &'a [Planned], pid: u32) -> Result<Self> {
        Self::open(
            plan,
            [Place { enable_on_exec: true, need: Need::UserMode, ..Place::thread(pid, true) }],
        )
    }

    /// Counters on what is running already. They are off until [`Self::enable`].
    pub fn attach(plan: &'a [Planned], target: &Target) -> Result<Self> {
        let on_cpus = |scope, cpus: &[u32]| {
            let place = |&cpu| Place {
                scope,
                cpu: Some(cpu),
                need: Need::WholeCpu,
                ..Place::thread(cpu, false)
            };
            Self::open(plan, cpus.iter().map(place))
        };
        match target {
            Target::Cpus(cpus) | Target::System(cpus) => on_cpus(Scope::Everything, cpus),
            Target::Cgroup(cgroup, cpus) => on_cpus(Scope::Cgroup(cgroup.as_fd()), cpus),
            Target::Threads(threads) => {
                Self::open(plan, threads.iter().map(|&tid| Place::thread(tid, false)))
            }
            Target::Processes(_) | Target::Command(_) => Self::on_all_threads(plan, target),
        }
    }

    /// A thread that starts meanwhile may or may not have inherited our counters. Giving it its own
    /// could count it twice, so we start again instead.
    fn on_all_threads(plan: &'a [Planned], target: &Target) -> Result<Self> {
        let mut attempts = 0;
        loop {
            let threads = target.threads();
            let counters = Self::open(plan, threads.iter().map(|&tid| Place::thread(tid, true)))?;
            attempts += 1;
            if target.threads().is_subset(&threads) {
                return Ok(counters);
            } else if attempts == ATTACH_ATTEMPTS {
                operf_cli::warning(
                    "threads kept starting while counters were attached; one of those may be left out",
                );
                return Ok(counters);
            }
        }
    }

    fn open<'p>(plan: &'a [Planned], places: impl IntoIterator<Item = Place<'p>>) -> Result<Self> {
        let mut sites = Vec::new();
        'places: for place in places {
            let mut events = Vec::new();
            for Planned { event, source } in plan {
                events.push(match (*source == Source::Counter).then(|| place.open(event)) {
                    None => Vec::new(),
                    Some(Ok(opened)) => opened,
                    // The thread has just ended.
                    Some(Err(Errno::ESRCH)) => continue 'places,
                    Some(Err(error)) => return Err(place.explain(event, error)),
                });
            }
            sites.push(Site { id: place.id, events });
        }
        anyhow::ensure!(
            !sites.is_empty(),
            "the target ended before counting could start\nhint: give it to ocount as a command"
        );
        Ok(Self { plan, sites })
    }

    pub fn enable(&self) -> Result<(), Errno> {
        self.sites
            .iter()
            .flat_map(|site| site.events.iter().flatten())
            .try_for_each(PerfEvent::enable)
    }

    /// The totals so far: for each thread or CPU, its id and a reading of each planned event.
    pub fn read(&self) -> io::Result<Vec<(u32, Vec<Reading>)>> {
        let read_event = |(counters, planned): (&Vec<PerfEvent>, &Planned)| {
            let counts = counters.iter().map(PerfEvent::count).collect::<io::Result<Vec<_>>>()?;
            Ok(Reading::across_pmus(&counts, planned.event.is_partial))
        };
        let read_site = |site: &Site| {
            Ok((
                site.id,
                site.events.iter().zip(self.plan).map(read_event).collect::<io::Result<_>>()?,
            ))
        };
        self.sites.iter().map(read_site).collect()
    }
}
