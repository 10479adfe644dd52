//! Opens the library that is profiled, and names it as the loader does.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use operf_import::ld_profile;
use operf_symbols::Binary;

/// Opens the library. A bare name may also be that of an installed one.
pub fn open_library(given: &Path) -> anyhow::Result<Binary> {
    let mut path = PathBuf::from(given);
    if !given.exists() && given.file_name() == Some(given.as_os_str()) {
        let found = ld_profile::libraries_named(given.as_os_str(), &[], Path::new("/"));
        path = found.into_iter().next().unwrap_or(path);
    }
    Binary::open(&path).map_err(|cause| {
        anyhow!(
            "cannot read {}: {cause}\nhint: the first argument is the shared library",
            path.display()
        )
    })
}

/// The name by which the loader knows a library.
pub fn soname(library: &Binary) -> OsString {
    let soname = library.soname();
    let path = soname.as_deref().map_or(library.path(), |it| Path::new(OsStr::from_bytes(it)));
    path.file_name().unwrap_or_default().into()
}

/// The name of the file in which the loader keeps a library's profile.
pub fn profile_name(library: &Binary) -> OsString {
    [soname(library), ".profile".into()].into_iter().collect()
}
