//! The file that notes how far a history has been sent to one fleet. Losing it costs only time, as
//! everything is then sent again.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::rows::hash;
use crate::{Address, FleetError, Result};

/// The last window that a fleet is known to have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The identity of the fleet's tables.
    pub fleet: u64,
    /// The name of the segment's file.
    pub segment: String,
    pub recording: u64,
    pub start_ns: u64,
    pub end_ns: u64,
}

/// The length of the file. Each checkpoint is written over the one before, in one call.
const RECORD_BYTES: usize = 512;

/// The file of one folder and one URL, locked against other senders for as long as this lives.
pub struct ProgressFile {
    file: File,
    path: PathBuf,
}

impl ProgressFile {
    /// Opens and locks the file in `samples`, the parent of the history's folder.
    pub fn lock(samples: &Path, address: &Address) -> Result<Self> {
        let path = samples.join(format!("sent-{:016x}", hash(address.to_string().as_bytes())));
        let mut options = fs::OpenOptions::new();
        // The folder may be another user's, who must not lead us to write elsewhere.
        options.read(true).write(true).create(true).custom_flags(nix::libc::O_NOFOLLOW);
        let file = options.open(&path).and_then(|file| {
            let metadata = file.metadata()?;
            if !metadata.is_file() || metadata.nlink() != 1 {
                return Err(io::Error::other("it is not a plain file"));
            }
            Ok(file)
        });
        let file = file.map_err(|cause| FleetError::Progress { path: path.clone(), cause })?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(FleetError::SenderIsRunning(samples.into())),
            // Where there are no locks, two senders only do the work twice.
            _ => Ok(Self { file, path }),
        }
    }

    /// The saved checkpoint; `None` if nothing has been sent, or if the file is damaged.
    pub fn read(&self) -> Option<Checkpoint> {
        let mut record = [0; RECORD_BYTES];
        self.file.read_exact_at(&mut record, 0).ok()?;
        let (checksum, json) = str::from_utf8(&record).ok()?.trim_end().split_once(' ')?;
        serde_json::from_str(json).ok().filter(|_| checksum.parse() == Ok(hash(json.as_bytes())))
    }

    pub fn write(&self, checkpoint: &Checkpoint) -> Result<()> {
        let json = serde_json::to_string(checkpoint).expect("it has only text and numbers");
        let line = format!("{} {json}", hash(json.as_bytes()));
        let record = format!("{line:width$}\n", width = RECORD_BYTES - 1);
        let written = self.file.write_all_at(record.as_bytes(), 0);
        written.map_err(|cause| FleetError::Progress { path: self.path.clone(), cause })
    }
}
