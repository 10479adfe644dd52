//! Who has sent what, and how much room it takes.

use operf_profile::Name;

use crate::binary::row;
use crate::schema::{ALL_PARTS, TABLES, WINDOWS};
use crate::{Fleet, Result, sql};

row! {
    /// What the tables hold of one host.
    pub struct HostStatus {
        /// The value of its label `host`.
        host: Name,
        /// When its latest window ended, in nanoseconds since the epoch.
        latest_ns: u64,
        /// How many windows it has sent.
        windows: u64,
        /// The samples in them.
        samples: u64,
        /// The samples that its recorders lost.
        lost: u64,
    }
}

row! {
    /// The size of a table on all shards. Rows that were sent twice count until they are merged.
    pub struct TableSize {
        /// Its name.
        name: String,
        /// Its rows.
        rows: u64,
        /// Its bytes on disk.
        bytes: u64,
    }
}

/// The state of a fleet's tables.
#[derive(Clone, Debug)]
pub struct Status {
    /// How many shards hold them.
    pub shards: usize,
    /// In the order of their names.
    pub hosts: Vec<HostStatus>,
    /// Every table that grows.
    pub tables: Vec<TableSize>,
}

impl Fleet {
    /// Collects the status from every shard.
    pub fn status(mut self) -> Result<Status> {
        self.server.is_reporting = true;
        let hosts = self.server.list(&format!(
            "SELECT host, max(end_ns), count(), sum(samples), sum(lost) FROM {} FINAL \
             GROUP BY host ORDER BY host",
            self.all(&WINDOWS)
        ))?;
        let parts =
            if self.is_sharded() { self.server.table(ALL_PARTS) } else { "system.parts".into() };
        let found: Vec<TableSize> = self.server.list(&format!(
            "SELECT table, sum(rows), sum(bytes_on_disk) FROM {parts} \
             WHERE database = {} AND active GROUP BY table",
            sql::text(self.server.address.database.as_bytes())
        ))?;
        let tables = TABLES.map(|table| {
            let size = found.iter().find(|it| it.name == table.local_name(self.is_sharded()));
            TableSize { name: table.name.into(), ..size.cloned().unwrap_or_default() }
        });
        Ok(Status { shards: self.shards.len(), hosts, tables: tables.into() })
    }
}
