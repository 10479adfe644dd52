//! Times the functions of a live program with uprobes.
//!
//! A [`Plan`] says which instructions of which [`Program`]s to probe; making one needs no privilege.
//! A [`Tracer`] defines those probes in tracefs, opens perf events for them on the target's threads,
//! and passes each hit from the ring buffers to `operf_timing`, which pairs entries with returns.
//!
//! A return can be seen in two ways. The kernel's return probe (uretprobe) is cheap, but replaces
//! the return address, which breaks exceptions and fibers. Where the program shows such a
//! [`Hazard`], we decode the function, and put a plain uprobe on each instruction that leaves it.

mod calibration;
mod code;
mod definitions;
mod dispatcher;
mod error;
mod events;
mod keepalive;
mod plan;
mod program;
mod rings;
mod switches;
mod tracer;

pub use error::ProbeError;
pub use plan::{Declined, Method, Plan, Returns};
pub use program::{Hazard, MappedCode, Program, mapped_files};
pub use tracer::{Traced, Tracer};
