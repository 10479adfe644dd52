//! What the viewer and the flame graph both show: one profile, or one beside an earlier one.

use operf_analysis::{
    Comparison, Measure, NoteSources, Selection, Shift, Specification, SymbolId, SymbolKind,
    Verdict,
};
use operf_profile::{ImageId, ImageKind, Metric, Name, Rate, Table, Unit};
use serde::Serialize;

use crate::clock_range::describe_range;
use crate::comparison::ranges;

/// In bytes.
const LONGEST_PROGRAM_PATH: usize = 32;

/// One profile, and how it was asked for.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// It has a column for each event and no other.
    pub selection: &'a Selection,
    /// What chose its samples.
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

/// A command line in which a long path does not push the program's name out of sight.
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
    /// The first profile of a comparison comes first.
    pub(crate) fn sides(&self) -> impl Iterator<Item = Side<'a>> + use<'a> {
        self.before.into_iter().chain([self.shown])
    }

    /// What its notes come from.
    pub(crate) fn note_sources(&self) -> NoteSources<'a> {
        let sources = NoteSources::of(self.shown.selection);
        self.before.map_or(sources, |before| sources.beside(before.selection, self.comparison))
    }

    pub(crate) fn title(&self) -> String {
        let mut titles = Vec::from_iter(self.sides().map(|side| side.title()));
        titles.dedup();
        titles.join(" → ")
    }

    /// A line for each part of a history that it shows.
    pub(crate) fn clock_ranges(&self) -> Vec<String> {
        match self.before {
            Some(before) => ranges([before.selection, self.shown.selection]).collect(),
            None => self.shown.selection.profile().runs.iter().filter_map(describe_range).collect(),
        }
    }

    /// Says that it is only a part of what was recorded, and how large a part.
    pub(crate) fn scope(&self) -> Option<String> {
        let words = self.narrowing?;
        let parts = Option::<Vec<_>>::from_iter(self.sides().map(|side| side.part_shown()));
        Some(match parts {
            Some(parts) => format!("{}, chosen by {words}", parts.join(" → ")),
            None => format!("Only what was chosen by {words}"),
        })
    }
}

/// The sorts of frame that have a colour of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Root,
    Program,
    Library,
    Kernel,
    Jit,
    Runtime,
    Marker,
}

pub(crate) fn kinds(selection: &Selection) -> Table<SymbolId, Kind> {
    let profile = selection.profile();
    let mut is_program: Table<ImageId, bool> = profile.images.map(|_| false);
    profile.label_sets.rows().iter().for_each(|task| is_program[task.application] = true);
    selection.symbols().map(|symbol| match profile.images[symbol.image].kind {
        _ if symbol.kind == SymbolKind::Application => Kind::Root,
        ImageKind::Kernel | ImageKind::Module => Kind::Kernel,
        ImageKind::Anonymous { .. } => Kind::Jit,
        ImageKind::Source => Kind::Runtime,
        ImageKind::Marker(_) => Kind::Marker,
        _ if is_program[symbol.image] => Kind::Program,
        _ => Kind::Library,
    })
}

/// What the figures count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quantity {
    Samples,
    Nanoseconds,
    Events,
    /// Bytes, or what another tool's file has a word for.
    #[serde(untagged)]
    Amount(String),
}

impl Quantity {
    /// Samples where they all weigh the same, and else their weights.
    pub fn of(event: &Metric) -> Self {
        match (event.rate, event.unit) {
            _ if event.spoken_amount_word().is_some() => Self::of_weights(event),
            (Rate::Period(_), Unit::Count | Unit::CpuNanoseconds) => Self::Samples,
            _ => Self::of_weights(event),
        }
    }

    pub fn of_weights(event: &Metric) -> Self {
        match event.spoken_amount_word() {
            Some(word) => Self::Amount(Name::from(word).to_string()),
            None if event.unit.is_time() => Self::Nanoseconds,
            None => Self::Events,
        }
    }
}

/// The word for a function's change, which is also the name of its colour.
pub(crate) fn verdict_word(event: &Metric, shift: Option<&Shift>) -> &'static str {
    shift.filter(|shift| shift.interval.is_some()).map_or("untested", |it| it.verdict().word(event))
}

/// The word for the cost that a comparison judged.
pub(crate) fn measure_word(measure: Measure) -> &'static str {
    match measure {
        Measure::Own => "self",
        Measure::Total => "total",
    }
}

/// A change in words: `slower: +20.0% (interval +12.1% to +28.5%)`.
pub(crate) fn describe_shift(event: &Metric, shift: &Shift) -> String {
    let verdict = match shift.verdict() {
        Verdict::Noise => "within noise",
        Verdict::Slower if event.is_heap() => "larger",
        Verdict::Faster if event.is_heap() => "smaller",
        verdict => verdict.word(event),
    };
    match (shift.before.samples, shift.after.samples, shift.interval) {
        (.., None) => "untested".into(),
        (0, ..) => format!("{verdict}: new"),
        (_, 0, _) => format!("{verdict}: gone"),
        (.., Some([least, most])) => {
            format!("{verdict}: {:+.1}% (interval {least:+.1}% to {most:+.1}%)", shift.percent())
        }
    }
}

/// What a comparison found of a function. It has no `shift` if it was left out of the comparison.
pub(crate) fn describe_change(event: &Metric, measure: Measure, shift: Option<&Shift>) -> String {
    let finding = match shift.filter(|shift| shift.interval.is_some()) {
        Some(shift) => describe_shift(event, shift),
        None => "untested: it has too few samples, or is under the threshold".into(),
    };
    let whole = if event.is_heap() { "the whole profile" } else { "all samples" };
    format!("In {whole}, the function's {} is {finding}", measure_word(measure))
}
