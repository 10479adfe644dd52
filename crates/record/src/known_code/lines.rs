//! Gives ids to the frames of runtimes, which are lines of functions and not places in a binary.

use std::sync::Arc;

use operf_profile::Table;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Code, CodeId, CodeTable};
use crate::source_function::SourceFunction;

/// Interns functions and their lines. Ids are freed at the end of a segment, so a runtime keeps the
/// function and asks for the id each time.
#[derive(Default)]
pub struct SourceLines {
    functions: FxHashSet<Arc<SourceFunction>>,
    /// Keyed by the function's address and the line, as an address is quicker to hash than names.
    /// The id's row holds the function, so no other can get that address.
    ids: FxHashMap<(usize, u32), CodeId>,
}

impl SourceLines {
    /// Returns the one copy of a function, which all processes share.
    pub fn intern(&mut self, function: SourceFunction) -> Arc<SourceFunction> {
        if let Some(known) = self.functions.get(&function) {
            return Arc::clone(known);
        }
        let function = Arc::new(function);
        self.functions.insert(Arc::clone(&function));
        function
    }

    /// The frame for a line of an interned function; the line is 0 if unknown.
    pub fn id(
        &mut self,
        table: &mut CodeTable,
        function: &Arc<SourceFunction>,
        line: u32,
    ) -> CodeId {
        let new = || table.rows.insert(Code::Line(Arc::clone(function), line));
        *self.ids.entry((Arc::as_ptr(function).addr(), line)).or_insert_with(new)
    }

    /// Forgets the ids that have been freed.
    pub fn sweep(&mut self, is_live: &Table<CodeId, bool>) {
        self.ids.retain(|_, id| is_live[*id]);
    }

    /// Frees the functions that neither an id nor a runtime holds.
    pub fn free_unused_functions(&mut self) {
        self.functions.retain(|function| Arc::strong_count(function) > 1);
    }
}
