//! The `stats` folder of a session: a file for each kind of loss.

use std::path::{Path, PathBuf};

use operf_profile::{Losses, Outcome};

use super::{STATS_FOLDER, read_file};

const BY_KERNEL: &str = "lost_records_by_kernel";
const THROTTLED: &str = "throttled";
/// The files that count lost samples. `lost_bt_no_mapping` is left out, as it counts frames.
const LOST_SAMPLES: [&str; 8] = [
    "lost_invalid_domain",
    "lost_kernel",
    "lost_samplefile",
    "lost_no_mapping",
    "lost_no_app_for_kernel_sample",
    "lost_no_app_for_user_sample",
    "lost_invalid_hypervisor_addr",
    BY_KERNEL,
];

/// The losses of a session. A file that is absent stands for 0.
pub(super) fn read(session: &Path) -> Losses {
    let folder = session.join(STATS_FOLDER);
    let number = |name| -> Option<u64> {
        let bytes = read_file(&folder.join(name)).ok()?;
        str::from_utf8(&bytes).ok()?.trim().parse().ok()
    };
    let throttled = std::fs::read_dir(folder.join(THROTTLED)).into_iter().flatten().flatten();
    let mut throttled: Vec<_> =
        throttled.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    throttled.sort();
    let samples = LOST_SAMPLES.into_iter().filter_map(number).fold(0, u64::saturating_add);
    Losses { samples, throttled, ..Losses::default() }
}

/// The files that describe the losses of these runs, with paths from the session's folder.
pub(super) fn files<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> Vec<(PathBuf, Vec<u8>)> {
    let folder = Path::new(STATS_FOLDER);
    let mut files = Vec::new();
    let mut lost = 0_u64;
    let mut total = 0_u64;
    for Outcome { samples, losses, .. } in outcomes {
        lost = lost.saturating_add(losses.samples);
        total = total.saturating_add(*samples).saturating_add(losses.samples);
        // An empty file, named after the event, says that it was throttled.
        for event in &losses.throttled {
            let name = event.replace(['.', '/', '\0'], "_");
            files.push((folder.join(THROTTLED).join(name), Vec::new()));
        }
    }
    if lost > 0 {
        files.push((folder.join(BY_KERNEL), lost.to_string().into()));
        files.push((folder.join("total_samples"), total.to_string().into()));
    }
    files
}
