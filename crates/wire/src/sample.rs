//! Samples, whose fields depend on their event.

use operf_profile::{Address, Pid, Tid, Timestamp};

use crate::futex::Futex;
use crate::walked::Walked;
use crate::{COMMON_FIELDS, Reader, Word, field};

const MISC_MODE: u16 = 7;
const MISC_EXACT_IP: u16 = 1 << 14;
const MODE_KERNEL: u16 = 1;
const MODE_USER: u16 = 2;
const MODE_GUEST_KERNEL: u16 = 4;
const MODE_GUEST_USER: u16 = 5;
const CONTEXT_KERNEL: u64 = -128_i64 as u64;
const CONTEXT_USER: u64 = -512_i64 as u64;
const CONTEXT_LOWEST: u64 = -4095_i64 as u64;
// The bits of `branch_sample_type` that add to a branch stack.
const BRANCH_HW_INDEX: u64 = 1 << 17;
const BRANCH_COUNTERS: u64 = 1 << 19;
// The bits of `read_format`.
const FORMAT_TIME_ENABLED: u64 = 1 << 0;
const FORMAT_TIME_RUNNING: u64 = 1 << 1;
const FORMAT_ID: u64 = 1 << 2;
const FORMAT_GROUP: u64 = 1 << 3;
const FORMAT_LOST: u64 = 1 << 4;
const REGS_ABI_32: u64 = 1;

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
    /// Whether the hardware follows `precise_ip`. At its lowest level, samples do not say so.
    pub is_precise: bool,
}

/// What the processor was running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The process's own code.
    #[default]
    User,
    /// The kernel.
    Kernel,
    /// The kernel, though the event excludes it: the interrupt came late. No record says this. A
    /// caller that knows the event sets it in place of [`Self::Kernel`].
    Skid,
    /// A virtual machine, whose addresses mean nothing to us.
    Guest,
    /// A hypervisor, or something that the kernel could not tell.
    Foreign,
}

/// A sample. Fields that its event did not ask for are zero or empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample<'a> {
    /// What was running.
    pub mode: Mode,
    /// The instruction.
    pub ip: Address,
    /// Whether the hardware noted that instruction, so that the interrupt came at a later one.
    pub is_precise: bool,
    /// The process.
    pub pid: Pid,
    /// The thread.
    pub tid: Tid,
    /// When the sample was taken.
    pub time: Timestamp,
    /// The CPU.
    pub cpu: u32,
    /// The id of the thread's cgroup.
    pub cgroup: u64,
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
    /// How long that copy could have been.
    pub stack_room: u64,
    /// Whether the thread stays where it is while we deal with the sample, so that its memory can
    /// be read.
    pub is_standing_still: bool,
    /// What the kernel found of the stack, if it walked that. The copy may then start further up.
    pub walked: Option<&'a Walked<'a>>,
}

impl Sample<'_> {
    /// The futex call or return that a BPF hook or a tracepoint has reported with this sample.
    pub fn futex(&self) -> Option<Futex> {
        match self.walked {
            Some(walked) => walked.futex,
            None => Futex::from_tracepoint(self.raw),
        }
    }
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

impl Registers<'_> {
    /// The register that the kernel numbers `number`, which is below 64.
    #[inline]
    pub fn get(&self, number: u8) -> Option<u64> {
        self.values.get(self.index_of(number)?).copied().map(u64::from_ne_bytes)
    }

    /// Copies the registers to `room`, and gives the register `number` a new value if it is among
    /// them.
    pub fn with<'r>(&self, number: u8, value: Word, room: &'r mut [Word; 64]) -> Registers<'r> {
        for (slot, own) in room.iter_mut().zip(self.values) {
            *slot = *own;
        }
        if let Some(index) = self.index_of(number) {
            room[index] = value;
        }
        let values = &room[..self.values.len().min(64)];
        Registers { is_32_bit: self.is_32_bit, mask: self.mask, values }
    }

    #[inline]
    fn index_of(&self, number: u8) -> Option<usize> {
        let index = (self.mask & !(u64::MAX << number)).count_ones() as usize;
        (self.mask >> number & 1 == 1).then_some(index)
    }
}

/// What differs between the samples of a [`FlatRun`].
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The instruction.
    pub ip: Address,
    /// When the sample was taken.
    pub time: Timestamp,
    /// How many events it stands for.
    pub period: u64,
}

/// Consecutive samples without stacks that have one event, thread and mode.
#[derive(Clone, Copy, Debug)]
pub struct FlatRun<'a> {
    records: &'a [u8],
    size: usize,
    limit: Timestamp,
    /// `None` if each sample states its own period.
    fixed_period: Option<u64>,
}

impl FlatRun<'_> {
    /// Decodes the samples, up to the first that differs or is not before the limit.
    #[inline]
    pub fn hits(self) -> impl Iterator<Item = Hit> {
        let mut origin = None;
        self.records.chunks_exact(self.size).map_while(move |record| {
            let [header, id, ip, thread, time, rest @ ..] = record.as_chunks::<8>().0 else {
                return None;
            };
            let [header, id, ip, thread, time] =
                [header, id, ip, thread, time].map(|word| u64::from_ne_bytes(*word));
            let period =
                self.fixed_period.or_else(|| rest.first().copied().map(u64::from_ne_bytes))?;
            let is_alike = *origin.get_or_insert((header, id, thread)) == (header, id, thread);
            let hit = Hit { ip: Address(ip), time: Timestamp(time), period };
            (is_alike && hit.time < self.limit).then_some(hit)
        })
    }
}

impl Layout {
    /// Decodes a whole sample record; `None` if it is shorter than its fields.
    pub fn sample<'a>(&self, record: &'a [u8]) -> Option<Sample<'a>> {
        let mut sample = Sample::default();
        self.fill(&mut sample, record).map(|()| sample)
    }

    /// Decodes into a blank sample, since to return one would cost as much as to decode it.
    #[inline]
    pub fn fill<'a>(&self, sample: &mut Sample<'a>, record: &'a [u8]) -> Option<()> {
        let has = |field: u64| self.fields & field != 0;
        let mut reader = Reader(record);
        let (_, misc) = reader.header()?;
        sample.is_precise = self.is_precise || misc & MISC_EXACT_IP != 0;
        sample.mode = match misc & MISC_MODE {
            MODE_USER => Mode::User,
            MODE_KERNEL => Mode::Kernel,
            MODE_GUEST_KERNEL | MODE_GUEST_USER => Mode::Guest,
            _ => Mode::Foreign,
        };
        sample.period = self.period;
        if has(field::IDENTIFIER) {
            reader.word()?;
        }
        if has(field::IP) {
            sample.ip = Address(reader.word()?);
        }
        if has(field::TID) {
            sample.pid = reader.pid()?;
            sample.tid = reader.tid()?;
        }
        if has(field::TIME) {
            sample.time = Timestamp(reader.word()?);
        }
        if self.fields & !COMMON_FIELDS != 0 {
            self.read_further_fields(reader, sample)?;
        }
        Some(())
    }

    /// Whether samples have just the [`COMMON_FIELDS`], and perhaps a period.
    pub fn is_flat(&self) -> bool {
        self.fields & !field::PERIOD == COMMON_FIELDS
    }

    /// The run that `records` start with, whose samples have `size` bytes each and are before
    /// `limit`.
    #[inline]
    pub fn flat_run<'a>(&self, records: &'a [u8], size: usize, limit: Timestamp) -> FlatRun<'a> {
        let fixed_period = (self.fields & field::PERIOD == 0).then_some(self.period);
        FlatRun { records, size, limit, fixed_period }
    }

    fn read_further_fields<'a>(
        &self,
        mut reader: Reader<'a>,
        sample: &mut Sample<'a>,
    ) -> Option<()> {
        let has = |field: u64| self.fields & field != 0;
        let skipped = self.fields & (field::ADDR | field::ID | field::STREAM_ID);
        reader.words(skipped.count_ones().into())?;
        if has(field::CPU) {
            sample.cpu = reader.half()?;
            let _reserved = reader.half()?;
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
            split_chain(chain, sample);
        }
        if has(field::RAW) {
            let size = reader.half()?;
            sample.raw = reader.bytes(size.into())?;
        }
        if has(field::BRANCH_STACK) {
            self.skip_branch_stack(&mut reader)?;
        }
        if has(field::REGS_USER)
            && let abi @ 1.. = reader.word()?
        {
            let values = reader.words(self.user_registers.count_ones().into())?;
            sample.registers = Some(Registers {
                is_32_bit: abi == REGS_ABI_32,
                mask: self.user_registers,
                values,
            });
        }
        if has(field::STACK_USER)
            && let room @ 1.. = reader.word()?
        {
            let stack = reader.bytes(room)?;
            sample.stack_room = room;
            sample.stack = stack.get(..usize::try_from(reader.word()?).ok()?)?;
        }
        if has(field::CGROUP) && !has(field::UNREAD) {
            sample.cgroup = reader.word()?;
        }
        Some(())
    }

    fn skip_branch_stack(&self, reader: &mut Reader<'_>) -> Option<()> {
        let word_if = |flag: u64| u64::from(self.branch_type & flag != 0);
        // A branch has its source, its target and its flags.
        let words_per_branch = 3 + word_if(BRANCH_COUNTERS);
        let branches = reader.word()?;
        reader
            .words(branches.checked_mul(words_per_branch)?.checked_add(word_if(BRANCH_HW_INDEX))?)
            .map(drop)
    }

    fn skip_counter_values(&self, reader: &mut Reader<'_>) -> Option<()> {
        let word_if = |flag: u64| u64::from(self.read_format & flag != 0);
        let times = word_if(FORMAT_TIME_ENABLED) + word_if(FORMAT_TIME_RUNNING);
        let words_per_counter = 1 + word_if(FORMAT_ID) + word_if(FORMAT_LOST);
        let counters = if self.read_format & FORMAT_GROUP != 0 { reader.word()? } else { 1 };
        reader.words(counters.checked_mul(words_per_counter)?.checked_add(times)?).map(drop)
    }
}

/// Splits a call chain into its kernel and user parts, each of which starts with a context marker.
fn split_chain<'a>(chain: &'a [Word], sample: &mut Sample<'a>) {
    let is_marker = |word: &Word| u64::from_ne_bytes(*word) >= CONTEXT_LOWEST;
    // Should a context come twice, the first holds.
    for section in chain.chunk_by(|_, next| !is_marker(next)).rev() {
        match u64::from_ne_bytes(section[0]) {
            CONTEXT_KERNEL => sample.kernel_chain = &section[1..],
            CONTEXT_USER => sample.user_chain = &section[1..],
            _ => {}
        }
    }
}
