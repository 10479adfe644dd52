//! A copy of `/proc/kallsyms` that another profiler kept.

use super::index::{self, Index};
use super::kallsyms::{Lifetime, Listing};
use super::symbol::KernelSymbol;

/// Looks up the addresses of the boot in which the copy was made.
pub struct SavedKernelSymbols {
    kernel: Index,
    /// The index of modules and generated code. With no list of modules to go by, the functions of
    /// both have plain addresses for offsets.
    others: Index,
}

impl SavedKernelSymbols {
    /// Returns `None` if the text is no list of symbols, or its addresses are hidden.
    pub fn parse(kallsyms: &[u8]) -> Option<Self> {
        let listing = Listing::parse(kallsyms, &[])?;
        let index = |lifetime| Index::in_memory(index::encode(&listing, lifetime, "")?);
        Some(Self { kernel: index(Lifetime::Lasting)?, others: index(Lifetime::Generated)? })
    }

    /// The address of `_text`.
    pub fn text_base(&self) -> u64 {
        self.kernel.summary.text_base
    }

    /// The function that holds `address`.
    pub fn lookup(&self, address: u64) -> Option<KernelSymbol> {
        let index = [&self.kernel, &self.others].into_iter().find(|index| index.covers(address))?;
        index.lookup(address).ok()?
    }
}
