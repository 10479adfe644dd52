//! What a PMU asks of some events, beyond their codes.

/// Intel's code for its fixed counter of issue slots.
pub(crate) const SLOTS: u64 = 0x0400;

/// What it takes for an encoding to count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Constraint {
    /// Nothing special.
    #[default]
    None,
    /// The event is a top-down metric: a share of `slots`, which must lead its group. It cannot be
    /// sampled.
    NeedsSlots,
    /// The event counts only while it takes precise samples.
    OnlyPrecise,
    /// The event includes the core's other thread, and so takes the right to whole CPUs.
    SiblingThread,
    /// The kernel takes the event on whole CPUs, but not on threads.
    OnlyOnWholeCpus,
    /// The PMU lacks the event, but would open it and read 0.
    Absent,
}
