//! The rules that lead from an instruction to its caller, from `.eh_frame` and `.debug_frame`.
//!
//! These sections hold DWARF call frame information. Each function has an *FDE* (frame description
//! entry), which refers to a shared *CIE* (common information entry). Together they are a small
//! program whose output is a table, with a row for each range of instructions. gimli runs it.
//!
//! A large library has megabytes of FDEs, of which a profile needs few. So we keep only the index
//! in `.eh_frame_hdr`, and read each FDE when it is first asked for.

mod expression;
mod rule;
mod section;

use std::ops::Range;
use std::sync::Arc;

use operf_profile::FileOffset;

use crate::{Binary, DebugSearch};
pub use expression::{Machine, evaluate};
pub use rule::{Cfa, Rule, Saved};
use section::{Fde, IndexedSection, WholeSection};

/// What the table says of one instruction.
#[derive(Clone, Debug)]
pub struct Row {
    /// How to get to the caller.
    pub rule: Rule,
    /// The code around the instruction for which the same rule holds.
    pub span: Range<FileOffset>,
    /// The code that the FDE covers.
    pub function: Range<FileOffset>,
}

/// The unwind rules of one binary.
pub struct UnwindTable {
    binary: Arc<Binary>,
    search: DebugSearch,
    indexed: Option<IndexedSection>,
    /// The sections without an index, which are read when the index first lacks an address.
    others: Option<Vec<WholeSection>>,
    context: Box<gimli::UnwindContext<usize>>,
}

impl UnwindTable {
    /// Reads the index, if there is one.
    pub fn load(binary: Arc<Binary>, search: DebugSearch) -> Self {
        Self {
            indexed: IndexedSection::load(&binary),
            binary,
            search,
            others: None,
            context: Box::default(),
        }
    }

    /// The rule that holds at a byte of the file.
    pub fn rule(&mut self, offset: FileOffset) -> Option<Row> {
        let address = self.binary.address_of(offset)?;
        let to_offset = |other: u64| FileOffset(offset.0.wrapping_add(other.wrapping_sub(address)));
        let to_offsets = |Range { start, end }| to_offset(start)..to_offset(end);
        self.with_fde(address, |entry, context| {
            let (rule, span) = entry.rule_at(address, context)?;
            Some(Row { rule, span: to_offsets(span), function: to_offsets(entry.covered()) })
        })
    }

    /// Whether the function at `offset` builds a frame and never takes it down.
    pub fn never_returns(&mut self, offset: FileOffset) -> bool {
        let address = self.binary.address_of(offset);
        address
            .and_then(|address| self.with_fde(address, |entry, context| entry.only_grows(context)))
            == Some(true)
    }

    /// The link-time addresses of the FDE that covers `address`.
    pub(crate) fn range_around(&mut self, address: u64) -> Option<Range<u64>> {
        self.with_fde(address, |entry, _| Some(entry.covered()))
    }

    fn with_fde<T>(
        &mut self,
        address: u64,
        read: impl Fn(&Fde<'_>, &mut gimli::UnwindContext<usize>) -> Option<T>,
    ) -> Option<T> {
        let Self { binary, search, indexed, others, context } = self;
        let mut buffer = Vec::new();
        if let Some(entry) =
            indexed.as_mut().and_then(|indexed| indexed.entry(binary, address, &mut buffer))
        {
            return read(&entry, context);
        }
        let others = others.get_or_insert_with(|| {
            let eh_frame = indexed.is_none().then(|| WholeSection::eh_frame(binary)).flatten();
            let debug_frame = WholeSection::debug_frame(binary)
                .or_else(|| WholeSection::debug_frame(&search.find(binary)?));
            eh_frame.into_iter().chain(debug_frame).collect()
        });
        read(&others.iter().find_map(|section| section.entry(address))?, context)
    }
}
