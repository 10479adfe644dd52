//! A cache of the code ids and steps that walks have used lately.
//!
//! The unwinder looks up every frame of every sample here. The cache is two-way set-associative,
//! and a set lies within one cache line, so a hit costs at most one miss in the processor's cache,
//! which can be prefetched. Without the cache, a stack takes twice as long (`server`).

use operf_profile::{Address, FileOffset, Id};
use operf_sys::cache;

use crate::address_space::{AddressSpace, Backing};
use crate::code::{CodeId, ImageKey};
use crate::unwind::StepId;

/// The cache has 2 to the power of this many sets.
const BITS: u32 = 14;

type Entry = (CodeId, StepId);
/// One set of the cache: two keys with their entries, the newer first.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Pair([Option<(u64, Entry)>; 2]);

/// The cache. It takes no memory until the first insertion.
#[derive(Default)]
pub struct RecentCode(Vec<Pair>);

/// Packs an image and a file offset into one key. Offsets beyond 4 GiB have none.
#[inline]
pub fn key(image: ImageKey, offset: u64) -> Option<u64> {
    Some((image.index() as u64) << 32 | u64::from(u32::try_from(offset).ok()?))
}

#[inline]
fn hash(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS)) as usize
}

impl RecentCode {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn insert(&mut self, image: ImageKey, offset: FileOffset, entry: Entry) {
        let Some(key) = key(image, offset.0) else { return };
        self.0.resize(1 << BITS, Pair::default());
        let Pair(pair) = &mut self.0[hash(key)];
        let is_other = |old: &Option<(u64, Entry)>| old.is_some_and(|(known, _)| known != key);
        *pair = [Some((key, entry)), pair.iter().copied().find(is_other).flatten()];
    }

    /// Starts loading the entries of those `addresses` that lie in the same mapping as `near`.
    #[inline]
    pub fn prefetch(&self, space: &AddressSpace, near: u64, addresses: impl Iterator<Item = u64>) {
        let Some((start, length, key_of_start)) = keys_around(space, near) else { return };
        let Some(pairs) = self.0.first_chunk::<{ 1 << BITS }>() else { return };
        for address in addresses {
            // Most words of a stack are no return addresses. Clamping them avoids a branch that
            // could not be predicted.
            let distance = address.wrapping_sub(start).min(length);
            cache::prefetch(&pairs[hash(key_of_start + distance)]);
        }
    }

    /// A function that finds entries by their address in one process. It remembers the last
    /// mapping, since a caller is most often in the same file.
    #[inline]
    pub fn finder(&self, space: &AddressSpace) -> impl FnMut(u64) -> Option<Entry> {
        let pairs = &self.0[..];
        // The mapping of the previous address, at first an empty one.
        let mut start = 0;
        let mut length = 0;
        let mut key_of_start = 0;
        #[inline(always)]
        move |address| {
            if address.wrapping_sub(start) >= length {
                (start, length, key_of_start) = keys_around(space, address)?;
            }
            let key = key_of_start + (address - start);
            match pairs.get(hash(key))?.0 {
                [Some((known, entry)), _] | [_, Some((known, entry))] if known == key => {
                    Some(entry)
                }
                _ => None,
            }
        }
    }
}

/// The start and length of the mapping that holds `address`, and the key of that start.
#[inline]
fn keys_around(space: &AddressSpace, address: u64) -> Option<(u64, u64, u64)> {
    let mapping = space.find(Address(address))?;
    let Backing::File { image, base } = mapping.backing else { return None };
    let start = mapping.addresses.start.0;
    let length = mapping.addresses.end.distance_from(mapping.addresses.start);
    let offset = mapping.addresses.start.offset_from(base).0;
    // The whole mapping must have keys, so that they can be found by addition.
    key(image, offset.checked_add(length)?)?;
    Some((start, length, key(image, offset)?))
}
