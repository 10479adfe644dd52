//! The command line, and which flags go with which command.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::{Parser, ValueEnum};
use operf_cli::Help;
use operf_fleet::{Address, FleetError};

/// Keeps the histories of many hosts in ClickHouse, for `opreport fleet:URL`.
///
/// A URL is http://HOST:8123 or https://HOST:8443, and may end in ?database=NAME. Credentials come
/// from a file, or from OPFLEET_USER and OPFLEET_PASSWORD.
#[derive(Parser, Debug)]
#[command(name = "opfleet")]
pub struct Flags {
    /// What to do
    #[arg(value_name = "COMMAND")]
    pub action: Command,
    /// The server; for init and prune, each shard
    #[arg(value_name = "URL", required = true)]
    urls: Vec<String>,
    /// init: the servers are the shards of this cluster
    #[arg(long, value_name = "NAME")]
    pub cluster: Option<String>,
    /// init, prune: how long samples are kept, such as 30d
    #[arg(long, value_name = "TIME", value_parser = operf_cli::period)]
    #[arg(required_if_eq("action", "prune"))]
    pub keep: Option<Duration>,
    /// send: the folder that `operf --keep` records to [default: ./oprofile_data]
    #[arg(short = 'd', long, value_name = "DIR")]
    pub session_dir: Option<PathBuf>,
    /// send: send what is sealed by now, and end
    #[arg(long)]
    pub once: bool,
    /// send: how often to look for new windows [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = operf_cli::period, conflicts_with = "once")]
    pub interval: Option<Duration>,
    /// A file that holds USER:PASSWORD [default: $OPFLEET_CREDENTIALS]
    #[arg(long, value_name = "FILE")]
    pub credentials: Option<PathBuf>,
    /// Trust these certificates instead of the system's [default: $OPFLEET_CA_FILE]
    #[arg(long, value_name = "FILE")]
    pub ca_file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Command {
    /// Make the tables, on one server or on each shard
    Init,
    /// Drop old days
    Prune,
    /// Send a history's sealed windows
    Send,
    /// List the hosts, their latest windows and losses, and the tables' sizes
    Status,
}

impl Flags {
    /// Parses and checks the command line. Returns `None` if a flag such as `--help` has been
    /// answered.
    pub fn read() -> anyhow::Result<Option<Self>> {
        // Check this before parsing, since an error message from the parser would repeat the
        // password.
        if std::env::args_os().any(|word| Address::has_credentials(&word.to_string_lossy())) {
            return Err(FleetError::CredentialsInUrl.into());
        }
        let flags = operf_cli::parse::<Self>(Help::Reporter)?;
        if let Some(flags) = &flags {
            flags.check()?;
        }
        Ok(flags)
    }

    fn check(&self) -> anyhow::Result<()> {
        let is_init = self.action == Command::Init;
        let is_for_shards = is_init || self.action == Command::Prune;
        let is_of_send = self.session_dir.is_some() || self.once || self.interval.is_some();
        ensure!(is_init || self.cluster.is_none(), "--cluster is for init\nhint: leave it out");
        ensure!(
            is_for_shards || self.keep.is_none(),
            "--keep is for init and prune\nhint: `operf --keep` limits a host's own history"
        );
        ensure!(
            self.action == Command::Send || !is_of_send,
            "--session-dir, --once and --interval are for send\nhint: leave them out"
        );
        ensure!(
            is_for_shards || self.urls.len() == 1,
            "only init and prune take several URLs\nhint: any one shard reaches the others"
        );
        Ok(())
    }

    /// The servers that were named, of which there is at least one.
    pub fn addresses(&self) -> Result<Vec<Address>, FleetError> {
        self.urls.iter().map(|url| Address::parse(url)).collect()
    }
}
