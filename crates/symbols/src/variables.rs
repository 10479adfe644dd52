//! The names of a binary's data.

use std::sync::Arc;

use object::elf;

use crate::elf::{RawSymbol, Strings};
use crate::{Binary, DebugSearch};

/// Finds the variable that holds an address.
#[derive(Default)]
pub struct Variables {
    /// The symbols of data, in order of address.
    rows: Vec<RawSymbol>,
    strings: Option<Strings>,
}

impl Variables {
    /// Reads the fullest table of symbols that `binary` or its debug file has.
    pub fn load(binary: &Arc<Binary>, search: &DebugSearch) -> Self {
        let full = |file: Arc<Binary>| Some((file.symtab()?, file));
        let table = full(Arc::clone(binary))
            .or_else(|| search.candidates(binary).map(Arc::new).find_map(full))
            .or_else(|| Some((binary.dynsym()?, Arc::clone(binary))));
        let Some((table, file)) = table else { return Self::default() };
        let mut rows = Vec::new();
        file.for_each_symbol(table, |row| {
            if row.kind == elf::STT_OBJECT && row.size > 0 && row.section != elf::SHN_UNDEF {
                rows.push(row);
            }
        });
        rows.sort_by_key(|row| row.address);
        let strings = binary.is_unchanged().then(|| Strings::new(&file, table.strings));
        Self { rows, strings }
    }

    /// The mangled name of the variable at a linked address, and how far into it that lies.
    pub fn lookup(&self, address: u64) -> Option<(Vec<u8>, u64)> {
        let row = self.rows[..self.rows.partition_point(|row| row.address <= address)].last()?;
        let distance = Some(address - row.address).filter(|&distance| distance < row.size)?;
        Some((self.strings.as_ref()?.get(row.name)?, distance))
    }
}
