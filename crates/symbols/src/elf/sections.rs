//! Sections by name, and the ways in which they are compressed.

use std::io::Read;

use object::read::elf::CompressionHeader;
use object::{CompressedData, CompressionFormat, Endianness, elf, pod};

use super::headers::Section;
use super::{Binary, Extent};
use crate::file::Content;

/// Deflate cannot exceed 1,032 to 1, and real debug information is nearer 5 to 1.
const MAX_EXPANSION: u64 = 1100;
const MAX_MINI_DEBUG_INFO: u64 = 256 << 20;

impl Binary {
    /// The place of a section that has bytes in this file.
    pub fn section_header(&self, name: &str) -> Option<Extent> {
        self.find_section(name).map(|section| section.extent)
    }

    /// The bytes of a section, decompressed. `.debug_x` also finds `.zdebug_x`.
    pub fn section(&self, name: &str) -> Option<Vec<u8>> {
        let Some(section) = self.find_section(name) else {
            let old_style = self.find_section(&format!(".z{}", name.strip_prefix('.')?))?;
            let bytes = self.read_extent(old_style.extent)?;
            let (size, data) = bytes.strip_prefix(b"ZLIB")?.split_first_chunk()?;
            return decompress(CompressionFormat::Zlib, data, u64::from_be_bytes(*size));
        };
        let bytes = self.read_extent(section.extent)?;
        let endian = self.headers.endian;
        match (section.is_compressed, self.is_64()) {
            (false, _) => Some(bytes),
            (true, true) => expand::<elf::CompressionHeader64<_>>(&bytes, endian),
            (true, false) => expand::<elf::CompressionHeader32<_>>(&bytes, endian),
        }
    }

    /// Whether it holds DWARF that describes its source.
    pub(crate) fn has_dwarf(&self) -> bool {
        [".debug_info", ".zdebug_info"].iter().any(|name| self.find_section(name).is_some())
    }

    /// The xz-compressed file of symbols in `.gnu_debugdata`.
    pub(crate) fn mini_debug_info(&self) -> Option<Self> {
        let packed = self.section(".gnu_debugdata")?;
        let limit_kb = (MAX_MINI_DEBUG_INFO >> 10) as u32;
        let reader = lzma_rust2::XzReader::new_mem_limit(packed.as_slice(), false, limit_kb);
        let limit = MAX_MINI_DEBUG_INFO.min(packed.len() as u64 * MAX_EXPANSION);
        let mut bytes = Vec::new();
        let len = reader.take(limit).read_to_end(&mut bytes).ok()?;
        Self::from_bytes(bytes).ok().filter(|_| (len as u64) < limit)
    }

    fn find_section(&self, name: &str) -> Option<&Section> {
        self.headers.sections.iter().find(|section| {
            section.kind != elf::SHT_NOBITS && self.headers.name_of(section) == name.as_bytes()
        })
    }
}

fn expand<Header: CompressionHeader<Endian = Endianness>>(
    bytes: &[u8],
    endian: Endianness,
) -> Option<Vec<u8>> {
    let (header, data) = pod::from_bytes::<Header>(bytes).ok()?;
    let format = match header.ch_type(endian) {
        elf::ELFCOMPRESS_ZLIB => CompressionFormat::Zlib,
        elf::ELFCOMPRESS_ZSTD => CompressionFormat::Zstandard,
        _ => return None,
    };
    decompress(format, data, header.ch_size(endian).into())
}

fn decompress(format: CompressionFormat, data: &[u8], uncompressed_size: u64) -> Option<Vec<u8>> {
    if uncompressed_size > Content::MAX_PIECE.min(data.len() as u64 * MAX_EXPANSION) {
        return None;
    }
    Some(CompressedData { format, data, uncompressed_size }.decompress().ok()?.into_owned())
}
