//! The flags that name running processes.

use std::str::FromStr;

use anyhow::anyhow;
use operf_cli::warning;
use operf_kernel::{Processes, Target};
use operf_profile::Tid;
use operf_sys::{Process, limits, status_field};

/// Ids with commas between them, or with spaces or lines as `pidof` and `pgrep` print them.
#[derive(Clone, Debug)]
pub struct IdList(pub Vec<Tid>);

impl FromStr for IdList {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let words = text.split(|each: char| each == ',' || each.is_whitespace());
        let id = |word: &str| word.parse().ok().filter(|&id| id > 0).map(Tid);
        let ids: Option<Vec<Tid>> = words.filter(|word| !word.is_empty()).map(id).collect();
        let problem = "it is not a list of ids; give numbers above 0 with commas between them";
        ids.filter(|ids| !ids.is_empty()).map(Self).ok_or(problem)
    }
}

/// The flags that name running processes.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ProcessFlags {
    /// Attach to running processes, with the threads and children that they start; may be repeated
    #[arg(short, long, value_name = "PIDS", allow_negative_numbers = true)]
    pub pid: Vec<IdList>,
    /// With --pid, also attach to the descendants that are running already
    #[arg(long, requires = "pid")]
    pub children: bool,
}

impl ProcessFlags {
    /// Whether any process was named.
    pub fn is_given(&self) -> bool {
        !self.pid.is_empty()
    }
}

/// The processes that have threads with these ids.
pub fn find_processes(lists: &[IdList], with_descendants: bool) -> anyhow::Result<Target> {
    // Each process takes a descriptor.
    limits::raise_open_file_limit();
    let missing =
        |id| anyhow!("there is no running process {id}\nhint: `ps` or `pgrep` shows the ids");
    let mut named = Vec::new();
    let mut zombies = Vec::new();
    for &id in lists.iter().flat_map(|list| &list.0) {
        match Process::find(id) {
            Some(process) => named.push(process),
            // `pgrep` also prints the processes that have ended but have not been waited for.
            None if status_field(id, "State").is_ok() => zombies.push(id),
            None => return Err(missing(id)),
        }
    }
    for id in zombies {
        if named.is_empty() {
            return Err(missing(id));
        }
        warning(format_args!("process {id} has ended, and is left out"));
    }
    Ok(Target::Processes(Processes::new(named, with_descendants)))
}
