//! Runs the counters until the target, the time or the user ends them.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use operf_cli::warning;
use operf_counters::{Counters, Figure, Reading, Readings};
use operf_kernel::Target;
use operf_live::Watch;
use operf_sys::limits::kernel_setting;
use operf_sys::{CommandLine, Ended, StopSignals};

use crate::flags::Flags;
use crate::mode::Mode;
use crate::output::Output;
use crate::plan::PlannedEvent;
use crate::report::Report;

pub struct Session<'a> {
    pub flags: &'a Flags,
    pub mode: &'a Mode,
    pub plan: &'a [PlannedEvent],
    pub output: Output<'a>,
}

/// Counters, and where the last report left off.
struct Meter<'a> {
    counters: Counters<'a>,
    reported: Vec<Readings>,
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
    pub fn run(mut self, signals: &mut StopSignals) -> Result<()> {
        let last = match self.mode {
            Mode::Command(command) => self.repeat(command, signals)?,
            Mode::Running(target) => self.attach(target, signals)?,
        };
        last.map_or(Ok(()), |report| self.output.write(&report))
    }

    fn open_counters(&self, target: &Target) -> Result<Counters<'a>> {
        Ok(Counters::open(self.plan.iter().map(PlannedEvent::counted).collect(), target)?)
    }

    fn attach(&mut self, target: &Target, signals: &mut StopSignals) -> Result<Option<Report<'a>>> {
        let mut counters = self.open_counters(target)?;
        if let Some(note) = counters.attached.note() {
            warning(note);
        }
        if counters.attached.may_overlap {
            warning(format_args!(
                "{target} kept starting threads while counters were attached; one of those may count twice"
            ));
        }
        counters.enable().context("cannot start the counters")?;
        let mut meter = Meter::start(counters);
        self.output.say_how_to_stop()?;
        let mut watch = Watch::new(target, None, signals, self.flags.duration);
        self.count(&mut meter, &mut watch)?;
        if let Some(note) = watch.note() {
            warning(note);
        }
        self.last_report(&mut meter, None)
    }

    fn repeat(
        &mut self,
        command: &CommandLine,
        signals: &mut StopSignals,
    ) -> Result<Option<Report<'a>>> {
        let mut runs = Vec::new();
        for _ in 0..self.flags.repeat.map_or(1, u32::from) {
            let (report, is_interrupted) = self.run_command(command, signals)?;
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

    /// Runs the command once. Returns the run's last report, and whether a signal ended the run.
    fn run_command(
        &mut self,
        command: &CommandLine,
        signals: &mut StopSignals,
    ) -> Result<(Option<Report<'a>>, bool)> {
        let waiting = command.prepare()?;
        let target = Target::Command(waiting.pid());
        let mut meter = Meter::start(self.open_counters(&target)?);
        let mut child = waiting.start()?;
        let mut watch = Watch::new(&target, Some(&child), signals, self.flags.duration);
        let counted = self.count(&mut meter, &mut watch);
        let is_interrupted = watch.was_interrupted();
        let ended = operf_live::fate_of(&mut child).context("cannot wait for the command")?;
        counted?;
        Ok((self.last_report(&mut meter, ended)?, is_interrupted))
    }

    /// Waits for the end, and writes the reports of whole intervals meanwhile.
    fn count(&mut self, meter: &mut Meter<'a>, watch: &mut Watch<'_>) -> Result<()> {
        let start = meter.since;
        let interval = self.flags.time_interval;
        let length = interval.map_or(Duration::MAX, |interval| interval.length);
        let wanted = interval.and_then(|it| it.reports).map(|reports| u64::from(reports.get()));
        let mut due = length;
        let mut written = 0;
        let mut result = Ok(());
        while watch.sleep_until(start, due).context("cannot wait for the target")? {
            result = self.report(meter, None).and_then(|report| self.output.write(&report));
            written += 1;
            meter.is_done = wanted == Some(written);
            if meter.is_done || result.is_err() {
                watch.cut_short();
            }
            // Keep to the beat, but do not make up for intervals that a blocked output swallowed.
            while due <= start.elapsed() {
                due += length;
            }
        }
        result
    }

    fn last_report(
        &self,
        meter: &mut Meter<'a>,
        ended: Option<Ended>,
    ) -> Result<Option<Report<'a>>> {
        // A command's times are those of its whole run, so they do not belong to an interval.
        let ended = ended.filter(|_| self.flags.time_interval.is_none());
        let report = if meter.is_done { None } else { Some(self.report(meter, ended)?) };
        self.warn_of_starved_events(&meter.reported);
        Ok(report)
    }

    fn warn_of_starved_events(&self, totals: &[Readings]) {
        let has_starved = |index: usize| {
            let readings = Vec::from_iter(totals.iter().map(|set| set.by_event[index]));
            Figure::total(&readings).percent.is_none() && readings.iter().any(Reading::has_starved)
        };
        let starved = self.plan.iter().enumerate().filter(|&(index, _)| has_starved(index));
        let names = Vec::from_iter(starved.map(|(_, planned)| planned.label()));
        let rival = match kernel_setting("nmi_watchdog") {
            Some(1) => {
                "the NMI watchdog holds a counter, which `sysctl kernel.nmi_watchdog=0` frees"
            }
            _ => "another program may hold counters",
        };
        if !names.is_empty() {
            warning(format_args!(
                "{} never got a counter\nhint: count fewer events, in smaller groups, or for longer; {rival}",
                names.join(", ")
            ));
        }
    }

    /// What has happened since the last report.
    fn report(&self, meter: &mut Meter<'a>, ended: Option<Ended>) -> Result<Report<'a>> {
        let now = Instant::now();
        let totals = meter.counters.read().context("cannot read the counters")?;
        let mut increases = totals.clone();
        for (set, before) in increases.iter_mut().zip(&meter.reported) {
            for (reading, &before) in set.by_event.iter_mut().zip(&before.by_event) {
                *reading = reading.since(before);
            }
        }
        let elapsed = now - meter.since;
        meter.reported = totals;
        meter.since = now;
        let separate = self.flags.separate_cpu || self.flags.separate_thread;
        Ok(Report::new(self.plan, &increases, separate, elapsed, ended))
    }
}
