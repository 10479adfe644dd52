//! The instructions that samples have met, under ids that outlive segments.
//!
//! Stacks are made of these ids, so what is known of an instruction, such as the step to its
//! caller, survives the end of a segment. Ids that nothing uses any more are freed then.

use std::sync::Arc;

use operf_profile::{Address, FileOffset, Id, LateName, Name, Table, Ticket, define_id};

use crate::source_function::SourceFunction;

define_id!(
    /// An instruction in an image or in the kernel, or a marker.
    pub CodeId
);
define_id!(
    /// An image that a process has mapped, or a name that stands for one.
    pub ImageKey
);

/// A table whose ids are reused once their rows have been freed.
pub struct Slab<I, T> {
    rows: Table<I, Option<T>>,
    free: Vec<I>,
}

impl<I, T> Default for Slab<I, T> {
    fn default() -> Self {
        Self { rows: Table::default(), free: Vec::new() }
    }
}

impl<I: Id, T> Slab<I, T> {
    pub fn insert(&mut self, row: T) -> I {
        let id = self.free.pop().unwrap_or_else(|| self.rows.push(None));
        self.rows[id] = Some(row);
        id
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.rows.iter().filter_map(|(id, row)| Some((id, row.as_ref()?)))
    }

    /// A table with `false` for each id, in which to mark the live rows for [`Self::sweep`].
    pub fn marks(&self) -> Table<I, bool> {
        self.rows.map(|_| false)
    }

    /// Frees the rows that are not marked.
    pub fn sweep(&mut self, is_live: &Table<I, bool>) {
        for (id, _) in is_live.iter().rev().filter(|(_, is_live)| !**is_live) {
            self.free.extend(self.rows[id].take().map(|_| id));
        }
    }
}

impl<I: Id, T> std::ops::Index<I> for Slab<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        self.rows[id].as_ref().expect("an id is freed only when nothing holds it")
    }
}

impl<I: Id, T> std::ops::IndexMut<I> for Slab<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        self.rows[id].as_mut().expect("an id is freed only when nothing holds it")
    }
}

/// A function that a JIT compiler generated, and listed in its perf map or jitdump.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct JitFunction {
    pub start: Address,
    pub size: u64,
    pub name: Name,
}

impl JitFunction {
    pub fn addresses(&self) -> std::ops::Range<Address> {
        self.start..self.start.plus(self.size)
    }
}

/// What a [`CodeId`] stands for.
pub enum Code {
    Kernel(Address),
    InImage(ImageKey, FileOffset),
    Jit(Box<JitCodeRow>),
    /// A function and a line of source that a runtime was running. The line is 0 if unknown.
    Line(Arc<SourceFunction>, u32),
}

/// An address in anonymous memory, for as long as one function owns it.
pub struct JitCodeRow {
    pub image: ImageKey,
    /// The start of the anonymous region that `image` stands for.
    pub base: Address,
    pub address: Address,
    pub function: Option<Arc<JitFunction>>,
    /// The key under which a late name finds this code. It is given out when the code first goes
    /// into a segment without a name.
    ticket: Option<Ticket>,
}

impl Code {
    pub fn image(&self) -> Option<ImageKey> {
        match self {
            Self::Kernel(_) | Self::Line(..) => None,
            Self::InImage(image, _) => Some(*image),
            Self::Jit(row) => Some(row.image),
        }
    }
}

/// The meaning of every [`CodeId`].
#[derive(Default)]
pub struct CodeTable {
    pub rows: Slab<CodeId, Code>,
    tickets_given: u64,
    /// The names that arrived after their code had gone into a segment. The next batch takes them.
    pub late_names: Vec<LateName>,
}

impl CodeTable {
    pub fn add_jit(&mut self, image: ImageKey, base: Address, address: Address) -> CodeId {
        let row = JitCodeRow { image, base, address, function: None, ticket: None };
        self.rows.insert(Code::Jit(Box::new(row)))
    }

    /// The image of some JIT code, and the address at which that image starts.
    pub fn origin_of_jit(&self, id: CodeId) -> (ImageKey, Address) {
        let Code::Jit(row) = &self.rows[id] else { unreachable!("sites hold only JIT code") };
        (row.image, row.base)
    }

    /// Names JIT code. Segments that already hold it unnamed get a late name.
    pub fn name_jit(&mut self, id: CodeId, function: &Arc<JitFunction>) {
        let Code::Jit(row) = &mut self.rows[id] else { unreachable!("sites hold only JIT code") };
        row.function = Some(Arc::clone(function));
        if let Some(ticket) = row.ticket {
            self.late_names.push(LateName {
                ticket,
                name: function.name.clone(),
                start: function.start.offset_from(row.base),
                size: function.size,
                address: function.start.0,
                source: None,
            });
        }
    }

    /// The ticket with which code goes into a segment, if it has no name or once had none.
    pub fn ticket(&mut self, id: CodeId) -> Option<Ticket> {
        let Code::Jit(row) = &mut self.rows[id] else { return None };
        if row.function.is_none() && row.ticket.is_none() {
            self.tickets_given += 1;
            row.ticket = Some(Ticket(self.tickets_given));
        }
        row.ticket
    }
}
