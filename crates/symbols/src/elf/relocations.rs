//! The relocations that are applied when a program starts.

use object::read::elf::{Rel, Rela};
use object::{Endianness, elf, pod};

use super::{Binary, Extent};

#[derive(Clone, Copy)]
pub(crate) struct Relocation {
    /// The address that it fills in.
    pub slot: u64,
    pub kind: elf::RelocationType,
    pub symbol: u32,
    /// `None` if the slot itself holds it.
    pub addend: Option<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct RelocationTable {
    pub rows: Extent,
    pub has_addends: bool,
}

impl Binary {
    /// The loaded tables, through the sections if there are any: a static program has no others.
    pub(crate) fn relocation_tables(&self) -> Vec<RelocationTable> {
        if self.headers.sections.is_empty() {
            return self.dynamic().map(|dynamic| dynamic.relocations()).unwrap_or_default();
        }
        let loaded = self.headers.sections.iter().filter(|section| section.extent.address != 0);
        loaded
            .filter(|section| matches!(section.kind, elf::SHT_REL | elf::SHT_RELA))
            .map(|s| RelocationTable { rows: s.extent, has_addends: s.kind == elf::SHT_RELA })
            .take(16)
            .collect()
    }

    pub(crate) fn for_each_relocation(
        &self,
        table: RelocationTable,
        mut visit: impl FnMut(Relocation),
    ) {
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
        let (kind, symbol) = (row.r_type(endian), row.r_sym(endian));
        visit(Relocation { slot: row.r_offset(endian).into(), kind, symbol, addend: None });
    }
}
