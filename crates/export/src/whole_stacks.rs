//! Spells out the stack of each sample, for the formats that have no tree.

use std::io;

use operf_analysis::Measured;
use operf_profile::{LabelSetId, LocationId, Profile};

/// In a large profile each step from a frame to its caller is a cache miss. Walking this many stacks
/// in step lets the CPU overlap the misses.
const SIDE_BY_SIDE: usize = 64;

/// Visits each of `samples` in order, with its locations from the innermost.
pub fn for_each_stack(
    profile: &Profile,
    mut samples: impl Iterator<Item = (LabelSetId, Measured)>,
    mut visit: impl FnMut(LabelSetId, Measured, &[LocationId]) -> io::Result<()>,
) -> io::Result<()> {
    let mut batch = Vec::new();
    // Each walk that has not reached its root: its index in the batch, and its next frame.
    let mut unfinished = Vec::new();
    let mut stacks = [const { Vec::new() }; SIDE_BY_SIDE];
    loop {
        batch.extend(samples.by_ref().take(SIDE_BY_SIDE));
        if batch.is_empty() {
            return Ok(());
        }
        unfinished.extend(batch.iter().map(|(_, sample)| sample.stack).enumerate());
        while !unfinished.is_empty() {
            unfinished.retain_mut(|(index, stack)| {
                let frame = profile.stacks[*stack];
                stacks[*index].push(frame.location);
                let Some(caller) = frame.caller else { return false };
                *stack = caller;
                true
            });
        }
        for ((labels, sample), locations) in batch.drain(..).zip(&mut stacks) {
            visit(labels, sample, locations)?;
            locations.clear();
        }
    }
}
