//! Arranges events in the groups that the kernel gives counters to as a whole.
//!
//! A group cannot span two PMUs, so on a hybrid machine the user's group becomes one for each.

use std::collections::{BTreeMap, BTreeSet};

use operf_kernel::{Failure, Need, Scope};
use operf_sys::{Attributes, PerfEvent};

use crate::constraint::SLOTS;
use crate::{Constraint, Encoding, Event};

/// One event of a group.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    /// The index in the list of events; `None` for a leader that was added for the others' sake.
    pub index: Option<usize>,
    /// The event, or for an added leader the first event that needs it.
    pub event: &'a Event,
    /// What to ask the PMU for.
    pub encoding: Encoding,
}

impl Member<'_> {
    /// The attributes that choose the event and its modes, and leave it disabled.
    pub fn attributes(&self) -> Attributes {
        Attributes { disabled: true, ..self.event.attributes(&self.encoding) }
    }

    fn is_slots(&self) -> bool {
        self.event.kind.needs_pmu() && self.encoding.config == SLOTS
    }

    fn needs_slots(&self) -> bool {
        self.encoding.constraint == Constraint::NeedsSlots
    }
}

/// What the members of a group have in common, besides their PMU.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum GroupKey {
    Alone(usize),
    Braces(usize),
    /// A core has one counter of slots, which also decides the modes of its metrics.
    Slots {
        kernel: bool,
        user: bool,
    },
}

/// The groups to open on one CPU, or with `None` on a thread wherever it runs. Each leader is first.
pub fn groups_on<'a>(
    events: impl IntoIterator<Item = (usize, &'a Event)>,
    cpu: Option<u32>,
) -> Vec<Vec<Member<'a>>> {
    let members_of = |(index, event): (usize, &'a Event)| {
        let here = event.encodings.iter().filter(move |it| cpu.is_none_or(|cpu| it.covers(cpu)));
        here.map(move |encoding| Member { index: Some(index), event, encoding: encoding.clone() })
    };
    let members = Vec::from_iter(events.into_iter().flat_map(members_of));
    let has_metrics = members.iter().any(Member::needs_slots);
    let mut groups = BTreeMap::<GroupKey, Vec<Member<'a>>>::new();
    let mut shared = BTreeSet::new();
    for member in members {
        let Event { group, kernel, user, .. } = *member.event;
        let Encoding { pmu_type, config, .. } = member.encoding;
        let is_of_slots = member.needs_slots() || has_metrics && member.is_slots();
        let key = match group {
            Some(number) => GroupKey::Braces(number),
            // An event that is given twice, under two names, cannot be in the slots' group twice.
            None if is_of_slots && shared.insert((pmu_type, config, kernel, user)) => {
                GroupKey::Slots { kernel, user }
            }
            None => GroupKey::Alone(member.index.unwrap_or_default()),
        };
        groups.entry(key).or_default().push(member);
    }
    groups.into_values().flat_map(split_by_pmu).map(with_slots_first).collect()
}

/// Makes a group for each PMU. An event that needs no PMU goes into every one.
fn split_by_pmu(members: Vec<Member<'_>>) -> Vec<Vec<Member<'_>>> {
    let on_pmus = members.iter().filter(|member| member.event.kind.needs_pmu());
    let pmus = BTreeSet::from_iter(on_pmus.map(|member| member.encoding.pmu.clone()));
    if pmus.is_empty() {
        return vec![members];
    }
    let group_of = |pmu: String| {
        let belongs = |it: &&Member<'_>| !it.event.kind.needs_pmu() || it.encoding.pmu == pmu;
        members.iter().filter(belongs).cloned().collect()
    };
    pmus.into_iter().map(group_of).collect()
}

/// Makes `slots` the leader of a group that has a top-down metric, adding it if it is missing.
pub(crate) fn with_slots_first(mut group: Vec<Member<'_>>) -> Vec<Member<'_>> {
    let Some(metric) = group.iter().find(|member| member.needs_slots()).cloned() else {
        return group;
    };
    let leader = match group.iter().position(Member::is_slots) {
        Some(index) => group.remove(index),
        None => {
            let constraint = Constraint::None;
            let encoding = Encoding { config: SLOTS, constraint, ..metric.encoding };
            Member { index: None, event: metric.event, encoding }
        }
    };
    group.insert(0, leader);
    group
}

/// Opens a group, with the attributes that `complete` gives for each member.
pub fn open_group(
    scope: &Scope<'_>,
    cpu: Option<u32>,
    group: &[Member<'_>],
    complete: impl Fn(&Member<'_>) -> Attributes,
) -> Result<Vec<PerfEvent>, Failure> {
    scope.open_group(group.iter().map(&complete), cpu).map_err(|(index, cause)| {
        let member = &group[index];
        let mut needs = Vec::new();
        if member.encoding.constraint == Constraint::SiblingThread {
            needs.push(Need::SiblingThread);
        }
        if !complete(member).exclude_kernel {
            needs.push(Need::KernelMode);
        }
        Failure { event: member.event.name.clone(), cause, needs, joins_group: index > 0 }
    })
}
