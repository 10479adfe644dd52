//! The hosts whose recorded time counts in a comparison of histories.

use std::collections::BTreeSet;

use operf_analysis::Specification;
use operf_input::SourceFlags;
use operf_profile::{KeptLabels, LabelKey, LabelValue, Name, Profile, Query, Reach};

/// Limits the coverage of two histories to the hosts that have chosen samples on either side.
/// Otherwise a gap on a host that never ran a service would change the time by which that service's
/// cost is divided.
pub fn keep_hosts_with_samples(
    source: &SourceFlags,
    specifications: [&Specification; 2],
    sides: [&mut Profile; 2],
) -> anyhow::Result<()> {
    let [Some(before), Some(after)] = [&*sides[0], &*sides[1]].map(recorded_times) else {
        return Ok(());
    };
    if before == after || before.len().max(after.len()) < 2 {
        return Ok(());
    }
    // Stacks take too much room to be kept apart for each host, so this reads again without them.
    let key = LabelKey::named(b"host");
    let mut hosts = BTreeSet::new();
    for mut specification in specifications.map(Specification::clone) {
        let labels = KeptLabels::Only([key.clone()].into());
        specification.shown = Query { labels, ..Query::totals(Reach::Innermost) };
        specification.wants_timeline = false;
        specification.shows_only_labels = true;
        let profile = source.load(&specification)?.profile;
        let used = BTreeSet::from_iter(profile.observations.iter().map(|sample| sample.labels));
        hosts.extend(used.into_iter().flat_map(|labels| profile.label_sets[labels].values(&key)));
    }
    for side in sides {
        side.retain_hosts(|host| hosts.contains(&LabelValue::Text(host.clone())));
    }
    Ok(())
}

fn recorded_times(profile: &Profile) -> Option<Vec<(&Name, u64)>> {
    Some(profile.history()?.1.recorded_by_host().collect())
}
