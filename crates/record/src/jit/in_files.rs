//! Queries by range of addresses, for code of a file that a runtime lists in its perf map or has
//! moved to anonymous memory.

use std::ops::Range;
use std::sync::Arc;

use operf_profile::Address;

use super::{JitCode, Lookup, Owner};
use crate::code::JitFunction;

impl JitCode {
    /// The listed functions that lie wholly within these addresses, the highest first.
    pub fn functions_within(
        &self,
        addresses: Range<Address>,
    ) -> impl Iterator<Item = &Arc<JitFunction>> {
        let Range { start, end } = addresses;
        let last_before = move |end| self.owners.known()?.last_in(start..end);
        std::iter::successors(last_before(end), move |function| last_before(function.start))
            .filter(move |function| start <= function.start && function.addresses().end <= end)
    }

    /// Returns how many samples at these addresses have no name, and resets their counts so that no
    /// note reports them.
    pub fn take_unnamed_hits(&mut self, addresses: Range<Address>) -> u64 {
        let mut hits = 0;
        for (_, seen) in self.seen.range_mut(addresses) {
            if matches!(seen.owner, Lookup::Settled(Owner::Nobody)) {
                hits += std::mem::take(&mut seen.hits);
            }
        }
        hits
    }
}
