//! The reporting tools, run on sessions that the tests write or record.

#![warn(clippy::disallowed_methods)]

mod annotate;
mod archives;
mod binaries;
mod breakdown;
mod browser;
mod choosing_functions;
mod clients;
mod compare;
mod flat;
mod heap;
mod history;
mod labels;
mod lines;
mod oprofile_files;
mod pictures;
mod pretty;
mod program;
mod runtimes;
mod spread;
mod stacks;
mod support;
mod time;
mod viewer_sources;
