//! Reads pprof's `profile.proto`, as Go, gperftools' converters and others write it.
//!
//! The message's fields can come in any order, so it is read twice: first for its tables, and then
//! for its samples. A mapping whose locations have no names gets them from its binary.

mod labels;
mod measures;
mod message;

use operf_formats::pprof;
use operf_profile::{
    Address, FileOffset, FunctionSource, Image, ImageId, ImageKind, LocationId, Name, Observation,
    Outcome, Profile, Run, StackId, Tally,
};
use operf_symbols::SymbolTable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::assembly::{Assembly, ENTRY_BYTES, no_image};
use super::finder::{Evidence, Finder, labelled_image};
use super::rates::settle_rates;
use super::source::Source;
use crate::{Options, Problem};
use labels::Labeller;
pub use measures::metric_of;
use measures::{mark_empty, measures};
pub use message::recognises;
use message::{FunctionText, Tables, damaged};

/// The limit on frames for each byte of the file. One byte of a stack can stand for any number of
/// inlined frames.
const FRAMES_PER_BYTE_LIMIT: usize = 32;

/// The image of one of the file's mappings.
struct MappedImage {
    image: ImageId,
    /// The address that byte 0 of the file would have.
    base: Address,
    path: Name,
    /// The binary's symbols, if the profile has no names for it.
    symbols: Option<SymbolTable>,
}

/// The ids of the mappings that stand for the source files of interpreted code. Our export writes
/// those with all their locations at their start, in functions of that very file.
fn source_files(tables: &Tables<'_>) -> Result<FxHashSet<u64>, Problem> {
    let mappings = FxHashMap::from_iter(tables.mappings.iter().map(|it| (it.id, it)));
    let mut is_source = FxHashMap::default();
    for location in &tables.locations {
        let Some(mapping) = mappings.get(&location.mapping) else { continue };
        let is_in_source = match &location.lines[..] {
            [line] if location.address == mapping.start && mapping.start != 0 => {
                let file = tables.function(line.function)?.file;
                !file.is_empty() && file == tables.string(mapping.file)?
            }
            _ => false,
        };
        *is_source.entry(mapping.id).or_insert(true) &= is_in_source;
    }
    Ok(is_source.into_iter().filter_map(|(id, is_source)| is_source.then_some(id)).collect())
}

/// The image of each mapping, by its id.
fn mapped_images(
    tables: &Tables<'_>,
    finder: &Finder,
    assembly: &mut Assembly,
) -> Result<FxHashMap<u64, MappedImage>, Problem> {
    let (mut with_names, mut without_names) = (FxHashSet::default(), FxHashSet::default());
    for location in &tables.locations {
        let set = if location.lines.is_empty() { &mut without_names } else { &mut with_names };
        set.insert(location.mapping);
    }
    let sources = source_files(tables)?;
    let mut images = FxHashMap::default();
    for mapping in &tables.mappings {
        let file = tables.string(mapping.file)?;
        let path = Name::from(if file.is_empty() { Image::NO_IMAGE.as_bytes() } else { file });
        let build_id = hex::decode(tables.string(mapping.build_id)?).unwrap_or_default();
        let evidence = Evidence { build_id, inode: None };
        let needs_names = without_names.contains(&mapping.id) && !with_names.contains(&mapping.id);
        let (image, symbols) = if file.starts_with(pprof::KERNEL_FILE.as_bytes()) {
            (Image::kernel(), None)
        } else if sources.contains(&mapping.id) {
            (Image::without_file(path.clone(), ImageKind::Source), None)
        } else if needs_names && file.starts_with(b"/") {
            finder.image(&path, &evidence)
        } else {
            (labelled_image(&path, &evidence), None)
        };
        assembly.charge(size_of::<MappedImage>() + file.len())?;
        let image = assembly.image(image)?;
        let base = Address(mapping.start.wrapping_sub(mapping.offset));
        images.insert(mapping.id, MappedImage { image, base, path, symbols });
    }
    Ok(images)
}

/// The frames of each of the file's locations, by its id. A location has several, outermost first,
/// where functions are inlined.
fn frames(
    tables: &Tables<'_>,
    images: &FxHashMap<u64, MappedImage>,
    no_image: ImageId,
    assembly: &mut Assembly,
) -> Result<FxHashMap<u64, Vec<LocationId>>, Problem> {
    let mut frames = FxHashMap::default();
    for location in &tables.locations {
        let mapped = images.get(&location.mapping);
        let image = mapped.map_or(no_image, |mapped| mapped.image);
        let offset =
            Address(location.address).offset_from(mapped.map_or(Address(0), |mapped| mapped.base));
        let mut found = Vec::new();
        for line in location.lines.iter().rev() {
            let FunctionText { name, file, first_line } = tables.function(line.function)?;
            // Interpreted code has no addresses, and its lines must still stay apart.
            let offset = if location.address == 0 { FileOffset(line.line) } else { offset };
            let source = FunctionSource { file: file.into(), first_line };
            let line = line.line.try_into().unwrap_or(0);
            found.push(assembly.source_location(image, offset, name, source, line));
            assembly.charge(32)?;
        }
        if found.is_empty() {
            found.push(match mapped.and_then(|mapped| mapped.symbols.as_ref()) {
                Some(table) => assembly.location_in_file(image, offset, table),
                None => assembly.location(image, offset, None),
            });
        }
        assembly.charge(ENTRY_BYTES)?;
        frames.insert(location.id, found);
    }
    Ok(frames)
}

/// Checks that a sample has a value for each sample type, and none below zero.
fn check_values(values: &[i64], tables: &Tables<'_>) -> Result<(), Problem> {
    if values.len() != tables.sample_types.len() {
        return Err(damaged("a sample has the wrong number of values"));
    }
    if values.iter().any(|&value| value < 0) {
        return Err(Problem::Refused(
            "it has negative values, as a difference of two profiles does".into(),
            "compare the two original files: opreport -l { file:OLD } { file:NEW }",
        ));
    }
    Ok(())
}

/// Turns the location ids of samples into stacks.
struct Stacks {
    frames: FxHashMap<u64, Vec<LocationId>>,
    /// How many more frames [`FRAMES_PER_BYTE_LIMIT`] allows.
    frames_left: usize,
}

impl Stacks {
    fn stack(
        &mut self,
        innermost_first: &[u64],
        assembly: &mut Assembly,
    ) -> Result<StackId, Problem> {
        let mut stack = None;
        for id in innermost_first.iter().rev() {
            let locations = self.frames.get(id).ok_or_else(|| damaged("a location is missing"))?;
            self.frames_left = self.frames_left.checked_sub(locations.len()).ok_or_else(|| {
                Problem::TooLarge(format!("{FRAMES_PER_BYTE_LIMIT} frames for each of its bytes"))
            })?;
            for &location in locations {
                stack = Some(assembly.builder.frame(stack, location));
            }
            assembly.check_limit()?;
        }
        stack.map_or_else(|| assembly.unknown_stack(), Ok)
    }
}

pub fn read(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    let finder = Finder::new(options, source.written());
    let bytes = source.into_bytes()?;
    let mut assembly = Assembly::default();
    let tables = Tables::read(&bytes, &mut assembly)?;
    let mut measures = measures(&tables, &mut assembly)?;
    let no_image = assembly.image(no_image())?;
    let images = mapped_images(&tables, &finder, &mut assembly)?;
    let frames = frames(&tables, &images, no_image, &mut assembly)?;
    let in_order = || tables.mappings.iter().map(|mapping| &images[&mapping.id]);
    // Of the mappings of one path, the first is collected last, and so wins.
    let applications =
        in_order().rev().map(|mapped| (mapped.path.as_bytes(), mapped.image)).collect();
    // By convention the first mapping is the program.
    let program = in_order().next().map_or(no_image, |mapped| mapped.image);
    let mut labeller = Labeller::new(&tables, options, applications, program);

    let mut stacks = Stacks { frames, frames_left: FRAMES_PER_BYTE_LIMIT * bytes.len() };
    for sample in message::samples(&bytes) {
        let sample = sample?;
        check_values(&sample.values, &tables)?;
        let stack = stacks.stack(&sample.locations, &mut assembly)?;
        let labels = labeller.label_set(&sample.labels, &mut assembly)?;
        for measure in &mut measures {
            measure.observe(&sample.values);
            let metric = measure.metric;
            let count = sample.values[measure.count] as u64;
            let weight = sample.values[measure.weight] as u64;
            if count > 0 || weight > 0 {
                // A sample that has a weight but a count of 0 counts as one.
                let tally = Tally { count: count.max(1), weight };
                assembly.builder.observe(Observation { metric, labels, stack, tally });
            }
        }
        assembly.check_limit()?;
    }
    assembly.builder.add_run(Run {
        started: tables.time_nanos / 1_000_000_000,
        outcome: Outcome { duration_ns: tables.duration_nanos, ..Outcome::default() },
        ..Run::default()
    });
    let mut profile = assembly.builder.finish();
    settle_rates(&mut profile, |_| true);
    mark_empty(&mut profile);
    for measure in &measures {
        let granularity = &mut profile.metrics[measure.metric].granularity;
        *granularity = measure.granularity.max(*granularity);
    }
    Ok(profile)
}
