//! The messages of the preloaded library, as `crates/heap/preload/channel.h` has them.

use std::ops::Range;

use operf_profile::{Address, Pid, Tid, Timestamp};

use crate::{Reader, Word};

/// The size in words of a message without its stack. The stack is padded to a multiple of this.
pub const MESSAGE_WORDS: usize = 8;

// The values of `enum kind`.
const HELLO: u16 = 1;
const ALLOCATED: u16 = 2;
const FREED: u16 = 3;

/// What has happened to a process's heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapEvent {
    /// The process has started a program whose allocations will be reported.
    Hello,
    /// The allocation that the thread's last sample announced has got this address.
    Allocated(Address),
    /// That allocation's release will not be reported, as there was no room to remember its
    /// address.
    Unfollowed,
    /// A sampled block is about to be freed.
    Freed(Address),
}

/// One message.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Message<'a> {
    pub event: HeapEvent,
    pub pid: Pid,
    pub tid: Tid,
    pub time: Timestamp,
    /// The size of the block. This and the fields below are set only for an allocation.
    pub size: u64,
    /// Whether the thread waits until we have dealt with the message.
    pub is_waiting: bool,
    /// The frame pointer, the stack pointer and the program counter.
    pub registers: &'a [Word; 3],
    pub stack: &'a [u8],
}

impl<'a> Message<'a> {
    /// The message at the start of `words`, and how many of them it takes.
    fn parse(words: &'a [Word]) -> Option<(Self, usize)> {
        let mut reader = Reader(words.as_flattened());
        let kind = u16::from_ne_bytes(reader.array()?);
        let is_waiting = reader.array()? != [0; 2];
        let stack_bytes = reader.half()? as usize;
        let pid = reader.pid()?;
        let tid = reader.tid()?;
        let time = Timestamp(reader.word()?);
        let address = Address(reader.word()?);
        let size = reader.word()?;
        let registers = reader.words(3)?.first_chunk()?;
        let padded_bytes = stack_bytes.checked_next_multiple_of(8 * MESSAGE_WORDS)?;
        let stack = &reader.bytes(padded_bytes as u64)?[..stack_bytes];
        let event = match kind {
            HELLO => HeapEvent::Hello,
            ALLOCATED => HeapEvent::Allocated(address),
            FREED => HeapEvent::Freed(address),
            _ => return None,
        };
        let message = Self { event, pid, tid, time, size, is_waiting, registers, stack };
        Some((message, MESSAGE_WORDS + padded_bytes / 8))
    }
}

/// The messages that wait for their turn among the kernel's records.
///
/// As in [`order`](crate::order), what a message depends on was published before it. So the
/// messages that came before our look at the rings are *due*. A later one goes out only ahead of a
/// later record.
#[derive(Debug, Default)]
pub struct Inbox {
    words: Vec<Word>,
    /// Each message's time and range in `words`, the latest first.
    waiting: Vec<(Timestamp, Range<usize>)>,
    /// The time of the latest message that is due.
    due: Option<Timestamp>,
    /// How often a lane has held something that is no message.
    pub damaged: u64,
}

impl Inbox {
    /// Adds what has been copied out of one lane.
    pub fn add(&mut self, words: impl Iterator<Item = Word>) {
        let mut start = self.words.len();
        self.words.extend(words);
        while let Some((message, length)) = Message::parse(&self.words[start..]) {
            self.waiting.push((message.time, start..start + length));
            start += length;
        }
        self.damaged += u64::from(start < self.words.len());
        self.waiting.sort_by_key(|(time, range)| std::cmp::Reverse((*time, range.start)));
    }

    /// Makes all the messages so far due.
    pub fn mark_due(&mut self) {
        self.due = self.waiting.first().map(|&(time, _)| time);
    }

    /// The earliest message, if it is no later than `time`.
    #[inline]
    pub fn next_until(&mut self, time: Timestamp) -> Option<Message<'_>> {
        let (_, range) = self.waiting.pop_if(|(own, _)| *own <= time)?;
        Message::parse(&self.words[range]).map(|(message, _)| message)
    }

    /// The earliest message, if it is due.
    pub fn next_due(&mut self) -> Option<Message<'_>> {
        self.next_until(self.due?)
    }

    /// Frees the room of the messages that have gone out.
    pub fn tidy(&mut self) {
        let first = self.waiting.iter().map(|(_, range)| range.start).min();
        let freed = first.unwrap_or(self.words.len());
        self.words.drain(..freed);
        for (_, range) in &mut self.waiting {
            *range = range.start - freed..range.end - freed;
        }
    }
}
