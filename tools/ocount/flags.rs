//! ocount's command line.

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use operf_live::IdList;

/// Counts events in a command, in processes or threads, on CPUs, in a cgroup or in the whole system.
#[derive(Debug, Parser)]
#[command(name = "ocount")]
pub struct Flags {
    /// Count these events, each NAME[:MASK[:KERNEL[:USER]]]; ophelp lists them, and '{A,B}' counts two together
    #[arg(short, long, value_name = "LIST")]
    pub events: Vec<String>,
    /// Share out the CPU's issue slots: retiring, bad speculation, front end and back end
    #[arg(long)]
    pub topdown: bool,
    /// Count in the whole system
    #[arg(short, long)]
    pub system_wide: bool,
    /// Count on these CPUs, such as 0,2-3
    #[arg(short = 'C', long, alias = "c", value_name = "CPUS")]
    pub cpu_list: Vec<String>,
    /// Count in these processes: all their threads, and later children
    #[arg(short, long, visible_alias = "pid", value_name = "PIDS")]
    pub process_list: Vec<IdList>,
    /// With --process-list, also count in the descendants that are running already
    #[arg(long, requires = "process_list")]
    pub children: bool,
    /// Count in these threads
    #[arg(short = 'r', long, value_name = "TIDS")]
    pub thread_list: Vec<IdList>,
    /// Count in every process of this cgroup
    #[arg(long, value_name = "PATH")]
    pub cgroup: Option<PathBuf>,
    /// Give each CPU its own rows (with -s, -C or --cgroup)
    #[arg(short = 'c', long)]
    pub separate_cpu: bool,
    /// Give each thread its own rows (with -p or -r)
    #[arg(short = 't', long)]
    pub separate_thread: bool,
    /// Print the increase every MS milliseconds, and stop after N reports
    #[arg(short = 'i', long, value_name = "MS[:N]", value_parser = interval)]
    pub time_interval: Option<Interval>,
    /// Stop after this many seconds
    #[arg(long, value_name = "SECS", value_parser = operf_cli::seconds)]
    pub duration: Option<Duration>,
    /// Run COMMAND N times, and give the mean and its spread
    #[arg(long, value_name = "N", requires = "command", conflicts_with = "time_interval")]
    pub repeat: Option<NonZeroU32>,
    /// Print only rows: [CPU or TID,]EVENT,COUNT,PERCENT
    #[arg(short, long)]
    pub brief_format: bool,
    /// Write the counts in a form for scripts
    #[arg(long, conflicts_with = "brief_format")]
    pub format: Option<Format>,
    /// Write the counts to FILE instead of standard output
    #[arg(short = 'f', long, value_name = "FILE")]
    pub output_file: Option<PathBuf>,
    /// Say how each event is passed to the kernel
    #[arg(short = 'V', long)]
    pub verbose: bool,
    /// The command to run, and its arguments
    #[arg(trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Json,
    Csv,
}

#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub length: Duration,
    /// How many reports to write; `None` goes on until the end.
    pub reports: Option<NonZeroU32>,
}

fn interval(text: &str) -> Result<Interval, &'static str> {
    let (length, reports) = text.split_once(':').unwrap_or((text, "0"));
    let (Ok(length), Ok(reports)) = (length.parse::<NonZeroU32>(), reports.parse()) else {
        return Err(
            "give milliseconds above 0 and, if you like, a number of reports, as in 1000:5",
        );
    };
    // The length is rounded to tenths of a second.
    let tenths = ((u64::from(length.get()) + 50) / 100).max(1);
    Ok(Interval { length: Duration::from_millis(tenths * 100), reports: NonZeroU32::new(reports) })
}

impl Flags {
    /// Whether one of OProfile's flags asks for its layout and its default event.
    pub fn wants_oprofile_layout(&self) -> bool {
        let separates = self.separate_cpu || self.separate_thread;
        let shapes_output =
            self.brief_format || self.time_interval.is_some() || self.output_file.is_some();
        // The table of OProfile has no place for shares.
        let shows_shares = self.topdown && !self.brief_format;
        self.format.is_none()
            && !shows_shares
            && (!self.events.is_empty() || separates || shapes_output)
    }
}
