//! Decides how each event is sampled: how often, in which modes, and with what in each sample.

use std::time::Duration;

use operf_events::{Event, Kind, Member};
use operf_kernel::{Abilities, Refusal};
use operf_profile::{Metric, Rate, Unit};
use operf_record::Architecture;
use operf_sys::{Attributes, Sampling, abi};
use operf_wire::{COMMON_FIELDS, Layout, field};

use operf_sys::CommandLine;

use crate::locks::LockPlan;
use crate::node::NodeLaunch;
use crate::pace::NANOSECONDS;
use crate::{CaptureError, HeapPlan, Pace};

/// A record's size is 16 bits, and the copy is a multiple of eight.
pub const LARGEST_STACK_COPY: u32 = 65_528;
/// Enough to step out of a function that has no frame, or has not yet set it up.
const FRAME_POINTER_STACK_COPY: u32 = 256;
/// What we size rings by when we cannot know: the default cycles event on a 3 GHz core.
const ASSUMED_SAMPLES_PER_SECOND: u64 = 30_000;

/// How to find callers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unwind {
    /// As [`Self::InKernel`] where that works and no size of copy is given, or else as [`Self::Copy`].
    #[default]
    Auto,
    /// A walk in the kernel, which copies the stack only where it knows no step.
    InKernel,
    /// Unwind tables on a large copy of the stack, then frame pointers beyond it.
    Copy,
    /// Both of those for each sample, to compare them.
    Both,
    /// Frame pointers, with a small copy for the innermost frames.
    FramePointers,
    /// Unwind tables on a large copy, and nothing beyond it.
    Tables,
}

/// The wish for call stacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stacks {
    /// How to find callers.
    pub unwind: Unwind,
    /// How many bytes of stack to copy, if the user chose.
    pub copy_size: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Planned {
    pub event: Event,
    pub rate: Rate,
    /// Whether it is the clock of a wall-clock profile, which also follows context switches.
    pub is_wall_clock: bool,
}

impl Planned {
    /// A tracepoint runs another kind of program, and for the whole machine. The registers of a precise
    /// event take the chain and the copy to make sense of.
    pub fn can_be_walked(&self) -> bool {
        self.event.kind != Kind::Tracepoint && self.event.encodings.iter().all(|it| it.precise == 0)
    }
}

/// One kind of samples: those of a planned event, or those of the switches beside a wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stream {
    /// The event's place in the plan.
    pub event: usize,
    pub is_of_switches: bool,
}

/// The events to sample, and how.
#[derive(Debug)]
pub struct Plan {
    pub(crate) events: Vec<Planned>,
    pub(crate) stacks: Option<Stacks>,
    pub(crate) stack_copy: u32,
    /// Why kernel mode was left out of events that did not insist on it.
    pub kernel_left_out: Option<Refusal>,
    /// What was added to the command, if that is Node.
    pub(crate) node: Option<NodeLaunch>,
    /// Set if allocations are sampled.
    pub heap: Option<HeapPlan>,
    pub(crate) locks: Option<LockPlan>,
    /// Whether samples tell their cgroups, and sideband records those that are made.
    pub(crate) tells_cgroups: bool,
}

impl Plan {
    /// If there are to be stacks and `command` runs Node, has it name its functions, and says how.
    pub fn prepare_node(&mut self, command: &mut CommandLine) -> Option<String> {
        self.node = self.stacks.and_then(|_| NodeLaunch::prepare(command));
        self.node.as_ref().map(NodeLaunch::to_string)
    }

    /// Plans `events`.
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
        let refusal =
            events.iter().find(|it| it.kernel).and_then(|_| abilities.kernel_mode_refusal());
        let plan_event = |mut event: Event| {
            // An event that insists on kernel mode is refused when it is opened.
            event.kernel &= refusal.is_none() || event.modes_given || event.happens_in_kernel;
            Planned {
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

    /// Adds the event `WALL_CLOCK`, whose running time `clock` samples. The plan must have stacks.
    pub fn with_wall_clock(mut self, clock: Event, pace: &Pace) -> Result<Self, CaptureError> {
        if let Some(refusal) = Abilities::get().kernel_mode_refusal() {
            return Err(CaptureError::WallClockRefused(refusal));
        }
        let mut event = clock;
        event.name = "WALL_CLOCK".into();
        event.description = "Elapsed time on and off the CPUs; a sample is a microsecond".into();
        let rate = pace.rate_of(&event, true, Abilities::get().max_sample_rate);
        self.events.push(Planned { event, rate, is_wall_clock: true });
        Ok(self)
    }

    pub(crate) fn insists_on_walk(&self) -> bool {
        self.stacks.is_some_and(|stacks| matches!(stacks.unwind, Unwind::InKernel | Unwind::Both))
    }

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
        const FLAT: u64 = 48;
        const CHAIN_AND_REGISTERS: u64 = 512;
        let size =
            FLAT + self.stacks.map_or(0, |_| CHAIN_AND_REGISTERS + u64::from(self.stack_copy));
        self.samples_per_second().saturating_mul(size)
    }

    /// The time between the samples of a busy CPU.
    pub(crate) fn interval(&self) -> Duration {
        Duration::from_nanos(NANOSECONDS / self.samples_per_second().max(1))
    }

    fn samples_per_second(&self) -> u64 {
        let per_second = |planned: &Planned| match (planned.rate, planned.event.kind) {
            _ if planned.is_wall_clock => ASSUMED_SAMPLES_PER_SECOND,
            (Rate::Frequency(hertz), _) => hertz,
            (Rate::Period(period), Kind::Clock) => NANOSECONDS / period.max(1),
            (Rate::Period(period), Kind::Cycles) => 3 * NANOSECONDS / period.max(1),
            _ => ASSUMED_SAMPLES_PER_SECOND,
        };
        let has_probes = self.heap.as_ref().is_some_and(HeapPlan::needs_probes);
        self.events
            .iter()
            .map(per_second)
            .chain(has_probes.then_some(ASSUMED_SAMPLES_PER_SECOND))
            .sum()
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

    /// How a member of a group is sampled.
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
            // Only the chain tells where the interrupt of a precise event came.
            exclude_user_chain: has_copy
                && member.encoding.precise == 0
                && self.stacks.is_some_and(|stacks| stacks.unwind == Unwind::Tables),
            ..member.attributes()
        }
    }

    /// The event as the profile describes it.
    pub(crate) fn describe(&self, Planned { event, rate, is_wall_clock }: &Planned) -> Metric {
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
                // Its samples differ in weight.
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
