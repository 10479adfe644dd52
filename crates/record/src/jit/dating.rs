//! Decides when the entries of a jitdump take effect.
//!
//! If their times cannot be converted, they all take effect together after the last sample. Only
//! then is it known which addresses had a single owner, and those alone get its name.

use operf_profile::{RuntimeTime, Timestamp};
use operf_sys::clocks::{RuntimeClocks, Unconvertible};

use super::listing::Chunk;

/// Converts the times in one jitdump to the clock of the kernel's records.
pub struct Dating {
    clocks: RuntimeClocks,
    exec_time: Timestamp,
    /// When the process mapped the jitdump, if we saw that.
    mapped: Option<Timestamp>,
    /// Whether the times so far could be used; `None` before the first entry.
    verdict: Option<Result<(), Unconvertible>>,
}

impl Dating {
    pub fn new(clocks: RuntimeClocks, exec_time: Timestamp, mapped: Option<Timestamp>) -> Self {
        // perf gives the time 0 to the mappings that it found in a running process.
        let mapped = mapped.filter(|&time| time != Timestamp::ZERO);
        Self { clocks, exec_time, mapped, verdict: None }
    }

    /// Why the times cannot be converted, if they cannot.
    pub fn problem(&self) -> Option<Unconvertible> {
        self.verdict?.err()
    }

    /// Gives each entry of a chunk a time, none before `earliest`, and returns the last. `created`
    /// is the time in the jitdump's header.
    pub fn date(
        &mut self,
        chunk: &mut Chunk,
        created: RuntimeTime,
        earliest: Timestamp,
    ) -> Timestamp {
        self.clocks.refresh();
        chunk.date(earliest, |time| {
            let check = || self.clocks.check_start(created, time, self.exec_time, self.mapped);
            let converted = self.verdict.unwrap_or_else(check).and_then(|()| match time {
                // An odd entry without a time follows the one before it.
                RuntimeTime::Unknown => Ok(earliest),
                time => self.clocks.convert(time),
            });
            self.verdict = Some(converted.map(drop));
            converted.unwrap_or(Timestamp::NEVER)
        })
    }
}
