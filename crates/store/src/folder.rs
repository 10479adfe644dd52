//! A folder that is held open, so that root can write in one that others may tamper with.
//!
//! Every name is resolved through the open descriptor, by way of `/proc/self/fd`, and nothing here
//! follows a symbolic link below the folder. Another user thus cannot redirect a write by renaming
//! the folder or by planting a link.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use nix::libc::{O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK};
use nix::unistd::geteuid;

use crate::{StoreError, chunk};

/// The user and group who ran `sudo`, if that is how we became root.
fn sudo_caller() -> Option<(u32, u32)> {
    let id = |name| std::env::var(name).ok()?.parse().ok();
    id("SUDO_UID").zip(id("SUDO_GID")).filter(|_| geteuid().is_root())
}

/// Gives a file or folder that we made to the user who ran `sudo`, who will run the reports.
fn hand_over(made: &File) {
    if let Some((user, group)) = sudo_caller() {
        // Some file systems have no owners; the profile is worth more than its owner.
        let _ = fchown(made, Some(user), Some(group));
    }
}

fn descriptor_path(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

#[derive(Debug)]
pub struct Folder {
    handle: File,
    /// For messages only.
    shown: PathBuf,
}

impl Folder {
    /// Opens the folder at `path`, which may be a link only if the link is ours or root's.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let plain: PathBuf = path.components().collect();
        let trusted = [0, sudo_caller().map_or(geteuid().as_raw(), |(user, _)| user)];
        let is_own_link = fs::symlink_metadata(&plain)
            .is_ok_and(|link| link.is_symlink() && trusted.contains(&link.uid()));
        Self::open_as(&plain, path.into(), if is_own_link { 0 } else { O_NOFOLLOW })
    }

    fn open_as(path: &Path, shown: PathBuf, flags: i32) -> Result<Self, StoreError> {
        match File::options().read(true).custom_flags(O_DIRECTORY | flags).open(path) {
            Ok(handle) => Ok(Self { handle, shown }),
            Err(cause) => Err(StoreError::Write { path: shown, cause }),
        }
    }

    /// Opens the folder at `path`, making it first if need be.
    pub fn make(path: &Path) -> Result<Self, StoreError> {
        Self::make_then(path, path, 0o777, || Self::open(path))
    }

    /// Opens the folder `name` in this one, making it first if need be.
    pub fn subfolder(&self, name: &str, mode: u32) -> Result<Self, StoreError> {
        let (path, shown) = (self.entry(name), self.shown.join(name));
        Self::make_then(&path, &shown, mode, || Self::open_as(&path, shown.clone(), O_NOFOLLOW))
    }

    /// Makes the folder at `path` unless it exists, and then calls `open`.
    fn make_then(
        path: &Path,
        shown: &Path,
        mode: u32,
        open: impl FnOnce() -> Result<Self, StoreError>,
    ) -> Result<Self, StoreError> {
        match fs::DirBuilder::new().mode(mode).create(path) {
            Ok(()) => open().inspect(|folder| hand_over(&folder.handle)),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => open(),
            Err(cause) => Err(StoreError::Write { path: shown.into(), cause }),
        }
    }

    /// A path to `name` that goes through our handle, whatever has been renamed meanwhile.
    pub fn entry(&self, name: &str) -> PathBuf {
        descriptor_path(&self.handle).join(name)
    }

    /// Opens for reading, with a position of its own, a file that is open already.
    pub fn reopen(file: &File) -> io::Result<File> {
        File::open(descriptor_path(file))
    }

    pub fn handle(&self) -> &File {
        &self.handle
    }

    pub fn shown(&self) -> &Path {
        &self.shown
    }

    /// The error for a failure to write `name`.
    pub fn failure(&self, name: &str, cause: io::Error) -> StoreError {
        StoreError::Write { path: self.shown.join(name), cause }
    }

    /// Makes a file that only its owner can read. It fails if the name is taken.
    pub fn create(&self, name: &str) -> io::Result<File> {
        let mut options = File::options();
        options
            .read(true)
            .append(true)
            .create_new(true)
            .mode(0o600)
            .open(self.entry(name))
            .inspect(hand_over)
    }

    /// Opens a file to append to. Whatever has the name but is not a plain file of ours is replaced.
    pub fn append_to(&self, name: &str) -> io::Result<File> {
        let existing = File::options()
            .append(true)
            .custom_flags(O_NOFOLLOW | O_NONBLOCK)
            .open(self.entry(name));
        let ours = [Some(geteuid().as_raw()), sudo_caller().map(|(user, _)| user)];
        let is_plain = |found: fs::Metadata| {
            found.is_file() && found.nlink() == 1 && ours.contains(&Some(found.uid()))
        };
        match existing {
            Ok(file) if file.metadata().is_ok_and(is_plain) => Ok(file),
            _ => self.remove(name).and_then(|()| self.create(name)),
        }
    }

    /// Makes the file of a segment with its header, and takes the lock that tells readers that it is live.
    pub fn start_segment(&self, name: &str) -> io::Result<File> {
        let mut file = self.create(name)?;
        // Without locks, readers take a live run for one that was cut, which is harmless.
        let _ = file.try_lock();
        if let Err(cause) = file.write_all(&chunk::file_header(chunk::VERSION)) {
            let _ = self.remove(name);
            return Err(cause);
        }
        Ok(file)
    }

    pub fn contains(&self, name: &str) -> bool {
        fs::symlink_metadata(self.entry(name)).is_ok()
    }

    /// Removes `name` with all that is in it, if it exists.
    pub fn remove(&self, name: &str) -> io::Result<()> {
        match fs::symlink_metadata(self.entry(name)) {
            Ok(found) if found.is_dir() => fs::remove_dir_all(self.entry(name)),
            Ok(_) => fs::remove_file(self.entry(name)),
            Err(_) => Ok(()),
        }
    }

    /// Moves `name` to `new_name` in `destination`.
    pub fn rename(&self, name: &str, destination: &Self, new_name: &str) -> Result<(), StoreError> {
        fs::rename(self.entry(name), destination.entry(new_name))
            .map_err(|cause| self.failure(name, cause))
    }
}
