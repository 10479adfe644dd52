//! Lays a profile out as OProfile's tree of sample files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use operf_events::CpuType;
use operf_profile::{
    FileOffset, ImageId, ImageKind, LabelSetId, MetricId, Profile, Rate, Table, Tally,
};
use rustc_hash::FxHashMap;

use super::names::{EventName, ImageName, SampleName};
use super::sample_file::{Header, SampleFile, arc_key};
use super::stats;
use crate::call_pairs;

/// The CPU type of OProfile's timer mode. Its tools do not look up the events of this type, so any
/// event will do.
const TIMER_CPU_TYPE: u32 = 4;
/// The limit on one count. A node holds 32 bits, so a larger count takes several nodes.
const LARGEST_COUNT: u64 = 1 << 40;

/// The profile does not fit OProfile's files.
#[derive(Debug, thiserror::Error)]
#[error("{0} samples at one address are past the limit of {LARGEST_COUNT} for OProfile's files")]
pub struct ExportError(u64);

/// The content of a session's folder.
#[derive(Debug)]
pub struct Export {
    /// Sample files and losses, with paths from the folder.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The profile that belongs in [`NAMES_FILE`](super::NAMES_FILE).
    pub names: Profile,
    /// Whether samples differed in weight, which the files cannot say.
    pub lost_weights: bool,
}

/// The parts of a profile that decide which sample file a count goes to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FileKey {
    metric: MetricId,
    labels: LabelSetId,
    image: ImageId,
    /// The callee's image, for a call graph file.
    callee: Option<ImageId>,
}

/// Lays out a profile in which each image has one row.
pub fn export(mut profile: Profile) -> Result<Export, ExportError> {
    let lost_weights = fix_periods(&mut profile);
    give_offsets_to_lines(&mut profile);

    // Label sets that differ only in what a path cannot express share a file.
    let image_names = ImageName::of_all(&profile.images);
    let shared = shared_header(&profile);
    let mut merged = BTreeMap::<SampleName, (Header, BTreeMap<u64, u64>)>::new();
    for (file, entries) in counts_by_file(&profile) {
        let (name, header) = describe_file(file, &profile, &image_names, shared);
        let (_, counts) = merged.entry(name).or_insert((header, BTreeMap::new()));
        for (key, count) in entries {
            let sum = counts.entry(key).or_default();
            *sum = sum.saturating_add(count);
        }
    }

    let mut files = stats::files(profile.runs.iter().map(|run| &run.outcome));
    for (name, (header, counts)) in merged {
        files.push((name.path(), SampleFile { header, nodes: nodes(counts)? }.encode()));
    }
    let Profile { runs, metrics, images, functions, stripped, locations, .. } = profile;
    let names =
        Profile { runs, metrics, images, functions, stripped, locations, ..Profile::default() };
    Ok(Export { files, names, lost_weights })
}

/// The keys and counts of each flat file and call graph file.
fn counts_by_file(profile: &Profile) -> FxHashMap<FileKey, Vec<(u64, u64)>> {
    let mut files = FxHashMap::<FileKey, Vec<(u64, u64)>>::default();
    for sample in &profile.observations {
        let location = profile.locations[profile.stacks[sample.stack].location];
        let file = FileKey {
            metric: sample.metric,
            labels: sample.labels,
            image: location.image,
            callee: None,
        };
        files.entry(file).or_default().push((location.offset.0, sample.tally.count));
    }
    for arc in call_pairs(profile) {
        let caller = profile.locations[arc.caller];
        let callee = profile.locations[arc.callee];
        let file = FileKey {
            metric: arc.metric,
            labels: arc.labels,
            image: caller.image,
            callee: Some(callee.image),
        };
        // The model holds the byte before each return address.
        let key = arc_key(caller.offset.0.wrapping_add(1), callee.offset.0);
        files.entry(file).or_default().push((key, arc.count));
    }
    files
}

/// The name and header of a sample file.
fn describe_file(
    FileKey { metric, labels, image, callee }: FileKey,
    profile: &Profile,
    image_names: &Table<ImageId, ImageName>,
    shared: Header,
) -> (SampleName, Header) {
    let event = &profile.metrics[metric];
    let task = &profile.label_sets[labels];
    let anon_start = |image| match image_names[image] {
        ImageName::Anonymous { range, .. } => range.start.0,
        ImageName::File(_) => 0,
    };
    let name = SampleName {
        application: image_names[task.application].clone(),
        image: image_names[image].clone(),
        callee: callee.map(|callee| image_names[callee].clone()),
        event: EventName::of(event),
        tgid: task.tid.and(task.tgid).map(|pid| pid.0),
        tid: task.tid.map(|tid| tid.0),
        cpu: task.cpu,
    };
    let header = Header {
        event: event.code.unwrap_or(0),
        unit_mask: event.unit_mask,
        count: name.event.count.try_into().unwrap_or(u32::MAX),
        is_kernel: profile.images[image].kind.is_kernel(),
        mtime: profile.images[image].identity.mtime.unwrap_or(0).cast_unsigned(),
        callee_is_kernel: callee.is_some_and(|callee| profile.images[callee].kind.is_kernel()),
        anon_start: anon_start(image),
        callee_anon_start: callee.map_or(0, anon_start),
        ..shared
    };
    (name, header)
}

/// Numbers the locations of interpreted code. They have no offsets, and sample files know a
/// location by nothing else.
fn give_offsets_to_lines(profile: &mut Profile) {
    let mut counts = profile.images.map(|_| 0);
    for location in profile.locations.rows_mut() {
        if profile.images[location.image].kind == ImageKind::Source {
            counts[location.image] += 1;
            location.offset = FileOffset(counts[location.image]);
        }
    }
}

/// Gives each event that was sampled at a frequency its mean period. Returns whether any sample's
/// weight differs from that.
fn fix_periods(profile: &mut Profile) -> bool {
    let mut totals = profile.metrics.map(|_| Tally::default());
    for sample in &profile.observations {
        totals[sample.metric] += sample.tally;
    }
    let periods = totals.map(|total| total.weight.checked_div(total.count).unwrap_or(0));
    let differs = profile.observations.iter().any(|sample| {
        matches!(profile.metrics[sample.metric].rate, Rate::Frequency(_))
            && sample.tally.count.saturating_mul(periods[sample.metric]) != sample.tally.weight
    });
    for (event, &period) in profile.metrics.rows_mut().iter_mut().zip(periods.rows()) {
        if let Rate::Frequency(_) = event.rate {
            event.rate = Rate::Period(period);
        }
    }
    differs
}

/// The fields that are the same in all headers of a session.
fn shared_header(profile: &Profile) -> Header {
    let machine = profile.runs.first().map(|run| &run.machine);
    let all_have_codes = profile.metrics.rows().iter().all(|event| event.code.is_some());
    let cpu_type =
        machine.filter(|_| all_have_codes).and_then(|m| CpuType::by_name(&m.cpu_type)?.number);
    Header {
        cpu_type: cpu_type.unwrap_or(TIMER_CPU_TYPE),
        cpu_mhz: machine.map_or(0.0, |machine| machine.cpu_mhz),
        ..Header::default()
    }
}

/// Turns counts by key into nodes, splitting each count that does not fit in one.
fn nodes(counts: BTreeMap<u64, u64>) -> Result<Vec<(u64, u32)>, ExportError> {
    let mut nodes = Vec::with_capacity(counts.len());
    for (key, mut count) in counts {
        if count > LARGEST_COUNT {
            return Err(ExportError(count));
        }
        while count > 0 {
            let part = count.try_into().unwrap_or(u32::MAX);
            nodes.push((key, part));
            count -= u64::from(part);
        }
    }
    Ok(nodes)
}
