//! Splits perf's data into records, unpacking those that `perf record -z` compressed.

use std::io::{self, BufRead, Read};

use ruzstd::decoding::FrameDecoder;

use crate::Problem;
use crate::fields::Fields;
use crate::source::append;

/// The types of record that perf adds to the kernel's, and the kernel's that only we need.
pub mod kind {
    pub const KERNEL_SYMBOL: u32 = 17;
    pub const DEFERRED_CHAIN: u32 = 22;
    pub const ATTRIBUTES: u32 = 64;
    pub const TRACING_DATA: u32 = 66;
    pub const BUILD_ID: u32 = 67;
    pub const FINISHED_ROUND: u32 = 68;
    pub const AUX_TRACE: u32 = 71;
    pub const TIME_CONVERSION: u32 = 79;
    pub const FEATURE: u32 = 80;
    pub const COMPRESSED: u32 = 81;
    pub const COMPRESSED_ALIGNED: u32 = 83;
    /// simpleperf's own types, whose sizes have 32 bits.
    pub const SIMPLEPERF: std::ops::Range<u32> = 0x8000..0x8100;
    pub const SIMPLEPERF_IDS: u32 = 0x8006;

    /// Whether we know what a type holds, and so that skipping it loses no sample.
    pub fn is_known(kind: u32) -> bool {
        matches!(kind, 1..=DEFERRED_CHAIN | ATTRIBUTES..=84 | 0x8001..=0x800a)
    }
}

/// The size of a `perf_event_header`.
pub const HEADER_SIZE: usize = 8;
const SIZE_LIMIT: usize = 64 << 20;
/// The limit on the compression ratio. Copies of stacks shrink some hundreds of times at best.
const RATIO_LIMIT: u64 = 4096;
/// The bytes that may be unpacked whatever the ratio.
const ALWAYS_ALLOWED: u64 = 64 << 20;
/// The size of the header of a zstd block.
const BLOCK_HEADER_SIZE: usize = 3;
const EMPTY_LAST_BLOCK: [u8; BLOCK_HEADER_SIZE] = [1, 0, 0];

/// A `perf_event_header`, with which every record starts.
pub struct RecordHeader {
    kind: u32,
    pub misc: u16,
    pub size: u16,
}

impl RecordHeader {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        Some(Self { kind: fields.u32()?, misc: fields.u16()?, size: fields.u16()? })
    }
}

/// A record's type and size; `None` if these bytes cannot be the start of a record.
fn parse_header(bytes: &[u8]) -> Option<(u32, usize)> {
    let RecordHeader { kind, misc, size } = RecordHeader::parse(bytes)?;
    let mut size = usize::from(size);
    if kind::SIMPLEPERF.contains(&kind) {
        size |= usize::from(misc) << 16;
    }
    // Stray bytes seldom pass for a type near the known ones, or for a size in whole words.
    let is_plausible = kind < 256 || kind::SIMPLEPERF.contains(&kind) || size % 8 == 0;
    (kind != 0 && is_plausible && (HEADER_SIZE..=SIZE_LIMIT).contains(&size))
        .then_some((kind, size))
}

/// The bytes that the next zstd block takes with its header, if that much has come.
fn whole_block_size(packed: &[u8]) -> Option<usize> {
    // A block of this type is one byte, and its header says how often that repeats.
    const RUN_LENGTH_BLOCK: usize = 1;
    let &[low, middle, high] = packed.first_chunk()?;
    let header = u32::from_le_bytes([low, middle, high, 0]) as usize;
    let block_type = (header >> 1) & 3;
    let content_size = if block_type == RUN_LENGTH_BLOCK { 1 } else { header >> 3 };
    let size = BLOCK_HEADER_SIZE + content_size;
    (size <= packed.len()).then_some(size)
}

/// Decompresses records. One zstd stream runs through all the compressed records, and perf never
/// ends it.
#[derive(Default)]
struct Unpacker {
    decoder: Option<FrameDecoder>,
    /// The start of a block whose rest has yet to come.
    packed: Vec<u8>,
    /// The bytes that are unpacked but not yet visited. They start with a record, and may end
    /// within one.
    plain: Vec<u8>,
    packed_total: u64,
    plain_total: u64,
}

type Visit<'a> = dyn FnMut(u32, &[u8]) -> Result<(), Problem> + 'a;

impl Unpacker {
    /// Takes more of the stream, and visits the records that are now whole. Returns whether the
    /// data made sense.
    fn add(&mut self, packed: &[u8], visit: &mut Visit<'_>) -> Result<bool, Problem> {
        self.packed_total += packed.len() as u64;
        let mut pending = std::mem::take(&mut self.packed);
        pending.extend_from_slice(packed);
        let mut rest = &pending[..];
        while !rest.is_empty() {
            let Some(decoder) = self.decoder.as_mut().filter(|old| !old.is_finished()) else {
                if self.decoder.insert(FrameDecoder::new()).init(&mut rest).is_err() {
                    self.decoder = None;
                    return Ok(false);
                }
                continue;
            };
            if whole_block_size(rest).is_none() {
                break;
            }
            // Decode one block at a time, since a few bytes can stand for very many.
            let one = ruzstd::decoding::BlockDecodingStrategy::UptoBlocks(1);
            if decoder.decode_blocks(&mut rest, one).is_err() {
                return Ok(false);
            }
            self.plain_total += decoder.collect_to_writer(&mut self.plain)? as u64;
            if self.plain_total > ALWAYS_ALLOWED + RATIO_LIMIT * self.packed_total {
                return Err(Problem::TooLarge(format!(
                    "unpacking to {RATIO_LIMIT} times its size"
                )));
            }
            if !self.visit_whole_records(visit)? {
                return Ok(false);
            }
        }
        self.packed = rest.to_vec();
        Ok(true)
    }

    fn visit_whole_records(&mut self, visit: &mut Visit<'_>) -> Result<bool, Problem> {
        let mut rest = &self.plain[..];
        while rest.len() >= HEADER_SIZE {
            let Some((kind, size)) = parse_header(rest) else {
                self.decoder = None;
                return Ok(false);
            };
            let Some(record) = rest.split_off(..size) else { break };
            visit(kind, record)?;
        }
        self.plain.drain(..self.plain.len() - rest.len());
        Ok(true)
    }

    /// Ends the stream, as the decoder holds back its last bytes until then.
    fn finish(mut self, visit: &mut Visit<'_>) -> Result<bool, Problem> {
        let was_whole = std::mem::take(&mut self.packed).is_empty();
        let is_open = self.decoder.as_ref().is_some_and(|decoder| !decoder.is_finished());
        if is_open && !self.add(&EMPTY_LAST_BLOCK, visit)? {
            return Ok(false);
        }
        Ok(was_whole && self.plain.is_empty())
    }
}

/// Visits each record with its type, and says whether all the data was whole records.
pub fn for_each(mut data: impl BufRead, visit: &mut Visit<'_>) -> Result<bool, Problem> {
    let mut record = Vec::new();
    let mut unpacker = Unpacker::default();
    let is_whole = loop {
        record.clear();
        if !append(&mut data, HEADER_SIZE, &mut record)? {
            break record.is_empty();
        }
        let Some((kind, size)) = parse_header(&record) else { break false };
        if !append(&mut data, size - HEADER_SIZE, &mut record)? {
            break false;
        }
        let mut body = Fields(&record).at(HEADER_SIZE);
        let mut skip = |count: Option<u64>| {
            let skipped = io::copy(&mut data.by_ref().take(count.unwrap_or(0)), &mut io::sink());
            skipped.map(|skipped| Some(skipped) == count)
        };
        let makes_sense = match kind {
            // These two are followed by data that their headers' sizes leave out.
            kind::TRACING_DATA => skip(body.u32().map(u64::from))?,
            kind::AUX_TRACE => skip(body.u64())?,
            kind::COMPRESSED => unpacker.add(body.0, visit)?,
            kind::COMPRESSED_ALIGNED => {
                let packed = body.u64().and_then(|size| body.bytes(size as usize));
                match packed {
                    Some(packed) => unpacker.add(packed, visit)?,
                    None => false,
                }
            }
            // The decoder holds records back past the end of their round, so the mark proves
            // nothing.
            kind::FINISHED_ROUND if unpacker.packed_total > 0 => true,
            _ => {
                visit(kind, &record)?;
                true
            }
        };
        if !makes_sense {
            break false;
        }
    };
    Ok(unpacker.finish(visit)? && is_whole)
}
