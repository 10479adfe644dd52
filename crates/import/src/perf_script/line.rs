//! Tells the kinds of line apart.

use super::frame::source_line;
use super::heading::Heading;
use super::words::{ADDRESS_WIDTH, last_word, words};
use crate::text::{self, is_remark};

pub enum Line<'a> {
    Blank,
    Remark,
    Heading(Heading<'a>),
    /// A frame of a call chain.
    Frame,
    /// The source file and line of the frame before.
    Source,
    /// A report that this many samples were lost.
    Lost(u64),
    /// A line that we know and have no use for: registers, source code, or a sideband record.
    Ignored,
    Unknown,
}

impl<'a> Line<'a> {
    /// `has_times` says that every heading of the text has a time.
    pub fn parse(line: &'a [u8], has_times: bool) -> Self {
        let trimmed = line.trim_ascii();
        if is_remark(trimmed) {
            return if trimmed.is_empty() { Self::Blank } else { Self::Remark };
        }
        if trimmed.starts_with(b"ABI:") || matches!(trimmed, [b'|', b'0'..=b'9', ..]) {
            return Self::Ignored;
        }
        let heading = Heading::with_time(line);
        if heading.is_none() && is_frame(line, has_times) {
            return Self::Frame;
        }
        if text::contains(line, "PERF_RECORD_") {
            if text::contains(line, "PERF_RECORD_LOST lost")
                && let Some(count) = last_word(line).and_then(|word| word.decimal())
            {
                return Self::Lost(count);
            }
            return Self::Ignored;
        }
        match heading {
            Some(heading) => Self::Heading(heading),
            None if is_source(line, has_times) => Self::Source,
            None if has_times => Self::Unknown,
            None => Heading::without_time(line).map_or(Self::Unknown, Self::Heading),
        }
    }
}

/// Whether a line is a frame of a call chain. Without times, a heading can look much like one, so
/// more is asked.
fn is_frame(line: &[u8], has_times: bool) -> bool {
    let Some(address) = words(line).next().filter(|word| word.hexadecimal().is_some()) else {
        return false;
    };
    // A frame of a chain is indented further than the one frame of a sample without a heading.
    let is_indented = address.before.contains(&b'\t') || address.width > ADDRESS_WIDTH;
    let rest = address.after.trim_ascii();
    let has_symbol_or_file = rest.ends_with(b")") || text::contains(rest, "+0x");
    if !has_times {
        return is_indented && (address.is_padded_address() || has_symbol_or_file);
    }
    // A pasted text may have lost its indentation, and other lines can start with a number too.
    is_indented || has_symbol_or_file || (address.text.len() > 2 && !rest.contains(&b' '))
}

/// Whether a line is a frame's `FILE:LINE`. Without times, `kworker/0:1` could be a whole heading,
/// so there the line must have the two spaces that perf indents it by.
fn is_source(line: &[u8], has_times: bool) -> bool {
    source_line(line.trim_ascii()).is_some()
        && (has_times || words(line).next().is_some_and(|word| word.before.len() == 2))
}
