//! Finds the separate debug files that hold a binary's symbols and DWARF.
//!
//! The search goes first by build id, in `/usr/lib/debug/.build-id` and debuginfod's cache. It then
//! goes by the name in the binary's `.gnu_debuglink`, which comes with a CRC of the debug file.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use gimli::Endianity;

use crate::Binary;
use crate::file::{under, until_nul};

/// Above this size, equal build ids spare reading a whole debug file for its checksum.
const CHECKSUM_UP_TO: u64 = 64 << 20;

/// The places to look for debug files. It never uses the network.
#[derive(Clone, Debug)]
pub struct DebugSearch {
    roots: Vec<PathBuf>,
    debuginfod_caches: Vec<PathBuf>,
}

impl Default for DebugSearch {
    /// Searches this machine's own files.
    fn default() -> Self {
        Self::new([PathBuf::from("/")])
    }
}

impl DebugSearch {
    /// Looks under each of `roots` in turn, as if it were `/`, and then in debuginfod's cache.
    pub fn new(roots: impl IntoIterator<Item = PathBuf>) -> Self {
        let debuginfod_caches = match path_from_environment("DEBUGINFOD_CACHE_PATH") {
            Some(chosen) => vec![chosen],
            None => {
                let current = user_cache().map(|cache| cache.join("debuginfod_client"));
                let old = path_from_environment("HOME").map(|h| h.join(".debuginfod_client_cache"));
                current.into_iter().chain(old).collect()
            }
        };
        Self { roots: roots.into_iter().collect(), debuginfod_caches }
    }

    /// Uses `folder` as debuginfod's cache, in place of what the environment says.
    pub fn with_debuginfod_cache(self, folder: PathBuf) -> Self {
        Self { debuginfod_caches: vec![folder], ..self }
    }

    /// The debug file of `binary`, checked to be of the same build. [`Binary::path`] says where.
    pub fn find(&self, binary: &Binary) -> Option<Binary> {
        self.candidates(binary).next()
    }

    /// Like [`Self::find`], for a debug file that has DWARF and not only symbols.
    pub fn find_dwarf(&self, binary: &Binary) -> Option<Binary> {
        self.candidates(binary).find(Binary::has_dwarf)
    }

    /// The debug file of a build, whose binary need not be at hand.
    pub fn find_by_build_id(&self, build_id: &[u8]) -> Option<Binary> {
        self.by_build_id(build_id).next()
    }

    /// Every debug file of `binary`, best first; one may have symbols and another DWARF.
    pub(crate) fn candidates(&self, binary: &Binary) -> impl Iterator<Item = Binary> {
        let linked = std::iter::once_with(|| self.by_debuglink(binary)).flatten();
        let found = self.by_build_id(&binary.identity().build_id).chain(linked);
        found.map(|debug| debug.reporting_to(binary))
    }

    pub(crate) fn by_build_id(&self, build_id: &[u8]) -> impl Iterator<Item = Binary> {
        let mut paths = Vec::new();
        if let Some(installed) = installed_debug_path(build_id) {
            let hex = hex::encode(build_id);
            paths.extend(self.roots.iter().map(|root| under(root, &installed)));
            paths.extend(self.debuginfod_caches.iter().map(|c| c.join(&hex).join("debuginfo")));
        }
        paths
            .into_iter()
            .filter_map(|path| Binary::open(&path).ok())
            .filter(move |found| found.identity().build_id == build_id)
    }

    fn by_debuglink(&self, binary: &Binary) -> Option<Binary> {
        let link = binary.section(".gnu_debuglink")?;
        let name = until_nul(&link)?;
        // The name is padded to a multiple of four bytes, and the CRC follows.
        let checksum = link.get((name.len() + 1).next_multiple_of(4)..)?.get(..4)?;
        let checksum = binary.endian().read_u32(checksum);
        let name = Path::new(OsStr::from_bytes(name)).file_name()?;
        let build_id = &binary.identity().build_id;
        let belongs = |found: &Binary| {
            let has_same_id = !build_id.is_empty() && found.identity().build_id == *build_id;
            (has_same_id && found.content.size() > CHECKSUM_UP_TO)
                || found.checksum() == Some(checksum)
        };
        let folder = binary.path().parent()?;
        [folder.join(".debug"), under(Path::new("/usr/lib/debug"), folder), folder.to_owned()]
            .iter()
            .find_map(|folder| self.open_everywhere(&folder.join(name)).find(belongs))
    }

    /// The ELF files at `path` under each root.
    pub(crate) fn open_everywhere(&self, path: &Path) -> impl Iterator<Item = Binary> {
        self.roots.iter().filter_map(move |root| Binary::open(&under(root, path)).ok())
    }
}

/// Where distributions install the debug file of a build.
pub fn installed_debug_path(build_id: &[u8]) -> Option<PathBuf> {
    let (first, rest) = build_id.split_first()?;
    Some(format!("/usr/lib/debug/.build-id/{first:02x}/{}.debug", hex::encode(rest)).into())
}

fn path_from_environment(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// `$XDG_CACHE_HOME`, or `~/.cache`.
pub(crate) fn user_cache() -> Option<PathBuf> {
    path_from_environment("XDG_CACHE_HOME")
        .or_else(|| Some(path_from_environment("HOME")?.join(".cache")))
}
