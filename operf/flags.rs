//! The command line of `operf`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{CommandFactory, Parser, ValueEnum, value_parser};
use operf_capture::{AskJvms, LARGEST_STACK_COPY, Stacks, Unwind};
use operf_cli::{Help, assignment};
use operf_live::{Choice, ProcessFlags};
use operf_record::{KernelNames, Settings};
use operf_store::Placement;
use operf_store::history::RECORDER_SLICE_MS;
use operf_sys::CommandLine;

use crate::history::HistoryFlags;

const VERBOSE_TOPICS: [&str; 7] = ["debug", "record", "convert", "misc", "sfile", "arcs", "all"];

/// Finds where a program, a service or the whole system spends its time.
#[derive(Debug, Parser)]
#[command(
    name = "operf",
    override_usage = "operf [FLAGS] (COMMAND [ARG...] | --pid PIDS | --cgroup PATH | --system-wide)"
)]
pub struct Flags {
    /// The program to run and profile, with its threads and children
    #[arg(trailing_var_arg = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
    #[command(flatten)]
    processes: ProcessFlags,
    /// Profile every process of a cgroup, such as a service or a container
    #[arg(long, value_name = "PATH")]
    pub cgroup: Option<PathBuf>,
    /// Profile every process
    #[arg(short, long)]
    pub system_wide: bool,

    /// What to sample, as NAME[:COUNT[:MASK[:KERNEL[:USER]]]],...; `ophelp` lists the names
    #[arg(short, long, alias = "e", value_name = "LIST")]
    pub events: Vec<String>,
    /// Samples a second, for events without a count
    #[arg(long, alias = "f", value_name = "HZ", value_parser = value_parser!(u64).range(1..))]
    pub frequency: Option<u64>,
    /// Stop after this many seconds
    #[arg(long, value_name = "SECS", value_parser = operf_cli::seconds)]
    pub duration: Option<Duration>,
    /// Print the hottest functions at the end
    #[arg(long, alias = "r")]
    pub report: bool,
    /// The layout of --report [default: pretty on a terminal, else text]
    #[arg(long, requires = "report")]
    pub format: Option<ReportFormat>,

    /// Record call stacks, about 1,000 a second unless a rate is given
    #[arg(short = 'g', long, alias = "c")]
    callgraph: bool,
    /// Record elapsed time, with where threads sleep or wait for a CPU; implies --callgraph
    #[arg(long, alias = "w")]
    pub wall_clock: bool,
    /// Record where memory is allocated, what is live, and what was at the peak
    #[arg(long, conflicts_with_all = ["events", "frequency", "wall_clock", "locks", "unwind", "stack_size", "separate_cpu", "cgroup", "system_wide"])]
    pub heap: bool,
    /// The bytes between samples of --heap, on average; 1 takes every allocation
    #[arg(long, value_name = "BYTES", default_value = "512K", value_parser = heap_interval, requires = "heap")]
    pub heap_interval: u32,
    /// Record who waits for which lock, and who held it meanwhile; implies --callgraph
    #[arg(long)]
    pub locks: bool,
    /// How to find callers; implies --callgraph [default: auto]
    #[arg(long, value_name = "HOW")]
    unwind: Option<UnwindFlag>,
    /// How much stack each sample copies, at most 64K; implies --callgraph
    #[arg(long, value_name = "BYTES", value_parser = stack_size)]
    stack_size: Option<u32>,
    /// Whose functions to show in place of their runtime's own frames
    #[arg(long, value_name = "WHICH", default_value = "all")]
    runtimes: RuntimesFlag,
    /// Ask every JVM that cannot be read for the names of its code, not just the target
    #[arg(long)]
    ask_jvms: bool,
    /// The memory for stacks, counts and JIT names; a full segment is saved and freed
    #[arg(long, value_name = "MB", default_value = "256", value_parser = operf_cli::memory_limit)]
    memory_limit: usize,

    /// Keep the samples of each thread apart
    #[arg(short = 't', long, alias = "separate-t")]
    separate_thread: bool,
    /// Keep the samples of each CPU apart
    #[arg(short = 'c', long)]
    separate_cpu: bool,
    /// Keep slices of time apart [default: 100 milliseconds each]
    #[arg(long, value_name = "MS", num_args = 0..=1, require_equals = true, default_missing_value = "100")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    pub separate_time: Option<u64>,

    #[command(flatten)]
    pub history: HistoryFlags,

    /// An existing folder for the session [default: ./oprofile_data]
    #[arg(short = 'd', long, value_name = "DIR")]
    pub session_dir: Option<PathBuf>,
    /// Add to the current session instead of moving it to `previous`
    #[arg(short, long, alias = "a")]
    append: bool,
    /// Name the kernel's functions from this file, which must be the running kernel
    #[arg(short = 'k', long, value_name = "FILE")]
    vmlinux: Option<PathBuf>,

    /// The command's working folder
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Set a variable for the command; may be repeated
    #[arg(long, value_name = "K=V", value_parser = OsStringValueParser::new().try_map(assignment))]
    env: Vec<(OsString, OsString)>,
    /// Start the command with an empty environment
    #[arg(long)]
    clear_env: bool,
    /// Exit with the command's status, or with 128 plus the signal that killed it
    #[arg(long)]
    pub exit_status: bool,

    /// Accepted for OProfile's sake; there is nothing to convert
    #[arg(short, long, aliases = ["l", "la"])]
    lazy_conversion: bool,
    /// Describe the set-up; OProfile's list of topics may follow
    #[arg(short = 'V', long, value_name = "LIST", value_parser = verbose_topics)]
    pub verbose: Option<()>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Pretty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum RuntimesFlag {
    /// Those of Python, Java and Node
    All,
    /// Native frames only, with the names that perf maps and jitdumps give
    None,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum UnwindFlag {
    /// In the kernel where that is allowed, or else on a copy
    Auto,
    /// In the kernel, by BPF, or not at all
    Kernel,
    /// Unwind tables on a copy of the stack, then frame pointers beyond it
    Copy,
    /// Both of those, to check one against the other
    Both,
    /// Frame pointers: the cheapest, if all the code keeps them
    Fp,
    /// Unwind tables alone
    Dwarf,
}

fn verbose_topics(list: &str) -> Result<(), String> {
    let is_valid =
        list.split_terminator(',').all(|topic| VERBOSE_TOPICS.contains(&topic)) && !list.is_empty();
    if is_valid { Ok(()) } else { Err(format!("the topics are {}", VERBOSE_TOPICS.join(", "))) }
}

fn heap_interval(text: &str) -> Result<u32, &'static str> {
    let bytes = operf_cli::size(text, 1).filter(|bytes| (1..=1 << 30).contains(bytes));
    Ok(bytes.ok_or("give 1 to 1G bytes")? as u32)
}

fn stack_size(text: &str) -> Result<u32, &'static str> {
    let bytes = operf_cli::size(text, 1).filter(|bytes| (64..=64 << 10).contains(bytes));
    let bytes = bytes.ok_or("give 64 to 65536 bytes; the kernel copies no more")?;
    Ok((bytes as u32).min(LARGEST_STACK_COPY))
}

/// Inserts a list of topics after a `--verbose` that has none, so that the flag does not take the
/// command for its value.
fn complete_verbose(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_verbose = |word: &str| {
        let bundle = word.strip_prefix('-').and_then(|rest| rest.strip_suffix('V'));
        bundle.is_some_and(|others| others.chars().all(|flag| "sgtcal".contains(flag)))
            || (word.len() >= "--verb".len() && "--verbose".starts_with(word))
    };
    let is_before_command = |words: &[OsString]| {
        Flags::command()
            .infer_long_args(true)
            .try_get_matches_from(words)
            .is_ok_and(|found| !found.contains_id("command"))
    };
    let found = (1..words.len())
        .find(|&at| words[at].to_str().is_some_and(is_verbose) && is_before_command(&words[..at]));
    if let Some(at) = found
        && words
            .get(at + 1)
            .and_then(|next| next.to_str())
            .is_none_or(|next| verbose_topics(next).is_err())
    {
        words.insert(at + 1, "all".into());
    }
    words
}

/// The flags, or `None` if they only asked for help.
pub fn parse() -> anyhow::Result<Option<Flags>> {
    let words = complete_verbose(std::env::args_os().collect());
    let Some(flags) = operf_cli::parse_from::<Flags>(Help::Recorder, words)? else {
        return Ok(None);
    };
    let chosen = flags.choice().only("operf --report ls -R /usr")?;
    anyhow::ensure!(
        !flags.command.is_empty()
            || (flags.cwd.is_none() && flags.env.is_empty() && !flags.clear_env),
        "--cwd, --env and --clear-env are for a command, not for {chosen}\nhint: leave them out"
    );
    anyhow::ensure!(
        !flags.command.is_empty() || !flags.exit_status,
        "--exit-status is for a command, not for {chosen}\nhint: leave it out"
    );
    Ok(Some(flags))
}

impl Flags {
    pub fn choice(&self) -> Choice {
        let command = CommandLine {
            words: self.command.clone(),
            folder: self.cwd.clone(),
            clear_environment: self.clear_env,
            environment: self.env.clone(),
        };
        Choice {
            command,
            processes: self.processes.clone(),
            cgroup: self.cgroup.clone(),
            system_wide: self.system_wide,
        }
    }

    pub fn stacks(&self) -> Option<Stacks> {
        let unwind = match self.unwind {
            Some(UnwindFlag::Auto) | None => Unwind::Auto,
            Some(UnwindFlag::Kernel) => Unwind::InKernel,
            Some(UnwindFlag::Copy) => Unwind::Copy,
            Some(UnwindFlag::Both) => Unwind::Both,
            Some(UnwindFlag::Fp) => Unwind::FramePointers,
            Some(UnwindFlag::Dwarf) => Unwind::Tables,
        };
        let is_implied = self.wall_clock || self.heap || self.locks;
        let is_configured = self.unwind.is_some() || self.stack_size.is_some();
        let wants_stacks = self.callgraph || is_implied || is_configured;
        wants_stacks.then_some(Stacks { unwind, copy_size: self.stack_size })
    }

    pub fn settings(&self) -> Settings {
        Settings {
            separate_threads: self.separate_thread,
            separate_cpus: self.separate_cpu,
            time_slice_ms: match self.history.retention() {
                Some(_) => Some(RECORDER_SLICE_MS),
                None => self.separate_time,
            },
            follows_cgroups: self.history.wants_labels(),
            reads_runtimes: self.runtimes == RuntimesFlag::All,
            memory_limit: self.memory_limit,
            ..Settings::default()
        }
    }

    pub fn placement(&self) -> Placement {
        match self.history.retention() {
            Some(_) => Placement::Keep,
            None if self.append => Placement::Append,
            None => Placement::Replace,
        }
    }

    pub fn ask_jvms(&self) -> AskJvms {
        if self.ask_jvms { AskJvms::All } else { AskJvms::Target }
    }

    pub fn kernel_names(&self) -> anyhow::Result<KernelNames> {
        Ok(KernelNames::running(self.vmlinux.as_deref())?)
    }
}
