//! Writes a run's file: update by update while it is recorded, or a whole profile at once.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use super::encode::Encoder;
use super::folder::Folder;
use super::session::{CURRENT, SAMPLES};
use super::{StoreError, TIMINGS_FILE, chunk, read};
use crate::{Profile, Run, Update};

/// A file is compacted when it has grown to twice its compact size and this much more.
const COMPACTION_SLACK: u64 = 1 << 20;
/// Samples of different tasks never merge. So after a storm of processes a snapshot would save
/// nothing, and only load them all; each task puts it off by this many bytes.
const SLACK_PER_TASK: u64 = 1 << 10;
const COMPACTED: &str = ".compacting";

/// Writes a whole profile as a finished run's file.
pub fn write_profile(path: &Path, profile: &Profile) -> Result<(), StoreError> {
    let mut encoder = Encoder::default();
    encoder.add_profile(profile);
    encoder.add_end();
    let mut options = File::options();
    options.write(true).create(true).truncate(true).mode(0o600).custom_flags(nix::libc::O_NOFOLLOW);
    let write = |mut file: File| {
        file.write_all(&chunk::file_header(chunk::VERSION))?;
        file.write_all(&encoder.take_bytes())
    };
    options
        .open(path)
        .and_then(write)
        .map_err(|cause| StoreError::Write { path: path.into(), cause })
}

/// Makes a file with a header, and takes the lock that tells readers that it is live.
pub(super) fn start_file(folder: &Folder, name: &str) -> io::Result<File> {
    let mut file = folder.create(name)?;
    // Without locks, readers take a live run for one that was cut, which is harmless.
    let _ = file.try_lock();
    file.write_all(&chunk::file_header(chunk::VERSION))?;
    Ok(file)
}

/// The file of a run in progress. Dropping it leaves a run that was cut.
pub struct RunWriter {
    folder: Folder,
    name: String,
    file: File,
    encoder: Encoder,
    appended: u64,
    compact_size: u64,
    tasks: u64,
}

impl RunWriter {
    pub(super) fn begin(
        folder: Folder,
        name: String,
        file: File,
        run: &Run,
    ) -> Result<Self, StoreError> {
        let mut writer = Self {
            folder,
            name,
            file,
            encoder: Encoder::default(),
            appended: 0,
            compact_size: 0,
            tasks: 0,
        };
        writer.encoder.add_run(run);
        writer.flush()?;
        Ok(writer)
    }

    /// Appends an update. After an error, append no more: what was written before still reads.
    pub fn append(&mut self, update: &Update) -> Result<(), StoreError> {
        self.encoder.add_update(update);
        self.flush()?;
        self.tasks += update.tasks.len() as u64;
        if self.appended > self.compact_size + COMPACTION_SLACK + self.tasks * SLACK_PER_TASK {
            self.compact();
        }
        Ok(())
    }

    /// Appends the last update, and marks the file complete.
    pub fn finish(mut self, update: &Update) -> Result<(), StoreError> {
        self.encoder.add_update(update);
        self.encoder.add_end();
        self.flush()?;
        if self.file.metadata().is_ok_and(|file| file.nlink() == 0) {
            self.restore()
        } else {
            Ok(())
        }
    }

    /// Writes the file anew after its folder was removed, as by a build that cleans up.
    fn restore(mut self) -> Result<(), StoreError> {
        let root = self.folder.shown().ancestors().nth(2).unwrap_or(Path::new("."));
        let current = Folder::make(root)?.subfolder(SAMPLES, 0o777)?.subfolder(CURRENT, 0o700)?;
        let copy =
            |mut new: File| self.file.rewind().and_then(|()| io::copy(&mut self.file, &mut new));
        current
            .create(&self.name)
            .and_then(copy)
            .map(drop)
            .map_err(|cause| current.failure(&self.name, cause))
    }

    fn flush(&mut self) -> Result<(), StoreError> {
        let bytes = self.encoder.take_bytes();
        self.appended += bytes.len() as u64;
        self.file.write_all(&bytes).map_err(|cause| self.folder.failure(&self.name, cause))
    }

    /// Replaces the updates by their sum. A failure costs only space, since the old file stays.
    pub(super) fn compact(&mut self) {
        self.compact_size = self.replace_by_snapshot().unwrap_or_else(|_| {
            let _ = self.folder.remove(COMPACTED);
            self.compact_size + self.appended
        });
        self.appended = 0;
    }

    fn replace_by_snapshot(&mut self) -> io::Result<u64> {
        let mut bytes = vec![0; self.file.metadata()?.len() as usize];
        self.file.read_exact_at(&mut bytes, 0)?;
        let run = read::decode(&bytes, Path::new(&self.name), true).map_err(io::Error::other)?;
        if !run.warnings.is_empty() {
            return Err(io::Error::other("a snapshot would hide the damage"));
        }
        let mut encoder = Encoder::default();
        encoder.add_profile(&run.profile);
        let snapshot = encoder.take_bytes();
        self.file = replace_file(&self.folder, &self.name, &snapshot)?;
        Ok(snapshot.len() as u64)
    }
}

/// Gives `name` new chunks in one step, so that a reader finds the old ones or the new.
fn replace_file(folder: &Folder, name: &str, chunks: &[u8]) -> io::Result<File> {
    folder.remove(COMPACTED)?;
    let mut file = start_file(folder, COMPACTED)?;
    file.write_all(chunks)?;
    file.sync_data()?;
    folder.rename(COMPACTED, folder, name).map_err(io::Error::other)?;
    Ok(file)
}

/// The file of timings in progress. It is written whole each time, since a call that is still open
/// decides where the calls within it belong. Dropping it before the last save leaves a run that was cut.
pub struct TimingsWriter {
    pub(super) folder: Folder,
    /// Holds the lock that marks the run as live.
    pub(super) file: File,
}

impl TimingsWriter {
    /// Replaces the timings. After an error, those of the save before still read.
    pub fn save(&mut self, profile: &Profile, is_last: bool) -> Result<(), StoreError> {
        let mut encoder = Encoder::default();
        encoder.add_profile(profile);
        if is_last {
            encoder.add_end();
        }
        let replaced = replace_file(&self.folder, TIMINGS_FILE, &encoder.take_bytes());
        self.file = replaced.map_err(|cause| {
            let _ = self.folder.remove(COMPACTED);
            self.folder.failure(TIMINGS_FILE, cause)
        })?;
        Ok(())
    }
}
