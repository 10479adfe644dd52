//! The notes about a history, or a fleet's histories.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// What a range of a history lacks. Times are in seconds since the epoch.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error,
)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum HistoryNote {
    #[error(
        "{host} has no recording from {} to {}{}; that time is unknown, not idle",
        clock_time(*from), clock_time(*until), other_gaps(*gaps, *seconds)
    )]
    Gap {
        host: String,
        /// The start of the longest gap.
        from: u64,
        /// The end of the longest gap.
        until: u64,
        /// How many gaps the host has.
        gaps: usize,
        /// The length of all those gaps together.
        seconds: u64,
    },
    #[error(
        "{hosts} more hosts have gaps in this range, of {} in all\n\
         hint: `opfleet status` lists the hosts, and --by=time:10m shows what was recorded when",
        clock_duration(*seconds)
    )]
    MoreGaps { hosts: usize, seconds: u64 },
    #[error(
        "host:{pattern} adds nothing to this range; it may not have been recorded then\n\
         hint: `opfleet status` shows when each host last sent"
    )]
    HostUnseen { pattern: String },
    #[error(
        "{samples} samples were not kept, as they did not fit into the history's size or onto the disk\n\
         hint: raise --keep-size, or lower --frequency"
    )]
    NoRoomInHistory { samples: u64 },
    #[error(
        "the fleet's tables lack the stacks or functions of {samples} samples, which are shown as [missing]\n\
         hint: a host sends all again once its file samples/sent-* is removed and its sender restarted"
    )]
    StacksMissing { samples: u64 },
    #[error(
        "{samples} samples of JIT code are counted twice, as it was renamed after they had been sent"
    )]
    CountedTwice { samples: u64 },
    #[error(
        "a shard was replaced at {}; its part of the earlier samples is missing, \
         except where hosts still had them to send again",
        clock_time(*at)
    )]
    ShardReplaced { at: u64 },
}

/// The moment so many seconds after the epoch, or the latest one that can be represented.
pub fn moment(seconds: u64) -> Timestamp {
    let moment = seconds.try_into().ok().and_then(|seconds| Timestamp::from_second(seconds).ok());
    moment.unwrap_or(Timestamp::MAX)
}

/// A moment, in seconds since the epoch, as the local date and time.
pub fn clock_time(seconds: u64) -> String {
    moment(seconds).to_zoned(TimeZone::system()).strftime("%F %T").to_string()
}

/// Seconds as people write them, such as `1h 5m`.
pub fn clock_duration(seconds: u64) -> String {
    format!("{:#}", SignedDuration::from_secs(seconds.try_into().unwrap_or(i64::MAX)))
}

fn other_gaps(gaps: usize, seconds: u64) -> String {
    match gaps {
        ..=1 => String::new(),
        _ => format!(", the longest of {gaps} gaps of {} in all", clock_duration(seconds)),
    }
}
