//! Functions that have lost their symbols, and whose bounds an unwind table still gives.
//!
//! The locations in such a function have no `function`. OProfile's layouts thus pool them by image,
//! and a debug file can name them later. A view that wants these functions apart looks its
//! locations up here.

use std::collections::BTreeMap;

use crate::{FileOffset, ImageId};

/// Where a function lies in its image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Its first byte.
    pub start: FileOffset,
    /// Its length in bytes.
    pub size: u64,
    /// The address of its first byte, as linked.
    pub address: u64,
}

impl Bounds {
    /// The linked address of a byte, if the function holds it.
    pub fn address_of(&self, offset: FileOffset) -> Option<u64> {
        let distance = offset.0.checked_sub(self.start.0).filter(|&it| it < self.size)?;
        Some(self.address.wrapping_add(distance))
    }
}

/// The bounds of the stripped functions that were hit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StrippedFunctions(BTreeMap<(ImageId, FileOffset), Bounds>);

impl StrippedFunctions {
    /// Adds a function, unless it is known.
    pub fn insert(&mut self, image: ImageId, bounds: Bounds) {
        self.0.entry((image, bounds.start)).or_insert(bounds);
    }

    /// The function that holds a byte of an image.
    pub fn covering(&self, image: ImageId, offset: FileOffset) -> Option<Bounds> {
        let (&(found, _), bounds) = self.0.range(..=(image, offset)).next_back()?;
        (found == image && bounds.address_of(offset).is_some()).then_some(*bounds)
    }

    /// Every function, by image and then by start.
    pub fn iter(&self) -> impl Iterator<Item = (ImageId, Bounds)> {
        self.0.iter().map(|(&(image, _), &bounds)| (image, bounds))
    }

    /// About how many bytes they take. The nodes of the tree can be half empty.
    pub(crate) fn footprint(&self) -> usize {
        2 * self.0.len() * size_of::<((ImageId, FileOffset), Bounds)>()
    }
}

impl Extend<(ImageId, Bounds)> for StrippedFunctions {
    fn extend<I: IntoIterator<Item = (ImageId, Bounds)>>(&mut self, functions: I) {
        for (image, bounds) in functions {
            self.insert(image, bounds);
        }
    }
}
