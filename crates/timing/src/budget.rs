//! Divides a memory limit among the things that a timing run keeps.

/// The limit if the user gives none.
const DEFAULT_MEMORY_LIMIT: usize = 128 << 20;

/// With no limit given, a list of every call ends here, at about 500 MB.
pub(crate) const MOST_LISTED_CALLS: usize = 8_000_000;

/// A byte of call paths is charged this many times: for the tree, for the profile that a save or
/// the report makes of it, for that profile's encoding or views, and for the slack of their tables.
const COPIES_OF_PATHS: usize = 4;
/// Each save of a live run writes every path, so only this many bytes can be saved each second.
const MOST_LIVE_PATH_BYTES: usize = 64 << 20;
/// Giving up an open call changes the figures, so open calls get this much under any limit.
const LEAST_OPEN_CALL_BYTES: usize = 4 << 20;
/// One of the slowest calls, with its thread and its copy in a profile.
const SLOW_CALL_BYTES: usize = 400;

/// What the user asked to keep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keep {
    /// How many of the longest calls to keep.
    pub slowest: usize,
    /// Whether to keep a list of every call.
    pub all: bool,
    /// The memory limit in bytes. The default bounds paths and open calls, but not the ring buffers
    /// or the single calls above.
    pub memory_limit: Option<usize>,
}

/// How much of each kind a [`Pairer`](crate::Pairer) may hold.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// How many of the longest calls are kept.
    pub(crate) slowest: usize,
    /// The bytes for the list of every call, if one is wanted.
    pub(crate) list_bytes: Option<usize>,
    /// The bytes that open calls share with call paths and their copies.
    shared_bytes: usize,
    most_path_bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self::for_text(Keep::default())
    }
}

impl Budget {
    /// The budget for calls that are read from a text, and saved once.
    pub fn for_text(keep: Keep) -> Self {
        Self::divide(keep, keep.memory_limit, usize::MAX)
    }

    /// The budget for a live run, whose ring buffers have already taken `spent` bytes of the limit.
    pub fn for_live_run(keep: Keep, spent: usize) -> Self {
        let bytes = keep.memory_limit.map(|limit| limit.saturating_sub(spent));
        Self::divide(keep, bytes, MOST_LIVE_PATH_BYTES)
    }

    /// Gives up to a quarter of `bytes` to the longest calls, half of the rest to the list of every
    /// call if one is wanted, and the remainder to open calls and paths.
    fn divide(keep: Keep, bytes: Option<usize>, most_path_bytes: usize) -> Self {
        let Some(bytes) = bytes else {
            let list_bytes = keep.all.then_some(usize::MAX);
            let shared_bytes = DEFAULT_MEMORY_LIMIT;
            return Self { slowest: keep.slowest, list_bytes, shared_bytes, most_path_bytes };
        };
        let slowest = keep.slowest.min(bytes / 4 / SLOW_CALL_BYTES);
        let rest = bytes - slowest * SLOW_CALL_BYTES;
        let list_bytes = keep.all.then_some(rest / 2);
        let shared_bytes = rest - list_bytes.unwrap_or(0);
        Self { slowest, list_bytes, shared_bytes, most_path_bytes }
    }

    /// The most bytes that open calls may take.
    pub(crate) fn open_call_bytes(&self) -> usize {
        (self.shared_bytes / 2).max(LEAST_OPEN_CALL_BYTES)
    }

    /// The bytes left for the tree of paths, beside the open calls and the times of pruned calls.
    ///
    /// The latter are never given up, so with very many functions they could leave nothing. The tree
    /// then keeps a small share, or else it would be pruned at every hit.
    pub(crate) fn path_bytes(&self, open_calls: usize, pruned_calls: usize) -> usize {
        let share = self.shared_bytes.saturating_sub(open_calls) / COPIES_OF_PATHS;
        let least = self.shared_bytes / COPIES_OF_PATHS / 8;
        share.saturating_sub(pruned_calls).max(least).min(self.most_path_bytes)
    }

    /// Whether a higher limit would keep more paths.
    pub(crate) fn limit_bounds_paths(&self) -> bool {
        self.shared_bytes / COPIES_OF_PATHS < self.most_path_bytes / 8 * 7
    }
}
