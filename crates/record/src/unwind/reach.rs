//! How far a walk got, and why it stopped there.

/// How far a walk got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// To the thread's entry.
    Whole,
    /// To the end of the copy of the stack.
    EndOfCopy,
    /// To a frame with a page that was never touched, at which the kernel stops copying.
    Hole { start: u64, length: u64 },
    /// To a switch of stacks, past which no frame pointers led.
    OtherStack,
    /// To code whose caller cannot be told.
    NoRule,
    /// To a precise instruction, whose callers the interrupt came too late to see.
    Unproved,
    /// To a frame at which the BPF walk took the step of code that had been mapped there before.
    StaleStep,
}

/// Why a runtime has found no caller for one of its frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub reach: Reach,
    /// Whether the kernel's chain can go on from that frame.
    pub keeps_frame_pointer: bool,
}
