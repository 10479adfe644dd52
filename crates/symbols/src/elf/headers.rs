//! The file, program and section headers, in one form for both classes and byte orders.

use object::read::elf::{FileHeader, NoteIterator, ProgramHeader, SectionHeader};
use object::{Endianness, Pod, elf, pod};
use operf_profile::FileOffset;

use super::error::BinaryError;
use super::extent::Extent;
use crate::file::{Content, until_nul};

pub(super) const MAX_SECTIONS: u64 = 1 << 20;
const MAX_SECTION_NAMES: u64 = 64 << 20;
const MAX_NOTES: u64 = 64 << 10;
/// How many sections and segments of notes are searched for a build id.
const MAX_NOTE_RUNS: usize = 64;

/// A program header.
#[derive(PartialEq)]
pub(crate) struct Segment {
    pub kind: elf::ProgramType,
    pub extent: Extent,
    pub memory_size: u64,
    pub is_code: bool,
    align: u64,
}

/// A section header.
#[derive(PartialEq)]
pub(crate) struct Section {
    name: u32,
    pub kind: elf::SectionType,
    pub extent: Extent,
    pub link: u32,
    pub is_code: bool,
    pub is_compressed: bool,
    align: u64,
}

#[derive(PartialEq)]
pub(crate) struct Headers {
    pub is_64: bool,
    pub endian: Endianness,
    pub machine: elf::Machine,
    pub entry: u64,
    pub segments: Vec<Segment>,
    /// The sections; none if they were stripped or cannot be read, as a program runs without them.
    pub sections: Vec<Section>,
    /// Whether the file header points to section headers that cannot be read.
    pub has_lost_sections: bool,
    section_names: Vec<u8>,
    pub build_id: Vec<u8>,
    /// The length of the file as the headers describe it, by which an embedded file ends.
    pub length: u64,
}

impl Headers {
    pub fn read(content: &Content) -> Result<Self, BinaryError> {
        let start = content.read(0, content.size().min(64)).ok_or(BinaryError::Damaged)?;
        if !start.starts_with(&elf::ELFMAG) {
            return Err(BinaryError::NotElf);
        }
        Self::read_as::<elf::FileHeader64<Endianness>>(content, &start)
            .or_else(|| Self::read_as::<elf::FileHeader32<Endianness>>(content, &start))
            .ok_or(BinaryError::Damaged)
    }

    fn read_as<Elf: FileHeader<Endian = Endianness>>(
        content: &Content,
        start: &[u8],
    ) -> Option<Self> {
        let header = Elf::parse(start).ok()?;
        let endian = header.endian().ok()?;
        let offset = header.e_phoff(endian).into();
        let count = header.e_phnum(endian).into();
        let segments = read_rows(content, offset, count, |row: &Elf::ProgramHeader| Segment {
            kind: row.p_type(endian),
            extent: Extent {
                address: row.p_vaddr(endian).into(),
                offset: FileOffset(row.p_offset(endian).into()),
                size: row.p_filesz(endian).into(),
            },
            memory_size: row.p_memsz(endian).into(),
            is_code: row.p_flags(endian).0 & elf::PF_X.0 != 0,
            align: row.p_align(endian).into(),
        })?;
        let (sections, section_names) = read_sections(content, header, endian).unwrap_or_default();
        let section_count = sections.len().max(header.e_shnum(endian).into());
        let end_of_sections = (header.e_shoff(endian).into())
            .saturating_add((section_count * size_of::<Elf::SectionHeader>()) as u64);
        let stored = sections.iter().filter(|section| section.kind != elf::SHT_NOBITS);
        let extents = stored.map(|it| it.extent).chain(segments.iter().map(|it| it.extent));
        let ends = extents.map(|extent| extent.offset.0.saturating_add(extent.size));
        let mut headers = Self {
            length: ends.fold(end_of_sections, u64::max),
            is_64: header.is_type_64(),
            endian,
            machine: header.e_machine(endian),
            entry: header.e_entry(endian).into(),
            segments,
            has_lost_sections: sections.is_empty() && header.e_shoff(endian).into() != 0,
            sections,
            section_names,
            build_id: Vec::new(),
        };
        headers.build_id = headers.read_build_id(content).unwrap_or_default();
        Some(headers)
    }

    fn read_build_id(&self, content: &Content) -> Option<Vec<u8>> {
        // Sections come first: a debug file keeps program headers that no longer describe it.
        let sections = self.sections.iter().filter(|section| section.kind == elf::SHT_NOTE);
        let segments = self.segments.iter().filter(|segment| segment.kind == elf::PT_NOTE);
        sections
            .map(|section| (section.extent, section.align))
            .chain(segments.map(|segment| (segment.extent, segment.align)))
            .take(MAX_NOTE_RUNS)
            .find_map(|(extent, align)| {
                let notes = content.read(extent.offset.0, extent.size.min(MAX_NOTES))?;
                build_id_in_notes(&notes, self.endian, align)
            })
    }

    pub fn name_of(&self, section: &Section) -> &[u8] {
        self.section_names.get(section.name as usize..).and_then(until_nul).unwrap_or_default()
    }
}

/// The GNU build id in a run of ELF notes, whose layout is the same in both classes.
pub(crate) fn build_id_in_notes(notes: &[u8], endian: Endianness, align: u64) -> Option<Vec<u8>> {
    NoteIterator::<elf::FileHeader64<Endianness>>::new(endian, align, notes)
        .ok()?
        .map_while(Result::ok)
        .find(|note| note.name() == b"GNU" && note.n_type(endian) == elf::NT_GNU_BUILD_ID)
        .map(|note| note.desc().to_vec())
        // A tool that reserves the note and never fills it in leaves zeros.
        .filter(|id| id.iter().any(|&byte| byte != 0))
}

/// Reads the section headers, and the string table that has their names.
fn read_sections<Elf: FileHeader<Endian = Endianness>>(
    content: &Content,
    header: &Elf,
    endian: Endianness,
) -> Option<(Vec<Section>, Vec<u8>)> {
    let offset = Some(header.e_shoff(endian).into()).filter(|&offset| offset != 0)?;
    let read = |count| {
        read_rows(content, offset, count, |row: &Elf::SectionHeader| Section {
            name: row.sh_name(endian),
            kind: row.sh_type(endian),
            extent: Extent {
                address: row.sh_addr(endian).into(),
                offset: FileOffset(row.sh_offset(endian).into()),
                size: row.sh_size(endian).into(),
            },
            link: row.sh_link(endian),
            is_code: row.sh_flags(endian).0 & elf::SHF_EXECINSTR.0 != 0,
            is_compressed: row.sh_flags(endian).0 & elf::SHF_COMPRESSED.0 != 0,
            align: row.sh_addralign(endian).into(),
        })
    };
    // Numbers too large for the file header are kept in the first section header.
    let sections = match header.e_shnum(endian) {
        0 => {
            let count = read(1)?[0].extent.size;
            if count > MAX_SECTIONS {
                return None;
            }
            read(count)?
        }
        count => read(count.into())?,
    };
    let names = match header.e_shstrndx(endian) {
        elf::SHN_XINDEX => sections.first()?.link as usize,
        index => index.0.into(),
    };
    let names = sections.get(names)?.extent;
    let names = content.read(names.offset.0, names.size.min(MAX_SECTION_NAMES))?;
    Some((sections, names))
}

fn read_rows<Row: Pod, T>(
    content: &Content,
    offset: u64,
    count: u64,
    convert: impl Fn(&Row) -> T,
) -> Option<Vec<T>> {
    let bytes = content.read(offset, count * size_of::<Row>() as u64)?;
    Some(pod::slice_from_all_bytes(&bytes).ok()?.iter().map(convert).collect())
}
