//! A cache of formatted text for each symbol, which a long report prints again and again.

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

    /// Touches the texts of `symbols`, to bring them into the CPU's cache. In this tight loop the
    /// misses overlap. Between a report's writes they come one by one, and take longer than the writing.
    pub fn prefetch(&self, symbols: impl Iterator<Item = SymbolId>) {
        let spans = symbols.filter_map(|symbol| self.spans[symbol]);
        let ends = spans.map(|(start, end)| {
            [start, end].map(|at| self.all.as_bytes().get(at).copied().unwrap_or(0))
        });
        std::hint::black_box(ends.fold(0, |sum, [first, last]| sum ^ first ^ last));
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
