//! The callers and the callees of each row of a call graph.

use std::cmp::Reverse;

use operf_profile::Tally;
use rustc_hash::FxHashMap;

use crate::arcs::{End, for_each_fan};
use crate::counts::Counts;
use crate::layout::RowKey;
use crate::selection::Selection;
use crate::symbols::SymbolId;

/// A caller or a callee of a row's symbol.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The other symbol.
    pub symbol: SymbolId,
    /// Whether this is no call, but the row's own samples.
    pub is_self: bool,
    links: &'a [Link],
}

impl Call<'_> {
    /// The samples with this call in their stack.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for (column, tally) in cells_of(self.links) {
            counts.add(column, tally);
        }
        counts
    }

    /// Whether two calls have the same counts, which is common for adjacent calls in a long list.
    #[inline]
    pub fn counts_as(&self, other: &Call<'_>) -> bool {
        let figure = |link: &Link| (link.column, link.tally);
        self.links.iter().map(figure).eq(other.links.iter().map(figure))
    }
}

/// An arc as one row sees it: the symbol at the other end, and the tally in one column.
#[derive(Clone, Copy, Debug)]
struct Link {
    symbol: SymbolId,
    column: u32,
    tally: Tally,
}

/// The `[self]` line among a row's callees.
#[derive(Debug)]
struct OwnSamples {
    /// How many links come before this line.
    position: usize,
    symbol: SymbolId,
    /// The row's own samples, by ascending column.
    links: Vec<Link>,
}

/// The callers or the callees of a row. There can be millions in all, so they are kept flat.
#[derive(Debug, Default)]
pub struct Calls {
    /// The links of one symbol are adjacent.
    links: Vec<Link>,
    own: Option<OwnSamples>,
    /// The sum of all calls, including those below the threshold.
    pub total: Counts,
}

fn by_symbol(links: &[Link]) -> impl Iterator<Item = Call<'_>> {
    let groups = links.chunk_by(|a, b| a.symbol == b.symbol);
    groups.map(|links| Call { symbol: links[0].symbol, is_self: false, links })
}

/// Adds up adjacent links of one column, and yields each such column with its sum.
fn cells_of(links: &[Link]) -> impl Iterator<Item = (usize, Tally)> {
    links.chunk_by(|a, b| a.column == b.column).map(|links| {
        let mut sum = Tally::default();
        for link in links {
            sum += link.tally;
        }
        (links[0].column as usize, sum)
    })
}

impl Calls {
    /// Drops the calls below `threshold` percent, and sorts the rest stably by the `rank` of their
    /// weight in the first column.
    fn new<K: Ord>(
        mut links: Vec<Link>,
        own: Option<(SymbolId, &Counts)>,
        threshold: f64,
        rank: impl Fn(u64) -> K,
    ) -> Self {
        let own_cells = own.iter().flat_map(|(_, counts)| counts.iter());
        let total = Counts::from_iter(cells_of(&links).chain(own_cells));
        let is_shown = |counts: &Counts| counts.best_percent(&total) >= threshold;
        let mut ranked = Vec::with_capacity(links.len());
        for call in by_symbol(&links).filter(|call| threshold == 0.0 || is_shown(&call.counts())) {
            let first = call.links[0];
            let weight = if first.column == 0 { first.tally.weight } else { 0 };
            ranked.extend(call.links.iter().map(|&link| (weight, link)));
        }
        ranked.sort_by_key(|&(weight, _)| rank(weight));
        let own = own.filter(|(_, counts)| is_shown(counts)).map(|(symbol, counts)| {
            let own_rank = rank(counts.get(0).weight);
            let link = |(column, tally)| Link { symbol, column: column as u32, tally };
            let position = ranked.partition_point(|&(weight, _)| rank(weight) <= own_rank);
            OwnSamples { position, symbol, links: counts.iter().map(link).collect() }
        });
        links.clear();
        links.extend(ranked.into_iter().map(|(_, link)| link));
        Self { links, own, total }
    }

    /// The symbols that are called or calling, once for each column in which they have samples.
    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> + Clone {
        self.links.iter().map(|link| link.symbol)
    }

    /// The column of each arc. A call has an arc for each column in which it has samples.
    pub fn arc_columns(&self) -> impl Iterator<Item = usize> {
        self.links.iter().map(|link| link.column as usize)
    }

    /// A copy with only the arcs at these ascending positions of [`Self::arc_columns`], and the
    /// row's own samples in `columns`. The copy's total is empty.
    pub fn part(&self, positions: impl Iterator<Item = usize> + Clone, columns: &[usize]) -> Self {
        let own = self.own.as_ref().map(|own| {
            let find = |&column: &usize| {
                let index = own.links.binary_search_by_key(&column, |link| link.column as usize);
                Some(own.links[index.ok()?])
            };
            OwnSamples {
                position: positions.clone().take_while(|&position| position < own.position).count(),
                symbol: own.symbol,
                links: columns.iter().filter_map(find).collect(),
            }
        });
        let links = positions.map(|position| self.links[position]).collect();
        Self { links, own, total: Counts::default() }
    }

    /// The calls that reach the threshold, in the order in which they are shown.
    pub fn iter(&self) -> impl Iterator<Item = Call<'_>> {
        let (before, after) = self.links.split_at(self.own.as_ref().map_or(0, |own| own.position));
        let own = self.own.iter().map(|own| Call {
            symbol: own.symbol,
            is_self: true,
            links: &own.links,
        });
        by_symbol(before).chain(own).chain(by_symbol(after))
    }
}

/// The unranked arcs of one row, sorted by the name at the other end and then by column.
#[derive(Default)]
pub(crate) struct Neighbours {
    callers: Vec<Link>,
    callees: Vec<Link>,
}

impl Neighbours {
    /// Ranks the callers, smallest first, and the callees with the row's `own` samples, largest
    /// first. Returns them in that order.
    pub fn rank(self, symbol: SymbolId, own: &Counts, threshold: f64) -> (Calls, Calls) {
        let callers = Calls::new(self.callers, None, threshold, |weight| weight);
        let callees = Calls::new(self.callees, Some((symbol, own)), threshold, Reverse);
        (callers, callees)
    }
}

/// The callers and callees of every row that has any.
pub(crate) fn neighbours(selection: &Selection) -> FxHashMap<RowKey, Neighbours> {
    let mut all = FxHashMap::<RowKey, Neighbours>::default();
    for_each_fan(selection, |end, fan| {
        let symbol = fan[0].symbol_at(end);
        let application = fan[0].application.unwrap_or(selection.symbols()[symbol].image);
        let Neighbours { callers, callees } = all.entry((application, symbol)).or_default();
        let links = fan.iter().map(|arc| Link {
            symbol: arc.symbol_at(end.other()),
            column: arc.column,
            tally: arc.tally,
        });
        match end {
            End::Caller => *callees = links.collect(),
            End::Callee => *callers = links.collect(),
        }
    });
    all
}
