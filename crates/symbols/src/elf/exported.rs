//! Finds symbols by name, data too, for reading a runtime's own tables.

use std::collections::BTreeMap;

use object::elf;

use super::{Binary, SymbolSection};
use crate::file::until_nul;

/// String tables that are larger than this are not searched.
const MOST_STRING_BYTES: u64 = 256 << 20;

/// A symbol that a binary defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Its first byte, as linked.
    pub address: u64,
    /// Its length in bytes.
    pub size: u64,
}

impl Binary {
    /// Looks names up among the symbols that the dynamic loader sees.
    pub fn exported<const N: usize>(&self, names: [&str; N]) -> [Option<Definition>; N] {
        self.dynsym().map_or([None; N], |table| self.definitions_in(table, names))
    }

    /// Looks names up in the full symbol table, which is larger and may have been stripped.
    pub fn listed<const N: usize>(&self, names: [&str; N]) -> [Option<Definition>; N] {
        self.symtab().map_or([None; N], |table| self.definitions_in(table, names))
    }

    /// The symbols of `.symtab` and `.dynsym` whose names are wanted.
    pub fn definitions(&self, is_wanted: impl Fn(&[u8]) -> bool) -> BTreeMap<Vec<u8>, Definition> {
        let mut found = BTreeMap::new();
        for table in self.symtab().into_iter().chain(self.dynsym()) {
            self.for_each_definition(table, &self.strings_of(table), |name, definition| {
                if is_wanted(name) {
                    found.insert(name.to_vec(), definition);
                }
            });
        }
        found
    }

    fn definitions_in<const N: usize>(
        &self,
        table: SymbolSection,
        names: [&str; N],
    ) -> [Option<Definition>; N] {
        let mut found = [None; N];
        let strings = self.strings_of(table);
        // Most binaries have none of the names, and a search of the strings spares reading their
        // rows.
        if names.iter().any(|name| memchr::memmem::find(&strings, name.as_bytes()).is_some()) {
            self.for_each_definition(table, &strings, |name, definition| {
                if let Some(index) = names.iter().position(|wanted| wanted.as_bytes() == name) {
                    found[index] = Some(definition);
                }
            });
        }
        found
    }

    fn strings_of(&self, table: SymbolSection) -> Vec<u8> {
        if table.strings.size > MOST_STRING_BYTES {
            return Vec::new();
        }
        self.read_extent(table.strings).unwrap_or_default()
    }

    fn for_each_definition(
        &self,
        table: SymbolSection,
        strings: &[u8],
        mut visit: impl FnMut(&[u8], Definition),
    ) {
        self.for_each_symbol(table, |symbol| {
            if symbol.section != elf::SHN_UNDEF
                && let Some(name) = strings.get(symbol.name as usize..).and_then(until_nul)
            {
                visit(name, Definition { address: symbol.address, size: symbol.size });
            }
        });
    }
}
