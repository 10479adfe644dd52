//! The constants of Sysprof's capture format. A capture is a header and then records, which Sysprof
//! calls frames.

pub const MAGIC: u32 = 0xfdca_975e;
pub const VERSION: u8 = 1;
pub const HEADER_SIZE: usize = 256;
pub const DATE_SIZE: usize = 64;
/// The size of the head of every frame: its length, CPU, process, time and kind.
pub const HEAD_SIZE: usize = 24;
pub const PATH_SIZE: usize = 256;

/// The kinds of frame that hold a profile.
pub mod kind {
    pub const SAMPLE: u8 = 2;
    pub const MAP: u8 = 3;
    pub const PROCESS: u8 = 4;
    pub const FORK: u8 = 5;
    pub const JIT_NAMES: u8 = 7;
    pub const FILE_CHUNK: u8 = 13;
}

/// In a stack, these markers say whether kernel or user addresses follow, as in perf's call chains.
pub const CONTEXT_KERNEL: u64 = -128_i64 as u64;
pub const CONTEXT_USER: u64 = -512_i64 as u64;
/// Every value from this one up is a marker, and no address.
pub const CONTEXT_LOWEST: u64 = -4095_i64 as u64;

/// The embedded file that names ranges of addresses, and the size of each of its records.
pub const SYMBOLS_FILE: &[u8] = b"__symbols__";
pub const SYMBOL_SIZE: usize = 32;
