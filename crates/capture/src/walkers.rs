//! Has the kernel walk the stacks of a plan's events, and leads what it finds into the rings.
//!
//! A sampled event then only starts the program, which writes each sample through an output event of
//! its CPU. The kernel adds its own frames there, and the ids and time that all our records have.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use nix::errno::Errno;
use operf_kernel::Scope;
use operf_profile::{Id, MetricId, Rate};
use operf_record::{Feed, Role};
use operf_sys::{Attributes, PerfEvent, Sampling, abi};
use operf_walker::{LockHooks, Options, Output, Tables, Unavailable, WaitHooks, Walker};
use operf_wire::{COMMON_FIELDS, Layout, field};

use crate::plan::Stream;
use crate::rings::SampleRings;
use crate::{Plan, Unwind};

/// Why the stacks of a recording are copied, and not walked in the kernel.
#[derive(Debug, thiserror::Error)]
pub enum WhyCopied {
    /// The kernel or our rights do not allow it.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    /// The program cannot run on such an event, or would not see the right registers.
    #[error("{0} is a tracepoint or a precise event")]
    Event(String),
    /// A new thread may have got an event twice, and the program cannot tell the two apart.
    #[error("the target kept starting threads while we attached")]
    Overlap,
}

#[derive(Debug)]
struct Connected {
    walker: Walker,
    /// By CPU, in the order of [`Output::ALL`].
    outputs: BTreeMap<u32, Vec<PerfEvent>>,
}

/// The programs of a recording.
#[derive(Debug)]
pub struct Walkers {
    pub tables: Rc<Tables>,
    /// Set if there is a wall clock, and the kernel has the tracepoints for them.
    pub wait_hooks: Option<Rc<WaitHooks>>,
    /// Set if locks are followed.
    pub lock_hooks: Option<Rc<LockHooks>>,
    by_stream: BTreeMap<Stream, Connected>,
    /// What the outputs lost that have been replaced.
    lost_earlier: u64,
}

impl Walkers {
    /// Loads a program for each of the plan's streams that can have one.
    pub fn load(
        plan: &Plan,
        memory_limit: usize,
        rings: &SampleRings,
        feed: &mut Feed,
    ) -> Result<Self, WhyCopied> {
        let (streams, others): (Vec<_>, Vec<_>) =
            plan.streams().partition(|stream| plan.events[stream.event].can_be_walked());
        if let Some(other) = others.first().filter(|_| streams.is_empty() || plan.insists_on_walk())
        {
            return Err(WhyCopied::Event(plan.events[other.event].event.name.clone()));
        }
        let wall_clock = streams.iter().copied().find(|it| plan.events[it.event].is_wall_clock);
        let tables = Rc::new(Tables::create(Options {
            copy_size: plan.stack_copy,
            is_checking: plan.stacks.is_some_and(|stacks| stacks.unwind == Unwind::Both),
            wall_period_ns: wall_clock.map(|clock| plan.layout(clock).period),
            follows_locks: plan.locks.is_some(),
            follows_heap: false,
            memory_limit,
        })?);
        tables.arm_bell();
        let mut walkers = Self {
            tables,
            wait_hooks: None,
            lock_hooks: None,
            by_stream: BTreeMap::new(),
            lost_earlier: 0,
        };
        let unconnected = |walker| Connected { walker, outputs: BTreeMap::new() };
        if let Some(clock) = wall_clock
            && let Some((hooks, for_waits)) = WaitHooks::load(&walkers.tables)?
        {
            let both = [clock, Stream { is_of_switches: true, ..clock }];
            walkers.by_stream.extend(both.into_iter().zip(for_waits.map(unconnected)));
            walkers.wait_hooks = Some(Rc::new(hooks));
        }
        if let Some(&stream) = streams.iter().find(|it| plan.is_of_locks(it.event)) {
            let (hooks, walker) = LockHooks::load(&walkers.tables)?;
            walkers.by_stream.insert(stream, unconnected(walker));
            walkers.lock_hooks = Some(Rc::new(hooks));
        }
        for stream in streams {
            if let Entry::Vacant(entry) = walkers.by_stream.entry(stream) {
                entry.insert(unconnected(Walker::load(&walkers.tables)?));
            }
        }
        if plan.insists_on_walk() {
            walkers.wait_until_ready()?;
        }
        for cpu in rings.cpus() {
            walkers.connect(plan, cpu, rings, feed).map_err(|cause| match cause {
                Errno::EACCES => Unavailable::Forbidden,
                _ => cause.into(),
            })?;
        }
        Ok(walkers)
    }

    /// Waits until all the programs walk stacks, or says why one never will.
    pub fn wait_until_ready(&self) -> Result<(), Unavailable> {
        self.by_stream.values().try_for_each(|connected| connected.walker.wait_until_ready())
    }

    /// Opens the outputs of a CPU, or opens them anew: going offline ends them for good.
    pub fn connect(
        &mut self,
        plan: &Plan,
        cpu: u32,
        rings: &SampleRings,
        feed: &mut Feed,
    ) -> Result<(), Errno> {
        for (&stream, Connected { walker, outputs }) in &mut self.by_stream {
            let planned = &plan.events[stream.event];
            let has_own_periods =
                matches!(planned.rate, Rate::Frequency(_)) && !stream.is_of_switches;
            let shape = OutputShape {
                metric: MetricId::from_index(stream.event),
                copied: plan.layout(stream),
                copy_size: plan.stack_copy,
                includes_kernel: planned.event.kernel && !plan.is_of_locks(stream.event),
                has_own_periods,
            };
            let events = shape.open(walker, cpu, rings, feed)?;
            self.lost_earlier += outputs.insert(cpu, events).map_or(0, |old| lost_by(&old));
        }
        Ok(())
    }

    /// The program of a stream, if it has one.
    pub fn of(&self, stream: Stream) -> Option<&Walker> {
        self.by_stream.get(&stream).map(|connected| &connected.walker)
    }

    /// Takes from the attributes of a stream's event what its program, if any, does instead.
    pub fn lighten(&self, stream: Stream, attributes: Attributes) -> Attributes {
        if self.of(stream).is_none() {
            return attributes;
        }
        Attributes {
            // The kernel would gather a chain before it ran the program.
            sample_type: attributes.sample_type & (COMMON_FIELDS | field::PERIOD),
            sample_regs_user: 0,
            sample_stack_user: 0,
            context_switch: attributes.context_switch && self.wait_hooks.is_none(),
            ..attributes
        }
    }

    /// How many samples found no room.
    pub fn lost_samples(&self) -> u64 {
        let outputs = self.by_stream.values().flat_map(|connected| connected.outputs.values());
        self.lost_earlier + outputs.map(|events| lost_by(events)).sum::<u64>()
    }
}

/// What the outputs of one program write.
#[derive(Clone, Copy)]
pub struct OutputShape {
    pub metric: MetricId,
    /// What its samples would hold if their stacks were copied.
    pub copied: Layout,
    pub copy_size: u32,
    pub includes_kernel: bool,
    pub has_own_periods: bool,
}

impl OutputShape {
    /// Opens a program's outputs on one CPU, in the order of [`Output::ALL`].
    pub fn open(
        self,
        walker: &Walker,
        cpu: u32,
        rings: &SampleRings,
        feed: &mut Feed,
    ) -> Result<Vec<PerfEvent>, Errno> {
        let Self { metric, copied, copy_size, includes_kernel, has_own_periods } = self;
        let (sideband_ring, sample_ring) = rings.of(cpu).ok_or(Errno::ENODEV)?;
        let open = |output| {
            let layout = output_layout(output, copied);
            let attributes = output_attributes(layout, copy_size, includes_kernel);
            let event = Scope::WHOLE_CPUS.open(&attributes, Some(cpu))?;
            // Only the ring of sideband records wakes us at once.
            event.redirect_to(if output == Output::ToWake {
                sideband_ring
            } else {
                sample_ring
            })?;
            feed.add_event_as(Role::Output { has_own_periods }, event.id()?, metric, layout);
            walker.connect(cpu, output, &event)?;
            Ok(event)
        };
        Output::ALL.into_iter().map(open).collect()
    }
}

pub fn lost_by(outputs: &[PerfEvent]) -> u64 {
    let with_samples = Output::ALL.iter().zip(outputs).filter(|(it, _)| **it != Output::ToWake);
    with_samples.filter_map(|(_, event)| event.count().ok()).map(|count| count.lost).sum()
}

/// What the samples of an output hold, for a stream whose copied samples would have `copied`.
fn output_layout(output: Output, copied: Layout) -> Layout {
    let more = match output {
        Output::ToWake | Output::WithoutStack => 0,
        Output::WithoutRegisters => field::CALLCHAIN,
        Output::WithRegisters => field::CALLCHAIN | field::REGS_USER,
        Output::WithCopy => field::CALLCHAIN | field::REGS_USER | field::STACK_USER,
    };
    Layout { fields: COMMON_FIELDS | field::RAW | copied.fields & field::CGROUP | more, ..copied }
}

fn output_attributes(layout: Layout, copy_size: u32, includes_kernel: bool) -> Attributes {
    let has_registers = layout.fields & field::REGS_USER != 0;
    Attributes {
        pmu_type: abi::PERF_TYPE_SOFTWARE,
        config: abi::PERF_COUNT_SW_BPF_OUTPUT.into(),
        sampling: Some(Sampling::Period(1)),
        sample_type: layout.fields,
        sample_regs_user: if has_registers { layout.user_registers } else { 0 },
        sample_stack_user: if layout.fields & field::STACK_USER != 0 { copy_size } else { 0 },
        exclude_kernel: !includes_kernel,
        exclude_user_chain: !has_registers,
        ..Attributes::default()
    }
}
