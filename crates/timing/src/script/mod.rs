//! Reads the text of `perf script` and `perf probe -l`, as people paste it.

mod depth_limit;
mod line;
mod names;

use std::io::{self, Read};

use operf_profile::{Table, Timestamp};

use crate::{Budget, Described, Hit, Keep, Pairer, TimedId};
use depth_limit::{DepthLimit, Transition};
use names::{Names, WITHIN_PAGE};

const LONGEST_LINE: usize = 256 << 10;
const MOST_PROBES: usize = 200_000;

/// What a text held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScriptCounts {
    /// Entries and returns.
    pub hits: u64,
    /// The earliest and the latest of their times.
    pub times: Option<(Timestamp, Timestamp)>,
    /// Lines of a list of probes.
    pub probes: u64,
    /// Functions in that list that never ran.
    pub idle_functions: usize,
    /// Lines that are not blank and mean nothing to us.
    pub unusable_lines: u64,
    /// The number of the first unusable line, from 1.
    pub first_unusable_line: u64,
    /// Records that perf says it lost.
    pub lost: u64,
    /// Whether calls seemed nested beyond the kernel's limit, and the returns did not settle that.
    pub is_depth_unsure: bool,
}

/// An event whose frames and registers may follow.
struct PendingEvent {
    transition: Transition,
    hit: Hit<'static>,
    /// Whether its first frames are to name its function.
    wants_frame: bool,
}

/// The calls in some texts. Each text may hold events, probes or both.
#[derive(Default)]
pub struct Script {
    pairer: Pairer,
    depth_limit: DepthLimit,
    names: Names,
    pending: Option<PendingEvent>,
    pending_thread_name: Vec<u8>,
    line_number: u64,
    counts: ScriptCounts,
}

impl Script {
    /// A reader that has seen nothing.
    pub fn new(keep: Keep) -> Self {
        Self { pairer: Pairer::new(Budget::for_text(keep)), ..Self::default() }
    }

    /// Reads a text to its end, and says what it held.
    pub fn read(&mut self, mut text: impl Read) -> io::Result<ScriptCounts> {
        self.counts = ScriptCounts::default();
        self.line_number = 0;
        let mut buffer = Vec::with_capacity(2 * LONGEST_LINE);
        loop {
            let is_last = text.by_ref().take(LONGEST_LINE as u64).read_to_end(&mut buffer)? == 0;
            if is_last {
                buffer.push(b'\n');
            }
            let mut start = 0;
            for end in memchr::memchr2_iter(b'\n', b'\r', &buffer) {
                self.add_line(&buffer[start..end]);
                self.line_number += u64::from(buffer[end] == b'\n');
                start = end + 1;
            }
            buffer.drain(..start);
            if buffer.len() >= LONGEST_LINE {
                let limit = LONGEST_LINE >> 10;
                let number = self.line_number + 1;
                return Err(io::Error::other(format!(
                    "line {number} is past the limit of {limit} KiB"
                )));
            }
            if self.names.len() > MOST_PROBES {
                let message = format!("it is past the limit of {MOST_PROBES} probes");
                return Err(io::Error::other(message));
            }
            if is_last {
                break;
            }
        }
        self.take_pending();
        self.depth_limit.release(&mut self.pairer);
        // Pruning has told recursion from other calls by the names that were known then.
        if self.pairer.given_up().pruned_calls > 0 && self.names.has_regrouped() {
            return Err(io::Error::other(
                "it has too many call paths to keep, and names some probes only after their calls\n\
                 hint: give the list of probes with --probes, or raise --memory-limit",
            ));
        }
        self.counts.is_depth_unsure = self.depth_limit.was_unsure;
        self.counts.idle_functions = self.names.describe().1;
        Ok(self.counts.clone())
    }

    /// The calls, and the functions that they refer to.
    pub fn finish(mut self) -> (Pairer, Table<TimedId, Described>) {
        self.pairer.abandon_all();
        (self.pairer, self.names.describe().0)
    }

    fn add_line(&mut self, line: &[u8]) {
        if line.is_ascii() {
            return self.add_plain_line(line);
        }
        // Web pages and editors leave non-breaking spaces and byte order marks.
        self.add_plain_line(
            String::from_utf8_lossy(line).replace(['\u{a0}', '\u{feff}'], " ").as_bytes(),
        );
    }

    fn add_plain_line(&mut self, line: &[u8]) {
        // A mail quotes with `>`.
        let Some(start) = line.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'>')) else {
            return;
        };
        let line = line[start..].trim_ascii_end();
        if let Some(event) = line::event(line) {
            self.add_event(&event);
            return;
        }
        if let Some(pending) = &mut self.pending
            && line::is_registers(line)
        {
            pending.hit.stack_pointer = line::stack_pointer(line);
            return;
        }
        if self.add_frame(line) {
            return;
        }
        if let Some((event, symbol)) = line::probe(line) {
            if let Some(symbol) = symbol {
                self.names.list(event, symbol);
            }
            self.counts.probes += 1;
        } else if let Some(lost) = line::lost(line) {
            self.take_pending();
            self.depth_limit.release(&mut self.pairer);
            self.pairer.abandon_all();
            self.counts.lost = self.counts.lost.saturating_add(lost);
        } else {
            if self.counts.unusable_lines == 0 {
                self.counts.first_unusable_line = self.line_number + 1;
            }
            self.counts.unusable_lines += 1;
        }
    }

    fn add_event(&mut self, event: &line::Event<'_>) {
        self.take_pending();
        let Hit { pid, tid, time, stack_pointer, thread_name, .. } = event.hit;
        let function = self.names.id_of(event);
        self.pending = Some(PendingEvent {
            transition: Transition { function, address: event.address, is_return: event.is_return },
            hit: Hit { pid, tid, time, stack_pointer, ..Hit::default() },
            wants_frame: self.names.wants_frame(function),
        });
        thread_name.clone_into(&mut self.pending_thread_name);
        self.counts.hits += 1;
        let (first, last) = self.counts.times.unwrap_or((time, time));
        self.counts.times = Some((first.min(time), last.max(time)));
        // Without stacks, `-F +ip,+sym` puts the one frame on the event's line.
        if self.names.wants_frame(function) {
            self.add_frame(line::before(event.rest, b" ABI:").trim_ascii());
        }
    }

    /// Takes `line` as a frame of the pending event, and returns whether it is one.
    fn add_frame(&mut self, line: &[u8]) -> bool {
        let Some((pending, (address, rest))) = self.pending.as_mut().zip(line::frame(line)) else {
            return false;
        };
        // Inlined functions come first, at the address of the one that holds them.
        pending.wants_frame &= (address ^ pending.transition.address) & WITHIN_PAGE == 0;
        if pending.wants_frame
            && let Some(symbol) = line::frame_symbol(rest)
        {
            self.names.set_frame(pending.transition.function, symbol);
            pending.wants_frame = symbol.file.is_none();
        }
        true
    }

    /// Passes the pending event on, now that nothing more of it can follow.
    fn take_pending(&mut self) {
        let Some(PendingEvent { transition, hit, .. }) = self.pending.take() else { return };
        if let Some(first) = self.names.join_group(transition.function) {
            self.pairer.equate(transition.function, first);
        }
        let hit = Hit { thread_name: &self.pending_thread_name, ..hit };
        match hit.stack_pointer {
            Some(_) => transition.pass_to(&hit, &mut self.pairer),
            None => self.depth_limit.add(&hit, transition, &mut self.pairer),
        }
    }
}

#[cfg(test)]
mod tests;
