//! Answers the recorder's questions about a recording that is over, and may be another machine's.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use operf_profile::{Address, Pid, Tid, Timestamp};
use operf_record::{Host, MappedFile, OpenedFile, PerfMapHome};
use operf_symbols::{Binary, DebugSearch, open_regular};
use operf_sys::clocks::RuntimeClocks;
use operf_wire::FileKey;

use super::kernel::KernelFunctions;
use crate::finder::{Evidence, Finder, perf_cache, same_build_id};

const VDSO_LIMIT: u64 = 1 << 20;

pub struct PastHost {
    pub finder: Finder,
    /// The user who owns the recording, and so is trusted to name its JIT code.
    pub owner: u32,
    /// How to convert the times in a jitdump. It is the same for every process.
    pub runtime_clocks: RuntimeClocks,
    pub is_running_kernel: bool,
    pub kernel_functions: KernelFunctions,
    /// The build id of the recorded vDSO; empty if it is not known.
    pub vdso_build_id: Vec<u8>,
}

/// Copies the vDSO out of our own memory.
fn own_vdso() -> Option<Vec<u8>> {
    let maps = std::fs::read("/proc/self/maps").ok()?;
    let maps = String::from_utf8_lossy(&maps);
    let line = maps.lines().find(|line| line.ends_with(" [vdso]"))?;
    let mut bounds = line.split(['-', ' ']).map(|digits| u64::from_str_radix(digits, 16).ok());
    let start = bounds.next()??;
    let end = bounds.next()??;
    let mut bytes = vec![0; (end - start) as usize];
    File::open("/proc/self/mem").ok()?.read_exact_at(&mut bytes, start).ok()?;
    Some(bytes)
}

/// Reads the copy of a vDSO that perf keeps in its build id cache.
fn cached_vdso(build_id: &[u8]) -> Option<Vec<u8>> {
    let file = open_regular(&perf_cache(build_id)?.join("vdso")).ok()?;
    let mut bytes = Vec::new();
    file.take(VDSO_LIMIT).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

impl Host for PastHost {
    fn open(&mut self, mapped: &MappedFile<'_>) -> Result<OpenedFile, String> {
        let evidence = match mapped.key {
            FileKey::BuildId { bytes, length } => {
                Evidence { build_id: bytes[..length.into()].into(), inode: None }
            }
            FileKey::Inode { inode: inode @ 1.., .. } => {
                Evidence { inode: Some(inode), ..Evidence::default() }
            }
            _ => Evidence::default(),
        };
        let file = self.finder.open(mapped.path, &evidence)?;
        Ok(OpenedFile { file, search: self.finder.debug_search(), root: None, path: None })
    }

    fn debug_search(&mut self, _tid: Tid) -> (DebugSearch, Option<Arc<File>>) {
        (self.finder.debug_search(), None)
    }

    fn vdso(&mut self, _tid: Tid, addresses: Range<Address>) -> Option<Vec<u8>> {
        // A 32-bit process has another vDSO than ours.
        if addresses.end <= Address(1 << 32) {
            return None;
        }
        if self.is_running_kernel {
            return own_vdso();
        }
        let is_same = |bytes: &Vec<u8>| {
            Binary::from_bytes(bytes.clone())
                .is_ok_and(|found| same_build_id(&self.vdso_build_id, &found.identity().build_id))
        };
        cached_vdso(&self.vdso_build_id).filter(is_same)
    }

    fn kernel_function(&mut self, address: Address) -> Option<Address> {
        self.kernel_functions.start_of(address)
    }

    fn runtime_clocks(&mut self, _pid: Pid, _parent: Option<Pid>) -> RuntimeClocks {
        self.runtime_clocks
    }

    fn perf_map_home(&mut self, pid: Pid, _parent: Option<Pid>) -> Option<Box<dyn PerfMapHome>> {
        let path = self.finder.rooted(Path::new(&format!("/tmp/perf-{pid}.map")));
        Some(Box::new(PerfMap { path, owners: [0, self.owner, nix::unistd::geteuid().as_raw()] }))
    }
}

/// The path of a perf map. Anyone can write to `/tmp`, so it counts only if one of `owners` did.
struct PerfMap {
    path: PathBuf,
    owners: [u32; 3],
}

impl PerfMapHome for PerfMap {
    fn open(&self) -> Result<Option<(File, Timestamp)>, String> {
        let distrust = |why: &str| format!("{} was ignored: {why}", self.path.display());
        let Ok(entry) = self.path.symlink_metadata() else { return Ok(None) };
        let file = open_regular(&self.path).map_err(|cause| distrust(&cause.to_string()))?;
        let found = file.metadata().map_err(|cause| distrust(&cause.to_string()))?;
        let is_same_file = found.dev() == entry.dev() && found.ino() == entry.ino();
        if !is_same_file || found.nlink() != 1 {
            Err(distrust("it is a link"))
        } else if !self.owners.contains(&found.uid()) {
            Err(distrust("it belongs to neither you, root nor the owner of the recording"))
        } else {
            // Its lines have no times, so they name the code once all the samples are in.
            Ok(Some((file, Timestamp::NEVER)))
        }
    }
}
