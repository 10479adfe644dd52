//! The errors for sources that hold no samples, each with its likely cause. A specification that
//! matches none of a source's samples is explained by `no_match` instead.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use operf_analysis::{Specification, has_findings};
use operf_profile::{ClockRange, LockNote, Profile, clock_duration, clock_time};

/// What to try when a recording of the heap has no sample.
pub const NO_ALLOCATION_HINT: &str =
    "no allocation was sampled; a smaller --heap-interval sees more";

/// Fails if the sessions in `folders` and the other sources together have nothing to report.
pub fn check_sources(
    specification: &Specification,
    folders: &[PathBuf],
    profile: &Profile,
) -> anyhow::Result<()> {
    ensure!(
        specification.fleets.is_empty() || !profile.runs.is_empty() || profile.has_samples(),
        "No sample found: the fleet has no recording{}\n\
         hint: `opfleet status` shows when each host last sent",
        describe_range(specification.clock)
    );
    let timings_will_do = specification.timings_suffice && !profile.timings.is_empty();
    if has_findings(profile) || timings_will_do {
        return Ok(());
    }
    let paths = folders.iter().map(PathBuf::as_path).chain(specification.files());
    let paths: Vec<_> = paths.map(Path::to_string_lossy).collect();
    bail!("No sample found in {}\nhint: {}", paths.join(", "), hint_for_empty(profile))
}

fn hint_for_empty(profile: &Profile) -> &'static str {
    if profile.runs.is_empty() && !profile.timed_runs.is_empty() {
        "it holds only timings, which `optrace --report` shows; `operf COMMAND` takes samples"
    } else if profile.runs.is_empty() {
        "record with 'operf COMMAND', or say where the session is with --session-dir; \
         another tool's profile needs file:PATH"
    } else if profile.has_heap() {
        NO_ALLOCATION_HINT
    } else if profile.notes.contains(&LockNote::NoLockContention.into()) {
        "to see other waits, record with --wall-clock"
    } else {
        "the run took no sample; record for longer, or with a smaller count"
    }
}

/// Fails if all the runs are histories and took no sample, whatever the other words are.
pub fn check_histories(clock: ClockRange, profile: &Profile) -> anyhow::Result<()> {
    let is_empty = profile.runs.iter().all(|it| it.coverage.is_some() && it.outcome.samples == 0);
    if profile.runs.is_empty() || !is_empty || profile.has_samples() {
        return Ok(());
    }
    let outcomes = || profile.runs.iter().map(|run| &run.outcome);
    let recorded = outcomes().map(|it| it.duration_ns.div_ceil(1_000_000_000)).max().unwrap_or(0);
    let range = describe_range(clock);
    let length = clock_duration(recorded);
    match recorded {
        0 if clock.is_open() => bail!(
            "No sample found: the history has no sealed window yet\n\
             hint: one is sealed every minute, or as --window says"
        ),
        0 => bail!(
            "No sample found: nothing was recorded{range}\n\
             hint: both ends are rounded down to whole windows, and the present one is not sealed yet; \
             --by=time:1h without them shows what was recorded when"
        ),
        _ if outcomes().any(|outcome| outcome.losses.samples > 0) => {
            bail!(
                "No sample found: all samples were lost{range}\nhint: record at a lower --frequency"
            )
        }
        _ => bail!(
            "No sample found: the target was idle in the {length} recorded{range}\n\
             hint: give a longer range, or record at a higher --frequency"
        ),
    }
}

/// A range as the end of a sentence, with a leading space; empty if the range is open.
pub fn describe_range(ClockRange { since, until }: ClockRange) -> String {
    match (since.map(clock_time), until.map(clock_time)) {
        (Some(since), Some(until)) => format!(" from {since} to {until}"),
        (Some(since), None) => format!(" since {since}"),
        (None, Some(until)) => format!(" before {until}"),
        (None, None) => String::new(),
    }
}
