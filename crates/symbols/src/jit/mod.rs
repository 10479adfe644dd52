//! The files in which JIT compilers name the code that they make.
//!
//! Such a file can be of any size, so it is read in pieces, and any piece can be read again.

mod blocks;
mod jitdump;
mod perf_map;

pub use blocks::BlockIndex;
pub use jitdump::JitDumpReader;
pub use perf_map::PerfMapReader;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use operf_profile::RuntimeTime;

/// The longest line of a perf map, and the longest name in a jitdump.
const MAX_ENTRY: usize = 64 << 10;
/// How many bytes a [`Progress`] checks at each end of what was read.
const CHECKED_BYTES: usize = 4096;

/// Code that a runtime made or moved: a line of a perf map, or a record of a jitdump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JitEntry<'a> {
    /// Where its line or record begins in the file.
    pub offset: u64,
    /// When the code was made or moved. A perf map does not say.
    pub time: RuntimeTime,
    /// The address of its first byte in the process.
    pub start: u64,
    /// Its length in bytes; never 0, and never past the last address.
    pub size: u64,
    /// Its name, as the runtime wrote it.
    pub name: &'a [u8],
}

/// Follows a perf map or a jitdump as it grows.
///
/// A reading stops at the first whole entry after about `effort` bytes.
pub trait JitReader {
    /// Returns the size of the file now. `None` means that it was rewritten, and needs a new
    /// reader.
    fn look(&mut self) -> io::Result<Option<u64>>;

    /// Whether the file still holds what it did. Ask after a reading, before trusting its entries.
    fn is_intact(&self) -> io::Result<bool>;

    /// How far the file has been read.
    fn offset(&self) -> u64;

    /// Visits the next entries that are whole before `end`. A half-written one waits.
    ///
    /// Damage is an error only once the entries before it have been visited by an earlier call.
    fn read(&mut self, end: u64, effort: u64, visit: &mut dyn FnMut(JitEntry)) -> io::Result<()>;

    /// Visits again the entries that begin at these offsets, and returns where to continue.
    /// The range starts at an entry, or where an earlier call stopped.
    fn read_again(
        &self,
        offsets: Range<u64>,
        effort: u64,
        visit: &mut dyn FnMut(JitEntry),
    ) -> io::Result<u64>;

    /// When the file was begun, if what has been read of it says so.
    fn created(&self) -> RuntimeTime {
        RuntimeTime::Unknown
    }

    /// Says that the writer has gone, so that a last line needs no line end.
    fn expect_no_more(&mut self) {}

    /// How many lines so far were neither entries nor blank.
    fn junk_lines(&self) -> u64 {
        0
    }

    /// The reader's own index, if it has one. Making it coarser saves memory and costs time.
    fn index(&mut self) -> Option<&mut BlockIndex> {
        None
    }
}

/// Reads a file at a position of its own, as finding a name interrupts the reading of a jitdump.
struct FileRange<'a> {
    file: &'a File,
    offsets: Range<u64>,
}

impl<'a> FileRange<'a> {
    /// `expected` is about how many bytes will be wanted.
    fn buffered(file: &'a File, offsets: Range<u64>, expected: u64) -> BufReader<Self> {
        let capacity = expected.min(offsets.end.saturating_sub(offsets.start)).clamp(256, 16 << 10);
        BufReader::with_capacity(capacity as usize, Self { file, offsets })
    }
}

impl Read for FileRange<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.offsets.end.saturating_sub(self.offsets.start);
        let wanted = left.min(buffer.len() as u64) as usize;
        let len = self.file.read_at(&mut buffer[..wanted], self.offsets.start)?;
        self.offsets.start += len as u64;
        Ok(len)
    }
}

impl Seek for FileRange<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(distance) = to else { return Err(io::ErrorKind::Unsupported.into()) };
        self.offsets.start = self.offsets.start.saturating_add_signed(distance);
        Ok(self.offsets.start)
    }
}

/// How far a growing file has been read. A checksum of the first and last of those bytes shows
/// whether it has been rewritten since.
#[derive(Default)]
struct Progress {
    offset: u64,
    checksum: u32,
}

impl Progress {
    fn at(file: &File, offset: u64) -> io::Result<Self> {
        let mut window = [0; CHECKED_BYTES];
        let window = &mut window[..offset.min(CHECKED_BYTES as u64) as usize];
        let mut hasher = crc32fast::Hasher::new();
        for start in [0, offset - window.len() as u64] {
            let len = file.read_at(window, start)?;
            hasher.update(&window[..len]);
        }
        Ok(Self { offset, checksum: hasher.finalize() })
    }

    /// Whether the file still begins with what was read.
    fn holds(&self, file: &File, size: u64) -> io::Result<bool> {
        Ok(size >= self.offset && Self::at(file, self.offset)?.checksum == self.checksum)
    }
}

fn invalid(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason)
}
