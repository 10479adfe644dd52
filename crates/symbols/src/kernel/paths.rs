//! The folders in which the running kernel is looked up. Tests put made-up ones in their place.

use std::path::PathBuf;

use crate::CacheFolder;

/// Where the kernel describes itself, and where its symbols are cached.
#[derive(Clone, Debug)]
pub struct KernelPaths {
    /// The mount point of procfs, normally `/proc`.
    pub proc: PathBuf,
    /// The mount point of sysfs, normally `/sys`.
    pub sys: PathBuf,
    /// The folder of the cache, which is made if need be.
    pub cache: Option<PathBuf>,
}

impl Default for KernelPaths {
    fn default() -> Self {
        let cache = CacheFolder::usual_path();
        Self { proc: "/proc".into(), sys: "/sys".into(), cache }
    }
}

impl KernelPaths {
    /// The build id of the running kernel.
    pub fn build_id(&self) -> Option<Vec<u8>> {
        let notes = std::fs::read(self.sys.join("kernel/notes")).ok()?;
        crate::elf::build_id_in_notes(&notes, object::Endianness::default(), 4)
    }
}
