//! Reads a capture's rings, and tells when sampling should end.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use operf_capture::Capture;
use operf_sys::{Child, Process, StopRequest, StopSignals};

use crate::Subject;

/// The names of a new image are read soon, before a build can overwrite its file.
const NEW_IMAGE_DELAY: Duration = Duration::from_millis(100);
/// How long a command has to end once it has been asked to.
const GRACE: Duration = Duration::from_millis(1500);
/// How often we look for the end of a process, where the kernel cannot tell us.
const END_CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Ends sampling when the subject has ended, a signal has come, or time is up.
///
/// A command of ours is asked to end first, and is sampled while it does.
pub struct Watch<'a> {
    process: Option<&'a Process>,
    command: Option<&'a Child>,
    signals: &'a mut StopSignals,
    deadline: Duration,
    is_ending: bool,
}

impl<'a> Watch<'a> {
    /// `duration` counts from the start of the capture.
    pub fn new(
        subject: &'a Subject,
        command: Option<&'a Child>,
        signals: &'a mut StopSignals,
        duration: Option<Duration>,
    ) -> Self {
        let process = match subject {
            Subject::Process(process) => Some(process),
            _ => command.map(Child::process),
        };
        let deadline = duration.unwrap_or(Duration::MAX);
        Self { process, command, signals, deadline, is_ending: false }
    }

    /// Samples until a batch is due: at `due`, or sooner for a new image. False means the end.
    pub fn until_batch(&mut self, capture: &mut Capture<'_>, due: Duration) -> bool {
        let soon = due.min(capture.elapsed() + NEW_IMAGE_DELAY);
        loop {
            let due = if capture.has_new_images() { soon } else { due };
            let (wakers, timeout) = self.next_wait(capture.elapsed(), due);
            capture.pump(&wakers, timeout);
            let now = capture.elapsed();
            if self.is_over(now) {
                return false;
            }
            if now >= due {
                return true;
            }
        }
    }

    /// What to wait for besides the rings, and for how long, to miss neither `due` nor the end.
    pub fn next_wait(&self, now: Duration, due: Duration) -> (Vec<BorrowedFd<'_>>, Duration) {
        let end_notifier = self.process.and_then(Process::end_notifier);
        let mut timeout = due.min(self.deadline).saturating_sub(now);
        if self.process.is_some() && end_notifier.is_none() {
            timeout = timeout.min(END_CHECK_INTERVAL);
        }
        ([self.signals.as_fd()].into_iter().chain(end_notifier).collect(), timeout)
    }

    /// Whether to end now. Ask after each wait.
    pub fn is_over(&mut self, now: Duration) -> bool {
        if self.process.is_some_and(Process::has_ended) {
            return true;
        }
        let time_is_up = (now >= self.deadline).then_some(StopRequest::TIME_IS_UP);
        let Some(request) = self.signals.take().or(time_is_up) else { return false };
        match self.command {
            Some(command) if !self.is_ending && request.pass_on(command.process()).is_ok() => {
                (self.deadline, self.is_ending) = (now + GRACE, true);
                false
            }
            _ => true,
        }
    }
}
