//! The values of `since:` and `until:`: a part of a history, on the clock.

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, Span, Timestamp, ToSpan, Zoned};
use operf_profile::ClockRange;

const FORMS: &str = "give a duration ago (90s, 1h30m, 7d), a time of day (03:10), \
                     a date (2026-03-01) or both (2026-03-01T03:10)";
/// A range that would end tomorrow or later, and be longer than this, is taken to have its ends in
/// the wrong order.
const LONGEST_INTO_TOMORROW: SignedDuration = SignedDuration::from_hours(12);

/// Why two moments make no range.
#[derive(Debug, thiserror::Error)]
pub enum ClockError {
    /// The range begins now or later.
    #[error("since: is {0}, which is not past\nhint: give an earlier time, such as since:1h")]
    NotPast(String),
    /// The range does not end after it begins.
    #[error(
        "the range is empty: since: is {since} and until: is {until}\n\
         hint: since: is the earlier end, as in since:2h until:1h, and a date means the start of its day"
    )]
    Empty {
        /// The start, as a local date and time.
        since: String,
        /// The end, as a local date and time.
        until: String,
    },
}

/// One end of a range.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Moment {
    /// A moment that was given by its date.
    Dated(Timestamp),
    /// A moment that was given by its distance from now.
    Ago(Timestamp),
    /// A time whose day depends on the other end of the range.
    TimeOfDay(Time),
}

impl Moment {
    pub fn parse(text: &str, now: &Zoned) -> Result<Self, &'static str> {
        let local = |time: DateTime| Some(time.to_zoned(now.time_zone().clone()).ok()?.timestamp());
        let midnight = |date: Date| local(date.into()).map(Self::Dated);
        let time_of_day = || {
            let mut times = ["%H:%M", "%H:%M:%S"].into_iter();
            times.find_map(|form| Time::strptime(form, text).ok()).map(Self::TimeOfDay)
        };
        let dated = || text.parse().ok().or_else(|| local(text.parse().ok()?)).map(Self::Dated);
        // A span may also be written with colons, but 25:00:00 is more likely a mistake.
        let ago = || {
            let span = text.parse::<Span>().ok().filter(|_| !text.contains(':'))?;
            Some(Self::Ago(now.checked_sub(span.abs()).ok()?.timestamp()))
        };
        let moment = match text {
            "now" => Some(Self::Ago(now.timestamp())),
            "today" => midnight(now.date()),
            "yesterday" => now.date().yesterday().ok().and_then(midnight),
            _ => time_of_day().or_else(dated).or_else(ago),
        };
        moment.ok_or(FORMS)
    }
}

/// The range between two moments. A time of day means its latest occurrence in the past, unless the
/// other end tells which day is meant.
pub(crate) fn clock_range(
    since: Option<Moment>,
    until: Option<Moment>,
    now: &Zoned,
) -> Result<ClockRange, ClockError> {
    let days = Days(now);
    let present = now.timestamp();
    let start = since.map(|since| match (since, until) {
        (Moment::Dated(start) | Moment::Ago(start), _) => start,
        (Moment::TimeOfDay(time), Some(Moment::Dated(end))) => days.before(time, end.min(present)),
        (Moment::TimeOfDay(time), _) => days.before(time, present),
    });
    let end = until.map(|until| match (until, start) {
        (Moment::Dated(end) | Moment::Ago(end), _) => end,
        (Moment::TimeOfDay(time), None) => days.before(time, present),
        (Moment::TimeOfDay(time), Some(start)) => {
            let past = days.before(time, present);
            let next = days.after(time, start);
            let is_reversed =
                days.date(next) > now.date() && next.duration_since(start) > LONGEST_INTO_TOMORROW;
            match since {
                Some(Moment::Ago(_)) if past > start => past,
                Some(Moment::TimeOfDay(same)) if same == time => start,
                _ if is_reversed => past,
                _ => next,
            }
        }
    });
    let seconds = |moment: Timestamp| u64::try_from(moment.as_second()).unwrap_or(0);
    match (start, end) {
        (Some(start), Some(end)) if seconds(start) >= seconds(end) => {
            Err(ClockError::Empty { since: days.show(start), until: days.show(end) })
        }
        (Some(start), _) if start >= present => Err(ClockError::NotPast(days.show(start))),
        _ => Ok(ClockRange { since: start.map(seconds), until: end.map(seconds) }),
    }
}

/// Calendar arithmetic in the time zone of the given moment.
struct Days<'a>(&'a Zoned);

impl Days<'_> {
    fn date(&self, moment: Timestamp) -> Date {
        self.0.time_zone().to_datetime(moment).date()
    }

    fn show(&self, moment: Timestamp) -> String {
        self.0.time_zone().to_datetime(moment).strftime("%F %T").to_string()
    }

    /// The moments at which clocks show `time` on the day of `moment` and the days next to it. On
    /// the night that clocks are set back, they may show it twice.
    fn around(&self, time: Time, moment: Timestamp) -> impl Iterator<Item = Timestamp> {
        let date = self.date(moment);
        let dates = (-1..=1).filter_map(move |days| date.checked_add(days.days()).ok());
        dates.flat_map(move |date| {
            let shown = self.0.time_zone().to_ambiguous_timestamp(date.to_datetime(time));
            [shown.compatible(), shown.later()].into_iter().flatten()
        })
    }

    fn before(&self, time: Time, limit: Timestamp) -> Timestamp {
        self.around(time, limit).filter(|&it| it < limit).max().unwrap_or(limit)
    }

    fn after(&self, time: Time, limit: Timestamp) -> Timestamp {
        self.around(time, limit).filter(|&it| it > limit).min().unwrap_or(limit)
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    /// The range in UTC, or the error, for words said at a moment in central Europe.
    fn range(now: &str, since: &str, until: &str) -> String {
        let zone = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        let now = now.parse::<Timestamp>().unwrap().to_zoned(zone);
        let moment = |text: &str| (!text.is_empty()).then(|| Moment::parse(text, &now).unwrap());
        let show = |seconds: Option<u64>| {
            let moment = seconds.map(|it| Timestamp::from_second(it as i64).unwrap());
            moment.map(|it| it.strftime("%d %T").to_string()).unwrap_or_default()
        };
        match clock_range(moment(since), moment(until), &now) {
            Ok(range) => format!("{}..{}", show(range.since), show(range.until)),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn each_form_names_its_moment() {
        for (word, moment) in [
            ("90s", "15 10:58:30"),
            ("1h30m", "15 09:30:00"),
            ("7d", "08 11:00:00"),
            ("3:10", "15 02:10:00"),
            ("13:00:05", "14 12:00:05"),
            ("today", "14 23:00:00"),
            ("yesterday", "13 23:00:00"),
            ("2026-01-10", "09 23:00:00"),
            ("2026-01-10T03:10", "10 02:10:00"),
            ("2026-01-10 03:10:07", "10 02:10:07"),
            ("2026-01-10T03:10Z", "10 03:10:00"),
            ("2026-01-10T03:10-05:00", "10 08:10:00"),
        ] {
            assert_eq!(range("2026-01-15T12:00+01", word, ""), format!("{moment}.."));
            assert_eq!(range("2026-01-15T12:00+01", "", word), format!("..{moment}"));
        }
    }

    #[test]
    fn the_other_end_tells_the_day_of_a_time() {
        for (now, since, until, expected) in [
            ("09:00", "23:50", "00:10", "14 22:50:00..14 23:10:00"),
            ("23:55", "23:50", "00:10", "15 22:50:00..15 23:10:00"),
            ("00:05", "23:50", "00:10", "14 22:50:00..14 23:10:00"),
            ("03:12", "03:10", "03:15", "15 02:10:00..15 02:15:00"),
            ("03:00", "03:10", "03:15", "14 02:10:00..14 02:15:00"),
            ("09:00", "04:00", "23:00", "15 03:00:00..15 22:00:00"),
            ("09:00", "1h", "17:00", "15 07:00:00..15 16:00:00"),
            ("09:00", "7d", "03:00", "08 08:00:00..15 02:00:00"),
            ("09:00", "2026-01-10T03:10", "03:15", "10 02:10:00..10 02:15:00"),
            ("09:00", "03:10", "2026-01-10T03:15", "10 02:10:00..10 02:15:00"),
            ("09:00", "03:10", "now", "15 02:10:00..15 08:00:00"),
        ] {
            assert_eq!(range(&format!("2026-01-15T{now}+01"), since, until), expected);
        }
    }

    #[test]
    fn clocks_that_change_are_followed() {
        assert_eq!(range("2026-10-25T02:10+01", "02:30", ""), "25 00:30:00..");
        assert_eq!(range("2026-10-25T09:00+01", "02:30", "02:40"), "25 01:30:00..25 01:40:00");
        assert_eq!(range("2026-10-25T09:00+01", "1d", "24h"), "24 07:00:00..24 08:00:00");
        assert_eq!(range("2026-03-29T09:00+02", "01:30", "03:30"), "29 00:30:00..29 01:30:00");
    }

    #[test]
    fn an_empty_range_is_refused() {
        let now = "2026-01-15T09:00+01";
        for (since, until) in [("1h", "2h"), ("03:15", "03:10"), ("3:10", "3:10"), ("1h", "60m")] {
            assert!(range(now, since, until).starts_with("the range is empty"), "{since} {until}");
        }
        assert!(range(now, "2026-01-16", "").contains("2026-01-16 00:00:00, which is not past"));
    }

    #[test]
    fn other_text_is_refused() {
        let now = Timestamp::UNIX_EPOCH.to_zoned(TimeZone::UTC);
        for text in ["", "10", "25:00", "25:00:00", "2026-13-01", "soon", "19000y"] {
            assert!(Moment::parse(text, &now).is_err(), "{text}");
        }
    }
}
