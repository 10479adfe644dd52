//! The dynamic relocations, which are applied when a program starts or a call is first bound.

use object::read::elf::{Rel, Rela};
use object::{Endianness, elf, pod};

use super::{Binary, Extent};

const MAX_TABLES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Relocation {
    /// The linked address of the word that it fills in, such as a slot of the GOT.
    pub slot: u64,
    pub kind: elf::RelocationType,
    /// An index into `.dynsym`; 0 if the value depends on no symbol.
    pub symbol: u32,
    /// The addend; `None` in a table of the `REL` kind, where the slot itself holds it.
    pub addend: Option<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct RelocationTable {
    pub rows: Extent,
    pub has_addends: bool,
}

impl Binary {
    /// The tables of relocations that are loaded. They are found through the sections if there are
    /// any, as a static program has no dynamic segment.
    pub(crate) fn relocation_tables(&self) -> Vec<RelocationTable> {
        if self.headers.sections.is_empty() {
            return self.dynamic().map(|dynamic| dynamic.relocations()).unwrap_or_default();
        }
        let loaded = self.headers.sections.iter().filter(|section| section.extent.address != 0);
        loaded
            .filter(|section| matches!(section.kind, elf::SHT_REL | elf::SHT_RELA))
            .map(|s| RelocationTable { rows: s.extent, has_addends: s.kind == elf::SHT_RELA })
            .take(MAX_TABLES)
            .collect()
    }

    pub(crate) fn for_each_relocation(
        &self,
        table: RelocationTable,
        mut visit: impl FnMut(Relocation),
    ) {
        // A row has an address, a word with the type and the symbol, and perhaps an addend.
        let row_size = usize::from(self.word_size()) * if table.has_addends { 3 } else { 2 };
        let endian = self.headers.endian;
        for rows in self.content.rows(table.rows.offset.0, table.rows.size, row_size) {
            match (self.is_64(), table.has_addends) {
                (true, true) => with_addends::<elf::Rela64<_>>(&rows, endian, &mut visit),
                (false, true) => with_addends::<elf::Rela32<_>>(&rows, endian, &mut visit),
                (true, false) => without_addends::<elf::Rel64<_>>(&rows, endian, &mut visit),
                (false, false) => without_addends::<elf::Rel32<_>>(&rows, endian, &mut visit),
            }
        }
    }
}

fn with_addends<Row: Rela<Endian = Endianness>>(
    bytes: &[u8],
    endian: Endianness,
    visit: &mut impl FnMut(Relocation),
) {
    for row in pod::slice_from_all_bytes::<Row>(bytes).unwrap_or_default() {
        visit(Relocation {
            slot: row.r_offset(endian).into(),
            kind: row.r_type(endian, false),
            symbol: row.r_sym(endian, false),
            addend: Some(row.r_addend(endian).into() as u64),
        });
    }
}

fn without_addends<Row: Rel<Endian = Endianness>>(
    bytes: &[u8],
    endian: Endianness,
    visit: &mut impl FnMut(Relocation),
) {
    for row in pod::slice_from_all_bytes::<Row>(bytes).unwrap_or_default() {
        visit(Relocation {
            slot: row.r_offset(endian).into(),
            kind: row.r_type(endian),
            symbol: row.r_sym(endian),
            addend: None,
        });
    }
}
