//! A perf map or jitdump, read once as it grows, and again in parts when an owner is searched for.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::io;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use operf_profile::{Address, RuntimeTime, Timestamp};
use operf_symbols::{BlockIndex, JitEntry, JitReader};

use super::budget::{Charge, Pool};
use crate::code::JitFunction;

/// The most bytes of a file that are decoded at once.
pub const CHUNK_BYTES: u64 = 16 << 10;

pub fn addresses_of(entry: &JitEntry) -> Range<Address> {
    Address(entry.start)..Address(entry.start + entry.size)
}

pub fn function_of(entry: &JitEntry) -> Arc<JitFunction> {
    Arc::new(JitFunction { start: Address(entry.start), size: entry.size, name: entry.name.into() })
}

/// Consecutive entries of a file. Their names share one buffer, as most are never needed.
#[derive(Default)]
pub struct Chunk {
    /// The entries with empty names, each with the range of its name in `names`.
    entries: Vec<(JitEntry<'static>, Range<usize>)>,
    names: Vec<u8>,
    times: Vec<Timestamp>,
}

impl Chunk {
    fn push(&mut self, JitEntry { offset, time, start, size, name }: JitEntry) {
        let name_range = self.names.len()..self.names.len() + name.len();
        self.names.extend_from_slice(name);
        self.entries.push((JitEntry { offset, time, start, size, name: &[] }, name_range));
    }

    pub fn get(&self, number: usize) -> Option<JitEntry<'_>> {
        let (entry, name_range) = self.entries.get(number)?;
        Some(JitEntry { name: &self.names[name_range.clone()], ..*entry })
    }

    pub fn iter(&self) -> impl Iterator<Item = JitEntry<'_>> {
        (0..).map_while(|number| self.get(number))
    }

    /// When an entry takes effect, once [`Self::date`] has decided that.
    pub fn time_of(&self, number: usize) -> Option<Timestamp> {
        self.times.get(number).copied()
    }

    /// Gives each entry its time on the records' clock, rising from `latest`, and returns the last.
    /// Threads can write a little out of order; the file's order is the surer one.
    pub fn date(
        &mut self,
        mut latest: Timestamp,
        mut convert: impl FnMut(RuntimeTime) -> Timestamp,
    ) -> Timestamp {
        self.times = Vec::with_capacity(self.entries.len());
        for (entry, _) in &self.entries {
            latest = latest.max(convert(entry.time));
            self.times.push(latest);
        }
        latest
    }

    pub fn footprint(&self) -> usize {
        self.entries.capacity() * size_of::<(JitEntry, Range<usize>)>()
            + self.names.capacity()
            + size_of_val(&*self.times)
    }
}

/// A point in a process's history: after the entries of a listing that begin before `offset`.
#[derive(Clone)]
pub struct Position {
    pub listing: Rc<Listing>,
    pub offset: u64,
}

/// The contents of a perf map or a jitdump. A file that is written anew gets a new listing.
pub struct Listing {
    reader: RefCell<Box<dyn JitReader>>,
    /// The history that this listing continues: that of the parent of a forked process, or the perf
    /// map that came before a jitdump.
    pub before: Option<Position>,
    addresses: RefCell<BlockIndex>,
    /// Whether other contents have taken its place in the file.
    is_overwritten: Cell<bool>,
    pool: Pool,
    charge: RefCell<Charge>,
}

impl Listing {
    pub fn new(reader: Box<dyn JitReader>, before: Option<Position>, pool: &Pool) -> Rc<Self> {
        Rc::new(Self {
            reader: RefCell::new(reader),
            before,
            addresses: RefCell::default(),
            is_overwritten: Cell::new(false),
            pool: pool.clone(),
            charge: RefCell::new(pool.charge(0)),
        })
    }

    pub fn reader(&self) -> RefMut<'_, Box<dyn JitReader>> {
        self.reader.borrow_mut()
    }

    /// An index of what has been read, with the range of addresses in each block of the file.
    pub fn addresses(&self) -> Ref<'_, BlockIndex> {
        self.addresses.borrow()
    }

    /// The size of the file now, unless it was written anew.
    pub fn look(&self) -> io::Result<Option<u64>> {
        let size = if self.is_overwritten.get() { None } else { self.reader().look()? };
        self.is_overwritten.set(size.is_none());
        Ok(size)
    }

    fn is_intact(&self) -> bool {
        let is_intact = !self.is_overwritten.get() && self.reader().is_intact().unwrap_or(false);
        self.is_overwritten.set(!is_intact);
        is_intact
    }

    /// Reads the next entries before the offset `end`, about `quota` bytes of them. Returns `None`
    /// if the file has been overwritten.
    pub fn read(&self, end: u64, quota: u64) -> io::Result<Option<Chunk>> {
        let mut chunk = Chunk::default();
        let first = self.reader().offset();
        let outcome = self.reader().read(end, quota, &mut |entry| chunk.push(entry));
        let mut addresses = self.addresses.borrow_mut();
        if !self.is_intact() {
            // The lost entries may have covered any address.
            addresses.add(first, 0..=u64::MAX);
            return Ok(None);
        }
        outcome?;
        for entry in chunk.iter() {
            addresses.add(entry.offset, entry.start..=entry.start + (entry.size - 1));
        }
        self.fit_indexes(&mut addresses);
        Ok(Some(chunk))
    }

    /// Makes our index and the reader's coarser until their pool has room, or neither can shrink.
    fn fit_indexes(&self, addresses: &mut BlockIndex) {
        let mut reader = self.reader();
        loop {
            let of_reader = reader.index().map_or(0, |index| index.footprint());
            self.charge.borrow_mut().set(addresses.footprint() + of_reader);
            if !self.pool.is_overdrawn() {
                return;
            }
            let ours_shrank = addresses.coarsen();
            let readers_shrank = reader.index().is_some_and(BlockIndex::coarsen);
            if !ours_shrank && !readers_shrank {
                return;
            }
        }
    }

    /// Reads about `quota` bytes at the start of `offsets` again. Returns the entries and the
    /// offset of the rest, or `None` if the file is overwritten or unreadable.
    pub fn read_again(&self, offsets: Range<u64>, quota: u64) -> Option<(Chunk, u64)> {
        if self.is_overwritten.get() {
            return None;
        }
        let mut chunk = Chunk::default();
        let first = offsets.start;
        if first >= self.reader().offset() {
            return Some((chunk, offsets.end));
        }
        let next = self.reader().read_again(offsets, quota, &mut |entry| chunk.push(entry)).ok()?;
        (self.is_intact() && next > first).then_some((chunk, next))
    }
}
