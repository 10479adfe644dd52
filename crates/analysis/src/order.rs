//! How rows are described and sorted.

use std::cmp::Ordering;

use crate::counts::Counts;

/// The cells that say what a row is about.
#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    /// The symbol.
    pub name: &'a str,
    /// The symbol's image.
    pub image: &'a str,
    /// The program that was running.
    pub application: &'a str,
    /// Whether the image is not the application.
    pub is_dependent: bool,
    /// The symbol's first address.
    pub address: u64,
    /// The file and line of that address, if they were asked for and are known.
    pub source: Option<(&'a str, u32)>,
}

/// Something to sort rows by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SortKey {
    /// The first column, largest first.
    Sample,
    /// The image's name.
    Image,
    /// The application's name.
    Application,
    /// The symbol's name.
    Symbol,
    /// File, then line.
    Source,
    /// The symbol's address.
    Address,
}

/// The order of a report's rows.
#[derive(Clone, Debug, Default)]
pub struct Order {
    /// The keys that decide first. Ties are broken by all keys, in the order of their definition.
    pub keys: Vec<SortKey>,
    /// Reverses every key.
    pub reverse: bool,
}

impl Order {
    pub(crate) fn compare(&self, a: (&Label<'_>, &Counts), b: (&Label<'_>, &Counts)) -> Ordering {
        use SortKey::{Address, Application, Image, Sample, Source, Symbol};
        let ((a, a_counts), (b, b_counts)) = if self.reverse { (b, a) } else { (a, b) };
        let keys = self.keys.iter().chain(&[Sample, Image, Application, Symbol, Source, Address]);
        let mut orderings = keys.map(|key| match key {
            Sample => b_counts.get(0).weight.cmp(&a_counts.get(0).weight),
            Image => a.image.cmp(b.image),
            Application => a.application.cmp(b.application),
            Symbol => a.name.cmp(b.name),
            Source => a.source.cmp(&b.source),
            Address => a.address.cmp(&b.address),
        });
        orderings.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }
}
