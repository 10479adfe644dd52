//! What `operf` tells the user. The lines that OProfile prints are kept word for word, for scripts.

use std::io::{self, Write};
use std::time::Duration;

use operf_capture::{Capture, Stacks, Summary};
use operf_cli::notice;
use operf_kernel::Target;
use operf_profile::{Outcome, Run};
use operf_record::WalkCounts;
use operf_store::SessionDir;

/// Below this share of complete stacks, in percent, we say what to change.
const GOOD_SHARE: f64 = 90.0;

/// Describes the recording's set-up, for `--verbose`.
pub fn set_up(capture: &Capture<'_>, target: &Target, session: &SessionDir) {
    notice(format_args!("operf: recording {target} into {}", session.current().display()));
    for line in capture.describe() {
        notice(format_args!("operf: {line}"));
    }
}

pub fn started(needs_stopping: bool) {
    if needs_stopping {
        let line = format!(
            "operf: Press Ctl-c or 'kill -SIGINT {}' to stop profiling\n",
            std::process::id()
        );
        // A reader that has gone must not end the recording.
        let _ = io::stdout().write_all(line.as_bytes());
    }
    notice("operf: Profiler started");
}

/// A line on the terminal that is redrawn in place, and wiped when this is dropped.
pub struct LiveLine;

impl LiveLine {
    pub fn show(&self, elapsed: Duration, outcome: &Outcome) {
        Self::draw(&format!(
            "{} s, {} samples, {} lost",
            elapsed.as_secs(),
            outcome.samples,
            outcome.losses.samples
        ));
    }

    fn draw(text: &str) {
        // A terminal that has hung up must not end the recording.
        let _ = io::stderr().write_all(format!("\r{text}\x1b[K").as_bytes());
    }
}

impl Drop for LiveLine {
    fn drop(&mut self) {
        Self::draw("");
    }
}

/// The block that a run adds to `operf.log`.
pub fn log_entry(run: &Run) -> String {
    let outcome = &run.outcome;
    let time = |seconds: u64| {
        let time = jiff::Timestamp::from_second(seconds as i64).unwrap_or_default();
        time.strftime("%a %b %e %H:%M:%S %Y UTC").to_string()
    };
    let losses = &outcome.losses;
    let stopped = run.started + outcome.duration_ns / 1_000_000_000;
    let mut entry = format!(
        "\nProfiling started at {}\nProfiling stopped at {}\n\n\
         Nr. samples kept: {}\nNr. samples lost: {}\nNr. samples in no known mapping: {}\n\
         Nr. samples with a truncated stack: {}\nNr. notices of mappings and processes missed: {}\n",
        time(run.started),
        time(stopped),
        outcome.samples,
        losses.samples,
        losses.unmapped,
        losses.truncated_stacks,
        losses.sideband
    );
    entry.extend(losses.throttled.iter().map(|event| format!("Throttled event: {event}\n")));
    entry
}

/// Says how the walks in the kernel went: always if they were checked, and else if `is_verbose`.
pub fn walks(counts: &WalkCounts, is_verbose: bool) {
    let WalkCounts { whole, copied, stale, checked, checked_frames, disagreeing } = counts;
    if *checked > 0 {
        notice(format_args!(
            "operf: {checked} stacks were walked both ways, over {checked_frames} frames, and {disagreeing} differ"
        ));
    } else if is_verbose {
        notice(format_args!(
            "operf: the kernel walked {whole} stacks to their end, copied {copied}, and took a stale step in {stale}"
        ));
    }
}

/// Prints the warnings, hints and share of complete stacks that close a recording.
pub fn summary(run: &Run, summary: &Summary, stacks: Option<Stacks>) {
    operf_input::warn_about_runs(std::slice::from_ref(run));
    let outcome = &run.outcome;
    if outcome.lost_many() && stacks.is_some() {
        notice("hint: a smaller --stack-size makes room for more samples");
    }
    if outcome.lost_many() && summary.had_small_rings {
        notice("hint: the limit on locked memory kept the buffers small; raise `ulimit -l`");
    }
    if let [first, others @ ..] = &summary.survivors[..] {
        let others = if others.is_empty() { "" } else { " and others" };
        notice(format_args!(
            "operf: the command has ended and so has the profile, but it left {first}{others} running\n\
             hint: keep a server in the foreground, or attach to it with --pid"
        ));
    }
    if let Some(stacks) = stacks.filter(|_| outcome.samples > 0) {
        let share = 100.0 * (outcome.samples - outcome.losses.truncated_stacks) as f64
            / outcome.samples as f64;
        // Rounding down keeps 100% for when it is true.
        notice(format_args!(
            "operf: {:.1}% of {} stacks are complete",
            (share * 10.0).floor() / 10.0,
            outcome.samples
        ));
        if let Some(cut) = summary.cut_stacks.as_ref().filter(|_| share < GOOD_SHARE) {
            notice(format_args!("hint: {}", crate::cut_stacks::advice(cut, summary, stacks)));
        }
    }
}
