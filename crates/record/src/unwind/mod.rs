//! The unwinder: finds the callers of a sample from its registers and a copy of its stack.
//!
//! # One step
//!
//! A stack is only bytes. Where a function keeps its return address depends on what it has pushed
//! so far, and so changes from one instruction to the next. A compiler records that in an unwind
//! table, as a rule for each range of instructions. The rule gives the *CFA* (canonical frame
//! address), which is the caller's stack pointer before its call, and finds all else from there:
//!
//! ```text
//!             | caller's frame |                 push %rbx
//!   CFA ----> +----------------+                 sub  $16, %rsp
//!             | return address |  CFA - 8        ...              <- sampled here
//!             | saved rbx      |  CFA - 16
//!             | locals         |                 The rule here: CFA = rsp + 32
//!   rsp ----> +----------------+
//! ```
//!
//! Applying the rule turns the registers of a frame into its caller's ([`State`]). A [`Step`] is
//! such a rule or one of its alternatives: follow the frame pointer, stop, or give up. Code without
//! a table gets its rule from its instructions ([`decode`]).
//!
//! # A walk
//!
//! [`walk()`] repeats two things: locate the program counter, and take its step. It asks a
//! [`ProcessCode`] for the steps, and so does no I/O itself. Nearly all steps need only the stack
//! and frame pointers, and have a [`compact`] form for a tight inner loop.
//!
//! The kernel copies only the top of a stack. Where the copy ends, the kernel's chain of frame
//! pointers takes over, for as long as each function on it provably keeps a frame pointer. A walk
//! prefers a short stack to a wrong one, and its [`Reach`] says why it stopped.

mod architecture;
mod compact;
pub mod decode;
mod process_code;
mod reach;
mod state;
mod step;
mod step_table;
mod walk;

pub use architecture::Architecture;
pub use compact::Pointers;
pub use process_code::ProcessCode;
pub use reach::{Cut, Reach};
pub use state::State;
pub use step::{RuleOrigin, Step};
pub use step_table::{StepId, StepSummary, Steps};
pub use walk::{DEPTH_LIMIT, chain_fits_registers, finish_walk, walk, walks_agree};
