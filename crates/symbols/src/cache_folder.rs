//! The folder that keeps files between runs. Some hold secrets, such as kernel addresses, and one
//! is a library that programs load. So nobody else may read or change them.

use std::fs::{DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use nix::fcntl::{OFlag, open, openat, renameat};
use nix::sys::stat::Mode;
use nix::unistd::{UnlinkatFlags, geteuid, gettid, unlinkat};

/// Flags with which opening follows no symbolic link and never waits, as it would for a FIFO.
const NO_SURPRISES: OFlag = OFlag::O_NOFOLLOW.union(OFlag::O_CLOEXEC).union(OFlag::O_NONBLOCK);
/// The permission bits that let the group or others write.
const OTHERS_WRITE: u32 = 0o022;
/// The permission bits that let the group or others do anything.
const OTHERS_ANY: u32 = 0o077;

/// A folder that only the effective user can change.
pub struct CacheFolder(File);

impl CacheFolder {
    /// The folder's path for this user, if they have a home.
    pub fn usual_path() -> Option<PathBuf> {
        Some(crate::debug_search::user_cache()?.join("operf"))
    }

    /// Opens a folder that exists.
    pub fn open(path: &Path) -> Option<Self> {
        let folder = File::from(open(path, OFlag::O_DIRECTORY | NO_SURPRISES, Mode::empty()).ok()?);
        is_ours(&folder, OTHERS_WRITE).then_some(Self(folder))
    }

    /// Makes the folder if need be, but never within another user's: sudo may keep `HOME`.
    pub fn create(path: &Path) -> Option<Self> {
        let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok())?;
        let owners = [nearest.symlink_metadata().ok()?.uid(), nearest.metadata().ok()?.uid()];
        if owners.iter().any(|&owner| owner != 0 && owner != geteuid().as_raw()) {
            return None;
        }
        DirBuilder::new().recursive(true).mode(0o700).create(path).ok()?;
        Self::open(path)
    }

    /// Opens a file that nobody else can read or change.
    pub fn read(&self, name: &str) -> Option<File> {
        let file = File::from(openat(&self.0, name, NO_SURPRISES, Mode::empty()).ok()?);
        (is_ours(&file, OTHERS_ANY) && file.metadata().ok()?.is_file()).then_some(file)
    }

    /// Replaces a file in one step, and returns it.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Option<File> {
        let draft = format!("{name}.{}", gettid());
        let remove_draft = || unlinkat(&self.0, draft.as_str(), UnlinkatFlags::NoRemoveDir).ok();
        remove_draft();
        let flags = OFlag::O_RDWR | OFlag::O_CREAT | OFlag::O_EXCL | NO_SURPRISES;
        let private = Mode::S_IRUSR | Mode::S_IWUSR;
        let mut file = File::from(openat(&self.0, draft.as_str(), flags, private).ok()?);
        if file.write_all(bytes).is_ok() && renameat(&self.0, draft.as_str(), &self.0, name).is_ok()
        {
            return Some(file);
        }
        remove_draft();
        None
    }
}

fn is_ours(file: &File, forbidden_mode: u32) -> bool {
    file.metadata().is_ok_and(|metadata| {
        metadata.uid() == geteuid().as_raw() && metadata.mode() & forbidden_mode == 0
    })
}
