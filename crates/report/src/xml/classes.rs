//! How the XML tells columns apart: by thread, and within a thread by class.
//!
//! A class is one combination of unit mask, event and CPU. The document lists the classes once, and
//! each count refers to one by a name such as `c0`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use operf_analysis::{Column, Counts};
use operf_profile::{Pid, Tally, Tid};

use super::element::{Document, Leaf, tag};

/// A process and one of its threads. An id is `None` where the report does not separate by it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Thread {
    pub pid: Option<Pid>,
    pub tid: Option<Tid>,
}

impl Thread {
    /// All threads together.
    pub const ALL: Self = Self { pid: None, tid: None };

    fn of(column: &Column) -> Self {
        Self { pid: column.tgid, tid: column.tid }
    }
}

/// Classes are sorted, and so numbered, by these fields in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Class<'a> {
    mask: u32,
    event: &'a str,
    count: u64,
    cpu: Option<u32>,
}

fn class_of(column: &Column) -> Class<'_> {
    Class {
        mask: column.event.unit_mask,
        event: &column.event.name,
        count: column.count,
        cpu: column.cpu,
    }
}

/// How a `count` is written in a document that has no classes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unclassed {
    NoAttribute,
    EmptyAttribute,
}

pub(super) struct Classes<'a> {
    columns: &'a [Column],
    classes: Vec<Class<'a>>,
    /// The first column of each event and count.
    events: Vec<&'a Column>,
    /// The columns of each thread, by class.
    by_thread: BTreeMap<Thread, Vec<usize>>,
    has_cpus: bool,
    has_masks: bool,
}

impl<'a> Classes<'a> {
    pub fn of(columns: &'a [Column]) -> Self {
        let classes = Vec::from_iter(columns.iter().map(class_of).collect::<BTreeSet<_>>());
        let mut by_class: Vec<_> = columns.iter().enumerate().collect();
        by_class.sort_by_key(|(_, column)| class_of(column));
        let mut by_thread = BTreeMap::<_, Vec<_>>::new();
        for &(index, column) in &by_class {
            by_thread.entry(Thread::of(column)).or_default().push(index);
        }
        let mut events: Vec<_> = by_class.into_iter().map(|(_, column)| column).collect();
        let mut seen = BTreeSet::new();
        events.retain(|column| seen.insert((&column.event.name, column.count)));
        let has_cpus = columns.iter().any(|column| column.cpu != columns[0].cpu);
        let has_masks = columns.iter().any(|column| column.event.unit_mask != 0);
        Self { columns, classes, events, by_thread, has_cpus, has_masks }
    }

    fn are_shown(&self) -> bool {
        self.has_cpus || self.has_masks || self.events.len() > 1
    }

    pub fn thread_of(&self, column: usize) -> Thread {
        Thread::of(&self.columns[column])
    }

    /// The columns of `thread`, in the order of their classes.
    pub fn columns_of(&self, thread: Thread) -> &[usize] {
        self.by_thread.get(&thread).map_or(&[], Vec::as_slice)
    }

    /// Writes `setup`, and also `classes` if the columns have several CPUs or events, or any unit mask.
    pub fn write_setup(&self, document: &mut Document<impl Write>) -> io::Result<()> {
        document.open(tag("setup"))?;
        for (id, Column { event, count, .. }) in self.events.iter().enumerate() {
            let setup = tag("eventsetup").with("id", id).with("eventname", &event.name);
            document.empty(setup.with("unitmask", event.unit_mask).with("setupcount", count))?;
        }
        document.close()?;
        if !self.are_shown() {
            return Ok(());
        }
        document.open(tag("classes"))?;
        for (index, &Class { mask, event: name, count, cpu }) in self.classes.iter().enumerate() {
            let event = self.events.iter().position(|c| c.event.name == name && c.count == count);
            document.empty(
                tag("class")
                    .with("name", format_args!("c{index}"))
                    .with_some("cpu", cpu.filter(|_| self.has_cpus))
                    .with_some("event", event.filter(|_| self.events.len() > 1))
                    .with_some("mask", self.has_masks.then_some(mask)),
            )?;
        }
        document.close()
    }

    /// The columns of `thread` that have samples, in the order of their classes.
    pub fn within(&self, counts: &Counts, thread: Thread) -> impl Iterator<Item = (usize, Tally)> {
        let columns = self.columns_of(thread).iter();
        columns.map(|&column| (column, counts.get(column))).filter(|(_, tally)| tally.count > 0)
    }

    /// A `count` element for each column of `thread` that has samples.
    pub fn counts(
        &self,
        counts: &Counts,
        thread: Thread,
        unclassed: Unclassed,
    ) -> impl Iterator<Item = Leaf> {
        self.within(counts, thread).map(move |(column, tally)| {
            let count = self.columns[column].figure(tally);
            let name = if self.are_shown() {
                let own = class_of(&self.columns[column]);
                Some(format!("c{}", self.classes.partition_point(|&class| class < own)))
            } else {
                (unclassed == Unclassed::EmptyAttribute).then(String::new)
            };
            Leaf::new(tag("count").with_some("class", name), itoa::Buffer::new().format(count))
        })
    }
}
