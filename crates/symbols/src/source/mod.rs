//! Source lines and inlined functions, from DWARF.
//!
//! `addr2line` finds the line and the chain of inlined calls at an address. The files beside this
//! one add what it leaves out: the search for debug files, the full names of functions that have no
//! symbol, and the lines where functions begin.

mod discarded;
mod files;
mod headings;
mod origins;
mod reader;
mod scopes;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use addr2line::{Context, Location, LookupContinuation, LookupResult};
use operf_profile::Name;

use crate::{Binary, DebugSearch};
use files::DwarfFiles;
pub use files::supplement_id;
use origins::{MAX_STEPS, UnitStarts};
use reader::Reader;
use scopes::Scopes;

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLine {
    /// The path at the time of compiling.
    pub file: Name,
    /// The line's number, from 1; 0 if the compiler gave the code no line.
    pub line: u32,
}

/// A function whose code was copied into its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlinedFunction {
    /// Its symbol, still mangled; if it has none, its name within its namespaces and classes.
    pub name: Name,
    /// The line of its declaration, if overloads may share its name.
    pub overload: Option<u64>,
    /// The line within it: the address's own, or the call of the next function inwards.
    pub line: Option<SourceLine>,
    /// The line that calls it.
    pub call: Option<SourceLine>,
    /// Which copy of it this is.
    pub copy: InlinedCopy,
}

/// The DIE of an inlined call. It tells apart the functions that are inlined at one address, even
/// if they share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InlinedCopy(gimli::UnitOffset);

/// Maps the linked addresses of a binary to its source. Nothing is read before the first question.
pub struct SourceMap {
    files: Option<DwarfFiles>,
    context: OnceCell<Option<Context<Reader>>>,
    scopes: RefCell<Scopes>,
    units: UnitStarts,
}

impl SourceMap {
    /// Finds the DWARF of `binary`, in itself or in its debug file.
    pub fn load(binary: Arc<Binary>, search: &DebugSearch) -> Self {
        let files = DwarfFiles::find(binary, search);
        Self {
            files,
            context: OnceCell::new(),
            scopes: RefCell::default(),
            units: UnitStarts::default(),
        }
    }

    /// The files besides the binary that the answers so far have needed.
    pub fn separate_files(&self) -> Vec<std::path::PathBuf> {
        // A supplementary file is found only when the DWARF is read.
        self.context();
        self.files.iter().flat_map(|files| files.used.borrow().clone()).collect()
    }

    /// The line of `address` in the line table. For inlined code, that is a line of the inlined
    /// function.
    pub fn line(&self, address: u64) -> Option<SourceLine> {
        source_line(self.context_for(address)?.find_location(address).ok()??)
    }

    /// The functions inlined at `address`, innermost first, without the one that holds them all.
    pub fn inlined(&self, address: u64) -> Vec<InlinedFunction> {
        self.try_inlined(address).unwrap_or_default()
    }

    /// Where the definition of a function begins: of the one that holds `address`, or else of the
    /// one `inlined` there.
    pub fn heading(&self, address: u64, inlined: Option<InlinedCopy>) -> Option<SourceLine> {
        let context = self.context_for(address)?;
        let mut frames = self.with_split_units(context.find_frames(address)).ok()?;
        let unit = self.with_split_units(context.find_dwarf_and_unit(address))?;
        let mut outwards = std::iter::from_fn(|| frames.next().ok()?);
        let frame = match inlined {
            Some(InlinedCopy(entry)) => outwards.find(|frame| frame.dw_die_offset == Some(entry)),
            None => outwards.last(),
        }?;
        let entry = frame.dw_die_offset.filter(|&entry| !discarded::is_discarded(unit, entry))?;
        let heading = headings::heading(&self.units, unit, entry, MAX_STEPS)?;
        // A split unit has no table of files. The function's running line is nearly always in the
        // same one.
        let file = heading.file.or_else(|| Some(source_line(frame.location?)?.file))?;
        Some(SourceLine { file, line: heading.line?.try_into().ok()? })
    }

    /// Walks the frames at an address from the innermost outwards. The location of each frame is
    /// the call of the one before.
    fn try_inlined(&self, address: u64) -> Option<Vec<InlinedFunction>> {
        let context = self.context_for(address)?;
        let mut frames = self.with_split_units(context.find_frames(address)).ok()?;
        let unit = self.with_split_units(context.find_dwarf_and_unit(address))?;
        let mut chain = Vec::new();
        let mut inner = frames.next().ok()??;
        let mut line = inner.location.take().and_then(source_line);
        while let Some(mut outer) = frames.next().ok()? {
            let call = outer.location.take().and_then(source_line);
            let copy = InlinedCopy(inner.dw_die_offset?);
            let function = inner.function.as_ref()?;
            let plain = function.name.bytes();
            let needs_scope = scopes::needs_scope(function);
            let declaration = || self.scopes.borrow_mut().declaration(&self.units, unit, copy.0);
            // GCC splits a function and may inline the part again, as if its first line called it.
            let is_own_part = !needs_scope
                && outer.function.as_ref().is_some_and(|it| it.name.bytes() == plain)
                && call.as_ref().is_some_and(|call| {
                    declaration().and_then(|it| it.line) == Some(call.line.into())
                });
            if !is_own_part {
                let scoped = if needs_scope { declaration() } else { None };
                let (name, overload) = match scoped {
                    Some(declaration) => (Name::from(declaration.name), declaration.line),
                    None => (plain.into(), None),
                };
                chain.push(InlinedFunction { name, overload, line, call: call.clone(), copy });
                line = call;
            }
            inner = outer;
        }
        (!discarded::is_discarded(unit, inner.dw_die_offset?)).then_some(chain)
    }

    fn context(&self) -> Option<&Context<Reader>> {
        self.context.get_or_init(|| Context::from_dwarf(self.files.as_ref()?.read()?).ok()).as_ref()
    }

    fn context_for(&self, address: u64) -> Option<&Context<Reader>> {
        // addr2line adds one to the address, which would overflow.
        self.context().filter(|_| address != u64::MAX)
    }

    /// Runs a lookup to its end, loading each split unit that it asks for.
    fn with_split_units<L: LookupContinuation<Buf = Reader>>(
        &self,
        mut lookup: LookupResult<L>,
    ) -> L::Output {
        loop {
            match lookup {
                LookupResult::Output(output) => return output,
                LookupResult::Load { load, continuation } => {
                    let split = self.files.as_ref().and_then(|files| files.split_unit(&load));
                    lookup = continuation.resume(split.map(Arc::new));
                }
            }
        }
    }
}

fn source_line(location: Location) -> Option<SourceLine> {
    let file = location.file.filter(|file| !file.is_empty())?;
    Some(SourceLine { file: file.into(), line: location.line.unwrap_or(0) })
}
