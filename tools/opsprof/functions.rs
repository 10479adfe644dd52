//! A library's ticks and calls, by function.

use std::collections::{BTreeMap, BTreeSet};

use operf_import::ld_profile::OUTSIDE;
use operf_profile::{ImageKind, LocationId, Name, Profile, Rate};
use operf_symbols::{Demangling, demangle};

/// Identifies a node of the call graph. Reports list nodes in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    /// All the code outside the library.
    Outside,
    /// The function at this address.
    Function(u64),
    /// All the code that has no symbol.
    Unnamed,
}

/// The figures of one node.
#[derive(Default)]
pub struct Function {
    pub name: String,
    pub seconds: f64,
    pub ticks: u64,
    /// The number of calls from each caller.
    pub callers: BTreeMap<Node, u64>,
    /// The number of calls to each callee.
    pub callees: BTreeMap<Node, u64>,
}

impl Function {
    pub fn calls(&self) -> u64 {
        self.callers.values().sum()
    }
}

/// The call graph of a library.
pub struct Functions {
    /// The functions that have ticks or calls, and the outside if it calls any.
    pub at: BTreeMap<Node, Function>,
    pub seconds_per_tick: f64,
}

/// The estimated time that a callee passes up to one caller: its own, and that of all below it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Passed {
    pub own: f64,
    pub children: f64,
}

impl Functions {
    pub fn of(profile: &Profile, style: Demangling) -> Self {
        let nanoseconds = profile.metrics.rows().iter().find_map(|event| match event.rate {
            Rate::Period(period) => Some(period),
            Rate::Frequency(_) => None,
        });
        let seconds_per_tick = nanoseconds.unwrap_or(0) as f64 / 1e9;
        let mut all = Self { at: BTreeMap::new(), seconds_per_tick };
        for sample in &profile.observations {
            let node = all.add(profile, profile.stacks[sample.stack].location, style);
            let function = all.function_mut(node);
            function.ticks += sample.tally.count;
            function.seconds = function.ticks as f64 * seconds_per_tick;
        }
        for arc in &profile.arcs {
            let callee = all.add(profile, arc.callee, style);
            let caller = all.add(profile, arc.caller, style);
            *all.function_mut(caller).callees.entry(callee).or_default() += arc.count;
            *all.function_mut(callee).callers.entry(caller).or_default() += arc.count;
        }
        all
    }

    /// The node of a location, which is added if it is new.
    fn add(&mut self, profile: &Profile, id: LocationId, style: Demangling) -> Node {
        let location = profile.locations[id];
        let (node, name) = match location.function.map(|id| &profile.functions[id]) {
            Some(function) => (Node::Function(function.address), function.name.as_bytes()),
            None if profile.images[location.image].kind == ImageKind::Label => {
                (Node::Outside, OUTSIDE.as_bytes())
            }
            None => (Node::Unnamed, &b"<unnamed>"[..]),
        };
        let name = || Name::printable(&demangle(name, style)).into_owned();
        self.at.entry(node).or_insert_with(|| Function { name: name(), ..Function::default() });
        node
    }

    fn function_mut(&mut self, node: Node) -> &mut Function {
        self.at.get_mut(&node).expect("the node has been added")
    }

    /// The library's own functions, by address.
    pub fn inside(&self) -> impl Iterator<Item = (Node, &Function)> {
        self.at.iter().map(|(&node, it)| (node, it)).filter(|it| it.0 != Node::Outside)
    }

    /// A function that converts seconds to a percentage of all the time.
    pub fn percent_of_all(&self) -> impl Fn(f64) -> f64 {
        let all: f64 = self.at.values().map(|function| function.seconds).sum();
        move |seconds| if all > 0.0 { seconds / all * 100.0 } else { 0.0 }
    }

    /// The time that each callee passes to each caller, by callee and caller.
    ///
    /// As in gprof, every call of a function is taken to cost the same. A call that closes a cycle
    /// passes nothing, so no time is counted twice.
    pub fn passed_up(&self) -> BTreeMap<(Node, Node), Passed> {
        let order = self.callees_first();
        let rank: BTreeMap<Node, usize> = order.iter().copied().zip(0..).collect();
        let mut passed = BTreeMap::new();
        // The time that each node's callees have passed up to it so far.
        let mut below = BTreeMap::<Node, f64>::new();
        for callee in order {
            let function = &self.at[&callee];
            let callers = || function.callers.iter().filter(|(it, _)| rank[it] > rank[&callee]);
            let calls: u64 = callers().map(|(_, count)| count).sum();
            let children = below.get(&callee).copied().unwrap_or(0.0);
            for (&caller, &count) in callers() {
                let share = count as f64 / calls as f64;
                let time = Passed { own: function.seconds * share, children: children * share };
                *below.entry(caller).or_default() += time.own + time.children;
                passed.insert((callee, caller), time);
            }
        }
        passed
    }

    /// The nodes in postorder of a depth-first walk from the roots, which puts callees before their
    /// callers except in a cycle.
    fn callees_first(&self) -> Vec<Node> {
        let mut order = Vec::new();
        let mut seen = BTreeSet::new();
        let is_root = |node: &&Node| self.at[node].callers.is_empty();
        // The roots come last, so that they are taken first.
        let starts = self.at.keys().chain(self.at.keys().filter(is_root).rev());
        let mut pending = Vec::from_iter(starts.map(|&node| (node, false)));
        while let Some((node, is_done)) = pending.pop() {
            if is_done {
                order.push(node);
            } else if seen.insert(node) {
                pending.push((node, true));
                pending.extend(self.at[&node].callees.keys().map(|&callee| (callee, false)));
            }
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_shared_by_calls_and_counted_once_in_a_cycle() {
        let (out, [a, b, leaf]) = (Node::Outside, [1, 2, 3].map(Node::Function));
        let mut at = BTreeMap::from(
            [(out, 0.0), (a, 1.0), (b, 2.0), (leaf, 8.0)]
                .map(|(node, seconds)| (node, Function { seconds, ..Function::default() })),
        );
        for (caller, callee, count) in
            [(out, a, 1), (a, b, 5), (b, a, 4), (b, b, 9), (a, leaf, 1), (b, leaf, 3)]
        {
            at.get_mut(&caller).unwrap().callees.insert(callee, count);
            at.get_mut(&callee).unwrap().callers.insert(caller, count);
        }
        let passed = Functions { at, seconds_per_tick: 0.01 }.passed_up();
        assert_eq!(passed[&(leaf, a)], Passed { own: 2.0, children: 0.0 });
        assert_eq!(passed[&(b, a)], Passed { own: 2.0, children: 6.0 });
        assert_eq!(passed[&(a, out)], Passed { own: 1.0, children: 10.0 });
        assert!(!passed.contains_key(&(a, b)) && !passed.contains_key(&(b, b)));
    }
}
