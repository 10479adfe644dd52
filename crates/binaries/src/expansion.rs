//! What is learnt while a profile's inlined functions get frames of their own.

use operf_profile::{Function, Image, LocationId, Name, Profile, Table};
use operf_symbols::InlinedCopy;
use rustc_hash::FxHashMap;

use crate::sources::SourceLine;

/// The lines and inlined copies of one profile. The frames at one address differ in their lines, so
/// these could not be found again from the address alone.
pub(crate) struct Expansion {
    /// The line that each location is running.
    pub lines: Table<LocationId, Option<SourceLine>>,
    /// For each function that exists only inlined, the copy at its address.
    copies: FxHashMap<CopyKey, InlinedCopy>,
}

#[derive(PartialEq, Eq, Hash)]
struct CopyKey {
    path: Name,
    address: u64,
    name: Name,
}

impl CopyKey {
    fn of(image: &Image, function: &Function) -> Self {
        Self { path: image.path.clone(), address: function.address, name: function.name.clone() }
    }
}

impl Expansion {
    /// An expansion in which no location of the profile has a line yet.
    pub fn of(profile: &Profile) -> Self {
        Self { lines: profile.locations.map(|_| None), copies: FxHashMap::default() }
    }

    pub fn add_copy(&mut self, image: &Image, function: &Function, copy: InlinedCopy) {
        self.copies.insert(CopyKey::of(image, function), copy);
    }

    /// The copy that stands for `function`, if that exists only inlined and so has no size.
    pub fn copy_of(&self, image: &Image, function: &Function) -> Option<InlinedCopy> {
        self.copies.get(&CopyKey::of(image, function)).copied().filter(|_| function.size == 0)
    }
}
