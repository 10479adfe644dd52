//! Turns the kernel's records into windows of counted stacks. Nothing here needs a kernel: every
//! question to the live system goes through the [`Host`] trait, so tests can script it.
//!
//! # The path of a sample
//!
//! 1. **Ordered.** A [`Feed`] merges the ring buffers by time and hands each record to the
//!    [`Recorder`]. Sideband records (mmap, fork, exec, exit) update the table of processes, so
//!    each sample meets the mappings that its process had at that moment.
//! 2. **Dispatched.** The recorder gives the sample to the [`Source`] of its metric, which asks the
//!    [`Context`] for the sample's stack.
//! 3. **Located** (`processes/stacks.rs`, `processes/locator.rs`). An address falls in a mapping,
//!    which gives a file and an offset. That pair is the same in every process, and is interned as
//!    a [`CodeId`].
//! 4. **Unwound** (`unwind/`). Each instruction has a *step*, the rule that recovers its caller's
//!    registers. Steps are looked up once (`known_code/steps.rs`) and cached with the id. Locating
//!    and stepping alternate until the stack ends.
//! 5. **Counted** (`aggregator/`). The stack, now a list of ids, is interned in a prefix tree, and
//!    the count for that stack and its labels goes up.
//! 6. **Named** (`namer.rs`). At the end of a window, the new rows and the counts leave as a
//!    [`Batch`] through an [`Outlet`]. A [`Namer`], usually on another thread, looks up symbols
//!    once for each new location, and makes an update of the profile.
//!
//! # What lasts how long
//!
//! - **The run:** sources, processes, images, steps, and the code ids that are still in use.
//! - **A segment:** the tree of stacks, the label sets, and the names.
//! - **A window:** the counts, losses and notes.

mod address_space;
mod aggregator;
mod batch;
mod code;
mod context;
mod cut_stacks;
mod feed;
mod host;
mod images;
mod jit;
mod kernel_cache;
mod kernel_names;
mod known_code;
mod listed_names;
mod namer;
mod observed;
mod processes;
mod recorder;
mod runtimes;
mod settings;
mod source;
mod source_function;
mod spawners;
mod throttling;
mod unwind;
mod workload;

pub use batch::{Batch, Outlet};
pub use code::CodeId;
pub use context::Context;
pub use cut_stacks::{CutCause, CutStacks};
pub use feed::{Feed, RingRole, Role};
pub use host::{
    FILE_WAS_REWRITTEN, Host, MappedFile, OpenedFile, PerfMapHome, ProcessSnapshot,
    SnapshotMapping, Unreadable,
};
pub use kernel_cache::{
    KernelCache, KernelProcess, KernelPython, KernelStep, MOST_KERNEL_RANGES, MOST_KERNEL_STEPS,
    PlaceKey,
};
pub use kernel_names::KernelNames;
pub use namer::Namer;
pub use observed::{Origin, Stack};
pub use processes::WalkCounts;
pub use recorder::Recorder;
pub use runtimes::node::is_node;
pub use runtimes::{EntryMark, PythonLayout};
pub use settings::{DEFAULT_MEMORY_LIMIT, Settings};
pub use source::{
    Departure, Departures, Futexes, Heap, Locks, News, PerfSamples, Sleepers, SleepingStack,
    Source, WallClock,
};
pub use spawners::{Spawner, Spawners};
pub use throttling::{Throttled, Throttling};
pub use unwind::Architecture;
pub use workload::WorkloadLabels;
