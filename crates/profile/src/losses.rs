//! What a recording missed. Nothing may vanish silently, so each window counts its losses and
//! reports show the sum.

/// Counts of what is missing from a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    /// Samples that were due but never arrived, mostly because a ring was full.
    pub samples: u64,
    /// Sideband records of mappings, forks and exits that never arrived.
    pub sideband: u64,
    /// Samples that were kept, but lie in no known mapping.
    pub unmapped: u64,
    /// Samples that were kept, but whose stack ends in `[truncated]`.
    pub truncated_stacks: u64,
    /// The events that the kernel paused for firing too often.
    pub throttled: Vec<String>,
}

impl Losses {
    /// Adds the losses of another stretch of time.
    pub fn add(&mut self, other: &Self) {
        for (sum, more) in [
            (&mut self.samples, other.samples),
            (&mut self.sideband, other.sideband),
            (&mut self.unmapped, other.unmapped),
            (&mut self.truncated_stacks, other.truncated_stacks),
        ] {
            *sum = sum.saturating_add(more);
        }
        add_new(&mut self.throttled, &other.throttled);
    }
}

/// The most notes that a run keeps. Each new note is compared with all the others, so without a
/// limit a crafted file could take very long to read.
pub const MOST_NOTES: usize = 1000;

/// Appends the items of `more` that `known` lacks, up to [`MOST_NOTES`] in all.
pub(crate) fn add_new<T: Clone + PartialEq>(known: &mut Vec<T>, more: &[T]) {
    for item in more {
        if known.len() < MOST_NOTES && !known.contains(item) {
            known.push(item.clone());
        }
    }
}
