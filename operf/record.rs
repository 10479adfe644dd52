//! Keeps a recording going until something ends it.

use std::io::IsTerminal;
use std::os::fd::AsFd;
use std::time::Duration;

use operf_capture::Capture;
use operf_sys::{Child, Process, StopRequest, StopSignals};

use crate::messages::LiveLine;
use crate::saver::Saver;
use crate::subject::Subject;

const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// The names of a new image are read soon, before a build can overwrite its file.
const NEW_IMAGE_DELAY: Duration = Duration::from_millis(100);
/// How long a command has to end once it has been asked to.
const GRACE: Duration = Duration::from_millis(1500);
/// How often we look for the end of a process, where the kernel cannot tell us.
const END_CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Returns when the subject has ended, a signal has come, or `duration` has passed.
pub fn until_the_end(
    capture: &mut Capture<'_>,
    subject: &Subject,
    command: Option<&Child>,
    saver: &Saver,
    signals: &mut StopSignals,
    duration: Option<Duration>,
) {
    let watched = if let Subject::Process(process) = subject {
        Some(process)
    } else {
        command.map(Child::process)
    };
    let end_notifier = watched.and_then(Process::end_notifier);
    let live_line = (command.is_none() && std::io::stderr().is_terminal()).then(|| LiveLine);
    let (mut last_save, mut deadline, mut is_ending) =
        (Duration::ZERO, duration.unwrap_or(Duration::MAX), false);
    loop {
        let next_save =
            last_save + if capture.has_new_images() { NEW_IMAGE_DELAY } else { SAVE_INTERVAL };
        let mut timeout = next_save.min(deadline).saturating_sub(capture.elapsed());
        if watched.is_some() && end_notifier.is_none() {
            timeout = timeout.min(END_CHECK_INTERVAL);
        }
        capture.pump(&Vec::from_iter([signals.as_fd()].into_iter().chain(end_notifier)), timeout);

        let now = capture.elapsed();
        if watched.is_some_and(Process::has_ended) || (command.is_none() && saver.has_failed()) {
            return;
        }
        if let Some(request) =
            signals.take().or((now >= deadline).then_some(StopRequest::TIME_IS_UP))
        {
            match command {
                Some(command) if !is_ending && request.pass_on(command.process()).is_ok() => {
                    (deadline, is_ending) = (now + GRACE, true);
                }
                _ => return,
            }
        }
        if now >= next_save {
            last_save = now;
            saver.save(capture.take_batch());
            if let Some(line) = &live_line {
                line.show(now, capture.outcome());
            }
        }
    }
}
