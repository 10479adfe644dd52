//! The functions of a binary, merged from every source that names them.

mod index;
mod unwind_ranges;

use std::sync::Arc;

use operf_profile::{FileOffset, Name};

use crate::{Binary, DebugSearch};
use index::Index;

/// A named range of code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Still mangled, without `@VERSION`.
    pub name: Name,
    /// Its first byte.
    pub start: FileOffset,
    /// Its length in bytes.
    pub size: u64,
    /// The address of its first byte, as linked.
    pub address: u64,
}

/// A function before it is placed in the file.
#[derive(Clone)]
pub(crate) struct Named {
    pub name: Vec<u8>,
    pub address: u64,
    pub size: u64,
}

/// Finds the function that holds a byte of a binary.
pub struct SymbolTable {
    binary: Arc<Binary>,
    index: Index,
}

impl SymbolTable {
    /// Reads the symbols of `binary` and of its debug file. What is damaged is left out.
    pub fn load(binary: Arc<Binary>, search: &DebugSearch) -> Self {
        let index = Index::load(&binary, search);
        Self { binary, index }
    }

    /// The file that it describes.
    pub fn binary(&self) -> &Arc<Binary> {
        &self.binary
    }

    /// The innermost function that covers `offset`.
    pub fn lookup(&self, offset: FileOffset) -> Option<Symbol> {
        self.place(self.at_address(self.binary.address_of(offset)?)?)
    }

    /// Every function by address, each under its preferred name.
    pub fn functions(&self) -> impl Iterator<Item = Symbol> {
        self.index.functions().filter_map(|named| self.place(named))
    }

    pub(crate) fn at_address(&self, address: u64) -> Option<Named> {
        self.index.lookup(address)
    }

    fn place(&self, Named { name, address, size }: Named) -> Option<Symbol> {
        Some(Symbol { name: name.into(), start: self.binary.offset_of(address)?, size, address })
    }
}
