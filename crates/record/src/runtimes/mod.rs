//! Puts the functions of Python, Java and Node in place of the frames of the runtime that runs them.
//!
//! Each of the three needs another approach:
//!
//! - [`python`] keeps its frames on the heap. They are read there, and spliced into the native
//!   stack after it has been unwound.
//! - [`hotspot`] keeps Java's frames on the native stack, in code that it generates. The unwinder
//!   hands those to it, as a [`CodeOwner`].
//! - [`node`] lists its code in a perf map or jitdump, so only the names need tidying.
//!
//! A runtime that is read from memory has a `recognise` function, and a type that implements
//! [`Runtime`].

mod code_owner;
mod flat_share;
mod hotspot;
mod memory;
pub mod node;
mod node_gaps;
mod python;
mod runtime;

use std::collections::{BTreeMap, BTreeSet};

use operf_profile::{Image, Note, RuntimeNote};

use crate::code::CodeId;
pub use code_owner::{CodeOwner, Walking};
pub use flat_share::InterpreterShare;
pub use memory::{LiveMemory, Memory};
pub use node_gaps::NodeGaps;
use python::Pythons;
pub use python::{EntryMark, PythonLayout};
pub use runtime::{Candidate, Runtime, Sampled};
use runtime::{Recognised, Rewritten};

/// The state that the runtimes of all processes share, with the notes that they have caused.
#[derive(Default)]
pub struct Runtimes {
    pythons: Pythons,
    notes: BTreeSet<RuntimeNote>,
    /// The samples with torn frames, by runtime.
    torn: BTreeMap<&'static str, u64>,
}

impl Runtimes {
    /// The runtime in a file, if it is one that we can read.
    pub fn recognise(&mut self, candidate: &Candidate<'_>) -> Option<Box<dyn Runtime>> {
        let recognised =
            self.pythons.recognise(candidate).or_else(|| hotspot::recognise(candidate));
        match recognised? {
            Recognised::Readable(runtime) => Some(runtime),
            Recognised::Unknown(build) => {
                self.note_unknown(candidate.image, build);
                None
            }
        }
    }

    pub fn note_unknown(&mut self, image: &Image, build: String) {
        self.notes.insert(RuntimeNote::RuntimeUnknown { path: image.path.to_string(), build });
    }

    pub fn has_met_python(&self) -> bool {
        self.pythons.recognised > 0
    }

    /// Has a runtime rewrite the frames of a sample, and counts what went wrong.
    pub fn rewrite(
        &mut self,
        runtime: &mut dyn Runtime,
        sampled: &mut Sampled<'_>,
        frames: &mut Vec<CodeId>,
    ) {
        if runtime.rewrite(sampled, frames) == Rewritten::Torn {
            *self.torn.entry(runtime.name()).or_default() += 1;
        }
        self.note_refusal(runtime, &mut sampled.memory);
    }

    /// Adds a note if the runtime was refused access to its process's memory.
    pub fn note_refusal(&mut self, runtime: &dyn Runtime, memory: &mut LiveMemory<'_>) {
        if std::mem::take(&mut memory.was_refused) {
            self.notes.insert(RuntimeNote::RuntimeUnreadable { runtime: runtime.name().into() });
        }
    }

    /// The notes for a run with this many samples. Torn frames get one only above 1%.
    pub fn notes(&self, all_samples: u64) -> impl Iterator<Item = Note> {
        let torn = self.torn.iter().filter(move |(_, samples)| **samples > all_samples / 100);
        let torn = torn.map(|(&runtime, &samples)| RuntimeNote::RuntimeFramesTorn {
            runtime: runtime.into(),
            samples,
        });
        self.notes.iter().cloned().chain(torn).map(Note::from)
    }
}
