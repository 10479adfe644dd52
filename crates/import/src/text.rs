//! The lines of a text, however it was saved: with any line ends, and as UTF-8 or UTF-16.

use std::io::{BufRead, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Problem;
use super::source::buffered;

const LINE_LIMIT: usize = 4 << 20;

/// Converts a text to UTF-8. Bytes that are invalid UTF-8, as in some names, pass unchanged.
pub fn decoded(bytes: impl Read) -> impl BufRead {
    buffered(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

/// The start of a file as text; empty if it is binary.
pub fn of_head(head: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    if decoded(head).read_to_end(&mut text).is_err() || text.contains(&0) {
        text.clear();
    }
    text
}

/// The lines of a text that is in memory. A CR before an LF gives an empty one.
pub fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|byte| b"\r\n".contains(byte))
}

/// Whether a trimmed line is empty, a comment, or the fence round a block that was pasted from a
/// page.
pub fn is_remark(line: &[u8]) -> bool {
    matches!(line, [] | [b'#'] | [b'#', b' ' | b'\t' | b'#' | b'!', ..] | [b'`', b'`', b'`', ..])
}

/// The text without the remarks and white space at its start and end.
pub fn trim_remarks(text: &[u8]) -> &[u8] {
    let is_skipped = |line: &&[u8]| is_remark(line.trim_ascii());
    let before: usize = lines(text).take_while(is_skipped).map(|line| line.len() + 1).sum();
    let after: usize = lines(text).rev().take_while(is_skipped).map(|line| line.len() + 1).sum();
    text.get(before..text.len().saturating_sub(after)).unwrap_or_default().trim_ascii()
}

pub fn contains(text: &[u8], part: &str) -> bool {
    memchr::memmem::find(text, part.as_bytes()).is_some()
}

/// The parts before and after the first `separator`.
pub fn split_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memchr::memchr(separator, text).map(|at| (&text[..at], &text[at + 1..]))
}

/// Parses a number that has only digits of this radix, and at least one.
pub fn number(digits: &[u8], radix: u32) -> Option<u64> {
    let add = |sum: u64, &digit: &u8| {
        sum.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    };
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// Visits each line with its number, from 1. Returns whether the last line had a line end.
pub fn for_each_line(
    bytes: impl Read,
    mut visit: impl FnMut(u64, &[u8]) -> Result<(), Problem>,
) -> Result<bool, Problem> {
    let mut text = decoded(bytes);
    let mut line = Vec::new();
    let mut number = 1;
    let mut follows_return = false;
    loop {
        let available = text.fill_buf()?;
        if available.is_empty() {
            if line.is_empty() {
                return Ok(true);
            }
            visit(number, &line)?;
            return Ok(false);
        }
        let end = memchr::memchr2(b'\n', b'\r', available);
        line.extend_from_slice(&available[..end.unwrap_or(available.len())]);
        if line.len() >= LINE_LIMIT {
            return Err(Problem::TooLarge(format!("{} MB a line", LINE_LIMIT >> 20)));
        }
        if let Some(ending) = end.map(|at| available[at]) {
            let is_rest_of_crlf = follows_return && line.is_empty() && ending == b'\n';
            if !is_rest_of_crlf {
                visit(number, &line)?;
                number += 1;
            }
            line.clear();
            follows_return = ending == b'\r';
        }
        let used = end.map_or(available.len(), |at| at + 1);
        text.consume(used);
    }
}
