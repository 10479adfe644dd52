//! `--keep`: the flags of a rolling history, and the writing of it by the clock.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::ensure;
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use operf_cli::warning;
use operf_events::Event;
use operf_profile::{LabelKey, Name, Run, RunTime, Timestamp, Update};
use operf_record::WorkloadLabels;
use operf_store::history::{HistoryWriter, Retention, SMALLEST_SIZE};
use operf_store::{SessionDir, StoreError};
use operf_sys::clocks;

use crate::saver::Writer;

const LONGEST_WINDOW_SECONDS: u64 = 3600;
const LONGEST_LABEL: usize = 1024;

#[derive(Debug, Args)]
pub struct HistoryFlags {
    /// Add to a rolling history, and delete what is older than this, such as 12h or 7d
    #[arg(long, value_name = "AGE", value_parser = operf_cli::period)]
    #[arg(conflicts_with_all = ["heap", "separate_time"])]
    keep: Option<Duration>,
    /// The most that the history may take on the disk
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = keep_size, requires = "keep")]
    keep_size: u64,
    /// How often the history seals a window, which is the least that a report can choose
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = window, requires = "keep")]
    window: Duration,
    /// Label every sample, besides or instead of its host, service, container and pod; may be repeated
    #[arg(long, value_name = "K=V", value_parser = OsStringValueParser::new().try_map(label))]
    label: Vec<(Name, Name)>,
}

impl HistoryFlags {
    /// How long and how much the history keeps; `None` without `--keep`.
    pub fn retention(&self) -> Option<Retention> {
        self.keep.map(|age| Retention { window: self.window, age, size: self.keep_size })
    }

    /// Whether samples are labelled with their host, service, container and pod.
    pub fn wants_labels(&self) -> bool {
        self.keep.is_some() || !self.label.is_empty()
    }

    pub fn labels(&self) -> Option<WorkloadLabels> {
        if !self.wants_labels() {
            return None;
        }
        let system = nix::sys::utsname::uname();
        let host = system.map(|system| system.nodename().as_bytes().into()).unwrap_or_default();
        Some(WorkloadLabels::new(host, &self.label))
    }
}

fn keep_size(text: &str) -> Result<u64, String> {
    let has_unit = !text.ends_with(|last: char| last.is_ascii_digit());
    let bytes = operf_cli::size(text, 1).filter(|&bytes| has_unit && bytes >= SMALLEST_SIZE);
    let least = SMALLEST_SIZE >> 10;
    bytes.ok_or_else(|| {
        format!("give a size with its unit, such as 500M or 2G, of at least {least}K")
    })
}

/// Reads the value of `--window`. Windows end at round times, so that all hosts and runs line up.
fn window(text: &str) -> Result<Duration, &'static str> {
    let length = operf_cli::period(text)?;
    let is_round =
        length.subsec_nanos() == 0 && LONGEST_WINDOW_SECONDS.is_multiple_of(length.as_secs());
    is_round
        .then_some(length)
        .ok_or("give whole seconds that divide an hour, such as 1s, 15s or 5m")
}

fn label(word: std::ffi::OsString) -> Result<(Name, Name), String> {
    let (key, value) = operf_cli::assignment(word)?;
    let (key, value) = (key.as_bytes(), value.as_bytes());
    let is_ours = !matches!(LabelKey::named(key), LabelKey::Other(_))
        || [&b"application"[..], b"time", b"lock"].contains(&key)
        || key.starts_with(b"operf.");
    if is_ours {
        return Err("operf sets that label itself; choose another key".into());
    }
    if value.is_empty() || key.len() + value.len() > LONGEST_LABEL {
        return Err(format!("give a value, and no more than {LONGEST_LABEL} bytes in all"));
    }
    Ok((key.into(), value.into()))
}

/// Refuses an event that is given at two rates, since the reports of a history would add them up.
pub fn check_events(events: &[Event]) -> anyhow::Result<()> {
    let mut seen = BTreeSet::new();
    for Event { name, unit_mask, kernel, user, .. } in events {
        ensure!(
            seen.insert((name, unit_mask, kernel, user)),
            "a history cannot hold {name} twice\nhint: name it once in --events"
        );
    }
    Ok(())
}

/// Writes the windows of a recording into a history.
pub struct History {
    writer: HistoryWriter,
    /// When the recording began, on the clock of its records.
    started: Timestamp,
    has_warned: bool,
}

/// Converts `started` to the time since the epoch, by the wall clock as it is set now.
fn on_the_clock(started: Timestamp) -> RunTime {
    let elapsed = RunTime(clocks::now().nanoseconds_since(started));
    RunTime::from(UNIX_EPOCH.elapsed().unwrap_or_default()).since(elapsed)
}

impl History {
    pub fn begin(
        session: &mut SessionDir,
        run: &Run,
        retention: Retention,
        started: Timestamp,
    ) -> Result<Self, StoreError> {
        let run = Run { started: on_the_clock(started).as_secs(), ..run.clone() };
        Ok(Self { writer: session.begin_history(&run, retention)?, started, has_warned: false })
    }

    fn warn_of_samples_left_out(&mut self) {
        if self.writer.samples_left_out() > 0 && !self.has_warned {
            self.has_warned = true;
            warning(
                "a window is left out of the history, as it is larger than --keep-size or its file was removed\n\
                 hint: raise --keep-size, or choose a shorter --window",
            );
        }
    }
}

impl Writer for History {
    fn append(&mut self, update: &Update) -> Result<(), StoreError> {
        self.writer.append(update, on_the_clock(self.started))?;
        self.warn_of_samples_left_out();
        Ok(())
    }

    fn flush(&mut self) -> Result<(), StoreError> {
        self.writer.flush()
    }

    fn finish(mut self: Box<Self>, update: &Update) -> Result<(), StoreError> {
        self.writer.finish(update, on_the_clock(self.started))?;
        self.warn_of_samples_left_out();
        Ok(())
    }

    fn wants_new_segment(&self) -> bool {
        self.writer.wants_new_segment()
    }
}
