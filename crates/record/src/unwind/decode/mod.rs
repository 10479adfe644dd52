//! Works out the unwind rules of code that has no table, from its instructions.
//!
//! This is a small abstract interpreter. [`x86`] and [`arm64`] reduce each instruction to its
//! effects on registers and its flow of control ([`instruction`]). A [`machine`] runs those on
//! symbolic values, such as "the stack pointer at the start, less 16" ([`value`]). Where the return
//! address and the saved registers then are makes a [`frame`], which converts to a rule.
//!
//! There are two ways to run the code. [`from_start`] runs forward from a function's first
//! instruction, and sees what has been pushed; it needs a symbol. [`to_exit`] runs from the sampled
//! instruction to a return, and sees what is popped; it needs none. [`known_frames`] chooses
//! between them. Either can be fooled, so a walk accepts the result only if it leads to just after
//! a call.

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
mod program_counter;
mod runtimes;
mod text;
mod to_exit;
mod value;
mod x86;

pub use faulty_tables::{
    cfa_of_aligned_frame, is_handing_over_exception, reads_red_zone, saves_exception_registers,
};
pub use instruction::{Flow, Register};
pub use known_frames::{Bounds, KnownFrames};
pub use landmarks::{Prologue, is_fiber_exit, is_thread_entry};
pub use program_counter::ProgramCounter;
pub use runtimes::{step_in_jit_code, step_in_stack_switch};
pub use text::Text;

#[cfg(test)]
mod tests;
