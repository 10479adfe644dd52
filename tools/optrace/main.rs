//! `optrace`: times every call of chosen functions, with probes on their entries and returns.

mod choice;
mod chrome;
mod files;
mod flags;
mod list;
mod live;
mod notes;
mod programs;
mod results;
mod saver;
mod script;
mod spelling;
mod tabular;
mod text;
mod views;

use std::process::ExitCode;

use anyhow::bail;
use operf_cli::warning;
use operf_profile::{Query, Reach, RunState, TimingNote};
use operf_store as store;

use flags::Flags;
use results::Results;

fn main() -> ExitCode {
    operf_cli::run("optrace", || flags::parse()?.map_or(Ok(()), |flags| run(&flags)))
}

fn run(flags: &Flags) -> anyhow::Result<()> {
    if flags.report {
        report(flags)
    } else if let Some(path) = &flags.script {
        script::run(flags, path)
    } else if flags.list {
        list::show(flags)
    } else {
        live::run(flags)
    }
}

/// `--report`: shows the timings that a session holds.
fn report(flags: &Flags) -> anyhow::Result<()> {
    let folder = flags.session_folder();
    let query = Query { timings: true, ..Query::totals(Reach::Innermost) };
    let mut profile = store::read_session(&folder, &query)?.profile;
    let mut notes = std::mem::take(&mut profile.notes);
    if profile.timed_runs.is_empty() {
        notes.iter().for_each(warning);
        bail!(
            "there are no timings in {}\n\
             hint: make some with `optrace -f FUNCTION COMMAND`, or say where they are with --session-dir",
            folder.display()
        );
    }
    if profile.timed_runs.iter().any(|timed| timed.run.outcome.state == RunState::Live) {
        notes.push(TimingNote::TimingInProgress.into());
    }
    views::show(flags, &Results::without_calls(profile, notes))
}
