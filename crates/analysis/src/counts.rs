//! The figures of one row, by column.

use std::ops::AddAssign;

use operf_profile::Tally;
use smallvec::SmallVec;

/// The two figures of a view of whole stacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cost {
    /// The samples that end here, which reports call self.
    pub own: Tally,
    /// The samples that end here or pass through, each counted once.
    pub total: Tally,
}

/// `part`'s share of `whole`, by weight; 0 if there is no whole.
pub fn percent(part: Tally, whole: Tally) -> f64 {
    if whole.weight == 0 { 0.0 } else { part.weight as f64 / whole.weight as f64 * 100.0 }
}

/// A tally for each column. It is stored sparsely, as there can be a column for each of thousands
/// of threads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(SmallVec<[(usize, Tally); 1]>);

impl Counts {
    #[inline]
    fn position(&self, column: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&column, |&(column, _)| column)
    }

    /// Adds to one column.
    #[inline]
    pub fn add(&mut self, column: usize, tally: Tally) {
        match self.position(column) {
            Ok(position) => self.0[position].1 += tally,
            Err(_) if tally == Tally::default() => {}
            Err(position) if position == self.0.len() => self.0.push((column, tally)),
            Err(position) => self.0.insert(position, (column, tally)),
        }
    }

    /// The tally of one column.
    #[inline]
    pub fn get(&self, column: usize) -> Tally {
        self.position(column).map_or(Tally::default(), |position| self.0[position].1)
    }

    /// The columns that have samples, in order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Tally)> + '_ {
        self.0.iter().copied()
    }

    /// Whether no column has samples.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The largest share that any column has of its total.
    pub fn best_percent(&self, totals: &Self) -> f64 {
        self.iter().map(|(column, tally)| percent(tally, totals.get(column))).fold(0.0, f64::max)
    }

    /// The sum of several rows.
    pub fn sum<'a>(rows: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for row in rows {
            sum += row;
        }
        sum
    }
}

/// Adds up cells in any order. [`Counts::add`] would shift the later columns for each new one.
impl FromIterator<(usize, Tally)> for Counts {
    fn from_iter<I: IntoIterator<Item = (usize, Tally)>>(cells: I) -> Self {
        let mut cells = SmallVec::<[_; 1]>::from_iter(cells);
        cells.sort_by_key(|&(column, _)| column);
        let mut counts = Self::default();
        for (column, tally) in cells {
            counts.add(column, tally);
        }
        counts
    }
}

impl AddAssign<&Counts> for Counts {
    fn add_assign(&mut self, other: &Self) {
        for (column, tally) in other.iter() {
            self.add(column, tally);
        }
    }
}
