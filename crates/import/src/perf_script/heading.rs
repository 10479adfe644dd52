//! The line that opens a sample. Any of its fields can be missing:
//!
//! ```text
//! COMM PID/TID [CPU] MODE SECONDS: PERIOD EVENT: TRACE ADDRESS SYMBOL (FILE)
//! ```
//!
//! A thread's name can hold anything, so the line is read outwards from its time, or else from its
//! event. Where that leaves doubt, the widths of perf's columns settle it.

use operf_profile::Image;

use super::words::{Word, last_word, words};
use crate::text::{number, split_once};

/// A period fills ten columns, and a thread's id at most seven.
const PERIOD_WIDTH: usize = 10;

#[derive(Default)]
pub struct Heading<'a> {
    pub thread_name: &'a [u8],
    pub pid: Option<u32>,
    pub tid: Option<u32>,
    pub cpu: Option<u32>,
    pub time_ns: Option<u64>,
    pub period: Option<u64>,
    pub event: &'a [u8],
    /// The text after the last field that was recognised.
    pub rest: &'a [u8],
}

/// Parses a time, `SECONDS.FRACTION:`.
fn nanoseconds(word: &[u8]) -> Option<u64> {
    let (seconds, fraction) = split_once(word.strip_suffix(b":")?, b'.')?;
    let scale = 10_u64.pow(9_usize.checked_sub(fraction.len())? as u32);
    number(seconds, 10)?.checked_mul(1_000_000_000)?.checked_add(number(fraction, 10)? * scale)
}

/// Parses an id. The result is `Some(None)` for the -1 that stands for an unknown one.
fn id(digits: &[u8]) -> Option<Option<u32>> {
    if digits == b"-1" { Some(None) } else { number(digits, 10)?.try_into().ok().map(Some) }
}

/// Parses `[CPU]`, with the same results as [`id`].
fn cpu(word: &[u8]) -> Option<Option<u32>> {
    let inside = word.strip_prefix(b"[")?.strip_suffix(b"]")?;
    if inside == b"-01" { Some(None) } else { id(inside) }
}

/// The process and the thread of `TID` or `PID/TID`.
fn ids(word: &[u8]) -> Option<(Option<u32>, Option<u32>)> {
    let (pid, tid) = split_once(word, b'/').unwrap_or((b"-1", word));
    id(pid).zip(id(tid))
}

/// Whether a word can be the last of `COMM PID/TID [CPU]`.
fn ends_task(word: &[u8]) -> bool {
    ids(word).is_some() || cpu(word).is_some()
}

/// Parses `EVENT:`.
fn event(word: &[u8]) -> Option<&[u8]> {
    word.strip_suffix(b":").filter(|name| !name.is_empty())
}

/// The period at the start of `text`, and what follows it. A number there is a period unless it is
/// padded as an address, or followed by something other than an event or an address.
fn leading_period(text: &[u8]) -> Option<(u64, &[u8])> {
    let mut words = words(text);
    let first = words.next().filter(|word| !word.is_padded_address())?;
    let period = first.decimal()?;
    let can_follow = |next: Word<'_>| event(next.text).is_some() || next.hexadecimal().is_some();
    words.next().is_none_or(can_follow).then_some((period, first.after))
}

/// The word that names the event, in a heading without a time. A thread's name can end in a colon
/// too, as in `tmux: server`, so the first that follows an id or a CPU is preferred.
fn event_word(text: &[u8]) -> Option<Word<'_>> {
    let is_event = |word: &Word<'_>| event(word.text).is_some();
    let mut pairs = words(text).zip(words(text).skip(1));
    match pairs.find(|(previous, word)| ends_task(previous.text) && is_event(word)) {
        Some((_, word)) => Some(word),
        None => words(text).filter(is_event).last(),
    }
}

impl<'a> Heading<'a> {
    /// Parses a line that has a time.
    pub fn with_time(line: &'a [u8]) -> Option<Self> {
        // Most lines are frames, and few of those have a colon after a digit.
        let may_end_time = |at: usize| line[..at].last().is_some_and(u8::is_ascii_digit);
        memchr::memchr_iter(b':', line).find(|&at| may_end_time(at))?;
        let (word, time) = words(line).find_map(|word| Some((word, nanoseconds(word.text)?)))?;
        let mut heading = Self { time_ns: Some(time), rest: word.after, ..Self::default() };
        heading.read_task(word.before);
        if let Some((period, after)) = leading_period(heading.rest) {
            heading.period = Some(period);
            heading.rest = after;
        }
        if let Some(word) = words(heading.rest).next()
            && let Some(event) = event(word.text)
        {
            heading.event = event;
            heading.rest = word.after;
        }
        Some(heading)
    }

    /// Parses a line that has no time. Almost any short line passes, so the caller needs more
    /// evidence: a frame, or [`Self::is_convincing`].
    pub fn without_time(line: &'a [u8]) -> Option<Self> {
        let mut heading = Self::default();
        // The fields are taken off the end of `front`, until the thread's name is left.
        let address = words(line).find(Word::is_padded_address);
        let mut front = address.map_or(line, |address| address.before);
        if let Some(word) = event_word(front) {
            front = word.before;
            heading.event = event(word.text)?;
            heading.rest = &line[front.len() + word.text.len()..];
        } else {
            front = front.trim_ascii_end();
            heading.rest = &line[front.len()..];
        }
        if let Some(word) = last_word(front).filter(|word| word.width >= PERIOD_WIDTH)
            && let Some(period) = word.decimal()
        {
            front = word.before;
            heading.period = Some(period);
        }
        heading.read_task(front);
        (heading.thread_name.len() <= Image::COMM_LENGTH).then_some(heading)
    }

    /// Parses `COMM PID/TID [CPU] MODE` from its end. `MODE` is the letters that `-F +misc` prints.
    fn read_task(&mut self, mut text: &'a [u8]) {
        let is_mode = |word: &Word<'_>| {
            word.text.iter().all(|letter| b"KUHGgMESp".contains(letter))
                && last_word(word.before).is_some_and(|earlier| ends_task(earlier.text))
        };
        if let Some(word) = last_word(text).filter(is_mode) {
            text = word.before;
        }
        if let Some(word) = last_word(text)
            && let Some(cpu) = cpu(word.text)
        {
            text = word.before;
            self.cpu = cpu;
        }
        if let Some(word) = last_word(text)
            && let Some((pid, tid)) = ids(word.text)
        {
            text = word.before;
            self.pid = pid;
            self.tid = tid;
        }
        self.thread_name = text.trim_ascii();
    }

    /// Whether the line is surely a sample's even if no frame goes with it: it has two of a time, a
    /// thread id and an event.
    pub fn is_convincing(&self) -> bool {
        let fields = [self.time_ns.is_some(), self.tid.is_some(), !self.event.is_empty()];
        fields.into_iter().filter(|&has| has).count() >= 2
    }

    /// The frame on this line, from its address on. A sample with a call chain has none.
    pub fn frame(&self) -> Option<&'a [u8]> {
        // An address of data can come first, with a symbol of its own.
        let padded = words(self.rest).filter(Word::is_padded_address).last();
        // A pasted line may have lost its padding.
        let first = || {
            let is_frame = self.period.is_some() || self.rest.trim_ascii_end().ends_with(b")");
            words(self.rest).next().filter(|word| is_frame && word.hexadecimal().is_some())
        };
        padded.or_else(first).map(|word| &self.rest[word.before.len()..])
    }

    /// The time that one of the scheduler's statistics states, as in `runtime=185227 [ns]`.
    pub fn traced_time(&self) -> Option<u64> {
        if !self.event.starts_with(b"sched:sched_stat_") {
            return None;
        }
        let value = |word: Word<'_>| {
            let (key, value) = split_once(word.text, b'=')?;
            number(value, 10).filter(|_| matches!(key, b"runtime" | b"delay"))
        };
        words(self.rest).find_map(value)
    }
}
