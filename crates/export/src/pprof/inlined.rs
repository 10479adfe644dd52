//! Joins the inlined frames of an imported file into one location again, as that file had them.
//!
//! The model gives an inlined function a frame of its own. Go's compiler looks only at the last two
//! addresses of a stack, so with those frames apart it would miss the calls that it could inline.

use indexmap::IndexSet;
use operf_profile::{ImageKind, LocationId, Profile};
use rustc_hash::FxBuildHasher;

use super::ids::id;

/// The most frames that are joined. It bounds the search for a repeated one.
const MOST_FRAMES: usize = 64;

/// The runs of several frames at one address, each innermost first.
#[derive(Default)]
pub struct InlinedRuns(IndexSet<Vec<LocationId>, FxBuildHasher>);

impl InlinedRuns {
    /// Replaces `ids` by the file's location ids for a stack.
    pub fn join(&mut self, profile: &Profile, mut stack: &[LocationId], ids: &mut Vec<u64>) {
        ids.clear();
        while !stack.is_empty() {
            let (run, callers) = stack.split_at(run_length(profile, stack));
            ids.push(match run {
                &[location] => id(location),
                _ => run_id(profile, self.intern(run)),
            });
            stack = callers;
        }
    }

    fn intern(&mut self, run: &[LocationId]) -> usize {
        self.0.get_index_of(run).unwrap_or_else(|| self.0.insert_full(run.into()).0)
    }

    /// Each run, with its location id.
    pub fn iter(&self, profile: &Profile) -> impl Iterator<Item = (u64, &[LocationId])> {
        self.0.iter().enumerate().map(|(index, run)| (run_id(profile, index), &run[..]))
    }
}

/// The ids of runs follow those of the profile's own locations.
fn run_id(profile: &Profile, index: usize) -> u64 {
    (profile.locations.len() + index) as u64 + 1
}

/// How many of the innermost frames of `stack` are at one address.
fn run_length(profile: &Profile, stack: &[LocationId]) -> usize {
    let address = |id: LocationId| {
        let location = profile.locations[id];
        // Only a function whose source the profile states can have come from such a file.
        profile.functions[location.function?].source.as_ref()?;
        // Code without addresses is a runtime's, or has its line in place of an offset.
        let has_address = location.offset.0 != u64::from(location.line)
            && profile.images[location.image].kind != ImageKind::Source;
        has_address.then_some((location.image, location.offset))
    };
    let Some(first) = address(stack[0]) else { return 1 };
    // A frame that comes again is a recursive call.
    let continues =
        |&at: &usize| address(stack[at]) == Some(first) && !stack[..at].contains(&stack[at]);
    1 + (1..stack.len().min(MOST_FRAMES)).take_while(continues).count()
}
