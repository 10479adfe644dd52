//! Reads files that others control, and may change or replace at any moment.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use nix::libc;

/// Where `path` leads if `root` is taken for `/`. Links and `..` can still lead out of it.
pub fn under(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

/// A path that leads to what is open as `file`, whatever has become of its name.
pub fn descriptor_path(file: &impl AsRawFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Opens a regular file for reading. A FIFO or device is refused without being opened.
pub fn open_regular(path: &Path) -> io::Result<File> {
    // Opening a device can have effects. An O_PATH descriptor pins the file without opening it.
    let pinned = OpenOptions::new().read(true).custom_flags(libc::O_PATH).open(path)?;
    require_regular(&pinned)?;
    let open = |path: &Path| {
        OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY).open(path)
    };
    let file = match open(&descriptor_path(&pinned)) {
        // A chroot may have no /proc.
        Err(error) if error.kind() == io::ErrorKind::NotFound => open(path)?,
        other => other?,
    };
    require_regular(&file)?;
    Ok(file)
}

pub(crate) fn require_regular(file: &File) -> io::Result<()> {
    if file.metadata()?.is_file() {
        Ok(())
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"))
    }
}

/// Bytes that are read by position. A file is never mapped: truncating it would raise SIGBUS.
pub(crate) enum Content {
    /// The `size` bytes of a file from `start` on.
    File {
        file: File,
        start: u64,
        size: u64,
    },
    Memory(Vec<u8>),
}

impl Content {
    /// The most that is read, or decompressed, in one piece.
    pub const MAX_PIECE: u64 = 4 << 30;

    /// The length when it was opened.
    pub fn size(&self) -> u64 {
        match self {
            Self::File { size, .. } => *size,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    /// Reads exactly `len` bytes, or fails.
    pub fn read(&self, offset: u64, len: u64) -> Option<Vec<u8>> {
        let end = offset.checked_add(len)?;
        if end > self.size() || len > Self::MAX_PIECE {
            return None;
        }
        let len = usize::try_from(len).ok()?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(len).ok()?;
        bytes.resize(len, 0);
        self.read_into(offset, &mut bytes).map(|()| bytes)
    }

    /// Fills `buffer`, or fails.
    pub fn read_into(&self, offset: u64, buffer: &mut [u8]) -> Option<()> {
        let end = offset.checked_add(buffer.len() as u64).filter(|&end| end <= self.size())?;
        match self {
            Self::Memory(bytes) => buffer.copy_from_slice(&bytes[offset as usize..end as usize]),
            Self::File { file, start, .. } => file.read_exact_at(buffer, start + offset).ok()?,
        }
        Some(())
    }

    /// Reads a table of `len` bytes in pieces of whole rows, about 64 KB each. The pieces end where
    /// reading fails.
    pub fn rows(&self, offset: u64, len: u64, row_size: usize) -> impl Iterator<Item = Vec<u8>> {
        let row_size = row_size as u64;
        let len = if len > Self::MAX_PIECE { 0 } else { len - len % row_size };
        let step = (64 << 10) / row_size * row_size;
        (0..len)
            .step_by(step as usize)
            .map_while(move |done| self.read(offset.checked_add(done)?, step.min(len - done)))
    }
}

/// The bytes before the first NUL, if there is one.
pub(crate) fn until_nul(bytes: &[u8]) -> Option<&[u8]> {
    std::ffi::CStr::from_bytes_until_nul(bytes).ok().map(std::ffi::CStr::to_bytes)
}
