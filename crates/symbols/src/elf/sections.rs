//! Sections by name, and the ways in which they are compressed.

use std::io::Read;

use object::read::elf::CompressionHeader;
use object::{CompressedData, CompressionFormat, Endianness, elf, pod};

use super::headers::Section;
use super::{Binary, Extent};
use crate::file::Content;

/// The limit on a section's compression ratio. Deflate cannot exceed 1,032 to 1, and real debug
/// information is nearer 5 to 1.
const MAX_EXPANSION: u64 = 1100;
const MAX_MINI_DEBUG_INFO: u64 = 256 << 20;

/// Why a part of a file is not read, to follow its name in a sentence.
type Cause = &'static str;

const TOO_LARGE: Cause = "is past the limit of 4 GiB";
const TOO_DENSE: Cause = "is past the limit of 1100 times its packed size";
const UNREADABLE: Cause = "is damaged, or too large for the memory";

impl Binary {
    /// Where a section lies, if it has bytes in this file.
    pub fn section_header(&self, name: &str) -> Option<Extent> {
        self.find_section(name).map(|section| section.extent)
    }

    /// The bytes of a section, decompressed. `.debug_x` also finds `.zdebug_x`.
    ///
    /// A section that is there but cannot be read is added to the [`Self::omissions`].
    pub fn section(&self, name: &str) -> Option<Vec<u8>> {
        let old_style = || self.find_section(&format!(".z{}", name.strip_prefix('.')?));
        match self.read_section(self.find_section(name).or_else(old_style)?) {
            Ok(bytes) => Some(bytes),
            Err(cause) => {
                self.note_omission(&format!("the section {name}"), cause);
                None
            }
        }
    }

    fn read_section(&self, section: &Section) -> Result<Vec<u8>, Cause> {
        self.check_extent(section.extent)?;
        let bytes = self.read_extent(section.extent).ok_or(UNREADABLE)?;
        let endian = self.headers.endian;
        match (section.is_compressed, self.is_64()) {
            (true, true) => expand::<elf::CompressionHeader64<_>>(&bytes, endian),
            (true, false) => expand::<elf::CompressionHeader32<_>>(&bytes, endian),
            _ if self.headers.name_of(section).starts_with(b".zdebug") => {
                let packed = bytes.strip_prefix(b"ZLIB").and_then(<[u8]>::split_first_chunk);
                let (size, data) = packed.ok_or(UNREADABLE)?;
                decompress(CompressionFormat::Zlib, data, u64::from_be_bytes(*size))
            }
            _ => Ok(bytes),
        }
    }

    /// Fails, with the cause, if a part of the file cannot be read.
    pub(crate) fn check_extent(&self, Extent { offset, size, .. }: Extent) -> Result<(), Cause> {
        if size > Content::MAX_PIECE {
            Err(TOO_LARGE)
        } else if offset.0.saturating_add(size) > self.content.size() {
            Err("is cut short")
        } else {
            Ok(())
        }
    }

    /// Whether it holds DWARF that describes its source.
    pub fn has_dwarf(&self) -> bool {
        [".debug_info", ".zdebug_info"].iter().any(|name| self.find_section(name).is_some())
    }

    /// The MiniDebugInfo in `.gnu_debugdata`: an xz-compressed ELF file with the symbols that
    /// `.dynsym` lacks.
    pub(crate) fn mini_debug_info(&self) -> Option<Self> {
        let packed = self.section(".gnu_debugdata")?;
        let limit_kb = (MAX_MINI_DEBUG_INFO >> 10) as u32;
        let reader = lzma_rust2::XzReader::new_mem_limit(packed.as_slice(), false, limit_kb);
        let limit = MAX_MINI_DEBUG_INFO.min(packed.len() as u64 * MAX_EXPANSION);
        let mut bytes = Vec::new();
        let read = match reader.take(limit).read_to_end(&mut bytes).map(|len| len as u64) {
            Ok(MAX_MINI_DEBUG_INFO) => Err("is past the limit of 256 MiB"),
            Ok(len) if len == limit => Err(TOO_DENSE),
            Ok(_) => Self::from_bytes(bytes).map_err(|_| UNREADABLE),
            Err(_) => Err(UNREADABLE),
        };
        if let Err(cause) = read {
            self.note_omission("the section .gnu_debugdata", cause);
        }
        read.ok()
    }

    fn find_section(&self, name: &str) -> Option<&Section> {
        self.headers.sections.iter().find(|section| {
            section.kind != elf::SHT_NOBITS && self.headers.name_of(section) == name.as_bytes()
        })
    }
}

/// Decompresses a section that has the flag `SHF_COMPRESSED`.
fn expand<Header: CompressionHeader<Endian = Endianness>>(
    bytes: &[u8],
    endian: Endianness,
) -> Result<Vec<u8>, Cause> {
    let (header, data) = pod::from_bytes::<Header>(bytes).map_err(|()| UNREADABLE)?;
    let format = match header.ch_type(endian) {
        elf::ELFCOMPRESS_ZLIB => CompressionFormat::Zlib,
        elf::ELFCOMPRESS_ZSTD => CompressionFormat::Zstandard,
        _ => return Err("is packed with neither zlib nor zstd"),
    };
    decompress(format, data, header.ch_size(endian).into())
}

fn decompress(
    format: CompressionFormat,
    data: &[u8],
    uncompressed_size: u64,
) -> Result<Vec<u8>, Cause> {
    if uncompressed_size > Content::MAX_PIECE {
        return Err(TOO_LARGE);
    }
    if uncompressed_size > data.len() as u64 * MAX_EXPANSION {
        return Err(TOO_DENSE);
    }
    let bytes = CompressedData { format, data, uncompressed_size }.decompress();
    Ok(bytes.map_err(|_| UNREADABLE)?.into_owned())
}
