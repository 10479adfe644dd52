//! The words for the part of a history that a report shows.

use jiff::tz::TimeZone;
use operf_profile::moment;
use operf_profile::{Run, clock_duration};

use crate::plural::counted;

/// Describes a history's run, as in `2026-03-01 03:10:00 to 03:15:00 CET, 4m recorded`. `None` for
/// an ordinary run.
pub(crate) fn describe_range(run: &Run) -> Option<String> {
    let (range, coverage) = run.clock_range().zip(run.coverage.as_ref())?;
    let [from, to] = [range.start, range.end].map(|it| moment(it).to_zoned(TimeZone::system()));
    // The start names its zone, and the end its date, only if they differ.
    let from_format = if from.offset() == to.offset() { "%F %T" } else { "%F %T %Z" };
    let to_format = if from.date() == to.date() { "%T %Z" } else { "%F %T %Z" };
    let times = Vec::from_iter(coverage.recorded_by_host().map(|(_, time)| time as f64 / 1e9));
    let mean = clock_duration((times.iter().sum::<f64>() / times.len() as f64).round() as u64);
    let recorded = match times.len() {
        ..=1 => format!("{mean} recorded"),
        hosts if times.iter().all(|&time| time == times[0]) => {
            format!("{mean} recorded on {}", counted(hosts as u64, "host"))
        }
        hosts => format!("a mean of {mean} recorded on {}", counted(hosts as u64, "host")),
    };
    Some(format!("{} to {}, {recorded}", from.strftime(from_format), to.strftime(to_format)))
}
