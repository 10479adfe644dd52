//! Puts records in order of time.
//!
//! perf drains each CPU's ring buffer in turn, and marks the end of each such *round*. A record can
//! be older than some in the round before its own, but not than any from two rounds before. So when
//! a round ends, all records up to the latest time of the previous round are due.

use std::ops::Range;

use operf_profile::Timestamp;

use crate::Problem;

/// The bytes of records that may wait. Beyond this, the older half is taken to be in order.
const LIMIT: usize = 96 << 20;

/// A record that waits, and where it lies in [`Queue::bytes`].
#[derive(Clone, Copy)]
struct QueuedRecord {
    time: Timestamp,
    start: u32,
    length: u32,
}

impl QueuedRecord {
    fn range(&self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

#[derive(Default)]
pub struct Queue {
    entries: Vec<QueuedRecord>,
    bytes: Vec<u8>,
    latest: Timestamp,
    latest_of_last_round: Timestamp,
}

impl Queue {
    pub fn push(&mut self, time: Timestamp, record: &[u8]) {
        self.entries.push(QueuedRecord {
            time,
            start: self.bytes.len() as u32,
            length: record.len() as u32,
        });
        self.bytes.extend_from_slice(record);
        self.latest = self.latest.max(time);
    }

    /// Ends a round, and returns the time up to which records are due.
    pub fn end_round(&mut self) -> Timestamp {
        std::mem::replace(&mut self.latest_of_last_round, self.latest)
    }

    /// If too much is waiting, returns the time up to which records must be taken.
    pub fn overflow(&mut self) -> Option<Timestamp> {
        if self.bytes.len() + size_of_val(&self.entries[..]) < LIMIT {
            return None;
        }
        self.entries.sort_by_key(|entry| entry.time);
        Some(self.entries[self.entries.len() / 2].time)
    }

    /// Takes the records up to `time`, in order.
    pub fn take_until(
        &mut self,
        time: Timestamp,
        mut visit: impl FnMut(&[u8]) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.entries.sort_by_key(|entry| entry.time);
        let due = self.entries.partition_point(|entry| entry.time <= time);
        for entry in self.entries.drain(..due) {
            visit(&self.bytes[entry.range()])?;
        }
        self.compact();
        Ok(())
    }

    /// Moves the records that are left to the front of the buffer.
    fn compact(&mut self) {
        self.entries.sort_by_key(|entry| entry.start);
        let mut end = 0;
        for entry in &mut self.entries {
            self.bytes.copy_within(entry.range(), end as usize);
            entry.start = end;
            end += entry.length;
        }
        self.bytes.truncate(end as usize);
    }
}
