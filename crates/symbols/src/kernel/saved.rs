//! A copy of `/proc/kallsyms` that another profiler kept.

use super::KernelSymbol;
use super::index::{self, Index};
use super::kallsyms::Listing;

/// Looks up the addresses of the boot in which the copy was made.
pub struct SavedKernelSymbols {
    kernel: Index,
    /// With no list of modules to go by, their functions have plain addresses, like generated code.
    others: Index,
}

impl SavedKernelSymbols {
    /// `None` if the text is no list of symbols, or its addresses are hidden.
    pub fn parse(kallsyms: &[u8]) -> Option<Self> {
        let listing = Listing::parse(kallsyms, &[])?;
        let index = |is_generated| Index::in_memory(index::encode(&listing, is_generated, "")?);
        Some(Self { kernel: index(false)?, others: index(true)? })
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
