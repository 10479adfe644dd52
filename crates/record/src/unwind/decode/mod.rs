//! Works out the unwind rules of code that has none, from its instructions.
//!
//! [`from_start`] follows the stack pointer from a function's first instruction, and [`to_exit`] from
//! any instruction to a return. A walk accepts the result only if it leads to just after a call.

mod arm64;
mod expression;
mod faulty_tables;
mod frame;
mod from_start;
pub mod hotspot;
mod instruction;
mod known_frames;
mod landmarks;
mod luajit;
mod machine;
mod runtimes;
mod text;
mod to_exit;
mod value;
mod x86;

pub use faulty_tables::{
    address_of_aligned_frame, is_handing_over_exception, reads_red_zone, saves_exception_registers,
};
pub use instruction::{Flow, Register};
pub use known_frames::{Bounds, KnownFrames};
pub use landmarks::{Prologue, is_fiber_exit, is_thread_entry};
pub use runtimes::{step_in_jit_code, step_in_stack_switch};
pub use text::Text;

/// Where in its code a frame stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramCounter {
    /// The instruction that runs next, or the last byte of a call.
    pub address: u64,
    pub is_in_call: bool,
}

impl ProgramCounter {
    /// The address at which the frame goes on.
    pub fn next(self) -> u64 {
        self.address.wrapping_add(self.is_in_call.into())
    }
}

#[cfg(test)]
mod tests;
