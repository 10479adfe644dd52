//! The notes that arise while sessions are read and added up.

use serde::{Deserialize, Serialize};

/// What could not be read, or was read with less detail.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error,
)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum ReadingNote {
    /// A note known only by its text. Format 1 stored no more, and a later release may store kinds
    /// that this one lacks.
    #[error("{text}")]
    Text { text: String },
    #[error("{path} is damaged; the report holds what could still be read")]
    DamagedFile { path: String },
    #[error(
        "{path} ends early: the run was cut short, or the file was; the report holds what came before"
    )]
    FileEndsEarly { path: String },
    /// `cause` is the whole message, with the file's name and a hint.
    #[error("a file is left out: {cause}")]
    UnreadableFile { cause: String },
    #[error("a part of the run is missing: {first}{}", and_the_next(*count))]
    MissingSegments { first: String, count: u32 },
    #[error(
        "slices of time were joined into ones of {slice_ms} ms, as there were too many to show; totals are exact\n\
         hint: choose a shorter range with time:FROM-TO"
    )]
    SlicesJoined { slice_ms: u64 },
    #[error(
        "processes and threads are told apart only by name, as there were too many to show; totals are exact\n\
         hint: choose fewer with time: or thread:"
    )]
    ProcessesJoined,
    #[error(
        "the stacks of {samples} samples did not fit a report's memory, and have [pruned] for their inner callers; \
         totals are exact\nhint: choose less of a session with time: or thread:, or give a shorter recording"
    )]
    StacksPrunedInReading { samples: u64 },
    #[error(
        "{calls} timed calls are listed under [pruned], as their paths did not fit a report's memory; \
         each function's figures are exact"
    )]
    PathsPrunedInReading { calls: u64 },
    #[error("a run has more than {shown} notes, and the rest are not shown")]
    TooManyNotes { shown: usize },
}

fn and_the_next(files: u32) -> String {
    match files {
        0 | 1 => String::new(),
        2 => " and the file after it".into(),
        _ => format!(" and the {} files after it", files - 1),
    }
}

impl ReadingNote {
    /// Whether the note says that the files hold more detail than a report had room for.
    pub fn is_about_lost_detail(&self) -> bool {
        matches!(
            self,
            Self::SlicesJoined { .. }
                | Self::ProcessesJoined
                | Self::StacksPrunedInReading { .. }
                | Self::PathsPrunedInReading { .. }
        )
    }
}
