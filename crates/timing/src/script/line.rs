//! The kinds of line in the output of `perf script` and `perf probe -l`.
//!
//! A thread's name can hold anything, so an event is read backwards from its address.

use memchr::memmem;
use operf_profile::{Pid, Tid, Timestamp};

use crate::Hit;

/// `COMM TID [CPU] SECONDS: GROUP:EVENT: (ADDRESS)`, or `(ADDRESS <- CALLER)` for a return.
#[derive(Debug)]
pub struct Event<'a> {
    pub hit: Hit<'a>,
    pub name: &'a [u8],
    pub address: u64,
    pub is_return: bool,
    /// What follows the address.
    pub rest: &'a [u8],
}

/// A function's name, and its file if that is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    pub function: &'a [u8],
    pub file: Option<&'a [u8]>,
}

fn number<const RADIX: u32>(digits: &[u8]) -> Option<u64> {
    let add = |sum: u64, &digit: &u8| {
        sum.checked_mul(RADIX.into())?.checked_add(char::from(digit).to_digit(RADIX)?.into())
    };
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// The hexadecimal number that opens `text`, and what follows it.
fn leading_hex(text: &[u8]) -> Option<(u64, &[u8])> {
    let text = text.strip_prefix(b"0x").unwrap_or(text);
    let (digits, rest) = text.split_at(text.iter().take_while(|b| b.is_ascii_hexdigit()).count());
    Some((number::<16>(digits)?, rest))
}

/// Takes the last word off `text`.
fn pop_word<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let trimmed = text.trim_ascii_end();
    let start = trimmed.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
    *text = &trimmed[..start];
    &trimmed[start..]
}

fn split_at_byte(text: &[u8], byte: u8) -> Option<(&[u8], &[u8])> {
    text.iter().position(|&found| found == byte).map(|at| (&text[..at], &text[at + 1..]))
}

fn split_at_last<'a>(text: &'a [u8], separator: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    memmem::rfind(text, separator).map(|at| (&text[..at], &text[at + separator.len()..]))
}

/// The part of `text` before the first `separator`, or all of it if there is none.
pub fn before<'a>(text: &'a [u8], separator: &[u8]) -> &'a [u8] {
    memmem::find(text, separator).map_or(text, |at| &text[..at])
}

/// Parses a time such as `5.000100:`.
fn nanoseconds(word: &[u8]) -> Option<u64> {
    let (seconds, fraction) = split_at_byte(word.strip_suffix(b":")?, b'.')?;
    let scale = 10_u64.pow(9_usize.checked_sub(fraction.len())? as u32);
    number::<10>(seconds)?.checked_mul(1_000_000_000)?.checked_add(number::<10>(fraction)? * scale)
}

/// Parses the line of an event. Any bracket may be the one that opens its address, so each is
/// tried.
pub fn event(line: &[u8]) -> Option<Event<'_>> {
    memchr::memchr_iter(b'(', line).find_map(|at| event_around(&line[..at], &line[at + 1..]))
}

fn event_around<'a>(mut head: &'a [u8], tail: &'a [u8]) -> Option<Event<'a>> {
    let (address, mut tail) = leading_hex(tail)?;
    let caller = tail.trim_ascii_start().strip_prefix(b"<-");
    if let Some(caller) = caller {
        tail = leading_hex(caller.trim_ascii_start())?.1;
    }
    let rest = tail.strip_prefix(b")")?;
    let name = pop_word(&mut head).strip_suffix(b":")?;
    let mut time = pop_word(&mut head);
    // The period stands between the time and the event's name, if it was asked for.
    if !time.ends_with(b":") {
        time = pop_word(&mut head);
    }
    let time = Timestamp(nanoseconds(time)?);
    let mut thread = pop_word(&mut head);
    if thread.starts_with(b"[") {
        thread = pop_word(&mut head);
    }
    let (pid, tid) = split_at_byte(thread, b'/').unwrap_or((b"0", thread));
    let pid = Pid(number::<10>(pid)?.try_into().ok()?);
    let tid = Tid(number::<10>(tid)?.try_into().ok()?);
    let hit = Hit {
        pid,
        tid,
        thread_name: head.trim_ascii(),
        time,
        stack_pointer: stack_pointer(rest),
        ..Hit::default()
    };
    Some(Event { hit, name, address, is_return: caller.is_some(), rest })
}

/// The value of `SP:` among the registers in `text`.
pub fn stack_pointer(text: &[u8]) -> Option<u64> {
    let is_named =
        |&colon: &usize| matches!(text[..colon], [.., b' ' | b'\t', b'S' | b's', b'P' | b'p']);
    let colon = memchr::memchr_iter(b':', text).find(is_named)?;
    leading_hex(&text[colon + 1..]).map(|(value, _)| value)
}

/// Whether this is the line of registers, which follows the frames of an event that has a stack.
pub fn is_registers(line: &[u8]) -> bool {
    line.starts_with(b"ABI:")
}

/// The count in `... PERF_RECORD_LOST lost 12`.
pub fn lost(mut line: &[u8]) -> Option<u64> {
    let count = number::<10>(pop_word(&mut line))?;
    (pop_word(&mut line) == b"lost" && pop_word(&mut line) == b"PERF_RECORD_LOST").then_some(count)
}

/// The address of `ADDRESS SYMBOL+0xOFFSET (FILE)`, and the rest for [`frame_symbol`].
pub fn frame(line: &[u8]) -> Option<(u64, &[u8])> {
    let (address, rest) = leading_hex(line)?;
    let (space, rest) = rest.split_first()?;
    let is_whole = rest.ends_with(b")") || !rest.trim_ascii().contains(&b' ');
    // Some words are hexadecimal numbers too.
    let has_digit = line.iter().any(u8::is_ascii_digit) || rest.contains(&b'/');
    (space.is_ascii_whitespace() && is_whole && has_digit).then(|| (address, rest.trim_ascii()))
}

/// Parses `SYMBOL+0xOFFSET (FILE)`. Returns `None` if the symbol is unknown.
pub fn frame_symbol(text: &[u8]) -> Option<Symbol<'_>> {
    // The name of a file can hold brackets, as in `(/bin/a (deleted))`, and so can that of a function.
    let parts = text.strip_suffix(b")").and_then(|text| {
        let path = memmem::rfind(text, b"(/").filter(|&at| at > 0);
        path.map(|at| (&text[..at], &text[at + 1..])).or_else(|| split_at_last(text, b" ("))
    });
    let (symbol, file) = parts.map_or((text, None), |(symbol, file)| (symbol, Some(file)));
    let function = split_at_last(symbol, b"+0x").map_or(symbol, |(name, _)| name).trim_ascii();
    let file = file.filter(|file| *file != b"inlined");
    (!function.is_empty() && function != b"[unknown]").then_some(Symbol { function, file })
}

/// Parses `GROUP:EVENT (on FUNCTION%return@SOURCE in FILE with ARGUMENTS)` into the event, and its
/// function if that has a name.
pub fn probe(line: &[u8]) -> Option<(&[u8], Option<Symbol<'_>>)> {
    let at = memmem::find(line, b"(on")?;
    let event = Some(pop_word(&mut &line[..at])).filter(|event| event.contains(&b':'))?;
    let (inside, _) = split_at_last(&line[at + 3..], b")")?;
    let words = inside.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let in_word = words.clone().skip(1).find(|word| *word == b"in");
    let (spot, file) = match in_word.and_then(|word| inside.element_offset(&word[0])) {
        Some(at) => (&inside[..at], Some(before(&inside[at + 2..], b" with ").trim_ascii())),
        None => (before(inside, b" with "), None),
    };
    let mut function = before(before(spot, b"@"), b"%return").trim_ascii();
    // Drop an offset or a line number within the function.
    if let Some(at) = function.iter().rposition(|byte| b"+:".contains(byte))
        && number::<10>(&function[at + 1..]).is_some()
    {
        function = &function[..at];
    }
    let has_name = !function.is_empty() && !function.starts_with(b"0x");
    Some((event, has_name.then_some(Symbol { function, file })))
}
