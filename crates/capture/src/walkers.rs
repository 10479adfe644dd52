//! Loads the BPF programs that walk the stacks of a plan's events in the kernel.
//!
//! A sampling event then only triggers its program, which writes the sample through [`Outputs`].

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use nix::errno::Errno;
use operf_profile::{Id, MetricId, Rate};
use operf_record::Feed;
use operf_sys::Attributes;
use operf_walker::{LockHooks, Options, Tables, Unavailable, WaitHooks, Walker};
use operf_wire::{COMMON_FIELDS, field};

use crate::outputs::{OutputSpec, Outputs};
use crate::plan::Stream;
use crate::rings::SampleRings;
use crate::{Plan, Unwind, WhyCopied};

/// The program of one stream, and the events that it writes through.
#[derive(Debug)]
struct StreamWalker {
    walker: Walker,
    outputs: Outputs,
}

/// The BPF programs of a recording, and the tables that they share.
#[derive(Debug)]
pub struct Walkers {
    pub tables: Rc<Tables>,
    /// Set if there is a wall clock, and the kernel has the scheduler tracepoints for the hooks.
    pub wait_hooks: Option<Rc<WaitHooks>>,
    /// Set if locks are followed.
    pub lock_hooks: Option<Rc<LockHooks>>,
    by_stream: BTreeMap<Stream, StreamWalker>,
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
        if let Some(other) = others.first()
            && (streams.is_empty() || plan.insists_on_walk())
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
        let mut walkers =
            Self { tables, wait_hooks: None, lock_hooks: None, by_stream: BTreeMap::new() };
        let unconnected = |walker| StreamWalker { walker, outputs: Outputs::default() };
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
        self.by_stream.values().try_for_each(|it| it.walker.wait_until_ready())
    }

    /// Opens the outputs of a CPU, or opens them anew: going offline ends them for good.
    pub fn connect(
        &mut self,
        plan: &Plan,
        cpu: u32,
        rings: &SampleRings,
        feed: &mut Feed,
    ) -> Result<(), Errno> {
        for (&stream, StreamWalker { walker, outputs }) in &mut self.by_stream {
            let planned = &plan.events[stream.event];
            let has_own_periods =
                matches!(planned.rate, Rate::Frequency(_)) && !stream.is_of_switches;
            let spec = OutputSpec {
                metric: MetricId::from_index(stream.event),
                copied: plan.layout(stream),
                copy_size: plan.stack_copy,
                includes_kernel: planned.event.kernel && !plan.is_of_locks(stream.event),
                has_own_periods,
            };
            outputs.open(spec, walker, cpu, rings, feed)?;
        }
        Ok(())
    }

    /// The program of a stream, if it has one.
    pub fn of(&self, stream: Stream) -> Option<&Walker> {
        self.by_stream.get(&stream).map(|it| &it.walker)
    }

    /// Strips from a stream's attributes the work that its program, if it has one, does instead.
    pub fn strip_attributes(&self, stream: Stream, attributes: Attributes) -> Attributes {
        if self.of(stream).is_none() {
            return attributes;
        }
        Attributes {
            // The kernel would gather a callchain before it ran the program.
            sample_type: attributes.sample_type & (COMMON_FIELDS | field::PERIOD),
            sample_regs_user: 0,
            sample_stack_user: 0,
            context_switch: attributes.context_switch && self.wait_hooks.is_none(),
            ..attributes
        }
    }

    /// How many samples found no room in the rings.
    pub fn lost_samples(&self) -> u64 {
        self.by_stream.values().map(|it| it.outputs.lost()).sum()
    }
}
