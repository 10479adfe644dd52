//! The source lines that another tool's file gives, for functions that no binary describes.

use operf_binaries::{Binaries, SourceLine};
use operf_profile::{FunctionSource, Location, Profile};
use rustc_hash::FxHashMap;

use crate::symbols::{SymbolId, Symbols};

/// The lines that a profile itself states, by symbol.
#[derive(Default)]
pub(crate) struct StatedLines {
    /// The line at each address. An inlined function shares its addresses with the function that
    /// contains it, so the symbol is part of the key.
    pub at_address: FxHashMap<(SymbolId, u64), SourceLine>,
    /// The line of each symbol's declaration, or its lowest line if the file does not give that.
    pub of_symbol: FxHashMap<SymbolId, SourceLine>,
}

impl StatedLines {
    pub fn of(profile: &Profile, symbols: &Symbols, binaries: &Binaries) -> Self {
        let mut lines = Self::default();
        for (location, &Location { function, line, .. }) in profile.locations.iter() {
            let Some(&FunctionSource { ref file, first_line }) =
                function.and_then(|id| profile.functions[id].source.as_ref())
            else {
                continue;
            };
            let symbol = symbols.of_location[location];
            let source = binaries.share(operf_symbols::SourceLine { file: file.clone(), line });
            let start = if first_line > 0 { first_line } else { line };
            let lowest = lines
                .of_symbol
                .entry(symbol)
                .or_insert_with(|| SourceLine { line: start, ..source.clone() });
            if start > 0 && (start < lowest.line || lowest.line == 0) {
                *lowest = SourceLine { line: start, ..source.clone() };
            }
            lines.at_address.insert((symbol, profile.link_address(location)), source);
        }
        lines
    }
}
