//! Sets up the sampling of allocations.
//!
//! A command preloads our library, which interposes on `malloc` and reports through shared memory.
//! Uprobes do the job where the library cannot: in a process that is already running, and for an
//! allocator that is linked into the program.

mod allocators;
mod probes;

use std::collections::BTreeSet;

use nix::errno::Errno;
use operf_heap::{Channel, Request};
use operf_kernel::Target;
use operf_profile::Pid;
use operf_record::{Feed, Heap, Recorder, SnapshotMapping};
use operf_sys::CommandLine;

use crate::CaptureError;
use crate::host::mappings;
use crate::rings::SampleRings;
use allocators::{Allocator, ElfFile};
use probes::Probes;

/// How a heap is recorded.
#[derive(Debug)]
pub struct HeapPlan {
    /// The mean number of bytes between samples.
    interval: u32,
    /// Set if a command has been made to preload our library.
    channel: Option<Channel>,
    /// The allocator in the command's program, if it has one of its own.
    linked_in: Option<Allocator>,
    probes: Option<Probes>,
}

/// The allocators that a running process has mapped.
fn allocators_of(pid: Pid) -> Vec<Allocator> {
    let mut seen = BTreeSet::new();
    let files = mappings(&pid.to_string()).into_iter().filter(|it| seen.insert(it.path.clone()));
    let in_mapping = |SnapshotMapping { addresses, .. }| {
        let path = format!("/proc/{pid}/map_files/{:x}-{:x}", addresses.start.0, addresses.end.0);
        ElfFile::open(path.as_ref())?.into_allocator()
    };
    files.filter_map(in_mapping).collect()
}

impl HeapPlan {
    /// Plans a sample about every `interval` bytes. A `command` with words gets to preload our library.
    pub fn new(
        interval: u32,
        reads_python: bool,
        command: &mut CommandLine,
    ) -> Result<Self, CaptureError> {
        let mut plan = Self { interval, channel: None, linked_in: None, probes: None };
        if command.words.is_empty() {
            return Ok(plan);
        }
        let folder = command.folder.clone().unwrap_or_default();
        if let Some(program) = command.find_program().map(|program| folder.join(program))
            && let Some(file) = ElfFile::open(&program)
        {
            let is_static = file.is_static();
            plan.linked_in = file.into_allocator();
            if plan.linked_in.is_none() && is_static {
                return Err(CaptureError::NoAllocator(program.display().to_string()));
            }
        }
        let request = Request { interval: interval.into(), reads_python };
        plan.channel =
            Some(operf_heap::preload(command, request).map_err(CaptureError::CannotPreload)?);
        Ok(plan)
    }

    /// Whether the command preloads our library, which signals us when its messages must be read.
    pub(crate) fn is_preloaded(&self) -> bool {
        self.channel.is_some()
    }

    /// Whether any of the samples come from uprobes.
    pub(crate) fn needs_probes(&self) -> bool {
        self.channel.is_none() || self.linked_in.is_some() || self.probes.is_some()
    }

    /// Adds the metrics, and sets any probes. Their tables may take `kernel_budget` bytes.
    pub(crate) fn start(
        &mut self,
        target: &Target,
        kernel_budget: usize,
        rings: &SampleRings,
        feed: &mut Feed,
        recorder: &mut Recorder,
    ) -> Result<(), CaptureError> {
        let interval = self.interval.into();
        let new = |ids| Heap::new(ids, interval, self.needs_probes());
        let metric = recorder.add_metrics(Heap::metrics(interval), new);
        feed.heap_metric = Some(metric);
        if !self.needs_probes() {
            return Ok(());
        }
        let why = if self.channel.is_some() { "an allocator that is linked in" } else { "--pid" };
        let refused = |cause| CaptureError::CannotProbe(why, cause);
        let mut probes =
            Probes::load(self.interval, kernel_budget, metric, rings, feed).map_err(refused)?;
        recorder.attach_kernel_cache(probes.tables.clone(), rings.longest_copy);
        let allocators = match *target {
            Target::Command(pid) => Vec::from_iter(self.linked_in.take().map(|it| (pid, it))),
            _ => {
                let of_process = |pid| allocators_of(pid).into_iter().map(move |it| (pid, it));
                target.running().into_iter().flat_map(of_process).collect()
            }
        };
        if allocators.is_empty() {
            return Err(CaptureError::NoAllocator(target.to_string()));
        }
        for (pid, allocator) in allocators {
            probes.set(pid, &allocator).map_err(refused)?;
        }
        self.probes = Some(probes);
        Ok(())
    }

    /// Gives the uprobes, if there are any, new outputs on a CPU that has come online.
    pub(crate) fn reconnect(
        &mut self,
        cpu: u32,
        rings: &SampleRings,
        feed: &mut Feed,
    ) -> Result<(), Errno> {
        self.probes.as_mut().map_or(Ok(()), |probes| probes.connect(cpu, rings, feed))
    }

    /// How many records of the uprobes found no room in the rings.
    pub(crate) fn lost_by_probes(&self) -> u64 {
        self.probes.as_ref().map_or(0, Probes::lost)
    }

    /// Reads the rings, with the library's messages merged among their records by time.
    /// Returns whether there were sideband records.
    pub(crate) fn drain(
        &mut self,
        rings: &mut SampleRings,
        feed: &mut Feed,
        recorder: &mut Recorder,
    ) -> bool {
        if let Some(probes) = &self.probes {
            probes.tables.arm_bell();
        }
        let Some(channel) = &mut self.channel else {
            return rings.drain(feed, recorder, &mut |_| {});
        };
        // The channel gets two looks, as each ring does; `operf_wire::order` explains why.
        let due = channel.take(&mut feed.inbox);
        feed.inbox.mark_due();
        let mut look_again = |feed: &mut Feed| _ = channel.take(&mut feed.inbox);
        let had_sideband = rings.drain(feed, recorder, &mut look_again);
        channel.acknowledge(due);
        let lost = channel.take_lost().saturating_add(std::mem::take(&mut feed.inbox.damaged));
        recorder.losses().samples = recorder.losses().samples.saturating_add(lost);
        had_sideband
    }
}
