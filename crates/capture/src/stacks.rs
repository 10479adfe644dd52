//! The user's choice of how call stacks are taken.

/// The most stack that a sample can copy: a record's size is 16 bits, and a multiple of eight.
pub const LARGEST_STACK_COPY: u32 = 65_528;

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
    /// Both [`Self::InKernel`] and [`Self::Copy`] for each sample, to compare them.
    Both,
    /// Frame pointers, with a small copy for the innermost frames.
    FramePointers,
    /// Unwind tables on a large copy, and nothing beyond it.
    Tables,
}

/// A request for call stacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stacks {
    /// How to find callers.
    pub unwind: Unwind,
    /// How many bytes of stack to copy, if the user chose.
    pub copy_size: Option<u32>,
}
