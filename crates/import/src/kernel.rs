//! Kernel addresses in foreign profiles, in the form that our own recordings give them.

use std::io::Read;

use operf_profile::{Address, FileOffset, Image};
use operf_symbols::{KernelSymbol, SavedKernelSymbols, Symbol};

/// The size limit of a copy of `/proc/kallsyms`, which is several times the longest real one.
const KALLSYMS_LIMIT: u64 = 64 << 20;

/// Reads a copy of `/proc/kallsyms`.
pub fn saved_symbols(kallsyms: impl Read) -> Option<SavedKernelSymbols> {
    let mut text = Vec::new();
    let size = kallsyms.take(KALLSYMS_LIMIT + 1).read_to_end(&mut text).ok()?;
    // In a list that is cut, a function would seem to cover those that are missing.
    if size as u64 > KALLSYMS_LIMIT {
        return None;
    }
    SavedKernelSymbols::parse(&text)
}

/// A kernel address, resolved to the kernel or a module, an offset from its base, and a function.
pub struct KernelLocation {
    pub image: Image,
    pub offset: FileOffset,
    pub symbol: Option<Symbol>,
}

impl KernelLocation {
    pub fn in_function(address: Address, found: KernelSymbol) -> Self {
        let KernelSymbol { module, image_base, name, start, size } = found;
        let start = start.wrapping_sub(image_base);
        Self {
            image: module.map_or_else(Image::kernel, |name| Image::module(name.as_bytes())),
            offset: address.offset_from(Address(image_base)),
            symbol: Some(Symbol { name, start: FileOffset(start), size, address: start }),
        }
    }

    pub fn unnamed(image: Image, offset: FileOffset) -> Self {
        Self { image, offset, symbol: None }
    }
}
