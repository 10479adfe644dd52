//! Writes a profile that is in memory as one segment.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use operf_profile::Profile;

use crate::encode::Encoder;
use crate::folder::Folder;
use crate::wire::End;
use crate::{StoreError, TIMINGS_FILE, chunk};

/// The name of the new file of timings until it is complete.
const UNFINISHED: &str = ".saving";

/// Encodes a profile as chunks, without the file's header.
pub(crate) fn chunks(profile: &Profile, end: End) -> Vec<u8> {
    let mut encoder = Encoder::default();
    encoder.add_profile(profile);
    if end != End::NotYet {
        encoder.add_end(end);
    }
    encoder.take_bytes()
}

/// Writes a whole profile as a finished run's file.
pub fn write_profile(path: &Path, profile: &Profile) -> Result<(), StoreError> {
    let mut options = File::options();
    options.write(true).create(true).truncate(true).mode(0o600).custom_flags(nix::libc::O_NOFOLLOW);
    let write = |mut file: File| {
        file.write_all(&chunk::file_header(chunk::VERSION))?;
        file.write_all(&chunks(profile, End::Run))
    };
    options
        .open(path)
        .and_then(write)
        .map_err(|cause| StoreError::Write { path: path.into(), cause })
}

/// The file of timings in progress. It is written whole each time, since a call that is still open
/// decides where the calls within it belong. Dropping it before the last save leaves a run that was cut.
pub struct TimingsWriter {
    pub(crate) folder: Folder,
    /// Holds the lock that marks the run as live.
    pub(crate) file: File,
}

impl TimingsWriter {
    /// Replaces the saved timings. After an error, the previous save can still be read.
    pub fn save(&mut self, profile: &Profile, is_last: bool) -> Result<(), StoreError> {
        let end = if is_last { End::Run } else { End::NotYet };
        let file = self.write_beside(&chunks(profile, end)).map_err(|cause| {
            let _ = self.folder.remove(UNFINISHED);
            self.folder.failure(TIMINGS_FILE, cause)
        })?;
        self.folder.rename(UNFINISHED, &self.folder, TIMINGS_FILE)?;
        self.file = file;
        Ok(())
    }

    fn write_beside(&self, chunks: &[u8]) -> io::Result<File> {
        self.folder.remove(UNFINISHED)?;
        let mut file = self.folder.start_segment(UNFINISHED)?;
        file.write_all(chunks)?;
        file.sync_data()?;
        Ok(file)
    }
}
