//! Reads the records of many rings in place, in the order of their times.
//!
//! A sample can depend on a record in another ring, such as the mapping that it falls in. The kernel
//! publishes that record before the sample can happen, but we cannot look at all rings at one
//! instant. So the caller looks twice. What it saw the first time is *due*; anything that a due record
//! depends on was published by then, and is there the second time. We stop when nothing is due.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use crate::wire;

const HEADER_SIZE: usize = 8;

/// The unread bytes of one ring.
#[derive(Debug)]
pub struct Window<'a> {
    first: &'a [u8],
    /// What wrapped round to the ring's start.
    second: &'a [u8],
    due: usize,
    consumed: usize,
}

impl<'a> Window<'a> {
    /// A window on the two parts of a ring, of which the first `due` bytes must be read.
    pub fn new((first, second): (&'a [u8], &'a [u8]), due: usize) -> Self {
        Self { first, second, due: due.min(first.len() + second.len()), consumed: 0 }
    }

    /// How many bytes have been read, and can go back to the kernel.
    pub fn consumed(&self) -> usize {
        self.consumed
    }

    /// The next record. Only one that wraps is copied.
    #[inline]
    fn peek<'s>(&self, scratch: &'s mut Vec<u8>) -> Option<&'s [u8]>
    where
        'a: 's,
    {
        // Records are multiples of eight bytes, so the wrap never splits a header.
        let header = self.first.first_chunk::<HEADER_SIZE>()?;
        let size = usize::from(u16::from_ne_bytes([header[6], header[7]]));
        if size < HEADER_SIZE {
            return None;
        }
        if let Some(record) = self.first.get(..size) {
            return Some(record);
        }
        scratch.clear();
        scratch.extend_from_slice(self.first);
        scratch.extend_from_slice(self.second.get(..size - self.first.len())?);
        Some(scratch)
    }

    #[inline]
    fn advance(&mut self, size: usize) {
        self.consumed += size;
        match size.checked_sub(self.first.len()) {
            None => self.first = &self.first[size..],
            Some(beyond) => self.first = &std::mem::take(&mut self.second)[beyond..],
        }
    }

    /// Gives up on bytes that are no record, since there is no telling where the next one starts.
    fn discard(&mut self) {
        self.advance(self.first.len() + self.second.len());
    }

    fn has_due(&self) -> bool {
        self.consumed < self.due
    }
}

fn time_of(record: &[u8]) -> u64 {
    wire::id_and_time(record).map_or(0, |(_, time)| time)
}

/// Calls `visit` with a window's index, one of its records, and whether that was its last.
///
/// The events must have [`wire::COMMON_FIELDS`]. Of equal times, the lower window goes first.
pub fn merge(windows: &mut [Window<'_>], mut visit: impl FnMut(usize, &[u8], bool)) {
    let mut scratch = Vec::new();
    let mut heads = BinaryHeap::new();
    for (index, window) in windows.iter_mut().enumerate() {
        match window.peek(&mut scratch) {
            Some(record) => heads.push(Reverse((time_of(record), index))),
            None => window.discard(),
        }
    }
    let mut windows_due = windows.iter().filter(|window| window.has_due()).count();
    while windows_due > 0
        && let Some(mut earliest) = heads.peek_mut()
    {
        let Reverse((_, index)) = *earliest;
        let window = &mut windows[index];
        let was_due = window.has_due();
        if let Some(record) = window.peek(&mut scratch) {
            window.advance(record.len());
            visit(index, record, window.first.is_empty());
        }
        if let Some(next) = window.peek(&mut scratch) {
            earliest.0.0 = time_of(next);
        } else {
            window.discard();
            PeekMut::pop(earliest);
        }
        windows_due -= usize::from(was_due && !window.has_due());
    }
}
