//! Checks that the sources can answer the questions of time that a specification asks.

use std::path::Path;

use anyhow::{bail, ensure};
use operf_analysis::Specification;
use operf_profile::Profile;
use operf_store as store;

const HINT: &str =
    "`operf --keep=7d` records one; for seconds into any other run, use time:FROM-TO";

/// Fails if there is a source that would ignore `since:` and `until:`.
pub fn require_histories(
    specification: &Specification,
    folders: &[impl AsRef<Path>],
) -> anyhow::Result<()> {
    if specification.clock.is_open() {
        return Ok(());
    }
    if let Some(file) = specification.files().first() {
        bail!("since: and until: need a history, and {} is a file\nhint: {HINT}", file.display());
    }
    for folder in folders.iter().map(AsRef::as_ref).filter(|folder| folder.exists()) {
        let hint = match specification.archive {
            Some(_) => "an archive holds the sum of a range; give these words to oparchive instead",
            None => HINT,
        };
        ensure!(
            !store::history::kept_segments(folder)?.is_empty(),
            "since: and until: need a history, and {} is none\nhint: {hint}",
            folder.display()
        );
    }
    Ok(())
}

/// Fails if `time:` is used on a history, or if a timeline would mix a history with other runs.
///
/// The store and the fleet refuse `time:` themselves, before they read anything. This catches a
/// range of a history that was saved as one run, such as in an archive.
pub fn check_times(specification: &Specification, profile: &Profile) -> anyhow::Result<()> {
    let histories = profile.runs.iter().filter(|run| run.coverage.is_some()).count();
    ensure!(
        histories == 0 || !specification.filter.names_times(),
        "time: does not apply to a history\nhint: choose its times with since: and until:"
    );
    let shows_times = specification.wants_timeline || specification.shown.clock_step.is_some();
    ensure!(
        !shows_times || histories == 0 || histories == profile.runs.len(),
        "a history and another recording cannot share a timeline\n\
         hint: report on them one at a time, or add them up with --functions or --format=flamegraph"
    );
    Ok(())
}
