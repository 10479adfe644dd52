//! Records a live system.
//!
//! A [`Plan`] says how each event is sampled. A [`Capture`] opens the plan's events and rings on a
//! target, and feeds their records to the recorder. The module `host` answers the recorder's
//! questions from `/proc`, and `accounts` works out what the events missed.

mod accounts;
mod capture;
mod coverage;
mod describe;
mod error;
mod heap;
mod host;
mod jvm;
mod locks;
mod node;
mod open_events;
mod outputs;
mod pace;
mod plan;
mod rings;
mod setup;
mod stacks;
mod walkers;

pub use capture::{Capture, Summary};
pub use error::{CaptureError, ProbesRefused, WhyCopied};
pub use heap::HeapPlan;
pub use host::mappings;
pub use jvm::AskJvms;
pub use node::StrayLog;
pub use pace::Pace;
pub use plan::Plan;
pub use stacks::{LARGEST_STACK_COPY, Stacks, Unwind};
