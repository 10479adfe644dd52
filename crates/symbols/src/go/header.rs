//! Finds Go's `pclntab` in a file, and the parts that its header points to.
//!
//! The table usually has a section of its own. Where it has not, a Go program's data is searched
//! for the table's magic number.

use gimli::{EndianSlice, Endianity, Reader};
use object::elf;
use operf_profile::FileOffset;

use crate::{Binary, Extent};

/// The index of `text` among the words of the runtime's `moduledata`. Before it come a pointer, six
/// slices and three more words.
const TEXT_FIELD: usize = 22;
/// The size of the header's fixed part: a magic number, two zeros, and the sizes of an instruction
/// and of a pointer. Words follow it.
const PREFIX_SIZE: u64 = 8;
const MAX_SEGMENTS: usize = 8;
const MAX_CANDIDATES: usize = 16;

/// The table's layout, named after the first release that had it: Go 1.2, 1.16, 1.18 or 1.20.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Version {
    Go2,
    Go16,
    Go18,
    Go20,
}

pub(super) struct Header {
    pub version: Version,
    /// The unit in which the value tables count distances in code.
    pub instruction_size: u8,
    pub function_count: u64,
    /// The address that the addresses of functions count from.
    pub text: u64,
    /// The sorted list of functions' addresses, each with the offset of its record.
    pub functions: Extent,
    /// The part that those offsets count from.
    pub records: Extent,
    pub names: Extent,
    /// The tables that give a value, such as the size of the frame, for each instruction.
    pub value_tables: Extent,
}

impl Header {
    pub fn find(binary: &Binary) -> Option<Self> {
        let own = [".gopclntab", ".data.rel.ro.gopclntab"].map(|name| binary.section_header(name));
        if let Some(section) = own.into_iter().flatten().next() {
            return Self::read(binary, section.address);
        }
        if !is_go(binary) {
            return None;
        }
        // A program may embed another Go program. The runtime points only to its own table.
        candidates(binary).into_iter().find_map(|address| {
            Self::read(binary, address).filter(|header| {
                header.version == Version::Go2 || text_of_module(binary, address, header).is_some()
            })
        })
    }

    fn read(binary: &Binary, address: u64) -> Option<Self> {
        let whole = binary.rest_of_segment(address)?;
        let start: [u8; 8] = binary.read_at(whole.offset, PREFIX_SIZE)?.try_into().ok()?;
        let version = version(binary, &start)?;
        let size = binary.word_size();
        let word = |index: u64| {
            binary.number_at(address.checked_add(PREFIX_SIZE + index * u64::from(size))?, size)
        };
        let from = |skipped: u64| {
            Some(Extent {
                size: whole.size.checked_sub(skipped)?,
                address: address.checked_add(skipped)?,
                offset: FileOffset(whole.offset.0.checked_add(skipped)?),
            })
        };
        let mut header = Self {
            version,
            instruction_size: start[6],
            function_count: word(0)?,
            text: 0,
            functions: from(PREFIX_SIZE + u64::from(size))?,
            records: whole,
            names: whole,
            value_tables: whole,
        };
        if version >= Version::Go16 {
            // Five words give the offsets of the names, the compilation units, the files, the value
            // tables and the records. From 1.18 on, `text` comes before them.
            let first = if version == Version::Go16 { 2 } else { 3 };
            let names = word(first)?;
            let units = word(first + 1)?;
            let names_size = units.checked_sub(names)?;
            header.names = Extent { size: names_size, ..from(names)? };
            header.value_tables = from(word(first + 3)?)?;
            header.records = from(word(first + 4)?)?;
            header.functions = header.records;
        }
        if version >= Version::Go18 {
            // The field is zero where it is left to the loader, and in the newest releases.
            let stated = word(2).filter(|&text| text != 0);
            header.text = stated.or_else(|| text_of_module(binary, address, &header))?;
        }
        Some(header)
    }

    /// The size in bytes of a function's address, and of the offset of its record.
    pub fn offset_size(&self, binary: &Binary) -> u8 {
        if self.version >= Version::Go18 { 4 } else { binary.word_size() }
    }
}

/// The addresses in a program's data that look like the start of a table. An external linker merges
/// the table of a position-independent program into other data.
fn candidates(binary: &Binary) -> Vec<u64> {
    let extents: Vec<Extent> = match binary.section_header(".data.rel.ro") {
        Some(section) => vec![section],
        None => binary.segments(elf::PT_LOAD).map(|load| load.extent).take(MAX_SEGMENTS).collect(),
    };
    let mut candidates = Vec::new();
    for extent in extents {
        let mut address = extent.address;
        for piece in binary.content.rows(extent.offset.0, extent.size, PREFIX_SIZE as usize) {
            for start in piece.as_chunks().0 {
                if version(binary, start).is_some() && candidates.len() < MAX_CANDIDATES {
                    candidates.push(address);
                }
                address = address.wrapping_add(PREFIX_SIZE);
            }
        }
    }
    candidates
}

/// The layout of a table that starts with these bytes, if one can.
fn version(binary: &Binary, start: &[u8; 8]) -> Option<Version> {
    let version = match binary.endian().read_u32(start) {
        0xffff_fffb => Version::Go2,
        0xffff_fffa => Version::Go16,
        0xffff_fff0 => Version::Go18,
        0xffff_fff1 => Version::Go20,
        _ => return None,
    };
    (matches!(start[4..7], [0, 0, 1 | 2 | 4]) && start[7] == binary.word_size()).then_some(version)
}

/// Whether Go's linker has left its build id or build information.
fn is_go(binary: &Binary) -> bool {
    if !binary.headers.sections.is_empty() {
        let marks = [".go.buildinfo", ".note.go.buildid"];
        return marks.iter().any(|name| binary.section_header(name).is_some());
    }
    binary.segments(elf::PT_NOTE).take(MAX_SEGMENTS).any(|segment| {
        let notes = binary.read_at(segment.extent.offset, segment.extent.size.min(4096));
        notes.is_some_and(|notes| notes.as_chunks().0.contains(b"Go\0\0"))
    })
}

/// The start of Go's code, from the runtime's `moduledata`. That is found by its first two words,
/// which point to the table and to its names.
fn text_of_module(binary: &Binary, table: u64, header: &Header) -> Option<u64> {
    let section = binary.section_header(".go.module").or(binary.section_header(".noptrdata"));
    let data = section.or_else(|| Some(binary.segments(elf::PT_LOAD).last()?.extent))?;
    let bytes = binary.read_extent(data)?;
    let size = binary.word_size();
    let mut reader = EndianSlice::new(&bytes, binary.endian());
    let mut words: Vec<u64> = std::iter::from_fn(|| reader.read_address(size).ok()).collect();
    // In a position-independent program, the pointers may be only in the relocations.
    for table in binary.relocation_tables() {
        binary.for_each_relocation(table, |relocation| {
            let index = relocation.slot.wrapping_sub(data.address) / u64::from(size);
            if let (0, Some(addend)) = (relocation.symbol, relocation.addend)
                && let Some(word) = words.get_mut(index as usize)
            {
                *word = addend;
            }
        });
    }
    let module = words.windows(TEXT_FIELD + 1).find(|w| w[..2] == [table, header.names.address])?;
    Some(module[TEXT_FIELD])
}
