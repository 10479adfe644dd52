//! Prints the notes of a report on standard error.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use operf_analysis::{NoteSources, notes_of_runs};
use operf_cli::{notice, warning};
use operf_profile::{HealthNote, Note, ReportingNote, Run};

/// The text of each note that this process has printed.
static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Prints the notes that have not been printed yet.
///
/// A tool calls this after each stage of its work, so that a later failure hides none of them.
pub fn warn(sources: NoteSources<'_>) {
    for gathered in sources.gather() {
        print_once(&gathered.note);
    }
}

/// Like [`warn`], for a recorder, which has runs but no report, and has itself said how its
/// command ended.
pub fn warn_about_runs(runs: &[Run]) {
    let is_ending = |note: &Note| matches!(note, Note::Health(HealthNote::CommandEnded { .. }));
    for note in notes_of_runs(runs).iter().filter(|note| !is_ending(note)) {
        print_once(note);
    }
}

fn print_once(note: &Note) {
    let is_routine = matches!(note, Note::Health(health) if health.is_routine());
    if is_routine || !SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(note.to_string()) {
        return;
    }
    match note {
        // Scripts look for OProfile's line.
        Note::Health(HealthNote::SamplesLost { .. }) => notice(format_args!("WARNING: {note}")),
        // These notes tell what a report shows, and nothing is wrong with it.
        Note::Reporting(ReportingNote::OnlyLiveHeap | ReportingNote::LevelEmpty { .. }) => {
            notice(note)
        }
        _ => warning(note),
    }
}
