//! Runs the counters until the target, the time or the user ends them.

use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, ppoll};
use operf_cli::{notice, warning};
use operf_sys::{Child, CommandLine, Ended, Process, StopRequest, StopSignals};

use crate::counters::Counters;
use crate::flags::Flags;
use crate::output::Output;
use crate::plan::Planned;
use crate::reading::Reading;
use crate::report::Report;
use crate::target::Target;

/// How often we look whether a target has ended that we cannot wait for.
const WATCH_PERIOD: Duration = Duration::from_millis(10);

/// How long a command may take to clean up once it is asked to end.
const GRACE: Duration = Duration::from_secs(3);

pub struct Session<'a> {
    pub flags: &'a Flags,
    pub target: &'a Target,
    pub plan: &'a [Planned],
    pub signals: StopSignals,
    pub output: Output<'a>,
}

/// Why a wait ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wake {
    TargetEnded,
    TimeIsUp,
    Stop(StopRequest),
}

/// Counters, and where the last report left off.
struct Meter<'a> {
    counters: Counters<'a>,
    reported: Vec<(u32, Vec<Reading>)>,
    since: Instant,
    /// Whether all the reports that were asked for have been written.
    is_done: bool,
}

impl<'a> Meter<'a> {
    fn start(counters: Counters<'a>) -> Self {
        Self { counters, reported: Vec::new(), since: Instant::now(), is_done: false }
    }
}

impl<'a> Session<'a> {
    pub fn run(mut self) -> Result<()> {
        let last = match self.target {
            Target::Command(command) => self.repeat(command)?,
            _ => self.attach()?,
        };
        last.map_or(Ok(()), |report| self.output.write(&report))
    }

    fn attach(&mut self) -> Result<Option<Report<'a>>> {
        let counters = Counters::attach(self.plan, self.target)?;
        counters.enable().context("cannot start the counters")?;
        let mut meter = Meter::start(counters);
        self.output.say_how_to_stop()?;
        self.count(&mut meter, None)?;
        self.last_report(&mut meter, None)
    }

    fn repeat(&mut self, command: &CommandLine) -> Result<Option<Report<'a>>> {
        let mut runs = Vec::new();
        for _ in 0..self.flags.repeat.map_or(1, u32::from) {
            let (report, is_interrupted) = self.run_command(command)?;
            // A run that was cut short would spoil the mean of the whole ones.
            if !is_interrupted || runs.is_empty() {
                runs.extend(report);
            }
            if is_interrupted {
                break;
            }
        }
        Ok((!runs.is_empty()).then(|| Report::mean(&runs)))
    }

    /// The run's last report, and whether a signal ended it.
    fn run_command(&mut self, command: &CommandLine) -> Result<(Option<Report<'a>>, bool)> {
        let waiting = command.prepare()?;
        let mut meter = Meter::start(Counters::for_child(self.plan, waiting.pid())?);
        let mut child = waiting.start()?;
        let wake = self.count(&mut meter, Some(child.process()));
        let request = match wake {
            Ok(Wake::TargetEnded) => None,
            Ok(Wake::Stop(request)) => Some(request),
            Ok(Wake::TimeIsUp) | Err(_) => Some(StopRequest::TIME_IS_UP),
        };
        let ended = self.end_command(&mut child, request)?;
        let is_interrupted = matches!(wake?, Wake::Stop(_));
        let report = self.last_report(&mut meter, ended)?;
        match ended.map(|ended| (ended.status.code(), ended.status.signal())) {
            Some((Some(code @ 1..), _)) => {
                notice(format_args!("profiled app exited with the following status: {code}"))
            }
            Some((_, Some(signal))) if request.is_none() => {
                notice(format_args!("profiled app killed by signal {signal}"))
            }
            None => warning(format_args!(
                "the command was asked to end, but is still running as process {}",
                child.process().pid()
            )),
            _ => {}
        }
        Ok((report, is_interrupted))
    }

    fn end_command(
        &mut self,
        child: &mut Child,
        request: Option<StopRequest>,
    ) -> Result<Option<Ended>> {
        if let Some(request) = request {
            // If it cannot be signalled, as after a setuid exec, the caller says that it still runs.
            let _ = request.pass_on(child.process());
            self.wait(Some(child.process()), Some(Instant::now() + GRACE))?;
            if !child.process().has_ended() {
                return Ok(None);
            }
        }
        Ok(Some(child.wait().context("cannot wait for the command")?))
    }

    /// Waits for the end, and writes the reports of whole intervals meanwhile.
    fn count(&mut self, meter: &mut Meter<'a>, command: Option<&Process>) -> Result<Wake> {
        let start = meter.since;
        let end = self.flags.duration.and_then(|duration| start.checked_add(duration));
        let Some(interval) = self.flags.time_interval else { return self.wait(command, end) };
        let (mut due, mut written) = (start + interval.length, 0);
        loop {
            let wake = self.wait(command, Some(end.map_or(due, |end| end.min(due))))?;
            if wake != Wake::TimeIsUp || end.is_some_and(|end| end <= due) {
                return Ok(wake);
            }
            let report = self.report(meter, None)?;
            self.output.write(&report)?;
            written += 1;
            if interval.reports.is_some_and(|reports| u64::from(reports.get()) == written) {
                meter.is_done = true;
                return Ok(wake);
            }
            // Keep to the beat, but do not make up for intervals that a blocked output swallowed.
            while due <= Instant::now() {
                due += interval.length;
            }
        }
    }

    fn wait(&mut self, command: Option<&Process>, deadline: Option<Instant>) -> Result<Wake> {
        loop {
            let awaited = command.or_else(|| self.target.running_process());
            if let Some(request) = self.signals.take() {
                return Ok(Wake::Stop(request));
            } else if command.map_or_else(|| self.target.has_ended(), Process::has_ended) {
                return Ok(Wake::TargetEnded);
            }
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if left == Some(Duration::ZERO) {
                return Ok(Wake::TimeIsUp);
            }
            let notifier = awaited.and_then(Process::end_notifier);
            // A command's elapsed time is only as exact as our notice of its end.
            let period = if command.is_some() { Duration::from_millis(1) } else { WATCH_PERIOD };
            let watch = (notifier.is_none() && !self.target.is_on_cpus()).then_some(period);
            let timeout = left.into_iter().chain(watch).min();
            let sources = notifier.into_iter().chain([self.signals.as_fd()]);
            let mut sources: Vec<PollFd<'_>> =
                sources.map(|source| PollFd::new(source, PollFlags::POLLIN)).collect();
            match ppoll(&mut sources, timeout.map(Into::into), None) {
                Ok(_) | Err(Errno::EINTR) => {}
                Err(error) => return Err(error).context("cannot wait for the target"),
            }
        }
    }

    fn last_report(
        &self,
        meter: &mut Meter<'a>,
        ended: Option<Ended>,
    ) -> Result<Option<Report<'a>>> {
        // A command's times are those of its whole run, so they do not belong to an interval.
        let ended = ended.filter(|_| self.flags.time_interval.is_none());
        (!meter.is_done).then(|| self.report(meter, ended)).transpose()
    }

    /// What has happened since the last report.
    fn report(&self, meter: &mut Meter<'a>, ended: Option<Ended>) -> Result<Report<'a>> {
        let now = Instant::now();
        let totals = meter.counters.read().context("cannot read the counters")?;
        let mut increases = totals.clone();
        for ((_, readings), (_, before)) in increases.iter_mut().zip(&meter.reported) {
            readings
                .iter_mut()
                .zip(before)
                .for_each(|(reading, &before)| *reading = reading.since(before));
        }
        let elapsed = now - meter.since;
        (meter.reported, meter.since) = (totals, now);
        let separate = self.flags.separate_cpu || self.flags.separate_thread;
        Ok(Report::new(self.plan, &increases, separate, elapsed, ended))
    }
}
