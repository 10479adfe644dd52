//! ELF files: their identity, their layout and the bytes of their sections.
//!
//! This file opens a [`Binary`] and converts between its file offsets and linked addresses. Most of
//! the files beside it add the methods for one part of ELF.

mod dynamic;
mod embedded;
mod error;
mod exported;
mod extent;
mod headers;
mod identity;
mod loaded;
mod omissions;
mod relocations;
mod sections;
mod symbols;

use std::fs::File;
use std::path::{Path, PathBuf};

pub use object::Architecture;
use object::{Endianness, elf};
use operf_profile::{FileIdentity, FileOffset};

use crate::file::{Content, open_regular, require_regular};
pub use embedded::{Member, MemberSearch};
pub use error::BinaryError;
pub use exported::Definition;
pub use extent::Extent;
use headers::MAX_SECTIONS;
pub(crate) use headers::{Headers, Segment, build_id_in_notes};
use identity::IntactStamp;
pub use loaded::PlacedCode;
use omissions::Omissions;
pub(crate) use relocations::{Relocation, RelocationTable};
pub(crate) use symbols::{RawSymbol, Strings, SymbolSection};

/// The smallest page of any architecture. Every mapping starts on a multiple of it, in the file and
/// in memory.
pub const SMALLEST_PAGE: u64 = 4096;

/// An open ELF file of either class and byte order. Only its headers are held in memory.
pub struct Binary {
    pub(crate) content: Content,
    pub(crate) headers: Headers,
    path: PathBuf,
    identity: FileIdentity,
    intact_stamp: IntactStamp,
    omissions: Omissions,
}

impl Binary {
    /// Opens a regular file.
    pub fn open(path: &Path) -> Result<Self, BinaryError> {
        Self::from_file(open_regular(path)?, &std::path::absolute(path)?)
    }

    /// Takes an open file. `path` is where the process saw it, and leads to its debug files.
    pub fn from_file(file: File, path: &Path) -> Result<Self, BinaryError> {
        require_regular(&file)?;
        let metadata = file.metadata()?;
        Self::new(Content::File { file, start: 0, size: metadata.len() }, path, Some(&metadata))
    }

    /// Takes an image that has no file, such as the vDSO.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, BinaryError> {
        Self::new(Content::Memory(bytes), Path::new(""), None)
    }

    fn new(
        content: Content,
        path: &Path,
        metadata: Option<&std::fs::Metadata>,
    ) -> Result<Self, BinaryError> {
        let headers = Headers::read(&content)?;
        Ok(Self::with_headers(content, headers, path, metadata))
    }

    fn with_headers(
        content: Content,
        headers: Headers,
        path: &Path,
        metadata: Option<&std::fs::Metadata>,
    ) -> Self {
        let identity = identity::identify(&content, &headers, metadata);
        let binary = Self {
            content,
            headers,
            path: path.to_owned(),
            identity,
            intact_stamp: IntactStamp::new(metadata),
            omissions: Omissions::default(),
        };
        if binary.headers.has_lost_sections {
            let cause = format!("is damaged, or past the limit of {MAX_SECTIONS} sections");
            binary.note_omission("the list of sections", &cause);
        }
        binary
    }

    /// The path that it was opened with; empty if it has no file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The instruction set.
    pub fn architecture(&self) -> Architecture {
        match (self.headers.machine, self.is_64()) {
            (elf::EM_X86_64, true) => Architecture::X86_64,
            (elf::EM_X86_64, false) => Architecture::X86_64_X32,
            (elf::EM_386, _) => Architecture::I386,
            (elf::EM_AARCH64, true) => Architecture::Aarch64,
            (elf::EM_ARM, _) => Architecture::Arm,
            (elf::EM_PPC, _) => Architecture::PowerPc,
            (elf::EM_PPC64, _) => Architecture::PowerPc64,
            (elf::EM_RISCV, true) => Architecture::Riscv64,
            (elf::EM_RISCV, false) => Architecture::Riscv32,
            (elf::EM_S390, true) => Architecture::S390x,
            _ => Architecture::Unknown,
        }
    }

    /// Whether addresses have 64 bits.
    pub fn is_64(&self) -> bool {
        self.headers.is_64
    }

    /// The byte order.
    pub fn endian(&self) -> gimli::RunTimeEndian {
        match self.headers.endian {
            Endianness::Little => gimli::RunTimeEndian::Little,
            Endianness::Big => gimli::RunTimeEndian::Big,
        }
    }

    /// The address at which execution starts; 0 in most libraries.
    pub fn entry(&self) -> u64 {
        self.headers.entry
    }

    /// Whether it names a dynamic loader.
    pub fn has_interpreter(&self) -> bool {
        self.segments(elf::PT_INTERP).next().is_some()
    }

    /// The `PT_GNU_EH_FRAME` segment, which holds `.eh_frame_hdr`.
    pub fn eh_frame_header(&self) -> Option<Extent> {
        self.segments(elf::PT_GNU_EH_FRAME).next().map(|segment| segment.extent)
    }

    /// The linked addresses from its first executable segment to the end of its last.
    pub fn code_addresses(&self) -> Option<std::ops::Range<u64>> {
        let start = self.code_segments().map(|it| it.address).min()?;
        let end = self.code_segments().map(|it| it.end_address()).max()?;
        Some(start..end)
    }

    /// The linked address of a byte of the file.
    pub fn address_of(&self, offset: FileOffset) -> Option<u64> {
        // Segments may overlap in the file; a sampled byte is in the executable one.
        let loads = || self.segments(elf::PT_LOAD);
        loads().filter(|load| load.is_code).chain(loads()).find_map(|Segment { extent, .. }| {
            let distance = offset.0.checked_sub(extent.offset.0).filter(|&d| d < extent.size)?;
            extent.address.checked_add(distance)
        })
    }

    /// The linked address of an executable mapping that starts at `offset`, which may be up to a
    /// page before its segment does.
    pub fn linked_start_of_mapping(&self, offset: FileOffset) -> Option<u64> {
        let is_reached = |it: &Extent| offset.0 < it.offset.0.saturating_add(it.size);
        let segment = self.code_segments().find(is_reached)?;
        Some(segment.address.wrapping_sub(segment.offset.0).wrapping_add(offset.0))
    }

    /// The executable segment that holds a byte of the file.
    pub fn code_segment_at(&self, offset: FileOffset) -> Option<Extent> {
        self.code_segments().find(|it| offset.0.wrapping_sub(it.offset.0) < it.size)
    }

    /// The position in the file of a linked address.
    pub fn offset_of(&self, address: u64) -> Option<FileOffset> {
        self.rest_of_segment(address).map(|extent| extent.offset)
    }

    /// What the file holds from `address` to the end of its loaded segment.
    pub fn rest_of_segment(&self, address: u64) -> Option<Extent> {
        let mut loads = self.segments(elf::PT_LOAD).map(|load| load.extent);
        let load = loads.find(|load| load.holds_address(address))?;
        let distance = address - load.address;
        let offset = FileOffset(load.offset.0.checked_add(distance)?);
        Some(Extent { address, offset, size: load.size - distance })
    }

    /// Reads exactly `len` bytes of the file, or fails.
    pub fn read_at(&self, offset: FileOffset, len: u64) -> Option<Vec<u8>> {
        self.content.read(offset.0, len)
    }

    /// Fills `buffer` from the file, or fails.
    pub fn read_into(&self, offset: FileOffset, buffer: &mut [u8]) -> Option<()> {
        self.content.read_into(offset.0, buffer)
    }

    /// How many bytes the file has from `offset` on.
    pub fn size_from(&self, offset: FileOffset) -> u64 {
        self.content.size().saturating_sub(offset.0)
    }

    pub(crate) fn read_extent(&self, extent: Extent) -> Option<Vec<u8>> {
        self.read_at(extent.offset, extent.size)
    }

    pub(crate) fn segments(&self, kind: elf::ProgramType) -> impl Iterator<Item = &Segment> {
        self.headers.segments.iter().filter(move |segment| segment.kind == kind)
    }

    fn code_segments(&self) -> impl Iterator<Item = Extent> {
        self.segments(elf::PT_LOAD).filter(|load| load.is_code).map(|load| load.extent)
    }

    /// The size of an address, in bytes.
    pub(crate) fn word_size(&self) -> u8 {
        if self.is_64() { 8 } else { 4 }
    }
}
