//! Adds up the events that perf opens once for each kind of core of a hybrid CPU.
//!
//! perf calls them `cpu_core/cycles/` and `cpu_atom/cycles/`, where `operf` records one `cycles`.

use std::collections::{BTreeMap, BTreeSet};

use operf_profile::{Metric, MetricId, Rate, Table};

/// A name of the form `PMU/EVENT:MODIFIERS,TERMS/MODIFIERS`, taken apart.
pub(crate) struct EventOnPmu<'a> {
    pmu: &'a str,
    pub event: &'a str,
    /// `:u`, `:k`, or nothing for an event that counts in both modes.
    mode: &'static str,
}

impl<'a> EventOnPmu<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let (pmu, rest) = name.split_once('/')?;
        let (terms, outer_modifiers) = rest.rsplit_once('/')?;
        let first_term = terms.split(',').next()?;
        let (event, inner_modifiers) = first_term.split_once(':').unwrap_or((first_term, ""));
        let has = |letter| inner_modifiers.contains(letter) || outer_modifiers.contains(letter);
        let mode = match (has('u'), has('k')) {
            (true, false) => ":u",
            (false, true) => ":k",
            _ => "",
        };
        // A raw code counts something else on each kind of core.
        (!event.is_empty() && !event.contains('=')).then_some(Self { pmu, event, mode })
    }
}

/// Gives the `chosen` metrics that differ only in their PMU one name, and so one column.
/// `is_wanted` is asked about each event's name without its PMU.
pub(crate) fn join(
    metrics: &mut Table<MetricId, Metric>,
    chosen: &Table<MetricId, bool>,
    is_wanted: impl Fn(&str) -> bool,
) {
    // For each event and mode, the PMUs that count it and its metrics.
    let mut groups = BTreeMap::<(String, &str), (BTreeSet<String>, Vec<MetricId>)>::new();
    for (id, metric) in metrics.iter().filter(|&(id, _)| chosen[id]) {
        if let Some(name) = EventOnPmu::parse(&metric.name).filter(|it| is_wanted(it.event)) {
            let (pmus, members) = groups.entry((name.event.into(), name.mode)).or_default();
            pmus.insert(name.pmu.into());
            members.push(id);
        }
    }
    for ((event, mode), (pmus, members)) in &groups {
        // Two events on one PMU would count the same work twice.
        let names = BTreeSet::from_iter(members.iter().map(|&id| &metrics[id].name));
        if pmus.len() < 2 || names.len() > pmus.len() {
            continue;
        }
        let has_other_modes = groups.keys().any(|other| other.0 == *event && other.1 != *mode);
        let name = format!("{event}{}", if has_other_modes { mode } else { "" });
        let description = format!("On {}", Vec::from_iter(pmus.iter().cloned()).join(" and "));
        let rate = metrics[members[0]].rate;
        let has_one_rate = members.iter().all(|&id| metrics[id].rate == rate);
        for &id in members {
            let metric = &mut metrics[id];
            metric.name.clone_from(&name);
            metric.description.clone_from(&description);
            metric.rate = if has_one_rate { rate } else { Rate::MIXED };
        }
    }
}

#[cfg(test)]
mod tests {
    use operf_profile::Unit;

    use super::*;

    fn joined(names: &str) -> String {
        let mut metrics: Table<_, _> =
            names.split(' ').map(|name| Metric::new(name, Unit::Count)).collect();
        let chosen = metrics.map(|_| true);
        join(&mut metrics, &chosen, |_| true);
        Vec::from_iter(metrics.rows().iter().map(|metric| &*metric.name)).join(" ")
    }

    #[test]
    fn each_spelling_of_an_event_on_two_kinds_of_core_becomes_one() {
        for names in [
            "cpu_atom/cycles:Pu/ cpu_core/cycles:Pu/",
            "cpu_atom/cycles/P cpu_core/cycles/ppp",
            "armv8_cortex_a53/cycles,period=9/ armv8_cortex_a72/cycles/",
        ] {
            assert_eq!(joined(names), "cycles cycles");
        }
        assert_eq!(joined("a/x/u b/x/u a/x/k b/x:k/ a/y/ b/y/"), "x:u x:u x:k x:k y y");
    }

    #[test]
    fn what_is_not_the_same_thing_on_other_cores_stays_apart() {
        for names in ["a/event=0x3c/ b/event=0x3c/", "a/x/ a/x/p b/x/", "a/x/u b/x/k", "a/x/ x"] {
            assert_eq!(joined(names), names);
        }
    }
}
