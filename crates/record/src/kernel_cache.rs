//! What the recorder can tell the program that walks stacks in the kernel.

use std::ops::Range;

use operf_profile::Address;

use crate::PythonLayout;

/// Steps are numbered from 1 to below this. A large program has a few hundred.
pub const MOST_KERNEL_STEPS: usize = 1 << 13;
/// The kernel knows this many of a process's mappings at a time.
pub const MOST_KERNEL_RANGES: usize = 64;

/// A place in a file, in 48 bits. It is the same in all processes, and goes up with the offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlaceKey(pub u64);

/// A step that needs only the stack pointer and the frame pointer, and so can be taken in the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelStep {
    /// There is no caller.
    Outermost,
    /// The caller's stack pointer lies `frame_size` above one of the two.
    Compact {
        /// Which of them.
        is_from_frame_pointer: bool,
        /// In bytes.
        frame_size: u32,
        /// How far below that the return address is; `None` if it is still in the link register.
        return_address: Option<u32>,
        /// The same for the caller's frame pointer; 0 if the function leaves that alone.
        frame_pointer: u32,
    },
}

/// What the kernel needs in order to read a process's Python frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelPython {
    /// Where `_PyRuntime` is.
    pub state: Address,
    /// Tells it from any other Python, but not from itself in a forked child.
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
    /// How much to copy at code that has yet to be learnt, if the ordinary copy has been too short.
    pub long_copy_size: u32,
    /// Whether that is also copied at generated code, as no frame pointers lead on from there.
    pub has_chainless_code: bool,
    /// Set if it runs CPython.
    pub python: Option<KernelPython>,
}

/// The tables of the kernel's walk. They may forget anything, and be out of date.
pub trait KernelCache {
    /// Gives a number its meaning. The kernel hands a frame over at a number that has none.
    fn define_step(&self, number: u16, step: KernelStep);
    /// Says which step some places have.
    fn insert(&self, places: Range<PlaceKey>, number: u16);
    /// Forgets all places.
    fn clear(&self);
    /// Replaces what is known of a process.
    fn publish(&self, kernel_pid: u32, process: &KernelProcess);
    /// Says beyond which address nothing of a thread's stack need be copied; `None` takes that back.
    fn set_stack_end(&self, kernel_tid: u32, end: Option<Address>);
    /// Has the code object with this key sent again, when it is next met.
    fn ask_again_for_python_code(&self, key: u64);
    /// Forgets a process.
    fn withdraw(&self, kernel_pid: u32);
}
