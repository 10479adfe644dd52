//! An event as the user chose it, ready to be opened.

use operf_sys::Attributes;

use crate::Constraint;

/// What sort of thing an event counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nanoseconds on a CPU, by a timer. Its count includes both modes whatever is excluded.
    Clock,
    /// The core's cycles, for which the clock can stand in.
    Cycles,
    /// Any other event of the PMU.
    Hardware,
    /// Something that the kernel counts, such as page faults.
    Software,
    /// The hits of a tracepoint.
    Tracepoint,
}

impl Kind {
    /// Whether events of this kind need a PMU.
    pub fn needs_pmu(self) -> bool {
        matches!(self, Self::Cycles | Self::Hardware)
    }
}

/// A resolved event specification.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// The name in reports. A vendor's event is `EVENT.MASK`, however it was typed.
    pub name: String,
    /// The name as it was typed, with `:MASK` if one was given.
    pub typed: String,
    /// One line on what it counts.
    pub description: String,
    /// The code in the CPU's table, if the event is from one and the code fits 32 bits.
    pub code: Option<u32>,
    /// The unit mask in force. For a mask of OProfile's that was chosen by name, it is `extra_mask`.
    pub unit_mask: u32,
    /// The unit mask with `cmask` and flags at their places in `config`, if it has any of those.
    pub extra_mask: u32,
    /// The mask's name, unless it has none or was chosen by number.
    pub mask_name: Option<String>,
    /// What the mask selects.
    pub mask_description: String,
    /// The sampling period, if one was given.
    pub count: Option<u64>,
    /// The period from which the sampling period is worked out, if none was given.
    pub default_count: u64,
    /// How often a hardware event can plausibly happen in one cycle.
    pub peak_per_cycle: f64,
    /// The shortest period that the event accepts.
    pub min_count: u64,
    /// Whether kernel mode is included.
    pub kernel: bool,
    /// Whether user mode is included.
    pub user: bool,
    /// Whether the user chose the modes.
    pub modes_given: bool,
    /// Whether the event happens only in kernel mode, so that excluding that leaves nothing.
    pub happens_in_kernel: bool,
    /// What sort of thing it counts.
    pub kind: Kind,
    /// One for each PMU that has the event: several on a hybrid machine, each with its CPUs.
    pub encodings: Vec<Encoding>,
    /// Whether some kinds of core in this machine lack the event.
    pub is_partial: bool,
    /// Events that were given in the same braces have the same number here.
    pub group: Option<usize>,
    /// Whether its samples should be as precise as the PMU can make them.
    pub(crate) wants_most_precise: bool,
    /// The counters that can count it, a bit each; `None` if any general-purpose one can.
    pub(crate) counters: Option<u64>,
}

/// How to ask one PMU for an event.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    /// The PMU's name in sysfs.
    pub pmu: String,
    /// `perf_event_attr`'s `type`.
    pub pmu_type: u32,
    /// Which event.
    pub config: u64,
    /// Extends `config`.
    pub config1: u64,
    /// Extends `config1`.
    pub config2: u64,
    /// `precise_ip`; always 0 for counting.
    pub precise: u8,
    /// Whether the time in virtual machines must be left out.
    pub exclude_guest: bool,
    /// How many events one count stands for, as sysfs says.
    pub scale: f64,
    /// What else the event takes in order to count.
    pub constraint: Constraint,
    /// The only CPUs on which the event can be opened; `None` means all.
    pub cpus: Option<Vec<u32>>,
}

impl Encoding {
    /// An event that is the same on every CPU.
    pub(crate) fn everywhere(pmu: &str, pmu_type: u32, config: u64) -> Self {
        Self {
            pmu: pmu.to_owned(),
            pmu_type,
            config,
            config1: 0,
            config2: 0,
            precise: 0,
            exclude_guest: false,
            scale: 1.0,
            constraint: Constraint::None,
            cpus: None,
        }
    }

    /// Whether this encoding can be opened on `cpu`.
    pub fn covers(&self, cpu: u32) -> bool {
        self.cpus.as_ref().is_none_or(|cpus| cpus.contains(&cpu))
    }
}

/// OProfile's period for a hardware event.
pub(crate) const DEFAULT_COUNT: u64 = 100_000;
pub(crate) const NO_MASK: &str = "No unit mask";

/// Few programs keep up more instructions or micro-operations in a cycle than this.
pub(crate) const PEAK_WORK_PER_CYCLE: f64 = 4.0;

/// Guesses how often an event can happen in a cycle. A miss of any kind costs many cycles.
fn peak_per_cycle(name: &str, kind: Kind) -> f64 {
    let is_miss = ["mis", "refill"].iter().any(|word| name.to_lowercase().contains(word));
    match kind {
        Kind::Cycles => 1.0,
        _ if is_miss => 0.1,
        _ => PEAK_WORK_PER_CYCLE,
    }
}

impl Event {
    pub(crate) fn new(name: &str, description: &str, kind: Kind, encodings: Vec<Encoding>) -> Self {
        Self {
            name: name.to_owned(),
            typed: name.to_owned(),
            description: description.to_owned(),
            code: None,
            unit_mask: 0,
            extra_mask: 0,
            mask_name: None,
            mask_description: NO_MASK.to_owned(),
            count: None,
            default_count: if kind.needs_pmu() { DEFAULT_COUNT } else { 1 },
            peak_per_cycle: peak_per_cycle(name, kind),
            min_count: 1,
            kernel: true,
            user: true,
            modes_given: false,
            happens_in_kernel: false,
            kind,
            encodings,
            is_partial: false,
            group: None,
            wants_most_precise: false,
            counters: None,
        }
    }

    /// The sampling period: the one given, or the default.
    pub fn period(&self) -> u64 {
        self.count.unwrap_or(self.default_count)
    }

    /// The attributes that choose this event and its modes. The caller adds how it is sampled.
    pub fn attributes(&self, encoding: &Encoding) -> Attributes {
        Attributes {
            pmu_type: encoding.pmu_type,
            config: encoding.config,
            config1: encoding.config1,
            config2: encoding.config2,
            precise_ip: encoding.precise,
            exclude_kernel: !self.kernel,
            exclude_user: !self.user,
            exclude_guest: encoding.exclude_guest,
            ..Attributes::default()
        }
    }
}
