//! ELF files as they lie in a process: where their code is, and what can be read without the file.
//!
//! A loader adds one number, the load bias, to the linked address of every segment. Most functions
//! here work out that bias from one known page.

use std::ops::Range;
use std::path::Path;

use object::elf;
use operf_profile::{Address, FileOffset};

use super::{Binary, Extent, Headers, SMALLEST_PAGE, Segment};
use crate::DebugSearch;
use crate::file::Content;

/// The most of an image that is copied from a process. Its build id and exported names come first.
const MAX_FROM_MEMORY: u64 = 64 << 20;
/// How many segments that share one page of a file are considered.
const MAX_SEGMENTS_IN_PAGE: usize = 4;

/// Fills a buffer from a process's memory, and says whether that worked.
pub type ReadMemory<'a> = &'a mut dyn FnMut(Address, &mut [u8]) -> bool;

/// Where a segment of code lies in a process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedCode {
    /// The pages that it takes up.
    pub addresses: Range<Address>,
    /// The address that byte 0 of the file would have. It wraps if that is below address 0.
    pub base: Address,
}

impl PlacedCode {
    fn new(code: Extent, start: u64) -> Self {
        Self {
            addresses: pages_of(start, code.size),
            base: Address(start.wrapping_sub(code.offset.0)),
        }
    }
}

/// The whole pages that `size` bytes at `start` touch.
fn pages_of(start: u64, size: u64) -> Range<Address> {
    let round_down = |address: u64| Address(address / SMALLEST_PAGE * SMALLEST_PAGE);
    round_down(start)..round_down(start.saturating_add(size).saturating_add(SMALLEST_PAGE - 1))
}

impl Binary {
    /// Where its code is, if a loader has put the page at `offset` of the file at `address`.
    ///
    /// Segments can share a page of the file, and each implies another load bias. So there is a
    /// list for each segment that has a part of the page.
    pub fn code_placed_by(&self, address: Address, offset: FileOffset) -> Vec<Vec<PlacedCode>> {
        let loads = self.segments(elf::PT_LOAD).map(|load| load.extent);
        loads
            .filter(|load| pages_of(load.offset.0, load.size).contains(&Address(offset.0)))
            .map(|load| {
                let linked = load.address.wrapping_sub(load.offset.0).wrapping_add(offset.0);
                self.code_moved_by(address.0.wrapping_sub(linked))
            })
            .take(MAX_SEGMENTS_IN_PAGE)
            .collect()
    }

    fn code_moved_by(&self, bias: u64) -> Vec<PlacedCode> {
        let place = |code: Extent| PlacedCode::new(code, code.address.wrapping_add(bias));
        self.code_segments().map(place).collect()
    }

    /// Where its code would be, if `page`, which is at `address`, equals exactly one page of its
    /// code.
    pub fn code_placed_like(&self, page: &[u8], address: Address) -> Option<PlacedCode> {
        let holds = |offset, bytes: &[u8]| {
            self.read_at(FileOffset(offset), bytes.len() as u64).is_some_and(|found| found == bytes)
        };
        // Comparing a few bytes first spares reading most pages whole.
        let head = page.get(..32)?;
        let pages = self.code_segments().flat_map(|code| {
            let end = code.offset.0.saturating_add(code.size.min(self.size_from(code.offset)));
            let offsets = pages_of(code.offset.0, 0).start.0..end;
            offsets.step_by(SMALLEST_PAGE as usize).map(move |offset| (code, offset))
        });
        let mut equal = pages.filter(|&(_, offset)| holds(offset, head) && holds(offset, page));
        let (code, offset) = equal.next()?;
        if equal.next().is_some() {
            return None;
        }
        let base = address.0.wrapping_sub(offset);
        Some(PlacedCode::new(code, base.wrapping_add(code.offset.0)))
    }

    /// Whether it lists sections of code. A copy of a file's first segment alone does not.
    pub fn has_code_sections(&self) -> bool {
        let is_text = |section| self.headers.name_of(section) == b".text";
        self.headers.sections.iter().any(|section| section.is_code && is_text(section))
    }

    /// Copies the image whose ELF header is at `header` in a process, if it has code at `code`.
    /// Returns it with the position of that segment. `path` leads to its debug files.
    pub fn from_memory(
        read: ReadMemory<'_>,
        header: Address,
        code: Range<Address>,
        path: &Path,
    ) -> Option<(Self, PlacedCode)> {
        let first_page = Content::Memory(read_bytes(read, header, SMALLEST_PAGE)?);
        let headers = Headers::read(&first_page).ok()?;
        let loads = || headers.segments.iter().filter(|segment| segment.kind == elf::PT_LOAD);
        let first = loads().next()?.extent;
        let bias = header.0.wrapping_sub(first.address.wrapping_sub(first.offset.0));
        // Finds the segment that overlaps `code`, given a rule for where each one starts.
        let find_code = |start_of: &dyn Fn(Extent) -> u64| {
            let segments = loads().filter(|load| load.is_code).map(|load| load.extent);
            let mut placed = segments.map(|extent| PlacedCode::new(extent, start_of(extent)));
            placed.find(|it| it.addresses.start < code.end && code.start < it.addresses.end)
        };
        let parse = |bytes| Self::new(Content::Memory(bytes), path, None).ok();
        // A program may have read the whole file into memory, and run it there. Then the segments
        // lie at their file offsets, and the symbols are there too.
        if let Some(placed) = find_code(&|extent| header.0.wrapping_add(extent.offset.0))
            && headers.length <= MAX_FROM_MEMORY
            && let Some(whole) = read_bytes(read, header, headers.length).and_then(parse)
            && whole.has_code_sections()
        {
            return Some((whole, placed));
        }
        let placed = find_code(&|extent| extent.address.wrapping_add(bias))?;
        Some((parse(file_of_segments(read, &headers, bias)?)?, placed))
    }

    /// Makes a stand-in for a file that has gone, if its build id leads to a debug file. `mapped`
    /// is the part of the file that held the code. The stand-in has no bytes, but a symbol table
    /// can be loaded for it.
    pub fn from_debug_file(
        search: &DebugSearch,
        build_id: &[u8],
        mapped: Range<FileOffset>,
        path: &Path,
    ) -> Option<Self> {
        let mut headers = search.by_build_id(build_id).next()?.headers;
        // A debug file keeps the addresses of its segments but not their offsets. So the mapping
        // must be that of the only segment of code, whole.
        headers.segments.retain(|segment| segment.kind == elf::PT_LOAD && segment.is_code);
        let [Segment { extent, memory_size, .. }] = &mut headers.segments[..] else { return None };
        let pages = pages_of(extent.address, *memory_size);
        if pages.end.distance_from(pages.start) != mapped.end.0.checked_sub(mapped.start.0)? {
            return None;
        }
        extent.offset = FileOffset(mapped.start.0 + extent.address % SMALLEST_PAGE);
        extent.size = *memory_size;
        headers.sections.clear();
        let mut binary = Self::with_headers(Content::Memory(Vec::new()), headers, path, None);
        binary.identity.size = None;
        Some(binary)
    }
}

fn read_bytes(read: ReadMemory<'_>, start: Address, length: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    read(start, &mut bytes).then_some(bytes)
}

/// Puts the loaded segments back where they were in the file.
fn file_of_segments(read: ReadMemory<'_>, headers: &Headers, bias: u64) -> Option<Vec<u8>> {
    const MAX_SEGMENTS: usize = 16;
    let extents = |kind| headers.segments.iter().filter(move |it| it.kind == kind);
    let mut file = Vec::new();
    for &Segment { extent, .. } in extents(elf::PT_LOAD).take(MAX_SEGMENTS) {
        let start = extent.offset.0.min(MAX_FROM_MEMORY) as usize;
        let end = extent.offset.0.saturating_add(extent.size).min(MAX_FROM_MEMORY) as usize;
        if start < end {
            file.resize(file.len().max(end), 0);
            if !read(Address(extent.address.wrapping_add(bias)), &mut file[start..end]) {
                return None;
            }
        }
    }
    // The section headers are not loaded, so the file header must not point to them.
    let e_shoff = if headers.is_64 { 40..48 } else { 32..36 };
    file.get_mut(e_shoff)?.fill(0);
    if let Some(&Segment { extent, .. }) = extents(elf::PT_DYNAMIC).next()
        && let Some(rest) = file.get_mut(extent.offset.0 as usize..)
    {
        let length = rest.len().min(extent.size as usize);
        let word_size = if headers.is_64 { 8 } else { 4 };
        undo_relocation(&mut rest[..length], word_size, bias);
    }
    Some(file)
}

/// Turns the addresses in a dynamic segment back into linked ones. glibc's loader adds the load
/// bias to them. Others do not, so an address below the bias is left alone.
fn undo_relocation(dynamic: &mut [u8], word_size: usize, bias: u64) {
    const ADDRESS_TAGS: [elf::DynamicTag; 8] = [
        elf::DT_HASH,
        elf::DT_GNU_HASH,
        elf::DT_STRTAB,
        elf::DT_SYMTAB,
        elf::DT_PLTGOT,
        elf::DT_JMPREL,
        elf::DT_RELA,
        elf::DT_REL,
    ];
    // A process has this machine's byte order.
    let low = if cfg!(target_endian = "little") { 0..word_size } else { 8 - word_size..8 };
    let number = |bytes: &[u8]| {
        let mut word = [0; 8];
        word[low.clone()].copy_from_slice(bytes);
        u64::from_ne_bytes(word)
    };
    for entry in dynamic.chunks_exact_mut(2 * word_size) {
        let (tag, value) = entry.split_at_mut(word_size);
        if ADDRESS_TAGS.iter().any(|known| known.0 as u64 == number(tag))
            && let Some(linked) = number(value).checked_sub(bias)
        {
            value.copy_from_slice(&linked.to_ne_bytes()[low.clone()]);
        }
    }
}
