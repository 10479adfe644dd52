//! The cgroup of each process, from whose path its service, container and pod are read.
//!
//! Where it can, the kernel puts the cgroup's id into each sample and announces new cgroups, which
//! is exact however briefly a process lives. Elsewhere the host is asked about each process that is
//! sampled, and one that has gone by then is taken to have stayed in its parent's cgroup.

use std::hash::BuildHasher;

use operf_profile::{Name, Pid};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::Host;
use crate::observed::CgroupId;

/// The kernel's records of new cgroups are ignored while this many paths are held. The host can
/// still be asked.
const MOST_ANNOUNCED: usize = 1 << 14;
/// The bit that marks an id as the hash of a path. The kernel's own ids count up from 1.
const MADE_OF_PATH: u64 = 1 << 63;

/// Which cgroup a process is in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Membership {
    id: CgroupId,
    /// Whether the process has had no chance to move since we learnt that.
    is_current: bool,
}

impl Membership {
    /// This membership, marked as one to check again, since the process may have been moved.
    pub fn outdated(self) -> Self {
        Self { is_current: false, ..self }
    }
}

struct CgroupPath {
    /// `None` if the cgroup had gone before we could find it.
    path: Option<Name>,
    /// Whether it has been met in the present segment.
    is_recent: bool,
}

/// The paths that labels refer to.
#[derive(Default)]
pub struct Cgroups {
    known: FxHashMap<CgroupId, CgroupPath>,
    /// The cgroups of labels that outlive their processes, such as those of leaked memory.
    lasting: FxHashSet<CgroupId>,
    is_wanted: bool,
    /// Whether samples tell their cgroups, so that no process needs to be asked about twice.
    are_in_samples: bool,
}

impl Cgroups {
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, ..Self::default() }
    }

    pub fn path(&self, id: CgroupId) -> Option<&Name> {
        self.known.get(&id)?.path.as_ref()
    }

    /// Takes the kernel's record of a new cgroup.
    pub fn announce(&mut self, id: u64, path: &[u8]) {
        if self.is_wanted && self.known.len() < MOST_ANNOUNCED {
            self.known
                .insert(CgroupId(id), CgroupPath { path: Some(path.into()), is_recent: true });
        }
    }

    /// The cgroup of a process, about which the host is asked if it may have moved.
    #[inline]
    pub fn of(&mut self, pid: Pid, membership: &mut Membership, host: &mut dyn Host) -> CgroupId {
        if self.is_wanted && !membership.is_current {
            self.ask(pid, membership, host);
        }
        membership.id
    }

    #[cold]
    fn ask(&mut self, pid: Pid, membership: &mut Membership, host: &mut dyn Host) {
        membership.is_current = true;
        if let Some(path) = host.cgroup_of(pid) {
            membership.id = CgroupId(FxBuildHasher.hash_one(&path) | MADE_OF_PATH);
            self.known.insert(membership.id, CgroupPath { path: Some(path), is_recent: true });
        }
    }

    /// Whether a process can move without our noticing, and must be asked about now and then.
    pub fn must_be_asked_again(&self) -> bool {
        !self.are_in_samples
    }

    /// Whether samples are to be labelled with their cgroups.
    pub fn is_wanted(&self) -> bool {
        self.is_wanted
    }

    /// Takes the cgroup id from a sample of a process, and returns that process's membership.
    pub fn see_in_sample(&mut self, id: u64, pid: Pid, host: &mut dyn Host) -> Membership {
        self.are_in_samples = true;
        let find = || CgroupPath { path: host.cgroup_with_id(id, pid), is_recent: true };
        self.known.entry(CgroupId(id)).or_insert_with(find).is_recent = true;
        Membership { id: CgroupId(id), is_current: true }
    }

    /// Keeps the path of a cgroup until the run ends.
    pub fn keep_for_good(&mut self, id: CgroupId) {
        self.lasting.insert(id);
    }

    /// At the end of a segment, frees the paths that neither it nor one of `members` has used.
    pub fn free_unused(&mut self, members: impl Iterator<Item = Membership>) {
        let inhabited = FxHashSet::from_iter(members.map(|member| member.id));
        self.known.retain(|id, known| {
            let was_recent = std::mem::take(&mut known.is_recent);
            was_recent || inhabited.contains(id) || self.lasting.contains(id)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_cgroup_keeps_its_path_only_for_lasting_labels() {
        let mut cgroups = Cgroups::new(true);
        cgroups.announce(1, b"/leaky.service");
        cgroups.announce(2, b"/tidy.service");
        cgroups.keep_for_good(CgroupId(1));
        for _segment in 0..3 {
            cgroups.free_unused(std::iter::empty());
        }
        assert_eq!(cgroups.path(CgroupId(1)), Some(&Name::from("/leaky.service")));
        assert_eq!(cgroups.path(CgroupId(2)), None);
    }
}
