//! The file that keeps the kernel's symbols between runs. Their addresses are secret.

use std::fs::{DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::Path;

use nix::fcntl::{OFlag, open, openat, renameat};
use nix::sys::stat::Mode;
use nix::unistd::{UnlinkatFlags, geteuid, gettid, unlinkat};

const FILE_NAME: &str = "kernel-symbols";
const NO_SURPRISES: OFlag = OFlag::O_NOFOLLOW.union(OFlag::O_CLOEXEC).union(OFlag::O_NONBLOCK);

/// A folder that only the effective user can change.
pub(super) struct CacheFolder(File);

impl CacheFolder {
    pub fn open(path: &Path) -> Option<Self> {
        let folder = File::from(open(path, OFlag::O_DIRECTORY | NO_SURPRISES, Mode::empty()).ok()?);
        is_ours(&folder, 0o022).then_some(Self(folder))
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

    pub fn read(&self) -> Option<File> {
        let file = File::from(openat(&self.0, FILE_NAME, NO_SURPRISES, Mode::empty()).ok()?);
        (is_ours(&file, 0o077) && file.metadata().ok()?.is_file()).then_some(file)
    }

    /// Replaces the file in one step, and returns it.
    pub fn write(&self, bytes: &[u8]) -> Option<File> {
        let draft = format!("{FILE_NAME}.{}", gettid());
        let remove_draft = || unlinkat(&self.0, draft.as_str(), UnlinkatFlags::NoRemoveDir).ok();
        remove_draft();
        let flags = OFlag::O_RDWR | OFlag::O_CREAT | OFlag::O_EXCL | NO_SURPRISES;
        let private = Mode::S_IRUSR | Mode::S_IWUSR;
        let mut file = File::from(openat(&self.0, draft.as_str(), flags, private).ok()?);
        if file.write_all(bytes).is_ok()
            && renameat(&self.0, draft.as_str(), &self.0, FILE_NAME).is_ok()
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
