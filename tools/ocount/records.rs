//! Reports for scripts: a line of JSON each, or rows of CSV with the same fields.

use std::io::{self, Write};

use operf_events::Kind;
use operf_export::csv_failure;
use serde::Serialize;

use crate::layout::{Invocation, time_since_epoch};
use crate::report::{Report, Row};

#[derive(Serialize)]
struct EventRecord {
    event: String,
    count: Option<u64>,
    unit: Option<&'static str>,
    status: &'static str,
    percent_counted: Option<f64>,
    scaled: bool,
    spread_percent: Option<f64>,
    ratio: Option<f64>,
    ratio_unit: Option<&'static str>,
    kernel: bool,
    user: bool,
    cpu: Option<u32>,
    thread: Option<u32>,
}

#[derive(Serialize)]
struct Times {
    timestamp: f64,
    runs: usize,
    elapsed_seconds: f64,
    elapsed_spread_percent: Option<f64>,
    user_seconds: Option<f64>,
    system_seconds: Option<f64>,
}

#[derive(Serialize)]
struct Document<'a> {
    target: &'a str,
    #[serde(flatten)]
    times: Times,
    events: Vec<EventRecord>,
}

impl EventRecord {
    fn new(invocation: &Invocation<'_>, report: &Report<'_>, row: &Row<'_>) -> Self {
        let event = &row.planned.event;
        let figure = row.figure;
        let (ratio, ratio_unit) =
            report.ratio(row).map(|ratio| ratio.with_unit(invocation.mode)).unzip();
        Self {
            event: row.planned.label(),
            count: row.absence().is_none().then_some(figure.count),
            unit: (event.kind == Kind::Clock).then_some("ns"),
            status: row.absence().unwrap_or("counted"),
            percent_counted: figure.percent,
            scaled: figure.is_scaled,
            spread_percent: figure.spread,
            ratio,
            ratio_unit,
            kernel: event.kernel,
            user: event.user,
            cpu: row.cpu_or_tid.filter(|_| invocation.mode.is_on_cpus()),
            thread: row.cpu_or_tid.filter(|_| !invocation.mode.is_on_cpus()),
        }
    }
}

impl<'a> Document<'a> {
    fn new(invocation: &'a Invocation<'_>, report: &Report<'_>) -> Self {
        let times = Times {
            timestamp: time_since_epoch().as_millis() as f64 / 1000.0,
            runs: report.runs,
            elapsed_seconds: report.elapsed.as_secs_f64(),
            elapsed_spread_percent: report.elapsed_spread,
            user_seconds: report.usage.map(|usage| usage.user.as_secs_f64()),
            system_seconds: report.usage.map(|usage| usage.system.as_secs_f64()),
        };
        let events =
            report.rows.iter().map(|row| EventRecord::new(invocation, report, row)).collect();
        Self { target: &invocation.subject, times, events }
    }
}

pub fn write_json(
    invocation: &Invocation<'_>,
    report: &Report<'_>,
    out: &mut impl Write,
) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &Document::new(invocation, report))?;
    writeln!(out)
}

pub fn write_csv(
    invocation: &Invocation<'_>,
    report: &Report<'_>,
    with_header: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let document = Document::new(invocation, report);
    let mut writer = csv::WriterBuilder::new().has_headers(with_header).from_writer(out);
    for event in &document.events {
        writer.serialize((event, &document.times)).map_err(csv_failure)?;
    }
    writer.flush()
}
