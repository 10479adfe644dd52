//! The value of `--by=time:STEP`, and the intervals into which it cuts the clock.

use std::ops::Range;

use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo, Timestamp};
use operf_profile::{RunTime, common_divisor, moment};

/// How many of a zone's latest changes of UTC offset are allowed for when a history is read.
const OFFSETS_ALLOWED_FOR: usize = 8;
const SECONDS_A_DAY: u64 = 86_400;

/// The length of an interval, in milliseconds; never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeStep(u64);

impl TimeStep {
    /// Reads a duration, or a number of seconds.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let of_span = || {
            let span = text.parse::<Span>().ok()?;
            Some(span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.as_secs_f64())
        };
        let seconds = text.parse().ok().or_else(of_span);
        let milliseconds = seconds.map(|seconds: f64| (seconds * 1e3).round());
        let step = milliseconds.filter(|it| (1.0..1e12).contains(it)).map(|it| Self(it as u64));
        step.ok_or("give the length of a row, as in time:500ms, time:10m or time:1d")
    }

    pub(crate) fn milliseconds(self) -> u64 {
        self.0
    }

    pub(crate) fn length(self) -> RunTime {
        RunTime::from_millis(self.0)
    }

    fn seconds(self) -> u64 {
        self.0.div_ceil(1000)
    }

    /// The longest slice, counted from the epoch, that never straddles two intervals in `zone`.
    pub fn slice_seconds(self, zone: &TimeZone) -> u64 {
        let now = Timestamp::now();
        let changes = zone.preceding(now).take(OFFSETS_ALLOWED_FOR).map(|change| change.offset());
        let offsets = changes.chain([zone.to_offset(now)]);
        offsets.map(|it| it.seconds().unsigned_abs().into()).fold(self.seconds(), common_divisor)
    }

    /// The bounds of the intervals that cover `range`, in seconds since the epoch. They lie at
    /// multiples of the step on the local clock, so a day begins at midnight and may have 23 or 25
    /// hours.
    pub(crate) fn bounds(self, range: Range<u64>, zone: &TimeZone) -> Vec<u64> {
        let step = self.seconds();
        let offset = |time| i64::from(zone.to_offset(moment(time)).seconds());
        let local = |time: u64| time.saturating_add_signed(offset(time));
        // A bound is a multiple of the step, or the moment at which the clock jumped over one.
        let is_bound =
            |time| local(time) % step == 0 || local(time) / step > local(time - 1) / step;
        let next = |mut time: u64| loop {
            let regular = time + step - local(time) % step;
            let change = zone.following(moment(time)).next();
            let change = change.map(|it| it.timestamp().as_second().unsigned_abs());
            time = change.map_or(regular, |change| change.clamp(time + 1, regular));
            if is_bound(time) {
                break time;
            }
        };
        // Near a change of the clock, the bound before the range may be more than one step back.
        let is_near_change = offset(range.start) != offset(range.start.saturating_sub(step));
        let margin = if is_near_change { step + SECONDS_A_DAY } else { step };
        let mut bounds = vec![next(range.start.saturating_sub(margin))];
        while let Some(&last) = bounds.last().filter(|&&last| last < range.end) {
            let following = next(last);
            if following <= range.start {
                bounds.clear();
            }
            bounds.push(following);
        }
        bounds
    }

    /// How the start of an interval is written: no finer than it needs to be.
    pub(crate) fn clock_format(self) -> &'static str {
        match self.seconds() {
            step if step % SECONDS_A_DAY == 0 => "%F",
            step if step % 60 == 0 => "%F %R",
            _ => "%F %T",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EUROPE: &str = "CET-1CEST,M3.5.0,M10.5.0/3";

    fn bounds(step: &str, zone: &str, from: &str, to: &str) -> String {
        let zone = TimeZone::posix(zone).unwrap();
        let seconds = |text: &str| text.parse::<Timestamp>().unwrap().as_second() as u64;
        let bounds = TimeStep::parse(step).unwrap().bounds(seconds(from)..seconds(to), &zone);
        let show = |&it: &u64| moment(it).to_zoned(zone.clone()).strftime("%d %R %Z").to_string();
        Vec::from_iter(bounds.iter().map(show)).join(", ")
    }

    #[test]
    fn intervals_follow_the_local_clock_through_its_changes() {
        assert_eq!(
            bounds("1d", EUROPE, "2026-10-25T23:30+01", "2026-10-26T01:00+01"),
            "25 00:00 CEST, 26 00:00 CET, 27 00:00 CET"
        );
        assert_eq!(
            bounds("1h", EUROPE, "2026-10-25T02:00+02", "2026-10-25T03:00+01"),
            "25 02:00 CEST, 25 02:00 CET, 25 03:00 CET"
        );
        assert_eq!(
            bounds("2h", EUROPE, "2026-03-29T01:00+01", "2026-03-29T03:30+02"),
            "29 00:00 CET, 29 03:00 CEST, 29 04:00 CEST"
        );
        assert_eq!(
            bounds("1h", "IST-5:30", "2026-01-01T00:00Z", "2026-01-01T00:30Z"),
            "01 05:00 IST, 01 06:00 IST"
        );
    }

    #[test]
    fn slices_divide_the_offsets_of_the_zone() {
        let slice = |step, zone| {
            TimeStep::parse(step).unwrap().slice_seconds(&TimeZone::posix(zone).unwrap())
        };
        assert_eq!([slice("1d", "UTC0"), slice("1d", EUROPE)], [86_400, 3600]);
        assert_eq!([slice("1h", "NPT-5:45"), slice("10m", EUROPE)], [900, 600]);
    }

    #[test]
    fn a_step_has_a_length() {
        assert_eq!(["0.5", "500ms"].map(TimeStep::parse), [Ok(TimeStep(500)); 2]);
        for text in ["", "0", "-1m", "1mo", "nan", "1e30", "10us"] {
            assert!(TimeStep::parse(text).is_err(), "{text}");
        }
    }
}
