//! A small index of a large file, which says what parts of it a search can skip.

use std::ops::{Range, RangeInclusive};

const SMALLEST_BLOCK: u64 = 1024;
const MOST_BLOCKS: usize = 8192;

/// A run of entries: where it starts in the file, and the bounds of their keys.
#[derive(Clone, Copy)]
struct Block {
    offset: u64,
    lowest: u64,
    highest: u64,
}

/// The lowest and highest key in each block of a file. As the file grows, its blocks do.
#[derive(Default)]
pub struct BlockIndex {
    blocks: Vec<Block>,
    /// How often the size of a block has doubled from [`SMALLEST_BLOCK`].
    doublings: u32,
}

impl BlockIndex {
    /// Notes the keys of the entry at `offset`. Entries come in the order of the file.
    pub fn add(&mut self, offset: u64, keys: RangeInclusive<u64>) {
        let (lowest, highest) = keys.into_inner();
        if let Some(last) = self.blocks.last_mut()
            && (offset.saturating_sub(last.offset) >> self.doublings) < SMALLEST_BLOCK
        {
            last.lowest = last.lowest.min(lowest);
            last.highest = last.highest.max(highest);
            return;
        }
        if self.blocks.len() == MOST_BLOCKS {
            self.coarsen();
        }
        self.blocks.push(Block { offset, lowest, highest });
    }

    /// Halves the index by joining its blocks in pairs. Returns false if it is as small as can be.
    pub fn coarsen(&mut self) -> bool {
        if self.blocks.len() < 2 {
            return false;
        }
        let join = |pair: &[Block]| {
            let first = pair[0];
            let last = pair[pair.len() - 1];
            Block {
                offset: first.offset,
                lowest: first.lowest.min(last.lowest),
                highest: first.highest.max(last.highest),
            }
        };
        self.blocks = self.blocks.chunks(2).map(join).collect();
        self.doublings = (self.doublings + 1).min(u64::BITS - 1);
        true
    }

    /// The bytes of memory that it takes.
    pub fn footprint(&self) -> usize {
        self.blocks.capacity() * size_of::<Block>()
    }

    /// The parts of `offsets` that lie in each block, with the block's keys.
    pub fn blocks(
        &self,
        offsets: Range<u64>,
    ) -> impl DoubleEndedIterator<Item = (Range<u64>, RangeInclusive<u64>)> {
        let first = self.blocks.partition_point(|block| block.offset <= offsets.start);
        let after_last = self.blocks.partition_point(|block| block.offset < offsets.end);
        (first.saturating_sub(1)..after_last)
            .map(move |number| {
                let block = self.blocks[number];
                let end = self.blocks.get(number + 1).map_or(u64::MAX, |next| next.offset);
                let part = block.offset.max(offsets.start)..end.min(offsets.end);
                (part, block.lowest..=block.highest)
            })
            .filter(|(offsets, _)| !offsets.is_empty())
    }
}
