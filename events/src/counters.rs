//! Gives each event a counter of its own, as `ophelp --check-events` reports.

use crate::{Catalog, Error, Event};

impl Catalog {
    /// The counter of each event, the lowest that leaves room for the others. Events that need no
    /// counter get the lowest numbers that are left.
    pub fn assign_counters(&self, events: &[Event]) -> Result<Vec<u32>, Error> {
        let identity =
            |event: &Event| (event.encodings.clone(), event.period(), event.kernel, event.user);
        for (index, event) in events.iter().enumerate() {
            if events[..index].iter().any(|earlier| identity(earlier) == identity(event)) {
                return Err(Error::Repeated(event.name.clone()));
            }
        }
        let counters = self.counters();
        let allowed = |event: &Event| match event.counters {
            _ if !event.kind.needs_pmu() => u64::MAX,
            Some(particular) => particular,
            None => (1 << counters) - 1,
        };
        let mut assignment =
            Assignment { allowed: events.iter().map(allowed).collect(), owners: [None; 64] };
        for (index, event) in events.iter().enumerate() {
            if !assignment.place(index, &mut 0) {
                return Err(Error::NoCounter { event: event.name.clone(), counters });
            }
        }
        let counter_of =
            |index| assignment.owners.iter().zip(0..).find(|(owner, _)| **owner == Some(index));
        Ok((0..events.len()).filter_map(counter_of).map(|(_, counter)| counter).collect())
    }
}

/// A matching of events to counters, grown by augmenting paths.
struct Assignment {
    /// For each event, the counters that can count it, a bit each.
    allowed: Vec<u64>,
    /// For each counter, the event that has it.
    owners: [Option<usize>; 64],
}

impl Assignment {
    /// Finds a counter for an event, moving others if need be. `visited` has the counters tried so far.
    fn place(&mut self, event: usize, visited: &mut u64) -> bool {
        let mut counters: Vec<usize> =
            (0..64).filter(|counter| self.allowed[event] >> counter & 1 == 1).collect();
        counters.sort_by_key(|&counter| self.owners[counter].is_some());
        for counter in counters {
            let is_new = *visited >> counter & 1 == 0;
            *visited |= 1 << counter;
            if is_new && self.owners[counter].is_none_or(|owner| self.place(owner, visited)) {
                self.owners[counter] = Some(event);
                return true;
            }
        }
        false
    }
}
