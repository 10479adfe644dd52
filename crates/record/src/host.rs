//! What the recorder asks of the system that the records come from.

use std::fs::File;
use std::ops::Range;
use std::sync::Arc;

use operf_profile::{Address, FileOffset, Name, Pid, Tid, Timestamp};
use operf_symbols::DebugSearch;
use operf_sys::clocks::RuntimeClocks;
use operf_wire::{Access, FileKey};

/// The error of [`Host::open`] for a file that was overwritten in place. Its mappings may then show
/// the new bytes too, so they are not read as a fallback.
pub const FILE_WAS_REWRITTEN: &str = "it was rewritten before it could be read";

/// A file to find, and where it was seen.
#[derive(Clone, Debug)]
pub struct MappedFile<'a> {
    /// Its path as the kernel gave it, which may since lead elsewhere or nowhere.
    pub path: &'a Name,
    /// Which file it is.
    pub key: FileKey,
    /// The process that mapped it.
    pub pid: Pid,
    /// The thread that mapped it, which may outlive the main thread.
    pub tid: Tid,
    /// The process's parent, which most likely sees the same files.
    pub parent: Option<Pid>,
    /// Where it was mapped.
    pub addresses: Range<Address>,
    /// Where in the file those addresses start.
    pub offset: FileOffset,
    /// When it was mapped, on the records' clock. `None` if we found the mapping in a snapshot.
    pub time: Option<Timestamp>,
}

/// A file that is known to be the one that was mapped.
#[derive(Debug)]
pub struct OpenedFile {
    /// The file, open for reading.
    pub file: File,
    /// Where its debug file may be.
    pub search: DebugSearch,
    /// A folder that `search` reaches through its descriptor, and that must stay open meanwhile.
    pub root: Option<Arc<File>>,
    /// The path as the process sees it, if the kernel gave the one within a layer of overlayfs.
    pub path: Option<Name>,
}

/// A process that was running before we knew of it.
#[derive(Clone, Debug, Default)]
pub struct ProcessSnapshot {
    /// The id and name of each live thread.
    pub threads: Vec<(Tid, Name)>,
    /// Its executable mappings, those of its program first.
    pub mappings: Vec<SnapshotMapping>,
    /// The path of its program, as in a mapping.
    pub program: Name,
}

/// A mapping that a process has now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SnapshotMapping {
    /// Where it is.
    pub addresses: Range<Address>,
    /// Where in the file it starts.
    pub offset: FileOffset,
    /// The identity of the file.
    pub file: FileKey,
    /// How it is mapped.
    pub access: Access,
    /// Whether it may hold code.
    pub is_executable: bool,
    /// The path as an mmap record would give it.
    pub path: Name,
}

/// The location at which one process would write its perf map. It stays usable after the process
/// has exited.
pub trait PerfMapHome {
    /// The map, and when it was last written on the records' clock; `None` while there is none.
    ///
    /// An error says why a file that is there cannot be trusted.
    fn open(&self) -> Result<Option<(File, Timestamp)>, String>;
}

/// Why some memory of a process could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// Nothing readable is mapped there.
    Unmapped,
    /// The thread has exited.
    Gone,
    /// We may not trace the process.
    Forbidden,
}

/// The system that the records come from. A saved recording has no live processes to ask, so every
/// method but [`Self::open`] has a default.
pub trait Host {
    /// Opens a mapped file, or says why none is known to be the same.
    fn open(&mut self, mapped: &MappedFile<'_>) -> Result<OpenedFile, String>;

    /// The bytes of the vDSO that a process has at these addresses.
    fn vdso(&mut self, _tid: Tid, _addresses: Range<Address>) -> Option<Vec<u8>> {
        None
    }

    /// Where the kernel's function that holds an address starts. Only precise events ask.
    fn kernel_function(&mut self, _address: Address) -> Option<Address> {
        None
    }

    /// The present threads and mappings of a process.
    fn snapshot(&mut self, _pid: Pid) -> Option<ProcessSnapshot> {
        None
    }

    /// The arguments of a thread's process, each ending in a zero byte, and a time on the records'
    /// clock by which they had been read. There are none early in an exec.
    fn arguments(&mut self, _tid: Tid) -> Option<(Vec<u8>, Timestamp)> {
        None
    }

    /// The path of the cgroup that a process is in now.
    fn cgroup_of(&mut self, _pid: Pid) -> Option<Name> {
        None
    }

    /// The path of the cgroup that samples know by `id`, and in which `member` has been seen.
    fn cgroup_with_id(&mut self, _id: u64, _member: Pid) -> Option<Name> {
        None
    }

    /// All the mappings that a thread has now, in order of address.
    fn mappings(&mut self, _tid: Tid) -> Vec<SnapshotMapping> {
        Vec::new()
    }

    /// Where the debug files of a thread's programs may be, as in an [`OpenedFile`].
    fn debug_search(&mut self, _tid: Tid) -> (DebugSearch, Option<Arc<File>>) {
        (DebugSearch::default(), None)
    }

    /// Reads whole pages of anonymous memory, and gives zeros for those that were never touched.
    /// Reading an untouched page would fault it in, and could cost the process its huge page.
    fn read_touched_memory(&mut self, tid: Tid, address: Address, buffer: &mut [u8]) -> bool {
        self.read_memory(tid, address, buffer)
    }

    /// Fills `buffer` from a thread's memory, and says whether that worked.
    fn read_memory(&mut self, _tid: Tid, _address: Address, _buffer: &mut [u8]) -> bool {
        false
    }

    /// Fills `buffer` from memory that the thread itself may read. That is quicker than
    /// [`Self::read_memory`], which also reads protected pages.
    fn read_data(
        &mut self,
        tid: Tid,
        address: Address,
        buffer: &mut [u8],
    ) -> Result<(), Unreadable> {
        self.read_memory(tid, address, buffer).then_some(()).ok_or(Unreadable::Unmapped)
    }

    /// The time now, on the records' clock.
    fn now(&self) -> Timestamp {
        Timestamp::NEVER
    }

    /// Whether a thread is running now, or ready to, on another CPU than ours.
    fn runs_elsewhere(&mut self, _tid: Tid) -> bool {
        false
    }

    /// Where a process would write its perf map.
    fn perf_map_home(&mut self, _pid: Pid, _parent: Option<Pid>) -> Option<Box<dyn PerfMapHome>> {
        None
    }

    /// The clocks of a process that has just mapped its jitdump.
    fn runtime_clocks(&mut self, _pid: Pid, _parent: Option<Pid>) -> RuntimeClocks {
        RuntimeClocks::default()
    }

    /// Releases what is held for processes that have gone. It is called at each tidying, with one
    /// live thread of each process.
    fn tidy(&mut self, _live_threads: &mut dyn Iterator<Item = Tid>) {}
}
