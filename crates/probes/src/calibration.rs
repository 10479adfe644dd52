//! Measures the overhead of probes on this machine, by timing empty functions of our own that are
//! probed in the same way as the target's.

use std::collections::BTreeMap;
use std::fs::File;

use operf_kernel::Scope;
use operf_profile::{FileOffset, Pid, ProbeCost, Timestamp};
use operf_sys::empty_functions::{EMPTY_FUNCTIONS, RETURN_OFFSET};

use crate::definitions::{Definition, Tracepoint};
use crate::dispatcher::ProbeHit;
use crate::events::Events;
use crate::plan::TimedFunction;
use crate::rings::HitRings;
use crate::{Method, Plan, mapped_files};

/// How many calls of each empty function are timed.
const CALLS: usize = 101;

/// The properties of a function that decide what its probes cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CostClass {
    method: Method,
    is_entry_emulated: bool,
}

impl CostClass {
    pub fn of(function: &TimedFunction) -> Self {
        Self { method: function.method, is_entry_emulated: function.is_entry_emulated }
    }
}

struct EmptyFunction {
    call: extern "C" fn(),
    /// Where it starts in our own executable.
    start: FileOffset,
}

/// An empty function for each cost class in a plan.
pub struct Calibration {
    own_file: File,
    /// Our probes are defined after the target's, from this number on.
    first_number: usize,
    functions: BTreeMap<CostClass, EmptyFunction>,
}

fn median(mut values: Vec<u64>) -> Option<u64> {
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}

/// Works out the cost from the times of the hits, which alternate between entry and return.
fn cost_from(times: &[Timestamp]) -> Option<ProbeCost> {
    let (calls, _) = times.as_chunks::<2>();
    if calls.len() != CALLS {
        return None;
    }
    let durations = calls.iter().map(|[entry, end]| end.nanoseconds_since(*entry));
    let entries = calls.iter().map(|&[entry, _]| entry);
    let intervals =
        entries.clone().zip(entries.skip(1)).map(|(entry, next)| next.nanoseconds_since(entry));
    Some(ProbeCost {
        inside_ns: median(durations.collect())?,
        whole_ns: median(intervals.collect())?,
    })
}

impl Calibration {
    /// Returns `None` if we cannot find our own executable, or the functions in it.
    pub fn prepare(plan: &Plan) -> Option<Self> {
        let mappings = mapped_files(Pid::own());
        let mut functions = BTreeMap::new();
        for class in plan.timed.rows().iter().map(CostClass::of) {
            let call = EMPTY_FUNCTIONS[usize::from(class.is_entry_emulated)][class.method as usize];
            let address = call as usize as u64;
            let file = mappings.iter().find(|file| file.addresses.contains(&address))?;
            let start = FileOffset(file.offset.0 + address - file.addresses.start);
            functions.insert(class, EmptyFunction { call, start });
        }
        let own_file = File::open("/proc/self/exe").ok()?;
        Some(Self { own_file, first_number: plan.probe_count(), functions })
    }

    /// The probes on the empty functions.
    pub fn definitions(&self) -> Vec<Definition<'_>> {
        let mut definitions = Vec::new();
        for (class, function) in &self.functions {
            let has_return_probe = class.method == Method::Kernel;
            let at = |offset| Definition {
                file: &self.own_file,
                offset,
                destination: None,
                is_go: false,
                has_return_probe,
            };
            definitions.push(at(function.start));
            if !has_return_probe {
                definitions.push(at(FileOffset(function.start.0 + RETURN_OFFSET)));
            }
        }
        definitions
    }

    /// Times the functions. Nothing else may write to the rings meanwhile. A class that cannot be
    /// measured is left out.
    pub fn measure(
        &self,
        events: &mut Events,
        tracepoints: &[Tracepoint],
        rings: &mut HitRings,
    ) -> BTreeMap<CostClass, ProbeCost> {
        let mut costs = BTreeMap::new();
        if events.open(Scope::OWN_THREAD, tracepoints, rings).is_err() {
            return costs;
        }
        for (&class, function) in &self.functions {
            for _ in 0..CALLS {
                (function.call)();
            }
            let mut times = Vec::new();
            rings.drain(|record, _| {
                // We may also hit the target's probes, in a library that we both use.
                if let Some(hit) = ProbeHit::decode(record, events)
                    && hit.fetched.number >= self.first_number
                {
                    times.push(hit.sample.time);
                }
            });
            if let Some(cost) = cost_from(&times) {
                costs.insert(class, cost);
            }
        }
        costs
    }
}
