//! The executable mappings of one process, which turn an address into a file and an offset.
//!
//! The kernel reports each executable `mmap`, but no `munmap` or `mremap`. A mapping therefore stays
//! here until another covers it. No sample can fall in unmapped memory, and
//! `processes/new_regions.rs` looks for code that was moved.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use operf_profile::{Address, Name};
use operf_symbols::PlacedCode;
use operf_wire::FileKey;

use crate::code::ImageKey;

/// What lies behind a mapping.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Backing {
    /// A file. `base` is the address that its offset 0 would have, so an address less `base` is a
    /// file offset. `base` wraps if the file would start below address 0.
    File { image: ImageKey, base: Address },
    /// Memory that the process fills itself, as with JIT code.
    Anonymous(Rc<Region>),
}

/// Anonymous memory as it was mapped, before later mappings cut into it.
#[derive(Debug, PartialEq, Eq)]
pub struct Region {
    /// The name of the region's image, such as `anon`.
    pub label: Name,
    pub addresses: Range<Address>,
    /// The file behind it, if any, which is no program or library.
    pub file: FileKey,
    /// Whether the region has been searched for an ELF image.
    pub is_examined: Cell<bool>,
}

/// A range of executable addresses, and what they hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    pub addresses: Range<Address>,
    pub backing: Backing,
    /// Whether other code was at some of its addresses before.
    pub has_predecessor: bool,
}

impl Mapping {
    /// The mapping as code of a file, unless it is anonymous.
    pub fn file_code(&self) -> Option<FileCode> {
        let Backing::File { image, base } = self.backing else { return None };
        Some(FileCode { addresses: self.addresses.clone(), image, base })
    }
}

/// Addresses that hold the code of an image, whose byte 0 would be at `base`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileCode {
    pub addresses: Range<Address>,
    pub image: ImageKey,
    pub base: Address,
}

impl FileCode {
    pub fn placed(image: ImageKey, PlacedCode { addresses, base }: PlacedCode) -> Self {
        Self { addresses, image, base }
    }

    pub fn backing(&self) -> Backing {
        Backing::File { image: self.image, base: self.base }
    }

    /// The part of it that lies within `bounds`, if any does.
    pub fn within(&self, bounds: &Range<Address>) -> Option<Self> {
        let addresses = intersection(&self.addresses, bounds);
        (!addresses.is_empty()).then_some(Self { addresses, ..*self })
    }
}

pub fn intersection(a: &Range<Address>, b: &Range<Address>) -> Range<Address> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// Mappings in order of address, none overlapping. A child shares its parent's until either
/// changes.
#[derive(Clone, Debug, Default)]
pub struct AddressSpace {
    mappings: Rc<Vec<Mapping>>,
}

impl AddressSpace {
    /// The mapping that holds an address.
    #[inline]
    pub fn find(&self, address: Address) -> Option<&Mapping> {
        let index = self.mappings.partition_point(|mapping| mapping.addresses.end <= address);
        self.mappings.get(index).filter(|mapping| mapping.addresses.contains(&address))
    }

    /// The highest address that is mapped; 0 if none is.
    #[inline]
    pub fn last_address(&self) -> Address {
        Address(self.mappings.last().map_or(0, |last| last.addresses.end.0 - 1))
    }

    /// The parts of the mappings that lie within `bounds`.
    pub fn within(&self, bounds: &Range<Address>) -> impl Iterator<Item = Mapping> {
        let first = self.mappings.partition_point(|mapping| mapping.addresses.end <= bounds.start);
        let overlapping =
            self.mappings[first..].iter().take_while(|it| it.addresses.start < bounds.end);
        overlapping
            .map(|it| Mapping { addresses: intersection(&it.addresses, bounds), ..it.clone() })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Mapping> {
        self.mappings.iter()
    }

    /// The mappings at whose addresses we have never seen other code.
    pub fn first_occupants(&self) -> impl Iterator<Item = &Mapping> {
        self.mappings.iter().filter(|mapping| !mapping.has_predecessor)
    }

    /// Adds a mapping. The kernel reports no unmapping, so whatever was there has gone.
    pub fn insert(&mut self, addresses: Range<Address>, backing: Backing) {
        let has_predecessor =
            self.within(&addresses).any(|old| old.has_predecessor || old.backing != backing);
        self.replace(Mapping { addresses, backing, has_predecessor });
    }

    /// Corrects what lies behind addresses that are mapped already.
    pub fn restate(&mut self, addresses: Range<Address>, backing: Backing) {
        if self.within(&addresses).any(|old| old.backing != backing) {
            self.insert(addresses, backing);
        }
    }

    fn replace(&mut self, new: Mapping) {
        let Range { start, end } = new.addresses;
        if start >= end {
            return;
        }
        let mappings = Rc::make_mut(&mut self.mappings);
        let first = mappings.partition_point(|old| old.addresses.end <= start);
        let after_last = mappings.partition_point(|old| old.addresses.start < end);
        let covered = &mappings[first..after_last];
        let part = |old: &Mapping, addresses: Range<Address>| {
            (!addresses.is_empty()).then(|| Mapping { addresses, ..old.clone() })
        };
        let below = covered.first().and_then(|old| part(old, old.addresses.start..start));
        let above = covered.last().and_then(|old| part(old, end..old.addresses.end));
        mappings.splice(first..after_last, [below, Some(new), above].into_iter().flatten());
    }

    /// The size in bytes of the list, which a change must copy first if it is shared.
    pub fn size(&self) -> usize {
        size_of_val(&self.mappings[..])
    }

    /// This process's share of the memory that the mappings take.
    pub fn footprint(&self) -> usize {
        self.mappings.capacity() * size_of::<Mapping>() / Rc::strong_count(&self.mappings)
    }

    /// The files that are mapped.
    pub fn images(&self) -> impl Iterator<Item = ImageKey> + '_ {
        self.mappings.iter().filter_map(|mapping| match mapping.backing {
            Backing::File { image, .. } => Some(image),
            Backing::Anonymous(_) => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use operf_profile::Id;

    use super::*;

    #[test]
    fn a_new_mapping_replaces_just_what_it_covers() {
        let mut space = AddressSpace::default();
        for (index, addresses) in [10..50, 20..30, 60..70, 45..65].into_iter().enumerate() {
            let backing = Backing::File { image: ImageKey::from_index(index), base: Address(0) };
            let addresses = Address(addresses.start)..Address(addresses.end);
            space.insert(addresses, backing);
        }
        let owner = |address| match space.find(Address(address))?.backing {
            Backing::File { image, .. } => Some(image.index()),
            Backing::Anonymous(_) => None,
        };
        let owners = [9, 10, 20, 29, 30, 44, 45, 64, 65, 70].map(owner);
        assert_eq!(
            owners,
            [None, Some(0), Some(1), Some(1), Some(0), Some(0), Some(3), Some(3), Some(2), None]
        );
    }
}
