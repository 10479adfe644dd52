//! Holds the root folders of containers open. A root reached through one process also leads to the
//! files of the container's other processes, which may end before we can look.
//!
//! The kernel takes a namespace's mounts apart when its last process exits, and an open root does
//! not prevent that. So we hold the namespace too, until shortly after that process has gone.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::sync::Arc;
use std::time::{Duration, Instant};

use nix::libc::{O_DIRECTORY, O_PATH};
use operf_profile::Tid;

/// How long an empty container is held, for the records of its last processes to be read.
const EMPTY_GRACE: Duration = Duration::from_secs(3);

/// The device and inode of a root, and the inode of the mount namespace that it is seen in.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Identity {
    root: (u64, u64),
    namespace: Option<u64>,
}

impl Identity {
    fn new(root: &fs::Metadata, namespace: Option<fs::Metadata>) -> Self {
        Self { root: (root.dev(), root.ino()), namespace: namespace.map(|it| it.ino()) }
    }

    fn of_thread(thread: impl std::fmt::Display) -> Option<Self> {
        let root = fs::metadata(format!("/proc/{thread}/root")).ok()?;
        Some(Self::new(&root, fs::metadata(format!("/proc/{thread}/ns/mnt")).ok()))
    }
}

/// Whether a container has a profiled thread in it.
enum Occupancy {
    /// This thread was in the container when we last looked.
    Thread(Tid),
    EmptySince(Instant),
}

struct Container {
    identity: Identity,
    root: Arc<File>,
    /// Keeps the mounts in place, and the namespace's inode from being given to another.
    _namespace: Option<File>,
    occupancy: Occupancy,
}

/// The containers that have a profiled process in them, or had one a moment ago.
#[derive(Default)]
pub struct Roots(Vec<Container>);

impl Roots {
    /// The root of a running thread, if that is not ours.
    pub fn of(&mut self, tid: Tid) -> Option<Arc<File>> {
        // The namespace comes first: if the thread still has a root afterwards, it had both.
        let namespace = File::open(format!("/proc/{tid}/ns/mnt")).ok();
        let flags = O_PATH | O_DIRECTORY;
        let root = File::options().read(true).custom_flags(flags).open(format!("/proc/{tid}/root"));
        let root = root.ok()?;
        let namespace_metadata = namespace.as_ref().and_then(|file| file.metadata().ok());
        let identity = Identity::new(&root.metadata().ok()?, namespace_metadata);
        if identity == Identity::of_thread("self")? {
            return None;
        }
        let occupancy = Occupancy::Thread(tid);
        if let Some(known) = self.0.iter_mut().find(|known| known.identity == identity) {
            if matches!(known.occupancy, Occupancy::EmptySince(_)) {
                known.occupancy = occupancy;
            }
            return Some(Arc::clone(&known.root));
        }
        let root = Arc::new(root);
        self.0.push(Container {
            identity,
            root: Arc::clone(&root),
            _namespace: namespace,
            occupancy,
        });
        Some(root)
    }

    /// The roots that are held, the newest first.
    pub fn known(&self) -> Vec<Arc<File>> {
        self.0.iter().rev().map(|container| Arc::clone(&container.root)).collect()
    }

    /// Lets go of the containers that none of `live_threads` has been in for a while.
    pub fn release_empty(&mut self, live_threads: &mut dyn Iterator<Item = Tid>) {
        self.0.retain(|container| match container.occupancy {
            Occupancy::Thread(_) => true,
            Occupancy::EmptySince(since) => since.elapsed() < EMPTY_GRACE,
        });
        let mut vacated = Vec::new();
        for container in &mut self.0 {
            if let Occupancy::Thread(tid) = container.occupancy
                && Identity::of_thread(tid) != Some(container.identity)
            {
                container.occupancy = Occupancy::EmptySince(Instant::now());
                vacated.push(container);
            }
        }
        // There can be thousands of threads, so we search them only when the one we knew has left.
        while !vacated.is_empty()
            && let Some(tid) = live_threads.next()
        {
            let identity = Identity::of_thread(tid);
            if let Some(index) = vacated.iter().position(|it| Some(it.identity) == identity) {
                vacated.swap_remove(index).occupancy = Occupancy::Thread(tid);
            }
        }
    }
}
