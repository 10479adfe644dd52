//! The rows of `.symtab` and `.dynsym`, and the string tables that hold their names.

use std::sync::{Arc, Mutex};

use object::read::elf::Sym;
use object::{Endianness, elf, pod};
use operf_profile::FileOffset;
use rustc_hash::FxHashMap;

use super::{Binary, Extent};
use crate::file::until_nul;

/// A string table up to this size is read whole; that is cheaper than many small reads.
const WHOLE_STRINGS: u64 = 256 << 10;
const MAX_NAME: u64 = 1 << 20;

/// A row of a symbol table.
#[derive(Clone, Copy)]
pub(crate) struct RawSymbol {
    /// The position of its name in the string table.
    pub name: u32,
    pub address: u64,
    pub size: u64,
    pub kind: elf::SymbolType,
    pub binding: elf::SymbolBind,
    pub section: elf::SymbolSection,
}

/// Where a symbol table and its strings lie.
#[derive(Clone, Copy)]
pub(crate) struct SymbolSection {
    pub rows: Extent,
    pub strings: Extent,
}

impl Binary {
    /// The full symbol table, which `strip` removes.
    pub(crate) fn symtab(&self) -> Option<SymbolSection> {
        self.symbol_section(elf::SHT_SYMTAB)
    }

    /// The symbols that the dynamic loader sees.
    pub(crate) fn dynsym(&self) -> Option<SymbolSection> {
        self.symbol_section(elf::SHT_DYNSYM).or_else(|| self.dynamic()?.symbols())
    }

    fn symbol_section(&self, kind: elf::SectionType) -> Option<SymbolSection> {
        let sections = &self.headers.sections;
        let table = sections.iter().find(|section| section.kind == kind)?;
        let strings = sections.get(table.link as usize).filter(|s| s.kind == elf::SHT_STRTAB)?;
        Some(SymbolSection { rows: table.extent, strings: strings.extent })
    }

    /// The size of a row of a symbol table.
    pub(crate) fn symbol_size(&self) -> usize {
        if self.is_64() { 24 } else { 16 }
    }

    /// One row of a table.
    pub(crate) fn symbol(&self, table: SymbolSection, index: u32) -> Option<RawSymbol> {
        let size = self.symbol_size() as u64;
        let distance = Some(u64::from(index) * size).filter(|&d| d < table.rows.size)?;
        let offset = FileOffset(table.rows.offset.0.checked_add(distance)?);
        let row = SymbolSection { rows: Extent { offset, size, ..table.rows }, ..table };
        let mut found = None;
        self.for_each_symbol(row, |symbol| found = Some(symbol));
        found
    }

    /// Visits the rows of a table in order.
    pub(crate) fn for_each_symbol(&self, table: SymbolSection, mut visit: impl FnMut(RawSymbol)) {
        for rows in self.content.rows(table.rows.offset.0, table.rows.size, self.symbol_size()) {
            if self.is_64() {
                decode::<elf::Sym64<_>>(&rows, self.headers.endian, &mut visit);
            } else {
                decode::<elf::Sym32<_>>(&rows, self.headers.endian, &mut visit);
            }
        }
    }
}

fn decode<Row: Sym<Endian = Endianness>>(
    bytes: &[u8],
    endian: Endianness,
    visit: &mut impl FnMut(RawSymbol),
) {
    for row in pod::slice_from_all_bytes::<Row>(bytes).unwrap_or_default() {
        visit(RawSymbol {
            name: row.st_name(endian),
            address: row.st_value(endian).into(),
            size: row.st_size(endian).into(),
            kind: row.st_type(),
            binding: row.st_bind(),
            section: row.st_shndx(endian),
        });
    }
}

/// A table of NUL-terminated strings.
pub(crate) enum Strings {
    Whole(Vec<u8>),
    OnDemand {
        binary: Arc<Binary>,
        extent: Extent,
        /// The strings that have been read, since a function is hit at many addresses.
        known: Mutex<FxHashMap<u32, Vec<u8>>>,
    },
}

impl Strings {
    pub fn new(binary: &Arc<Binary>, extent: Extent) -> Self {
        if extent.size > WHOLE_STRINGS {
            return Self::OnDemand { binary: binary.clone(), extent, known: Mutex::default() };
        }
        Self::Whole(binary.read_extent(extent).unwrap_or_default())
    }

    /// The string at `offset`, unless it would have to come from a file that has changed.
    pub fn get(&self, offset: u32) -> Option<Vec<u8>> {
        let (binary, extent, mut known) = match self {
            Self::Whole(bytes) => return Some(until_nul(bytes.get(offset as usize..)?)?.to_vec()),
            Self::OnDemand { binary, extent, known } => (binary, extent, known.lock().ok()?),
        };
        if let Some(name) = known.get(&offset) {
            return Some(name.clone());
        }
        let available = extent.size.checked_sub(offset.into())?;
        let position = extent.offset.0.checked_add(offset.into())?;
        // The length is not known, so read ever more until a NUL turns up.
        let name = [512, 16 << 10, MAX_NAME].into_iter().find_map(|len| {
            Some(until_nul(&binary.content.read(position, available.min(len))?)?.to_vec())
        });
        let Some(name) = name else {
            binary.note_omission("a symbol's name", "is damaged, or past the limit of 1 MiB");
            return None;
        };
        binary.is_unchanged().then(|| known.entry(offset).or_insert(name).clone())
    }
}
