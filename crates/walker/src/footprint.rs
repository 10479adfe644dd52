//! The sizes of the hooks' maps, and what they take of the kernel's memory.

/// The size of `struct scratch`. A program needs one for each CPU.
pub const SCRATCH_BYTES: usize = 37_472;
/// What the kernel keeps beside each value of a hash map.
const ELEMENT_OVERHEAD: usize = 72;

/// The size of `struct thread` in `bpf/waits.h`.
pub const WAIT_THREAD_BYTES: usize = 80;
/// Beyond this many threads, those that have slept for longest are forgotten until they run again.
pub const MOST_WAIT_THREADS: u32 = 16_384;

/// The size of the largest value in the three maps of `bpf/locks.h`.
pub const LOCK_VALUE_BYTES: usize = 16;
/// Beyond this many entries, each of those maps forgets what has gone unused for longest.
pub const MOST_LOCK_ENTRIES: u32 = 16_384;

/// The size of `struct call` in `bpf/heap.h`. Each thread has one.
pub const HEAP_CALL_BYTES: usize = 24;
pub const MOST_HEAP_CALLS: u32 = 16_384;
pub const OF_HEAP_CALLS: usize = MOST_HEAP_CALLS as usize * (HEAP_CALL_BYTES + ELEMENT_OVERHEAD);
/// What the kernel takes for a sampled block, with its share of the buckets.
pub const OF_HEAP_BLOCK: usize = 120;
/// At the default interval, this many blocks stand for 100 GB.
const MOST_BLOCKS: usize = 200_000;
const FEWEST_BLOCKS: usize = 20_000;

pub fn of_wait_hooks(cpu_count: u32) -> usize {
    MOST_WAIT_THREADS as usize * (WAIT_THREAD_BYTES + ELEMENT_OVERHEAD)
        + cpu_count as usize * SCRATCH_BYTES
}

/// The three maps, and scratch space for each of the two hooks on system calls.
pub fn of_lock_hooks(cpu_count: u32) -> usize {
    3 * MOST_LOCK_ENTRIES as usize * (LOCK_VALUE_BYTES + ELEMENT_OVERHEAD)
        + 2 * cpu_count as usize * SCRATCH_BYTES
}

/// How many blocks to follow in some bytes. Hundreds of CPUs leave less room than the most would
/// take.
pub fn heap_blocks_within(bytes: usize) -> usize {
    (bytes / OF_HEAP_BLOCK).clamp(FEWEST_BLOCKS, MOST_BLOCKS)
}
