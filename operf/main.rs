//! `operf`: samples a command, a process, a cgroup or the whole system into a session.

mod cut_stacks;
mod flags;
mod heap_totals;
mod history;
mod messages;
mod report;
mod saver;

use std::io::{self, IsTerminal};
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitCode, ExitStatus};
use std::time::Duration;

use anyhow::Context;
use operf_capture::{Capture, CaptureError, HeapPlan, Pace, Plan, Summary};
use operf_cli::{ExitWith, is_closed_pipe, notice, warning};
use operf_events::{Catalog, Fallback, Purpose, Selection};
use operf_kernel::OpenError;
use operf_live::{Driver, Watch};
use operf_profile::Run;
use operf_record::Namer;
use operf_store::{self as store, Placement, SessionDir, StoreError};
use operf_sys::StopSignals;

use flags::Flags;
use heap_totals::HeapTotals;
use history::History;
use messages::LiveLine;
use saver::{Saver, Writer};

const SAVE_INTERVAL: Duration = Duration::from_secs(1);

fn main() -> ExitCode {
    operf_cli::run_with_status("operf", || {
        let Some(flags) = flags::parse()? else { return Ok(ExitCode::SUCCESS) };
        let status = profile(&flags)?;
        if flags.exit_status { as_shells_give_it(status) } else { Ok(ExitCode::SUCCESS) }
    })
}

/// The status of a command that exited, or 128 plus the signal that killed it.
fn as_shells_give_it(status: Option<ExitStatus>) -> anyhow::Result<ExitCode> {
    let code = status.and_then(|it| it.code().or(it.signal().map(|signal| 128 + signal)));
    let code = code.context("--exit-status has none to give, as the command still runs")?;
    Ok(ExitCode::from(code as u8))
}

/// OProfile's status for a recording that failed. Bad arguments give 1.
fn recording_failed(error: CaptureError) -> ExitWith {
    let is_bad_argument =
        matches!(error, CaptureError::Open(OpenError::Gone(_)) | CaptureError::TooFrequent(..));
    ExitWith(if is_bad_argument { 1 } else { 2 }, error.into())
}

/// OProfile's status for a session that could not be written.
fn writing_failed(error: StoreError) -> ExitWith {
    let is_bad_argument = match &error {
        StoreError::Write { cause, .. } => cause.kind() == io::ErrorKind::NotFound,
        _ => true,
    };
    ExitWith(if is_bad_argument { 1 } else { 4 }, error.into())
}

/// Records a profile. Returns the status of the command, if there is one and it has ended.
fn profile(flags: &Flags) -> anyhow::Result<Option<ExitStatus>> {
    let catalog = Catalog::host()?;
    let (mut plan, fallbacks) = plan(flags, &catalog)?;
    let kernel_left_out = plan.kernel_left_out;
    let labels = flags.history.labels();
    let (driver, outlet) =
        Driver::new(Namer::new(flags.kernel_names()?).with_labels(labels.clone()));
    let mut signals = StopSignals::catch()?;
    let mut choice = flags.choice();
    let reads_runtimes = flags.settings().reads_runtimes;
    let node_change = if reads_runtimes { plan.prepare_node(&mut choice.command) } else { None };
    if flags.heap {
        let heap = HeapPlan::new(flags.heap_interval, reads_runtimes, &mut choice.command);
        plan.heap = Some(heap.map_err(recording_failed)?);
    }
    let (subject, waiting) = choice.find()?;
    let target = &subject.target;
    let capture = Capture::start(plan, target, flags.settings(), flags.ask_jvms(), outlet)
        .map_err(recording_failed)?;
    let mut session = SessionDir::lock(flags.session_dir.as_deref(), flags.placement())
        .map_err(writing_failed)?;
    operf_live::before_start("operf", &fallbacks, kernel_left_out);
    if let Some(change) = node_change {
        notice(format_args!("operf: {change}; --runtimes=none leaves node alone"));
    }
    if flags.verbose.is_some() {
        messages::set_up(&capture, target, &session);
    }

    // Earlier profiles stay as they are until the command has really started.
    let mut command = waiting.map(|waiting| waiting.start()).transpose()?;
    let mut run = Run { time_slice_ms: flags.separate_time, ..subject.begin_run(&catalog) };
    if let Some(labels) = &labels {
        run.machine.host = labels.host().to_string();
    }
    let writer = begin_writing(flags, &mut session, &run, &capture);
    let mut saver = Saver::new(writer, command.is_some());
    messages::started(command.is_none());
    let watch = Watch::new(target, command.as_ref(), &mut signals, flags.duration);
    let live_line = (command.is_none() && io::stderr().is_terminal()).then(|| LiveLine);
    let show_progress = move |capture: &Capture<'_>| {
        if let Some(line) = &live_line {
            line.show(capture.elapsed(), &capture.outcome());
        }
    };
    let summary = driver.run(capture, watch, SAVE_INTERVAL, &mut saver, show_progress);
    let heap = std::mem::take(&mut saver.heap);
    let saved = saver.finish();

    let ended = command.as_mut().map(operf_live::fate_of).transpose()?.flatten();
    let run = Run { outcome: saved.map_err(writing_failed)?, ..run };
    conclude(flags, &mut session, &run, &summary, &heap)?;
    Ok(ended.map(|it| it.status))
}

/// Logs a run that has been saved, says how it went, and prints the report if one was asked for.
fn conclude(
    flags: &Flags,
    session: &mut SessionDir,
    run: &Run,
    summary: &Summary,
    heap: &HeapTotals,
) -> anyhow::Result<()> {
    // A log that grew with each restart would take a history past its size.
    if flags.history.retention().is_none()
        && let Err(error) = session.log(&messages::log_entry(run))
    {
        warning(error);
    }
    summary.stray_logs.iter().for_each(warning);
    if let Some(counts) = &summary.walks {
        messages::walks(counts, flags.verbose.is_some());
    }
    messages::summary(run, summary, flags.stacks());
    if !heap.is_empty() {
        notice(format_args!("operf: the heap had {heap}"));
    }
    notice("\nProfiling done.");
    if flags.report {
        // A closed pipe must not turn the command's failure into success.
        match report::write(flags, session) {
            Err(error) if is_closed_pipe(&error) => {}
            written => written?,
        }
    }
    Ok(())
}

fn begin_writing(
    flags: &Flags,
    session: &mut SessionDir,
    run: &Run,
    capture: &Capture<'_>,
) -> Result<Box<dyn Writer>, StoreError> {
    Ok(match flags.history.retention() {
        Some(retention) => Box::new(History::begin(session, run, retention, capture.started())?),
        None => Box::new(session.begin(run, flags.settings().compaction_budget())?),
    })
}

/// What to sample, and where that is not what was asked for.
fn plan(flags: &Flags, catalog: &Catalog) -> anyhow::Result<(Plan, Vec<Fallback>)> {
    let replaces_default_event = flags.wall_clock || flags.heap || flags.locks;
    let Selection { events, fallbacks } = if replaces_default_event && flags.events.is_empty() {
        Selection { events: Vec::new(), fallbacks: Vec::new() }
    } else {
        catalog.select(&flags.events, Purpose::Sampling)?
    };
    if flags.history.retention().is_some() {
        history::check_events(&events)?;
    }
    let earlier = match flags.placement() {
        Placement::Append | Placement::Keep => {
            store::metrics_of(&SessionDir::current_in(flags.session_dir.as_deref()))
        }
        Placement::Replace => Vec::new(),
    };
    let pace = Pace {
        frequency: flags.frequency,
        earlier,
        cpu_mhz: catalog.megahertz(),
        ..Pace::default()
    };
    let mut plan = Plan::new(events, &pace, flags.stacks());
    if flags.wall_clock {
        plan = plan.and_then(|plan| plan.with_wall_clock(catalog.clock_event(), &pace));
    }
    if flags.locks {
        plan = plan.and_then(|plan| plan.with_locks(catalog));
    }
    Ok((plan.map_err(recording_failed)?, fallbacks))
}
