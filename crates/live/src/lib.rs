//! What the tools that watch a live system share: finding the target, driving a recording, and
//! deciding when it ends.
//!
//! Like `operf-cli`, this is part of the tools, and prints their messages.

mod driver;
mod messages;
mod process_flags;
mod subject;
mod watch;

pub use driver::{Consumer, Driver};
pub use messages::{before_start, fate_of};
pub use process_flags::{IdList, ProcessFlags, find_processes};
pub use subject::{Choice, Subject};
pub use watch::Watch;
