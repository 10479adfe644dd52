//! The command line of `optop`.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum, value_parser};
use operf_capture::{Pace, Stacks};
use operf_cli::Help;
use operf_live::{Choice, ProcessFlags};
use operf_sys::{CommandLine, cpus};

const SAMPLES_PER_SECOND: u64 = 1000;
/// One thread reads the samples of all CPUs, so a large machine is sampled less often on each.
const SAMPLES_PER_SECOND_IN_ALL: u64 = 8000;
const SHORTEST_DELAY: Duration = Duration::from_millis(10);
const LONGEST_DELAY: Duration = Duration::from_secs(86_400);

/// Shows where a program, a service or the whole system spends its time right now.
#[derive(Debug, Parser)]
#[command(
    name = "optop",
    override_usage = "optop [FLAGS] [COMMAND [ARG...] | --pid PIDS | --cgroup PATH | --system-wide]"
)]
pub struct Flags {
    /// The program to run and watch, with its threads and children
    #[arg(trailing_var_arg = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
    #[command(flatten)]
    processes: ProcessFlags,
    /// Watch every process of a cgroup, such as a service or a container
    #[arg(long, value_name = "PATH")]
    cgroup: Option<PathBuf>,
    /// Watch every process; this is the default
    #[arg(short, long)]
    system_wide: bool,

    /// What to sample, as for operf; `ophelp` lists the names
    #[arg(short, long, value_name = "LIST")]
    pub events: Vec<String>,
    /// Samples a second, for events without a count [default: about 1000, less on over 8 CPUs]
    #[arg(long, value_name = "HZ", value_parser = value_parser!(u64).range(1..))]
    frequency: Option<u64>,
    /// Sample call stacks; the default, except for plain frames
    #[arg(short = 'g', long)]
    callgraph: bool,
    /// Sample no call stacks, which costs less
    #[arg(long, conflicts_with_all = ["callgraph", "callers"])]
    no_callgraph: bool,

    /// What each row stands for
    #[arg(long, value_name = "KEY", default_value = "symbol")]
    pub sort: Grouping,
    /// Show only the rows that contain TEXT, in any case
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Show the callers of a function; implies --callgraph
    #[arg(long, value_name = "FUNCTION", conflicts_with = "sort")]
    pub callers: Option<String>,
    /// The time between frames
    #[arg(short, long, alias = "d", value_name = "SECS", default_value = "1", value_parser = delay)]
    pub delay: Duration,
    /// The time in which old samples fade to half
    #[arg(long, value_name = "SECS", default_value = "4", value_parser = operf_cli::seconds)]
    pub half_life: Duration,

    /// Print plain frames; the default without a terminal
    #[arg(short, long)]
    pub batch: bool,
    /// End after this many frames
    #[arg(short = 'n', long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub iterations: Option<u64>,
    /// End after this many seconds
    #[arg(long, value_name = "SECS", value_parser = operf_cli::seconds)]
    pub duration: Option<Duration>,
    /// The most rows in a plain frame
    #[arg(long, value_name = "N", default_value = "30")]
    pub rows: usize,

    /// Save the last frame's samples as the current session
    #[arg(long)]
    pub save: bool,
    /// An existing folder to save sessions in [default: ./oprofile_data]
    #[arg(long, value_name = "DIR")]
    pub session_dir: Option<PathBuf>,
    /// The memory for stacks and JIT names; beyond it, new stacks are pruned
    #[arg(long, value_name = "MB", default_value = "64", value_parser = value_parser!(u16).range(1..=256))]
    pub memory_limit: u16,
}

/// What a row stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Grouping {
    #[value(alias = "function")]
    Symbol,
    #[value(alias = "pid")]
    Process,
    Image,
}

fn delay(text: &str) -> Result<Duration, &'static str> {
    let delay = operf_cli::seconds(text).ok();
    delay
        .filter(|it| (SHORTEST_DELAY..=LONGEST_DELAY).contains(it))
        .ok_or("give 0.01 to 86400 seconds")
}

/// The flags with their defaults filled in, or `None` if they only asked for help.
pub fn parse() -> anyhow::Result<Option<Flags>> {
    let Some(mut flags) = operf_cli::parse::<Flags>(Help::Recorder)? else { return Ok(None) };
    flags.system_wide |=
        flags.command.is_empty() && !flags.processes.is_given() && flags.cgroup.is_none();
    flags.choice().only("optop --pid 1234")?;
    flags.batch |= !io::stdout().is_terminal()
        || !io::stdin().is_terminal()
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    Ok(Some(flags))
}

impl Flags {
    pub fn choice(&self) -> Choice {
        let command = CommandLine::of(&self.command);
        Choice {
            command,
            processes: self.processes.clone(),
            cgroup: self.cgroup.clone(),
            system_wide: self.system_wide,
        }
    }

    pub fn pace(&self) -> Pace {
        let cpus = cpus::online().map_or(1, |cpus| cpus.len().max(1) as u64);
        let usual = (SAMPLES_PER_SECOND_IN_ALL / cpus).clamp(100, SAMPLES_PER_SECOND);
        Pace { frequency: self.frequency, usual_frequency: Some(usual), ..Pace::default() }
    }

    pub fn memory_bytes(&self) -> usize {
        usize::from(self.memory_limit) << 20
    }

    pub fn stacks(&self) -> Option<Stacks> {
        let by_default = !self.batch && !self.no_callgraph;
        (self.callgraph || self.callers.is_some() || by_default).then(Stacks::default)
    }
}
