//! Reads gperftools' CPU profile, which is made of words as wide as the program's pointers.
//!
//! After a header, each stack has a count, a depth and its addresses. A record with a count of 0
//! ends the stacks, and the text of the mappings follows.

use operf_profile::{Metric, Observation, Profile, Rate, Tally, Unit};

use super::Process;
use crate::assembly::plain_event;
use crate::source::Source;
use crate::{Options, Problem};

/// The format has no magic number. These bounds on the header keep other files from passing for it.
const MOST_HEADER_WORDS: u64 = 32;
const LONGEST_PERIOD_US: u64 = 1 << 30;

/// The little-endian words, of `width` bytes each, that have not been taken yet.
#[derive(Clone, Copy)]
struct Words<'a> {
    bytes: &'a [u8],
    width: usize,
}

impl Words<'_> {
    fn value(word: &[u8]) -> u64 {
        word.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
    }

    fn word(&mut self) -> Option<u64> {
        self.bytes.split_off(..self.width).map(Self::value)
    }

    /// Takes `count` words off the front.
    fn take(&mut self, count: u64) -> Option<Self> {
        let length = usize::try_from(count).ok()?.checked_mul(self.width)?;
        Some(Self { bytes: self.bytes.split_off(..length)?, ..*self })
    }

    /// Takes a count and the addresses of its stack.
    fn record(&mut self) -> Option<(u64, Self)> {
        let (count, depth) = (self.word()?, self.word()?);
        Some((count, self.take(depth)?))
    }
}

/// The period in microseconds, and the words after the header. Only the right width of word gives a
/// header that makes sense.
fn split_header(bytes: &[u8]) -> Option<(u64, Words<'_>)> {
    [8, 4].into_iter().find_map(|width| {
        let mut words = Words { bytes, width };
        let zero = words.word()?;
        let length = words.word()?;
        if zero != 0 || !(3..=MOST_HEADER_WORDS).contains(&length) {
            return None;
        }
        let mut header = words.take(length)?;
        let version = header.word()?;
        let period = header.word()?;
        let fits = version == 0 && (1..LONGEST_PERIOD_US).contains(&period);
        fits.then_some((period, words))
    })
}

/// The text after the last stack; empty if the file ends before that.
fn mappings_after(mut records: Words<'_>) -> &[u8] {
    while let Some((count, _)) = records.record() {
        if count == 0 {
            return records.bytes;
        }
    }
    &[]
}

pub fn recognises(head: &[u8]) -> bool {
    split_header(head).is_some()
}

pub fn read(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    let mut process = Process::new(&source, options);
    let bytes = source.into_bytes()?;
    let damaged = || Problem::Damaged("gperftools profile", "its header is garbled".into());
    let (period_us, mut records) = split_header(&bytes).ok_or_else(damaged)?;
    let mappings = mappings_after(records);
    let labels = process.load_mappings(mappings)?;
    let period = period_us * 1000;
    let metric = process.assembly.builder.metric(Metric {
        rate: Rate::Period(period),
        unit: Unit::CpuNanoseconds,
        ..plain_event("cpu", "CPU time, recorded by gperftools")
    });

    let mut samples = 0_u64;
    while let Some((count @ 1.., mut addresses)) = records.record() {
        let instruction = addresses.word();
        // Some unwinders give the interrupted instruction again, as if it were a return address.
        let mut after_repeat = addresses;
        if after_repeat.word() == instruction {
            addresses = after_repeat;
        }
        let callers = addresses.bytes.rchunks(addresses.width).map(Words::value);
        let stack = process.stack(callers, instruction)?;
        let tally = Tally { count, weight: count.saturating_mul(period) };
        process.assembly.builder.observe(Observation { metric, labels, stack, tally });
        samples = samples.saturating_add(count);
    }
    let is_cut = !mappings.ends_with(b"\n");
    Ok(process.finish(samples, is_cut))
}
