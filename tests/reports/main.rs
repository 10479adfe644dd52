//! The reporting tools, run on sessions that the tests write or record.

mod browser;
mod compare;
mod flat;
mod pictures;
mod stacks;
mod support;
mod time;
