//! The processes that a target had started before we came, such as a server's workers.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use operf_notes::TargetNote;
use operf_sys::{Process, Usage};
use operf_units::Pid;

/// Less CPU time than this is a few clock ticks, which even idle workers use.
const LEAST_BUSY: Duration = Duration::from_millis(50);
/// The time between two looks is at least this multiple of what a look costs.
const TIME_PER_LOOK: u32 = 500;
const SHORTEST_INTERVAL: Duration = Duration::from_millis(500);

/// The children of `roots`, their children and so on, apart from this process and its descendants.
/// Not every kernel lists a task's children, so this asks each process for its parent.
pub fn descendants_of(roots: &[Pid]) -> Vec<Pid> {
    let mut children = BTreeMap::<Pid, Vec<Pid>>::new();
    for pid in Process::all().unwrap_or_default() {
        if let Some(usage) = Usage::of(pid).filter(|_| pid != Pid::own() && !roots.contains(&pid)) {
            children.entry(usage.parent).or_default().push(pid);
        }
    }
    let mut found = Vec::new();
    let mut parents = roots.to_vec();
    while let Some(parent) = parents.pop() {
        let more = children.remove(&parent).unwrap_or_default();
        found.extend_from_slice(&more);
        parents.extend(more);
    }
    found
}

/// A descendant that is left out of the target.
struct Bystander {
    latest: Usage,
    /// The CPU time that it had used when we came.
    earlier: Duration,
}

impl Bystander {
    fn busy(&self) -> Duration {
        self.latest.cpu_time.saturating_sub(self.earlier)
    }
}

/// The descendants that a target leaves out, with all that they start. Users who attach to a server
/// seldom mean to leave out its workers, so we watch whether those are busy.
#[derive(Default)]
pub struct Bystanders {
    running: BTreeMap<Pid, Bystander>,
    /// The busy time of each that has ended, unless its parent is a bystander and has taken it over.
    ended: Vec<Duration>,
    next_look: Option<Instant>,
}

impl Bystanders {
    pub(crate) fn watch(pids: Vec<Pid>) -> Self {
        let bystander = |pid| {
            let latest = Usage::of(pid)?;
            Some((pid, Bystander { latest, earlier: latest.cpu_time }))
        };
        let running = BTreeMap::from_iter(pids.into_iter().filter_map(bystander));
        let next_look = (!running.is_empty()).then(|| Instant::now() + SHORTEST_INTERVAL);
        Self { running, ended: Vec::new(), next_look }
    }

    /// Reads the bystanders' CPU times if that is due, since they cannot be read after an exit.
    /// Returns how long it is until the next look, if there is anything to watch.
    pub fn look_when_due(&mut self) -> Option<Duration> {
        let start = Instant::now();
        if self.next_look? <= start {
            self.look();
            self.next_look = Some(start + SHORTEST_INTERVAL.max(start.elapsed() * TIME_PER_LOOK));
        }
        Some(self.next_look?.saturating_duration_since(start))
    }

    fn look(&mut self) {
        let has_ended = |&pid: &Pid, bystander: &mut Bystander| match Usage::of(pid) {
            Some(now) if now.started == bystander.latest.started => {
                bystander.latest = now;
                false
            }
            _ => true,
        };
        let ended = BTreeMap::from_iter(self.running.extract_if(.., has_ended));
        for process in ended.values() {
            // A parent that waits for a child adds all the child's time to its own.
            match self.running.get_mut(&process.latest.parent) {
                Some(parent) => parent.earlier += process.earlier,
                None => self.ended.push(process.busy()),
            }
        }
        if !self.running.is_empty() {
            for pid in descendants_of(&Vec::from_iter(self.running.keys().copied())) {
                let newcomer = |latest| (pid, Bystander { latest, earlier: Duration::ZERO });
                self.running.extend(Usage::of(pid).map(newcomer));
            }
        }
    }

    /// A note on the bystanders that were busy, if any were.
    pub fn note(&mut self) -> Option<TargetNote> {
        self.look();
        let busy = self.running.values().map(Bystander::busy).chain(self.ended.iter().copied());
        let busy = busy.filter(|busy| !busy.is_zero());
        let count = busy.clone().count() as u64;
        let total = busy.sum::<Duration>();
        let cpu_ns = total.as_nanos() as u64;
        (total >= LEAST_BUSY).then_some(TargetNote::DescendantsLeftOut { count, cpu_ns })
    }
}
