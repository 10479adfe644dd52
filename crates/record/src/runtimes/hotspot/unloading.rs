//! Detects when a JVM may have freed code or classes, by the counters that it keeps for `jstat`.
//!
//! What we meet for the first time just after that may have taken the place of what the sample met.

use operf_profile::{Address, Timestamp};

use super::layout::CounterLayout;
use super::validity::LATELY;
use crate::runtimes::memory::{ChangingMemory, Memory};

/// The counters that are watched. Collector 0 is left out: it collects young objects, and frees
/// neither code nor classes.
const COUNTERS: [&[u8]; 3] = [
    b"java.cls.unloadedClasses\0",
    b"sun.gc.collector.1.invocations\0",
    b"sun.gc.collector.2.invocations\0",
];
/// All counters take 32 KB by default.
const MOST_BYTES: u64 = 256 << 10;

/// Watches the counters of one JVM. With `-XX:-UsePerfData` there are none, and nothing is
/// detected.
#[derive(Default)]
pub struct Unloading {
    /// The JVM adds counters as it starts, so they are looked for again when this changes.
    bytes_used: u64,
    counters: Vec<Address>,
    sum: Option<u64>,
    looked_at: Timestamp,
    /// When the counters could last be read.
    read_at: Timestamp,
    /// When the sum of the counters was last found to have changed.
    pub noticed_at: Timestamp,
}

impl Unloading {
    /// For a JVM that has been sampled since it started. All that its counters show at our first
    /// look has then happened among the samples that wait to be read.
    pub fn from_start() -> Self {
        Self { sum: Some(0), ..Self::default() }
    }

    /// Looks at the counters, unless that has been done since the sample.
    pub fn keep_up(
        &mut self,
        memory: &mut dyn ChangingMemory,
        layout: &CounterLayout,
        sample: Timestamp,
    ) {
        if self.looked_at < sample {
            self.looked_at = memory.now();
            self.find_counters(memory, layout);
            self.last_noticed(memory);
        }
    }

    /// Reads the counters, and returns when they were last found to have changed. All that has just
    /// been read has been in its place since then.
    pub fn last_noticed(&mut self, memory: &mut dyn ChangingMemory) -> Timestamp {
        let add = |sum: u64, &counter: &Address| Some(sum.wrapping_add(memory.word(counter)?));
        if self.counters.is_empty() {
            return self.noticed_at;
        }
        let may_have_unloaded = match self.counters.iter().try_fold(0, add) {
            Some(sum) => {
                self.read_at = memory.now();
                self.sum.replace(sum).is_some_and(|old| old != sum)
            }
            // The JVM has exited. If it was unloading when we last saw it, it may have gone on.
            None => self.read_at <= self.noticed_at.plus(LATELY),
        };
        if may_have_unloaded {
            self.noticed_at = memory.now();
        }
        self.noticed_at
    }

    fn find_counters(&mut self, memory: &mut dyn Memory, layout: &CounterLayout) -> Option<()> {
        let start = memory.pointer(layout.prologue)?;
        let used = layout.bytes_used.at(memory, start).filter(|&it| it != self.bytes_used)?;
        let bytes = memory.bytes(start, used.min(MOST_BYTES) as usize)?;
        self.bytes_used = used;
        self.counters.clear();
        let mut offset = layout.first_entry.of(&bytes)?;
        while self.counters.len() < COUNTERS.len() {
            let entry = bytes.get(offset as usize..)?;
            let name = entry.get(layout.entry_name.of(entry)? as usize..)?;
            if COUNTERS.iter().any(|counter| name.starts_with(counter)) {
                self.counters.push(start.plus(offset).plus(layout.entry_value.of(entry)?));
            }
            offset = offset.checked_add(layout.entry_length.of(entry).filter(|&it| it > 0)?)?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A JVM with one counter, which is `None` once it has exited.
    struct Jvm {
        counter: Option<u64>,
        milliseconds: u64,
    }

    impl Memory for Jvm {
        fn read(&mut self, _: Address, buffer: &mut [u8]) -> Option<()> {
            buffer.copy_from_slice(&self.counter?.to_le_bytes());
            Some(())
        }
    }

    impl ChangingMemory for Jvm {
        fn now(&self) -> Timestamp {
            Timestamp(self.milliseconds * 1_000_000)
        }
    }

    /// The millisecond of the last unloading that is assumed after these looks at the counter.
    fn noticed_after(looks: &[(u64, Option<u64>)]) -> u64 {
        let mut unloading = Unloading { counters: vec![Address(8)], ..Unloading::from_start() };
        for &(milliseconds, counter) in looks {
            unloading.last_noticed(&mut Jvm { counter, milliseconds });
        }
        unloading.noticed_at.0 / 1_000_000
    }

    #[test]
    fn an_exit_counts_as_an_unloading_only_soon_after_another() {
        assert_eq!(noticed_after(&[(5000, Some(1)), (5200, Some(1)), (5600, None)]), 5600);
        assert_eq!(noticed_after(&[(5000, Some(1)), (9000, Some(1)), (9025, None)]), 5000);
        assert_eq!(noticed_after(&[(5000, Some(0)), (5025, None)]), 0);
    }
}
