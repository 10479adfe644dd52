//! Notices when a process moves an executable region with `mremap`, which the kernel does not
//! report.
//!
//! Only the process's list of mappings shows that. Programs move their text as they start, while a
//! JIT goes on making regions, so the list is read freely at first and a few times a second later.

use std::ops::Range;

use operf_profile::Address;
use operf_wire::FileKey;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::SnapshotMapping;

/// The cost of reading the list of mappings is its number of lines, and at least this.
const LEAST_COST: usize = 256;
/// The lines that may be read in a burst.
const BURST: usize = 32 * LEAST_COST;
/// The lines that each tidying allows anew.
const LINES_PER_TIDYING: usize = 4 * LEAST_COST;
/// A region that this many readings have shown in its place is taken to stay there.
const READINGS_PER_REGION: u8 = 8;
const MAX_REGIONS: usize = 4096;

/// The latest executable regions of a process, which it may be about to move over its text.
#[derive(Default)]
pub struct NewRegions {
    /// For each region, how many readings have shown it in its place.
    readings: FxHashMap<(Range<Address>, FileKey), u8>,
    lines_spent: usize,
}

fn length(addresses: &Range<Address>) -> u64 {
    addresses.end.distance_from(addresses.start)
}

impl NewRegions {
    pub fn add(&mut self, addresses: Range<Address>, file: FileKey) {
        if self.readings.len() < MAX_REGIONS {
            self.readings.insert((addresses, file), 0);
        }
    }

    /// Whether the mappings should be read now, and shown to [`Self::moved`].
    pub fn is_reading_due(&self) -> bool {
        !self.readings.is_empty() && self.lines_spent < BURST
    }

    /// Whether a new region may have a reading of its own. The rest of the allowance is kept for
    /// the drains, or one flurry of regions would use it up.
    pub fn has_readings_to_spare(&self) -> bool {
        self.lines_spent < BURST / 4
    }

    /// Takes a reading of the mappings. Returns those that have the file and length of a region
    /// which has left its place, and so may be that region.
    pub fn moved<'a>(&mut self, mappings: &'a [SnapshotMapping]) -> Vec<&'a SnapshotMapping> {
        self.lines_spent += mappings.len().max(LEAST_COST);
        let mut code = Vec::from_iter(mappings.iter().filter(|mapping| mapping.is_executable));
        let mut gone = FxHashSet::default();
        self.readings.retain(|(addresses, file), readings| {
            let index = code.partition_point(|mapping| mapping.addresses.end <= addresses.start);
            let is_in_place = (code.get(index))
                .is_some_and(|it| it.file == *file && it.addresses.contains(&addresses.start));
            if !is_in_place {
                gone.insert((*file, length(addresses)));
            }
            *readings += 1;
            is_in_place && *readings < READINGS_PER_REGION
        });
        code.retain(|mapping| gone.contains(&(mapping.file, length(&mapping.addresses))));
        code
    }

    pub fn tidy(&mut self) {
        self.lines_spent = self.lines_spent.saturating_sub(LINES_PER_TIDYING);
    }
}
