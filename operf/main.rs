//! `operf`: samples a command, a process, a cgroup or the whole system into a session.

mod flags;
mod messages;
mod record;
mod saver;
mod subject;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use operf_capture::{Capture, CaptureError, Plan};
use operf_cli::{ExitWith, notice, warning};
use operf_events::{Catalog, Purpose};
use operf_profile::store::{self, SessionDir, StoreError};
use operf_profile::{Machine, Name, Outcome, Run, RunState};
use operf_record::Namer;
use operf_sys::StopSignals;

use flags::Flags;
use saver::Saver;
use subject::Subject;

/// How many functions `--report` shows.
const REPORT_ROWS: usize = 20;

fn main() -> ExitCode {
    operf_cli::run("operf", || flags::parse()?.map_or(Ok(()), |flags| profile(&flags)))
}

/// OProfile's status for a recording that failed. Bad arguments give 1.
fn recording_failed(error: CaptureError) -> ExitWith {
    let is_bad_argument = matches!(error, CaptureError::Gone(_) | CaptureError::TooFrequent(..));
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

fn profile(flags: &Flags) -> anyhow::Result<()> {
    let catalog = Catalog::host()?;
    let selection = catalog.select(&flags.events, Purpose::Sampling)?;
    let plan = Plan::new(selection.events, flags.frequency, flags.stacks(), catalog.megahertz())
        .map_err(recording_failed)?;
    let kernel_left_out = plan.kernel_left_out;
    let namer = Namer::new(flags.kernel_names()?);
    let mut signals = StopSignals::catch()?;
    let (subject, waiting) = Subject::find(flags)?;
    let target = subject.target();
    let mut capture = Capture::start(plan, target, flags.settings(), flags.ask_jvms())
        .map_err(recording_failed)?;
    let mut session = SessionDir::lock(flags.session_dir.as_deref(), flags.placement())
        .map_err(writing_failed)?;
    messages::before_start(&selection.fallbacks, kernel_left_out);
    if flags.verbose.is_some() {
        messages::set_up(&capture, target, &session);
    }

    // Earlier profiles stay as they are until the command has really started.
    let mut command = waiting.map(|waiting| waiting.start()).transpose()?;
    let run = describe_run(flags, &catalog, subject.description(flags));
    let saver = Saver::spawn(namer, session.begin(&run));
    messages::started(command.is_none());
    record::until_the_end(
        &mut capture,
        &subject,
        command.as_ref(),
        &saver,
        &mut signals,
        flags.duration,
    );
    let (batch, summary) = capture.stop();
    let saved = saver.finish(batch);

    if let Some(command) = &mut command {
        messages::fate_of(command)?;
    }
    let run = Run { outcome: saved.map_err(writing_failed)?, ..run };
    if let Err(error) = session.log(&messages::log_entry(&run)) {
        warning(error);
    }
    messages::summary(&run, &summary, flags.stacks());
    notice("\nProfiling done.");
    if flags.report { report(&session) } else { Ok(()) }
}

fn describe_run(flags: &Flags, catalog: &Catalog, target: Name) -> Run {
    let system = nix::sys::utsname::uname().ok();
    let text =
        |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
    let machine = Machine {
        host: text(system.as_ref().map(|system| system.nodename())),
        kernel: text(system.as_ref().map(|system| system.release())),
        cpu_type: catalog.oprofile_type().name,
        cpu_name: catalog.model_name(),
        cpu_mhz: catalog.megahertz(),
    };
    let started = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
    let outcome = Outcome { state: RunState::Live, ..Outcome::default() };
    Run { machine, target, started, time_slice_ms: flags.separate_time, outcome }
}

fn report(session: &SessionDir) -> anyhow::Result<()> {
    let profile = store::read_session(&session.current())?.profile;
    if profile.samples.is_empty() {
        notice(
            "operf: there is nothing to report, as no sample was taken\nhint: profile more work, or sample more often with --frequency",
        );
        return Ok(());
    }
    let mut out = io::BufWriter::new(io::stdout().lock());
    if let more @ 1.. = operf_report::write_top_symbols(&mut out, profile, REPORT_ROWS)? {
        writeln!(out, "... and {more} more; `opreport --symbols` lists them all")?;
    }
    Ok(out.flush()?)
}
