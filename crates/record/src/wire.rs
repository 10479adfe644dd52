//! The records of `perf_event_open(2)`, decoded in place.

use operf_profile::Marker;

use crate::FileKey;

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
}

/// The values of a header's `type`.
#[allow(missing_docs)]
pub mod kind {
    pub const MMAP: u32 = 1;
    pub const LOST: u32 = 2;
    pub const COMM: u32 = 3;
    pub const EXIT: u32 = 4;
    pub const THROTTLE: u32 = 5;
    pub const FORK: u32 = 7;
    pub const SAMPLE: u32 = 9;
    pub const MMAP2: u32 = 10;
    pub const LOST_SAMPLES: u32 = 13;
    pub const SWITCH: u32 = 14;
    pub const SWITCH_CPU_WIDE: u32 = 15;
}

const MISC_MODE: u16 = 7;
const MODE_KERNEL: u16 = 1;
const MODE_USER: u16 = 2;
/// One bit with a meaning per type: an exec's new name, or a mapping that is not executable.
const MISC_EXEC_OR_DATA: u16 = 1 << 13;
const MISC_BUILD_ID: u16 = 1 << 14;
const MISC_SWITCH_OUT: u16 = 1 << 13;
const MISC_PREEMPTED: u16 = 1 << 14;
const CONTEXT_KERNEL: u64 = -128_i64 as u64;
const CONTEXT_USER: u64 = -512_i64 as u64;
const CONTEXT_LOWEST: u64 = -4095_i64 as u64;

/// A 64-bit word as it lies in a record, which a file may not align.
pub type Word = [u8; 8];

/// The settings of an event that decide what its samples hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// `sample_type`.
    pub fields: u64,
    /// `sample_regs_user`.
    pub user_registers: u64,
    /// `read_format`.
    pub read_format: u64,
    /// `branch_sample_type`.
    pub branch_type: u64,
    /// The weight of a sample that states no period.
    pub period: u64,
}

/// What the processor was running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The process's own code.
    #[default]
    User,
    /// The kernel.
    Kernel,
    /// A hypervisor or a guest, whose addresses mean nothing to us.
    Foreign,
}

/// A sample. Fields that its event did not ask for are zero or empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample<'a> {
    /// What was running.
    pub mode: Mode,
    /// The instruction.
    pub ip: u64,
    /// The process.
    pub pid: u32,
    /// The thread.
    pub tid: u32,
    /// When, in nanoseconds.
    pub time: u64,
    /// The CPU.
    pub cpu: u32,
    /// How many events it stands for.
    pub period: u64,
    /// The kernel's own frames, innermost first.
    pub kernel_chain: &'a [Word],
    /// What the kernel found along the process's frame pointers, innermost first.
    pub user_chain: &'a [Word],
    /// What a tracepoint recorded.
    pub raw: &'a [u8],
    /// The process's registers, unless it is a kernel thread.
    pub registers: Option<Registers<'a>>,
    /// A copy of the process's stack, from its stack pointer up.
    pub stack: &'a [u8],
}

/// The user-mode registers in a sample.
#[derive(Clone, Copy, Debug)]
pub struct Registers<'a> {
    /// Whether the process runs 32-bit code.
    pub is_32_bit: bool,
    /// Which registers there are, a bit for each of the kernel's numbers.
    pub mask: u64,
    /// Their values, in that order.
    pub values: &'a [Word],
}

/// A new executable mapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapped<'a> {
    /// The process.
    pub pid: u32,
    /// The thread that made it.
    pub tid: u32,
    /// Its first address.
    pub start: u64,
    /// Its length.
    pub length: u64,
    /// Where in the file it starts.
    pub offset: u64,
    /// Which file.
    pub file: FileKey,
    /// The file's path, or the kernel's name for memory without one.
    pub path: &'a [u8],
}

/// A record that is not a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Notice<'a> {
    Mapped(Mapped<'a>),
    /// A thread has a new name, perhaps because its process called exec.
    Named {
        pid: u32,
        tid: u32,
        name: &'a [u8],
        is_exec: bool,
    },
    /// A thread or a process has been made.
    Forked {
        pid: u32,
        tid: u32,
        parent_pid: u32,
        parent_tid: u32,
    },
    Exited {
        pid: u32,
        tid: u32,
    },
    /// Records found no room in this ring.
    Lost(u64),
    /// The hardware dropped samples.
    Dropped(u64),
    /// The kernel has paused the event for firing too often.
    Throttled,
}

/// A thread has left a CPU, or got one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    /// The process.
    pub pid: u32,
    /// The thread.
    pub tid: u32,
    /// Why it left; `None` if it is back.
    pub absence: Option<Marker>,
}

impl Switch {
    /// Decodes a record of an event with [`COMMON_FIELDS`], if it is of this kind.
    pub fn parse(record: &[u8]) -> Option<Self> {
        let (kind::SWITCH | kind::SWITCH_CPU_WIDE, misc) = Reader(record).header()? else {
            return None;
        };
        let [_header, .., thread, _time, _id] = record.as_chunks::<8>().0 else { return None };
        let mut thread = Reader(thread);
        let why = if misc & MISC_PREEMPTED == 0 { Marker::Blocked } else { Marker::WaitingForCpu };
        Some(Self {
            pid: thread.half()?,
            tid: thread.half()?,
            absence: (misc & MISC_SWITCH_OUT != 0).then_some(why),
        })
    }
}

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
        let (kind, misc) = (self.half()?, u16::from_ne_bytes(self.array()?));
        self.array::<2>()?;
        Some((kind, misc))
    }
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
pub fn id_and_time(record: &[u8]) -> Option<(u64, u64)> {
    let (id, time) = match (kind_of(record)?, record.as_chunks::<8>().0) {
        (kind::SAMPLE, [_header, id, _ip, _thread, time, ..]) => (id, time),
        (_, [_header, .., time, id]) => (id, time),
        _ => return None,
    };
    Some((u64::from_ne_bytes(*id), u64::from_ne_bytes(*time)))
}

impl Layout {
    /// Decodes a whole sample record; `None` if it is shorter than its fields.
    pub fn sample<'a>(&self, record: &'a [u8]) -> Option<Sample<'a>> {
        let mut sample = Sample::default();
        self.fill(&mut sample, record).map(|()| sample)
    }

    /// Decodes into a blank sample. Moving one costs as much as decoding it.
    #[inline]
    pub(crate) fn fill<'a>(&self, sample: &mut Sample<'a>, record: &'a [u8]) -> Option<()> {
        let has = |field: u64| self.fields & field != 0;
        let mut reader = Reader(record);
        sample.mode = match reader.header()?.1 & MISC_MODE {
            MODE_USER => Mode::User,
            MODE_KERNEL => Mode::Kernel,
            _ => Mode::Foreign,
        };
        sample.period = self.period;
        if has(field::IDENTIFIER) {
            reader.word()?;
        }
        if has(field::IP) {
            sample.ip = reader.word()?;
        }
        if has(field::TID) {
            (sample.pid, sample.tid) = (reader.half()?, reader.half()?);
        }
        if has(field::TIME) {
            sample.time = reader.word()?;
        }
        if self.fields & !COMMON_FIELDS != 0 {
            self.read_further_fields(reader, sample)?;
        }
        Some(())
    }

    fn read_further_fields<'a>(
        &self,
        mut reader: Reader<'a>,
        sample: &mut Sample<'a>,
    ) -> Option<()> {
        let has = |field: u64| self.fields & field != 0;
        reader.words(
            (self.fields & (field::ADDR | field::ID | field::STREAM_ID)).count_ones().into(),
        )?;
        if has(field::CPU) {
            (sample.cpu, _) = (reader.half()?, reader.half()?);
        }
        if has(field::PERIOD) {
            sample.period = reader.word()?;
        }
        if has(field::READ) {
            self.skip_counter_values(&mut reader)?;
        }
        if has(field::CALLCHAIN) {
            let length = reader.word()?;
            let chain = reader.words(length)?;
            (sample.kernel_chain, sample.user_chain) =
                (section(chain, CONTEXT_KERNEL), section(chain, CONTEXT_USER));
        }
        if has(field::RAW) {
            let size = reader.half()?;
            sample.raw = reader.bytes(size.into())?;
        }
        if has(field::BRANCH_STACK) {
            let (has_index, has_counters) =
                (self.branch_type >> 17 & 1, self.branch_type >> 19 & 1);
            let branches = reader.word()?;
            reader.words(branches.checked_mul(3 + has_counters)?.checked_add(has_index)?)?;
        }
        if has(field::REGS_USER)
            && let abi @ 1.. = reader.word()?
        {
            let values = reader.words(self.user_registers.count_ones().into())?;
            sample.registers =
                Some(Registers { is_32_bit: abi == 1, mask: self.user_registers, values });
        }
        if has(field::STACK_USER)
            && let room @ 1.. = reader.word()?
        {
            let stack = reader.bytes(room)?;
            sample.stack = stack.get(..usize::try_from(reader.word()?).ok()?)?;
        }
        Some(())
    }

    fn skip_counter_values(&self, reader: &mut Reader<'_>) -> Option<()> {
        let bit = |number: u32| self.read_format >> number & 1;
        let (times, words_per_counter) = (bit(0) + bit(1), 1 + bit(2) + bit(4));
        let counters = if bit(3) == 1 { reader.word()? } else { 1 };
        reader.words(counters.checked_mul(words_per_counter)?.checked_add(times)?).map(drop)
    }
}

/// The addresses between a context marker and the next one.
fn section(chain: &[Word], context: u64) -> &[Word] {
    let Some(marker) = chain.iter().position(|word| *word == context.to_ne_bytes()) else {
        return &[];
    };
    let addresses = &chain[marker + 1..];
    let length = addresses.iter().position(|word| u64::from_ne_bytes(*word) >= CONTEXT_LOWEST);
    &addresses[..length.unwrap_or(addresses.len())]
}

impl<'a> Notice<'a> {
    /// Decodes a whole record; `None` if it is malformed or of no use to a profile.
    pub fn parse(record: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(record);
        let (kind, misc) = reader.header()?;
        Some(match kind {
            kind::MMAP | kind::MMAP2 if misc & MISC_EXEC_OR_DATA == 0 => {
                let (pid, tid) = (reader.half()?, reader.half()?);
                let (start, length, offset) = (reader.word()?, reader.word()?, reader.word()?);
                let file = if kind == kind::MMAP {
                    FileKey::Unknown
                } else {
                    file_key(&mut reader, misc)?
                };
                Self::Mapped(Mapped {
                    pid,
                    tid,
                    start,
                    length,
                    offset,
                    file,
                    path: reader.string()?,
                })
            }
            kind::COMM => {
                let (pid, tid) = (reader.half()?, reader.half()?);
                Self::Named {
                    pid,
                    tid,
                    name: reader.string()?,
                    is_exec: misc & MISC_EXEC_OR_DATA != 0,
                }
            }
            kind::FORK | kind::EXIT => {
                let (pid, parent_pid, tid, parent_tid) =
                    (reader.half()?, reader.half()?, reader.half()?, reader.half()?);
                if kind == kind::FORK {
                    Self::Forked { pid, tid, parent_pid, parent_tid }
                } else {
                    Self::Exited { pid, tid }
                }
            }
            kind::LOST => Self::Lost(reader.word().and_then(|_id| reader.word())?),
            kind::LOST_SAMPLES => Self::Dropped(reader.word()?),
            kind::THROTTLE => Self::Throttled,
            _ => return None,
        })
    }
}

fn file_key(reader: &mut Reader<'_>, misc: u16) -> Option<FileKey> {
    let key = if misc & MISC_BUILD_ID == 0 {
        let (device, inode, _generation) =
            ((reader.half()?, reader.half()?), reader.word()?, reader.word()?);
        FileKey::Inode { device, inode }
    } else {
        let [length, ..] = reader.array::<4>()?;
        FileKey::BuildId { bytes: reader.array()?, length: length.min(20) }
    };
    let _protection_and_flags = reader.word()?;
    Some(key)
}
