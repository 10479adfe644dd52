//! The limits on memory and on reading for JIT code, which all processes share.

use std::cell::Cell;
use std::rc::Rc;

/// The largest read quota: about 50,000 lines of a perf map, which take a few milliseconds.
const MOST_READ_QUOTA: usize = 2 << 20;

/// The sample logs get at least this many bytes. Without a log, no sample could be reattributed.
const SMALLEST_LOG: usize = 256 << 10;

/// The memory for JIT code. Each use has a pool of its own, so that none can starve another.
#[derive(Clone, Default)]
pub struct JitBudget {
    /// For the functions that own addresses now.
    pub(super) owners: Pool,
    /// For entries that have been read, and are later than the samples so far.
    pub(super) pending: Pool,
    /// For the indexes of the files.
    pub(super) indexes: Pool,
    /// For the logs of samples that may yet be reattributed.
    pub(super) logs: Pool,
    /// How many bytes of a file one poll may read for each purpose, as the rings fill meanwhile.
    pub(super) read_quota: u64,
}

impl JitBudget {
    pub fn new(bytes: usize) -> Self {
        Self {
            owners: Pool::new(bytes / 3),
            pending: Pool::new(bytes / 6),
            indexes: Pool::new(bytes / 6),
            logs: Pool::new((bytes / 3).max(SMALLEST_LOG)),
            read_quota: (bytes / 3).clamp(1, MOST_READ_QUOTA) as u64,
        }
    }
}

/// A count of bytes in use, against a limit that its users enforce. Clones share the count.
#[derive(Clone, Default)]
pub struct Pool {
    size: usize,
    used: Rc<Cell<usize>>,
}

impl Pool {
    fn new(size: usize) -> Self {
        Self { size, used: Rc::default() }
    }

    pub fn free(&self) -> usize {
        self.size.saturating_sub(self.used.get())
    }

    pub fn is_half_free(&self) -> bool {
        self.free() > self.size / 2
    }

    pub fn is_overdrawn(&self) -> bool {
        self.used.get() > self.size
    }

    pub fn charge(&self, bytes: usize) -> Charge {
        self.used.set(self.used.get() + bytes);
        Charge { used: Rc::clone(&self.used), bytes }
    }
}

/// Bytes of a pool, which return to it when this is dropped.
pub struct Charge {
    used: Rc<Cell<usize>>,
    bytes: usize,
}

impl Charge {
    pub fn set(&mut self, bytes: usize) {
        self.used.set(self.used.get() - self.bytes + bytes);
        self.bytes = bytes;
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
