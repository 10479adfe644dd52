//! Measures what probes cost here, on empty functions of our own that are probed like the target's.

use std::collections::BTreeMap;
use std::fs::File;

use operf_kernel::Scope;
use operf_profile::{FileOffset, Pid, ProbeCost};
use operf_sys::empty_functions::{EMPTY_FUNCTIONS, RETURN_OFFSET};

use crate::definitions::{Definition, Tracepoint};
use crate::events::Events;
use crate::plan::Timed;
use crate::rings::HitRings;
use crate::{Method, Plan, follower, mapped_files};

const CALLS: usize = 101;

/// What decides the cost: the method, and whether the kernel emulates the first instruction.
pub type Kind = (Method, bool);

pub fn kind_of(timed: &Timed) -> Kind {
    (timed.method, timed.is_entry_emulated)
}

pub struct Practice {
    own_file: File,
    /// Its probes are defined after the target's, from this number on.
    first_number: usize,
    functions: BTreeMap<Kind, (extern "C" fn(), FileOffset)>,
}

fn median(mut values: Vec<u64>) -> Option<u64> {
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}

impl Practice {
    /// Finds a function for each kind in `plan`.
    pub fn prepare(plan: &Plan) -> Option<Self> {
        let mappings = mapped_files(Pid::own());
        let function = |kind @ (method, is_emulated): Kind| {
            let function = EMPTY_FUNCTIONS[usize::from(is_emulated)][method as usize];
            let address = function as usize as u64;
            let file = mappings.iter().find(|file| file.addresses.contains(&address))?;
            Some((kind, (function, FileOffset(file.offset.0 + address - file.addresses.start))))
        };
        let functions =
            plan.timed.rows().iter().map(kind_of).map(function).collect::<Option<_>>()?;
        Some(Self {
            own_file: File::open("/proc/self/exe").ok()?,
            first_number: plan.probe_count(),
            functions,
        })
    }

    pub fn definitions(&self) -> impl Iterator<Item = Definition<'_>> {
        self.functions.iter().flat_map(|(&(method, _), &(_, start))| {
            let has_return_probe = method == Method::Kernel;
            let end = (!has_return_probe).then_some(FileOffset(start.0 + RETURN_OFFSET));
            let (file, destination, is_go) = (&self.own_file, None, false);
            let define =
                move |offset| Definition { file, offset, destination, is_go, has_return_probe };
            [start].into_iter().chain(end).map(define)
        })
    }

    /// Calls the functions, while nothing else writes to the rings. A kind that fails is left out.
    pub fn measure(
        &self,
        events: &mut Events,
        tracepoints: &[Tracepoint],
        rings: &mut HitRings,
    ) -> BTreeMap<Kind, ProbeCost> {
        if events.open(Scope::OWN_THREAD, tracepoints, rings).is_err() {
            return BTreeMap::new();
        }
        let cost = |(&kind, &(function, _)): (&Kind, &(extern "C" fn(), FileOffset))| {
            (0..CALLS).for_each(|_| function());
            let mut times = Vec::new();
            rings.drain(|record, _| {
                // We may call probed functions ourselves, in a library that the target uses too.
                let hit = follower::decode(record, events)
                    .filter(|hit| hit.1.number >= self.first_number);
                times.extend(hit.map(|hit| hit.0.time));
            });
            let calls = Some(times.as_chunks::<2>().0).filter(|calls| calls.len() == CALLS)?;
            let inside_ns =
                median(calls.iter().map(|[entry, end]| end.nanoseconds_since(*entry)).collect())?;
            let whole_ns = median(
                calls.windows(2).map(|two| two[1][0].nanoseconds_since(two[0][0])).collect(),
            )?;
            Some((kind, ProbeCost { inside_ns, whole_ns }))
        };
        self.functions.iter().filter_map(cost).collect()
    }
}
