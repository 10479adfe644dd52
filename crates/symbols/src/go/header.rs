//! Finding Go's table in a file, and the parts that its header points to.

use gimli::{EndianSlice, Endianity, Reader};
use object::elf;
use operf_profile::FileOffset;

use crate::{Binary, Extent};

/// The words before `text` in the runtime's `moduledata`: a pointer, six slices and three more.
const TEXT_FIELD: usize = 22;

/// The first release with each layout.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Version {
    Go2,
    Go16,
    Go18,
    Go20,
}

pub(super) struct Header {
    pub version: Version,
    pub instruction_size: u8,
    pub function_count: u64,
    /// What the addresses of functions count from.
    pub text: u64,
    pub functions: Extent,
    pub records: Extent,
    pub names: Extent,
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
        // An outside linker merges the table of a position-independent program into other data.
        let places: Vec<Extent> = match binary.section_header(".data.rel.ro") {
            Some(section) => vec![section],
            None => binary.segments(elf::PT_LOAD).map(|load| load.extent).take(8).collect(),
        };
        let mut candidates = Vec::new();
        for place in places {
            let mut address = place.address;
            for piece in binary.content.rows(place.offset.0, place.size, 8) {
                for start in piece.as_chunks().0 {
                    if version(binary, start).is_some() && candidates.len() < 16 {
                        candidates.push(address);
                    }
                    address = address.wrapping_add(8);
                }
            }
        }
        // A program may embed another; the runtime points only to its own table.
        candidates.into_iter().find_map(|address| {
            Self::read(binary, address).filter(|header| {
                header.version == Version::Go2 || text_of_module(binary, address, header).is_some()
            })
        })
    }

    fn read(binary: &Binary, address: u64) -> Option<Self> {
        let whole = binary.rest_of_segment(address)?;
        let start: [u8; 8] = binary.read_at(whole.offset, 8)?.try_into().ok()?;
        let version = version(binary, &start)?;
        let size = binary.word_size();
        let word =
            |index: u64| binary.number_at(address.checked_add(8 + index * u64::from(size))?, size);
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
            functions: from(8 + u64::from(size))?,
            records: whole,
            names: whole,
            value_tables: whole,
        };
        if version >= Version::Go16 {
            let first = if version == Version::Go16 { 2 } else { 3 };
            let (names, units) = (word(first)?, word(first + 1)?);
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

    /// The bytes in a function's address, and in the offset of its record.
    pub fn offset_size(&self, binary: &Binary) -> u8 {
        if self.version >= Version::Go18 { 4 } else { binary.word_size() }
    }
}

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

fn is_go(binary: &Binary) -> bool {
    if !binary.headers.sections.is_empty() {
        let marks = [".go.buildinfo", ".note.go.buildid"];
        return marks.iter().any(|name| binary.section_header(name).is_some());
    }
    binary.segments(elf::PT_NOTE).take(8).any(|segment| {
        let notes = binary.read_at(segment.extent.offset, segment.extent.size.min(4096));
        notes.is_some_and(|notes| notes.as_chunks().0.contains(b"Go\0\0"))
    })
}

/// The start of Go's code, from the runtime's record that begins with pointers to the table.
fn text_of_module(binary: &Binary, table: u64, header: &Header) -> Option<u64> {
    let section = binary.section_header(".go.module").or(binary.section_header(".noptrdata"));
    let place = section.or_else(|| Some(binary.segments(elf::PT_LOAD).last()?.extent))?;
    let (bytes, size) = (binary.read_extent(place)?, binary.word_size());
    let mut reader = EndianSlice::new(&bytes, binary.endian());
    let mut words: Vec<u64> = std::iter::from_fn(|| reader.read_address(size).ok()).collect();
    for table in binary.relocation_tables() {
        binary.for_each_relocation(table, |relocation| {
            let index = relocation.slot.wrapping_sub(place.address) / u64::from(size);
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
