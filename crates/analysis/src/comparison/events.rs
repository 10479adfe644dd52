//! Finds the events that two profiles have in common.

use std::collections::BTreeMap;

use operf_profile::{Metric, Name, ReportingNote, Unit};

use super::sides::{AFTER, BEFORE};
use crate::selection::Selection;

/// The profiles count different things.
#[derive(Debug, thiserror::Error)]
#[error(
    "the two profiles have no event in common: the first has {0} and the second has {1}\n\
     hint: record both with the same --events; their counts may differ"
)]
pub struct NoCommonEvent(Name, Name);

/// The columns of one side, by the name of their event.
struct Events<'a> {
    selection: &'a Selection,
    columns: BTreeMap<String, Vec<usize>>,
}

impl<'a> Events<'a> {
    fn of(selection: &'a Selection) -> Self {
        let mut columns = BTreeMap::<String, Vec<usize>>::new();
        for (index, column) in selection.columns().iter().enumerate() {
            let name = match &column.event {
                Metric { name, unit_mask: 0, .. } => name.clone(),
                Metric { name, unit_mask, .. } => format!("{name} (unit mask {unit_mask:#x})"),
            };
            columns.entry(name).or_default().push(index);
        }
        Self { selection, columns }
    }

    fn metric(&self, name: &str) -> &Metric {
        &self.selection.columns()[self.columns[name][0]].event
    }

    /// The event that measures time in `unit`, if there is exactly one.
    fn only_clock(&self, unit: Unit) -> Option<&String> {
        let mut clocks = self.columns.keys().filter(|name| self.metric(name).unit == unit);
        let first = clocks.next()?;
        (unit.is_time() && clocks.next().is_none()).then_some(first)
    }

    /// The only event, or else the one that measures CPU time.
    fn main_event(&self) -> Option<&String> {
        match self.columns.len() {
            1 => self.columns.keys().next(),
            _ => self.only_clock(Unit::CpuNanoseconds),
        }
    }

    /// Whether the side comes from a file that does not say what it counted.
    fn are_unnamed(&self) -> bool {
        self.selection.columns().iter().all(|column| column.event.is_unnamed())
    }

    /// The event of this side that is compared with the event `name` of `other`.
    fn partner_of(&self, other: &Self, name: &String) -> Option<&String> {
        if let Some((same_name, _)) = self.columns.get_key_value(name) {
            return Some(same_name);
        }
        // Each tool has its own name for the clock.
        let unit = other.metric(name).unit;
        if other.only_clock(unit).is_some()
            && let Some(clock) = self.only_clock(unit)
        {
            return Some(clock);
        }
        // An unnamed event is taken for the other side's main event.
        let is_one_unnamed = self.are_unnamed() != other.are_unnamed();
        if is_one_unnamed && other.main_event() == Some(name) { self.main_event() } else { None }
    }

    fn listed(&self) -> Name {
        Vec::from_iter(self.columns.keys().map(String::as_str)).join(", ").into()
    }
}

/// For each event that both sides have, whatever its periods, its columns on each side.
pub(super) fn common_events(
    sides: [&Selection; 2],
    notes: &mut Vec<ReportingNote>,
) -> Result<Vec<[Vec<usize>; 2]>, NoCommonEvent> {
    let earlier = Events::of(sides[BEFORE]);
    let later = Events::of(sides[AFTER]);
    let mut common = Vec::new();
    for (name, columns) in &later.columns {
        let Some(partner) = earlier.partner_of(&later, name) else {
            notes.push(ReportingNote::EventOnlyAfter { event: name.clone() });
            continue;
        };
        let before = earlier.metric(partner);
        let after = later.metric(name);
        if before.is_unnamed() != after.is_unnamed() {
            notes.push(ReportingNote::OnlySharesCompared);
        } else if before.kernel != after.kernel || before.user != after.user {
            notes.push(ReportingNote::ModesDiffer { event: name.clone() });
        }
        common.push([earlier.columns[partner].clone(), columns.clone()]);
    }
    if common.is_empty() {
        return Err(NoCommonEvent(earlier.listed(), later.listed()));
    }
    for (name, columns) in &earlier.columns {
        if common.iter().all(|[compared, _]| compared != columns) {
            notes.push(ReportingNote::EventOnlyBefore { event: name.clone() });
        }
    }
    Ok(common)
}
