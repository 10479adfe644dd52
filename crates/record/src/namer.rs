//! Symbolizes the new locations of each batch, while their files are still the ones that ran.
//!
//! A location is named once in a segment, however many samples hit it. Loading a large symbol table
//! is slow, so the namer shares no mutable state with the recorder and can run on another thread.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use indexmap::IndexSet;
use operf_profile::{
    Aliases, FileOffset, Footprint, Function, FunctionId, FunctionSource, Id, Image, ImageId,
    ImageKind, Label, LabelSet, LabelValue, LateName, Location, Name, Note, RecordingNote,
    StrippedFunctions, Update,
};
use operf_symbols::SymbolTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::batch::{Batch, NewLabels, NewLocation};
use crate::images::ImageFile;
use crate::listed_names::ListedNames;
use crate::runtimes::{InterpreterShare, NodeGaps, node};
use crate::source_function::SourceFunction;
use crate::{KernelNames, WorkloadLabels};

/// The most bytes of aliases that a segment holds. The recorder's estimate of a segment's size
/// leaves out names, so they need a limit of their own.
const ALIAS_BUDGET: usize = 32 << 20;

/// Turns the batches of one recorder, in order, into updates.
pub struct Namer {
    kernel: KernelNames,
    listed: ListedNames,
    segment: SegmentNames,
    update: Update,
    has_stacks: bool,
    /// Whether V8's compiled versions of a function are joined into one function of the source. A
    /// flat profile keeps the tiers apart.
    joins_tiers: bool,
    interpreters: InterpreterShare,
    node_gaps: NodeGaps,
    workload: Option<WorkloadLabels>,
}

/// The ids that have been given out in the present segment.
#[derive(Default)]
struct SegmentNames {
    images: IndexSet<Image, FxBuildHasher>,
    functions: FxHashMap<FunctionKey, FunctionId>,
    alias_bytes: usize,
    stripped: StrippedFunctions,
    notes: BTreeSet<Note>,
}

impl Namer {
    /// A namer that has seen no batch yet.
    pub fn new(kernel: KernelNames) -> Self {
        Self {
            kernel,
            listed: ListedNames::default(),
            segment: SegmentNames::default(),
            update: Update::default(),
            has_stacks: false,
            joins_tiers: false,
            interpreters: InterpreterShare::default(),
            node_gaps: NodeGaps::default(),
            workload: None,
        }
    }

    /// Makes the namer label each sample with its host and service, if `workload` is given.
    pub fn with_labels(self, workload: Option<WorkloadLabels>) -> Self {
        Self { workload, ..self }
    }

    /// Names the next batch, and returns it as an update of the profile.
    pub fn name(&mut self, batch: Batch) -> Update {
        self.update = batch.update;
        self.has_stacks |= self.update.metrics.iter().any(|metric| metric.has_stacks);
        self.joins_tiers = batch.reads_runtimes && self.has_stacks;
        if self.joins_tiers {
            join_tiers(&mut self.update.late_names);
        }
        self.update.locations = batch.locations.into_iter().map(|it| self.location(it)).collect();
        let images = &self.segment.images;
        self.listed.name(&mut self.update, batch.listed_functions, |id| &images[id.index()]);
        let label_sets = batch.label_sets.into_iter();
        self.update.label_sets = label_sets.map(|it| self.label_set(it)).collect();
        if self.kernel.were_missed() {
            self.note(RecordingNote::KernelAddressesHidden.into());
        }
        if batch.reads_runtimes {
            self.advise_on_runtimes(batch.is_last);
        }
        if self.update.ends_segment {
            self.segment = SegmentNames::default();
        }
        std::mem::take(&mut self.update)
    }

    /// Tracks what the profile shows of runtimes. The last update gets advice on how to see more.
    fn advise_on_runtimes(&mut self, is_last: bool) {
        match self.has_stacks {
            true => self.node_gaps.add(&self.update),
            false => self.interpreters.add(&self.update, |id| &self.segment.images[id.index()]),
        }
        if is_last {
            let advice = self.node_gaps.note().or_else(|| self.interpreters.note());
            self.update.window.notes.extend(advice.map(Note::from));
        }
    }

    /// Adds a note, once in each segment.
    fn note(&mut self, note: Note) {
        if self.segment.notes.insert(note.clone()) {
            self.update.window.notes.push(note);
        }
    }

    fn label_set(
        &mut self,
        NewLabels { labels, application, command, lock, cgroup }: NewLabels,
    ) -> LabelSet {
        let lock = lock.map(|name| Label { key: "lock".into(), value: LabelValue::Text(name) });
        // A kernel thread has no program but its name, as in `kworker/0:1`.
        let path = &application.path;
        let program =
            if path.as_bytes().starts_with(b"/") { path.base_name() } else { path.as_bytes() };
        let of_workload = self.workload.iter().flat_map(|it| it.of(cgroup.as_ref(), program));
        let mut others = Vec::from_iter(of_workload.chain(lock));
        others.sort();
        LabelSet {
            thread_name: labels.thread_name.to_name(),
            tgid: labels.pid,
            command,
            tid: labels.tid,
            cpu: labels.cpu,
            others,
            ..LabelSet::of(self.image(&application))
        }
    }

    fn location(&mut self, location: NewLocation) -> Location {
        let (image, offset, function) = match location {
            NewLocation::Kernel { address } => {
                let in_kernel = self.kernel.locate(address);
                let module = |name: Name| Image::module(name.as_bytes());
                let image = self
                    .image(&in_kernel.module.map_or_else(|| self.kernel.image().clone(), module));
                (image, in_kernel.offset, in_kernel.symbol.map(|symbol| symbol.in_image(image)))
            }
            NewLocation::Jit { image, base, address, function } => {
                let listed = function.as_ref().filter(|_| self.joins_tiers);
                // V8 tells only where a function starts, so that line stands for all of it.
                if let Some(function) = listed.and_then(|it| node::function_named(&it.name)) {
                    return self.location_in_source(&function, function.first_line);
                }
                let image = self.image(&image);
                let function = function.map(|it| {
                    let start = it.start.offset_from(base);
                    Function::new(image, it.name.clone(), start, it.size, it.start.0)
                });
                (image, address.offset_from(base), function)
            }
            NewLocation::Line { function, line } => {
                return self.location_in_source(&function, line);
            }
            NewLocation::Image { image, offset, file } => {
                let id = self.image(&image);
                let function = match (image.kind, file) {
                    (ImageKind::Marker(marker), _) => Some(Function::of_marker(id, marker)),
                    (_, Some(file)) => return self.location_in_file(id, &image, &file, offset),
                    (_, None) => None,
                };
                (id, offset, function)
            }
        };
        Location::new(image, offset, function.map(|function| self.function(function)))
    }

    fn location_in_source(&mut self, function: &SourceFunction, line: u32) -> Location {
        let SourceFunction { name, file, first_line } = function;
        let image = self.image(&Image::without_file(file.clone(), ImageKind::Source));
        let source = Some(FunctionSource { file: file.clone(), first_line: *first_line });
        let function = self.function(Function { source, ..Function::named(image, name.clone()) });
        Location { line, ..Location::new(image, FileOffset(0), Some(function)) }
    }

    fn location_in_file(
        &mut self,
        id: ImageId,
        image: &Image,
        file: &ImageFile,
        offset: FileOffset,
    ) -> Location {
        let table = file.symbols();
        let Some(symbol) = table.lookup(offset) else {
            self.add_bounds(id, table, offset);
            for omission in file.binary.omissions() {
                self.note(omission.into());
            }
            if !file.binary.is_unchanged() {
                self.note(RecordingNote::FileOverwritten { path: image.path.to_string() }.into());
            }
            return Location::new(id, offset, None);
        };
        let known = self.segment.functions.get(&function_key(id, symbol.start, &symbol.name, 0));
        let function =
            known.copied().unwrap_or_else(|| self.function(table.with_aliases(symbol, id)));
        Location::new(id, offset, Some(function))
    }

    /// Stores the bounds of the stripped function at `offset`, if they are new.
    fn add_bounds(&mut self, image: ImageId, table: &SymbolTable, offset: FileOffset) {
        if self.segment.stripped.covering(image, offset).is_none()
            && let Some(bounds) = table.unwind_bounds(offset)
        {
            self.segment.stripped.insert(image, bounds);
            self.update.stripped.push((image, bounds));
        }
    }

    fn image(&mut self, image: &Image) -> ImageId {
        let index = self.segment.images.get_index_of(image).unwrap_or_else(|| {
            self.update.images.push(image.clone());
            self.segment.images.insert_full(image.clone()).0
        });
        ImageId::from_index(index)
    }

    fn function(&mut self, mut function: Function) -> FunctionId {
        let next = FunctionId::from_index(self.segment.functions.len());
        let first_line = function.source.as_ref().map_or(0, |source| source.first_line);
        let key = function_key(function.image, function.start, &function.name, first_line);
        *self.segment.functions.entry(key).or_insert_with(|| {
            self.segment.alias_bytes += function.aliases.text_bytes();
            if self.segment.alias_bytes > ALIAS_BUDGET && !function.aliases.is_empty() {
                function.aliases = Aliases::new([], true);
            }
            self.update.functions.push(function);
            next
        })
    }
}

/// Replaces each late name that V8 gave to a compiled tier by that of the function in the source.
fn join_tiers(late_names: &mut [LateName]) {
    for late in late_names {
        if let Some(SourceFunction { name, file, first_line }) = node::function_named(&late.name) {
            late.name = name;
            late.source = Some(FunctionSource { file, first_line });
        }
    }
}

/// An image, a start and a hash of the name and first line; the name itself need not stay in
/// memory.
type FunctionKey = (ImageId, FileOffset, u64);

fn function_key(image: ImageId, start: FileOffset, name: &Name, first_line: u32) -> FunctionKey {
    (image, start, FxBuildHasher.hash_one((name, first_line)))
}
