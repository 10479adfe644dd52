//! Fills the BPF walk's cache with the steps that our own unwinder has found.
//!
//! The BPF program cannot read unwind tables. For each frame it turns the address into a key,
//! through the process's mappings, and looks that key up in a cache of steps. On a miss it sends a
//! copy of the stack instead. We unwind that copy, which finds the missing steps, and *publish*
//! them here along with any mapping that the program lacked. Misses thus die out as a run goes on.
//!
//! The program may use a mapping that has since been replaced. `unwind/walk/in_kernel.rs` detects
//! that and cuts the stack, so a stale entry can cost callers, but cannot give wrong ones.

use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use operf_profile::{Address, FileOffset, Pid, Timestamp};
use operf_wire::Sample;
use operf_wire::walked::{Ending, Miss, Walked};
use rustc_hash::FxHashMap;

use super::walk_counts::WalkCounts;
use crate::address_space::{AddressSpace, Mapping, intersection};
use crate::code::ImageKey;
use crate::known_code::{KnownCode, StepRange, offset_key};
use crate::unwind::Reach;
use crate::{Architecture, KernelCache, KernelProcess, KernelPython, MOST_KERNEL_RANGES, PlaceKey};

/// A process that swaps libraries at one address would have its stacks cut after each swap, until
/// we heard of it. So such addresses are published only when it has mapped nothing for this long.
const CALM_AFTER_SWAP: Duration = Duration::from_secs(1);
/// Each time that a copy proves too short, the next may be this many times as long.
const COPY_GROWTH: u32 = 4;

/// The margin above a thread's outermost frame. Its walks can end in frames that differ by this
/// much, as `_start` and the loader's entry do.
const ROOM_ABOVE_ENTRY: u64 = 256;
/// How many threads' ends are remembered for a process, before we start afresh.
const MOST_STACK_ENDS: usize = 4096;

/// What the BPF walk has been told of one process.
struct PublishedProcess {
    kernel_pid: u32,
    published: KernelProcess,
    /// Addresses at which walks stopped for want of a mapping, the latest last.
    wanted: Vec<Address>,
    /// When it last mapped code.
    mapped_at: Option<Timestamp>,
    /// The highest end that each thread's stacks have had, by the kernel's thread id. It becomes
    /// `None` once such an end has cut a copy short, as that of a fiber inside its thread's stack
    /// can.
    stack_ends: Option<FxHashMap<u32, Address>>,
}

impl PublishedProcess {
    fn new(kernel_pid: u32) -> Self {
        Self {
            kernel_pid,
            published: KernelProcess::default(),
            wanted: Vec::new(),
            mapped_at: None,
            stack_ends: Some(FxHashMap::default()),
        }
    }

    /// The key that the BPF walk computes for an address, from the mappings that it has.
    fn key_at(&self, address: Address) -> Option<PlaceKey> {
        let (addresses, key) = self.published.ranges.iter().find(|it| it.0.contains(&address))?;
        Some(PlaceKey(key.0 + address.distance_from(addresses.start)))
    }

    /// Whether a mapping has been stable for long enough to be published.
    fn may_publish(&self, mapping: &Mapping, now: Timestamp) -> bool {
        !mapping.has_predecessor || self.mapped_at.is_none_or(|at| at.plus(CALM_AFTER_SWAP) < now)
    }

    /// Lists the mappings that walks have needed, and then as many others as there is room for.
    fn list_ranges(&mut self, space: &AddressSpace, now: Timestamp) {
        let needed = self.wanted.iter().rev().filter_map(|&address| space.find(address));
        let mut ranges = Vec::new();
        for mapping in needed.chain(space.iter()).filter(|it| self.may_publish(it, now)) {
            let range = keyed_range(mapping).filter(|range| !ranges.contains(range));
            ranges.extend(range);
            if ranges.len() == MOST_KERNEL_RANGES {
                break;
            }
        }
        ranges.sort_by_key(|(addresses, _)| addresses.start);
        self.published.ranges = ranges;
    }
}

/// The key of an offset in an image, if it fits the 48 bits that the BPF walk has for one.
fn place_key(image: ImageKey, offset: FileOffset) -> Option<PlaceKey> {
    offset_key(image, offset.0).filter(|key| key >> 48 == 0).map(PlaceKey)
}

/// The addresses of a file's mapping and the key of its start, if all of it has keys.
fn keyed_range(mapping: &Mapping) -> Option<(Range<Address>, PlaceKey)> {
    let code = mapping.file_code()?;
    place_key(code.image, code.addresses.end.offset_from(code.base))?;
    let key = place_key(code.image, code.addresses.start.offset_from(code.base))?;
    Some((code.addresses, key))
}

/// The user-space side of the BPF walk's cache.
pub struct CacheWriter {
    cache: Rc<dyn KernelCache>,
    architecture: Architecture,
    longest_copy: u32,
    processes: FxHashMap<Pid, PublishedProcess>,
    /// How many of the interned steps have been offered to the cache.
    defined_steps: usize,
    pub counts: WalkCounts,
}

impl CacheWriter {
    pub fn new(cache: Rc<dyn KernelCache>, architecture: Architecture, longest_copy: u32) -> Self {
        Self {
            cache,
            architecture,
            longest_copy,
            processes: FxHashMap::default(),
            defined_steps: 0,
            counts: WalkCounts::default(),
        }
    }

    /// Counts a BPF walk that has just been finished as far as `reach`, and publishes what it
    /// lacked.
    #[inline]
    pub fn review(
        &mut self,
        sample: &Sample<'_>,
        walked: &Walked<'_>,
        reach: Reach,
        space: &AddressSpace,
        code: &mut KnownCode,
    ) {
        let miss = match walked.ending {
            _ if reach == Reach::StaleStep => None,
            Ending::Whole(_) => {
                self.counts.whole += 1;
                return;
            }
            Ending::CopiedFromTop(miss) | Ending::CopiedFromMiss(miss) => Some(miss),
        };
        match miss {
            Some(_) => self.counts.copied += 1,
            None => self.counts.stale += 1,
        }
        // Processes outside our pid namespace have no mappings, but must stop waking us.
        let has_changed = self.update_process(sample, walked, miss, reach, space);
        if let Some(address) = miss.map(instruction_of)
            && let Some(file) = space.find(address).and_then(Mapping::file_code)
        {
            // The step may have been published before, and evicted since.
            code.requeue_for_kernel(file.image, address.offset_from(file.base));
        }
        self.publish_steps(code);
        if has_changed && let Some(process) = self.processes.get(&sample.pid) {
            self.cache.publish(process.kernel_pid, &process.published);
        }
    }

    /// Learns from a walk where its thread's stack ends, so that later copies can stop there.
    #[inline]
    pub fn review_stack_end(
        &mut self,
        pid: Pid,
        walked: &Walked<'_>,
        reach: Reach,
        outermost: Option<Address>,
    ) {
        let Some(process) = self.processes.get_mut(&pid) else { return };
        let Some(ends) = &mut process.stack_ends else { return };
        match (reach, outermost) {
            (Reach::Whole, Some(outermost)) => {
                if ends.len() >= MOST_STACK_ENDS {
                    ends.clear();
                }
                let end = ends.entry(walked.kernel_tid).or_default();
                *end = outermost.plus(ROOM_ABOVE_ENTRY).max(*end);
                self.cache.set_stack_end(walked.kernel_tid, Some(*end));
            }
            (Reach::EndOfCopy | Reach::Hole { .. }, _) if walked.is_at_stack_end => {
                for &tid in ends.keys() {
                    self.cache.set_stack_end(tid, None);
                }
                process.stack_ends = None;
            }
            _ => {}
        }
    }

    /// Updates our record of a process after a walk, and says whether it must be published again.
    /// `miss` is `None` if the walk took a stale step.
    fn update_process(
        &mut self,
        sample: &Sample<'_>,
        walked: &Walked<'_>,
        miss: Option<Miss>,
        reach: Reach,
        space: &AddressSpace,
    ) -> bool {
        let kernel_pid = walked.kernel_pid;
        let mut has_changed = miss.is_none();
        let process = self.processes.entry(sample.pid).or_insert_with(|| {
            has_changed = true;
            PublishedProcess::new(kernel_pid)
        });
        if let Some(address) = miss.map(instruction_of)
            && let Some(mapping) =
                space.find(address).filter(|it| process.may_publish(it, sample.time))
            && let Some((addresses, key)) = keyed_range(mapping)
            && process.key_at(address)
                != Some(PlaceKey(key.0 + address.distance_from(addresses.start)))
        {
            if process.wanted.len() == MOST_KERNEL_RANGES {
                process.wanted.remove(0);
            }
            process.wanted.push(address);
            has_changed = true;
        }
        if reach == Reach::EndOfCopy && walked.copy.len() == walked.copy_limit as usize {
            let longer = walked.copy_limit.saturating_mul(COPY_GROWTH).min(self.longest_copy);
            has_changed |= longer > process.published.long_copy_size;
            process.published.long_copy_size = process.published.long_copy_size.max(longer);
        }
        if has_changed {
            process.list_ranges(space, sample.time);
            process.published.address_mask =
                self.architecture.address_mask(|| space.last_address().0);
        }
        has_changed
    }

    /// Publishes the steps that the unwinder has looked up since the last call.
    pub fn publish_steps(&mut self, code: &mut KnownCode) {
        for (number, step) in code.steps.for_kernel(self.architecture, self.defined_steps) {
            self.cache.define_step(number, step);
        }
        self.defined_steps = code.steps.summaries().len();
        for StepRange { image, offsets, step } in
            code.unpublished.iter_mut().flat_map(|it| it.drain(..))
        {
            if let Some((start, end)) =
                place_key(image, offsets.start).zip(place_key(image, offsets.end))
                && let Some(number) = step.kernel_number()
            {
                self.cache.insert(start..end, number);
            }
        }
    }

    /// Withdraws the mappings of a process that a new mapping overlaps.
    pub fn see_mapping(&mut self, pid: Pid, addresses: &Range<Address>, time: Timestamp) {
        let Some(process) = self.processes.get_mut(&pid) else { return };
        let count = process.published.ranges.len();
        process.mapped_at = Some(time);
        process.published.ranges.retain(|(old, _)| intersection(old, addresses).is_empty());
        if process.published.ranges.len() < count {
            self.cache.publish(process.kernel_pid, &process.published);
        }
    }

    pub fn cache(&self) -> &dyn KernelCache {
        &*self.cache
    }

    /// Asks for long copies in a process's generated code, as a copy has ended among a runtime's
    /// frames and no frame pointers lead on.
    pub fn see_chainless_code(&mut self, pid: Pid) {
        if let Some(process) = self.processes.get_mut(&pid)
            && !std::mem::replace(&mut process.published.has_chainless_code, true)
        {
            self.cache.publish(process.kernel_pid, &process.published);
        }
    }

    /// Tells the BPF walk that a process runs Python.
    pub fn see_python(&mut self, pid: Pid, python: KernelPython) {
        if let Some(process) = self.processes.get_mut(&pid)
            && process.published.python.is_none()
        {
            process.published.python = Some(python);
            self.cache.publish(process.kernel_pid, &process.published);
        }
    }

    /// Publishes a Python's child as a copy of its parent. Waiting for its first sample would lose
    /// that sample's Python frames. We know the child's pid in the kernel only if we are in the
    /// outermost pid namespace.
    pub fn see_fork(&mut self, parent: Pid, child: Pid) {
        let is_known =
            |it: &&PublishedProcess| it.published.python.is_some() && it.kernel_pid == parent.0;
        let Some(parent) = self.processes.get(&parent).filter(is_known) else { return };
        let process = PublishedProcess {
            published: parent.published.clone(),
            ..PublishedProcess::new(child.0)
        };
        self.cache.publish(process.kernel_pid, &process.published);
        self.processes.insert(child, process);
    }

    /// Withdraws a process that has ended, or that runs another program.
    pub fn forget(&mut self, pid: Pid) {
        if let Some(process) = self.processes.remove(&pid) {
            self.cache.withdraw(process.kernel_pid);
            let threads = process.stack_ends.iter().flat_map(FxHashMap::keys);
            for &tid in threads {
                self.cache.set_stack_end(tid, None);
            }
        }
    }

    /// Empties the cache of steps, because the keys of freed images may be given to others.
    pub fn clear_steps(&mut self) {
        self.cache.clear();
    }
}

/// The address by which a missed frame's step is looked up. For a caller it lies within the call.
fn instruction_of(miss: Miss) -> Address {
    Address(miss.program_counter.0.wrapping_sub(miss.is_in_call.into()))
}
