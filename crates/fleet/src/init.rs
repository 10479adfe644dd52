//! Makes a fleet's tables. Doing so again changes nothing that is there.

use crate::binary::{DateTime, Value, row};
use crate::rows::{MetaRow, VERSION};
use crate::schema::{self, META, Options, SAMPLES, WINDOWS};
use crate::{Fleet, FleetError, Result, Server, sql};

const DEFAULT_KEEP_DAYS: u64 = 30;
/// ClickHouse's `DateTime` ends in 2106, and a later expiry would wrap around into the past.
const MOST_KEEP_DAYS: u64 = 3650;
/// The first major version of ClickHouse that has all the codecs and TTL features that we use.
const FIRST_RECENT_VERSION: u32 = 20;

/// What the user chooses about the tables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout<'a> {
    /// The name of the cluster in the servers' configuration, if they are shards.
    pub cluster: Option<&'a str>,
    /// After how many days the servers drop rows. If not given, existing tables stay as they are.
    pub keep_days: Option<u64>,
}

/// What was done on one server.
#[derive(Clone, Debug)]
pub struct Initialized {
    /// ClickHouse's version.
    pub version: String,
    /// Whether the tables were not there before.
    pub is_new: bool,
    /// Whether the server can drop old days by itself.
    pub has_ttl: bool,
    /// After how many days the server drops rows, if this call has set that.
    pub keep_days: Option<u64>,
}

row! {
    struct ClusterSize {
        shards: u64,
        servers: u64,
    }
}

/// Makes the tables on one server, or on each shard. `now` is in seconds since the epoch.
pub fn initialize(servers: Vec<Server>, layout: Layout<'_>, now: u64) -> Result<Vec<Initialized>> {
    let mut are_new = Vec::new();
    let mut has_samples = false;
    for server in &servers {
        check_cluster(server, layout.cluster, servers.len())?;
        let meta = server.meta()?;
        if let Some(meta) = &meta {
            check_is_same(server, meta, layout.cluster, servers.len())?;
            for table in [WINDOWS, SAMPLES] {
                let local = server.table(&table.local_name(layout.cluster.is_some()));
                has_samples |= holds_rows(server, &local)?;
            }
        }
        are_new.push(meta.is_none());
    }
    let meta = MetaRow {
        version: VERSION,
        id: 0,
        cluster: layout.cluster.unwrap_or_default().into(),
        shards: servers.len() as u32,
        replaced: DateTime(if has_samples { now as u32 } else { 0 }),
    };
    let make = |(server, is_new)| make_tables(server, layout, &meta, is_new);
    let done = servers.iter().zip(are_new).map(make).collect::<Result<_>>()?;
    Fleet::require_every_shard(&servers.into_iter().map(Fleet::on).collect::<Result<Vec<_>>>()?)?;
    Ok(done)
}

fn holds_rows(server: &Server, table: &str) -> Result<bool> {
    match server.list::<u8>(&format!("SELECT toUInt8(1) FROM {table} LIMIT 1")) {
        Err(error) if error.is_about_missing_tables() => Ok(false),
        rows => Ok(!rows?.is_empty()),
    }
}

/// Checks that the number of servers that were `named` fits the cluster, or its absence.
fn check_cluster(server: &Server, cluster: Option<&str>, named: usize) -> Result<()> {
    let wrong = |message| Err(FleetError::WrongServers(message));
    let Some(cluster) = cluster else {
        return match named {
            1 => Ok(()),
            _ => {
                wrong("several URLs must be shards\nhint: name their cluster with --cluster".into())
            }
        };
    };
    let mut sizes = server.list(&format!(
        "SELECT uniqExact(shard_num), count() FROM system.clusters WHERE cluster = {}",
        sql::text(cluster.as_bytes())
    ))?;
    let ClusterSize { shards, servers } = sizes.pop().unwrap_or_default();
    let address = &server.address;
    match shards {
        0 => wrong(format!(
            "{address} knows no cluster '{cluster}'\nhint: define it under <remote_servers> on each shard"
        )),
        _ if servers != shards => wrong(format!(
            "the cluster '{cluster}' has replicas, and these tables are not replicated\n\
             hint: define a cluster with one server for each shard"
        )),
        _ if shards != named as u64 => wrong(format!(
            "the cluster '{cluster}' has {shards} shards, and the tables are made on each\n\
             hint: give {shards} URLs"
        )),
        _ => Ok(()),
    }
}

/// Checks that existing tables were made for the same cluster. A row's shard depends on the number
/// of shards, so with another number a row that is sent again would count twice.
fn check_is_same(
    server: &Server,
    meta: &MetaRow,
    cluster: Option<&str>,
    named: usize,
) -> Result<()> {
    if meta.cluster == cluster.unwrap_or_default() && meta.shards as usize == named {
        return Ok(());
    }
    let purpose = match &*meta.cluster {
        "" => "a single server".into(),
        name => format!("{} shards of the cluster '{}'", meta.shards, name.escape_debug()),
    };
    Err(FleetError::WrongServers(format!(
        "the tables at {} were made for {purpose}\nhint: choose another database with ?database=NAME",
        server.address
    )))
}

fn make_tables(
    server: &Server,
    layout: Layout<'_>,
    meta: &MetaRow,
    is_new: bool,
) -> Result<Initialized> {
    let version = server.list::<String>("SELECT version()")?.pop().unwrap_or_default();
    let major = version.split('.').next().and_then(|major| major.parse().ok());
    let options = Options {
        cluster: layout.cluster,
        is_recent: major >= Some(FIRST_RECENT_VERSION),
        keep_days: layout.keep_days.unwrap_or(DEFAULT_KEEP_DAYS).min(MOST_KEEP_DAYS),
    };
    let mut statements = schema::creation(server, options);
    let sets_expiry = options.is_recent && (is_new || layout.keep_days.is_some());
    if sets_expiry && !is_new {
        statements.extend(schema::change_of_expiry(server, options));
    }
    for statement in &statements {
        server.execute(statement)?;
    }
    // A server that is named twice has its row by now.
    if is_new && server.meta()?.is_none() {
        let mut row = Vec::new();
        MetaRow { id: fastrand::u64(..), ..meta.clone() }.write(&mut row);
        server.insert::<MetaRow>(META, &row)?;
    }
    let keep_days = sets_expiry.then_some(options.keep_days);
    Ok(Initialized {
        version: version.escape_debug().to_string(),
        is_new,
        has_ttl: options.is_recent,
        keep_days,
    })
}
