//! Times a command, running processes or a cgroup.

use std::time::{Duration, Instant};

use anyhow::ensure;
use operf_cli::{notice, warning};
use operf_events::Catalog;
use operf_kernel::Target;
use operf_live::Watch;
use operf_probes::{Declined, Tracer};
use operf_profile::{Note, Profile, Run, TimedRun};
use operf_store::{Placement, SessionDir};
use operf_sys::StopSignals;

use crate::choice::ChosenFunctions;
use crate::flags::Flags;
use crate::notes;
use crate::results::Results;
use crate::saver::Saver;
use crate::views;

const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// How soon to try again if the last save is still being written.
const BUSY_INTERVAL: Duration = Duration::from_millis(50);
const MOST_DECLINED_SHOWN: usize = 10;

/// Warns of the functions that were declined, and fails if all were.
fn report_declined(choice: &ChosenFunctions<'_>) -> anyhow::Result<()> {
    let declined =
        choice.verdicts.iter().filter_map(|verdict| Some((&verdict.name, verdict.method.err()?)));
    for (name, why) in declined.clone().take(MOST_DECLINED_SHOWN) {
        warning(format_args!("{name} is not timed: {why}"));
    }
    if let more @ 1.. = declined.count().saturating_sub(MOST_DECLINED_SHOWN) {
        warning(format_args!("{more} more functions are not timed; --list shows why"));
    }
    let hint = match choice.verdicts.iter().all(|it| it.method == Err(Declined::Foreign)) {
        true => "build it for this machine's 64 bits, or sample it with `operf -g`",
        false => "time their callers",
    };
    ensure!(
        !choice.plan.functions.is_empty(),
        "none of the chosen functions can be timed safely\nhint: {hint}"
    );
    Ok(())
}

pub fn run(flags: &Flags) -> anyhow::Result<()> {
    let choice = ChosenFunctions::make(flags)?;
    report_declined(&choice)?;
    let mut signals = StopSignals::catch()?;
    let (subject, waiting) = flags.subject().find()?;
    let target = &subject.target;
    let run = subject.begin_run(&Catalog::host()?);
    let count = choice.plan.functions.len();
    let mut tracer = Tracer::start(choice.plan, target, flags.keep())?;
    let mut session = SessionDir::lock(flags.session_dir.as_deref(), Placement::Append)?;
    // Finding out afterwards that the output cannot be written would waste the run.
    if let Some(path) = flags.output_file.as_deref().filter(|path| !path.exists()) {
        operf_input::write_output(Some(path), |_| Ok(()))?;
    }

    // Earlier timings stay as they are until the command has really started.
    let mut command = waiting.map(|waiting| waiting.start()).transpose()?;
    let saver = Saver::spawn(session.begin_timings());
    if command.is_none() {
        let functions = operf_report::counted(count as u64, "function");
        let subject = match target.named()[..] {
            [pid] => format!("process {pid}"),
            _ => target.to_string(),
        };
        notice(format_args!("optrace: timing {functions} of {subject}; press Ctrl-C to stop"));
    }
    let mut watch = Watch::new(target, command.as_ref(), &mut signals, flags.duration);
    trace_until_over(&mut tracer, &mut watch, |tracer| {
        if let Target::Cgroup(cgroup) = target {
            tracer.admit(&cgroup.processes());
        }
        saver.offer(|| {
            let pairer = tracer.pairer();
            let mut outcome = tracer.outcome();
            outcome.notes.extend(notes::of_given_up(pairer.given_up()));
            let run = Run { outcome, ..run.clone() };
            let timed_runs = vec![TimedRun { run, probe_cost: None }];
            let (profile, _) = pairer.profile(tracer.functions());
            Profile { timed_runs, ..profile }
        })
    });

    let mut traced = tracer.stop();
    traced.outcome.ending = watch.ending();
    traced.outcome.notes.extend(watch.note().map(Note::from));
    let writer = saver.finish();
    let mut results = Results::new(std::mem::take(&mut traced.pairer), &traced.functions);
    results.profile.timed_runs.push(notes::of_live_run(run, &traced, &results));
    // A failure in one of these steps must not skip the others.
    let saved = writer.and_then(|mut writer| writer.save(&results.profile, true));
    let fate = command.as_mut().map(operf_live::fate_of).transpose();
    let shown = views::show(flags, &results);
    let _ = traced.removal.join();
    saved?;
    fate?;
    shown
}

/// Reads hits until the target ends, a signal comes, or the time is up. Calls `save` once a second,
/// and again sooner if it returns false because the last save is still being written.
fn trace_until_over(
    tracer: &mut Tracer,
    watch: &mut Watch<'_>,
    save: impl Fn(&mut Tracer) -> bool,
) {
    let started = Instant::now();
    let mut next_save = Duration::ZERO;
    loop {
        let (wakers, timeout) = watch.next_wait(started.elapsed(), next_save);
        tracer.pump(&wakers, timeout);
        let now = started.elapsed();
        if watch.is_over(now) {
            return;
        }
        if now >= next_save {
            next_save = now + if save(tracer) { SAVE_INTERVAL } else { BUSY_INTERVAL };
        }
    }
}
