//! Puts the library where the dynamic loader can read it.
//!
//! The file is never removed, as a program that outlives the recording may go on starting others.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use nix::sys::statvfs::{FsFlags, statvfs};
use operf_symbols::CacheFolder;

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));

pub fn install() -> io::Result<PathBuf> {
    let temporary = std::env::temp_dir().join(format!("operf-{}", nix::unistd::geteuid()));
    let mut folders = CacheFolder::usual_path().into_iter().chain([temporary]);
    folders.find_map(|folder| install_in(&std::path::absolute(folder).ok()?)).ok_or_else(|| {
        io::Error::other(
            "neither XDG_CACHE_HOME nor TMPDIR is a folder of ours that programs can run from, \
             with no space or colon in its path",
        )
    })
}

fn install_in(path: &Path) -> Option<PathBuf> {
    // The loader splits `LD_PRELOAD` at spaces and colons, and expands what follows a dollar sign.
    if path.as_os_str().as_bytes().iter().any(|byte| b" :$".contains(byte)) {
        return None;
    }
    let folder = CacheFolder::create(path)?;
    if statvfs(path).ok()?.flags().contains(FsFlags::ST_NOEXEC) {
        return None;
    }
    // Another version of operf may be recording too.
    let name = format!("heap-hooks-{:08x}.so", crc32fast::hash(LIBRARY));
    let is_whole =
        |file: &std::fs::File| file.metadata().is_ok_and(|it| it.len() == LIBRARY.len() as u64);
    folder.read(&name).filter(is_whole).or_else(|| folder.write(&name, LIBRARY))?;
    Some(path.join(name))
}
