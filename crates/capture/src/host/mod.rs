//! Answers the recorder's questions from `/proc`.

mod files;
mod memory;
mod overlay_mounts;
mod overlays;
mod perf_map;
mod roots;
mod sleepers;
mod snapshot;

use std::cell::LazyCell;
use std::fs::File;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use nix::sched::sched_getcpu;
use operf_profile::{Address, Name, Pid, Tid, Timestamp};
use operf_record::{
    FILE_WAS_REWRITTEN, Host, MappedFile, OpenedFile, PerfMapHome, ProcessSnapshot,
    SnapshotMapping, Unreadable,
};
use operf_symbols::{DebugSearch, KernelPaths, KernelSymbols};
use operf_sys::clocks::{self, RuntimeClocks};
use operf_sys::{Process, cgroup};

use memory::read_memory;
pub use perf_map::{NodeSightings, PerfMapLocation, Sighting};
pub use sleepers::LiveSleepers;
pub use snapshot::{mapping_at, mappings};

const NO_PATH: &str = "the kernel gave no path, as some do for a file that was changed in an \
                       overlay, and its process no longer showed it";

/// No vDSO is longer than this.
const LARGEST_VDSO: u64 = 1 << 20;

/// The recorder's [`Host`] for the machine that we run on.
pub struct LiveHost {
    /// Receives the id of each process that generates code.
    jit_sightings: Sender<Pid>,
    /// Also hears of those processes, if the files that Node writes are ours to remove.
    pub node_sightings: Option<NodeSightings>,
    roots: roots::Roots,
    overlays: overlays::Overlays,
    /// Loaded when first asked for, which few recordings do.
    kernel_symbols: LazyCell<Option<KernelSymbols>>,
}

impl LiveHost {
    pub fn new(jit_sightings: Sender<Pid>) -> Self {
        Self {
            jit_sightings,
            node_sightings: None,
            roots: roots::Roots::default(),
            overlays: overlays::Overlays::default(),
            kernel_symbols: LazyCell::new(|| KernelSymbols::load(KernelPaths::default())),
        }
    }
}

impl Host for LiveHost {
    fn open(&mut self, mapped: &MappedFile<'_>) -> Result<OpenedFile, String> {
        let found = match files::find(mapped, &self.roots) {
            Ok(found) => found,
            Err(why) => match self.overlays.find(mapped, &mut self.roots) {
                Some(found) => found,
                None if overlays::is_pathless(mapped) => return Err(NO_PATH.into()),
                None => return Err(why),
            },
        };
        if files::was_written_since(&found, mapped) {
            return Err(FILE_WAS_REWRITTEN.into());
        }
        let root = found.root.or_else(|| self.roots.of(mapped.tid));
        let search = files::debug_search(root.as_ref());
        Ok(OpenedFile { file: found.file, search, root, path: found.path })
    }

    fn vdso(&mut self, tid: Tid, addresses: Range<Address>) -> Option<Vec<u8>> {
        // All 64-bit processes have the same vDSO, and ours needs no permission and cannot have gone.
        let (who, addresses) = if addresses.end > Address(1 << 32) {
            let mut own = mappings("self").into_iter();
            ("self".to_owned(), own.find(|mapping| mapping.path.as_bytes() == b"[vdso]")?.addresses)
        } else {
            (tid.to_string(), addresses)
        };
        let length = addresses.end.distance_from(addresses.start).min(LARGEST_VDSO);
        let mut bytes = vec![0; length as usize];
        read_memory(&who, addresses.start, &mut bytes).then_some(bytes)
    }

    fn kernel_function(&mut self, address: Address) -> Option<Address> {
        Some(Address(self.kernel_symbols.as_mut()?.lookup(address.0)?.start))
    }

    fn snapshot(&mut self, pid: Pid) -> Option<ProcessSnapshot> {
        snapshot::take(pid)
    }

    fn arguments(&mut self, tid: Tid) -> Option<(Vec<u8>, Timestamp)> {
        let arguments = std::fs::read(format!("/proc/{tid}/cmdline")).ok()?;
        Some((arguments, clocks::now()))
    }

    fn cgroup_of(&mut self, pid: Pid) -> Option<Name> {
        Some(cgroup::path_of(pid)?.as_path().into())
    }

    fn cgroup_with_id(&mut self, id: u64, member: Pid) -> Option<Name> {
        Some(cgroup::path_with_id(id, member)?.as_path().into())
    }

    fn mappings(&mut self, tid: Tid) -> Vec<SnapshotMapping> {
        snapshot::all_mappings(tid)
    }

    fn debug_search(&mut self, tid: Tid) -> (DebugSearch, Option<Arc<File>>) {
        let root = self.roots.of(tid);
        (files::debug_search(root.as_ref()), root)
    }

    fn read_touched_memory(&mut self, tid: Tid, address: Address, buffer: &mut [u8]) -> bool {
        memory::read_touched(tid, address, buffer).is_ok()
    }

    fn read_memory(&mut self, tid: Tid, address: Address, buffer: &mut [u8]) -> bool {
        read_memory(&tid.to_string(), address, buffer)
    }

    fn read_data(
        &mut self,
        tid: Tid,
        address: Address,
        buffer: &mut [u8],
    ) -> Result<(), Unreadable> {
        memory::read_data(tid, address, buffer)
    }

    fn now(&self) -> Timestamp {
        clocks::now()
    }

    fn runs_elsewhere(&mut self, tid: Tid) -> bool {
        Process::cpu_if_running(tid).is_some_and(|cpu| sched_getcpu() != Ok(cpu))
    }

    fn perf_map_home(&mut self, pid: Pid, parent: Option<Pid>) -> Option<Box<dyn PerfMapHome>> {
        // Nobody listens once the recording is ending.
        let _ = self.jit_sightings.send(pid);
        let mut home = PerfMapLocation::of(pid, parent)?;
        if let Some(sightings) = &self.node_sightings {
            home = sightings.keep(home, pid, parent);
        }
        Some(Box::new(home))
    }

    fn runtime_clocks(&mut self, pid: Pid, parent: Option<Pid>) -> RuntimeClocks {
        RuntimeClocks::of_process(pid, parent)
    }

    fn tidy(&mut self, live_threads: &mut dyn Iterator<Item = Tid>) {
        self.roots.release_empty(live_threads);
    }
}
