//! What the viewer and the flame graph both show: one profile, or one beside an earlier one.

use operf_analysis::{Comparison, NoteSources, Selection, Specification};
use operf_profile::{Metric, Name};

use crate::clock_range::describe_range;
use crate::comparison::ranges;

/// A title keeps only the base name of a program whose path has more bytes than this.
const LONGEST_PROGRAM_PATH: usize = 32;

/// One profile, and how it was asked for.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// The samples, with one column for each event.
    pub selection: &'a Selection,
    /// The specification that chose the samples.
    pub specification: &'a Specification,
    /// How many samples its inputs had before any was left out.
    pub recorded_samples: u64,
}

impl Side<'_> {
    /// What was profiled, or else the files that were read.
    fn title(&self) -> String {
        let profile = self.selection.profile();
        let runs = profile.runs.iter().chain(profile.timed_runs.iter().map(|timed| &timed.run));
        let target = runs.map(|run| &run.target).find(|name| **name != Name::default());
        let files = self.specification.files();
        let first_file = files.first().map(|&path| Name::from(Name::from(path).base_name()));
        match (target, first_file) {
            (Some(target), _) => with_short_program(&target.to_string()),
            (None, Some(file)) if files.len() > 1 => format!("{file} and {} more", files.len() - 1),
            (None, Some(file)) if file != "-".into() => file.to_string(),
            _ => "Profile".into(),
        }
    }

    /// Such as `44 of 806 samples`. `None` where an input's counts are not of samples.
    fn part_shown(&self) -> Option<String> {
        let profile = self.selection.profile();
        let counts_samples =
            |event: &Metric| event.spoken_amount_word().is_none() && event.granularity == 1;
        let counts = self.selection.chosen().observations().map(|sample| sample.tally.count);
        let shown = counts.fold(0, u64::saturating_add);
        (profile.metrics.rows().iter().all(counts_samples) && self.recorded_samples > 0)
            .then(|| format!("{shown} of {} samples", self.recorded_samples))
    }
}

/// Shortens a command line, so that a long path does not push the program's name out of sight.
fn with_short_program(command: &str) -> String {
    let program = command.split(' ').next().unwrap_or_default();
    match program.rfind('/') {
        Some(slash) if program.len() > LONGEST_PROGRAM_PATH => format!("…{}", &command[slash..]),
        _ => command.into(),
    }
}

/// What to draw.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The only profile, or the second of two.
    pub shown: Side<'a>,
    /// The first of two.
    pub before: Option<Side<'a>>,
    /// How the two compare, unless they have only timed calls.
    pub comparison: Option<&'a Comparison>,
    /// The words of the command line that chose the samples, if they may have left out any.
    pub narrowing: Option<&'a str>,
}

impl<'a> Subject<'a> {
    /// The one or two profiles, the earlier first.
    pub(crate) fn sides(&self) -> impl Iterator<Item = Side<'a>> + use<'a> {
        self.before.into_iter().chain([self.shown])
    }

    /// The sources of the notes that go with the picture.
    pub(crate) fn note_sources(&self) -> NoteSources<'a> {
        let sources = NoteSources::of(self.shown.selection);
        self.before.map_or(sources, |before| sources.beside(before.selection, self.comparison))
    }

    pub(crate) fn title(&self) -> String {
        let mut titles = Vec::from_iter(self.sides().map(|side| side.title()));
        titles.dedup();
        titles.join(" → ")
    }

    /// A line for each part of a history that is shown.
    pub(crate) fn clock_ranges(&self) -> Vec<String> {
        match self.before {
            Some(before) => ranges([before.selection, self.shown.selection]).collect(),
            None => self.shown.selection.profile().runs.iter().filter_map(describe_range).collect(),
        }
    }

    /// A remark that only a part of the recording is shown, and how large a part, if that is so.
    pub(crate) fn scope(&self) -> Option<String> {
        let words = self.narrowing?;
        let parts = Option::<Vec<_>>::from_iter(self.sides().map(|side| side.part_shown()));
        Some(match parts {
            Some(parts) => format!("{}, chosen by {words}", parts.join(" → ")),
            None => format!("Only what was chosen by {words}"),
        })
    }
}
