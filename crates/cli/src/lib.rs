//! What all the tools share: parsing flags, notices, and the choice of exit status.

mod completions;
mod exit;
mod flags;
mod sizes;

pub use exit::{ExitWith, is_closed_pipe, notice, run, run_with_status, warning};
pub use flags::{Help, assignment, parse, parse_from, period, seconds};
pub use sizes::{memory_limit, size};
