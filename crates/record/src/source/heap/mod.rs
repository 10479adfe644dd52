//! The heap: what is live, what was live at the peak, and all that was allocated.
//!
//! An allocation comes in two parts. A sample *announces* it, with its stack, and with its size as
//! the period. A [`HeapEvent`] then gives its address, and another its release. A block was sampled
//! with the probability size / interval, so it stands for the inverse of that many.

mod live_blocks;
mod messages;
mod unseen;

use operf_profile::{
    Address, HeapMetric, HeapNote, Marker, Metric, MetricId, Pid, Rate, Slices, Tally, Tid,
    Timestamp, Unit,
};
use operf_wire::heap::HeapEvent;
use operf_wire::{Sample, Sideband};
use rustc_hash::FxHashMap;

use super::{News, Source};
use crate::code::Code;
use crate::observed::{Group, Labels};
use crate::{CodeId, Context, Origin, Stack};
use live_blocks::{LiveBlocks, ProgramEnd};
pub use messages::pass_on;
use unseen::UnseenHeaps;

/// The source of the three metrics of the heap.
pub struct Heap {
    live: MetricId,
    peak: MetricId,
    allocated: MetricId,
    interval: u64,
    /// The size and the stack of each allocation that has yet to get its address.
    announced: FxHashMap<Tid, (u64, Stack)>,
    blocks: LiveBlocks,
    /// The latest slice in which something happened, if time is separated.
    slice: Option<Slices>,
    /// The labels of any sample, under which to state that a level is empty.
    some_labels: Option<Labels>,
    unseen: UnseenHeaps,
    /// The bytes in blocks that we could not follow to their release, for want of room.
    unfollowed: u64,
    random: fastrand::Rng,
}

impl Heap {
    /// The metrics, in the order in which [`Self::new`] takes their ids.
    pub fn metrics(interval: u64) -> [Metric; 3] {
        let sampling = match interval {
            1 => "every allocation".to_owned(),
            _ => format!("sampled about every {interval} bytes"),
        };
        let metric = |metric: HeapMetric, what: &str, is_level| Metric {
            description: format!("{what}; {sampling}"),
            rate: Rate::Frequency(0),
            granularity: interval,
            is_level,
            kernel: false,
            ..Metric::new(metric.name(), Unit::Bytes)
        };
        [
            metric(HeapMetric::Live, "Bytes that have not been freed", true),
            metric(HeapMetric::Peak, "Bytes that were live when the heap was largest", true),
            metric(HeapMetric::Allocated, "Bytes that were allocated", false),
        ]
    }

    /// A source that has seen nothing yet. `has_probes` says that uprobes take the place of the
    /// preloaded library.
    pub fn new([live, peak, allocated]: [MetricId; 3], interval: u64, has_probes: bool) -> Self {
        Self {
            live,
            peak,
            allocated,
            interval,
            announced: FxHashMap::default(),
            blocks: LiveBlocks::default(),
            slice: None,
            some_labels: None,
            unseen: UnseenHeaps::new(has_probes),
            unfollowed: 0,
            random: fastrand::Rng::with_seed(interval),
        }
    }

    /// The allocations and the bytes that a sampled block stands for. Its count is rounded at random,
    /// so that sums have no bias.
    fn tally_of(&mut self, size: u64) -> Tally {
        let chance = size.clamp(1, self.interval);
        let count = (self.interval + self.random.u64(..chance)) / chance;
        Tally { count, weight: if size == 0 { 0 } else { size.max(self.interval) } }
    }

    /// Counts the allocation that a thread has announced. Its address is `None` if we cannot follow it.
    fn allocate(
        &mut self,
        context: &mut Context,
        origin: Origin,
        time: Timestamp,
        address: Option<Address>,
    ) {
        let Some((size, stack)) = self.announced.remove(&origin.tid) else { return };
        if address == Some(Address(0)) {
            // The allocation failed.
            return;
        }
        let tally = self.tally_of(size);
        context.observe(self.allocated, origin, time, &stack, tally);
        let labels = context.lasting_labels(origin);
        self.some_labels = Some(labels);
        if let Some(address) = address
            && self.blocks.footprint() < context.settings.heap_budget()
        {
            self.blocks.allocate(origin.pid, address, labels, &stack.frames, tally);
        } else {
            self.unfollowed = self.unfollowed.saturating_add(tally.weight);
        }
    }

    /// States the live heap of a slice that has ended before `time`, and any new peak.
    fn advance_to(&mut self, context: &mut Context, time: Timestamp) {
        let slice = context.settings.slice_at(time).max(self.slice);
        if self.slice.is_some() && slice != self.slice {
            self.state(context, self.live);
            if self.blocks.take_new_peak() {
                self.state(context, self.peak);
            }
        }
        self.slice = slice;
    }

    /// Observes the whole of one of the two levels.
    fn state(&self, context: &mut Context, metric: MetricId) {
        let group = |labels| Group { metric, labels, slices: self.slice };
        let mut is_empty = true;
        for site in self.blocks.sites() {
            let tally = if metric == self.live { site.live } else { site.at_peak };
            if tally.count > 0 {
                context.count(group(site.labels), site.frames, tally);
                is_empty = false;
            }
        }
        if let Some(labels) = self.some_labels.filter(|_| is_empty) {
            let nothing = [context.marker(Marker::Unsampled)];
            context.count(group(labels), &nothing, Tally::default());
        }
    }

    fn relabel(&mut self, context: &mut Context, pid: Pid) {
        let origin = Origin { pid, tid: pid.main_thread(), cpu: 0 };
        if context.processes.knows(pid) {
            self.blocks.relabel(pid, || context.lasting_labels(origin));
        }
    }

    /// A new process's program and command line become known a moment after its first samples.
    fn relabel_all(&mut self, context: &mut Context) {
        for pid in self.blocks.running_processes() {
            self.relabel(context, pid);
        }
    }

    /// Ends a program's heap at an exec or at the exit of its last thread.
    fn follow(&mut self, context: &mut Context, time: Timestamp, sideband: &Sideband<'_>) {
        let (pid, how) = match *sideband {
            Sideband::Named { pid, is_exec: true, .. } => (pid, ProgramEnd::Exec),
            Sideband::Exited { pid, tid } => {
                self.announced.remove(&tid);
                if !context.processes.is_last_thread(pid, tid) {
                    return;
                }
                (pid, ProgramEnd::Exit)
            }
            Sideband::Forked { pid, parent_pid, .. } if pid != parent_pid => {
                self.unseen.see_child();
                // We may have missed the end of an earlier process with this id.
                self.blocks.end(pid, ProgramEnd::Exit);
                return;
            }
            _ => return,
        };
        self.advance_to(context, time);
        self.relabel(context, pid);
        self.blocks.end(pid, how);
        self.unseen.end(context, pid);
        if how == ProgramEnd::Exec {
            self.unseen.begin(pid);
        }
    }
}

/// How many of the outermost frames are the program's, and lead to its call of the allocator. A
/// uprobe's stack goes on into the allocator's function, and any other into our preloaded library.
fn callers_length(context: &Context, frames: &[CodeId], is_probed: bool) -> usize {
    let code = &context.processes.code;
    let image_of = |frame: &CodeId| code.table.rows[*frame].image();
    let is_operator_new = |frame: &CodeId| {
        let Code::InImage(image, offset) = code.table.rows[*frame] else { return false };
        let symbol = code.images.file(image).and_then(|file| file.symbols().lookup(offset));
        symbol.is_some_and(|it| matches!(it.name.as_bytes(), [b'_', b'Z', b'n', b'w' | b'a', ..]))
    };
    let Some((innermost, callers)) = frames.split_last() else { return 0 };
    match image_of(innermost).filter(|_| !is_probed) {
        Some(hooks) => callers.iter().take_while(|it| image_of(it) != Some(hooks)).count(),
        None => callers.len() - callers.iter().rev().take_while(|it| is_operator_new(it)).count(),
    }
}

impl Source for Heap {
    fn take_sample(&mut self, context: &mut Context, sample: &Sample<'_>) {
        let mut stack = Stack::default();
        context.take_sample(sample, true, &mut stack);
        let length = callers_length(context, &stack.frames, sample.walked.is_some());
        stack.frames.truncate(length.max(1));
        self.announced.insert(sample.tid, (sample.period, stack));
    }

    fn hear(&mut self, context: &mut Context, news: &News<'_>) {
        match *news {
            News::Heap { time, origin, event } => {
                self.advance_to(context, time);
                match event {
                    HeapEvent::Hello => self.unseen.see(origin.pid),
                    HeapEvent::Allocated(address) => {
                        self.allocate(context, origin, time, Some(address))
                    }
                    HeapEvent::Unfollowed => self.allocate(context, origin, time, None),
                    HeapEvent::Freed(address) => self.blocks.free(origin.pid, address),
                }
            }
            News::Sideband { time, sideband } => self.follow(context, time, sideband),
            News::Attached { pid, .. } => self.unseen.see(pid),
            _ => {}
        }
    }

    fn state_levels(&mut self, context: &mut Context, now: Timestamp) {
        // A reader tells states apart by the ends of their windows, and would add this to the last.
        if context.settings.run_time(now) <= context.window.start {
            return;
        }
        self.advance_to(context, now);
        self.relabel_all(context);
        self.state(context, self.live);
        self.state(context, self.peak);
        self.blocks.tidy();
    }

    fn finish(&mut self, context: &mut Context, _now: Timestamp) {
        self.relabel_all(context);
        self.unseen.finish(context);
        if self.unfollowed > 0 {
            context.note(HeapNote::BlocksUnfollowed { bytes: self.unfollowed });
        }
    }

    fn visit_held_code(&self, visit: &mut dyn FnMut(CodeId)) {
        let announced = self.announced.values().flat_map(|(_, stack)| &stack.frames);
        let held = self.blocks.sites().flat_map(|site| site.frames);
        announced.chain(held).copied().for_each(visit);
    }
}
