//! Stops related tasks from swapping their events.
//!
//! When a task follows a relative with the same events on a CPU, the kernel swaps the two sets
//! instead of stopping one and starting the other. A child that then exits takes its parent's events
//! with it, and their progress towards the next sample. Swaps are worth keeping where they do no
//! harm: without them, two processes that do nothing but wake each other took 3.5 times as long.

use nix::errno::Errno;
use operf_sys::{Attributes, PerfEvent, Tasks};
use operf_units::Tid;

/// Whether the tasks that inherit some events may swap them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swaps {
    /// The tasks may swap their events.
    Allowed,
    /// The tasks may not, if the kernel [can see to that](crate::Abilities::forbids_swaps).
    Forbidden,
}

/// An event that is not inherited. While a thread has one, its new children differ from it and from
/// each other, and so swap with nobody.
#[derive(Debug)]
pub struct SwapGuard {
    _event: PerfEvent,
}

impl SwapGuard {
    /// Puts a guard on a thread.
    pub fn open(tid: Tid) -> Result<Self, Errno> {
        let idle = Attributes { disabled: true, ..Attributes::dummy() };
        Ok(Self { _event: PerfEvent::open(&idle, Tasks::Thread(tid), None)? })
    }
}
