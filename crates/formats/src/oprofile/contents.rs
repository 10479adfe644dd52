//! The decoded files of one OProfile session, before they become a profile.

use std::path::PathBuf;

use operf_profile::Profile;

use super::names::SampleName;
use super::sample_file::SampleFile;

/// A sample file, with what its path says of it.
#[derive(Debug)]
pub(super) struct NamedFile {
    pub name: SampleName,
    pub content: SampleFile,
    /// The path from the session's folder.
    pub path: PathBuf,
}

#[derive(Debug, Default)]
pub(super) struct Contents {
    pub folder: PathBuf,
    /// The sample files, with the flat ones first.
    pub files: Vec<NamedFile>,
    /// The paths, from the folder, of the `TGID.jo` files: ELF files that name JIT code.
    pub jit_objects: Vec<PathBuf>,
    /// The content of [`NAMES_FILE`](super::NAMES_FILE), if we exported the session.
    pub names: Option<Profile>,
}
