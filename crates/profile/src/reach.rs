//! How much of each stack a report looks at, and which rows of a profile are in use by that
//! measure.

use crate::{LocationId, Profile, StackId, Table};

/// How much of each sample a report looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only the innermost frame, where the sample fell.
    Innermost,
    /// The whole stack, and also the profile's arcs.
    Callers,
}

impl Reach {
    /// Whether each location is within reach of a sample.
    pub fn locations(self, profile: &Profile) -> Table<LocationId, bool> {
        let stacks = profile.observations.iter().map(|sample| sample.stack);
        if self == Self::Innermost {
            let mut is_used = profile.locations.map(|_| false);
            for stack in stacks {
                is_used[profile.stacks[stack].location] = true;
            }
            return is_used;
        }
        let mut is_used = used_locations(profile, stacks);
        for arc in &profile.arcs {
            is_used[arc.caller] = true;
            is_used[arc.callee] = true;
        }
        is_used
    }
}

/// Whether each frame is part of one of `stacks`.
pub(crate) fn used_frames(
    profile: &Profile,
    stacks: impl Iterator<Item = StackId>,
) -> Table<StackId, bool> {
    let mut is_used = profile.stacks.map(|_| false);
    for stack in stacks {
        is_used[stack] = true;
    }
    // A caller comes before its callees, so one pass backwards reaches every outer frame.
    for (id, frame) in profile.stacks.iter().rev() {
        if let Some(caller) = frame.caller.filter(|_| is_used[id]) {
            is_used[caller] = true;
        }
    }
    is_used
}

/// Whether each location is a frame of one of `stacks`.
pub fn used_locations(
    profile: &Profile,
    stacks: impl Iterator<Item = StackId>,
) -> Table<LocationId, bool> {
    let mut is_used = profile.locations.map(|_| false);
    for (id, _) in used_frames(profile, stacks).iter().filter(|(_, used)| **used) {
        is_used[profile.stacks[id].location] = true;
    }
    is_used
}
