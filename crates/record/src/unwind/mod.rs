//! Finds the callers of a sample from its registers and a copy of its stack. It does no I/O.
//!
//! Each instruction has a [`Step`] that leads to its caller. It comes from an unwind table, or else
//! from [`decode`]. When the copy runs out, the kernel's frame-pointer chain takes over, for as long as
//! each function on it provably keeps a frame pointer.

mod architecture;
mod compact;
pub mod decode;
mod state;
mod step;
mod walk;

pub use architecture::Architecture;
pub use compact::Pointers;
pub use state::State;
pub use step::{Origin, Step, StepId, Steps, Summary};
pub use walk::{
    Code, Cut, DEPTH_LIMIT, Reach, chain_fits_registers, finish_walk, walk, walks_agree,
};
