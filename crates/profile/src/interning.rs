//! Indexes that find equal rows in a profile's tables.
//!
//! Each catches up with its table when it is used. A profile that is read and never added to thus
//! pays for none of them.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{Frame, Id, LabelSetId, MetricId, Observation, StackId, Table, Tally, define_id};

fn hash_of(row: impl Hash) -> u64 {
    FxBuildHasher.hash_one(row)
}

/// Finds equal rows in any table. It stores only ids, and hashes the rows that they stand for.
pub(crate) struct RowIndex<I> {
    ids: HashTable<I>,
    /// How many of the table's rows have been indexed.
    known: usize,
}

impl<I> Default for RowIndex<I> {
    fn default() -> Self {
        Self { ids: HashTable::new(), known: 0 }
    }
}

impl<I: Id> RowIndex<I> {
    /// The id of the row that equals `row`, which is added if there is none.
    pub fn intern<T: Hash + Eq>(&mut self, table: &mut Table<I, T>, row: T) -> I {
        self.catch_up(table);
        let found = self.ids.find(hash_of(&row), |&id| table[id] == row).copied();
        found.unwrap_or_else(|| table.push(row))
    }

    /// Adds a row without indexing it, so that [`Self::intern`] never returns its id.
    pub fn push_unindexed<T: Hash + Eq>(&mut self, table: &mut Table<I, T>, row: T) -> I {
        self.catch_up(table);
        self.known += 1;
        table.push(row)
    }

    fn catch_up<T: Hash + Eq>(&mut self, table: &Table<I, T>) {
        let known = std::mem::replace(&mut self.known, table.len());
        for id in (known..table.len()).map(I::from_index) {
            let is_equal = |&other: &I| table[other] == table[id];
            let entry = self.ids.entry(hash_of(&table[id]), is_equal, |&id| hash_of(&table[id]));
            entry.or_insert(id);
        }
    }
}

/// Finds frames, of which there can be millions.
///
/// A hash table of that size has a CPU cache miss on every use. But most frames have one callee,
/// and are used in about the order of their ids. So a frame's first callee is kept in an array by
/// id, and only its other callees and the outermost frames are hashed. With all hashed, a report
/// on two runs takes 15% longer (`large`).
#[derive(Default)]
pub(crate) struct FrameIndex {
    first_callee: Table<StackId, Option<StackId>>,
    others: HashTable<StackId>,
}

impl FrameIndex {
    #[inline]
    pub fn find(&mut self, frames: &Table<StackId, Frame>, frame: Frame) -> Option<StackId> {
        while self.first_callee.len() < frames.len() {
            let id = self.first_callee.push(None);
            let first =
                frames[id].caller.map(|caller| *self.first_callee[caller].get_or_insert(id));
            if first != Some(id) {
                self.others.insert_unique(hash_of(frames[id]), id, |&other| hash_of(frames[other]));
            }
        }
        if let Some(caller) = frame.caller {
            let first = self.first_callee[caller]?;
            if frames[first] == frame {
                return Some(first);
            }
        }
        self.others.find(hash_of(frame), |&id| frames[id] == frame).copied()
    }
}

define_id!(ObservationId);

#[inline]
fn key(row: &Observation) -> (MetricId, LabelSetId, StackId) {
    (row.metric, row.labels, row.stack)
}

/// Finds observations. Most stacks have only one, so as with frames the first is kept by id. With
/// all hashed, `--functions` takes 39% longer (`large`).
#[derive(Default)]
pub(crate) struct ObservationIndex {
    first_of_stack: Vec<Option<ObservationId>>,
    others: HashTable<ObservationId>,
    /// How many of the rows have been indexed.
    known: usize,
}

impl ObservationIndex {
    /// The tally of the row with the metric, labels and stack of `like`. If there is no such row,
    /// one is added with a tally of 0.
    #[inline]
    pub fn tally_of<'a>(
        &mut self,
        rows: &'a mut Vec<Observation>,
        like: &Observation,
    ) -> &'a mut Tally {
        self.catch_up(rows);
        let index = self.find_or_insert(rows, like, rows.len());
        if index == rows.len() {
            rows.push(Observation { tally: Tally::default(), ..*like });
            self.known += 1;
        }
        &mut rows[index].tally
    }

    /// Whether `like` would be a new row, for a stack that has one already.
    pub fn is_another_of_its_stack(&mut self, rows: &[Observation], like: &Observation) -> bool {
        self.catch_up(rows);
        let is_like = |id: &ObservationId| key(&rows[id.index()]) == key(like);
        let Some(Some(first)) = self.first_of_stack.get(like.stack.index()) else { return false };
        !is_like(first) && self.others.find(hash_of(key(like)), is_like).is_none()
    }

    #[inline]
    fn catch_up(&mut self, rows: &[Observation]) {
        while self.known < rows.len() {
            self.find_or_insert(rows, &rows[self.known], self.known);
            self.known += 1;
        }
    }

    /// The position of the row with the same key as `like`. If there is none, that key is indexed
    /// at the position `new`, which is returned.
    #[inline]
    fn find_or_insert(&mut self, rows: &[Observation], like: &Observation, new: usize) -> usize {
        let new = ObservationId::from_index(new);
        if self.first_of_stack.len() <= like.stack.index() {
            self.first_of_stack.resize(like.stack.index() + 1, None);
        }
        let first = *self.first_of_stack[like.stack.index()].get_or_insert(new);
        let key_at = |id: &ObservationId| key(&rows[id.index()]);
        if first == new || key_at(&first) == key(like) {
            return first.index();
        }
        let is_like = |id: &ObservationId| key_at(id) == key(like);
        let entry = self.others.entry(hash_of(key(like)), is_like, |id| hash_of(key_at(id)));
        entry.or_insert(new).get().index()
    }
}
