//! Detects stacks of Node that look whole, but lack the functions that were being interpreted.
//!
//! Without `--interpreted-frames-native-stack`, all interpreted functions run in one trampoline.

use operf_profile::{FunctionId, LocationId, RuntimeNote, StackId, Table, Update};

const TRAMPOLINES: [&[u8]; 2] =
    [b"Builtins_InterpreterEntryTrampoline", b"Builtin:InterpreterEntryTrampoline"];
/// The share of stacks with the trampoline that earns a note. Even with the flag, a few samples
/// catch a function before it has its own copy of the trampoline.
const NOTABLE_PERCENT: u64 = 10;

/// Counts the samples of a run, and those whose stacks have the trampoline.
#[derive(Default)]
pub struct NodeGaps {
    /// Which rows of the segment are the trampoline, or have it among their frames.
    functions: Table<FunctionId, bool>,
    locations: Table<LocationId, bool>,
    stacks: Table<StackId, bool>,
    samples: u64,
    with_gaps: u64,
}

impl NodeGaps {
    /// Counts the next update of a run.
    pub fn add(&mut self, update: &Update) {
        let Self { functions, locations, stacks, samples, with_gaps } = self;
        functions
            .extend(update.functions.iter().map(|it| TRAMPOLINES.contains(&it.name.as_bytes())));
        locations
            .extend(update.locations.iter().map(|it| it.function.is_some_and(|id| functions[id])));
        for frame in &update.stacks {
            stacks.push(locations[frame.location] || frame.caller.is_some_and(|id| stacks[id]));
        }
        for row in update.window.observations.iter().map(|dated| &dated.observation) {
            *samples = samples.saturating_add(row.tally.count);
            if stacks[row.stack] {
                *with_gaps = with_gaps.saturating_add(row.tally.count);
            }
        }
        if update.ends_segment {
            *functions = Table::default();
            *locations = Table::default();
            *stacks = Table::default();
        }
    }

    /// The advice to pass the flag, if many stacks have the trampoline.
    pub fn note(&self) -> Option<RuntimeNote> {
        (self.with_gaps > self.samples / (100 / NOTABLE_PERCENT))
            .then_some(RuntimeNote::InterpretedFramesMissing)
    }
}
