//! The tables of one track: its stacks, frames, functions, images and strings.
//!
//! The format stores a table as an object with a `length` and an array for each column. Rows refer
//! to other tables by position. We have one frame for each function, so those two tables match.

use std::io::{self, Write};
use std::iter::repeat_n;

use indexmap::IndexSet;
use operf_analysis::{FrameSubset, Selection, SymbolId};
use operf_profile::{FunctionSource, Id, ImageId, ImageKind, Name, StackId, Table};
use serde_json::Value;

use crate::json_writer::Object;

/// The name and colour of each category, in the order of [`category`].
pub const CATEGORIES: [(&str, &str); 5] = [
    ("Other", "grey"),
    ("User", "yellow"),
    ("Kernel", "orange"),
    ("JIT", "green"),
    ("Runtime", "blue"),
];

/// A resource of this type is a mere name. Of a library, the profiler would fetch the symbols.
const UNKNOWN_RESOURCE_TYPE: u32 = 0;
const NO_ADDRESS: i32 = -1;

fn category(kind: ImageKind) -> usize {
    match kind {
        ImageKind::Marker(_) => 0,
        ImageKind::File | ImageKind::Vdso | ImageKind::Label => 1,
        ImageKind::Kernel | ImageKind::Module => 2,
        ImageKind::Anonymous { .. } => 3,
        ImageKind::Source => 4,
    }
}

/// Opens a table. The caller adds its columns and ends it.
pub fn open_table<'a, W: Write>(
    thread: &'a mut Object<'_, W>,
    key: &str,
    length: usize,
) -> io::Result<Object<'a, W>> {
    let mut table = thread.object(key)?;
    table.field("length", length)?;
    Ok(table)
}

fn write_empty_table(
    thread: &mut Object<'_, impl Write>,
    key: &str,
    columns: &[&str],
) -> io::Result<()> {
    let mut table = open_table(thread, key, 0)?;
    for column in columns {
        table.field(column, Value::Array(Vec::new()))?;
    }
    table.end()
}

/// The rows of one of the profile's tables that a track uses, in the order of their first use.
struct Subset<I> {
    rows: Vec<I>,
    /// Each id's position in `rows` plus one, or 0 if the track does not use it.
    positions: Vec<u32>,
}

impl<I: Id> Subset<I> {
    fn of<T>(table: &Table<I, T>) -> Self {
        Self { rows: Vec::new(), positions: vec![0; table.len()] }
    }

    fn position(&self, id: I) -> Option<u32> {
        self.positions[id.index()].checked_sub(1)
    }

    fn add(&mut self, id: I) {
        if self.position(id).is_none() {
            self.rows.push(id);
            self.positions[id.index()] = self.rows.len() as u32;
        }
    }

    fn clear(&mut self) {
        for id in self.rows.drain(..) {
            self.positions[id.index()] = 0;
        }
    }
}

/// What the current track uses of the profile. One value serves each track in turn.
pub struct TrackTables<'a> {
    selection: &'a Selection,
    stacks: FrameSubset<'a>,
    symbols: Subset<SymbolId>,
    images: Subset<ImageId>,
}

impl<'a> TrackTables<'a> {
    pub fn new(selection: &'a Selection) -> Self {
        Self {
            selection,
            stacks: FrameSubset::of(&selection.profile().stacks),
            symbols: Subset::of(selection.symbols()),
            images: Subset::of(&selection.profile().images),
        }
    }

    /// Replaces the contents by what `stacks` use.
    pub fn fill(&mut self, stacks: impl Iterator<Item = StackId> + Clone) {
        self.stacks.fill(stacks);
        self.symbols.clear();
        self.images.clear();
        for frame in self.stacks.frames() {
            self.symbols.add(self.selection.symbol_at(frame.location));
        }
        for &symbol in &self.symbols.rows {
            self.images.add(self.selection.symbols()[symbol].image);
        }
    }

    pub fn stacks(&self) -> &FrameSubset<'a> {
        &self.stacks
    }

    /// Writes every table but that of the samples.
    ///
    /// The strings are the functions' names, then the images' names, then the paths of source files.
    pub fn write(&self, thread: &mut Object<'_, impl Write>) -> io::Result<()> {
        let sources = Vec::from_iter(self.symbols.rows.iter().map(|&id| self.runtime_source(id)));
        let paths = IndexSet::from_iter(sources.iter().flatten().map(|source| &source.file));
        self.write_stacks(thread)?;
        self.write_frames(thread)?;
        self.write_functions(thread, &sources, &paths)?;
        self.write_resources(thread)?;
        self.write_strings(thread, &paths)?;
        write_empty_table(
            thread,
            "nativeSymbols",
            &["address", "functionSize", "libIndex", "name"],
        )?;
        write_empty_table(
            thread,
            "markers",
            &["category", "data", "endTime", "name", "phase", "startTime"],
        )
    }

    fn image_of(&self, symbol: SymbolId) -> ImageId {
        self.selection.symbols()[symbol].image
    }

    /// Where a function of a runtime, such as Python's, is written. `None` for native code.
    fn runtime_source(&self, symbol: SymbolId) -> Option<&'a FunctionSource> {
        let profile = self.selection.profile();
        let function = self.selection.symbols()[symbol].function(profile)?;
        let is_of_runtime = profile.images[function.image].kind == ImageKind::Source;
        function.source.as_ref().filter(|_| is_of_runtime)
    }

    fn write_stacks(&self, thread: &mut Object<'_, impl Write>) -> io::Result<()> {
        // The callers are looked up first. Between the writes, each look-up would stall on a cache miss.
        let callers = Vec::from_iter(self.stacks.callers());
        let symbols = self.stacks.frames().map(|frame| self.selection.symbol_at(frame.location));
        open_table(thread, "stackTable", callers.len())?
            .array("prefix", callers.into_iter())?
            .array("frame", symbols.map(|symbol| self.symbols.position(symbol)))?
            .end()
    }

    fn write_frames(&self, thread: &mut Object<'_, impl Write>) -> io::Result<()> {
        let count = self.symbols.rows.len();
        let images = &self.selection.profile().images;
        let kinds = self.symbols.rows.iter().map(|&id| images[self.image_of(id)].kind);
        open_table(thread, "frameTable", count)?
            .array("address", repeat_n(NO_ADDRESS, count))?
            .array("inlineDepth", repeat_n(0, count))?
            .array("subcategory", repeat_n(0, count))?
            .array("innerWindowID", repeat_n(0, count))?
            .array("nativeSymbol", repeat_n(Value::Null, count))?
            .array("line", repeat_n(Value::Null, count))?
            .array("column", repeat_n(Value::Null, count))?
            .array("func", 0..count)?
            .array("category", kinds.map(category))?
            .end()
    }

    fn write_functions(
        &self,
        thread: &mut Object<'_, impl Write>,
        sources: &[Option<&FunctionSource>],
        paths: &IndexSet<&Name>,
    ) -> io::Result<()> {
        let count = self.symbols.rows.len();
        let first_path = count + self.images.rows.len();
        let file_name =
            |source: &FunctionSource| Some(first_path + paths.get_index_of(&source.file)?);
        let first_line = |source: &FunctionSource| Some(source.first_line).filter(|&line| line > 0);
        let resources = self.symbols.rows.iter().map(|&id| self.images.position(self.image_of(id)));
        open_table(thread, "funcTable", count)?
            .array("relevantForJS", repeat_n(false, count))?
            .array("columnNumber", repeat_n(Value::Null, count))?
            // Any runtime counts as JavaScript, so that the profiler's "JavaScript only" keeps its frames.
            .array("isJS", sources.iter().map(Option::is_some))?
            .array("fileName", sources.iter().map(|source| source.and_then(file_name)))?
            .array("lineNumber", sources.iter().map(|source| source.and_then(first_line)))?
            .array("name", 0..count)?
            .array("resource", resources)?
            .end()
    }

    /// Writes a resource for each image.
    fn write_resources(&self, thread: &mut Object<'_, impl Write>) -> io::Result<()> {
        let count = self.images.rows.len();
        let first_name = self.symbols.rows.len();
        open_table(thread, "resourceTable", count)?
            .array("lib", repeat_n(Value::Null, count))?
            .array("host", repeat_n(Value::Null, count))?
            .array("type", repeat_n(UNKNOWN_RESOURCE_TYPE, count))?
            .array("name", first_name..first_name + count)?
            .end()
    }

    fn write_strings(
        &self,
        thread: &mut Object<'_, impl Write>,
        paths: &IndexSet<&Name>,
    ) -> io::Result<()> {
        let images = &self.selection.profile().images;
        let function_names = self.symbols.rows.iter().map(|&id| self.selection.name(id).into());
        let image_names =
            self.images.rows.iter().map(|&id| Name::printable(images[id].path.base_name()));
        let paths = paths.iter().map(|path| Name::printable(path.as_bytes()));
        thread.array("stringArray", function_names.chain(image_names).chain(paths))?;
        Ok(())
    }
}
