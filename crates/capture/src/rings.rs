//! Two rings for each CPU: one for samples, and one for the sideband records that give them meaning.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use operf_kernel::{CpuRing, OpenError, Rings, Shape};
use operf_record::{Feed, Recorder, RingRole};
use operf_sys::Ring;
use operf_sys::limits::page_size;

/// The indices of the two kinds of ring.
const SIDEBAND: usize = 0;
const SAMPLES: usize = 1;

const SMALLEST_SIDEBAND_RING: usize = 256 << 10;
const LARGEST_SIDEBAND_RING: usize = 1 << 20;
/// A sideband ring has room for a burst at this rate, about 100,000 mappings a second.
const SIDEBAND_BYTES_PER_MS: usize = 13_000;
/// After reading sideband records we let more gather, so that a storm of processes wakes us seldom.
/// The pause is two samples long, within these bounds: a shorter-lived process has few to be named.
const SHORTEST_PAUSE_MS: usize = 10;
const LONGEST_PAUSE_MS: usize = 80;
/// The largest sideband record is a mapping with a path of `PATH_MAX` bytes.
const LARGEST_SIDEBAND_RECORD: usize = 4096 + 128;
const LARGEST_SAMPLE: usize = 64 << 10;
const SMALLEST_RING: usize = 16 << 10;
/// Larger rings take long to map, and are the recorder's largest use of memory.
const LARGEST_RING: usize = 8 << 20;
/// The most that the sample rings of all CPUs take together.
const ALL_RINGS: usize = 512 << 20;
/// Copying this much of a stack keeps the target waiting for tens of microseconds.
const LONGEST_COPY: usize = 1 << 20;
/// If samples are this far apart, one copy may fill half a ring. rustc has a frame of 540 KB, and at
/// 19 Hz this raises the share of its stacks that are complete from 36% to 91%.
const TIME_TO_READ_A_COPY: Duration = Duration::from_millis(20);

/// The sample ring and the sideband ring of each CPU.
#[derive(Debug)]
pub struct SampleRings {
    rings: Rings,
    /// How long sideband records may go unread once some have been read.
    pub sideband_pause: Duration,
    /// The most of one stack that the kernel's walk may copy.
    pub longest_copy: u32,
    /// Whether the limit on locked memory made the rings smaller than we wanted.
    pub is_cramped: bool,
}

impl SampleRings {
    /// Maps rings that hold about half a second of samples, or as much of that as we may lock.
    /// A busy CPU takes a sample every `interval`, and writes `bytes_per_second`.
    pub fn map(cpus: &[u32], interval: Duration, bytes_per_second: u64) -> Result<Self, OpenError> {
        let pause_ms =
            (2 * interval.as_millis() as usize).clamp(SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS);
        let burst = pause_ms * SIDEBAND_BYTES_PER_MS;
        let for_sideband =
            burst.next_power_of_two().clamp(SMALLEST_SIDEBAND_RING, LARGEST_SIDEBAND_RING);
        let most_per_cpu = 1 << (ALL_RINGS / cpus.len().max(1)).ilog2();
        let half_a_second = (bytes_per_second / 2).min(LARGEST_RING as u64) as usize;
        let wanted = half_a_second.next_power_of_two().max(2 * for_sideband).min(most_per_cpu);
        let rings = Rings::map(cpus, SMALLEST_RING..wanted, |size| {
            let sideband = for_sideband.min(size / 2).max(SMALLEST_RING).max(page_size());
            // A sideband record wakes us at once, so that a file is opened while its process lives.
            vec![Shape { size: sideband, watermark: 1 }, Shape { size, watermark: size / 2 }]
        })?;
        let pause_ms =
            (rings.size(SIDEBAND) / SIDEBAND_BYTES_PER_MS).clamp(SHORTEST_PAUSE_MS, pause_ms);
        let sideband_pause = Duration::from_millis(pause_ms as u64);
        let copies_held = if interval >= TIME_TO_READ_A_COPY { 2 } else { 8 };
        let longest_copy = (rings.size(SAMPLES) / copies_held).min(LONGEST_COPY) as u32;
        Ok(Self { is_cramped: rings.size(SAMPLES) < wanted, rings, sideband_pause, longest_copy })
    }

    /// Gives a CPU its rings, unless it has them.
    pub fn add_cpu(&mut self, cpu: u32) -> Result<(), OpenError> {
        self.rings.add_cpu(cpu)
    }

    pub fn cpus(&self) -> Vec<u32> {
        self.rings.cpus()
    }

    /// A CPU's sideband ring and its sample ring, in that order.
    pub fn of(&self, cpu: u32) -> Option<(&Ring, &Ring)> {
        self.rings.get(SIDEBAND, cpu).zip(self.rings.get(SAMPLES, cpu))
    }

    /// The size of a sample ring.
    pub fn size(&self) -> usize {
        self.rings.size(SAMPLES)
    }

    /// The descriptors that become readable when it is time to drain.
    pub fn wakers(&self, with_sideband: bool) -> impl Iterator<Item = BorrowedFd<'_>> {
        let rings = self.rings.all().iter().filter(move |it| with_sideband || it.kind != SIDEBAND);
        rings.map(|it| it.ring.as_fd())
    }

    /// Reads all that is in the rings, and returns whether there were sideband records among it.
    /// `after_look` is called after the second look at the rings, and before any record is read.
    pub fn drain(
        &mut self,
        feed: &mut Feed,
        recorder: &mut Recorder,
        after_look: &mut dyn FnMut(&mut Feed),
    ) -> bool {
        // A ring with more unread bytes than this may have had no room for a record.
        let sideband_limit = self.rings.size(SIDEBAND) - LARGEST_SIDEBAND_RECORD;
        let sample_limit = self.size() - LARGEST_SAMPLE.min(self.size() / 4);
        let mut had_sideband = false;
        self.rings.drain(|windows, due| {
            let roles = Vec::from_iter(due.iter().map(|(ring, due)| {
                let CpuRing { cpu, kind, .. } = **ring;
                let holds_sideband = kind == SIDEBAND;
                let limit = if holds_sideband { sideband_limit } else { sample_limit };
                RingRole { cpu, holds_sideband, is_full: (due.end - due.start) as usize > limit }
            }));
            after_look(feed);
            feed.drain(windows, &roles, recorder);
            let mut read = windows.iter().zip(&roles).filter(|(window, _)| window.consumed() > 0);
            had_sideband = read.any(|(_, role)| role.holds_sideband);
        });
        had_sideband
    }
}
