//! Adds the profiles that `file:` names to those of the sessions.

use anyhow::ensure;
use operf_analysis::{Specification, Sum};
use operf_cli::notice;
use operf_import::{self as import, Options};
use operf_profile::{ImportingNote, LabelKey, Note, Profile};
use operf_store::first_segment_of;

use crate::flags::SourceFlags;
use crate::progress::Progress;

/// The time slice for a timeline: fine enough to show, and coarse enough that equal stacks still
/// add up.
const TIME_SLICE_MS: u64 = 100;
/// The time slice when ranges of time are asked for, and so what their ends are rounded to.
const RANGE_SLICE_MS: u64 = 10;

impl SourceFlags {
    /// Adds the files' profiles to the `sum` of the other sources, and finishes it.
    pub(crate) fn add_files(
        &self,
        specification: &Specification,
        mut sum: Sum,
        notes: &mut Vec<Note>,
    ) -> anyhow::Result<Profile> {
        let Specification { filter, wants_timeline, grouping, .. } = specification;
        let is_by = |key| grouping.as_ref().is_some_and(|grouping| grouping.key() == key);
        let has_ranges = filter.names_times() || specification.shown.clock_step.is_some();
        let options = Options {
            binaries: self.binaries(specification)?.into(),
            separate_threads: *wants_timeline || filter.names_threads() || is_by(LabelKey::Tid),
            separate_cpus: filter.names_cpus() || is_by(LabelKey::Cpu),
            query: specification.query(),
            time_slice_ms: if has_ranges {
                Some(RANGE_SLICE_MS)
            } else {
                wants_timeline.then_some(TIME_SLICE_MS)
            },
        };
        // Notes about the flags, such as a missing `--image-path`, come later from the report's own
        // binaries.
        let about_flags = options.binaries.notes();
        let mut files = specification.files();
        // The first segment of a run brings the others with it.
        let named = files.clone();
        files.retain(|path| first_segment_of(path).is_none_or(|first| !named.contains(&&*first)));
        let mut empty = Vec::new();
        let is_empty = |profile: &Profile| {
            // Our own files drop the samples with other labels as they are read.
            let has_had_samples =
                !filter.labels.is_empty() || profile.runs.iter().any(|run| run.outcome.samples > 0);
            !profile.has_samples() && profile.timings.is_empty() && !has_had_samples
        };
        for path in &files {
            // Each binary that a recording has mapped is held open.
            operf_sys::limits::raise_open_file_limit();
            let progress = Progress::new("reading", path.metadata().map_or(0, |file| file.len()));
            let mut read = import::read_file(path, &options, &|bytes| progress.reach(bytes))?;
            drop(progress);
            if !self.verbose.is_empty() {
                notice(format_args!("read {}", path.display()));
            }
            if is_empty(&read) {
                empty.push(ImportingNote::EmptyInput { path: path.display().to_string() });
            }
            notes.append(&mut read.notes);
            sum.add(read, &**path)?;
        }
        let mut about_binaries = Vec::from_iter(&options.binaries.notes() - &about_flags);
        about_binaries.sort_by_cached_key(ToString::to_string);
        notes.extend(about_binaries.into_iter().map(Note::from));
        notes.extend(empty.into_iter().map(Note::from));
        let mut profile = sum.finish();
        notes.append(&mut profile.notes);
        ensure!(
            files.is_empty() || !is_empty(&profile),
            "No sample found: {}\nhint: record for longer, or more often",
            Vec::from_iter(notes.iter().map(Note::to_string)).join("; ")
        );
        Ok(profile)
    }
}
