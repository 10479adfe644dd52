//! The events of a recording, and where its records keep their ids and times.

use operf_profile::{Metric, Name, Rate, Timestamp, Unit};
use operf_wire::{Layout, field, kind};
use rustc_hash::FxHashMap;

use super::event_names;
use super::records::HEADER_SIZE;
use crate::assembly::plain_event;
use crate::fields::Fields;

const TYPE_HARDWARE: u32 = 0;
const TYPE_SOFTWARE: u32 = 1;
const TYPE_TRACEPOINT: u32 = 2;
const TYPE_BREAKPOINT: u32 = 5;
const SOFTWARE_CPU_CLOCK: u64 = 0;
const SOFTWARE_TASK_CLOCK: u64 = 1;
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

/// The offsets of some fields of `perf_event_attr`.
mod attr_offset {
    pub const BRANCH_SAMPLE_TYPE: usize = 72;
    pub const SAMPLE_REGS_USER: usize = 80;
    pub const CLOCK_ID: usize = 92;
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
    /// Decodes a `perf_event_attr` of any version. The fields that an older one lacks are zero.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let pmu = fields.u32()?;
        let _size = fields.u32()?;
        let config = fields.u64()?;
        let period = fields.u64()?;
        let sample_type = fields.u64()?;
        let read_format = fields.u64()?;
        let flags = fields.u64()?;
        let clock = Fields(bytes).at(attr_offset::CLOCK_ID).u32().unwrap_or(0);
        let word_at = |offset| Fields(bytes).at(offset).u64().unwrap_or(0);
        let is_frequency = flags & flag::FREQUENCY != 0;
        let layout = Layout {
            fields: sample_type,
            user_registers: word_at(attr_offset::SAMPLE_REGS_USER),
            read_format,
            branch_type: word_at(attr_offset::BRANCH_SAMPLE_TYPE),
            period: if is_frequency { 1 } else { period },
            // perf sets `precise_ip` on events of these types too, which ignore it.
            is_precise: flags & flag::PRECISE_IP != 0
                && ![TYPE_SOFTWARE, TYPE_TRACEPOINT, TYPE_BREAKPOINT].contains(&pmu),
        };
        // The members of a group have no period of their own, so their weights vary too.
        let rate = if is_frequency || period == 0 {
            Rate::Frequency(period)
        } else {
            Rate::Period(period)
        };
        Some(Self { pmu, config, rate, flags, clock, layout })
    }

    /// Whether its samples have this field of `sample_type`, or any of several.
    pub fn has(&self, field: u64) -> bool {
        self.layout.fields & field != 0
    }

    pub fn has_kernel_chains(&self) -> bool {
        self.has(field::CALLCHAIN) && self.flags & flag::EXCLUDE_KERNEL_CHAIN == 0
    }

    pub fn has_monotonic_clock(&self) -> bool {
        self.flags & flag::USE_CLOCK_ID != 0 && self.clock == CLOCK_MONOTONIC
    }

    /// Whether its times are on the scheduler's clock, the only one that the kernel relates to the
    /// cycle counter.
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

    /// Whether its stacks are in the CPU's last branch records (LBR), which we do not read.
    pub fn has_lbr_stacks(&self) -> bool {
        self.has(field::BRANCH_STACK) && self.layout.branch_type & BRANCH_CALL_STACK != 0
    }

    /// A name made from the event's type and code, for a file that has lost the names.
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
            (TYPE_SOFTWARE, SOFTWARE_CPU_CLOCK | SOFTWARE_TASK_CLOCK) => Unit::CpuNanoseconds,
            _ if self.has(field::PERIOD) => event_names::unit_of_period(name),
            _ => Unit::Count,
        }
    }
}

/// All the events of a recording. Other code knows an event by its index here.
#[derive(Default)]
pub struct Events {
    pub attributes: Vec<Attributes>,
    /// The events' names, in the order of `attributes`, if the file has them.
    pub names: Vec<String>,
    /// The index of the event behind each id. An event has an id for each CPU or thread.
    by_id: FxHashMap<u64, usize>,
}

impl Events {
    pub fn add(&mut self, attributes: Attributes, ids: Fields<'_>) {
        self.by_id.extend(ids.words().map(|id| (id, self.attributes.len())));
        self.attributes.push(attributes);
    }

    /// Takes simpleperf's record of ids that came later, as when a thread or a CPU was added. It
    /// has a count, and then pairs of an event's index and an id.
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
            match entries.iter().find(|&&(_, listed_code)| listed_code == code) {
                Some(&(name, _)) => Name::from(name).to_string(),
                None => event.name(),
            }
        };
        self.names = self.attributes.iter().map(name).collect();
    }

    pub fn index_of(&self, id: u64) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    pub fn id_count(&self) -> usize {
        self.by_id.len()
    }

    /// The events as the metrics of a profile. No two have the same name.
    pub fn describe(&self) -> Vec<Metric> {
        let full_name = |(index, attributes): (usize, &Attributes)| {
            self.names.get(index).cloned().unwrap_or_else(|| attributes.name())
        };
        let full_names: Vec<String> = self.attributes.iter().enumerate().map(full_name).collect();
        let shown_names = event_names::distinct(&full_names);
        let mut metrics = Vec::new();
        for (index, attributes) in self.attributes.iter().enumerate() {
            let full_name = &full_names[index];
            metrics.push(Metric {
                rate: attributes.rate,
                unit: attributes.unit(full_name),
                kernel: attributes.flags & flag::EXCLUDE_KERNEL == 0,
                user: attributes.flags & flag::EXCLUDE_USER == 0,
                has_stacks: attributes.has(field::CALLCHAIN | field::STACK_USER),
                ..plain_event(&shown_names[index], &format!("{full_name}, recorded by perf"))
            });
        }
        metrics
    }

    /// Finds the index of a record's event, if it is a known one, and the record's time, or else 0.
    #[inline]
    pub fn identify(&self, kind: u32, record: &[u8]) -> (Option<usize>, Timestamp) {
        use field::{ADDR, CPU, ID, IDENTIFIER, IP, STREAM_ID, TID, TIME};
        let Some(first) = self.attributes.first() else { return (None, Timestamp::ZERO) };
        let words = record.get(HEADER_SIZE..).unwrap_or_default().as_chunks::<8>().0;
        let is_sample = kind == kind::SAMPLE;
        // Reads one field. A sample has it near its start, after those of the fields `before` that
        // the event has. A sideband record has it in the `sample_id` at its end, followed by
        // `after`.
        let word = |event: &Attributes, field: u64, before: u64, after: u64| {
            let count = |fields: u64| (event.layout.fields & fields).count_ones() as usize;
            let index = match is_sample {
                true => count(before),
                false if event.flags & flag::SAMPLE_ID_ALL == 0 => return None,
                false => words.len().checked_sub(1 + count(after))?,
            };
            words.get(index).filter(|_| event.has(field)).map(|&word| u64::from_le_bytes(word))
        };
        // perf makes all events agree on the position of the id, so the first one's layout will do.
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
