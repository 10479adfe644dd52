//! The head of the page: what was recorded, where, and what was lost.

use operf_analysis::{ReportNote, StackUse};
use operf_profile::{Name, Run};
use serde::Serialize;

use crate::clock_range::describe_range;
use crate::subject::{Side, Subject};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunFacts {
    role: &'static str,
    target: String,
    started: u64,
    duration_ns: u64,
    /// The part of a history that the run stands for. The page shows it instead of the start and duration.
    range: Option<String>,
    host: String,
    cpu: String,
    kernel: String,
}

/// The recordings in groups, each with the word that tells it from the others.
fn groups(subject: Subject<'_>) -> Vec<(&'static str, Vec<&Run>)> {
    let [sampled, timed] = runs_of(subject.shown);
    match subject.before.map(runs_of) {
        Some([sampled_before, timed_before]) => vec![
            ("before", [sampled_before, timed_before].concat()),
            ("after", [sampled, timed].concat()),
        ],
        None if timed.is_empty() => vec![("", sampled)],
        None if sampled.is_empty() => vec![("", timed)],
        None => vec![("sampled", sampled), ("timed", timed)],
    }
}

/// The runs that took samples, and those that timed calls.
fn runs_of(side: Side<'_>) -> [Vec<&Run>; 2] {
    let profile = side.selection.profile();
    [profile.runs.iter().collect(), profile.timed_runs.iter().map(|timed| &timed.run).collect()]
}

pub fn runs(subject: Subject<'_>) -> Vec<RunFacts> {
    let text = |text: &str| Name::from(text).to_string();
    let facts = |role, run: &Run| RunFacts {
        role,
        target: run.target.to_string(),
        started: run.started,
        duration_ns: run.outcome.duration_ns,
        range: describe_range(run),
        host: text(&run.machine.host),
        cpu: text(&run.machine.cpu_name),
        kernel: text(&run.machine.kernel),
    };
    let groups = groups(subject).into_iter();
    groups.flat_map(|(role, runs)| runs.into_iter().map(move |run| facts(role, run))).collect()
}

/// A line for each note. Call it after the source lines are looked up, as that opens binaries, whose
/// problems are notes too.
pub fn warnings(subject: Subject<'_>) -> Vec<String> {
    let notes = subject.note_sources().with_stacks(StackUse::Optional).with_timings().gather();
    notes.iter().map(ReportNote::line).collect()
}
