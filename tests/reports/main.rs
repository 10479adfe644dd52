//! The reporting tools, run on sessions that the tests write or record.

mod compare;
mod flat;
mod stacks;
mod support;
