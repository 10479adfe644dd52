//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use clap::{ArgGroup, Parser, ValueEnum};
use operf_cli::Help;
use operf_live::{Choice, ProcessFlags};
use operf_probes::{Method, Returns};
use operf_store::DEFAULT_SESSION_DIR;
use operf_sys::CommandLine;
use operf_timing::Keep;

/// A session always keeps this many of the slowest calls.
const STORED_SLOWEST: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Tsv,
    Csv,
    Json,
    Chrome,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ReturnsFlag {
    Auto,
    Kernel,
    Instructions,
}

/// Times every call of the chosen functions, with no rebuild.
#[derive(Debug, Parser)]
#[command(name = "optrace")]
#[command(
    override_usage = "optrace -f PATTERN... [OPTIONS] (--pid=PIDS | --cgroup=PATH | COMMAND [ARGUMENT]...)
       optrace --script=FILE [--probes=FILE] [OPTIONS]
       optrace --report [OPTIONS]"
)]
#[command(group(ArgGroup::new("source").args(["pid", "cgroup", "command", "script", "report"])))]
#[command(group(ArgGroup::new("view").args(["calls", "tree", "histogram", "slowest", "list"])))]
#[command(group(
    ArgGroup::new("live")
        .multiple(true)
        .args(["function", "hot", "library", "list", "duration", "returns", "force", "no_fibers"])
        .conflicts_with_all(["script", "report"])
))]
pub struct Flags {
    /// Time the functions whose names match this glob; may be repeated
    #[arg(short, long, value_name = "PATTERN")]
    pub function: Vec<String>,
    /// Time the N functions with the most samples in the current session
    #[arg(long, value_name = "N")]
    pub hot: Option<NonZeroUsize>,
    /// Look in this file, or the library of this name, and not in the program; may be repeated
    #[arg(short, long, value_name = "PATH")]
    pub library: Vec<PathBuf>,
    #[command(flatten)]
    processes: ProcessFlags,
    /// Time every process of a cgroup, such as a service or a container
    #[arg(long, value_name = "PATH")]
    cgroup: Option<PathBuf>,
    /// Stop after this many seconds
    #[arg(long, value_name = "SECS", value_parser = operf_cli::seconds)]
    pub duration: Option<Duration>,
    /// Show what would be timed, and run nothing
    #[arg(long)]
    pub list: bool,
    /// How to see returns: the kernel's return probes, or probes on return instructions [default: auto]
    #[arg(long, value_name = "HOW")]
    returns: Option<ReturnsFlag>,
    /// Probe what would be declined, even if that can abort the target
    #[arg(long)]
    pub force: bool,
    /// Put no probes on switches of stacks; calls on fibers then have no callers
    #[arg(long)]
    pub no_fibers: bool,
    /// The memory to stay within, by giving up rare call paths [default: 128]
    #[arg(long, value_name = "MB", value_parser = operf_cli::memory_limit, conflicts_with = "report")]
    memory_limit: Option<usize>,
    /// Read the text of `perf script`; - is standard input
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    /// Name its functions from the text of `perf probe -l`
    #[arg(long, value_name = "FILE")]
    pub probes: Option<PathBuf>,
    /// Show the stored timings again
    #[arg(long)]
    pub report: bool,
    /// Keep timings in DIR [default: ./oprofile_data]
    #[arg(short = 'd', long, value_name = "DIR")]
    pub session_dir: Option<PathBuf>,
    /// The session that --report and --hot read
    #[arg(long, value_name = "NAME", default_value = "current")]
    session: PathBuf,
    /// List every call in time order
    #[arg(long, alias = "c", help_heading = "Output")]
    pub calls: bool,
    /// Give the table by call path
    #[arg(long, help_heading = "Output")]
    pub tree: bool,
    /// Show the distribution of each function's durations
    #[arg(long, help_heading = "Output")]
    pub histogram: bool,
    /// List the N longest calls
    #[arg(long, value_name = "N", help_heading = "Output")]
    pub slowest: Option<NonZeroUsize>,
    /// chrome is a timeline of every call, for Perfetto [default: by the extension of --output-file, else text]
    #[arg(long, help_heading = "Output")]
    format: Option<Format>,
    /// Write to FILE, and not to standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output_file: Option<PathBuf>,
    /// The command to run
    #[arg(trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

pub fn parse() -> anyhow::Result<Option<Flags>> {
    let Some(flags) = operf_cli::parse::<Flags>(Help::Recorder)? else { return Ok(None) };
    ensure!(
        flags.probes.is_none() || flags.script.is_some(),
        "--probes only names the functions of a script\nhint: give --script=FILE too"
    );
    if flags.script.is_none() && !flags.report {
        ensure!(
            !flags.function.is_empty() || flags.hot.is_some(),
            "no function was chosen\nhint: give -f PATTERN or --hot=N; --help shows the other uses"
        );
        let needs_no_target =
            flags.list && (!flags.library.is_empty() || flags.function.is_empty());
        ensure!(
            flags.attaches() || !flags.command.is_empty() || needs_no_target,
            "there is nothing to time\nhint: give a command, --pid=PID or --cgroup=PATH"
        );
    }
    let has_other_view = flags.tree || flags.histogram || flags.slowest.is_some() || flags.list;
    ensure!(
        flags.format() != Format::Chrome || !has_other_view,
        "--format=chrome is a timeline of every call, and has no other view\nhint: use --format=json"
    );
    ensure!(
        !(flags.report && flags.keep().all),
        "a session does not keep every call\n\
         hint: give --calls or --format=chrome while timing, or use --report --slowest=N"
    );
    Ok(Some(flags))
}

impl Flags {
    /// The format that was given, or else the one that the output file's extension implies.
    pub fn format(&self) -> Format {
        let extension = self.output_file.as_deref().and_then(|path| path.extension()?.to_str());
        let implied = extension.and_then(|extension| Format::from_str(extension, true).ok());
        self.format.or(implied).unwrap_or(Format::Text)
    }

    /// Which single calls the pairer must keep for the chosen view.
    pub fn keep(&self) -> Keep {
        let slowest = self.slowest.map_or(0, NonZeroUsize::get).max(STORED_SLOWEST);
        let all = self.calls || self.format() == Format::Chrome;
        Keep { slowest, all, memory_limit: self.memory_limit }
    }

    /// Whether the target is running already.
    pub fn attaches(&self) -> bool {
        self.processes.is_given() || self.cgroup.is_some()
    }

    /// The command or processes to time.
    pub fn subject(&self) -> Choice {
        Choice {
            command: CommandLine::of(&self.command),
            processes: self.processes.clone(),
            cgroup: self.cgroup.clone(),
            system_wide: false,
        }
    }

    pub fn returns(&self) -> Returns {
        match self.returns {
            None | Some(ReturnsFlag::Auto) => Returns::Auto,
            Some(ReturnsFlag::Kernel) => Returns::Only(Method::Kernel),
            Some(ReturnsFlag::Instructions) => Returns::Only(Method::Instructions),
        }
    }

    /// The folder of the session to read.
    pub fn session_folder(&self) -> PathBuf {
        let root = self.session_dir.as_deref().unwrap_or(Path::new(DEFAULT_SESSION_DIR));
        root.join("samples").join(&self.session)
    }
}
