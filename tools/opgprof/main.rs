//! `opgprof`: writes the samples of one binary as a `gmon.out` for `gprof`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::Parser;
use operf_analysis::{
    Filter, Listing, ListingOptions, Merge, NoteSources, Selection, Settings, unify_images,
};
use operf_binaries::{Binaries, ImageFile, RetryUnnamed};
use operf_cli::{Help, warning};
use operf_formats::call_pairs;
use operf_formats::gmon::{self, Histogram};
use operf_input::{SourceFlags, narrow, parse_threshold, warn};
use operf_profile::{FileOffset, Image, ImageId, ImageKind, LocationId, Profile, Query, Reach};

/// How many images an error suggests.
const MOST_SUGGESTIONS: usize = 5;

/// Writes the samples and calls of one binary as a gmon.out, for gprof.
#[derive(Parser, Debug)]
#[command(name = "opgprof")]
struct Flags {
    /// Where to write
    #[arg(short, long, value_name = "FILE", default_value = "gmon.out")]
    output_filename: PathBuf,
    /// Leave out the samples of symbols that have less than this share
    #[arg(short, long, value_name = "PERCENT", value_parser = parse_threshold, default_value = "0")]
    threshold: f64,
    #[command(flatten)]
    source: SourceFlags,
}

fn main() -> ExitCode {
    operf_cli::run("opgprof", || {
        operf_cli::parse::<Flags>(Help::Reporter)?.map_or(Ok(()), |flags| convert(&flags))
    })
}

fn convert(flags: &Flags) -> anyhow::Result<()> {
    let mut specification = flags.source.specification()?;
    specification.shown = Query::totals(Reach::Callers);
    let mut profile = flags.source.read(&specification)?;
    let binaries = flags.source.binaries(&specification)?;
    unify_images(&mut profile);
    let image = choose_image(&mut profile, &specification.filter)?;
    ensure!(
        !profile.observations.iter().any(|sample| profile.metrics[sample.metric].is_heap()),
        "gmon.out cannot hold the bytes of a heap\nhint: use 'opreport --functions'"
    );
    check_addresses(&profile.images[image])?;
    if profile.has_runtime_frames() {
        warning(
            "gmon.out has no place for the functions of Python, Java and Node, so their samples are left out\n\
             hint: 'opreport --functions' shows them",
        );
    }
    binaries.name_functions(&mut profile, Reach::Callers, RetryUnnamed::IfToldWhere);
    let file = binaries.file(&profile.images[image]);
    let merge = Merge { unit_mask: true, lib: true, ..Merge::default() }.by_event_alone();
    let selection = Selection::new(profile, binaries, Settings { merge, ..Settings::default() });
    warn(NoteSources::of(&selection));
    ensure!(
        selection.columns().len() == 1,
        "gmon.out holds one event, and the samples are of {}\nhint: choose one with event:NAME or count:N",
        selection.columns().len()
    );

    let profile = selection.profile();
    let unnamed_address =
        |offset| address_of_offset(file.as_deref(), &profile.images[image], offset);
    let samples = samples_by_address(&selection, flags.threshold, unnamed_address);
    ensure!(!samples.is_empty(), "no symbol reaches the threshold\nhint: lower --threshold");
    let arcs = calls_by_address(profile, unnamed_address);

    let histogram = Histogram::new(&samples)?;
    if histogram.overflow() > 0 {
        warning(format_args!(
            "{} samples are missing from gmon.out, which holds at most 65535 for each address\n\
             hint: record for less time, or with a larger count",
            histogram.overflow()
        ));
    }
    let is_64_bit = file.as_ref().is_none_or(|file| file.binary.is_64());
    operf_input::write_output(Some(&flags.output_filename), |out| {
        gmon::write(out, &histogram, &arcs, is_64_bit)
    })
}

/// The link-time address of an offset that no function covers. Without a file, the offset must do.
fn address_of_offset(file: Option<&ImageFile>, image: &Image, offset: FileOffset) -> u64 {
    file.and_then(|file| file.address_of(image, offset)).unwrap_or(offset.0)
}

/// The samples at each address of the symbols that reach `threshold` percent.
fn samples_by_address(
    selection: &Selection,
    threshold: f64,
    unnamed_address: impl Fn(FileOffset) -> u64,
) -> BTreeMap<u64, u64> {
    let options = ListingOptions { threshold, details: true, ..Default::default() };
    let mut samples = BTreeMap::new();
    for row in Listing::of(selection, &options).rows {
        let is_named = selection.symbols()[row.symbol].function(selection.profile()).is_some();
        for detail in &row.details {
            let address =
                if is_named { detail.address } else { unnamed_address(FileOffset(detail.address)) };
            samples.insert(address, detail.counts.get(0).count);
        }
    }
    samples
}

/// The number of calls for each pair of a return address and an address in the callee.
fn calls_by_address(
    profile: &Profile,
    unnamed_address: impl Fn(FileOffset) -> u64,
) -> BTreeMap<(u64, u64), u64> {
    let address = |id: LocationId| match profile.locations[id].function {
        Some(_) => profile.link_address(id),
        None => unnamed_address(profile.locations[id].offset),
    };
    let mut calls = BTreeMap::<_, u64>::new();
    for arc in &profile.arcs {
        // A caller's location is the byte before the return address.
        let return_address = address(arc.caller).wrapping_add(1);
        let count = calls.entry((return_address, address(arc.callee))).or_default();
        *count = count.saturating_add(arc.count);
    }
    calls
}

/// Fails if the image has no real addresses. gprof looks them up in a binary, where made-up ones
/// would find the wrong functions.
fn check_addresses(image: &Image) -> anyhow::Result<()> {
    let hint = match image.kind {
        ImageKind::Kernel if !Binaries::has_file(image) => "record with --vmlinux",
        ImageKind::Source => "record with --runtimes=none for the runtime's own code",
        ImageKind::Label | ImageKind::Marker(_) => "name a program that operf or perf recorded",
        _ => return Ok(()),
    };
    bail!(
        "gmon.out holds the addresses of a binary, and the profile has none for {}\n\
         hint: {hint}; 'opreport -l' shows the functions as they are",
        image.path
    )
}

/// Leaves the samples of the one image that the filter asks for, and its calls to itself as arcs.
fn choose_image(profile: &mut Profile, filter: &Filter) -> anyhow::Result<ImageId> {
    narrow(profile, &filter.for_any_image())?;
    // A stack that ends in a library still shows calls within the program.
    let mut arcs = call_pairs(profile);
    let all_samples = profile.observations.clone();
    profile.arcs.clear();
    // Prefer the program's own code, and turn to its libraries only if that has no samples.
    let mut own_code = filter.clone();
    own_code.exclude_dependent = true;
    own_code.apply(profile);
    if profile.observations.is_empty() {
        profile.observations = all_samples;
        narrow(profile, filter)?;
    }

    let image_at = |location: LocationId| profile.locations[location].image;
    let images =
        profile.observations.iter().map(|sample| image_at(profile.stacks[sample.stack].location));
    let images = Vec::from_iter(images.collect::<BTreeSet<_>>());
    let [image] = images[..] else {
        let names = images.iter().map(|&id| profile.images[id].recorded_name().to_string());
        let names: Vec<_> =
            names.collect::<BTreeSet<_>>().into_iter().take(MOST_SUGGESTIONS).collect();
        if let [name] = &names[..] {
            bail!(
                "gmon.out describes one binary, and the samples are in {} builds of {name}\n\
                 hint: choose one session, and record it without --append",
                images.len()
            );
        }
        bail!(
            "gmon.out describes one binary, and the samples are in {}\nhint: name one, such as {}",
            images.len(),
            names.join(" or ")
        );
    };
    let application = |labels| profile.label_sets[labels].application;
    let owners: BTreeSet<_> =
        profile.observations.iter().map(|s| (s.metric, application(s.labels))).collect();
    arcs.retain(|arc| {
        owners.contains(&(arc.metric, application(arc.labels)))
            && [arc.caller, arc.callee].map(image_at) == [image; 2]
    });
    profile.arcs = arcs;
    Ok(image)
}
