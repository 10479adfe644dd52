//! The events of a recording, and where its records keep their ids and times.

use operf_profile::{Metric, Name, Rate, Timestamp, Unit};
use operf_wire::{Layout, field, kind};
use rustc_hash::FxHashMap;

use super::event_names;
use crate::assembly::plain_event;
use crate::fields::Fields;

const TYPE_HARDWARE: u32 = 0;
const TYPE_SOFTWARE: u32 = 1;
const TYPE_TRACEPOINT: u32 = 2;
const TYPE_BREAKPOINT: u32 = 5;
const SOFTWARE_DUMMY: u64 = 9;
const CLOCK_MONOTONIC: u32 = 1;
const BRANCH_CALL_STACK: u64 = 1 << 11;
/// perf's names for the first of the kernel's generic events, by their codes.
const HARDWARE_EVENTS: [&str; 6] =
    ["cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses"];
const SOFTWARE_EVENTS: [&str; 4] = ["cpu-clock", "task-clock", "page-faults", "context-switches"];

/// Bits of the attributes' flags.
mod flag {
    pub const INHERIT: u64 = 1 << 1;
    pub const EXCLUDE_USER: u64 = 1 << 4;
    pub const EXCLUDE_KERNEL: u64 = 1 << 5;
    pub const FREQUENCY: u64 = 1 << 10;
    pub const PRECISE_IP: u64 = 0b11 << 15;
    pub const SAMPLE_ID_ALL: u64 = 1 << 18;
    pub const EXCLUDE_KERNEL_CHAIN: u64 = 1 << 21;
    pub const USE_CLOCK_ID: u64 = 1 << 25;
}

/// What we need of a `perf_event_attr`.
pub struct Attributes {
    pmu: u32,
    config: u64,
    rate: Rate,
    flags: u64,
    clock: u32,
    pub layout: Layout,
}

impl Attributes {
    /// Fields that an older kernel lacks are zero.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let (pmu, _size, config) = (fields.u32()?, fields.u32()?, fields.u64()?);
        let (period, sample_type, read_format, flags) =
            (fields.u64()?, fields.u64()?, fields.u64()?, fields.u64()?);
        let word_at = |offset| Fields(bytes).at(offset).u64().unwrap_or(0);
        let is_frequency = flags & flag::FREQUENCY != 0;
        let layout = Layout {
            fields: sample_type,
            user_registers: word_at(80),
            read_format,
            branch_type: word_at(72),
            period: if is_frequency { 1 } else { period },
            // perf asks these for precision too, and they ignore it.
            is_precise: flags & flag::PRECISE_IP != 0
                && ![TYPE_SOFTWARE, TYPE_TRACEPOINT, TYPE_BREAKPOINT].contains(&pmu),
        };
        // The members of a group have no period of their own, so their weights vary too.
        let rate = if is_frequency || period == 0 {
            Rate::Frequency(period)
        } else {
            Rate::Period(period)
        };
        Some(Self { pmu, config, rate, flags, clock: (word_at(88) >> 32) as u32, layout })
    }

    pub fn has(&self, field: u64) -> bool {
        self.layout.fields & field != 0
    }

    pub fn has_kernel_chains(&self) -> bool {
        self.has(field::CALLCHAIN) && self.flags & flag::EXCLUDE_KERNEL_CHAIN == 0
    }

    pub fn has_monotonic_clock(&self) -> bool {
        self.flags & flag::USE_CLOCK_ID != 0 && self.clock == CLOCK_MONOTONIC
    }

    /// Whether its times are the scheduler's, to which alone the kernel relates the cycle counter.
    pub fn has_default_clock(&self) -> bool {
        self.flags & flag::USE_CLOCK_ID == 0
    }

    pub fn is_inherited(&self) -> bool {
        self.flags & flag::INHERIT != 0
    }

    /// Whether it only carries sideband records.
    pub fn is_dummy(&self) -> bool {
        (self.pmu, self.config) == (TYPE_SOFTWARE, SOFTWARE_DUMMY)
    }

    /// Whether its stacks are in the last branch records, which reports leave out.
    pub fn has_lbr_stacks(&self) -> bool {
        self.has(field::BRANCH_STACK) && self.layout.branch_type & BRANCH_CALL_STACK != 0
    }

    /// For a file that has lost the names.
    fn name(&self) -> String {
        let known = |names: &[&str], index: u64| names.get(index as usize).map(ToString::to_string);
        // On a hybrid CPU, the upper half of a hardware event's code is the type of its PMU.
        let name = match (self.pmu, self.config >> 32) {
            (TYPE_HARDWARE, 0) => known(&HARDWARE_EVENTS, self.config),
            (TYPE_HARDWARE, core) => known(&HARDWARE_EVENTS, self.config & 0xffff_ffff)
                .map(|name| format!("type{core}/{name}/")),
            (TYPE_SOFTWARE, 0) => known(&SOFTWARE_EVENTS, self.config),
            _ => None,
        };
        name.unwrap_or_else(|| format!("type{}/{:#x}", self.pmu, self.config))
    }

    /// What the weights of its samples measure.
    fn unit(&self, name: &str) -> Unit {
        match (self.pmu, self.config) {
            (TYPE_SOFTWARE, 0 | 1) => Unit::CpuNanoseconds,
            _ if self.has(field::PERIOD) => event_names::unit_of_period(name),
            _ => Unit::Count,
        }
    }
}

#[derive(Default)]
pub struct Events {
    pub attributes: Vec<Attributes>,
    /// In the same order, if the file has them.
    pub names: Vec<String>,
    by_id: FxHashMap<u64, usize>,
}

impl Events {
    pub fn add(&mut self, attributes: Attributes, ids: Fields<'_>) {
        self.by_id.extend(ids.words().map(|id| (id, self.attributes.len())));
        self.attributes.push(attributes);
    }

    /// Takes simpleperf's record of ids that came later, as when a thread or a CPU was added.
    pub fn add_ids(&mut self, mut body: Fields<'_>) {
        let count = body.u64().unwrap_or(0) as usize;
        for (index, id) in std::iter::from_fn(|| body.u64().zip(body.u64())).take(count) {
            if index < self.attributes.len() as u64 {
                self.by_id.insert(id, index as usize);
            }
        }
    }

    /// Takes the names from simpleperf's list, which has a line of `NAME,TYPE,CONFIG` for each.
    pub fn name_from_list(&mut self, list: &str) {
        let entries = Vec::from_iter(list.lines().filter_map(|line| line.split_once(',')));
        let name = |event: &Attributes| {
            let code = format!("{},{}", event.pmu, event.config);
            let entry = entries.iter().find(|entry| entry.1 == code);
            entry.map_or_else(|| event.name(), |entry| Name::from(entry.0).to_string())
        };
        self.names = self.attributes.iter().map(name).collect();
    }

    pub fn index_of(&self, id: u64) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    pub fn id_count(&self) -> usize {
        self.by_id.len()
    }

    /// The events as a profile holds them. No two have one name.
    pub fn describe(&self) -> Vec<Metric> {
        let name = |(index, attributes): (usize, &Attributes)| {
            self.names.get(index).cloned().unwrap_or_else(|| attributes.name())
        };
        let names: Vec<String> = self.attributes.iter().enumerate().map(name).collect();
        let describe = |((attributes, full), name): ((&Attributes, &String), String)| Metric {
            rate: attributes.rate,
            unit: attributes.unit(full),
            kernel: attributes.flags & flag::EXCLUDE_KERNEL == 0,
            user: attributes.flags & flag::EXCLUDE_USER == 0,
            has_stacks: attributes.has(field::CALLCHAIN | field::STACK_USER),
            ..plain_event(&name, &format!("{full}, recorded by perf"))
        };
        self.attributes
            .iter()
            .zip(&names)
            .zip(event_names::distinct(&names))
            .map(describe)
            .collect()
    }

    /// The index of a record's event, if it has a known one, and its time, or 0.
    #[inline]
    pub fn identify(&self, kind: u32, record: &[u8]) -> (Option<usize>, Timestamp) {
        use field::{ADDR, CPU, ID, IDENTIFIER, IP, STREAM_ID, TID, TIME};
        let Some(first) = self.attributes.first() else { return (None, Timestamp::ZERO) };
        let words = record.get(8..).unwrap_or_default().as_chunks::<8>().0;
        let is_sample = kind == kind::SAMPLE;
        // A sample starts with these fields. Other records end with them, in another order.
        let word = |event: &Attributes, field: u64, before: u64, after: u64| {
            let count = |fields: u64| (event.layout.fields & fields).count_ones() as usize;
            let index = match is_sample {
                true => count(before),
                false if event.flags & flag::SAMPLE_ID_ALL == 0 => return None,
                false => words.len().checked_sub(1 + count(after))?,
            };
            words.get(index).filter(|_| event.has(field)).map(|&word| u64::from_le_bytes(word))
        };
        // perf makes all events agree on the place of the id.
        let index = match self.attributes.len() {
            1 => Some(0),
            _ => word(first, IDENTIFIER, 0, 0)
                .or_else(|| word(first, ID, IP | TID | TIME | ADDR, STREAM_ID | CPU))
                .and_then(|id| self.index_of(id)),
        };
        let event = index.map_or(first, |index| &self.attributes[index]);
        let time = word(event, TIME, IDENTIFIER | IP | TID, ID | STREAM_ID | CPU | IDENTIFIER);
        (index, time.map(Timestamp).filter(|&time| time != Timestamp::NEVER).unwrap_or_default())
    }
}
