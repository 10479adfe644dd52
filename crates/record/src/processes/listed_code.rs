//! The functions that a perf map or jitdump lists within a program or library that has no symbols
//! for them. They keep their image and its unwind rules, and only take their names from the list.

use std::sync::Arc;
use std::time::Duration;

use operf_profile::{FileOffset, Timestamp};
use operf_symbols::Symbol;

use crate::address_space::FileCode;
use crate::code::JitFunction;
use crate::images::ImageFile;

/// A process that generates no code is checked for a perf map this long after its first sample, and
/// then at doubling intervals. Shorter processes are too many to check, and have too few samples.
const FIRST_INTERVAL: Duration = Duration::from_millis(50);

/// The schedule on which one process is checked for a perf map.
#[derive(Default)]
pub struct ListedCode {
    /// When to look for a perf map, and the interval that led there; `None` until it is sampled.
    next_look: Option<(Timestamp, Duration)>,
    /// How many functions were listed within files at the last look.
    pub count: usize,
}

impl ListedCode {
    #[inline]
    pub fn note_sample(&mut self, now: Timestamp) {
        self.next_look.get_or_insert_with(|| (now.plus(FIRST_INTERVAL), FIRST_INTERVAL));
    }

    /// Ends the checks, for a process that has exited and so can write no map any more.
    pub fn stop_looking(&mut self) {
        if let Some((due, _)) = &mut self.next_look {
            *due = Timestamp::NEVER;
        }
    }

    pub fn was_sampled(&self) -> bool {
        self.next_look.is_some()
    }

    /// Whether it is time to look for a perf map. If so, the next look is scheduled.
    pub fn take_due_look(&mut self, now: Timestamp) -> bool {
        let Some((due, interval)) = self.next_look.as_mut().filter(|(due, _)| *due <= now) else {
            return false;
        };
        *interval = (*interval * 2).max(Duration::from_secs(1));
        *due = now.plus(*interval);
        true
    }
}

/// The symbols that `listed` adds to a file. If it contradicts one that the file has, it describes
/// something else that was once at these addresses, and adds none.
pub fn new_symbols(file: &ImageFile, code: &FileCode, listed: &[&Arc<JitFunction>]) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for function in listed {
        let start = function.start.offset_from(code.base);
        let last = FileOffset(start.0.wrapping_add(function.size.saturating_sub(1)));
        match (file.symbols().lookup(start), file.binary.address_of(start)) {
            (Some(known), _) if known.start == start => {}
            (None, Some(address)) if file.symbols().lookup(last).is_none() => {
                let name = function.name.clone();
                let size = function.size;
                symbols.push(Symbol { name, start, size, address });
            }
            _ => return Vec::new(),
        }
    }
    symbols
}
