//! Turns the hits of probes on function entries and returns into the durations of calls. Nothing
//! here needs a kernel.
//!
//! A [`Pairer`] takes the hits, live or from the text of `perf script` through a [`Script`]. It
//! matches each return with its entry, and adds up the calls by their call paths, within a
//! [`Budget`] of memory.

mod budget;
mod calls;
mod overhead;
mod pairing;
mod pruned;
mod script;
mod tree;

pub use budget::{Budget, Keep};
pub use calls::{Call, LaneId, Span, Thread};
pub use overhead::{Dominated, dominated_by_probes};
pub use pairing::{GivenUp, Hit, Pairer, StackSwitch};
pub use script::{Script, ScriptCounts};

/// The most nested calls of one thread for which the kernel arms return probes (uretprobes). A
/// deeper call has an entry, but no return.
pub const KERNEL_DEPTH: usize = 64;

operf_profile::define_id!(
    /// A function that is timed, as its source numbers them.
    pub TimedId
);

/// A timed function, as a profile will describe it.
#[derive(Clone, Debug)]
pub struct Described {
    /// The file that holds it.
    pub image: operf_profile::Image,
    /// Its symbol, still mangled.
    pub name: operf_profile::Name,
    /// Its offset in the image. This and the next two fields are 0 if unknown.
    pub start: operf_profile::FileOffset,
    /// Its length in bytes.
    pub size: u64,
    /// Its address, as linked.
    pub address: u64,
}
