//! Tells when sampling or counting should end, and waits for that.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use operf_capture::Capture;
use operf_kernel::{Bystanders, Target};
use operf_profile::{Ending, TargetNote, Tid};
use operf_sys::{Child, Process, StopRequest, StopSignals, wait_until_readable};

/// The names of a new image are read soon, before a build can overwrite its file.
const NEW_IMAGE_DELAY: Duration = Duration::from_millis(100);
/// How long a command has to end once it has been asked to.
const GRACE: Duration = Duration::from_millis(1500);
/// How often we look for the end of a process, where the kernel cannot tell us.
const END_CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// How often we look for the end of a counted command, whose elapsed time is only as exact as this.
const COMMAND_CHECK_INTERVAL: Duration = Duration::from_millis(1);
/// Keeps a timeout within what the kernel takes.
const LONGEST_SLEEP: Duration = Duration::from_secs(86_400);

/// The tasks whose end is the end of a target, as far as they were running when we last looked.
enum Awaited<'a> {
    /// The target has no end of its own.
    Nothing,
    Processes(Vec<&'a Process>),
    Threads(&'a [Tid]),
}

impl Awaited<'_> {
    fn has_ended(&mut self) -> bool {
        match self {
            Self::Nothing => false,
            Self::Processes(processes) => {
                while processes.pop_if(|last| last.has_ended()).is_some() {}
                processes.is_empty()
            }
            Self::Threads(threads) => threads.iter().all(|&tid| Process::thread_has_ended(tid)),
        }
    }

    /// A descriptor that becomes readable when the tasks may have ended.
    fn pidfd(&self) -> Option<BorrowedFd<'_>> {
        let Self::Processes(processes) = self else { return None };
        processes.last()?.pidfd()
    }

    /// Whether the tasks can end without a descriptor's telling us.
    fn must_be_polled(&self) -> bool {
        !matches!(self, Self::Nothing) && self.pidfd().is_none()
    }
}

/// Ends sampling when the target has ended, a signal has come, or time is up.
///
/// A command of ours is asked to end first, and is sampled while it does.
pub struct Watch<'a> {
    awaited: Awaited<'a>,
    bystanders: Bystanders,
    command: Option<&'a Child>,
    signals: &'a mut StopSignals,
    deadline: Duration,
    /// Whether the command has been asked to end.
    is_ending: bool,
    had_signal: bool,
}

impl<'a> Watch<'a> {
    /// Watches a target. If that is a command, `command` is the child that runs it.
    /// `duration` counts from the start of the capture.
    pub fn new(
        target: &'a Target,
        command: Option<&'a Child>,
        signals: &'a mut StopSignals,
        duration: Option<Duration>,
    ) -> Self {
        let awaited = match (command, target) {
            (Some(command), _) => Awaited::Processes(vec![command.process()]),
            (None, Target::Processes(processes)) => {
                Awaited::Processes(processes.awaited().collect())
            }
            (None, Target::Threads(threads)) => Awaited::Threads(threads),
            (None, _) => Awaited::Nothing,
        };
        Self {
            awaited,
            bystanders: target.bystanders(),
            command,
            signals,
            deadline: duration.unwrap_or(Duration::MAX),
            is_ending: false,
            had_signal: false,
        }
    }

    /// Samples until the window should end: at `due`, or sooner for a new image. Returns false if the
    /// recording is over.
    pub(crate) fn until_window_ends(&mut self, capture: &mut Capture<'_>, due: Duration) -> bool {
        let soon = due.min(capture.elapsed() + NEW_IMAGE_DELAY);
        loop {
            let due = if capture.has_new_files() { soon } else { due };
            let (wakers, timeout) = self.next_wait(capture.elapsed(), due);
            let was_rings_alone = capture.pump(&wakers, timeout);
            let now = capture.elapsed();
            if was_rings_alone && !self.awaited.must_be_polled() && now < due.min(self.deadline) {
                continue;
            }
            if self.is_over(now) {
                return false;
            }
            if now >= due {
                return true;
            }
        }
    }

    /// Sleeps until `due` after `start`, for a tool without rings. Returns false if the watch is over.
    pub fn sleep_until(&mut self, start: Instant, due: Duration) -> nix::Result<bool> {
        let is_polled = self.command.is_some_and(|it| it.process().pidfd().is_none());
        let longest = if is_polled { COMMAND_CHECK_INTERVAL } else { LONGEST_SLEEP };
        loop {
            let now = start.elapsed();
            if self.is_over(now) {
                return Ok(false);
            }
            let due = if self.is_ending { Duration::MAX } else { due };
            if now >= due {
                return Ok(true);
            }
            let next_look = self.bystanders.look_when_due().unwrap_or(longest);
            let (wakers, timeout) = self.next_wait(now, due);
            wait_until_readable(wakers, timeout.min(longest).min(next_look))?;
        }
    }

    /// A note on the descendants that the target leaves out, if they were busy.
    pub fn note(&mut self) -> Option<TargetNote> {
        self.bystanders.note()
    }

    /// Makes the time be up at the next wait.
    pub fn cut_short(&mut self) {
        self.deadline = Duration::ZERO;
    }

    /// Whether a signal has come. Ctrl-C can end a command before we have looked for one.
    pub fn was_interrupted(&mut self) -> bool {
        self.had_signal |= self.signals.take().is_some();
        self.had_signal
    }

    /// How our command ended, once the watch is over. What it does after it was asked to stop says
    /// nothing about its work, so the request counts and not its status.
    pub fn ending(&mut self) -> Option<Ending> {
        let command = self.command?;
        if self.was_interrupted() {
            return Some(Ending::Interrupted);
        }
        if self.is_ending {
            return Some(Ending::TimeLimit);
        }
        let status = command.peek_status()?;
        let exited = status.code().map(|code| Ending::Exited { status: code.cast_unsigned() });
        exited.or(status.signal().map(|signal| Ending::Killed { signal: signal.cast_unsigned() }))
    }

    /// What to wait for besides the rings, and for how long, to miss neither `due` nor the end.
    pub fn next_wait(&self, now: Duration, due: Duration) -> (Vec<BorrowedFd<'_>>, Duration) {
        let mut timeout = due.min(self.deadline).saturating_sub(now);
        if self.awaited.must_be_polled() {
            timeout = timeout.min(END_CHECK_INTERVAL);
        }
        let mut wakers = vec![self.signals.as_fd()];
        wakers.extend(self.awaited.pidfd());
        (wakers, timeout)
    }

    /// Whether to end now. Ask after each wait.
    pub fn is_over(&mut self, now: Duration) -> bool {
        self.bystanders.look_when_due();
        if self.awaited.has_ended() {
            return true;
        }
        let time_is_up = (now >= self.deadline).then_some(StopRequest::TIME_IS_UP);
        let signal = self.signals.take();
        self.had_signal |= signal.is_some();
        let Some(request) = signal.or(time_is_up) else { return false };
        let Some(command) = self.command else { return true };
        if self.is_ending || request.pass_on(command.process()).is_err() {
            return true;
        }
        // The command has been asked to end, and is watched while it does.
        self.is_ending = true;
        self.deadline = now + GRACE;
        false
    }
}
