//! `opfleet status`: the hosts, and then the tables.

use std::io::{self, Write};

use operf_fleet::{HostStatus, Status, TableSize};
use operf_profile::{RunTime, clock_duration, clock_time};

/// Writes the status as two tables and a total. `now` is in seconds since the epoch.
pub fn write(out: &mut impl Write, status: &Status, now: u64) -> io::Result<()> {
    let Status { shards, hosts, tables } = status;
    writeln!(
        out,
        "{:19} {:>12} {:>9} {:>13} {:>9}  host",
        "latest window", "age", "windows", "samples", "lost"
    )?;
    for HostStatus { host, latest_ns, windows, samples, lost } in hosts {
        let latest = RunTime(*latest_ns).as_secs();
        let time = clock_time(latest);
        let age = clock_duration(now.saturating_sub(latest));
        writeln!(out, "{time:19} {age:>12} {windows:>9} {samples:>13} {lost:>9}  {host}")?;
    }
    writeln!(out, "\n{:>13} {:>15}  table", "rows", "bytes")?;
    for TableSize { name, rows, bytes } in tables {
        writeln!(out, "{rows:>13} {bytes:>15}  {name}")?;
    }
    let bytes = tables.iter().map(|table| table.bytes).fold(0, u64::saturating_add);
    let samples = hosts.iter().map(|host| host.samples).fold(0, u64::saturating_add);
    write!(out, "\nhosts: {}, shards: {shards}, samples: {samples}, bytes: {bytes}", hosts.len())?;
    if samples > 0 {
        write!(out, " ({:.2} a sample)", bytes as f64 / samples as f64)?;
    }
    writeln!(out)
}
