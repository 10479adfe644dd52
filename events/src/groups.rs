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
    /// Its place in the list of events; `None` for a leader that only the others need.
    pub index: Option<usize>,
    /// The event, or for such a leader the first that needs it.
    pub event: &'a Event,
    /// What to ask the PMU for.
    pub encoding: Encoding,
}

impl Member<'_> {
    /// The attributes that choose it and its modes, switched off.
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
enum Bond {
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
    let mut bonded = BTreeMap::<Bond, Vec<Member<'a>>>::new();
    let mut shared = BTreeSet::new();
    for member in members {
        let Event { group, kernel, user, .. } = *member.event;
        let Encoding { pmu_type, config, .. } = member.encoding;
        let is_of_slots = member.needs_slots() || has_metrics && member.is_slots();
        let bond = match group {
            Some(number) => Bond::Braces(number),
            // One that is given twice, under two names, cannot be in that group twice.
            None if is_of_slots && shared.insert((pmu_type, config, kernel, user)) => {
                Bond::Slots { kernel, user }
            }
            None => Bond::Alone(member.index.unwrap_or_default()),
        };
        bonded.entry(bond).or_default().push(member);
    }
    bonded.into_values().flat_map(split_by_pmu).map(with_slots_first).collect()
}

/// An event that needs no PMU goes into the group of each.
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

pub(crate) fn with_slots_first(mut group: Vec<Member<'_>>) -> Vec<Member<'_>> {
    let Some(metric) = group.iter().find(|member| member.needs_slots()).cloned() else {
        return group;
    };
    let leader = match group.iter().position(Member::is_slots) {
        Some(place) => group.remove(place),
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
    scope.open_group(group.iter().map(&complete), cpu).map_err(|(place, cause)| {
        let member = &group[place];
        let needs = [
            (member.encoding.constraint == Constraint::SiblingThread)
                .then_some(Need::SiblingThread),
            (!complete(member).exclude_kernel).then_some(Need::KernelMode),
        ];
        let needs = needs.into_iter().flatten().collect();
        Failure { event: member.event.name.clone(), cause, needs, joins_group: place > 0 }
    })
}
