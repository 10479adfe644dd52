//! The records of the program that walks stacks in the kernel, as `crates/walker/bpf/records.h` has them.
//!
//! Each record is the raw data of a perf sample. A stack that is too large for one starts in
//! earlier records, its *parts*.

use operf_profile::Address;

use crate::futex::Futex;
use crate::heap::HeapEvent;
use crate::python::{PYTHON_CODE, PYTHON_FRAMES, PythonRecords, PythonStack};
use crate::{Reader, Word};

const ADDRESS_BITS: u32 = 48;

// The values of `enum kind`, which explains them.
const BELL: u16 = 0;
const PART: u16 = 1;
const WHOLE: u16 = 2;
const COPIED_FROM_TOP: u16 = 3;
const COPIED_FROM_MISS: u16 = 4;
const WITHOUT_WALK: u16 = 5;
const ORDINARY: u16 = 6;
const HEAP_ALLOCATED: u16 = 9;
const HEAP_UNFOLLOWED: u16 = 10;
const HEAP_FREED: u16 = 11;
const HEAP_LOST: u16 = 12;

/// The frame at which the walk stopped, as the kernel's step cache had no compact step for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Miss {
    /// Where its function goes on.
    pub program_counter: Address,
    /// Its stack pointer.
    pub stack_pointer: Address,
    /// Its frame pointer, if the copy starts there.
    pub frame_pointer: Address,
    /// Whether it is not the innermost frame, and so stands at a return address.
    pub is_in_call: bool,
}

/// How a walk in the kernel ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// At the thread's entry, which has this stack pointer.
    Whole(Address),
    /// At a miss near the top of the stack. The sample has all the registers and a copy from the
    /// top, as ordinary ones do.
    CopiedFromTop(Miss),
    /// At a miss further on. The copy starts at that frame.
    CopiedFromMiss(Miss),
}

/// Why a record of the wall clock was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// The clock has fired.
    Running,
    /// The thread is leaving its CPU.
    Leaving,
    /// The thread is back from a wait that began with a `Leaving` record. This record has no stack.
    Back,
    /// The thread is back from a wait of a period or more, which had no `Leaving` record.
    BackFromLongWait,
    /// The thread is back from a short wait, which is the sample for other short waits too.
    BackFromShortWait,
    /// The thread is about to exit. The record has no stack.
    Exiting,
}

/// The two parts of a wait, or of a sum of waits.
#[derive(Clone, Copy, Debug, Default)]
pub struct WaitParts {
    /// The time until the wake-up.
    pub blocked_ns: u64,
    /// The time from the wake-up until the thread got a CPU.
    pub runnable_ns: u64,
}

/// What a record of the wall clock says of its thread's waits.
#[derive(Clone, Copy, Debug)]
pub struct Waits {
    /// Why the record was sent.
    pub occasion: Occasion,
    /// The thread's key in the kernel's table.
    pub task: u64,
    /// The sum of all the thread's short waits that had no `Leaving` record.
    pub skipped: WaitParts,
    /// The time that the record stands for, if the thread is back.
    pub wait: WaitParts,
}

impl Waits {
    /// Decodes the `waits` field of a header, which is blank unless the record is of the wall
    /// clock.
    #[inline]
    fn parse(words: &[Word; 6]) -> Option<Self> {
        let [occasion, task, skipped @ .., blocked_ns, runnable_ns] = words.map(u64::from_ne_bytes);
        let wait = WaitParts { blocked_ns, runnable_ns };
        let [blocked_ns, runnable_ns] = skipped;
        let skipped = WaitParts { blocked_ns, runnable_ns };
        let occasion = match occasion {
            1 => Occasion::Running,
            2 => Occasion::Leaving,
            3 => Occasion::Back,
            4 => Occasion::BackFromLongWait,
            5 => Occasion::BackFromShortWait,
            6 => Occasion::Exiting,
            _ => return None,
        };
        Some(Self { occasion, task, skipped, wait })
    }
}

/// What the kernel found of a user stack.
#[derive(Clone, Copy, Debug)]
pub struct Walked<'a> {
    /// The process's id in the outermost pid namespace, by which the kernel's tables go.
    pub kernel_pid: u32,
    /// The thread's id in that namespace.
    pub kernel_tid: u32,
    /// How many events the sample stands for, if the event has no fixed period.
    pub period: u64,
    /// The frames, innermost first, each a word for [`frame`]. With a copy from the top there are
    /// none, unless the walk is being checked.
    pub frames: &'a [Word],
    /// How the walk ended.
    pub ending: Ending,
    /// The copy of the stack.
    pub copy: &'a [u8],
    /// The most bytes that the copy could have had.
    pub copy_limit: u32,
    /// Whether the copy stops where the recorder has said that the stack ends.
    pub is_at_stack_end: bool,
    /// Set if the kernel follows the thread through the scheduler.
    pub waits: Option<Waits>,
    /// Set if a hook on futex calls has sent the sample.
    pub futex: Option<Futex>,
    /// Set if the kernel knows that the process runs Python.
    pub python: Option<PythonStack<'a>>,
}

/// Unpacks a frame: its program counter, and the number of the step that the kernel took from it.
#[inline]
pub fn frame(word: &Word) -> (u64, u16) {
    let word = u64::from_ne_bytes(*word);
    (word & !(u64::MAX << ADDRESS_BITS), (word >> ADDRESS_BITS) as u16)
}

/// What a record turned out to be.
#[derive(Debug)]
pub enum Piece<'a> {
    /// The end of a sample, with all that came before it.
    Sample(Walked<'a>),
    /// A sample from before the program was ready, with the kernel's own copy of the stack.
    Ordinary {
        /// How many events the sample stands for, if the event has no fixed period.
        period: u64,
    },
    /// An event from a uprobe on an allocator.
    Heap(HeapEvent),
    /// No sample, or not yet.
    Nothing,
}

/// Joins the parts of one CPU's samples, which follow each other in its ring.
#[derive(Debug, Default)]
pub struct Parts {
    payload: Vec<u8>,
    python: PythonRecords,
}

impl Parts {
    /// Takes the raw data of a record; `None` if it is damaged, or earlier parts are missing.
    #[inline]
    pub fn add<'a>(&'a mut self, raw: &'a [u8]) -> Option<Piece<'a>> {
        let mut reader = Reader(raw);
        let kind = u16::from_ne_bytes(reader.array()?);
        let [is_at_stack_end, has_python_frames] = reader.array()?.map(|flag| flag != 0);
        let kernel_pid = reader.half()?;
        match kind {
            BELL => return Some(Piece::Nothing),
            PYTHON_CODE | PYTHON_FRAMES => {
                return self.python.add(kind, raw).map(|()| Piece::Nothing);
            }
            HEAP_ALLOCATED => {
                return Some(Piece::Heap(HeapEvent::Allocated(Address(reader.word()?))));
            }
            HEAP_UNFOLLOWED => return Some(Piece::Heap(HeapEvent::Unfollowed)),
            HEAP_FREED => return Some(Piece::Heap(HeapEvent::Freed(Address(reader.word()?)))),
            HEAP_LOST => return None,
            _ => {}
        }
        let period = reader.word()?;
        if kind == ORDINARY {
            return Some(Piece::Ordinary { period });
        }
        let program_counter = Address(reader.word()?);
        let stack_pointer = Address(reader.word()?);
        let frame_pointer = Address(reader.word()?);
        let is_in_call = reader.half()? > 0;
        let frame_count = reader.half()?;
        let earlier = reader.half()?;
        let length = reader.half()?;
        let copy_limit = reader.half()?;
        let kernel_tid = reader.half()?;
        let occasion = reader.words(6)?.first_chunk()?;
        let mut payload = reader.bytes(length.into())?;
        if kind == PART || earlier > 0 {
            if earlier == 0 {
                self.payload.clear();
            }
            if self.payload.len() != earlier as usize {
                return None;
            }
            self.payload.extend_from_slice(payload);
            payload = &self.payload;
        }
        let miss = Miss { program_counter, stack_pointer, frame_pointer, is_in_call };
        let ending = match kind {
            PART => return Some(Piece::Nothing),
            WHOLE | WITHOUT_WALK => Ending::Whole(stack_pointer),
            COPIED_FROM_TOP => Ending::CopiedFromTop(miss),
            COPIED_FROM_MISS => Ending::CopiedFromMiss(miss),
            _ => return None,
        };
        let mut payload = Reader(payload);
        let frames = payload.words(frame_count.into())?;
        let copy = payload.0;
        Some(Piece::Sample(Walked {
            kernel_pid,
            kernel_tid,
            period,
            frames,
            ending,
            copy,
            copy_limit,
            is_at_stack_end,
            waits: Waits::parse(occasion),
            futex: Futex::parse(occasion),
            python: if has_python_frames { self.python.deliver() } else { None },
        }))
    }
}
