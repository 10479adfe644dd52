//! Which of a row's calls and addresses belong to each thread.
//!
//! The XML repeats a row under each of its threads. Searching the whole row each time would take
//! time quadratic in the number of threads.

use operf_analysis::{Calls, Detail, Row};

use super::classes::{Classes, Thread};

/// Sorted pairs of a thread and a position in a list at which that thread has samples.
struct Positions(Vec<(Thread, u32)>);

impl Positions {
    /// `cells` are pairs of a position and a column.
    fn new(cells: impl Iterator<Item = (u32, usize)>, classes: &Classes<'_>) -> Self {
        let mut pairs = Vec::from_iter(cells.map(|(at, column)| (classes.thread_of(column), at)));
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    fn of(&self, thread: Thread) -> impl Iterator<Item = usize> + Clone {
        let start = self.0.partition_point(|&(owner, _)| owner < thread);
        let own = self.0[start..].iter().take_while(move |&&(owner, _)| owner == thread);
        own.map(|&(_, position)| position as usize)
    }
}

pub(super) struct ThreadIndex<'a> {
    row: &'a Row<'a>,
    callers: Positions,
    callees: Positions,
    details: Positions,
}

impl<'a> ThreadIndex<'a> {
    pub fn new(row: &'a Row<'a>, classes: &Classes<'_>) -> Self {
        let details = (0..).zip(&row.details).flat_map(|(position, detail)| {
            detail.counts.iter().map(move |(column, _)| (position, column))
        });
        Self {
            row,
            callers: Positions::new((0..).zip(row.callers.arc_columns()), classes),
            callees: Positions::new((0..).zip(row.callees.arc_columns()), classes),
            details: Positions::new(details, classes),
        }
    }

    /// The callers and the callees that the row has in `thread`.
    pub fn calls(&self, thread: Thread, classes: &Classes<'_>) -> [Calls; 2] {
        let columns = classes.columns_of(thread);
        [
            self.row.callers.part(self.callers.of(thread), columns),
            self.row.callees.part(self.callees.of(thread), columns),
        ]
    }

    /// The addresses that the row has in `thread`.
    pub fn details(&self, thread: Thread) -> impl Iterator<Item = &'a Detail> {
        let details = &self.row.details;
        self.details.of(thread).map(|position| &details[position])
    }
}
