//! Finds the blob of generated code that holds an address.

use std::ops::Range;

use operf_profile::Address;

use super::layout::HeapLayout;
use crate::runtimes::Memory;

/// A JVM has three code heaps: for stubs, for profiled code, and for optimised code.
const MOST_HEAPS: u64 = 8;
/// The byte in the segment map for a segment that is in no block.
const FREE: u8 = 0xff;
/// Each read of the segment map goes back at least this many segments. With `MOST_READS`, that
/// covers the largest blob.
const SEGMENTS_PER_READ: u64 = 512;
const MOST_READS: usize = 256;

/// A part of the code cache. It is cut into segments, and a map has a byte for each: how many
/// segments to go back towards the start of its block.
struct Heap {
    addresses: Range<Address>,
    segment_map: Address,
    segment_bits: u64,
}

pub struct Heaps(Vec<Heap>);

impl Heaps {
    /// Returns `None` while the JVM is starting and has no heaps.
    pub fn read(memory: &mut dyn Memory, layout: &HeapLayout) -> Option<Self> {
        let list = memory.pointer(layout.list)?;
        let count =
            layout.list_length.at(memory, list).filter(|it| (1..=MOST_HEAPS).contains(it))?;
        let items = Address(layout.list_items.at(memory, list)?);
        let heaps = (0..count).map(|index| {
            let heap = memory.pointer(items.plus(8 * index))?;
            let space = heap.plus(layout.memory);
            let map = heap.plus(layout.segment_map);
            let start = Address(layout.space_start.at(memory, space)?);
            Some(Heap {
                addresses: start..Address(layout.space_end.at(memory, space)?),
                segment_map: Address(layout.space_start.at(memory, map)?),
                segment_bits: layout.segment_bits.at(memory, heap).filter(|&bits| bits < 16)?,
            })
        });
        heaps.collect::<Option<_>>().map(Self)
    }

    pub fn contains(&self, address: Address) -> bool {
        self.0.iter().any(|heap| heap.addresses.contains(&address))
    }

    /// The start of the block that holds an address, whether or not it is in use.
    pub fn block_at(&self, memory: &mut dyn Memory, address: Address) -> Option<Address> {
        let heap = self.0.iter().find(|heap| heap.addresses.contains(&address))?;
        let mut segment = address.distance_from(heap.addresses.start) >> heap.segment_bits;
        for _ in 0..MOST_READS {
            let first = segment.saturating_sub(SEGMENTS_PER_READ);
            let map = memory.bytes(heap.segment_map.plus(first), (segment - first + 1) as usize)?;
            while segment >= first {
                match map[(segment - first) as usize] {
                    0 => return Some(heap.addresses.start.plus(segment << heap.segment_bits)),
                    FREE => return None,
                    back => segment = segment.checked_sub(back.into())?,
                }
            }
        }
        None
    }
}
