//! `op-check-perfevents`: tells by its exit status whether sampling can work.

mod self_test;

use std::num::NonZeroU64;
use std::process::ExitCode;

use clap::Parser;
use operf_cli::Help;
use operf_events::{Catalog, Purpose, try_open};
use operf_kernel::{Abilities, Need};

/// Exits with the errno of a trial perf_event_open, so 0 means that profiling works here.
#[derive(Debug, Parser)]
#[command(name = "op-check-perfevents")]
struct Flags {
    /// Say what the kernel answered, and what would change a refusal
    #[arg(short, long)]
    verbose: bool,
    /// Count and sample loops whose figures are known, and print a line for each check
    #[arg(long)]
    self_test: bool,
    /// Be the program that the self-test measures
    #[arg(long, hide = true, value_name = "TURNS")]
    run_loops: Option<NonZeroU64>,
}

fn main() -> ExitCode {
    operf_cli::run_with_status("op-check-perfevents", || {
        let Some(flags) = operf_cli::parse::<Flags>(Help::Checker)? else {
            return Ok(ExitCode::SUCCESS);
        };
        let status = match flags.run_loops {
            Some(turns) => {
                self_test::run_loops(turns);
                0
            }
            None if flags.self_test => self_test::run(&Catalog::host()?)?,
            None => check(&Catalog::host()?, flags.verbose),
        };
        Ok(ExitCode::from(status))
    })
}

/// Opens the event that operf would use by default, and returns the errno.
fn check(catalog: &Catalog, verbose: bool) -> u8 {
    let event = catalog.default_event(Purpose::Sampling);
    let error = try_open(&event, &event.encodings[0], Purpose::Sampling).err();
    if verbose {
        let answer = error.map_or("Success", |error| error.desc());
        operf_cli::notice(format_args!("perf_event_open syscall returned {answer}"));
        if let Some(refusal) =
            error.and_then(|error| Abilities::get().explain(error, Need::UserMode))
        {
            operf_cli::notice(refusal);
        }
    }
    error.map_or(0, |error| error as u8)
}
