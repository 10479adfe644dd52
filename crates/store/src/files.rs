//! Small operations on files that both the readers and the writers need.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

/// Opens a regular file, and returns it with its length. Anything else is refused without
/// blocking, whereas opening a FIFO in the usual way would wait for a writer.
pub fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    let file = File::options().read(true).custom_flags(nix::libc::O_NONBLOCK).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok((file, metadata.len()))
}

/// Whether an open file no longer has a name in any folder.
pub fn is_removed(file: &File) -> bool {
    !file.metadata().is_ok_and(|file| file.nlink() > 0)
}

/// Appends all of `source` from `offset` on.
pub fn copy_from(mut source: &File, offset: u64, destination: &mut File) -> io::Result<()> {
    source.seek(SeekFrom::Start(offset))?;
    io::copy(&mut source, destination).map(drop)
}

/// Writes what is left of `bytes`, and counts it in `written` even if that fails halfway.
pub fn write_rest(file: &mut File, bytes: &[u8], written: &mut usize) -> io::Result<()> {
    while *written < bytes.len() {
        match file.write(&bytes[*written..]) {
            Ok(0) => return Err(io::ErrorKind::StorageFull.into()),
            Ok(count) => *written += count,
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
    Ok(())
}
