//! The records of `perf_event_open(2)`, decoded in place, and their order across rings.

mod duplicates;
pub mod futex;
pub mod heap;
pub mod order;
pub mod python;
mod sample;
mod sideband;
pub mod walked;

use operf_profile::{Pid, Tid, Timestamp};

pub use duplicates::Duplicates;
pub use sample::{FlatRun, Hit, Layout, Mode, Registers, Sample};
pub use sideband::{Access, FileKey, Mapped, Sideband, Switch, Throttle};

/// The bits of `sample_type`, in the order in which their fields appear.
#[allow(missing_docs)]
pub mod field {
    pub const IDENTIFIER: u64 = 1 << 16;
    pub const IP: u64 = 1 << 0;
    pub const TID: u64 = 1 << 1;
    pub const TIME: u64 = 1 << 2;
    pub const ADDR: u64 = 1 << 3;
    pub const ID: u64 = 1 << 6;
    pub const STREAM_ID: u64 = 1 << 9;
    pub const CPU: u64 = 1 << 7;
    pub const PERIOD: u64 = 1 << 8;
    pub const READ: u64 = 1 << 4;
    pub const CALLCHAIN: u64 = 1 << 5;
    pub const RAW: u64 = 1 << 10;
    pub const BRANCH_STACK: u64 = 1 << 11;
    pub const REGS_USER: u64 = 1 << 12;
    pub const STACK_USER: u64 = 1 << 13;
    /// The weight in either form, the data source, the transaction, the registers at the interrupt
    /// and the physical address. Only other tools ask for them.
    pub const UNREAD: u64 = 1 << 14 | 1 << 24 | 1 << 15 | 1 << 17 | 1 << 18 | 1 << 19;
    pub const CGROUP: u64 = 1 << 21;
}

/// The values of a header's `type`.
#[allow(missing_docs)]
pub mod kind {
    pub const MMAP: u32 = 1;
    pub const LOST: u32 = 2;
    pub const COMM: u32 = 3;
    pub const EXIT: u32 = 4;
    pub const THROTTLE: u32 = 5;
    pub const UNTHROTTLE: u32 = 6;
    pub const FORK: u32 = 7;
    pub const SAMPLE: u32 = 9;
    pub const MMAP2: u32 = 10;
    pub const LOST_SAMPLES: u32 = 13;
    pub const SWITCH: u32 = 14;
    pub const SWITCH_CPU_WIDE: u32 = 15;
    pub const CGROUP: u32 = 19;
}

/// How much of a copied stack a walk usually reads, and so is worth prefetching.
pub const USUAL_STACK_BYTES: usize = 3 << 10;

/// A 64-bit word as it lies in a record, which a file may not align.
pub type Word = [u8; 8];

/// A cursor over the fields of a record, which are in the machine's byte order.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*bytes)
    }

    #[inline]
    fn word(&mut self) -> Option<u64> {
        self.array().map(u64::from_ne_bytes)
    }

    #[inline]
    fn half(&mut self) -> Option<u32> {
        self.array().map(u32::from_ne_bytes)
    }

    #[inline]
    fn pid(&mut self) -> Option<Pid> {
        self.half().map(Pid)
    }

    #[inline]
    fn tid(&mut self) -> Option<Tid> {
        self.half().map(Tid)
    }

    #[inline]
    fn bytes(&mut self, count: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(count).ok()?)
    }

    #[inline]
    fn words(&mut self, count: u64) -> Option<&'a [Word]> {
        Some(self.bytes(count.checked_mul(8)?)?.as_chunks().0)
    }

    fn string(&self) -> Option<&'a [u8]> {
        std::ffi::CStr::from_bytes_until_nul(self.0).ok().map(|text| text.to_bytes())
    }

    /// A record's type and its `misc` bits.
    #[inline]
    fn header(&mut self) -> Option<(u32, u16)> {
        let kind = self.half()?;
        let misc = u16::from_ne_bytes(self.array()?);
        let _size = self.array::<2>()?;
        Some((kind, misc))
    }
}

/// The size of the record that `bytes` start with, which they may hold only in part.
#[inline]
pub fn size_of_first(bytes: &[u8]) -> Option<usize> {
    let header @ &[.., low, high] = bytes.first_chunk::<8>()?;
    Some(usize::from(u16::from_ne_bytes([low, high]))).filter(|&size| size >= header.len())
}

/// The type of a record.
#[inline]
pub fn kind_of(record: &[u8]) -> Option<u32> {
    Reader(record).half()
}

/// The fields that all of our own events ask for. They put a record's time and id at fixed places.
pub const COMMON_FIELDS: u64 = field::IDENTIFIER | field::IP | field::TID | field::TIME;

/// The event id and the time of a record from an event with [`COMMON_FIELDS`] and no other id field.
#[inline]
pub fn id_and_time(record: &[u8]) -> Option<(u64, Timestamp)> {
    let (id, time) = match (kind_of(record)?, record.as_chunks::<8>().0) {
        (kind::SAMPLE, [_header, id, _ip, _thread, time, ..]) => (id, time),
        (_, [_header, .., time, id]) => (id, time),
        _ => return None,
    };
    Some((u64::from_ne_bytes(*id), Timestamp(u64::from_ne_bytes(*time))))
}
