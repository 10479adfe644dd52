//! What the caller of an import can choose.

use std::rc::Rc;

use operf_binaries::Binaries;
use operf_profile::{Query, RunTime};

/// Where binaries are looked for, and what is kept apart if the file tells it.
#[derive(Clone, Default)]
pub struct Options {
    /// The search for binaries, which holds `--root` and `--image-path`.
    pub binaries: Rc<Binaries>,
    /// Whether to keep threads apart.
    pub separate_threads: bool,
    /// Whether to keep CPUs apart.
    pub separate_cpus: bool,
    /// The length of the slices of time to keep apart.
    pub time_slice_ms: Option<u64>,
    /// The report's query. It lets our own files be read in part, and says which labels matter.
    pub query: Query,
}

impl Options {
    /// The start of the slice that holds a moment, if slices are kept apart.
    pub(crate) fn slice_at(&self, elapsed_ns: u64) -> Option<RunTime> {
        let slice_ms = self.time_slice_ms?;
        let elapsed_ms = elapsed_ns / 1_000_000;
        Some(RunTime::from_millis(elapsed_ms / slice_ms * slice_ms))
    }
}
