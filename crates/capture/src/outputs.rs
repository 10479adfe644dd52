//! The `PERF_COUNT_SW_BPF_OUTPUT` events through which a BPF program writes samples to our rings.
//!
//! An event's `sample_type` is fixed, so a program has one event on each CPU for each layout that it
//! may need. The kernel adds its own frames there, and the ids and time that all our records have.

use std::collections::BTreeMap;

use nix::errno::Errno;
use operf_kernel::Scope;
use operf_profile::MetricId;
use operf_record::{Feed, Role};
use operf_sys::{Attributes, PerfEvent, Sampling, abi};
use operf_walker::{Output, Walker};
use operf_wire::{COMMON_FIELDS, Layout, field};

use crate::rings::SampleRings;

/// What the outputs of one program write.
#[derive(Clone, Copy, Debug)]
pub struct OutputSpec {
    pub metric: MetricId,
    /// What the samples would hold if their stacks were copied.
    pub copied: Layout,
    pub copy_size: u32,
    pub includes_kernel: bool,
    pub has_own_periods: bool,
}

/// The output events of one program.
#[derive(Debug, Default)]
pub struct Outputs {
    /// Each CPU's events are in the order of [`Output::ALL`].
    by_cpu: BTreeMap<u32, Vec<PerfEvent>>,
    /// The samples lost by events that have since been replaced.
    lost_earlier: u64,
}

impl Outputs {
    /// Opens the outputs of one CPU, in place of any that it had.
    pub fn open(
        &mut self,
        spec: OutputSpec,
        walker: &Walker,
        cpu: u32,
        rings: &SampleRings,
        feed: &mut Feed,
    ) -> Result<(), Errno> {
        let (sideband_ring, sample_ring) = rings.of(cpu).ok_or(Errno::ENODEV)?;
        let role = Role::Output { has_own_periods: spec.has_own_periods };
        let mut events = Vec::new();
        for output in Output::ALL {
            let layout = spec.layout(output);
            let event = Scope::WHOLE_CPUS.open(&spec.attributes(layout), Some(cpu))?;
            // Only the sideband ring wakes us at once.
            let ring = if output == Output::ToWake { sideband_ring } else { sample_ring };
            event.set_output(ring)?;
            feed.add_event_as(role, event.id()?, spec.metric, layout);
            walker.connect(cpu, output, &event)?;
            events.push(event);
        }
        if let Some(replaced) = self.by_cpu.insert(cpu, events) {
            self.lost_earlier += lost_by(&replaced);
        }
        Ok(())
    }

    /// How many samples found no room in the rings.
    pub fn lost(&self) -> u64 {
        self.lost_earlier + self.by_cpu.values().map(|events| lost_by(events)).sum::<u64>()
    }
}

fn lost_by(events: &[PerfEvent]) -> u64 {
    let with_samples = Output::ALL.iter().zip(events).filter(|(it, _)| **it != Output::ToWake);
    with_samples.filter_map(|(_, event)| event.count().ok()).map(|count| count.lost).sum()
}

impl OutputSpec {
    /// What the samples of one output hold.
    fn layout(&self, output: Output) -> Layout {
        let stack = match output {
            Output::ToWake | Output::WithoutStack => 0,
            Output::WithoutRegisters => field::CALLCHAIN,
            Output::WithRegisters => field::CALLCHAIN | field::REGS_USER,
            Output::WithCopy => field::CALLCHAIN | field::REGS_USER | field::STACK_USER,
        };
        let cgroup = self.copied.fields & field::CGROUP;
        Layout { fields: COMMON_FIELDS | field::RAW | cgroup | stack, ..self.copied }
    }

    fn attributes(&self, layout: Layout) -> Attributes {
        let has_registers = layout.fields & field::REGS_USER != 0;
        let has_copy = layout.fields & field::STACK_USER != 0;
        Attributes {
            pmu_type: abi::PERF_TYPE_SOFTWARE,
            config: abi::PERF_COUNT_SW_BPF_OUTPUT.into(),
            sampling: Some(Sampling::Period(1)),
            sample_type: layout.fields,
            sample_regs_user: if has_registers { layout.user_registers } else { 0 },
            sample_stack_user: if has_copy { self.copy_size } else { 0 },
            exclude_kernel: !self.includes_kernel,
            exclude_callchain_user: !has_registers,
            ..Attributes::default()
        }
    }
}
