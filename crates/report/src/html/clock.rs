//! Where the timeline of a history lies on the clock, and when its hosts were recorded.

use jiff::tz::TimeZone;
use operf_profile::moment;
use operf_profile::{ClockRange, Coverage, RecordedSpan, Run};
use serde::Serialize;

/// The most changes of the zone's offset that are listed, as a damaged file may span centuries.
const MOST_OFFSETS: usize = 100;

/// A history's relation to the wall clock. Times are milliseconds on the timeline, except `origin`.
#[derive(Serialize)]
pub struct Clock {
    /// The start of the timeline, in milliseconds since the epoch.
    origin: u64,
    /// The range that was asked for. The first and the last slice may reach beyond it.
    since: Option<u64>,
    until: Option<u64>,
    /// The offsets from UTC of the zone in which the page is written. The reader's zone is not used, so
    /// that the page agrees with its own notes.
    offsets: Vec<Offset>,
    hosts: Vec<Host>,
}

#[derive(Serialize)]
struct Offset {
    from: u64,
    seconds: i32,
    name: String,
}

#[derive(Serialize)]
struct Host {
    name: String,
    /// The start, the end and the lost samples of each stretch in which the host was recorded.
    spans: Vec<[u64; 3]>,
}

impl Clock {
    pub fn of(run: &Run, coverage: &Coverage, asked: ClockRange) -> Self {
        let on_timeline = |time: u64| time.saturating_sub(run.started).saturating_mul(1000);
        let zone = TimeZone::system();
        let end = run.started.saturating_add(run.end().as_secs());
        let changes = zone.following(moment(run.started)).take(MOST_OFFSETS);
        let changes = changes.map(|change| change.timestamp().as_second().unsigned_abs());
        let offset = |from: u64| {
            let info = zone.to_offset_info(moment(from));
            Offset {
                from: on_timeline(from),
                seconds: info.offset().seconds(),
                name: info.abbreviation().into(),
            }
        };
        let starts = [run.started].into_iter().chain(changes.take_while(|&time| time <= end));
        let span =
            |it: &RecordedSpan| [it.time.start.as_millis(), it.time.end.as_millis(), it.lost];
        let host = |spans: &[RecordedSpan]| Host {
            name: spans[0].host.to_string(),
            spans: spans.iter().map(span).collect(),
        };
        Self {
            origin: run.started.saturating_mul(1000),
            since: asked.since.map(on_timeline),
            until: asked.until.map(on_timeline),
            offsets: starts.map(offset).collect(),
            hosts: coverage.hosts().map(host).collect(),
        }
    }
}
