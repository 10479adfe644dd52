//! Samples by symbol: the rows of `--symbols`, `--details`, `--callgraph` and the XML.

use std::collections::BTreeMap;

use operf_binaries::SourceLine;
use operf_profile::ImageId;
use rustc_hash::FxHashMap;

use crate::call_graph::{Calls, neighbours};
use crate::counts::Counts;
use crate::layout::RowKey;
use crate::order::{Label, Order};
use crate::selection::Selection;
use crate::symbols::{SymbolId, SymbolKind};

/// What a listing holds, and in which order.
#[derive(Clone, Debug, Default)]
pub struct ListingOptions {
    /// Hides rows that have less than this percentage in every column.
    pub threshold: f64,
    /// The order of the rows.
    pub order: Order,
    /// Whether rows have their addresses.
    pub details: bool,
    /// Whether rows have their callers and callees.
    pub calls: bool,
}

/// The samples at one address.
#[derive(Debug)]
pub struct Detail {
    /// The link-time address, as a disassembler shows it.
    pub address: u64,
    /// The samples at the address.
    pub counts: Counts,
    /// The source line, if lines were asked for and the address has one.
    pub source: Option<SourceLine>,
}

/// The samples of one symbol in one application.
#[derive(Debug)]
pub struct Row<'a> {
    /// The application.
    pub application: ImageId,
    /// The symbol.
    pub symbol: SymbolId,
    /// The names of the application and the symbol.
    pub label: Label<'a>,
    /// The symbol's own samples.
    pub counts: Counts,
    /// The addresses that have samples, ascending.
    pub details: Vec<Detail>,
    /// The symbol's callers, smallest first.
    pub callers: Calls,
    /// The symbol's callees and its own samples, largest first.
    pub callees: Calls,
}

/// The sorted rows of a report by symbol.
pub struct Listing<'a> {
    /// The selection that the rows come from.
    pub selection: &'a Selection,
    /// The rows that reach the threshold.
    pub rows: Vec<Row<'a>>,
    /// Whether the listing is a call graph.
    pub has_calls: bool,
}

impl<'a> Listing<'a> {
    /// A row for each application and symbol.
    pub fn of(selection: &'a Selection, options: &ListingOptions) -> Self {
        let mut own = FxHashMap::<RowKey, (Counts, BTreeMap<u64, Counts>)>::default();
        selection.layout().for_each_location(|column, application, location, tally| {
            let key = selection.layout().row_key(application, selection.symbol_at(location));
            let (counts, addresses) = own.entry(key).or_default();
            counts.add(column, tally);
            if options.details {
                let address = selection.profile().link_address(location);
                addresses.entry(address).or_default().add(column, tally);
            }
        });
        let mut neighbours =
            if options.calls { neighbours(selection) } else { FxHashMap::default() };
        // In a call graph, a function that only calls others has a row too.
        for &key in neighbours.keys().filter(|(_, symbol)| selection.chosen().keeps(*symbol)) {
            own.entry(key).or_default();
        }

        let mut rows = Vec::new();
        for ((application, symbol), (counts, addresses)) in own {
            if counts.best_percent(selection.totals()) < options.threshold {
                continue;
            }
            let detail = |(address, counts)| {
                let source =
                    selection.settings().source_lines.then(|| line_in(selection, symbol, address));
                Detail { address, counts, source: source.flatten() }
            };
            let label = selection.names().label(application, symbol);
            let details = addresses.into_iter().map(detail).collect();
            let (callers, callees) = if options.calls {
                let neighbours = neighbours.remove(&(application, symbol)).unwrap_or_default();
                neighbours.rank(symbol, &counts, options.threshold)
            } else {
                (Calls::default(), Calls::default())
            };
            rows.push(Row { application, symbol, label, counts, details, callers, callees });
        }
        rows.sort_unstable_by(|a, b| {
            let ordering = options.order.compare((&a.label, &a.counts), (&b.label, &b.counts));
            ordering.then_with(|| (a.application, a.symbol).cmp(&(b.application, b.symbol)))
        });
        Self { selection, rows, has_calls: options.calls }
    }
}

/// The line of an address in a symbol. Unnamed code has none: its addresses are file offsets, which
/// the line table would misread.
fn line_in(selection: &Selection, symbol: SymbolId, address: u64) -> Option<SourceLine> {
    match selection.symbols()[symbol].kind {
        SymbolKind::Function(_) => selection.names().source_line(symbol, address),
        _ => None,
    }
}
