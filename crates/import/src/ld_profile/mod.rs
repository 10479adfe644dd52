//! What glibc's loader writes under `LD_PROFILE`: the ticks and calls of one shared library.
//!
//! Ticks become samples and calls become arcs. The library is read as a file, and never loaded.

mod data;
mod library;

use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use operf_profile::{
    CallArc, FileOffset, Image, ImageId, ImageKind, ImportingNote, LabelSet, Location, LocationId,
    Metric, Observation, Outcome, Profile, ProfileBuilder, Rate, Run, RunState, Tally, Unit,
};
use operf_symbols::{Binary, DebugSearch, Symbol, SymbolTable};

use super::assembly::plain_event;
use super::{ImportError, Options, Problem, Source};
use data::{Data, RECORD_LIMIT};
pub use library::{libraries_named, system_folders};

/// The image, and the name, of the callers that are outside the library.
pub const OUTSIDE: &str = "<UNKNOWN>";

pub(super) fn recognises(head: &[u8]) -> bool {
    head.starts_with(data::MAGIC)
}

fn parse(source: Source<'_>) -> Result<Data, Problem> {
    if !recognises(source.head()) {
        let hint = "the loader calls it SONAME.profile; a gmon.out is for gprof";
        return Err(Problem::Refused("it was not written under LD_PROFILE".into(), hint));
    }
    let damaged = |cause: &str| Problem::Damaged("LD_PROFILE file", cause.into());
    let data = Data::parse(&source.into_bytes()?).map_err(damaged)?;
    if data.bins.len() + data.calls.len() > RECORD_LIMIT {
        return Err(Problem::TooLarge(format!("{RECORD_LIMIT} addresses with ticks or calls")));
    }
    Ok(data)
}

/// Reads the profile at `path`, of a library that the caller has found.
pub fn read_for(path: &Path, library: Binary) -> Result<Profile, ImportError> {
    let symbols = SymbolTable::load(Arc::new(library), &DebugSearch::default());
    let read = Source::open(path, &|_| ()).and_then(|source| profile(&parse(source)?, &symbols));
    read.map_err(|problem| ImportError { path: path.into(), problem })
}

/// Reads `SONAME.profile`, with the first library called `SONAME` that fits it.
pub(super) fn read(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    let path = source.path;
    let data = parse(source)?;
    let mut name = path.file_name().unwrap_or_default().as_bytes();
    for ending in [".gz", ".profile"] {
        name = name.strip_suffix(ending.as_bytes()).unwrap_or(name);
    }
    let name = OsStr::from_bytes(name);
    let mut folders = options.binaries.image_path().to_vec();
    folders.extend(path.parent().map(Path::to_owned));
    let root = options.binaries.root().unwrap_or(Path::new("/"));
    let search = options.binaries.debug_search();
    let mut first_problem = None;
    for library in libraries_named(name, &folders, root) {
        let Ok(binary) = Binary::open(&library) else { continue };
        match profile(&data, &SymbolTable::load(Arc::new(binary), &search)) {
            Ok(profile) => return Ok(profile),
            Err(problem) => first_problem.get_or_insert(problem),
        };
    }
    Err(first_problem.unwrap_or_else(|| {
        Problem::Refused(
            format!(
                "it is a library's profile, and no library called {} was found",
                name.display()
            ),
            "keep the name SONAME.profile, and give the library's folder with --image-path",
        )
    }))
}

fn function_at(symbols: &SymbolTable, address: u64) -> Option<Symbol> {
    symbols.lookup(symbols.binary().offset_of(address)?)
}

/// The address that gets the ticks of a bin: its start, unless that is padding before a function.
fn address_of_bin(symbols: &SymbolTable, bin: &Range<u64>) -> u64 {
    if function_at(symbols, bin.start).is_some() {
        return bin.start;
    }
    function_at(symbols, bin.end - 1).map_or(bin.start, |function| function.address)
}

fn locate(
    builder: &mut ProfileBuilder,
    symbols: &SymbolTable,
    image: ImageId,
    address: u64,
) -> LocationId {
    let function = function_at(symbols, address)
        .map(|symbol| builder.function(symbols.with_aliases(symbol, image)));
    let offset = symbols.binary().offset_of(address).unwrap_or(FileOffset(address));
    builder.location(Location::new(image, offset, function))
}

fn profile(data: &Data, symbols: &SymbolTable) -> Result<Profile, Problem> {
    let binary = symbols.binary();
    library::check(data, symbols).map_err(|reason| {
        Problem::Refused(
            format!("it does not belong to {}: {reason}", binary.path().display()),
            "give the very build that ran; after a rebuild, remove the profile before the next run",
        )
    })?;
    let mut builder = ProfileBuilder::default();
    let period = (1_000_000_000 / u64::from(data.ticks_per_second)).max(1);
    let metric = builder.metric(Metric {
        rate: Rate::Period(period),
        unit: Unit::CpuNanoseconds,
        kernel: false,
        has_stacks: false,
        ..plain_event("LD_PROFILE", "Ticks in one library; its callers and callees count calls")
    });
    let identity = binary.identity().clone();
    let image =
        builder.image(Image { identity, ..Image::without_file(binary.path(), ImageKind::File) });
    let labels = builder.label_set(LabelSet::of(image));

    let mut outcome = Outcome::default();
    for (bin, ticks) in &data.bins {
        let location = locate(&mut builder, symbols, image, address_of_bin(symbols, bin));
        let stack = builder.frame(None, location);
        let count = u64::from(*ticks);
        let tally = Tally { count, weight: count * period };
        builder.observe(Observation { metric, labels, stack, tally });
        outcome.samples += count;
    }
    for call in &data.calls {
        let caller = match call.returns_to {
            Some(address) => locate(&mut builder, symbols, image, address - 1),
            None => {
                let image = builder.image(Image::without_file(OUTSIDE, ImageKind::Label));
                builder.location(Location::new(image, FileOffset(0), None))
            }
        };
        let callee = locate(&mut builder, symbols, image, call.callee);
        builder.add_arc(CallArc { metric, labels, caller, callee, count: call.count.into() });
    }
    if data.lacks_calls {
        outcome.state = RunState::Cut;
        outcome.notes.push(ImportingNote::LoaderCallsMissing.into());
    }
    builder.add_run(Run { target: binary.path().into(), outcome, ..Run::default() });
    Ok(builder.finish())
}
