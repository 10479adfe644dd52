//! The statements that make the tables.
//!
//! Senders and reports use the plain names. In a cluster those are `Distributed` tables, and each
//! shard's own rows are in tables whose names end in `_local`.

use crate::binary::{Column, columns_of};
use crate::rows::{FunctionRow, MetaRow, SampleRow, SeriesRow, StackRow, WindowRow};
use crate::{Server, sql};

/// The table of a shard's own [`MetaRow`], which says whether there are other shards.
pub const META: &str = "meta";
/// In a cluster: the `meta` of every shard, and their `system.parts`.
pub const ALL_META: &str = "meta_all";
pub const ALL_PARTS: &str = "parts_all";

/// The definition of one table.
pub struct Table {
    pub name: &'static str,
    columns: fn() -> Vec<Column>,
    /// The expression for a row's day.
    day: &'static str,
    /// The sorting key. Rows with equal keys replace each other.
    order: &'static str,
    /// The sharding key. A row that is sent again must reach the same shard.
    shard_by: &'static str,
    /// The hours that are added to the time for which a day is kept. A server drops each table's
    /// days in its own time, so a table gets at least as many hours as those that refer to it.
    grace_hours: u64,
}

/// The order puts a stack's samples together, which compresses several times better than by time.
pub const SAMPLES: Table = Table {
    name: "samples",
    columns: columns_of::<SampleRow>,
    day: "toDate(time)",
    order: "service, toStartOfHour(time), stack, series, time, lag_ms",
    shard_by: "stack",
    grace_hours: 36,
};

/// In this order a stack shares most of its frames with the one before.
pub const STACKS: Table = Table {
    name: "stacks",
    columns: columns_of::<StackRow>,
    day: "day",
    order: "service, functions, positions",
    shard_by: "stack",
    grace_hours: 48,
};

pub const FUNCTIONS: Table = Table {
    name: "functions",
    columns: columns_of::<FunctionRow>,
    day: "day",
    order: "image_path, image_build_id, start, function",
    shard_by: "function",
    grace_hours: 48,
};

pub const SERIES: Table = Table {
    name: "series",
    columns: columns_of::<SeriesRow>,
    day: "day",
    order: "service, host, series",
    shard_by: "series",
    grace_hours: 48,
};

/// A batch's windows go to one shard, so that they appear together.
pub const WINDOWS: Table = Table {
    name: "windows",
    columns: columns_of::<WindowRow>,
    day: "toDate(time)",
    order: "toStartOfHour(time), recording, start_ns",
    shard_by: "recording",
    grace_hours: 24,
};

/// All the tables that grow. Each refers only to tables that come after it.
pub const TABLES: [Table; 5] = [WINDOWS, SAMPLES, SERIES, STACKS, FUNCTIONS];

/// What tables are made with.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub cluster: Option<&'a str>,
    /// Whether the server has codecs, `LowCardinality` and TTL.
    pub is_recent: bool,
    pub keep_days: u64,
}

impl Table {
    /// The name of the table that holds a server's own rows.
    pub fn local_name(&self, is_sharded: bool) -> String {
        format!("{}{}", self.name, if is_sharded { "_local" } else { "" })
    }

    fn expiry(&self, keep_days: u64) -> String {
        let hours = keep_days * 24 + self.grace_hours;
        format!("TTL toDateTime({}, 'UTC') + INTERVAL {hours} HOUR", self.day)
    }

    fn creation(&self, server: &Server, options: Options<'_>) -> Vec<String> {
        let Self { day, order, shard_by, .. } = self;
        let local_name = self.local_name(options.cluster.is_some());
        let local = server.table(&local_name);
        let columns = definitions((self.columns)(), options.is_recent);
        let mut stored = format!(
            "CREATE TABLE IF NOT EXISTS {local} ({columns}) ENGINE = ReplacingMergeTree \
             PARTITION BY toYYYYMMDD({day}) ORDER BY ({order})"
        );
        if options.is_recent {
            stored +=
                &format!(" {} SETTINGS ttl_only_drop_parts = 1", self.expiry(options.keep_days));
        }
        let mut statements = vec![stored];
        if let Some(cluster) = options.cluster {
            let cluster = sql::text(cluster.as_bytes());
            let database = &server.address.database;
            statements.push(format!(
                "CREATE TABLE IF NOT EXISTS {} AS {local} \
                 ENGINE = Distributed({cluster}, '{database}', '{local_name}', {shard_by})",
                server.table(self.name)
            ));
        }
        statements
    }
}

fn definitions(columns: Vec<Column>, is_recent: bool) -> String {
    let definition = |(name, sql_type): Column| match (&*name, &*sql_type) {
        _ if !is_recent => format!("`{name}` {sql_type}"),
        ("service" | "host", _) => format!("`{name}` LowCardinality(String) CODEC(ZSTD(3))"),
        ("time", _) => format!("`{name}` {sql_type} CODEC(Delta, ZSTD(3))"),
        ("start_ns" | "end_ns", _) => format!("`{name}` {sql_type} CODEC(DoubleDelta, ZSTD(3))"),
        _ => format!("`{name}` {sql_type} CODEC(ZSTD(3))"),
    };
    Vec::from_iter(columns.into_iter().map(definition)).join(", ")
}

/// The statements that make whatever is missing on a server.
pub fn creation(server: &Server, options: Options<'_>) -> Vec<String> {
    let database = &server.address.database;
    let meta = server.table(META);
    let mut statements = vec![format!("CREATE DATABASE IF NOT EXISTS `{database}`")];
    statements.extend(TABLES.iter().flat_map(|table| table.creation(server, options)));
    let columns = definitions(columns_of::<MetaRow>(), false);
    statements.push(format!(
        "CREATE TABLE IF NOT EXISTS {meta} ({columns}) ENGINE = MergeTree ORDER BY version"
    ));
    if let Some(cluster) = options.cluster.map(|name| sql::text(name.as_bytes())) {
        statements.push(format!(
            "CREATE TABLE IF NOT EXISTS {} AS {meta} ENGINE = Distributed({cluster}, '{database}', '{META}')",
            server.table(ALL_META)
        ));
        statements.push(format!(
            "CREATE TABLE IF NOT EXISTS {} \
             (`database` String, `table` String, active UInt8, rows UInt64, bytes_on_disk UInt64) \
             ENGINE = Distributed({cluster}, 'system', 'parts')",
            server.table(ALL_PARTS)
        ));
    }
    statements
}

/// The statements that change how long existing tables keep their days.
pub fn change_of_expiry(server: &Server, options: Options<'_>) -> Vec<String> {
    let change = |table: &Table| {
        let local = server.table(&table.local_name(options.cluster.is_some()));
        format!("ALTER TABLE {local} MODIFY {}", table.expiry(options.keep_days))
    };
    TABLES.iter().map(change).collect()
}
