//! Reaches every thread of some running processes, though they go on making threads and children.

use std::collections::BTreeSet;

use nix::errno::Errno;
use operf_notes::TargetNote;
use operf_sys::Process;
use operf_units::{Pid, Tid};
use rustc_hash::FxHashSet;

use crate::{Failure, OpenError, Scope};

/// How often we look for new threads. A process may never stop making them, but by the last look its
/// new threads inherit their events.
const MOST_LOOKS: usize = 8;

/// How opening events on a target went.
#[derive(Clone, Debug, Default)]
pub struct Attached {
    /// The running processes that have the events.
    pub processes: Vec<Pid>,
    /// Whether a thread turned up after others had got events. It may have inherited theirs besides
    /// getting its own, and would then count twice.
    pub may_overlap: bool,
    /// The processes that we may not attach to, and that the user did not name.
    pub refused: BTreeSet<Pid>,
}

impl Attached {
    /// A note on the processes that refused us, if any did.
    pub fn note(&self) -> Option<TargetNote> {
        let first = self.refused.first()?.0;
        Some(TargetNote::ProcessesRefused { first, count: self.refused.len() as u64 })
    }
}

/// Calls `open` for each thread of processes that have just joined a target.
pub fn attach_to(
    processes: &[Pid],
    open: impl FnMut(Scope<'_>) -> Result<(), Failure>,
) -> Result<Attached, OpenError> {
    attach(&[], || processes.to_vec(), open)
}

/// Calls `open` for each thread of the processes that `find` returns, and looks again until no new
/// thread turns up. A process that has ended or refuses us is an error only if it was `named`.
pub fn attach(
    named: &[Pid],
    find: impl Fn() -> Vec<Pid>,
    mut open: impl FnMut(Scope<'_>) -> Result<(), Failure>,
) -> Result<Attached, OpenError> {
    let mut attached = Attached::default();
    let mut reached = BTreeSet::new();
    let mut seen = FxHashSet::<Tid>::default();
    for look in 0..MOST_LOOKS {
        let threads_of = |pid| Process::threads_of(pid).into_iter().map(move |tid| (pid, tid));
        let threads = find().into_iter().flat_map(threads_of);
        let new = Vec::from_iter(threads.filter(|&(_, tid)| seen.insert(tid)));
        if new.is_empty() {
            break;
        }
        attached.may_overlap = look > 0;
        for (pid, tid) in new {
            let scope = Scope::thread_of(pid, tid);
            match open(scope) {
                Ok(()) => _ = reached.insert(pid),
                Err(failure) if failure.cause == Errno::ESRCH => {}
                Err(failure) if failure.cause == Errno::EACCES && !named.contains(&pid) => {
                    attached.refused.insert(pid);
                }
                Err(failure) => return Err(failure.explain(scope.need)),
            }
        }
    }
    if let Some(&gone) = named.iter().find(|pid| !reached.contains(pid)) {
        return Err(OpenError::Gone(gone));
    }
    attached.processes.extend(reached);
    Ok(attached)
}
