//! The files in which JIT compilers name the code that they make.

mod jitdump;
mod perf_map;

pub use jitdump::{JitDumpReader, JitLoad};
pub use perf_map::{JitSymbol, PerfMapReader, PerfMapUpdate};

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

/// The longest line of a perf map, and the longest name in a jitdump.
const MAX_ENTRY: usize = 64 << 10;

/// The most functions, and bytes of their names, that one reading returns.
const MAX_FUNCTIONS: usize = 4 << 20;
const MAX_NAMES: usize = 384 << 20;

/// Refuses a file that brings too much at once. Runtimes' files are read often, so it stays refused.
#[derive(Default)]
struct Allowance {
    functions: usize,
    names: usize,
}

impl Allowance {
    fn check(&self) -> io::Result<()> {
        if self.functions > MAX_FUNCTIONS || self.names > MAX_NAMES {
            return Err(invalid(&format!(
                "it is past the limit of {MAX_FUNCTIONS} new functions, or {} MiB of their names",
                MAX_NAMES >> 20
            )));
        }
        Ok(())
    }

    fn renew(&mut self) -> io::Result<()> {
        self.check().map(|()| *self = Self::default())
    }

    fn spend(&mut self, name: &[u8]) -> io::Result<()> {
        self.functions += 1;
        self.names += name.len();
        self.check()
    }
}

/// How far a growing file has been read, and enough of it to notice that it was written anew.
#[derive(Default)]
struct Progress {
    offset: u64,
    checksum: u32,
}

impl Progress {
    fn at(file: &File, offset: u64) -> io::Result<Self> {
        let mut window = [0; 4096];
        let window = &mut window[..offset.min(4096) as usize];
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
