//! Gathers the notes of a report, so that every output format gives the same ones.

use std::collections::BTreeSet;

use operf_binaries::Binaries;
use operf_profile::{
    Ending, HealthNote, ImportingNote, Name, Note, Observation, Outcome, Pause, Profile,
    ReadingNote, RecordingNote, ReportingNote, Run, RunState, RuntimeNote,
};
use rustc_hash::FxHashSet;

use crate::comparison::count_endings;
use crate::{Comparison, Measure, Selection};

/// What a note is about, in a report that shows more than one profile's samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// The first of two profiles.
    Before,
    /// The second of two profiles.
    After,
    /// The timed calls that are shown beside the samples.
    Timed,
}

impl Part {
    /// The part's name in every output format.
    pub fn word(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
            Self::Timed => "timed",
        }
    }
}

/// A note in a report.
#[derive(Clone, Debug)]
pub struct ReportNote {
    /// `None` for the report as a whole.
    pub part: Option<Part>,
    /// The note itself.
    pub note: Note,
}

impl ReportNote {
    /// The note's sentence and its hint, each as one line without control characters.
    pub fn text_and_hint(&self) -> (String, Option<String>) {
        let words = self.note.to_string();
        let safe = |text: &str| Name::from(text).to_string();
        match words.rsplit_once("\nhint: ") {
            Some((text, hint)) => (safe(text), Some(safe(hint))),
            None => (safe(&words), None),
        }
    }

    /// The part, the sentence and the hint together as one line.
    pub fn line(&self) -> String {
        let (text, hint) = self.text_and_hint();
        let part = self.part.map(|part| format!("{}: ", part.word())).unwrap_or_default();
        let hint = hint.map(|hint| format!(" (hint: {hint})")).unwrap_or_default();
        format!("{part}{text}{hint}")
    }
}

/// What a view does with call stacks, which decides whether their absence is worth a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackUse {
    /// The view shows no stacks.
    Ignored,
    /// The view shows whole stacks if there are any, but never bare pairs of calls.
    Optional,
    /// The view is of little use without stacks.
    Required,
}

/// One profile of a report, with the binaries that were opened for it.
#[derive(Clone, Copy)]
struct ProfileWithBinaries<'a> {
    profile: &'a Profile,
    binaries: Option<&'a Binaries>,
}

impl<'a> ProfileWithBinaries<'a> {
    fn of(selection: &'a Selection) -> Self {
        Self { profile: selection.profile(), binaries: Some(selection.binaries()) }
    }
}

/// Everything that a report's notes come from.
#[derive(Clone, Copy)]
pub struct NoteSources<'a> {
    before: Option<ProfileWithBinaries<'a>>,
    shown: ProfileWithBinaries<'a>,
    comparison: Option<&'a Comparison>,
    stacks: StackUse,
    shows_timings: bool,
}

impl<'a> NoteSources<'a> {
    /// A profile with the binaries that have been opened for it, if any.
    pub fn new(profile: &'a Profile, binaries: Option<&'a Binaries>) -> Self {
        Self {
            before: None,
            shown: ProfileWithBinaries { profile, binaries },
            comparison: None,
            stacks: StackUse::Ignored,
            shows_timings: false,
        }
    }

    /// A selection's profile and binaries.
    pub fn of(selection: &'a Selection) -> Self {
        Self::new(selection.profile(), Some(selection.binaries()))
    }

    /// Adds the first of two profiles, and their comparison if one was made.
    pub fn beside(self, before: &'a Selection, comparison: Option<&'a Comparison>) -> Self {
        Self { before: Some(ProfileWithBinaries::of(before)), comparison, ..self }
    }

    /// Says what the view does with stacks.
    pub fn with_stacks(self, stacks: StackUse) -> Self {
        Self { stacks, ..self }
    }

    /// Adds the runs that timed calls.
    pub fn with_timings(self) -> Self {
        Self { shows_timings: true, ..self }
    }

    /// Leaves out the binaries, for the notes that are given before the work that opens them.
    pub fn without_binaries(self) -> Self {
        let bare = |side: ProfileWithBinaries<'a>| ProfileWithBinaries { binaries: None, ..side };
        Self { before: self.before.map(bare), shown: bare(self.shown), ..self }
    }

    /// The notes of the inputs and their runs, of the view, and of the binaries, each once.
    ///
    /// Binaries are opened as a report needs them, so call this after that work.
    pub fn gather(self) -> Vec<ReportNote> {
        let sides = match self.before {
            Some(before) => vec![(Some(Part::Before), before), (Some(Part::After), self.shown)],
            None => vec![(None, self.shown)],
        };
        let mut all = Vec::new();
        let mut add = |part, notes: Vec<Note>| {
            all.extend(notes.into_iter().map(|note| ReportNote { part, note }));
        };
        for &(part, ProfileWithBinaries { profile, .. }) in &sides {
            let mut of_runs = notes_of_runs(&profile.runs);
            if profile.notes.iter().any(names_cut_file) {
                of_runs.retain(|note| *note != HealthNote::RecordingCut.into());
            }
            add(part, profile.notes.clone());
            add(part, of_runs);
        }
        if self.shows_timings {
            let Profile { runs, timed_runs, .. } = self.shown.profile;
            let part = (!runs.is_empty()).then_some(Part::Timed);
            add(part, notes_of_runs(timed_runs.iter().map(|timed| &timed.run)));
        }
        let compares_totals = self.comparison.is_some_and(|it| it.measure == Measure::Total);
        for &(part, side) in &sides {
            let stacks = match part {
                _ if compares_totals => StackUse::Required,
                Some(Part::Before) => StackUse::Ignored,
                _ => self.stacks,
            };
            add(part, Vec::from_iter(note_of_stacks(side.profile, stacks).map(Note::from)));
        }
        let of_comparison = self.comparison.iter().flat_map(|comparison| &comparison.notes);
        add(None, of_comparison.cloned().map(Note::from).collect());

        let mut of_binaries = Vec::new();
        for &(part, side) in &sides {
            let notes = side.binaries.into_iter().flat_map(Binaries::notes);
            of_binaries.extend(notes.map(|note| ReportNote { part, note: note.into() }));
        }
        // Most of these notes begin with a path, so sorting puts those of one file together.
        of_binaries.sort_by_cached_key(|it| it.note.to_string());
        all.append(&mut of_binaries);

        // Duplicates are found by their text, because format 1 stored notes only as text.
        let mut said = FxHashSet::default();
        all.retain(|it| said.insert((it.part, it.note.to_string())));
        all
    }
}

/// Whether the note already explains why a run is cut.
fn names_cut_file(note: &Note) -> bool {
    use {ImportingNote::*, ReadingNote::*};
    matches!(
        note,
        Note::Reading(
            DamagedFile { .. }
                | FileEndsEarly { .. }
                | UnreadableFile { .. }
                | MissingSegments { .. }
        ) | Note::Importing(PerfDataCut { .. } | SysprofCaptureCut { .. })
    )
}

/// The endings, the state and the losses of some runs taken together, and then their own notes, each once.
pub fn notes_of_runs<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<Note> {
    let runs = Vec::from_iter(runs);
    let outcomes = Vec::from_iter(runs.iter().map(|run| &run.outcome));
    let any_is = |state| outcomes.iter().any(|outcome| outcome.state == state);
    let sum = |part: fn(&Outcome) -> u64| {
        outcomes.iter().fold(0_u64, |sum, outcome| sum.saturating_add(part(outcome)))
    };
    let kept = sum(|it| it.samples);
    let lost = sum(|it| it.losses.samples);
    let sideband = sum(|it| it.losses.sideband);
    let unmapped = sum(|it| it.losses.unmapped);
    let stacks = sum(|it| it.losses.truncated_stacks);
    let skews_shares = outcomes.iter().any(|outcome| outcome.lost_many());

    let mut seen = FxHashSet::default();
    let mut own = Vec::new();
    for note in outcomes.iter().flat_map(|outcome| &outcome.notes) {
        if !add_torn_samples(&mut own, note) && seen.insert(note) {
            own.push(note.clone());
        }
    }
    // A count is not repeated where the recorder's own note gives all of it.
    let is_news = |count, note: RecordingNote| count > 0 && !seen.contains(&Note::from(note));
    let health = [
        any_is(RunState::Live).then_some(HealthNote::RecordingInProgress),
        any_is(RunState::Cut).then_some(HealthNote::RecordingCut),
        (lost > 0).then_some(HealthNote::SamplesLost {
            lost,
            due: kept.saturating_add(lost),
            skews_shares,
        }),
        is_news(sideband, RecordingNote::NoticesLost { notices: sideband })
            .then_some(HealthNote::NoticesMissing { notices: sideband }),
        is_news(unmapped, RecordingNote::UnmappedSamples { samples: unmapped })
            .then_some(HealthNote::SamplesInNoMapping { samples: unmapped, kept }),
        (stacks > 0).then_some(HealthNote::StacksTruncated { stacks, kept }),
    ];
    // A note that says for how long an event was throttled replaces the bare fact.
    let mut throttled = BTreeSet::from_iter(outcomes.iter().flat_map(|it| &it.losses.throttled));
    for note in &own {
        if let Note::Health(HealthNote::EventPaused { event, cause: Pause::Throttling, .. }) = note
        {
            throttled.remove(event);
        }
    }
    let throttled =
        throttled.into_iter().map(|event| HealthNote::Throttled { event: event.clone() });
    let health = health.into_iter().flatten().chain(throttled);
    notes_of_endings(&runs).chain(health).map(Note::from).chain(own).collect()
}

/// If `note` counts torn samples, adds them to the count that `known` has for the same runtime.
/// Returns whether it did.
fn add_torn_samples(known: &mut [Note], note: &Note) -> bool {
    use RuntimeNote::RuntimeFramesTorn;
    let Note::Runtime(RuntimeFramesTorn { runtime, samples: more }) = note else { return false };
    for earlier in known {
        if let Note::Runtime(RuntimeFramesTorn { runtime: other, samples }) = earlier
            && other == runtime
        {
            *samples = samples.saturating_add(*more);
            return true;
        }
    }
    false
}

fn notes_of_endings(runs: &[&Run]) -> impl Iterator<Item = HealthNote> {
    let all_runs = runs.len() as u64;
    let mut counts = count_endings(runs.iter().copied());
    counts.remove(&Ending::SUCCESS);
    counts.into_iter().map(move |(ending, runs)| HealthNote::CommandEnded {
        ending,
        runs,
        all_runs,
    })
}

/// The note, if any, that the profile lacks the stacks that a view would show.
fn note_of_stacks(profile: &Profile, stacks: StackUse) -> Option<ReportingNote> {
    let was_flat = |sample: &Observation| !profile.metrics[sample.metric].has_stacks;
    // The frames of inlined functions all lie at the sampled instruction.
    let has_no_caller = |sample: &Observation| {
        let instruction = |id| (profile.locations[id].image, profile.locations[id].offset);
        let sampled = instruction(profile.stacks[sample.stack].location);
        was_flat(sample) && profile.frames(sample.stack).all(|id| instruction(id) == sampled)
    };
    match stacks {
        StackUse::Ignored => None,
        _ if !profile.arcs.is_empty() => Some(ReportingNote::OnlyPairsOfCalls),
        StackUse::Optional => None,
        _ if profile.observations.is_empty() && profile.has_heap() => None,
        _ if profile.observations.iter().all(has_no_caller) => Some(ReportingNote::NoCallStacks),
        _ if profile.observations.iter().any(was_flat) => {
            Some(ReportingNote::SomeWithoutCallStacks)
        }
        _ => None,
    }
}
