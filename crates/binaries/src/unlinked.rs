//! The functions of ELF files that have no segments: kernel modules, and OProfile's JIT objects.

use object::{Object, ObjectSection, ObjectSymbol, SectionKind};
use operf_profile::{FileOffset, Image, ImageKind, Naming};
use operf_symbols::{Binary, Symbol};

/// Whether the image is a `TGID.jo` in a session, whose offsets are run-time addresses.
pub(crate) fn is_jit_object(image: &Image) -> bool {
    image.naming == Naming::FromFile && image.path.as_bytes().ends_with(b".jo")
}

/// Functions by ascending address, which is also their offset.
pub(crate) struct UnlinkedSymbols(Vec<Symbol>);

impl UnlinkedSymbols {
    /// Reads the functions of a file. A module's offsets count from its `.text`, so its other
    /// sections are left out.
    pub fn read(image: &Image, binary: &Binary) -> Option<Self> {
        let bytes = binary.read_at(FileOffset(0), binary.identity().size?)?;
        let file = object::File::parse(&*bytes).ok()?;
        let function = |symbol: object::Symbol<'_, '_>| {
            let section = file.section_by_index(symbol.section_index()?).ok()?;
            let is_code = match image.kind {
                ImageKind::Module => section.name() == Ok(".text"),
                _ => section.kind() == SectionKind::Text,
            };
            if !is_code {
                return None;
            }
            let name = symbol.name_bytes().ok()?;
            let address = symbol.address();
            // A JIT object gives each method a section, and no size.
            let rest = section.address().saturating_add(section.size()).saturating_sub(address);
            let size =
                if symbol.size() == 0 && is_jit_object(image) { rest } else { symbol.size() };
            let symbol = Symbol { name: name.into(), start: FileOffset(address), size, address };
            (size > 0 && !name.is_empty()).then_some(symbol)
        };
        let mut symbols: Vec<_> = file.symbols().filter_map(function).collect();
        symbols.sort_by_key(|symbol| symbol.address);
        Some(Self(symbols))
    }

    pub fn lookup(&self, offset: FileOffset) -> Option<Symbol> {
        let before = &self.0[..self.0.partition_point(|symbol| symbol.address <= offset.0)];
        before.last().filter(|symbol| offset.0 - symbol.address < symbol.size).cloned()
    }
}
