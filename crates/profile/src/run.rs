//! The circumstances of one recording, and what it could not keep.

use crate::losses::add_new;
use crate::{Coverage, Ending, Losses, MOST_NOTES, Name, Note, ReadingNote, Window};

/// One recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    /// Where it was made.
    pub machine: Machine,
    /// What was profiled, for people: a command line, `pid 12`, `the whole system`.
    pub target: Name,
    /// When it began, in seconds since the epoch; 0 if unknown.
    pub started: u64,
    /// The length of a time slice in milliseconds, if time was separated.
    pub time_slice_ms: Option<u64>,
    /// When the recording was on, if the run is a range of a history. Reports then show its times
    /// as times of day.
    pub coverage: Option<Coverage>,
    /// How it went, up to the last time it was written.
    pub outcome: Outcome,
}

/// The machine that made a recording. Strings are empty where unknown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Machine {
    /// Its name on the network.
    pub host: String,
    /// The kernel's release.
    pub kernel: String,
    /// The CPU's table, such as `x86-64/generic`.
    pub cpu_type: String,
    /// The CPU's name in report headers.
    pub cpu_name: String,
    /// The CPU's speed; 0 if unknown.
    pub cpu_mhz: f64,
}

/// The part of a run's description that changes while it is recorded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Whether it has ended, and how.
    pub state: RunState,
    /// How its command ended. It is unknown for an attached target, for other tools' files, and in
    /// sessions of releases that did not store it.
    pub ending: Option<Ending>,
    /// How long sampling was on.
    pub duration_ns: u64,
    /// How many samples were kept.
    pub samples: u64,
    /// What was not kept.
    pub losses: Losses,
    /// What else a reader of its reports must know, each thing once.
    pub notes: Vec<Note>,
}

/// Whether a run has ended, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RunState {
    /// The recorder ended it in good order.
    #[default]
    Finished,
    /// It is still being recorded.
    Live,
    /// Its file ends early or is damaged, so samples are missing.
    Cut,
}

impl Outcome {
    /// Adds what happened in a window.
    pub fn add(&mut self, window: &Window) {
        self.duration_ns = self.duration_ns.max(window.end.0);
        self.samples = self.samples.saturating_add(window.samples);
        self.losses.add(&window.losses);
        self.ending = window.ending.or(self.ending);
        for note in &window.notes {
            self.note(note.clone());
        }
        if self.notes.len() == MOST_NOTES {
            self.notes.push(ReadingNote::TooManyNotes { shown: MOST_NOTES }.into());
        }
    }

    /// Adds a note, unless an equal one is there. Notes of a kind that counts samples are added up.
    pub fn note(&mut self, note: Note) {
        if !self.notes.iter_mut().any(|known| known.absorb(&note)) {
            add_new(&mut self.notes, &[note]);
        }
    }

    /// Whether over 0.01% of the samples were lost, which is when OProfile warns.
    pub fn lost_many(&self) -> bool {
        let due = self.samples.saturating_add(self.losses.samples);
        self.losses.samples.saturating_mul(10_000) > due
    }
}
