//! The functions of a binary, merged from every source that names them.
//!
//! An address in a PLT section is named after its stub's target ([`plt`]). Any other is looked up
//! in the ELF symbols ([`elf_symbols`]), then in Go's own table, and last among the bodies of vDSO
//! functions ([`vdso`]).

mod elf_symbols;
mod plt;
mod stub_code;
mod unwind_ranges;
mod vdso;

use std::sync::{Arc, Mutex, OnceLock};

use operf_profile::{Bounds, FileOffset, Function, ImageId, Name};

use crate::linked_symbol::LinkedSymbol;
use crate::unwind::UnwindTable;
use crate::{Binary, DebugSearch, GoTable};
use elf_symbols::ElfSymbols;
pub use plt::PLT_SECTIONS;
use plt::Plt;

/// A named range of code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Its name, still mangled, without `@VERSION`.
    pub name: Name,
    /// The position in the file of its first byte.
    pub start: FileOffset,
    /// Its length in bytes.
    pub size: u64,
    /// The address of its first byte, as linked.
    pub address: u64,
}

impl Symbol {
    /// The symbol as a function of `image` in a profile.
    pub fn in_image(self, image: ImageId) -> Function {
        let Self { name, start, size, address } = self;
        Function::new(image, name, start, size, address)
    }
}

/// Finds the function that holds a byte of a binary.
pub struct SymbolTable {
    binary: Arc<Binary>,
    symbols: ElfSymbols,
    plt: Plt,
    go: OnceLock<Option<GoTable>>,
    vdso_bodies: Vec<LinkedSymbol>,
    search: DebugSearch,
    /// The unwind table, which is loaded when bounds are first asked for.
    unwind_table: Mutex<Option<UnwindTable>>,
}

impl SymbolTable {
    /// Reads the symbols of `binary` and of its debug file. What is damaged is left out.
    pub fn load(binary: Arc<Binary>, search: &DebugSearch) -> Self {
        let symbols = ElfSymbols::load(&binary, search);
        let is_vdso = binary.path().as_os_str().is_empty();
        let vdso_bodies = if is_vdso { vdso::bodies(&binary, &symbols) } else { Vec::new() };
        Self {
            plt: Plt::new(&binary),
            go: OnceLock::new(),
            binary,
            symbols,
            vdso_bodies,
            search: search.clone(),
            unwind_table: Mutex::default(),
        }
    }

    /// The file that it describes.
    pub fn binary(&self) -> &Arc<Binary> {
        &self.binary
    }

    /// The innermost function that covers `offset`.
    pub fn lookup(&self, offset: FileOffset) -> Option<Symbol> {
        self.with_offset(self.at_address(self.binary.address_of(offset)?)?)
    }

    /// Like [`Self::lookup`] for the byte that is linked at `address`, in a table that was loaded
    /// from a debug file alone. Such a file does not say where its code lay in the binary.
    pub fn lookup_linked(&self, address: u64, offset: FileOffset) -> Option<Symbol> {
        let found = self.symbols.lookup(address)?;
        let start = FileOffset(offset.0.checked_sub(address - found.address)?);
        Some(Symbol { name: found.name.into(), start, size: found.size, address: found.address })
    }

    /// A symbol of this table as a function of `image`, with its aliases. Those are read anew each
    /// time, so ask once for a function and not for each of its addresses.
    pub fn with_aliases(&self, symbol: Symbol, image: ImageId) -> Function {
        let mut function = symbol.in_image(image);
        // A stub's own symbols are only the linker's spellings of `NAME@plt`.
        if !self.plt.holds(function.address) {
            function.aliases =
                self.symbols.other_names(&function.name, function.address, function.size);
        }
        function
    }

    /// The bounds of the function at `offset` according to the unwind table, which survives
    /// stripping. If `.eh_frame_hdr` indexes that, only the function's own FDE is read.
    pub fn unwind_bounds(&self, offset: FileOffset) -> Option<Bounds> {
        let mut table = self.unwind_table.lock().ok()?;
        let load = || UnwindTable::load(Arc::clone(&self.binary), self.search.clone());
        let range = table.get_or_insert_with(load).range_around(self.binary.address_of(offset)?)?;
        let start = self.binary.offset_of(range.start)?;
        let bounds =
            Bounds { start, size: range.end.checked_sub(range.start)?, address: range.start };
        (bounds.address_of(offset).is_some() && self.binary.is_unchanged()).then_some(bounds)
    }

    /// Every function by address, each under its preferred name.
    pub fn functions(&self) -> impl Iterator<Item = Symbol> {
        let go = self.go().into_iter().flat_map(GoTable::functions);
        let mut functions: Vec<LinkedSymbol> = (self.symbols.functions())
            .filter(|symbol| !self.plt.holds(symbol.address))
            .chain(go.filter(|symbol| self.symbols.lookup(symbol.address).is_none()))
            .chain(self.plt.functions(&self.symbols))
            .chain(self.vdso_bodies.iter().cloned())
            .collect();
        functions.sort_by_key(|symbol| symbol.address);
        functions.into_iter().filter_map(|symbol| self.with_offset(symbol))
    }

    /// Every function once for each name that the symbol tables give it.
    pub fn aliases(&self) -> impl Iterator<Item = Symbol> {
        self.symbols.aliases().filter_map(|symbol| self.with_offset(symbol))
    }

    /// Whether the function is an IFUNC resolver, which only chooses the one that its name stands
    /// for.
    pub fn is_indirect(&self, function: &Symbol) -> bool {
        self.symbols.indirect_function(function.address).is_some()
    }

    /// The function that covers a linked address.
    pub(crate) fn at_address(&self, address: u64) -> Option<LinkedSymbol> {
        let stub = || self.plt.lookup(address, &self.symbols);
        // Some linkers give stubs symbols, each in its own style, so our own name comes first.
        if self.plt.holds(address) {
            return stub().or_else(|| self.symbols.lookup(address));
        }
        let holds = |body: &&LinkedSymbol| address.wrapping_sub(body.address) < body.size;
        let found = (self.symbols.lookup(address))
            .or_else(|| self.go()?.lookup(address))
            .or_else(|| self.vdso_bodies.iter().find(holds).cloned());
        // Without section headers nothing says where the PLT is, so any unnamed code may be a stub.
        if found.is_none() && self.binary.headers.sections.is_empty() {
            return stub();
        }
        found
    }

    fn go(&self) -> Option<&GoTable> {
        self.go.get_or_init(|| GoTable::load(&self.binary)).as_ref()
    }

    fn with_offset(&self, LinkedSymbol { name, address, size }: LinkedSymbol) -> Option<Symbol> {
        Some(Symbol { name: name.into(), start: self.binary.offset_of(address)?, size, address })
    }
}
