//! Parses a frame, `ADDRESS SYMBOL+0xOFFSET (FILE)`, and the line of source that can follow it.

use memchr::memmem;
use operf_profile::{Image, ImageKind};

use super::words::words;
use crate::text::{number, split_once};

const INLINED: &[u8] = b"(inlined)";
const UNKNOWN: &[u8] = b"[unknown]";
/// The fields that `-F` can add after the frame of a sample that has no call chain.
const LATER_FIELDS: [&[u8]; 3] = [b" ABI:", b" ilen:", b" insn:"];

#[derive(Default)]
pub struct Frame<'a> {
    pub address: u64,
    pub function: Option<&'a [u8]>,
    /// The binary's path; empty if it is not given, as for an inlined function.
    pub file: &'a [u8],
    pub is_inlined: bool,
    /// The source file and the line.
    pub source: Option<(&'a [u8], u32)>,
}

/// Splits what follows the address into the function and `(FILE)`. Either can hold spaces and
/// brackets of its own, so this goes by the `+0xOFFSET`, or else by the last bracket that a path
/// follows.
fn split_function_and_file(text: &[u8]) -> (&[u8], &[u8]) {
    if let Some(at) = memmem::rfind(text, b"+0x")
        && let Some(offset) = words(&text[at + 3..]).next()
        && offset.hexadecimal().is_some()
    {
        return (&text[..at], offset.after.trim_ascii());
    }
    let opens_file = |&at: &usize| {
        let is_path = matches!(text[at + 1..], [b'/' | b'[', ..]) || text[at..] == *INLINED;
        let starts_word = at == 0 || text[at - 1] == b' ';
        (is_path && starts_word) || text[..at].trim_ascii_end() == UNKNOWN
    };
    let at = memchr::memrchr_iter(b'(', text).find(opens_file).unwrap_or(text.len());
    (text[..at].trim_ascii_end(), &text[at..])
}

fn without_later_fields(line: &[u8]) -> &[u8] {
    let starts = LATER_FIELDS.iter().filter_map(|field| memmem::find(line, field));
    &line[..starts.min().unwrap_or(line.len())]
}

/// Parses `FILE:LINE`. Where perf knows no line it prints `??:0` or `BINARY[ADDRESS]`, and both
/// give line 0.
pub fn source_line(line: &[u8]) -> Option<(&[u8], u32)> {
    let line = without_later_fields(line);
    let line = line.strip_suffix(INLINED).unwrap_or(line);
    let line = memmem::find(line, b"(discriminator").map_or(line, |at| &line[..at]).trim_ascii();
    if let Some(start) = line.strip_suffix(b"]") {
        let address = &start[memchr::memrchr(b'[', start)? + 1..];
        number(address, 16)?;
        return Some((b"", 0));
    }
    let colon = memchr::memrchr(b':', line)?;
    Some((&line[..colon], number(&line[colon + 1..], 10)?.try_into().ok()?))
}

impl<'a> Frame<'a> {
    /// Parses a frame's line. If the frame has a line of source, that follows in `text` after a
    /// `\n`.
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let (text, source) = split_once(text, b'\n').unwrap_or((text, b""));
        let address = words(without_later_fields(text)).next()?;
        let (function, file) = split_function_and_file(address.after.trim_ascii());
        let is_inlined = file == INLINED || source.ends_with(INLINED);
        let within_brackets = memchr::memrchr(b')', file).and_then(|end| file.get(1..end));
        Some(Self {
            address: address.hexadecimal()?,
            function: Some(function).filter(|&name| !name.is_empty() && name != UNKNOWN),
            file: if is_inlined { b"" } else { within_brackets.unwrap_or_default() },
            is_inlined,
            source: source_line(source).filter(|&(_, line)| line > 0),
        })
    }

    /// The image of the frame's file, under the name that it would have in a recording of ours.
    pub fn image(&self) -> Image {
        let file = self.file.strip_suffix(b" (deleted)").unwrap_or(self.file);
        let name = file.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let label = |path: &[u8]| Image::without_file(path, ImageKind::Label);
        let is_in_kernel = self.address >> 63 == 1;
        if name.starts_with(b"[kernel.") || (is_in_kernel && name.starts_with(b"vmlinu")) {
            return Image::kernel();
        }
        if is_in_kernel && file != UNKNOWN {
            let in_brackets = || name.strip_prefix(b"[")?.strip_suffix(b"]");
            let module = memmem::find(name, b".ko").map(|at| &name[..at]).or_else(in_brackets);
            return module.map_or_else(Image::kernel, Image::module);
        }
        match file {
            [] => label(Image::NO_IMAGE.as_bytes()),
            // The process's number in this path would keep the code of two runs apart.
            _ if file.starts_with(b"/tmp/perf-") && file.ends_with(b".map") => label(b"[jit]"),
            _ => label(file),
        }
    }
}
