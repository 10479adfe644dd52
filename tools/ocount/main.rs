//! `ocount`: counts events, where `operf` samples them.

mod flags;
mod layout;
mod mode;
mod oprofile_layout;
mod output;
mod plan;
mod records;
mod report;
mod session;
mod summary;

use std::process::ExitCode;

use anyhow::Context;
use operf_cli::Help;
use operf_sys::{StopSignals, limits};

use flags::Flags;
use mode::Mode;
use output::Output;
use session::Session;

fn main() -> ExitCode {
    operf_cli::run("ocount", || {
        let Some(flags) = operf_cli::parse::<Flags>(Help::Recorder)? else { return Ok(()) };
        limits::raise_open_file_limit();
        let mode = Mode::new(&flags)?;
        let plan = plan::plan(&flags, &mode)?;
        let output = Output::open(&flags, &mode)?;
        let mut signals = StopSignals::catch().context("cannot catch signals")?;
        Session { flags: &flags, mode: &mode, plan: &plan, output }.run(&mut signals)
    })
}
