//! Saves a frame's samples as a session.

use operf_profile::{Profile, RecordingNote, Run};
use operf_store::{Placement, SessionDir, StoreError};

use crate::flags::Flags;
use crate::view::View;

pub fn lock(flags: &Flags) -> Result<SessionDir, StoreError> {
    SessionDir::lock(flags.session_dir.as_deref(), Placement::Replace)
}

/// Makes a frame's samples the current session, and returns a message that says so.
pub fn save(flags: &Flags, view: &View, profile: &Profile) -> anyhow::Result<String> {
    let profile = view.samples(profile).without_unused_rows();
    let samples: u64 = profile.observations.iter().map(|sample| sample.tally.count).sum();
    let Some(run) = profile.runs.first().filter(|_| samples > 0) else {
        anyhow::bail!("there are no samples to save\nhint: watch something that is busy")
    };
    // Losses are counted from the start, so they fade as the samples did.
    let mut outcome = run.outcome.clone();
    let kept = samples as f64 / outcome.samples.max(1) as f64;
    let losses = &mut outcome.losses;
    for count in [&mut losses.samples, &mut losses.unmapped, &mut losses.truncated_stacks] {
        *count = (*count as f64 * kept).round() as u64;
    }
    if samples < outcome.samples {
        outcome.note(RecordingNote::FadedSamples.into());
    }
    outcome.samples = samples;
    let mut session = lock(flags)?;
    session.save(&Profile { runs: vec![Run { outcome, ..run.clone() }], ..profile })?;
    Ok(format!("saved {samples} samples in {}", session.current().display()))
}
