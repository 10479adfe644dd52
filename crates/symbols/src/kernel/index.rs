//! Kernel symbols in a form that answers with one small read, from a file or from memory.
//!
//! The file has the length and checksum of the [`Summary`], the summary, and then blocks of
//! functions. Only the summary is kept in memory. A change to this layout needs a new
//! `CACHE_VERSION`.

use std::fs::File;
use std::ops::Range;

use operf_profile::Name;
use serde::{Deserialize, Serialize};

use super::kallsyms::{Function, Lifetime, Listing};
use super::symbol::{KernelImage, KernelSymbol};
use crate::file::Content;

const BLOCK_FUNCTIONS: usize = 96;
const PREFIX_SIZE: u64 = 8;

/// An unbroken run of one image's code.
#[derive(Serialize, Deserialize)]
struct Span {
    range: Range<u64>,
    module: Option<Name>,
    base: u64,
}

/// Where [`BLOCK_FUNCTIONS`] functions lie in the file, from the end of the summary.
#[derive(Serialize, Deserialize)]
struct Block {
    first_address: u64,
    bytes: Range<u32>,
    checksum: u32,
}

/// A function in a block: its distance from the block's first address, its size and its name.
type Row<'a> = (u64, u64, &'a [u8]);

#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    /// The boot and the modules that the index was made for.
    key: String,
    pub text_base: u64,
    pub text: Range<u64>,
    spans: Vec<Span>,
    blocks: Vec<Block>,
}

pub(super) struct Index {
    content: Content,
    blocks_offset: u64,
    pub summary: Summary,
}

/// A block does not match its checksum.
pub(super) struct Damaged;

/// The runs of each image's code, by address.
fn spans(listing: &Listing, functions: &[Function], lifetime: Lifetime) -> Vec<Span> {
    let mut spans = Vec::new();
    if lifetime == Lifetime::Lasting {
        spans.push(Span { range: listing.text.clone(), module: None, base: listing.text_base });
    }
    for function in functions.iter().filter(|function| function.module.is_some()) {
        let Range { start, end } = function.range;
        match spans.last_mut() {
            Some(last) if last.range.end == start && last.module.as_ref() == function.module => {
                last.range.end = end;
            }
            _ => spans.push(Span {
                range: start..end,
                module: function.module.cloned(),
                base: function.base,
            }),
        }
    }
    spans.sort_by_key(|span| span.range.start);
    spans
}

/// Makes the bytes of an index of the functions of `listing` that have this lifetime.
pub(super) fn encode(listing: &Listing, lifetime: Lifetime, key: &str) -> Option<Vec<u8>> {
    let functions: Vec<_> =
        listing.functions().filter(|function| function.lifetime == lifetime).collect();
    let mut blocks = Vec::new();
    let mut body = Vec::new();
    for block in functions.chunks(BLOCK_FUNCTIONS) {
        let first_address = block[0].range.start;
        let rows: Vec<Row> = block
            .iter()
            .map(|f| (f.range.start - first_address, f.range.end - f.range.start, f.name))
            .collect();
        let start = body.len();
        body = postcard::to_extend(&rows, body).ok()?;
        let bytes = start.try_into().ok()?..body.len().try_into().ok()?;
        blocks.push(Block { first_address, bytes, checksum: crc32fast::hash(&body[start..]) });
    }
    let summary = Summary {
        key: key.into(),
        text_base: listing.text_base,
        text: listing.text.clone(),
        spans: spans(listing, &functions, lifetime),
        blocks,
    };
    let summary = postcard::to_stdvec(&summary).ok()?;
    let prefix = [summary.len() as u32, crc32fast::hash(&summary)].map(u32::to_le_bytes);
    Some([prefix.as_flattened(), &summary, &body].concat())
}

impl Index {
    /// Opens a cached index, if it was made under the same `key`.
    pub fn open(file: File, key: &str) -> Option<Self> {
        let size = file.metadata().ok()?.len();
        Self::new(Content::File { file, start: 0, size }).filter(|index| index.summary.key == key)
    }

    pub fn in_memory(bytes: Vec<u8>) -> Option<Self> {
        Self::new(Content::Memory(bytes))
    }

    fn new(content: Content) -> Option<Self> {
        let prefix = content.read(0, PREFIX_SIZE)?;
        let len = u64::from(u32::from_le_bytes(*prefix.first_chunk()?));
        let checksum = u32::from_le_bytes(*prefix.last_chunk()?);
        let summary = content.read(PREFIX_SIZE, len).filter(|s| crc32fast::hash(s) == checksum)?;
        let summary = postcard::from_bytes(&summary).ok()?;
        Some(Self { content, blocks_offset: PREFIX_SIZE + len, summary })
    }

    fn span(&self, address: u64) -> Option<&Span> {
        let spans = &self.summary.spans;
        let before = &spans[..spans.partition_point(|span| span.range.start <= address)];
        before.last().filter(|span| span.range.contains(&address))
    }

    pub fn covers(&self, address: u64) -> bool {
        self.span(address).is_some()
    }

    pub fn image_of(&self, address: u64) -> Option<KernelImage> {
        self.span(address).map(|span| KernelImage { module: span.module.clone(), base: span.base })
    }

    pub fn lookup(&self, address: u64) -> Result<Option<KernelSymbol>, Damaged> {
        let blocks = &self.summary.blocks;
        let before = &blocks[..blocks.partition_point(|block| block.first_address <= address)];
        let (Some(block), Some(span)) = (before.last(), self.span(address)) else {
            return Ok(None);
        };
        let offset = self.blocks_offset + u64::from(block.bytes.start);
        let bytes = self.content.read(offset, block.bytes.len() as u64);
        let bytes =
            bytes.filter(|bytes| crc32fast::hash(bytes) == block.checksum).ok_or(Damaged)?;
        let rows: Vec<Row> = postcard::from_bytes(&bytes).map_err(|_| Damaged)?;
        let distance = address - block.first_address;
        let row =
            rows.iter().find(|&&(start, size, _)| distance >= start && distance - start < size);
        Ok(row.map(|&(start, size, name)| KernelSymbol {
            module: span.module.clone(),
            image_base: span.base,
            name: name.into(),
            start: block.first_address + start,
            size,
        }))
    }
}
