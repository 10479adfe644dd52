//! Notes on the parts of a binary that could not be read. Parts are read when they are first
//! needed, so the notes collect over the binary's life.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use operf_profile::{BinaryNote, Name};

use super::Binary;

/// A set of notes that a binary shares with its debug files.
#[derive(Clone, Default)]
pub(super) struct Omissions(Arc<Mutex<BTreeSet<BinaryNote>>>);

impl Omissions {
    fn all(&self) -> MutexGuard<'_, BTreeSet<BinaryNote>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Binary {
    /// A note for each part of it, or of its debug files, that was needed and left unread so far.
    pub fn omissions(&self) -> BTreeSet<BinaryNote> {
        self.omissions.all().clone()
    }

    /// Notes that a part was left unread. `part` and `cause` make one sentence.
    pub(crate) fn note_omission(&self, part: &str, cause: &str) {
        // A file that changes while it is read has a note of its own.
        if self.is_unchanged() {
            let path = Name::from(self.path()).to_string();
            let (part, cause) = (part.into(), cause.into());
            self.omissions.all().insert(BinaryNote::BinaryPartUnread { path, part, cause });
        }
    }

    /// Makes its omissions count as those of `owner`, whose debug file it is.
    pub(crate) fn reporting_to(self, owner: &Self) -> Self {
        owner.omissions.all().extend(self.omissions());
        Self { omissions: owner.omissions.clone(), ..self }
    }
}
