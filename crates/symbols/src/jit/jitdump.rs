//! Reads `jit-PID.dump`: binary records that say when code was made or moved.
//!
//! A *load* record has a name, an address and the runtime's index for the code. A *move* has only
//! the index, so its name is read again from the earlier load. No name is kept in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use gimli::{Endianity, RunTimeEndian};
use operf_profile::RuntimeTime;

use super::{BlockIndex, FileRange, JitEntry, JitReader, MAX_ENTRY, Progress, invalid};
use crate::file::until_nul;

const MAGIC: u32 = 0x4a69_5444;
const HEADER_SIZE: u64 = 40;
/// The header's flag `JITDUMP_FLAGS_ARCH_TIMESTAMP`.
const USES_CYCLE_COUNTER: u64 = 1;
const RECORD_HEADER_SIZE: u64 = 16;
const CODE_LOAD: u32 = 0;
const CODE_MOVE: u32 = 1;
/// The size of the fields before the name in a load: pid, tid, vma, address, size and index.
const LOAD_FIELDS: u64 = 40;
/// The size of the fields of a move: pid, tid, vma, old address, new address, size and index.
const MOVE_FIELDS: u64 = 48;
/// The offset in those fields of the code's address, which its size and index follow.
const LOAD_ADDRESS_AT: usize = 16;
const MOVE_ADDRESS_AT: usize = 24;
/// A time past this, which is 31 years, counts from 1970 and not from boot.
const LONGEST_UPTIME_NS: u64 = 1_000_000_000_000_000_000;
/// How many bytes all the searches for the names of moved code may read.
const SEARCH_BYTES: u64 = 1 << 30;
/// How many more bytes they may read for each byte of the file.
const SEARCH_BYTES_PER_BYTE: u64 = 64;

/// What the header says about the records.
#[derive(Clone, Copy, Default)]
struct Format {
    endian: RunTimeEndian,
    counts_cycles: bool,
}

impl Format {
    fn read_time(self, bytes: &[u8]) -> RuntimeTime {
        match self.endian.read_u64(bytes) {
            0 => RuntimeTime::Unknown,
            cycles if self.counts_cycles => RuntimeTime::Cycles(cycles),
            nanoseconds @ ..LONGEST_UPTIME_NS => RuntimeTime::Monotonic(nanoseconds),
            nanoseconds => RuntimeTime::Wall(nanoseconds),
        }
    }
}

/// What a record says about a piece of code.
#[derive(Clone, Copy)]
struct Code {
    time: RuntimeTime,
    start: u64,
    size: u64,
    /// The runtime's number for the code. A move has this in place of a name.
    index: u64,
}

enum Record {
    Load(Code),
    Move(Code),
    Other,
    Damaged,
}

/// The records of a part of the file, in turn.
struct Records<'a> {
    reader: BufReader<FileRange<'a>>,
    format: Format,
    unread: Range<u64>,
    /// The name in the last load.
    name: Vec<u8>,
}

impl<'a> Records<'a> {
    fn new(file: &'a File, format: Format, unread: Range<u64>, expected: u64) -> Self {
        let reader = FileRange::buffered(file, unread.clone(), expected);
        Self { reader, format, unread, name: Vec::new() }
    }

    /// The next record, if it is whole. A damaged record is not consumed, and ends the reading.
    fn next(&mut self) -> io::Result<Option<Record>> {
        let available = self.unread.end.saturating_sub(self.unread.start);
        if available < RECORD_HEADER_SIZE {
            return Ok(None);
        }
        let mut header = [0; RECORD_HEADER_SIZE as usize];
        self.reader.read_exact(&mut header)?;
        let kind = self.format.endian.read_u32(&header);
        let record_size = u64::from(self.format.endian.read_u32(&header[4..]));
        let time = self.format.read_time(&header[8..]);
        // Zeros are room that the writer has reserved and not yet filled.
        if record_size > available || header == [0; 16] {
            return Ok(None);
        }
        let fields = match kind {
            CODE_LOAD => LOAD_FIELDS,
            CODE_MOVE => MOVE_FIELDS,
            _ => 0,
        };
        let Some(mut rest) = record_size.checked_sub(RECORD_HEADER_SIZE + fields) else {
            return Ok(Some(Record::Damaged));
        };
        let mut body = [0; MOVE_FIELDS as usize];
        self.reader.read_exact(&mut body[..fields as usize])?;
        let field = |at: usize| self.format.endian.read_u64(&body[at..]);
        let code_at =
            |at| Code { time, start: field(at), size: field(at + 8), index: field(at + 16) };
        let record = match kind {
            CODE_LOAD => {
                self.name.clear();
                let mut limited = self.reader.by_ref().take(rest.min(MAX_ENTRY as u64));
                rest -= limited.read_until(0, &mut self.name)? as u64;
                let name_len = until_nul(&self.name).map(<[u8]>::len);
                self.name.truncate(name_len.unwrap_or(0));
                name_len.map_or(Record::Other, |_| Record::Load(code_at(LOAD_ADDRESS_AT)))
            }
            CODE_MOVE => Record::Move(code_at(MOVE_ADDRESS_AT)),
            _ => Record::Other,
        };
        self.reader.seek_relative(rest as i64)?;
        self.unread.start += record_size;
        Ok(Some(record))
    }
}

impl Code {
    /// The code as an entry, unless it is empty or passes the last address.
    fn entry(self, offset: u64, name: &[u8]) -> Option<JitEntry<'_>> {
        let Self { time, start, size, .. } = self;
        let end = start.checked_add(size)?;
        (end > start).then_some(JitEntry { offset, time, start, size, name })
    }
}

/// Follows a jitdump as it grows.
pub struct JitDumpReader {
    file: File,
    progress: Progress,
    format: Format,
    created: RuntimeTime,
    /// Where the load records are, by their code indexes. Those rise through the file, so a move
    /// finds its name in one block.
    loads: BlockIndex,
    searched_bytes: u64,
}

impl JitDumpReader {
    /// Starts at the header, which need not have been written yet.
    pub fn new(file: File) -> Self {
        Self {
            file,
            progress: Progress::default(),
            format: Format::default(),
            created: RuntimeTime::Unknown,
            loads: BlockIndex::default(),
            searched_bytes: 0,
        }
    }

    /// The name in the last load of `index` before an offset. Adds what it reads to `spent`.
    fn find_name(&self, index: u64, before: u64, spent: &mut u64) -> io::Result<Option<Vec<u8>>> {
        let blocks = self.loads.blocks(0..before).rev();
        for (offsets, _) in blocks.filter(|(_, indexes)| indexes.contains(&index)) {
            *spent += offsets.end - offsets.start;
            let mut records = Records::new(&self.file, self.format, offsets, u64::MAX);
            let mut name = None;
            while let Some(record) = records.next()? {
                match record {
                    Record::Load(code) if code.index == index => {
                        name = Some(std::mem::take(&mut records.name));
                    }
                    Record::Damaged => break,
                    _ => {}
                }
            }
            if name.is_some() {
                return Ok(name);
            }
        }
        Ok(None)
    }

    /// Reads the file's header, and returns where the records begin.
    fn read_header(&mut self) -> io::Result<u64> {
        const OWN_SIZE_AT: usize = 8;
        const TIME_AT: usize = 24;
        const FLAGS_AT: usize = 32;
        let mut header = [0; HEADER_SIZE as usize];
        self.file.read_exact_at(&mut header, 0)?;
        let endian = [RunTimeEndian::Little, RunTimeEndian::Big]
            .into_iter()
            .find(|endian| endian.read_u32(&header) == MAGIC)
            .ok_or_else(|| invalid("not a jitdump"))?;
        let counts_cycles = endian.read_u64(&header[FLAGS_AT..]) & USES_CYCLE_COUNTER != 0;
        self.format = Format { endian, counts_cycles };
        self.created = self.format.read_time(&header[TIME_AT..]);
        Ok(u64::from(endian.read_u32(&header[OWN_SIZE_AT..])).max(HEADER_SIZE))
    }
}

impl JitReader for JitDumpReader {
    fn look(&mut self) -> io::Result<Option<u64>> {
        let size = self.file.metadata()?.len();
        Ok(self.progress.holds(&self.file, size)?.then_some(size))
    }

    fn is_intact(&self) -> io::Result<bool> {
        self.progress.holds(&self.file, self.file.metadata()?.len())
    }

    fn offset(&self) -> u64 {
        self.progress.offset
    }

    fn read(&mut self, end: u64, effort: u64, visit: &mut dyn FnMut(JitEntry)) -> io::Result<()> {
        let first = match self.progress.offset {
            0 if end < HEADER_SIZE => return Ok(()),
            0 => self.read_header()?,
            offset => offset,
        };
        if first > end {
            return Ok(());
        }
        if self.searched_bytes > SEARCH_BYTES + first.saturating_mul(SEARCH_BYTES_PER_BYTE) {
            return Err(invalid("it is past the limit of searching for the names of moved code"));
        }
        let mut records = Records::new(&self.file, self.format, first..end, effort);
        let mut searched = 0;
        while let offset = records.unread.start
            && offset - first + searched < effort
            && let Some(record) = records.next()?
        {
            let moved_name;
            let entry = match record {
                Record::Load(code) => {
                    self.loads.add(offset, code.index..=code.index);
                    code.entry(offset, &records.name)
                }
                Record::Move(code) => {
                    moved_name = self.find_name(code.index, offset, &mut searched)?;
                    moved_name.as_ref().and_then(|name| code.entry(offset, name))
                }
                Record::Other => None,
                Record::Damaged if offset > first => break,
                Record::Damaged => {
                    return Err(invalid(&format!("the jitdump is damaged at byte {offset}")));
                }
            };
            if let Some(entry) = entry {
                visit(entry);
            }
        }
        self.searched_bytes += searched;
        // Check the old checksum first: a new one would hide that the file had been rewritten.
        if records.unread.start != self.progress.offset && self.is_intact()? {
            self.progress = Progress::at(&self.file, records.unread.start)?;
        }
        Ok(())
    }

    fn read_again(
        &self,
        offsets: Range<u64>,
        effort: u64,
        visit: &mut dyn FnMut(JitEntry),
    ) -> io::Result<u64> {
        let expected = effort.min(offsets.end.saturating_sub(offsets.start));
        let mut records =
            Records::new(&self.file, self.format, offsets.start..self.progress.offset, expected);
        let mut searched = 0;
        while let offset = records.unread.start
            && offset < offsets.end
            && offset - offsets.start + searched < effort
        {
            let moved_name;
            let entry = match records.next()? {
                Some(Record::Load(code)) => code.entry(offset, &records.name),
                Some(Record::Move(code)) => {
                    moved_name = self.find_name(code.index, offset, &mut searched)?;
                    moved_name.as_ref().and_then(|name| code.entry(offset, name))
                }
                Some(Record::Other) => None,
                Some(Record::Damaged) | None => break,
            };
            if let Some(entry) = entry {
                visit(entry);
            }
        }
        Ok(records.unread.start)
    }

    fn created(&self) -> RuntimeTime {
        self.created
    }

    fn index(&mut self) -> Option<&mut BlockIndex> {
        Some(&mut self.loads)
    }
}
