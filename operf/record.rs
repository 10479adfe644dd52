//! Keeps a recording going until something ends it.

use std::io::IsTerminal;
use std::time::Duration;

use operf_capture::Capture;
use operf_live::Watch;

use crate::messages::LiveLine;
use crate::saver::Saver;

const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Returns when `watch` says so. A failure to save ends it too, unless a command must be waited for.
pub fn until_the_end(
    capture: &mut Capture<'_>,
    mut watch: Watch<'_>,
    saver: &Saver,
    has_command: bool,
) {
    let live_line = (!has_command && std::io::stderr().is_terminal()).then(|| LiveLine);
    while (has_command || !saver.has_failed())
        && watch.until_batch(capture, capture.elapsed() + SAVE_INTERVAL)
    {
        saver.save(capture.take_batch());
        if let Some(line) = &live_line {
            line.show(capture.elapsed(), capture.outcome());
        }
    }
}
