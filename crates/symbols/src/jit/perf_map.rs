//! Reads `/tmp/perf-PID.map`: lines of `START SIZE NAME`, with the numbers in hexadecimal.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::time::{Duration, SystemTime};

use operf_profile::RuntimeTime;

use super::{FileRange, JitEntry, JitReader, MAX_ENTRY, Progress, invalid};

/// Follows a perf map as it grows.
pub struct PerfMapReader {
    file: File,
    /// The file as it was at the last look, which may be well ahead of `offset`.
    seen: Progress,
    modified: Option<SystemTime>,
    offset: u64,
    /// Whether the writer has gone.
    is_complete: bool,
    junk_lines: u64,
}

impl PerfMapReader {
    /// Starts at the first line.
    pub fn new(file: File) -> Self {
        Self {
            file,
            seen: Progress::default(),
            modified: None,
            offset: 0,
            is_complete: false,
            junk_lines: 0,
        }
    }

    /// The file's metadata, unless it no longer begins with what was seen.
    fn metadata_if_intact(&self) -> io::Result<Option<Metadata>> {
        // A file of the same size with a new time of modification has been written over.
        let is_overwritten = |metadata: &Metadata| {
            metadata.len() == self.seen.offset
                && self.modified.is_some_and(|seen| metadata.modified().ok() != Some(seen))
        };
        let mut metadata = self.file.metadata()?;
        if is_overwritten(&metadata) {
            // A write that only appends looks the same for a moment, as it sets the time before the
            // size.
            std::thread::sleep(Duration::from_millis(1));
            metadata = self.file.metadata()?;
        }
        let is_intact =
            !is_overwritten(&metadata) && self.seen.holds(&self.file, metadata.len())?;
        Ok(is_intact.then_some(metadata))
    }

    /// Visits the lines that begin within `starts` and are whole before `end`. Returns where it
    /// stopped, and how many lines were junk.
    fn scan(
        &self,
        starts: Range<u64>,
        end: u64,
        visit: &mut dyn FnMut(JitEntry),
    ) -> io::Result<(u64, u64)> {
        let mut offset = starts.start;
        let expected = starts.end.saturating_sub(offset);
        let mut reader = FileRange::buffered(&self.file, offset.saturating_sub(1)..end, expected);
        // A line that is too long is skipped in pieces, so a reading may begin inside one.
        let mut previous = [b'\n'];
        if offset > 0 {
            reader.read_exact(&mut previous)?;
        }
        let mut is_skipping = previous != [b'\n'];
        let mut junk_lines = 0;
        let mut line = Vec::new();
        while offset < starts.end {
            line.clear();
            let len = reader.by_ref().take(MAX_ENTRY as u64).read_until(b'\n', &mut line)?;
            let has_utf16_mark = matches!(line[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
            if offset == 0 && has_utf16_mark {
                return Err(invalid("the perf map is in UTF-16, not UTF-8"));
            }
            let is_whole = line.ends_with(b"\n");
            if len == 0 {
                break;
            } else if is_skipping || (len == MAX_ENTRY && !is_whole) {
                junk_lines += u64::from(!is_skipping);
                is_skipping = !is_whole;
            } else if is_whole || (self.is_complete && end == self.seen.offset) {
                junk_lines += visit_line(&line, offset, visit);
            } else {
                break;
            }
            offset += len as u64;
        }
        Ok((offset, junk_lines))
    }
}

impl JitReader for PerfMapReader {
    fn look(&mut self) -> io::Result<Option<u64>> {
        let Some(metadata) = self.metadata_if_intact()? else { return Ok(None) };
        if metadata.len() != self.seen.offset {
            self.seen = Progress::at(&self.file, metadata.len())?;
            self.modified = Some(metadata.modified()?);
        }
        Ok(Some(metadata.len()))
    }

    fn is_intact(&self) -> io::Result<bool> {
        Ok(self.metadata_if_intact()?.is_some())
    }

    fn offset(&self) -> u64 {
        self.offset
    }

    fn read(&mut self, end: u64, effort: u64, visit: &mut dyn FnMut(JitEntry)) -> io::Result<()> {
        let starts = self.offset..self.offset.saturating_add(effort).min(end);
        let (offset, junk_lines) = self.scan(starts, end, visit)?;
        self.offset = offset;
        self.junk_lines += junk_lines;
        Ok(())
    }

    fn read_again(
        &self,
        offsets: Range<u64>,
        effort: u64,
        visit: &mut dyn FnMut(JitEntry),
    ) -> io::Result<u64> {
        let starts = offsets.start..offsets.start.saturating_add(effort).min(offsets.end);
        Ok(self.scan(starts, self.offset, visit)?.0)
    }

    fn expect_no_more(&mut self) {
        self.is_complete = true;
    }

    fn junk_lines(&self) -> u64 {
        self.junk_lines
    }
}

/// Visits the entries of a line, of which carriage returns can make several. Returns how many of
/// its parts are junk.
fn visit_line(line: &[u8], offset: u64, visit: &mut dyn FnMut(JitEntry)) -> u64 {
    let mut junk = 0;
    let mut visit_text = |text: &[u8]| match parse(text.trim_ascii(), offset) {
        Some(entry) if entry.size > 0 => visit(entry),
        Some(_) => {}
        None => junk += u64::from(!text.trim_ascii().is_empty()),
    };
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    if line.contains(&b'\r') {
        line.split(|&byte| byte == b'\r').for_each(visit_text);
    } else {
        visit_text(line);
    }
    junk
}

fn parse(text: &[u8], offset: u64) -> Option<JitEntry<'_>> {
    let (start, rest) = hex_field(text)?;
    let (size, name) = hex_field(rest)?;
    start.checked_add(size)?;
    Some(JitEntry { offset, time: RuntimeTime::Unknown, start, size, name })
}

/// Parses a hexadecimal number and the white space after it, and returns the rest too.
fn hex_field(text: &[u8]) -> Option<(u64, &[u8])> {
    let (field, rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace)?);
    let digits = field.strip_prefix(b"0x").or(field.strip_prefix(b"0X")).unwrap_or(field);
    let value = digits.iter().try_fold(0_u64, |value, &digit| {
        Some(value.checked_mul(16)? | u64::from(char::from(digit).to_digit(16)?))
    })?;
    (!digits.is_empty()).then_some((value, rest.trim_ascii_start()))
}
