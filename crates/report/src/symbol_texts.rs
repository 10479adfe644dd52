//! A cache of formatted text for each symbol, which a long report prints again and again.
//! Without it, `--tree` takes 70% longer (`large`).

use operf_analysis::{Selection, SymbolId};
use operf_profile::Table;

/// The texts are kept in one string, so that they take little of the CPU's cache.
pub(crate) struct SymbolTexts {
    all: String,
    /// The start and end of each text in `all`.
    spans: Table<SymbolId, Option<(usize, usize)>>,
}

impl SymbolTexts {
    pub fn new(selection: &Selection) -> Self {
        Self { all: String::new(), spans: selection.symbols().map(|_| None) }
    }

    /// Returns a symbol's text, and calls `make` for it the first time.
    pub fn get<T: AsRef<str>>(&mut self, symbol: SymbolId, make: impl FnOnce() -> T) -> &str {
        let (start, end) = *self.spans[symbol].get_or_insert_with(|| {
            let start = self.all.len();
            self.all.push_str(make().as_ref());
            (start, self.all.len())
        });
        &self.all[start..end]
    }
}
