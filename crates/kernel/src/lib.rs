//! Opens perf events on a target, for every tool that samples, counts or probes.
//!
//! A [`Target`] has [`Scope`]s: its threads, or whole CPUs. A tool opens groups of events on each, and
//! points those that write records at [`Rings`]. [`Abilities`] says what this kernel lets us do.
//!
//! All of this reaches the kernel through the C library. The tests in `tests/drivers` put a
//! scripted kernel in there, to stand for the PMUs that we do not have.

mod abilities;
mod attach;
mod descendants;
mod error;
mod permission;
mod rings;
mod scope;
mod swaps;
mod target;

pub use abilities::Abilities;
pub use attach::{Attached, attach_to};
pub use descendants::Bystanders;
pub use error::{Failure, OpenError};
pub use permission::{Need, Refusal};
pub use rings::{CpuRing, Rings, Shape};
pub use scope::Scope;
pub use swaps::{SwapGuard, Swaps};
pub use target::{Processes, Target};
