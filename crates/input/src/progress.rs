//! A line on the terminal that shows that a long conversion is moving.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// Work that ends sooner than this shows no progress.
const QUIET_START: Duration = Duration::from_millis(500);
/// The least time between two updates.
const PAUSE: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

/// A line of progress. It shows only if standard error is a terminal, and erases itself when
/// dropped.
pub struct Progress {
    verb: &'static str,
    /// The size of the work; 0 if it is not known.
    total_bytes: u64,
    /// When the line may next be drawn; `None` if there is no terminal.
    next: Cell<Option<Instant>>,
    is_shown: Cell<bool>,
}

impl Progress {
    pub fn new(verb: &'static str, total_bytes: u64) -> Self {
        let next = io::stderr().is_terminal().then(|| Instant::now() + QUIET_START);
        Self { verb, total_bytes, next: next.into(), is_shown: false.into() }
    }

    /// Reports that `bytes` are done.
    pub fn reach(&self, bytes: u64) {
        self.reach_of(bytes, self.total_bytes);
    }

    /// Like [`Self::reach`], for work whose size is learnt only on the way.
    pub fn reach_of(&self, bytes: u64, total_bytes: u64) {
        if self.next.get().is_none_or(|next| Instant::now() < next) {
            return;
        }
        self.next.set(Some(Instant::now() + PAUSE));
        self.is_shown.set(true);
        let total = match total_bytes {
            0 => String::new(),
            total => format!(" of {}", total >> 20),
        };
        let line = format!("{ERASE_LINE}{}: {}{total} MB", self.verb, bytes >> 20);
        let _ = io::stderr().write_all(line.as_bytes());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown.get() {
            let _ = io::stderr().write_all(ERASE_LINE.as_bytes());
        }
    }
}

/// Shows how much has been written to `out`.
pub struct WithProgress<W> {
    out: W,
    bytes: u64,
    progress: Progress,
}

impl<W> WithProgress<W> {
    /// Wraps `out`. Each write reads the clock, so put a buffer before this.
    pub fn new(out: W) -> Self {
        Self { out, bytes: 0, progress: Progress::new("writing", 0) }
    }
}

impl<W: Write> Write for WithProgress<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        self.bytes += count as u64;
        self.progress.reach(self.bytes);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
