//! OProfile's differential profile: how each symbol's share changed.

use std::borrow::Cow;
use std::collections::VecDeque;

use operf_profile::{Name, Tally};
use operf_symbols::without_parameters;
use rustc_hash::FxHashMap;

use crate::columns::{Axis, Column};
use crate::counts::{Counts, percent};
use crate::listing::{Listing, ListingOptions, Row};
use crate::order::{Label, Order};
use crate::selection::Selection;
use crate::short_names::without_position;

/// The two profiles have different columns.
#[derive(Debug, thiserror::Error)]
#[error(
    "the two profiles cannot be compared, because their columns differ\n\
     hint: choose the same events on both sides, and add --merge=cpu,tgid"
)]
pub struct Incomparable;

/// What became of a symbol in one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// The symbol has samples only in the new profile.
    Appeared,
    /// The symbol is only in the old profile.
    Vanished,
    /// The symbol's share changed by this percentage of the old share.
    By(f64),
}

/// A symbol of either profile.
#[derive(Debug)]
pub struct DifferenceRow<'a> {
    /// The names of the symbol, its image and its application.
    pub label: Label<'a>,
    /// The symbol's new samples, or its old ones if it has vanished.
    pub counts: Counts,
    /// The change in each column.
    pub changes: Vec<Change>,
}

/// The symbols whose first column changed by `threshold` percent or more, or came or went.
pub fn difference<'a>(
    old: &'a Selection,
    new: &'a Selection,
    threshold: f64,
    order: &Order,
) -> Result<Vec<DifferenceRow<'a>>, Incomparable> {
    let columns = comparable_columns(old, new).ok_or(Incomparable)?;
    let [old_rows, new_rows] =
        [old, new].map(|side| Listing::of(side, &ListingOptions::default()).rows);
    let partners =
        pair_up(Rows { selection: old, rows: &old_rows }, Rows { selection: new, rows: &new_rows });
    let mut old_rows: Vec<_> = old_rows.into_iter().map(Some).collect();
    let mut rows = Vec::new();
    for (Row { label, counts, .. }, partner) in new_rows.into_iter().zip(partners) {
        let before = partner.and_then(|index| old_rows[index].take());
        let change = |column| {
            let Some(before) = &before else { return Change::Appeared };
            let share = |counts: &Counts, side: &Selection| {
                percent(counts.get(column), side.totals().get(column))
            };
            match (share(&before.counts, old), share(&counts, new)) {
                (0.0, _) if counts.get(column) == Tally::default() => Change::By(0.0),
                (0.0, _) => Change::Appeared,
                (before, after) => Change::By((after - before) / before * 100.0),
            }
        };
        rows.push(DifferenceRow { label, changes: (0..columns).map(change).collect(), counts });
    }
    rows.extend(old_rows.into_iter().flatten().map(|Row { label, counts, .. }| DifferenceRow {
        label,
        counts,
        changes: vec![Change::Vanished; columns],
    }));
    rows.retain(|row| !matches!(row.changes.first(), Some(Change::By(by)) if by.abs() < threshold));
    rows.sort_by(|a, b| order.compare((&a.label, &a.counts), (&b.label, &b.counts)));
    Ok(rows)
}

/// The number of columns, if those of the two profiles correspond. Threads and processes pair up in
/// order, as their ids differ between runs.
fn comparable_columns(old: &Selection, new: &Selection) -> Option<usize> {
    let (old, new) = (old.columns(), new.columns());
    let axis = Axis::of(new).ok()?;
    let in_order = new.len() == 1 || matches!(axis, Axis::Tgid | Axis::Tid);
    // Shares do not depend on the period, and the default one may differ from run to run.
    let is_pair = |(a, b): (&Column, &Column)| match axis {
        Axis::Event => (&a.event.name, a.event.unit_mask) == (&b.event.name, b.event.unit_mask),
        _ => !axis.separates(a, b),
    };
    let matching = in_order || old.iter().zip(new).all(is_pair);
    (old.len() == new.len() && Axis::of(old).ok()? == axis && matching).then_some(new.len())
}

/// The rows of one profile.
#[derive(Clone, Copy)]
struct Rows<'a, 'b> {
    selection: &'a Selection,
    rows: &'b [Row<'a>],
}

/// What two rows must share to be a pair.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// The application, the image and the mangled name.
    Mangled,
    /// The application, the image and the name as it is shown.
    Shown,
    /// Only the name, since one side knows no more.
    Bare,
}

/// For each new row, the index of its old one.
fn pair_up(old: Rows<'_, '_>, new: Rows<'_, '_>) -> Vec<Option<usize>> {
    let mut partners = vec![None; new.rows.len()];
    let mut is_taken = vec![false; old.rows.len()];
    // Rust's mangled names change with each build, so what is left pairs up by the name shown.
    let mut passes = vec![Likeness::Mangled, Likeness::Shown];
    if old.selection.chosen().has_bare_names() != new.selection.chosen().has_bare_names() {
        passes.push(Likeness::Bare);
    }
    for likeness in passes {
        let mut waiting = FxHashMap::<_, VecDeque<usize>>::default();
        for (key, index) in keys(old, likeness).filter(|&(_, index)| !is_taken[index]) {
            waiting.entry(key).or_default().push_back(index);
        }
        for (key, index) in keys(new, likeness) {
            if partners[index].is_none() {
                partners[index] = waiting.get_mut(&key).and_then(VecDeque::pop_front);
            }
        }
        for &index in partners.iter().flatten() {
            is_taken[index] = true;
        }
    }
    partners
}

/// The paths of an application and an image, if they count, and a name.
type Key<'a> = (Option<[&'a Name; 2]>, Cow<'a, [u8]>);

/// Each row's key and index, in order of address, so that static functions of one name pair up in
/// that order.
fn keys<'a>(
    Rows { selection, rows }: Rows<'a, '_>,
    likeness: Likeness,
) -> impl Iterator<Item = (Key<'a>, usize)> {
    let profile = selection.profile();
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_key(|&index| rows[index].label.address);
    order.into_iter().map(move |index| {
        let row = &rows[index];
        let symbol = &selection.symbols()[row.symbol];
        let shown = row.label.name.as_bytes();
        let paths = Some([row.application, symbol.image].map(|image| &profile.images[image].path));
        let key = match likeness {
            Likeness::Mangled => {
                let mangled = symbol.function(profile).map(|function| function.name.as_bytes());
                (paths, mangled.unwrap_or(shown).into())
            }
            Likeness::Shown => (paths, without_position(shown)),
            Likeness::Bare => (None, without_parameters(shown).into()),
        };
        (key, index)
    })
}
