//! Reads `pclntab`, the table by which Go's runtime names and unwinds its functions. Stripping
//! leaves it in place.

mod header;

use std::sync::Arc;

use gimli::{EndianSlice, Endianity, Reader};

use crate::Binary;
use crate::elf::Strings;
use crate::linked_symbol::LinkedSymbol;
use header::{Header, Version};

// The flags in a function's record.
const TOP_FRAME: u8 = 1;
const WRITES_SP: u8 = 2;

/// What an unwinder needs to know at an address in Go code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GoFrame {
    /// How far the stack pointer has moved since the function's first instruction.
    pub size: u32,
    /// Whether the function is the outermost of its stack. Go says so from version 1.17.
    pub is_top: bool,
    /// Whether the function may switch stacks, so that `size` does not lead to its caller.
    pub writes_sp: bool,
}

/// The runtime's record of one function.
struct Record {
    address: u64,
    /// The distance to the next function.
    room: u64,
    /// The offset of its name.
    name: u32,
    /// The offset of its `pcsp` table, which gives the size of its frame at each instruction.
    pcsp: u32,
    flags: u8,
}

/// Where a walk through a `pcsp` table stopped.
struct PcspStop {
    /// The distance from the function's start to the end of the last run of instructions.
    reached: u64,
    /// The size of the frame in that run; `None` if the table ended first.
    frame_size: Option<i64>,
}

/// `.gopclntab`, in the forms of Go 1.2, 1.16, 1.18 and 1.20 onwards.
pub struct GoTable {
    binary: Arc<Binary>,
    header: Header,
    /// Each function's address and the offset of its record; the last address ends the code.
    functions: Vec<(u64, u64)>,
    names: Strings,
}

impl GoTable {
    /// Finds and opens the table. For a file with no Go in it, this returns `None` quickly.
    pub fn load(binary: &Arc<Binary>) -> Option<Self> {
        let header = Header::find(binary)?;
        let width = header.offset_size(binary);
        let len = header.function_count.checked_add(1)?.checked_mul(2 * u64::from(width))?;
        let bytes = binary.read_at(header.functions.offset, len.min(header.functions.size))?;
        let mut reader = EndianSlice::new(&bytes, binary.endian());
        let functions: Vec<_> = std::iter::from_fn(|| {
            let address = header.text.checked_add(reader.read_address(width).ok()?)?;
            Some((address, reader.read_address(width).unwrap_or(0)))
        })
        .collect();
        let names = Strings::new(binary, header.names);
        if !functions.is_sorted_by_key(|&(address, _)| address) || !binary.is_unchanged() {
            return None;
        }
        Some(Self { binary: binary.clone(), header, functions, names })
    }

    /// The frame of the function that holds a linked address. It reads the file: keep the answer.
    pub fn frame(&self, address: u64) -> Option<GoFrame> {
        let record = self.record(self.position(address)?)?;
        let size = self.walk_pcsp(&record, address - record.address)?.frame_size;
        self.binary.is_unchanged().then_some(GoFrame {
            size: size?.try_into().ok()?,
            is_top: record.flags & TOP_FRAME != 0,
            writes_sp: record.flags & WRITES_SP != 0,
        })
    }

    pub(crate) fn lookup(&self, address: u64) -> Option<LinkedSymbol> {
        self.symbol(self.position(address)?).filter(|symbol| address - symbol.address < symbol.size)
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = LinkedSymbol> {
        (0..self.functions.len()).filter_map(|position| self.symbol(position))
    }

    fn position(&self, address: u64) -> Option<usize> {
        self.functions.partition_point(|&(start, _)| start <= address).checked_sub(1)
    }

    fn symbol(&self, position: usize) -> Option<LinkedSymbol> {
        let record = self.record(position)?;
        // The `pcsp` table covers a function exactly, whereas C code may lie before the next one.
        let size = self.walk_pcsp(&record, record.room).map_or(record.room, |stop| stop.reached);
        let name = self.names.get(record.name).filter(|name| !name.is_empty())?;
        let symbol = LinkedSymbol { name, address: record.address, size: size.min(record.room) };
        self.binary.is_unchanged().then_some(symbol)
    }

    fn record(&self, position: usize) -> Option<Record> {
        let &[(address, offset), (next, _), ..] = &self.functions[position..] else { return None };
        // After the address come 32-bit fields: name, args, deferreturn, pcsp, pcfile, pcln and
        // npcdata, from 1.16 the compilation unit, and from 1.20 the first line. Then the
        // function's kind and its flags have a byte each.
        let flags_at = match self.header.version {
            Version::Go2 => None,
            Version::Go16 | Version::Go18 => Some(33),
            Version::Go20 => Some(37),
        };
        let start = self.header.records.offset.0.checked_add(offset)?;
        let start = start.checked_add(self.header.offset_size(&self.binary).into())?;
        let fields = self.binary.content.read(start, flags_at.map_or(16, |at| at + 1) as u64)?;
        let endian = self.binary.endian();
        Some(Record {
            address,
            room: next - address,
            name: endian.read_u32(&fields),
            pcsp: endian.read_u32(&fields[12..]),
            flags: flags_at.map_or(0, |at: usize| fields[at]),
        })
    }

    /// Follows a function's `pcsp` table to the instruction at `distance` from its start.
    fn walk_pcsp(&self, record: &Record, distance: u64) -> Option<PcspStop> {
        let tables = self.header.value_tables;
        let offset = Some(u64::from(record.pcsp)).filter(|&offset| offset != 0)?;
        let available = tables.size.checked_sub(offset)?;
        let position = tables.offset.0.checked_add(offset)?;
        // The table's length is not known, so read ever more until it is enough.
        [256, 8 << 10, 1 << 20].into_iter().find_map(|len| {
            let bytes = self.binary.content.read(position, available.min(len))?;
            self.decode_pcsp(&bytes, distance)
        })
    }

    /// Decodes pairs of varints: a change of the value, in zigzag form, and the number of
    /// instructions for which the value then holds. Returns `None` if `bytes` end too soon.
    fn decode_pcsp(&self, bytes: &[u8], distance: u64) -> Option<PcspStop> {
        let mut reader = EndianSlice::new(bytes, self.binary.endian());
        let mut reached = 0_u64;
        let mut value = -1_i64;
        while reached <= distance {
            let change = reader.read_uleb128_u32().ok()?;
            if change == 0 && reached > 0 {
                return Some(PcspStop { reached, frame_size: None });
            }
            value += i64::from(change >> 1) ^ -i64::from(change & 1);
            let step = u64::from(reader.read_uleb128_u32().ok()?);
            reached += step * u64::from(self.header.instruction_size);
        }
        Some(PcspStop { reached, frame_size: Some(value) })
    }
}
