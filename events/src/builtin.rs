//! The events that the kernel names the same on every CPU, under perf's names for them.

use operf_sys::abi;

use crate::pmu::Pmu;
use crate::schema::Layout;
use crate::{Catalog, Constraint, Encoding, Event, Kind};

pub(crate) const CLOCK_NAME: &str = "CPU_CLOCK";

/// The kernel silently stretches a shorter period to this many nanoseconds.
const CLOCK_FLOOR: u64 = 10_000;
/// The clock's default period.
const CLOCK_PERIOD: u64 = 250_000;

/// The default period of a generic event that counts misses.
const MISSES_PERIOD: u64 = 10_000;

/// An event's names with spaces between them and the usual one first, its `config`, and what it counts.
type Definition = (&'static str, u32, &'static str);

const CLOCK_TEXT: &str = "Nanoseconds of CPU time, by the kernel's timer";

#[rustfmt::skip]
const SOFTWARE: [Definition; 11] = [
    ("CPU_CLOCK TIMER", abi::PERF_COUNT_SW_CPU_CLOCK, CLOCK_TEXT),
    ("cpu-clock", abi::PERF_COUNT_SW_CPU_CLOCK, CLOCK_TEXT),
    ("task-clock", abi::PERF_COUNT_SW_TASK_CLOCK, "Nanoseconds for which tasks were running"),
    ("page-faults faults", abi::PERF_COUNT_SW_PAGE_FAULTS, "Page faults"),
    ("minor-faults", abi::PERF_COUNT_SW_PAGE_FAULTS_MIN, "Page faults served from memory"),
    ("major-faults", abi::PERF_COUNT_SW_PAGE_FAULTS_MAJ, "Page faults that waited for storage"),
    ("context-switches cs", abi::PERF_COUNT_SW_CONTEXT_SWITCHES, "Times that a task left its CPU"),
    ("cpu-migrations migrations", abi::PERF_COUNT_SW_CPU_MIGRATIONS, "Times that a task moved to another CPU"),
    ("cgroup-switches", abi::PERF_COUNT_SW_CGROUP_SWITCHES, "Context switches to a task of another cgroup"),
    ("alignment-faults", abi::PERF_COUNT_SW_ALIGNMENT_FAULTS, "Unaligned accesses that the kernel repaired"),
    ("emulation-faults", abi::PERF_COUNT_SW_EMULATION_FAULTS, "Instructions that the kernel emulated"),
];

/// The generic hardware events, each with the codes of Arm's common events for it, the best first.
#[rustfmt::skip]
const HARDWARE: [(Definition, &[u64]); 10] = [
    (("cycles cpu-cycles", abi::PERF_COUNT_HW_CPU_CYCLES, "Core cycles while not halted"), &[0x11]),
    (("instructions", abi::PERF_COUNT_HW_INSTRUCTIONS, "Instructions retired"), &[0x08]),
    (("branches branch-instructions", abi::PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "Branch instructions retired"), &[0x21, 0x0c]),
    (("branch-misses", abi::PERF_COUNT_HW_BRANCH_MISSES, "Mispredicted branches"), &[0x10]),
    (("cache-references", abi::PERF_COUNT_HW_CACHE_REFERENCES, "Cache accesses; the level depends on the CPU"), &[0x04]),
    (("cache-misses", abi::PERF_COUNT_HW_CACHE_MISSES, "Cache misses; the level depends on the CPU"), &[0x03]),
    (("bus-cycles", abi::PERF_COUNT_HW_BUS_CYCLES, "Cycles of the bus clock"), &[0x1d]),
    (("ref-cycles", abi::PERF_COUNT_HW_REF_CPU_CYCLES, "Cycles at a fixed rate while not halted"), &[]),
    (("stalled-cycles-frontend idle-cycles-frontend", abi::PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, "Cycles in which the front end supplied nothing"), &[0x23]),
    (("stalled-cycles-backend idle-cycles-backend", abi::PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "Cycles in which the back end was stalled"), &[0x24]),
];

const READ: Definition = ("load loads", abi::PERF_COUNT_HW_CACHE_OP_READ, "Reads");
const WRITE: Definition = ("store stores", abi::PERF_COUNT_HW_CACHE_OP_WRITE, "Writes");
const PREFETCH: Definition =
    ("prefetch prefetches", abi::PERF_COUNT_HW_CACHE_OP_PREFETCH, "Prefetches");

/// The caches, each with the operations that can be counted on it.
#[rustfmt::skip]
const CACHES: [(Definition, &[Definition]); 7] = [
    (("L1-dcache", abi::PERF_COUNT_HW_CACHE_L1D, "the level 1 data cache"), &[READ, WRITE, PREFETCH]),
    (("L1-icache", abi::PERF_COUNT_HW_CACHE_L1I, "the level 1 instruction cache"), &[READ, PREFETCH]),
    (("LLC", abi::PERF_COUNT_HW_CACHE_LL, "the last-level cache"), &[READ, WRITE, PREFETCH]),
    (("dTLB", abi::PERF_COUNT_HW_CACHE_DTLB, "the data TLB"), &[READ, WRITE, PREFETCH]),
    (("iTLB", abi::PERF_COUNT_HW_CACHE_ITLB, "the instruction TLB"), &[READ]),
    (("branch", abi::PERF_COUNT_HW_CACHE_BPU, "the branch predictor"), &[READ]),
    (("node", abi::PERF_COUNT_HW_CACHE_NODE, "the local NUMA node"), &[READ, WRITE, PREFETCH]),
];

/// An event that needs no table.
#[derive(Debug)]
pub(crate) struct Builtin {
    /// The usual name comes first.
    pub names: Vec<String>,
    description: String,
    pmu_type: u32,
    config: u32,
    arm_codes: &'static [u64],
}

impl Builtin {
    fn new(
        (names, config, description): Definition,
        pmu_type: u32,
        arm_codes: &'static [u64],
    ) -> Self {
        let names = names.split(' ').map(str::to_owned).collect();
        Self { names, description: description.to_owned(), pmu_type, config, arm_codes }
    }

    /// The two events of an operation on a cache: its accesses and its misses.
    fn of_cache(
        (cache, cache_id, place): Definition,
        (words, operation, what): Definition,
    ) -> [Self; 2] {
        let (one, many) = words.split_once(' ').unwrap_or_default();
        let access = (format!("{cache}-{many}"), "reached", abi::PERF_COUNT_HW_CACHE_RESULT_ACCESS);
        let miss =
            (format!("{cache}-{one}-misses"), "missed", abi::PERF_COUNT_HW_CACHE_RESULT_MISS);
        [access, miss].map(|(name, verb, result)| Self {
            names: vec![name],
            description: format!("{what} that {verb} {place}"),
            pmu_type: abi::PERF_TYPE_HW_CACHE,
            config: cache_id | operation << 8 | result << 16,
            arm_codes: &[],
        })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let software = SOFTWARE.into_iter().map(|row| Self::new(row, abi::PERF_TYPE_SOFTWARE, &[]));
        let hardware =
            HARDWARE.into_iter().map(|(row, arm)| Self::new(row, abi::PERF_TYPE_HARDWARE, arm));
        let caches = CACHES.into_iter().flat_map(|(cache, operations)| {
            operations.iter().flat_map(move |&operation| Self::of_cache(cache, operation))
        });
        software.chain(hardware).chain(caches)
    }

    fn kind(&self) -> Kind {
        match (self.pmu_type, self.config) {
            (
                abi::PERF_TYPE_SOFTWARE,
                abi::PERF_COUNT_SW_CPU_CLOCK | abi::PERF_COUNT_SW_TASK_CLOCK,
            ) => Kind::Clock,
            (abi::PERF_TYPE_SOFTWARE, _) => Kind::Software,
            (abi::PERF_TYPE_HARDWARE, abi::PERF_COUNT_HW_CPU_CYCLES) => Kind::Cycles,
            _ => Kind::Hardware,
        }
    }

    /// Builds the event, under whichever of its names the user chose.
    pub fn event(&self, name: &str, pmus: &[Pmu]) -> Event {
        let kind = self.kind();
        let encodings = if kind.needs_pmu() {
            pmus.iter().map(|pmu| self.encoding_on(pmu, pmus.len() == 1)).collect()
        } else {
            vec![Encoding::everywhere("software", self.pmu_type, self.config.into())]
        };
        let name = if self.names[0] == CLOCK_NAME { CLOCK_NAME } else { name };
        let mut event = Event::new(name, &self.description, kind, encodings);
        if kind == Kind::Clock {
            event.default_count = CLOCK_PERIOD;
            event.min_count = CLOCK_FLOOR;
        } else if kind == Kind::Hardware && name.ends_with("-misses") {
            event.default_count = MISSES_PERIOD;
        }
        let of_scheduler = [
            abi::PERF_COUNT_SW_CONTEXT_SWITCHES,
            abi::PERF_COUNT_SW_CPU_MIGRATIONS,
            abi::PERF_COUNT_SW_CGROUP_SWITCHES,
        ];
        event.happens_in_kernel = kind == Kind::Software && of_scheduler.contains(&self.config);
        event
    }

    /// The encoding for one PMU. On a hybrid machine it must also say which PMU is meant.
    fn encoding_on(&self, pmu: &Pmu, is_only_pmu: bool) -> Encoding {
        let config = u64::from(self.config);
        if is_only_pmu {
            return pmu.generic_encoding(self.pmu_type, config);
        }
        // Arm's drivers only read a PMU's number in `config` from Linux 6.6 on, so they get their own codes.
        let own = match (pmu.layout(), self.arm_codes) {
            (Some(Layout::Arm), [best, ..]) => {
                let present = self.arm_codes.iter().find(|&&it| !pmu.lacks_common_arm_event(it));
                let constraint = present.map_or(Constraint::Absent, |_| Constraint::None);
                Some(Encoding { constraint, ..pmu.encoding([*present.unwrap_or(best), 0, 0]) })
            }
            (None, _) => {
                let config = self.names.iter().find_map(|name| pmu.named_config(name));
                config.map(|config| pmu.encoding(config))
            }
            _ => None,
        };
        let with_pmu = u64::from(pmu.number) << abi::PERF_PMU_TYPE_SHIFT | config;
        own.unwrap_or_else(|| pmu.generic_encoding(self.pmu_type, with_pmu))
    }
}

impl Catalog {
    pub(crate) fn builtin(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Event> {
        Builtin::all().find_map(|builtin| {
            let name = builtin.names.iter().find(|name| is_wanted(name))?;
            Some(builtin.event(name, &self.pmus))
        })
    }

    /// `CPU_CLOCK`, which every machine has.
    pub fn clock_event(&self) -> Event {
        Builtin::new(SOFTWARE[0], abi::PERF_TYPE_SOFTWARE, &[]).event(CLOCK_NAME, &self.pmus)
    }

    /// `context-switches`, which every machine has.
    pub fn switch_event(&self) -> Event {
        self.builtin(|name| name == "context-switches").expect("it is among the software events")
    }

    /// perf's `cycles`, under the given name.
    pub(crate) fn generic_cycles(&self, name: &str) -> Event {
        let (row, arm_codes) = HARDWARE[0];
        Builtin::new(row, abi::PERF_TYPE_HARDWARE, arm_codes).event(name, &self.pmus)
    }
}
