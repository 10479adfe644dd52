//! A ring buffer for each CPU, read in time order. Records near a possible loss are marked.

use std::os::fd::{AsFd, BorrowedFd};

use operf_kernel::{OpenError, Rings, Shape};
use operf_profile::Timestamp;
use operf_sys::clocks;
use operf_wire as wire;
use operf_wire::order::{self, Turn};

/// This holds some 170,000 hits: a fifth of a second at the highest rate that probes allow.
const LARGEST_RING: usize = 16 << 20;
const SMALLEST_RING: usize = 64 << 10;
const ALL_RINGS: usize = 256 << 20;
/// This much of the rings does not count against the memory limit, since smaller rings lose hits.
const BESIDE_LIMIT: usize = 32 << 20;
/// A ring with less room than this can refuse a record. The largest are mappings, with their paths.
const LARGEST_RECORD: u64 = 4096 + 256;

/// What [`HitRings::drain`] knows of a record.
#[derive(Clone, Copy)]
pub struct Origin {
    pub ring: usize,
    /// Whether records around its time may be missing.
    pub is_near_loss: bool,
}

pub struct HitRings {
    rings: Rings,
    /// For each ring, the position up to which it cannot have been full, and so has lost nothing.
    lossless_until: Vec<u64>,
    capacity: u64,
    /// When a full ring last got room again.
    lossy_until: Timestamp,
}

impl HitRings {
    /// Maps the rings. Given a `memory_limit`, they take at most half of it plus [`BESIDE_LIMIT`].
    pub fn map(cpus: &[u32], memory_limit: Option<usize>) -> Result<Self, OpenError> {
        let allowed = memory_limit.map_or(ALL_RINGS, |limit| BESIDE_LIMIT + limit / 2);
        let all_rings = allowed.min(ALL_RINGS);
        let share = (all_rings / cpus.len().max(1)).clamp(SMALLEST_RING, LARGEST_RING);
        let shapes = |size| vec![Shape { size, watermark: size / 16 }];
        let rings = Rings::map(cpus, SMALLEST_RING..1 << share.ilog2(), shapes)?;
        let capacity = rings.size(0) as u64 - LARGEST_RECORD;
        let lossless_until = vec![capacity; cpus.len()];
        Ok(Self { rings, lossless_until, capacity, lossy_until: Timestamp::ZERO })
    }

    /// The bytes that count against a memory limit.
    pub fn bytes_within_limit(&self) -> usize {
        (self.rings.all().len() * self.rings.size(0)).saturating_sub(BESIDE_LIMIT)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, BorrowedFd<'_>)> {
        self.rings.all().iter().map(|ring| (ring.cpu, ring.ring.as_fd()))
    }

    /// Visits the records that are there now.
    ///
    /// The kernel reports a loss only afterwards. By then a thread may have moved to another CPU, and
    /// its hits there would be paired wrongly. So we assume that a loss begins where a ring was full,
    /// and lasts until we have made room.
    pub fn drain(&mut self, mut visit: impl FnMut(&[u8], Origin)) {
        let mut was_full = false;
        self.rings.drain(|windows, due| {
            let mut positions = Vec::from_iter(due.iter().map(|(_, due)| due.start));
            let take_turn = |Turn { window: ring, record, .. }: Turn<'_>| {
                positions[ring] += record.len() as u64;
                was_full |= positions[ring] > self.lossless_until[ring];
                let is_in_gap = |(_, time): (u64, Timestamp)| time <= self.lossy_until;
                let is_near_loss = was_full || wire::id_and_time(record).is_some_and(is_in_gap);
                visit(record, Origin { ring, is_near_loss });
                0
            };
            order::merge(windows, |_| false, take_turn);
        });
        for (ring, lossless_until) in self.rings.all().iter().zip(&mut self.lossless_until) {
            let unread = ring.ring.unread();
            // If the ring filled up while we were reading, its mark stays until we have read that far.
            if !unread.contains(lossless_until) {
                *lossless_until = unread.start + self.capacity;
            }
        }
        if was_full {
            self.lossy_until = clocks::now();
        }
    }
}
