//! Saves a frame's samples as a session.

use operf_analysis::without_unused_rows;
use operf_profile::store::{Placement, SessionDir, StoreError};
use operf_profile::{Profile, Update};

use crate::flags::Flags;
use crate::view::View;

pub fn lock(flags: &Flags) -> Result<SessionDir, StoreError> {
    SessionDir::lock(flags.session_dir.as_deref(), Placement::Replace)
}

/// Makes them the current session, and says so.
pub fn save(flags: &Flags, view: &View, profile: &Profile) -> anyhow::Result<String> {
    let profile = without_unused_rows(&view.samples(profile));
    let samples: u64 = profile.samples.iter().map(|sample| sample.tally.count).sum();
    let Some(run) = profile.runs.first().filter(|_| samples > 0) else {
        anyhow::bail!("there are no samples to save\nhint: watch something that is busy")
    };
    // Losses are counted from the start, so they fade as the samples did.
    let mut outcome = run.outcome.clone();
    let (kept, losses) = (samples as f64 / outcome.samples.max(1) as f64, &mut outcome.losses);
    for count in [&mut losses.samples, &mut losses.unmapped, &mut losses.truncated_stacks] {
        *count = (*count as f64 * kept).round() as u64;
    }
    if samples < outcome.samples {
        let text =
            "optop saved only the samples that it showed; their shares hold, but not their sum";
        outcome.warnings.push(text.into());
    }
    outcome.samples = samples;
    let mut session = lock(flags)?;
    session.begin(run)?.finish(&Update {
        events: profile.events.rows().into(),
        images: profile.images.rows().into(),
        functions: profile.functions.rows().into(),
        locations: profile.locations.rows().into(),
        stacks: profile.stacks.rows().into(),
        tasks: profile.tasks.rows().into(),
        samples: profile.samples,
        outcome,
        ..Update::default()
    })?;
    Ok(format!("saved {samples} samples in {}", session.current().display()))
}
