//! Decides how each event is sampled: how often, in which modes, and with what in each sample.

use std::time::Duration;

use operf_events::{Event, Kind, Member, Unavailable};
use operf_kernel::{Abilities, Refusal};
use operf_profile::{Metric, Rate, Unit};
use operf_record::Architecture;
use operf_sys::{Attributes, CommandLine, Sampling, abi};
use operf_wire::{COMMON_FIELDS, Layout, field};

use crate::node::NodeLaunch;
use crate::pace::NANOSECONDS;
use crate::{CaptureError, HeapPlan, LARGEST_STACK_COPY, Pace, Stacks, Unwind};

/// This much stack is enough to step out of a function that has no frame, or has yet to set it up.
const FRAME_POINTER_STACK_COPY: u32 = 256;
/// The rate by which rings are sized when the real one is unknown. It is that of the default cycles
/// event on a 3 GHz core.
const ASSUMED_SAMPLES_PER_SECOND: u64 = 30_000;
const ASSUMED_CYCLES_PER_SECOND: u64 = 3_000_000_000;

/// An event, and how often it is sampled.
#[derive(Clone, Debug)]
pub(crate) struct PlannedEvent {
    pub event: Event,
    pub rate: Rate,
    /// Whether it is the clock of a wall-clock profile, which also follows context switches.
    pub is_wall_clock: bool,
}

impl PlannedEvent {
    /// Whether a BPF program can walk the event's stacks. A tracepoint runs another kind of program,
    /// and for the whole machine. A precise event's registers make sense only together with the
    /// kernel's callchain and the copy of the stack.
    pub fn can_be_walked(&self) -> bool {
        self.event.kind != Kind::Tracepoint && self.event.encodings.iter().all(|it| it.precise == 0)
    }
}

/// How futex calls are followed, in a profile of locks.
#[derive(Clone, Debug)]
pub(crate) struct LockPlan {
    /// The index of `LOCK_WAIT` in the plan.
    pub event: usize,
    /// The tracepoints at a call's entry and exit, which serve where BPF does not.
    pub tracepoints: Result<[Event; 2], Unavailable>,
}

/// One kind of sample: that of a planned event, or that of the context switches beside a wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stream {
    /// The event's index in the plan.
    pub event: usize,
    pub is_of_switches: bool,
}

/// The events to sample, and how.
#[derive(Debug)]
pub struct Plan {
    pub(crate) events: Vec<PlannedEvent>,
    pub(crate) stacks: Option<Stacks>,
    /// How many bytes of stack each sample copies.
    pub(crate) stack_copy: u32,
    /// Why kernel mode was left out of events that did not insist on it.
    pub kernel_left_out: Option<Refusal>,
    /// What was added to the command, if that is Node.
    pub(crate) node: Option<NodeLaunch>,
    /// Set if allocations are sampled.
    pub heap: Option<HeapPlan>,
    pub(crate) locks: Option<LockPlan>,
    /// Whether each sample names its cgroup, and sideband records report new cgroups.
    pub(crate) tells_cgroups: bool,
}

impl Plan {
    /// Has a `command` that runs Node name its functions, if stacks are taken. Returns what was added.
    pub fn prepare_node(&mut self, command: &mut CommandLine) -> Option<String> {
        self.node = self.stacks.and_then(|_| NodeLaunch::prepare(command));
        self.node.as_ref().map(NodeLaunch::to_string)
    }

    /// Plans to sample `events`. Kernel mode is left out where it is refused and not insisted on.
    pub fn new(
        events: Vec<Event>,
        pace: &Pace,
        stacks: Option<Stacks>,
    ) -> Result<Self, CaptureError> {
        let abilities = Abilities::get();
        if let Some((hertz, limit)) = pace.frequency.zip(abilities.max_sample_rate)
            && hertz > limit
        {
            return Err(CaptureError::TooFrequent(hertz, limit));
        }
        let wants_kernel = events.iter().any(|event| event.kernel);
        let refusal = if wants_kernel { abilities.kernel_mode_refusal() } else { None };
        let plan_event = |mut event: Event| {
            // An event that insists on kernel mode is refused when it is opened.
            event.kernel &= refusal.is_none() || event.modes_given || event.happens_in_kernel;
            PlannedEvent {
                rate: pace.rate_of(&event, stacks.is_some(), abilities.max_sample_rate),
                event,
                is_wall_clock: false,
            }
        };
        let stack_copy = match stacks {
            Some(Stacks { copy_size: Some(size), .. }) => {
                size.next_multiple_of(8).min(LARGEST_STACK_COPY)
            }
            Some(Stacks { unwind: Unwind::FramePointers, .. }) => FRAME_POINTER_STACK_COPY,
            Some(_) => LARGEST_STACK_COPY,
            None => 0,
        };
        let events = events.into_iter().map(plan_event).collect();
        Ok(Self {
            events,
            stacks,
            stack_copy,
            kernel_left_out: refusal,
            node: None,
            heap: None,
            locks: None,
            tells_cgroups: false,
        })
    }

    /// Adds the event `WALL_CLOCK`, with `clock` to sample time on the CPU. The plan must have stacks.
    pub fn with_wall_clock(mut self, clock: Event, pace: &Pace) -> Result<Self, CaptureError> {
        if let Some(refusal) = Abilities::get().kernel_mode_refusal() {
            return Err(CaptureError::WallClockRefused(refusal));
        }
        let mut event = clock;
        event.name = "WALL_CLOCK".into();
        event.description = "Elapsed time on and off the CPUs; a sample is a microsecond".into();
        let rate = pace.rate_of(&event, true, Abilities::get().max_sample_rate);
        self.events.push(PlannedEvent { event, rate, is_wall_clock: true });
        Ok(self)
    }

    /// Whether records must be read soon after they are written, and not only when a ring fills.
    pub(crate) fn needs_prompt_reading(&self) -> bool {
        // Only a process that still runs can tell which memory its shared locks are in.
        let has_locks = self.locks.is_some();
        // The preloaded library gives up on a recorder that stays silent.
        let has_heap = self.heap.is_some();
        has_locks || has_heap
    }

    /// Whether the recording must fail if stacks cannot be walked in the kernel.
    pub(crate) fn insists_on_walk(&self) -> bool {
        self.stacks.is_some_and(|stacks| matches!(stacks.unwind, Unwind::InKernel | Unwind::Both))
    }

    /// Whether to try walking stacks in the kernel.
    pub(crate) fn prefers_walk(&self) -> bool {
        let is_auto = self.stacks == Some(Stacks { unwind: Unwind::Auto, copy_size: None });
        self.insists_on_walk() || is_auto && self.heap.is_none()
    }

    pub(crate) fn streams(&self) -> impl Iterator<Item = Stream> {
        self.events.iter().enumerate().flat_map(|(event, planned)| {
            let switches = planned.is_wall_clock.then_some(Stream { event, is_of_switches: true });
            [Stream { event, is_of_switches: false }].into_iter().chain(switches)
        })
    }

    /// The groups of events to open on one CPU.
    pub(crate) fn groups_on(&self, cpu: u32) -> Vec<Vec<Member<'_>>> {
        let events = self.events.iter().map(|planned| &planned.event);
        operf_events::groups_on(events.enumerate(), Some(cpu))
    }

    /// The event that samples context switches beside the wall clock's own.
    pub(crate) fn switches_of(&self, clock: &Member<'_>) -> Attributes {
        Attributes {
            config: abi::PERF_COUNT_SW_CONTEXT_SWITCHES.into(),
            sampling: Some(Sampling::Period(1)),
            context_switch: true,
            ..self.attributes(clock)
        }
    }

    /// Copies less stack if the rings are so small that they would hold only a few samples.
    pub(crate) fn fit_to_ring(&mut self, ring_size: usize) {
        const FEWEST_SAMPLES: usize = 16;
        if self.stacks.is_some_and(|stacks| stacks.copy_size.is_none()) {
            self.stack_copy = self.stack_copy.min((ring_size / FEWEST_SAMPLES) as u32);
        }
    }

    /// How many bytes of samples a busy CPU writes in a second.
    pub(crate) fn bytes_per_second(&self) -> u64 {
        const WITHOUT_STACK: u64 = 48;
        const CALLCHAIN_AND_REGISTERS: u64 = 512;
        let stack = self.stacks.map_or(0, |_| CALLCHAIN_AND_REGISTERS + u64::from(self.stack_copy));
        let size = WITHOUT_STACK + stack;
        self.samples_per_second().saturating_mul(size)
    }

    /// The time between the samples of a busy CPU.
    pub(crate) fn interval(&self) -> Duration {
        Duration::from_nanos(NANOSECONDS / self.samples_per_second().max(1))
    }

    fn samples_per_second(&self) -> u64 {
        let per_second = |planned: &PlannedEvent| match (planned.rate, planned.event.kind) {
            _ if planned.is_wall_clock => ASSUMED_SAMPLES_PER_SECOND,
            (Rate::Frequency(hertz), _) => hertz,
            (Rate::Period(period), Kind::Clock) => NANOSECONDS / period.max(1),
            (Rate::Period(period), Kind::Cycles) => ASSUMED_CYCLES_PER_SECOND / period.max(1),
            _ => ASSUMED_SAMPLES_PER_SECOND,
        };
        let has_probes = self.heap.as_ref().is_some_and(HeapPlan::needs_probes);
        let from_probes = if has_probes { ASSUMED_SAMPLES_PER_SECOND } else { 0 };
        self.events.iter().map(per_second).sum::<u64>() + from_probes
    }

    /// What a stream's samples hold, if their stacks are copied.
    pub(crate) fn layout(&self, stream: Stream) -> Layout {
        let mut layout = Layout { fields: COMMON_FIELDS, ..Layout::default() };
        match self.events[stream.event].rate {
            // A sample of a switch gives a stack, but stands for no time.
            _ if stream.is_of_switches => {}
            // Asking for the period as well would make a software event take a sample every time.
            Rate::Period(period) => layout.period = period,
            Rate::Frequency(_) => layout.fields |= field::PERIOD,
        }
        if self.tells_cgroups {
            layout.fields |= field::CGROUP;
        }
        if self.stacks.is_some() {
            layout.fields |= field::CALLCHAIN;
            if let Some(architecture) = Architecture::NATIVE {
                layout.fields |= field::REGS_USER | field::STACK_USER;
                layout.user_registers = architecture.sampled_registers();
            }
        }
        layout
    }

    /// The attributes with which a member of a group is opened.
    pub(crate) fn attributes(&self, member: &Member<'_>) -> Attributes {
        let Some(event) = member.index else { return member.attributes() };
        let planned = &self.events[event];
        let layout = self.layout(Stream { event, is_of_switches: false });
        let has_copy = layout.fields & field::STACK_USER != 0;
        Attributes {
            sampling: Some(match planned.rate {
                Rate::Period(period) => Sampling::Period(period),
                Rate::Frequency(hertz) => Sampling::Frequency(hertz),
            }),
            sample_type: layout.fields,
            sample_regs_user: layout.user_registers,
            sample_stack_user: if has_copy { self.stack_copy } else { 0 },
            // Only the callchain tells where the interrupt of a precise event came.
            exclude_callchain_user: has_copy
                && member.encoding.precise == 0
                && self.stacks.is_some_and(|stacks| stacks.unwind == Unwind::Tables),
            ..member.attributes()
        }
    }

    /// The event as the profile describes it.
    pub(crate) fn describe(
        &self,
        PlannedEvent { event, rate, is_wall_clock }: &PlannedEvent,
    ) -> Metric {
        let unit = match event.kind {
            Kind::Clock if *is_wall_clock => Unit::WallNanoseconds,
            Kind::Clock => Unit::CpuNanoseconds,
            _ => Unit::Count,
        };
        Metric {
            description: event.description.clone(),
            code: event.code,
            unit_mask: event.unit_mask,
            mask_description: event.mask_description.clone(),
            rate: match *rate {
                // A wall clock's samples differ in weight, so it has no period.
                Rate::Period(period) if *is_wall_clock => Rate::Frequency(NANOSECONDS / period),
                rate => rate,
            },
            kernel: event.kernel,
            user: event.user,
            has_stacks: self.stacks.is_some(),
            ..Metric::new(&event.name, unit)
        }
    }
}
