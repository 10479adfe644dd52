//! Cuts stacks into pairs of caller and callee, for the formats that hold nothing more.

use operf_profile::{CallArc, ImageKind, Profile};
use rustc_hash::FxHashMap;

/// The profile's arcs, and one for each two neighbouring frames of its stacks, in no fixed order.
///
/// As in OProfile's files, a recursive sample counts once for each frame.
pub fn call_pairs(profile: &Profile) -> Vec<CallArc> {
    let is_code = profile
        .locations
        .map(|location| !matches!(profile.images[location.image].kind, ImageKind::Marker(_)));
    let mut counts = FxHashMap::<_, u64>::default();
    for sample in &profile.observations {
        // A marker stands for frames that are missing, so its neighbours are no pair.
        let pairs = profile.frames(sample.stack).skip(1).zip(profile.frames(sample.stack));
        for (caller, callee) in pairs.filter(|&(caller, callee)| is_code[caller] && is_code[callee])
        {
            let count = counts.entry((sample.metric, sample.labels, caller, callee)).or_default();
            *count = count.saturating_add(sample.tally.count);
        }
    }
    let arc = |((metric, labels, caller, callee), count)| CallArc {
        metric,
        labels,
        caller,
        callee,
        count,
    };
    counts.into_iter().map(arc).chain(profile.arcs.iter().copied()).collect()
}
