//! The entries of a process's jitdump, or else of its perf map, in order of time.
//!
//! New entries are read at once while the budget has room, since the file may be written anew.
//! The others stay in the file until the samples reach their time.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::rc::Rc;
use std::time::Duration;

use operf_profile::Timestamp;
use operf_symbols::{JitDumpReader, JitEntry, JitReader, PerfMapReader};
use operf_sys::clocks::{RuntimeClocks, Unconvertible};

use super::budget::{Charge, JitBudget};
use super::dating::Dating;
use super::listing::{CHUNK_BYTES, Chunk, Listing, Position};
use crate::PerfMapHome;

/// A file's time is rounded down to a tick of the kernel.
const FILE_TIME_SLACK: Duration = Duration::from_millis(10);
/// The shortest lines take about ten times their size when decoded, so a read needs this much room
/// in the pool of pending entries.
const FREE_BYTES_PER_BYTE_READ: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    PerfMap,
    JitDump,
}

/// A part of a file that has been seen and not yet read. None of its entries is before `time`.
struct Unread {
    listing: Rc<Listing>,
    end: u64,
    time: Timestamp,
    format: Format,
}

/// Entries that have been read and not yet taken.
struct Pending {
    listing: Rc<Listing>,
    /// `None` stands for entries that were overwritten before they could be read.
    chunk: Option<Chunk>,
    taken: usize,
    /// The time of the next entry.
    time: Timestamp,
    _charge: Charge,
}

struct PerfMap {
    /// Tells when the runtime has replaced the file.
    inode: u64,
    size: u64,
    listing: Rc<Listing>,
}

struct Dump {
    file: File,
    listing: Rc<Listing>,
    dating: Dating,
}

/// Follows the file in which one process lists its code. An entry is first `unread`, then
/// `pending`, and is then taken through [`Self::step`].
#[derive(Default)]
pub struct EntryStream {
    home: Option<Box<dyn PerfMapHome>>,
    pub(super) budget: JitBudget,
    map: Option<PerfMap>,
    dump: Option<Dump>,
    unread: VecDeque<Unread>,
    pending: VecDeque<Pending>,
    /// Just after the last entry that was taken.
    pub(super) position: Option<Position>,
    /// The time of the last entry that was read.
    latest: Timestamp,
    /// When the process called exec. An older perf map was left by an earlier program.
    exec_time: Timestamp,
    /// Whether the runtime will write no more.
    pub is_last_read: bool,
    /// Why names may be missing.
    pub problem: Option<String>,
}

fn unreadable(format: Format, cause: &io::Error) -> String {
    let file = match format {
        Format::PerfMap => "perf map",
        Format::JitDump => "jitdump",
    };
    format!("its {file} cannot be read: {cause}")
}

impl EntryStream {
    pub fn new(
        home: Option<Box<dyn PerfMapHome>>,
        exec_time: Timestamp,
        budget: &JitBudget,
    ) -> Self {
        Self { home, exec_time, budget: budget.clone(), ..Self::default() }
    }

    /// Follows a jitdump from now on. `mapped` is when the process mapped it, if we saw that.
    pub fn use_dump(&mut self, file: File, clocks: RuntimeClocks, mapped: Option<Timestamp>) {
        if self.dump.is_some() {
            return;
        }
        let end_of_map =
            |map: &PerfMap| Position { listing: Rc::clone(&map.listing), offset: map.size };
        let before = self.map.as_ref().map(end_of_map).or_else(|| self.position.clone());
        match file.try_clone() {
            Ok(copy) => {
                let listing = self.listing(JitDumpReader::new(copy), before);
                let dating = Dating::new(clocks, self.exec_time, mapped);
                self.dump = Some(Dump { file, listing, dating });
            }
            Err(cause) => self.problem = Some(unreadable(Format::JitDump, &cause)),
        }
    }

    fn listing(&self, reader: impl JitReader + 'static, before: Option<Position>) -> Rc<Listing> {
        Listing::new(Box::new(reader), before, &self.budget.indexes)
    }

    /// Whether the times of entries are exact.
    pub fn has_times(&self) -> bool {
        self.dump.is_some() && self.clock_problem().is_none()
    }

    /// Why the entries of the jitdump have no times, if so.
    pub(super) fn clock_problem(&self) -> Option<Unconvertible> {
        self.dump.as_ref()?.dating.problem()
    }

    /// Whether the runtime has written a file at all.
    pub fn exists(&self) -> bool {
        self.dump.is_some() || self.map.is_some()
    }

    /// Notes what is new in the file, and reads as much of it as there is room and time for.
    pub(super) fn poll(&mut self) {
        let outcome = if self.dump.is_some() {
            self.look_at_dump().map_err(|cause| unreadable(Format::JitDump, &cause))
        } else {
            self.look_at_map()
        };
        if let Err(problem) = outcome {
            self.problem = Some(problem);
        }
        let mut quota = self.budget.read_quota;
        while quota > 0 && !self.unread.is_empty() && self.budget.pending.is_half_free() {
            self.read(&mut quota);
        }
    }

    fn look_at_dump(&mut self) -> io::Result<()> {
        let Some(Dump { file, listing, .. }) = &mut self.dump else { return Ok(()) };
        let mut size = listing.look()?;
        if size.is_none() {
            // The file was written anew, so it continues no history.
            let reader = Box::new(JitDumpReader::new(file.try_clone()?));
            *listing = Listing::new(reader, None, &self.budget.indexes);
            size = listing.look()?;
        }
        let end = size.unwrap_or(0);
        self.unread.pop_back_if(|unread| Rc::ptr_eq(&unread.listing, listing));
        if end > listing.reader().offset() {
            self.unread.push_back(Unread {
                listing: Rc::clone(listing),
                end,
                time: Timestamp::ZERO,
                format: Format::JitDump,
            });
        }
        Ok(())
    }

    /// A map's lines have no times, but none is later than the file's last change.
    fn look_at_map(&mut self) -> Result<(), String> {
        let Some(home) = &self.home else { return Ok(()) };
        let Some((file, time)) = home.open()? else { return Ok(()) };
        if time.plus(FILE_TIME_SLACK) < self.exec_time {
            return Ok(());
        }
        self.follow_map(file, time).map_err(|cause| unreadable(Format::PerfMap, &cause))
    }

    fn follow_map(&mut self, file: File, time: Timestamp) -> io::Result<()> {
        let inode = file.metadata()?.ino();
        let mut size = match &self.map {
            Some(map) if map.inode == inode => map.listing.look()?,
            _ => None,
        };
        if size.is_none() {
            // A map that is written anew lists all the code, so it continues no history.
            let before = self.position.clone().filter(|_| self.map.is_none());
            let listing = self.listing(PerfMapReader::new(file), before);
            size = listing.look()?;
            self.map = Some(PerfMap { inode, size: 0, listing });
        }
        let (Some(map), Some(end)) = (&mut self.map, size) else { return Ok(()) };
        if self.is_last_read {
            map.listing.reader().expect_no_more();
        }
        let has_grown = map.size < end;
        map.size = end;
        if has_grown || (self.is_last_read && map.listing.reader().offset() < end) {
            let listing = Rc::clone(&map.listing);
            self.unread.push_back(Unread { listing, end, time, format: Format::PerfMap });
        }
        Ok(())
    }

    /// Reads the next chunk of what has been seen, and takes its size from `quota`.
    fn read(&mut self, quota: &mut u64) {
        let Some(unread) = self.unread.pop_front() else { return };
        let listing = Rc::clone(&unread.listing);
        let format = unread.format;
        let first = listing.reader().offset();
        if first >= unread.end {
            return;
        }
        let room = (self.budget.pending.free() / FREE_BYTES_PER_BYTE_READ) as u64;
        let allowed = room.clamp(1, CHUNK_BYTES);
        let mut chunk = match listing.read(unread.end, allowed) {
            Ok(chunk) => chunk,
            Err(cause) => {
                self.problem = Some(unreadable(format, &cause));
                return;
            }
        };
        if let junk @ 1.. = listing.reader().junk_lines() {
            self.problem =
                Some(format!("{junk} lines of its perf map are too long, or not START SIZE NAME"));
        }
        let earliest = self.latest.max(unread.time);
        let next = listing.reader().offset();
        *quota = quota.saturating_sub(allowed.min(unread.end - first));
        if chunk.is_some() && first < next && next < unread.end {
            self.unread.push_front(unread);
        }
        self.latest = match (&mut chunk, &mut self.dump) {
            (Some(chunk), Some(dump)) if format == Format::JitDump => {
                dump.dating.date(chunk, listing.reader().created(), earliest)
            }
            (Some(chunk), _) => chunk.date(earliest, |_| earliest),
            (None, _) => earliest,
        };
        let Some(time) = chunk.as_ref().map_or(Some(earliest), |chunk| chunk.time_of(0)) else {
            return;
        };
        let footprint = 2 * size_of::<Pending>() + chunk.as_ref().map_or(0, Chunk::footprint);
        let _charge = self.budget.pending.charge(footprint);
        self.pending.push_back(Pending { listing, chunk, taken: 0, time, _charge });
    }

    /// A lower bound on the time of the next entry, or `None` if all that were seen have been
    /// taken.
    #[inline]
    pub(super) fn next_time(&self) -> Option<Timestamp> {
        match self.pending.front() {
            Some(pending) => Some(pending.time),
            None => self.unread.front().map(|unread| unread.time.max(self.latest)),
        }
    }

    /// A lower bound on the times of all entries that are still to come, seen or not.
    pub(super) fn settled_time(&self) -> Timestamp {
        self.next_time().unwrap_or(self.latest)
    }

    /// Hands the next entry to `take`, or reads more of the file if none is pending. `take` gets
    /// `None` for entries that were lost. Returns false if `quota` has run out.
    pub(super) fn step(&mut self, quota: &mut u64, take: impl FnOnce(Option<JitEntry>)) -> bool {
        let Some(pending) = self.pending.front_mut() else {
            let can_read = *quota > 0;
            if can_read {
                self.read(quota);
            }
            return can_read;
        };
        let entry = pending.chunk.as_ref().and_then(|chunk| chunk.get(pending.taken));
        let offset = entry.map_or(u64::MAX, |entry| entry.offset + 1);
        self.position = Some(Position { listing: Rc::clone(&pending.listing), offset });
        take(entry);
        pending.taken += 1;
        match pending.chunk.as_ref().and_then(|chunk| chunk.time_of(pending.taken)) {
            Some(next) => pending.time = next,
            None => drop(self.pending.pop_front()),
        }
        true
    }
}
