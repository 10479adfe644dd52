//! The kernel's interfaces behind owned types. All of the project's unsafe code is here.

#![allow(unsafe_code)]

pub mod bpf;
pub mod cache;
pub mod cgroup;
pub mod clocks;
pub mod cpus;
pub mod empty_functions;
mod entry_state;
mod event;
mod huge_pages;
pub mod known_loops;
mod launch;
pub mod limits;
mod mapping;
pub mod mounts;
mod process;
mod ring;
mod sample_signal;
mod shared_words;
mod signals;
mod usage;
mod wait;

pub use event::{Attributes, Count, PerfEvent, Sampling, Tasks};
pub use huge_pages::HugePages;
pub use launch::{Child, CommandLine, Ended, LaunchError, WaitingChild, find_program};
pub use mapping::while_mapped;
pub use perf_event_open_sys::bindings as abi;
pub use process::{INITIAL_PID_NAMESPACE, PID_NAMESPACE, Process, status_field};
pub use ring::Ring;
pub use sample_signal::SampleSignal;
pub use shared_words::{SharedWords, wake_futex};
pub use signals::{StopRequest, StopSignals};
pub use usage::{Usage, busy_time_of_all_cpus, scheduler_tick, stolen_time_of_all_cpus};
pub use wait::wait_until_readable;
