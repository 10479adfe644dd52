//! The table by which Go's runtime names and unwinds its functions. Stripping leaves it in place.

mod header;

use std::sync::Arc;

use gimli::{EndianSlice, Endianity, Reader};

use crate::Binary;
use crate::elf::Strings;
use crate::table::Named;
use header::{Header, Version};

const TOP_FRAME: u8 = 1;
const WRITES_SP: u8 = 2;

/// What an unwinder needs to know at an address in Go code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GoFrame {
    /// How far the stack pointer has moved since the function's first instruction.
    pub size: u32,
    /// The function is the outermost of its stack. Go says so from version 1.17.
    pub is_top: bool,
    /// The function may switch stacks, and then `size` does not lead to its caller.
    pub writes_sp: bool,
}

/// The runtime's record of one function.
struct Record {
    address: u64,
    /// The distance to the next function.
    room: u64,
    name: u32,
    stack_moves: u32,
    flags: u8,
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
    /// `None`, quickly, for a file with no Go in it.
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
        (functions.is_sorted_by_key(|&(address, _)| address) && binary.is_unchanged())
            .then(|| Self { binary: binary.clone(), header, functions, names })
    }

    /// The frame of the function that holds a linked address. It reads the file: keep the answer.
    pub fn frame(&self, address: u64) -> Option<GoFrame> {
        let record = self.record(self.position(address)?)?;
        let (_, size) = self.stack_move(&record, address - record.address)?;
        self.binary.is_unchanged().then_some(GoFrame {
            size: size?.try_into().ok()?,
            is_top: record.flags & TOP_FRAME != 0,
            writes_sp: record.flags & WRITES_SP != 0,
        })
    }

    pub(crate) fn lookup(&self, address: u64) -> Option<Named> {
        self.named(self.position(address)?).filter(|named| address - named.address < named.size)
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = Named> {
        (0..self.functions.len()).filter_map(|position| self.named(position))
    }

    fn position(&self, address: u64) -> Option<usize> {
        self.functions.partition_point(|&(start, _)| start <= address).checked_sub(1)
    }

    fn named(&self, position: usize) -> Option<Named> {
        let record = self.record(position)?;
        // The stack table covers a function exactly, and C code may lie before the next.
        let size = self.stack_move(&record, record.room).map_or(record.room, |(end, _)| end);
        let name = self.names.get(record.name).filter(|name| !name.is_empty())?;
        let named = Named { name, address: record.address, size: size.min(record.room) };
        self.binary.is_unchanged().then_some(named)
    }

    fn record(&self, position: usize) -> Option<Record> {
        let &[(address, offset), (next, _), ..] = &self.functions[position..] else { return None };
        // After the address: name, arguments, deferreturn, pcsp, pcfile, pcln, npcdata, and then
        // from 1.16 the unit, from 1.20 the first line, and last a byte each for kind and flags.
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
            stack_moves: endian.read_u32(&fields[12..]),
            flags: flags_at.map_or(0, |at: usize| fields[at]),
        })
    }

    /// Follows the stack table to `distance`. Gives where it stopped, and the value if in force.
    fn stack_move(&self, record: &Record, distance: u64) -> Option<(u64, Option<i64>)> {
        let tables = self.header.value_tables;
        let offset = Some(u64::from(record.stack_moves)).filter(|&offset| offset != 0)?;
        let available = tables.size.checked_sub(offset)?;
        [256, 8 << 10, 1 << 20].into_iter().find_map(|len| {
            let position = tables.offset.0.checked_add(offset)?;
            let bytes = self.binary.content.read(position, available.min(len))?;
            let mut reader = EndianSlice::new(&bytes, self.binary.endian());
            let (mut reached, mut value) = (0u64, -1i64);
            // Pairs of a zigzag change of value and the instructions for which it then holds.
            while reached <= distance {
                let change = reader.read_uleb128_u32().ok()?;
                if change == 0 && reached > 0 {
                    return Some((reached, None));
                }
                value += i64::from(change >> 1) ^ -i64::from(change & 1);
                let step = u64::from(reader.read_uleb128_u32().ok()?);
                reached += step * u64::from(self.header.instruction_size);
            }
            Some((reached, Some(value)))
        })
    }
}
