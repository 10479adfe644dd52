//! OProfile's table of counts, and its brief form.

use std::io::{self, Write};
use std::time::Duration;

use operf_profile::Name;

use crate::layout::{Invocation, grouped, runs_remark, spread_remark, time_since_epoch};
use crate::mode::Mode;
use crate::report::{Report, Row};

const EVENT_PADDING: usize = 9;

pub fn write(
    invocation: &Invocation<'_>,
    report: &Report<'_>,
    out: &mut impl Write,
) -> io::Result<()> {
    let now = invocation
        .flags
        .time_interval
        .map(|interval| timestamp(time_since_epoch(), interval.length));
    if invocation.flags.brief_format {
        match (now, invocation.mode) {
            (Some(now), Mode::Command(_)) => writeln!(out, "timestamp,{now}")?,
            (Some(now), _) => writeln!(out, "t:{now}")?,
            (None, _) => {}
        }
        return report.rows.iter().try_for_each(|row| write_brief_row(row, out));
    }
    match now {
        Some(now) => writeln!(out, "\nCurrent time (seconds since epoch): {now}")?,
        None => writeln!(
            out,
            "\nEvents were actively counted for {}.",
            length_in_words(report.elapsed)
        )?,
    }
    let nature =
        if report.rows.iter().any(|row| row.figure.is_scaled) { "scaled" } else { "actual" };
    let subject = Name::printable(invocation.subject.as_bytes());
    let runs = runs_remark(report.runs);
    writeln!(out, "Event counts ({nature}) for {subject}{runs}:")?;

    let width =
        report.rows.iter().map(|row| row.planned.label().len()).max().unwrap_or(0) + EVENT_PADDING;
    let mut write_line = |event: &str, id: Option<String>, count: &str, last: &str| {
        let id = id.map(|id| format!("{id:<10}")).unwrap_or_default();
        writeln!(out, "\t{event:<width$}{id}{count:<25}{last}")
    };
    let id_heading = if invocation.mode.is_on_cpus() { "CPU" } else { "Task ID" };
    write_line(
        "Event",
        report.rows[0].cpu_or_tid.map(|_| id_heading.to_owned()),
        "Count",
        "% time counted",
    )?;
    report.rows.iter().try_for_each(|row| {
        let last = percent(row) + &spread_remark(row.figure.spread);
        write_line(
            &row.planned.label(),
            row.cpu_or_tid.map(|id| id.to_string()),
            &grouped(row.figure.count),
            &last,
        )
    })
}

fn write_brief_row(row: &Row<'_>, out: &mut impl Write) -> io::Result<()> {
    let id = row.cpu_or_tid.map(|id| format!("{id},")).unwrap_or_default();
    let spread = row.figure.spread.map(|spread| format!(",{spread:.2}")).unwrap_or_default();
    writeln!(out, "{id}{},{},{}{spread}", row.planned.label(), row.figure.count, percent(row))
}

fn percent(row: &Row<'_>) -> String {
    row.figure.percent.map_or("Event not counted".to_owned(), |percent| format!("{percent:.2}"))
}

fn with_tenths(time: Duration) -> String {
    format!("{}.{}", time.as_secs(), time.subsec_millis() / 100)
}

fn timestamp(now: Duration, interval: Duration) -> String {
    if interval.subsec_millis() == 0 { now.as_secs().to_string() } else { with_tenths(now) }
}

fn length_in_words(length: Duration) -> String {
    let (minutes, seconds) = (length.as_secs() / 60, length.as_secs() % 60);
    match (minutes, seconds) {
        (0, 0) => format!("{} nanoseconds", length.as_nanos()),
        (0, _) => format!("{} seconds", with_tenths(length)),
        // The leading space is OProfile's.
        (1, _) => format!(" 1 minute and {seconds} seconds"),
        _ => format!(" {minutes} minutes and {seconds} seconds"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_worded_by_its_size() {
        let words = |milliseconds| length_in_words(Duration::from_millis(milliseconds));
        assert_eq!(words(999), "999000000 nanoseconds");
        assert_eq!(words(1_250), "1.2 seconds");
        assert_eq!(words(61_000), " 1 minute and 1 seconds");
        assert_eq!(words(7_205_000), " 120 minutes and 5 seconds");
    }
}
