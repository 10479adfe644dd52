//! What a reader of a report must know to trust it.
//!
//! A note is a typed value. Its text is made when it is shown, so every output can carry it, and an
//! old session gets today's advice. Sessions and JSON hold the names of kinds and fields, so those
//! never change. In the text, a line that starts with `hint: ` says what to try.

mod binaries;
mod ending;
mod health;
mod heap;
mod history;
mod importing;
mod locks;
mod reading;
mod recording;
mod reporting;
mod runtimes;
mod target;
mod timing;

use serde::{Deserialize, Serialize};

pub use binaries::BinaryNote;
pub use ending::Ending;
pub use health::{HealthNote, Pause};
pub use heap::HeapNote;
pub use history::{HistoryNote, clock_duration, clock_time, moment};
pub use importing::ImportingNote;
pub use locks::LockNote;
pub use reading::ReadingNote;
pub use recording::{RecordingNote, UnnamedCause};
pub use reporting::ReportingNote;
pub use runtimes::RuntimeNote;
pub use target::TargetNote;
pub use timing::{SomeFunctions, TimingNote};

/// A note of any origin. The origin is not stored, so the kinds of all origins must have distinct
/// names.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error,
)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Note {
    #[error(transparent)]
    Recording(#[from] RecordingNote),
    #[error(transparent)]
    Runtime(#[from] RuntimeNote),
    #[error(transparent)]
    Heap(#[from] HeapNote),
    #[error(transparent)]
    Target(#[from] TargetNote),
    #[error(transparent)]
    Lock(#[from] LockNote),
    #[error(transparent)]
    History(#[from] HistoryNote),
    #[error(transparent)]
    Timing(#[from] TimingNote),
    #[error(transparent)]
    Reading(#[from] ReadingNote),
    #[error(transparent)]
    Importing(#[from] ImportingNote),
    #[error(transparent)]
    Binary(#[from] BinaryNote),
    #[error(transparent)]
    Health(#[from] HealthNote),
    #[error(transparent)]
    Reporting(#[from] ReportingNote),
}

impl Note {
    /// A note of which only the text is known: one of format 1, or of a kind from a later release.
    pub fn text(text: impl Into<String>) -> Self {
        ReadingNote::Text { text: text.into() }.into()
    }

    /// The note's kind and fields, as sessions store them.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("notes have only text and numbers")
    }

    /// The note that [`Self::to_json`] wrote, if this release knows its kind.
    pub fn from_json(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    /// Adds the count of a later window's note to this one, if they count the same thing. Returns
    /// whether they do.
    pub fn absorb(&mut self, later: &Self) -> bool {
        use RecordingNote::{LabelsDropped, StacksPruned};
        match (self, later) {
            (Self::Health(known), Self::Health(later)) => known.absorb(later),
            (
                Self::Recording(StacksPruned { samples }),
                Self::Recording(StacksPruned { samples: more }),
            )
            | (
                Self::Recording(LabelsDropped { samples }),
                Self::Recording(LabelsDropped { samples: more }),
            )
            | (
                Self::History(HistoryNote::NoRoomInHistory { samples }),
                Self::History(HistoryNote::NoRoomInHistory { samples: more }),
            ) => {
                *samples = samples.saturating_add(*more);
                true
            }
            _ => false,
        }
    }
}
