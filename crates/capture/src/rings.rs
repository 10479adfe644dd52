//! Two rings for each CPU: one for samples, and one for the sideband records that give them meaning.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use operf_kernel::{CpuRing, OpenError, Rings, Shape};
use operf_record::{Feed, Recorder, RingRole};
use operf_sys::Ring;
use operf_sys::limits::page_size;

use crate::Plan;

/// The two kinds of ring.
const SIDEBAND: usize = 0;
const SAMPLES: usize = 1;

const SIDEBAND_RINGS: [usize; 2] = [256 << 10, 1 << 20];
/// A ring of sideband records has room for a burst at this rate, about 100,000 mappings a second.
const SIDEBAND_BYTES_PER_MS: usize = 13_000;
/// After some sideband records we let others gather, so that a storm of processes wakes us seldom. The pause
/// is two samples long, within these bounds: a process that lives less has few samples to be named.
const SIDEBAND_PAUSES_MS: [usize; 2] = [10, 80];
/// The largest sideband record is a mapping with a path of `PATH_MAX` bytes.
const LARGEST_SIDEBAND_RECORD: usize = 4096 + 128;
const LARGEST_SAMPLE: usize = 64 << 10;
const SMALLEST_RING: usize = 16 << 10;
/// Larger rings take long to map, and are the recorder's largest use of memory.
const LARGEST_RING: usize = 8 << 20;
const ALL_RINGS: usize = 512 << 20;
/// Copying this much of a stack keeps the target waiting for tens of microseconds.
const LONGEST_COPY: usize = 1 << 20;
/// With this long between samples, one copy may fill half a ring. rustc has a frame of 540 KB, and at
/// 19 Hz that takes its whole stacks from 36% to 91%.
const TIME_TO_READ_A_COPY: Duration = Duration::from_millis(20);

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
    pub fn map(cpus: &[u32], plan: &Plan) -> Result<Self, OpenError> {
        let ([shortest, longest], [smallest, largest]) = (SIDEBAND_PAUSES_MS, SIDEBAND_RINGS);
        let pause_ms = (2 * plan.interval().as_millis() as usize).clamp(shortest, longest);
        let for_sideband =
            (pause_ms * SIDEBAND_BYTES_PER_MS).next_power_of_two().clamp(smallest, largest);
        let share = 1 << (ALL_RINGS / cpus.len().max(1)).ilog2();
        let wanted =
            ((plan.bytes_per_second() / 2).min(LARGEST_RING as u64) as usize).next_power_of_two();
        let wanted = wanted.max(2 * for_sideband).min(share);
        let rings = Rings::map(cpus, SMALLEST_RING..wanted, |size| {
            let sideband = for_sideband.min(size / 2).max(SMALLEST_RING).max(page_size());
            // A sideband record wakes us at once, so that a file can be opened while its process still lives.
            vec![Shape { size: sideband, watermark: 1 }, Shape { size, watermark: size / 2 }]
        })?;
        let pause_ms = (rings.size(SIDEBAND) / SIDEBAND_BYTES_PER_MS).clamp(shortest, pause_ms);
        let sideband_pause = Duration::from_millis(pause_ms as u64);
        let copies_held = if plan.interval() >= TIME_TO_READ_A_COPY { 2 } else { 8 };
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

    /// A CPU's ring of sideband records, and that of its samples.
    pub fn of(&self, cpu: u32) -> Option<(&Ring, &Ring)> {
        self.rings.get(SIDEBAND, cpu).zip(self.rings.get(SAMPLES, cpu))
    }

    /// The size of a ring of samples.
    pub fn size(&self) -> usize {
        self.rings.size(SAMPLES)
    }

    /// The descriptors that become readable when it is time to drain.
    pub fn wakers(&self, with_sideband: bool) -> impl Iterator<Item = BorrowedFd<'_>> {
        let rings = self.rings.all().iter().filter(move |it| with_sideband || it.kind != SIDEBAND);
        rings.map(|it| it.ring.as_fd())
    }

    /// Reads all that is in the rings, and says whether there were sideband records among it.
    /// `after_look` is called once what will be read is settled.
    pub fn drain(
        &mut self,
        feed: &mut Feed,
        recorder: &mut Recorder,
        after_look: &mut dyn FnMut(&mut Feed),
    ) -> bool {
        let fullest = [
            self.rings.size(SIDEBAND) - LARGEST_SIDEBAND_RECORD,
            self.size() - LARGEST_SAMPLE.min(self.size() / 4),
        ];
        let mut had_sideband = false;
        self.rings.drain(|windows, due| {
            let roles = Vec::from_iter(due.iter().map(|(ring, due)| {
                let CpuRing { cpu, kind, .. } = **ring;
                let is_full = (due.end - due.start) as usize > fullest[kind];
                RingRole { cpu, holds_sideband: kind == SIDEBAND, is_full }
            }));
            after_look(feed);
            feed.drain(windows, &roles, recorder);
            let mut read = windows.iter().zip(&roles).filter(|(window, _)| window.consumed() > 0);
            had_sideband = read.any(|(_, role)| role.holds_sideband);
        });
        had_sideband
    }
}
