//! The recorder's side of the memory that `bpf/tables.h` lays out.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use operf_record::{Architecture, KernelCache, KernelProcess, KernelStep, MOST_KERNEL_RANGES};
use operf_record::{MOST_KERNEL_STEPS, PlaceKey};
use operf_sys::SharedWords;
use operf_sys::bpf::{Map, MapKind};
use operf_units::Address;

use crate::footprint::{self, SCRATCH_BYTES};
use crate::link::Symbol;
use crate::python;
use crate::{Options, Unavailable, cpu_count, native_architecture};

// `bpf/tables.h` and `bpf/scratch.h` have the same numbers.
const BLOCK_BITS: u32 = 7;
const BUCKET_BITS: u32 = 14;
const THREAD_BITS: u32 = 12;
const PYTHON_THREAD_BITS: u32 = 10;
const PYTHON_CODE_BITS: u32 = 15;
const ADDRESS_BITS: u32 = 48;
const WAYS: usize = 8;
const IMAGE_SPREAD: u64 = 0x9e37;

// Where each part of `struct shared` starts, in words.
const COPY_SIZE: usize = 0;
const IS_CHECKING: usize = 1;
const IS_BELL_ARMED: usize = 2;
const WALL_PERIOD: usize = 3;
const STACK_ENDS: usize = 8;
const PYTHON_THREADS: usize = STACK_ENDS + (1 << THREAD_BITS);
const PYTHON_CODES: usize = PYTHON_THREADS + (1 << PYTHON_THREAD_BITS);
const STEPS: usize = PYTHON_CODES + (1 << PYTHON_CODE_BITS);
const CACHE: usize = STEPS + 2 * MOST_KERNEL_STEPS;
const SHARED_BYTES: usize = 8 * (CACHE + (WAYS << BUCKET_BITS));

// The flags of `struct step`.
const IS_COMPACT: u64 = 1;
const IS_FROM_FRAME_POINTER: u64 = 2;
const RETURNS_BY_LINK: u64 = 4;
const IS_OUTERMOST: u64 = 8;

const PROCESS_BYTES: usize = 8 * (2 + python::WORDS + 3 * MOST_KERNEL_RANGES);
/// Any further processes have their stacks copied.
const MOST_PROCESSES: u32 = 2048;
/// An empty `struct range` that starts above any user address.
const UNUSED_RANGE: [u64; 3] = [1 << 62, 0, 0];

/// A `struct entry` of the step cache: the step of some bytes in a block of a file.
#[derive(Clone, Copy)]
struct CacheEntry {
    tag: u32,
    first: u8,
    length: u8,
    step: u16,
}

impl CacheEntry {
    fn unpack(word: u64) -> Self {
        Self {
            tag: word as u32,
            first: (word >> 32) as u8,
            length: (word >> 40) as u8,
            step: (word >> 48) as u16,
        }
    }

    fn pack(self) -> u64 {
        let Self { tag, first, length, step } = self;
        u64::from(tag) | u64::from(first) << 32 | u64::from(length) << 40 | u64::from(step) << 48
    }

    fn end(self) -> u8 {
        self.first + self.length
    }

    fn overlaps(self, other: Self) -> bool {
        self.tag == other.tag && self.first < other.end() && other.first < self.end()
    }

    fn covers(self, other: Self) -> bool {
        self.tag == other.tag && self.first <= other.first && other.end() <= self.end()
    }
}

/// What the programs of a recording share with each other and with the recorder.
#[derive(Debug)]
pub struct Tables {
    pub(crate) cpu_count: u32,
    /// How many blocks of a heap the footprint has room for.
    pub(crate) most_blocks: u32,
    /// The most bytes that the recording takes in the kernel.
    pub footprint: usize,
    architecture: Architecture,
    shared: Arc<Map>,
    words: SharedWords,
    processes: Arc<Map>,
    scratches: Arc<Map>,
}

/// The most that the tables take, and how many blocks of a heap that includes.
fn footprint(cpu_count: u32, options: Options) -> (usize, u32) {
    // The kernel rounds an element of a hash table up to a power of two.
    let processes = MOST_PROCESSES as usize * PROCESS_BYTES.next_power_of_two();
    let for_waits = options.wall_period_ns.map_or(0, |_| footprint::of_wait_hooks(cpu_count));
    let for_locks = if options.follows_locks { footprint::of_lock_hooks(cpu_count) } else { 0 };
    let for_cpus = cpu_count as usize * SCRATCH_BYTES;
    let others = SHARED_BYTES + processes + for_locks + for_cpus + for_waits;
    if !options.follows_heap {
        return (others, 0);
    }
    let others = others + footprint::OF_HEAP_CALLS;
    let blocks = footprint::heap_blocks_within(options.memory_limit.saturating_sub(others));
    (others + blocks * footprint::OF_HEAP_BLOCK, blocks as u32)
}

impl Tables {
    /// Makes empty tables.
    pub fn create(options: Options) -> Result<Self, Unavailable> {
        let architecture = native_architecture()?;
        let cpu_count = cpu_count()?;
        let (footprint, most_blocks) = footprint(cpu_count, options);
        if footprint > options.memory_limit {
            return Err(Unavailable::TooManyCpus(cpu_count));
        }
        let shared = Map::create(MapKind::SharedArray, SHARED_BYTES, 1)?;
        let words = shared.share()?;
        words[COPY_SIZE].store(options.copy_size.into(), Relaxed);
        words[IS_CHECKING].store(options.is_checking.into(), Relaxed);
        words[WALL_PERIOD].store(options.wall_period_ns.unwrap_or(0), Relaxed);
        let processes = Map::create(MapKind::Hash, PROCESS_BYTES, MOST_PROCESSES)?;
        let scratches = Map::create(MapKind::Array, SCRATCH_BYTES, cpu_count)?;
        let [shared, processes, scratches] = [shared, processes, scratches].map(Arc::new);
        Ok(Self {
            cpu_count,
            most_blocks,
            footprint,
            architecture,
            shared,
            words,
            processes,
            scratches,
        })
    }

    /// Lets a program wake the recorder once, at a cache miss that may have cut a stack short.
    pub fn arm_bell(&self) {
        self.words[IS_BELL_ARMED].store(1, Relaxed);
    }

    /// An empty table for the events that a program writes to.
    pub(crate) fn create_outputs(&self) -> Result<Map, Unavailable> {
        let capacity = self.cpu_count * crate::Output::ALL.len() as u32;
        Ok(Map::create(MapKind::Outputs, size_of::<u32>(), capacity)?)
    }

    /// Handles that keep the maps open, for a program that is linked and not yet loaded.
    pub(crate) fn maps(&self) -> [Arc<Map>; 3] {
        [&self.shared, &self.processes, &self.scratches].map(Arc::clone)
    }

    pub(crate) fn symbol(&self, name: &str) -> Symbol<'_> {
        match name {
            "shared" => Symbol::ValueOf(&self.shared),
            "processes" => Symbol::Map(&self.processes),
            "scratches" => Symbol::Map(&self.scratches),
            "is_arm64" => Symbol::Number((self.architecture == Architecture::Arm64).into()),
            _ => unreachable!("the BPF object has no symbol {name}"),
        }
    }

    /// Adds an entry for keys that lie in one block.
    fn insert_in_block(&self, keys: Range<u64>, step: u16) {
        let index = (keys.start >> BLOCK_BITS) + (keys.start >> 32) * IMAGE_SPREAD;
        let bucket = &self.words[CACHE + WAYS * (index as usize % (1 << BUCKET_BITS))..][..WAYS];
        let new = CacheEntry {
            tag: (keys.start >> (BLOCK_BITS + BUCKET_BITS)) as u32,
            first: (keys.start % (1 << BLOCK_BITS)) as u8,
            length: (keys.end - keys.start) as u8,
            step,
        };
        let mut entries = bucket.iter().map(|way| CacheEntry::unpack(way.load(Relaxed)));
        let first_match = entries.find(|old| old.overlaps(new));
        if first_match.is_some_and(|old| old.covers(new) && old.step == step) {
            return;
        }
        // The new entry goes first, and the others move along until one drops out: an empty one,
        // one that the new entry covers, or else the oldest.
        let mut moving = new;
        for way in bucket {
            let displaced = CacheEntry::unpack(way.load(Relaxed));
            // A program that sees the entry must also see its step.
            way.store(moving.pack(), Release);
            if displaced.length == 0 || new.covers(displaced) {
                break;
            }
            moving = displaced;
        }
    }
}

impl KernelCache for Tables {
    fn define_step(&self, number: u16, step: KernelStep) {
        let (flags, frame_size, return_address, frame_pointer) = match step {
            KernelStep::Outermost => (IS_OUTERMOST, 0, 0, 0),
            KernelStep::Compact {
                is_from_frame_pointer,
                frame_size,
                return_address,
                frame_pointer,
            } => {
                let base = if is_from_frame_pointer { IS_FROM_FRAME_POINTER } else { 0 };
                let link = if return_address.is_none() { RETURNS_BY_LINK } else { 0 };
                (IS_COMPACT | base | link, frame_size, return_address.unwrap_or(0), frame_pointer)
            }
        };
        let words = &self.words[STEPS + 2 * usize::from(number)..];
        words[1].store(u64::from(frame_pointer) << 32 | u64::from(return_address), Relaxed);
        words[0].store(flags << 32 | u64::from(frame_size), Relaxed);
    }

    fn insert(&self, places: Range<PlaceKey>, number: u16) {
        let mut start = places.start.0;
        let end = places.end.0;
        while start < end {
            let end_of_block = (start + 1).next_multiple_of(1 << BLOCK_BITS);
            self.insert_in_block(start..end.min(end_of_block), number);
            start = end_of_block;
        }
    }

    fn clear(&self) {
        for entry in &self.words[CACHE..] {
            entry.store(0, Relaxed);
        }
    }

    fn publish(&self, kernel_pid: u32, process: &KernelProcess) {
        let ranges = process.ranges.iter().map(|(addresses, key)| {
            [addresses.start.0, addresses.end.distance_from(addresses.start), key.0]
        });
        let ranges = ranges.chain(std::iter::repeat(UNUSED_RANGE)).take(MOST_KERNEL_RANGES);
        let copies =
            u64::from(process.long_copy_size) | u64::from(process.has_chainless_code) << 32;
        let head = [process.address_mask, copies];
        let python = process.python.as_ref().map_or([0; python::WORDS], python::words);
        let words = head.into_iter().chain(python).chain(ranges.flatten());
        let bytes = Vec::from_iter(words.flat_map(u64::to_ne_bytes));
        // If the table is full, the process's stacks go on being copied.
        let _ = self.processes.insert(kernel_pid.into(), &bytes);
    }

    fn set_stack_end(&self, kernel_tid: u32, end: Option<Address>) {
        let end = end.map(|end| end.0).filter(|end| end >> ADDRESS_BITS == 0).unwrap_or(0);
        let entry = u64::from(kernel_tid >> THREAD_BITS) << ADDRESS_BITS | end;
        let word = &self.words[STACK_ENDS + kernel_tid as usize % (1 << THREAD_BITS)];
        // A needless write would take the line from the caches of the CPUs that are sampled.
        if word.load(Relaxed) != entry {
            word.store(entry, Relaxed);
        }
    }

    fn ask_again_for_python_code(&self, key: u64) {
        self.words[PYTHON_CODES + key as usize % (1 << PYTHON_CODE_BITS)].store(0, Relaxed);
    }

    fn withdraw(&self, kernel_pid: u32) {
        // Removal fails only for a process that found no room in the table.
        let _ = self.processes.remove(kernel_pid.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_blocks_of_a_heap_count_and_make_way_for_many_cpus() {
        let plain = Options { memory_limit: 32 << 20, ..Options::default() };
        let heap = Options { follows_heap: true, ..plain };
        let (bytes, blocks) = footprint(2, heap);
        assert!(blocks == 200_000 && bytes > footprint(2, plain).0 + (20 << 20));
        let (bytes, blocks) = footprint(384, heap);
        assert!(blocks < 200_000 && bytes <= heap.memory_limit);
        assert!(footprint(1024, heap).0 > heap.memory_limit);
    }
}
