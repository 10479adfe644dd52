//! A gzipped `profile.proto`, with names, so that pprof needs no binaries.
//!
//! Protobuf messages that follow one another add up to one. So the file is written as many small
//! `Profile` messages, and is never held whole: the head, each sample, the functions, locations and
//! mappings that the samples used, the notes, and last the strings that all of these refer to.

mod ids;
mod inlined;
mod packed_sample;
mod sample_types;
mod samples;

use std::cmp::Reverse;
use std::io::{self, Write};

use operf_analysis::{NoteSources, Selection, StackUse, SymbolId, SymbolKind};
use operf_formats::pprof::{self, Line, Mapping};
use operf_profile::{FunctionSource, ImageId, ImageKind, LocationId, Name, Table};
use prost::Message;

use crate::{gzipped, start_time};
use ids::{Strings, id};
use sample_types::ValueLayout;
use samples::{SampleBuilder, Used, for_each_sample};

/// Each image gets a made-up range of addresses. A gap follows it, or pprof would join the mappings.
const MAPPING_SIZE: u64 = 1 << 36;
const MAPPING_STEP: u64 = 2 * MAPPING_SIZE;

/// A `Profile` message that holds only comments, as indexes of strings.
#[derive(Message)]
struct Comments {
    #[prost(uint64, repeated, tag = "13")]
    comments: Vec<u64>,
}

/// Writes every event, with the source lines that the profile has or the selection asks for.
pub fn write_pprof(out: &mut (impl Write + Send), selection: &Selection) -> io::Result<()> {
    gzipped(out, |out| {
        let mut writer = Writer::new(out, selection);
        let layout = writer.write_head()?;
        let used = writer.write_samples(layout)?;
        writer.write_functions_and_locations(&used)?;
        writer.write_mappings(&used)?;
        writer.write_notes()?;
        let strings = writer.strings.take();
        writer.write(&pprof::Profile { strings, ..Default::default() })
    })
}

struct Writer<'a, W> {
    out: W,
    selection: &'a Selection,
    strings: Strings,
    buffer: Vec<u8>,
    /// Whether the profile itself has lines for an image, as one from a pprof file does.
    has_stated_lines: Table<ImageId, bool>,
}

/// Where each function that has been written is in its source, if that is known.
type Sources = Table<SymbolId, Option<FunctionSource>>;

impl<'a, W: Write> Writer<'a, W> {
    fn new(out: W, selection: &'a Selection) -> Self {
        let profile = selection.profile();
        let mut has_stated_lines = profile.images.map(|_| false);
        for function in profile.functions.rows() {
            has_stated_lines[function.image] |= function.source.is_some();
        }
        Self { out, selection, strings: Strings::new(), buffer: Vec::new(), has_stated_lines }
    }

    fn write(&mut self, piece: &impl Message) -> io::Result<()> {
        self.buffer.clear();
        piece.encode(&mut self.buffer)?;
        self.out.write_all(&self.buffer)
    }

    /// Writes what describes the whole file: its sample types, period, start and duration.
    fn write_head(&mut self) -> io::Result<ValueLayout> {
        let mut head = pprof::Profile::default();
        let layout = sample_types::describe(self.selection, &mut self.strings, &mut head);
        let runs = &self.selection.profile().runs;
        let started = runs.iter().map(start_time).filter(|&time| time > 0).min();
        head.time_nanos = started.unwrap_or(0).saturating_mul(1_000_000_000);
        head.duration_nanos =
            runs.iter().map(|run| run.outcome.duration_ns).fold(0, u64::saturating_add);
        self.write(&head)?;
        Ok(layout)
    }

    fn write_samples(&mut self, layout: ValueLayout) -> io::Result<Used> {
        let mut builder = SampleBuilder::new(self.selection, layout)?;
        for_each_sample(self.selection, |labels, figures, locations| {
            let sample = builder.build(labels, figures, locations, &mut self.strings)?;
            self.write(sample)
        })?;
        Ok(builder.used)
    }

    fn write_functions_and_locations(&mut self, used: &Used) -> io::Result<()> {
        let selection = self.selection;
        let mut is_written = selection.symbols().map(|_| false);
        let mut sources: Sources = selection.symbols().map(|_| None);
        for (location, _) in used.locations.iter().filter(|(_, is_used)| **is_used) {
            let symbol = selection.symbol_at(location);
            if !is_written[symbol] {
                is_written[symbol] = true;
                sources[symbol] = self.source_of(location);
                self.write_function(symbol, sources[symbol].as_ref())?;
            }
            self.write_location(id(location), &[location], &sources)?;
        }
        for (id, frames) in used.inlined.iter(selection.profile()) {
            self.write_location(id, frames, &sources)?;
        }
        Ok(())
    }

    /// The line number of a location, in the file that `source` gives for its function.
    fn line_of(&self, location: LocationId, source: Option<&FunctionSource>) -> Option<u32> {
        let profile = self.selection.profile();
        let row = profile.locations[location];
        let function = &profile.functions[row.function?];
        let source = source?;
        if function.source.is_some() {
            return Some(row.line);
        }
        let image = &profile.images[row.image];
        let address = profile.link_address(location);
        let found = self.selection.binaries().line_within(image, function, address)?;
        // A line of another file would be shown as that line of the function's own.
        (*found.file == *source.file.as_path()).then_some(found.line)
    }

    /// Writes the location of one frame, or of several at one address.
    fn write_location(
        &mut self,
        own_id: u64,
        frames: &[LocationId],
        sources: &Sources,
    ) -> io::Result<()> {
        let row = self.selection.profile().locations[frames[0]];
        let line = |&location: &LocationId| {
            let symbol = self.selection.symbol_at(location);
            let line = self.line_of(location, sources[symbol].as_ref()).unwrap_or(0);
            Line { function: id(symbol), line: line.into() }
        };
        let locations = vec![pprof::Location {
            id: own_id,
            mapping: id(row.image),
            address: id(row.image).wrapping_mul(MAPPING_STEP) + row.offset.0 % MAPPING_SIZE,
            lines: frames.iter().map(line).collect(),
        }];
        self.write(&pprof::Profile { locations, ..Default::default() })
    }

    /// The source of a location's function. It comes from the profile, or else from the binary if the
    /// selection asks for source lines.
    fn source_of(&self, location: LocationId) -> Option<FunctionSource> {
        let selection = self.selection;
        let profile = selection.profile();
        let function = &profile.functions[profile.locations[location].function?];
        if function.source.is_some() || !selection.settings().source_lines {
            return function.source.clone();
        }
        let binaries = selection.binaries();
        let image = &profile.images[function.image];
        let file = binaries.line_within(image, function, function.address)?.file;
        let first_line = binaries.declared_line(image, function).unwrap_or(0);
        Some(FunctionSource { file: Name::from(&*file), first_line })
    }

    fn write_function(
        &mut self,
        symbol: SymbolId,
        source: Option<&FunctionSource>,
    ) -> io::Result<()> {
        let selection = self.selection;
        let name = self.strings.intern(selection.name(symbol));
        let mangled_name = match selection.symbols()[symbol].kind {
            SymbolKind::Function(function) => {
                self.strings.intern(selection.profile().functions[function].name.as_bytes())
            }
            _ => name,
        };
        let functions = vec![pprof::Function {
            id: id(symbol),
            name,
            mangled_name,
            file: source.map_or(0, |source| self.strings.intern(source.file.as_bytes())),
            start_line: source.map_or(0, |source| source.first_line.into()),
        }];
        self.write(&pprof::Profile { functions, ..Default::default() })
    }

    fn write_mappings(&mut self, used: &Used) -> io::Result<()> {
        let mut is_used = used.samples_of_application.map(|&samples| samples > 0);
        for (id, location) in self.selection.profile().locations.iter() {
            is_used[location.image] |= used.locations[id];
        }
        let mut images = Vec::from_iter(is_used.iter().filter(|(_, is)| **is).map(|(id, _)| id));
        // pprof takes the first mapping for the program.
        images.sort_by_key(|&image| Reverse(used.samples_of_application[image]));
        images.into_iter().try_for_each(|image| self.write_mapping(image))
    }

    fn write_mapping(&mut self, image: ImageId) -> io::Result<()> {
        let row = &self.selection.profile().images[image];
        let file = match (row.kind, row.path.as_bytes()) {
            (ImageKind::Kernel, _) => pprof::KERNEL_FILE.as_bytes(),
            _ if row.is_no_image() => b"",
            (_, path) => path,
        };
        let start = id(image).wrapping_mul(MAPPING_STEP);
        let has_lines = self.selection.settings().source_lines || self.has_stated_lines[image];
        let mappings = vec![Mapping {
            id: id(image),
            start,
            limit: start + MAPPING_SIZE,
            offset: 0,
            file: self.strings.intern(file),
            build_id: self.strings.intern(hex::encode(&row.identity.build_id)),
            has_functions: true,
            has_filenames: has_lines,
            has_line_numbers: has_lines,
        }];
        self.write(&pprof::Profile { mappings, ..Default::default() })
    }

    fn write_notes(&mut self) -> io::Result<()> {
        let notes = NoteSources::of(self.selection).with_stacks(StackUse::Optional).gather();
        let comments = notes.iter().map(|note| self.strings.intern(note.line())).collect();
        self.write(&Comments { comments })
    }
}
