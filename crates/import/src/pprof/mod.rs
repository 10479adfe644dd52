//! pprof's `profile.proto`, as Go, gperftools' converters and others write it.

mod labels;
mod measures;
mod message;

use operf_profile::{
    FunctionSource, Image, ImageId, ImageKind, LocationId, Name, Observation, Outcome, Profile,
    Run, Tally,
};
use operf_symbols::SymbolTable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::assembly::{Assembly, no_image};
use super::finder::{Evidence, Finder, labelled_image};
use super::rates::settle_rates;
use super::source::Source;
use super::{Options, Problem};
use labels::Labeller;
pub use measures::metric_of;
use measures::{Measure, mark_empty, measures};
pub use message::recognises;
use message::{Tables, damaged};
use operf_formats::pprof;

/// One byte of a stack can stand for any number of inlined frames.
const FRAMES_PER_BYTE_LIMIT: usize = 32;

/// A mapping: its image, what turns an address into an offset, and symbols if it needs ours.
struct Home {
    image: ImageId,
    bias: u64,
    path: Name,
    symbols: Option<SymbolTable>,
}

/// The mappings that are source files of a runtime, as our export writes them: all their locations
/// are at their start, in functions of that very file.
fn source_files(tables: &Tables<'_>) -> Result<FxHashSet<u64>, Problem> {
    let mappings = FxHashMap::from_iter(tables.mappings.iter().map(|it| (it.id, it)));
    let mut is_source = FxHashMap::default();
    for location in &tables.locations {
        let Some(mapping) = mappings.get(&location.mapping) else { continue };
        let is_in_source = match &location.lines[..] {
            [line] if location.address == mapping.start && mapping.start != 0 => {
                let file = tables.function(line.function)?.1;
                !file.is_empty() && file == tables.string(mapping.file)?
            }
            _ => false,
        };
        *is_source.entry(mapping.id).or_insert(true) &= is_in_source;
    }
    Ok(is_source.into_iter().filter_map(|(id, is_source)| is_source.then_some(id)).collect())
}

fn homes(
    tables: &Tables<'_>,
    finder: &Finder,
    assembly: &mut Assembly,
) -> Result<FxHashMap<u64, Home>, Problem> {
    let mappings_of = |has_names: bool| -> FxHashSet<u64> {
        let locations = tables.locations.iter();
        locations.filter(|at| at.lines.is_empty() != has_names).map(|at| at.mapping).collect()
    };
    let (with_names, without_names) = (mappings_of(true), mappings_of(false));
    let sources = source_files(tables)?;
    let mut homes = FxHashMap::default();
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
        assembly.charge(size_of::<Home>() + file.len())?;
        let (image, bias) = (assembly.image(image)?, mapping.start.wrapping_sub(mapping.offset));
        homes.insert(mapping.id, Home { image, bias, path, symbols });
    }
    Ok(homes)
}

/// The frames of each of the file's locations, outermost first.
fn frames(
    tables: &Tables<'_>,
    homes: &FxHashMap<u64, Home>,
    no_image: ImageId,
    assembly: &mut Assembly,
) -> Result<FxHashMap<u64, Vec<LocationId>>, Problem> {
    let mut frames = FxHashMap::default();
    for location in &tables.locations {
        let home = homes.get(&location.mapping);
        let image = home.map_or(no_image, |home| home.image);
        let offset = location.address.wrapping_sub(home.map_or(0, |home| home.bias));
        let mut found = Vec::new();
        for line in location.lines.iter().rev() {
            let (name, file, first_line) = tables.function(line.function)?;
            // Interpreted code has no addresses, and its lines must still stay apart.
            let offset = if location.address == 0 { line.line } else { offset };
            let source = FunctionSource { file: file.into(), first_line };
            let line = line.line.try_into().unwrap_or(0);
            found.push(assembly.source_location(image, offset, name, source, line));
            assembly.charge(32)?;
        }
        if found.is_empty() {
            found.push(match home.and_then(|home| home.symbols.as_ref()) {
                Some(table) => assembly.location_in_file(image, offset, table),
                None => assembly.location(image, offset, None),
            });
        }
        assembly.charge(64)?;
        frames.insert(location.id, found);
    }
    Ok(frames)
}

pub fn read(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    let finder = Finder::new(options, source.written());
    let (bytes, mut assembly) = (source.into_bytes()?, Assembly::default());
    let tables = Tables::read(&bytes, &mut assembly)?;
    let mut measures = measures(&tables, &mut assembly)?;
    let no_image = assembly.image(no_image())?;
    let homes = homes(&tables, &finder, &mut assembly)?;
    let frames = frames(&tables, &homes, no_image, &mut assembly)?;
    let in_order = || tables.mappings.iter().map(|mapping| &homes[&mapping.id]);
    let applications = in_order().rev().map(|home| (home.path.as_bytes(), home.image)).collect();
    // By convention the first mapping is the program.
    let program = in_order().next().map_or(no_image, |home| home.image);
    let mut labeller = Labeller::new(&tables, options, applications, program);

    let mut frames_left = FRAMES_PER_BYTE_LIMIT * bytes.len();
    for sample in message::samples(&bytes) {
        let sample = sample?;
        if sample.values.len() != tables.sample_types.len() {
            return Err(damaged("a sample has the wrong number of values"));
        }
        if sample.values.iter().any(|&value| value < 0) {
            return Err(Problem::Refused(
                "it has negative values, as a difference of two profiles does".into(),
                "compare the two original files: opreport -l { file:OLD } { file:NEW }",
            ));
        }
        let mut stack = None;
        for id in sample.locations.iter().rev() {
            let locations = frames.get(id).ok_or_else(|| damaged("a location is missing"))?;
            frames_left = frames_left.checked_sub(locations.len()).ok_or_else(|| {
                Problem::TooLarge(format!("{FRAMES_PER_BYTE_LIMIT} frames for each of its bytes"))
            })?;
            for &location in locations {
                stack = Some(assembly.builder.frame(stack, location));
            }
            assembly.charge(0)?;
        }
        let stack = stack.map_or_else(|| assembly.unknown_stack(), Ok)?;
        let labels = labeller.label_set(&sample.labels, &mut assembly)?;
        for measure in &mut measures {
            measure.observe(&sample.values);
            let Measure { metric, count, weight, .. } = *measure;
            let [count, weight] = [count, weight].map(|index| sample.values[index] as u64);
            if count > 0 || weight > 0 {
                // A sample that has a weight but a count of 0 counts as one.
                let tally = Tally { count: count.max(1), weight };
                assembly.builder.observe(Observation { metric, labels, stack, tally });
            }
        }
        assembly.charge(0)?;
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
