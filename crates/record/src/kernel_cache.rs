//! The interface to the tables of the BPF program that walks stacks in the kernel.
//!
//! That program cannot read unwind tables. It has only a cache of the steps that our own unwinder
//! has looked up, and on a miss it sends a copy of the stack instead. `processes/cache_writer.rs`
//! fills the cache, and `unwind/walk/in_kernel.rs` checks the walks that were made with it.

use std::ops::Range;

use operf_profile::Address;

use crate::PythonLayout;

/// Steps are numbered from 1 to below this. A large program has a few hundred.
pub const MOST_KERNEL_STEPS: usize = 1 << 13;
/// The kernel knows this many of a process's mappings at a time.
pub const MOST_KERNEL_RANGES: usize = 64;

/// An image and a file offset, packed into 48 bits. The key is the same in all processes, and goes
/// up with the offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlaceKey(pub u64);

/// A step that needs only the stack pointer and the frame pointer, and so can be taken in the
/// kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelStep {
    /// There is no caller.
    Outermost,
    /// The CFA, which is the caller's stack pointer, lies `frame_size` above a base register.
    Compact {
        /// Whether the base register is the frame pointer, or else the stack pointer.
        is_from_frame_pointer: bool,
        /// The distance in bytes from the base register to the CFA.
        frame_size: u32,
        /// How far below the CFA the return address is; `None` if it is still in the link register.
        return_address: Option<u32>,
        /// How far below the CFA the caller's frame pointer is; 0 if the function does not save it.
        frame_pointer: u32,
    },
}

/// What the kernel needs in order to read a process's Python frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelPython {
    /// Where `_PyRuntime` is.
    pub state: Address,
    /// Identifies this Python. A forked child has its parent's number.
    pub number: u64,
    /// The offsets of its build.
    pub layout: PythonLayout,
}

/// What the kernel needs to know of a process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelProcess {
    /// Its mappings of files in order of address, each with the key of its start.
    pub ranges: Vec<(Range<Address>, PlaceKey)>,
    /// The bits of a saved return address that are not its authentication code.
    pub address_mask: u64,
    /// How much stack to copy on a cache miss, if the ordinary copy has proved too short.
    pub long_copy_size: u32,
    /// Whether the long copy is also made in generated code, from which no frame pointers lead on.
    pub has_chainless_code: bool,
    /// Set if it runs CPython.
    pub python: Option<KernelPython>,
}

/// The BPF walk's tables. They are caches: any entry may be evicted, or be out of date.
pub trait KernelCache {
    /// Defines a step. The walk treats a number that has no definition as a miss.
    fn define_step(&self, number: u16, step: KernelStep);
    /// Says which step the code in a range of keys has.
    fn insert(&self, places: Range<PlaceKey>, number: u16);
    /// Forgets all ranges of code.
    fn clear(&self);
    /// Replaces what is known of a process.
    fn publish(&self, kernel_pid: u32, process: &KernelProcess);
    /// Says beyond which address a thread's stack need not be copied. `None` removes the limit.
    fn set_stack_end(&self, kernel_tid: u32, end: Option<Address>);
    /// Has the code object with this key sent again, when it is next met.
    fn ask_again_for_python_code(&self, key: u64);
    /// Forgets a process.
    fn withdraw(&self, kernel_pid: u32);
}
