//! Where a section or segment lies, in the file and in the linked address space.

use operf_profile::FileOffset;

/// The bytes of a section or segment that the file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The address of its first byte, as linked.
    pub address: u64,
    /// Its position in the file.
    pub offset: FileOffset,
    /// Its length in the file.
    pub size: u64,
}

impl Extent {
    pub(crate) fn holds_address(&self, address: u64) -> bool {
        address.checked_sub(self.address).is_some_and(|distance| distance < self.size)
    }

    pub(crate) fn end_address(&self) -> u64 {
        self.address.saturating_add(self.size)
    }
}
