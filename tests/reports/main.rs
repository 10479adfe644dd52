//! The reporting tools, run on sessions that the tests write or record.

mod flat;
mod stacks;
mod support;
