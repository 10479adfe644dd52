//! `opfleet`: makes and prunes a fleet's tables, sends a history to them, and says what they hold.

mod flags;
mod send;
mod status;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, UNIX_EPOCH};

use flags::{Command, Flags};
use operf_cli::warning;
use operf_fleet::{Access, Address, Fleet, Initialized, Layout, Server};

const DAY_SECONDS: u64 = 86_400;

fn main() -> ExitCode {
    operf_cli::run("opfleet", || Flags::read()?.map_or(Ok(()), |flags| run(&flags)))
}

fn run(flags: &Flags) -> anyhow::Result<()> {
    let addresses = flags.addresses()?;
    let access = Access::new(flags.credentials.as_deref(), flags.ca_file.as_deref())?;
    addresses.iter().filter_map(|address| access.caution_for(address)).for_each(warning);
    match flags.action {
        Command::Init => init(flags, &addresses, &access),
        Command::Prune => prune(flags.keep.unwrap_or(Duration::MAX), &addresses, &access),
        Command::Send => send::run(flags, &addresses[0], &access),
        Command::Status => {
            let status = Fleet::connect(&addresses[0], &access)?.status()?;
            Ok(status::write(&mut io::stdout().lock(), &status, now())?)
        }
    }
}

/// The present time, in seconds since the epoch.
fn now() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

fn init(flags: &Flags, addresses: &[Address], access: &Access) -> anyhow::Result<()> {
    let servers = addresses.iter().map(|address| Server::connect(address, access));
    let keep_days = flags.keep.map(|keep| keep.as_secs().div_ceil(DAY_SECONDS));
    let layout = Layout { cluster: flags.cluster.as_deref(), keep_days };
    let done = operf_fleet::initialize(servers.collect::<Result<_, _>>()?, layout, now())?;
    for (address, Initialized { version, is_new, has_ttl, keep_days }) in addresses.iter().zip(done)
    {
        let tables = if is_new { "made the tables" } else { "the tables are there" };
        let expiry = match keep_days {
            Some(days) => format!("; it keeps {days} days"),
            None if has_ttl => String::new(),
            None => "; it has no TTL, so run `opfleet prune` daily".into(),
        };
        writeln!(io::stdout(), "{address}: {tables} in ClickHouse {version}{expiry}")?;
    }
    Ok(())
}

fn prune(keep: Duration, addresses: &[Address], access: &Access) -> anyhow::Result<()> {
    let shards = addresses.iter().map(|address| Fleet::connect(address, access));
    let shards = shards.collect::<Result<Vec<_>, _>>()?;
    let days = operf_fleet::prune(&shards, now().saturating_sub(keep.as_secs()))?;
    let mut out = io::stdout().lock();
    for day in &days {
        writeln!(out, "dropped {}-{:02}-{:02}", day / 10_000, day / 100 % 100, day % 100)?;
    }
    if days.is_empty() {
        writeln!(out, "no day is old enough to be dropped")?;
    }
    Ok(())
}
