//! A server whose tables are known to be whole, and of our version.

use crate::binary::column_list;
use crate::rows::{MetaRow, VERSION, id_of};
use crate::schema::{ALL_META, META, Table};
use crate::{Access, Address, FleetError, Result, Server};

/// The tables of a fleet, through one of their servers.
pub struct Fleet {
    pub(crate) server: Server,
    /// This server's row of `meta`.
    pub(crate) own: MetaRow,
    /// Every shard's row of `meta`, in the order of their ids.
    pub(crate) shards: Vec<MetaRow>,
}

impl Server {
    /// Reads this server's row of `meta`. Returns `None` if the tables have not been made here.
    pub(crate) fn meta(&self) -> Result<Option<MetaRow>> {
        let table = self.table(META);
        // A later version may have other columns, but will have this one.
        let versions = match self.list::<u32>(&format!("SELECT version FROM {table}")) {
            Err(error) if error.is_about_missing_tables() => return Ok(None),
            versions => versions?,
        };
        if let Some(&version) = versions.iter().find(|&&version| version != VERSION) {
            return Err(FleetError::OtherVersion { server: self.address.to_string(), version });
        }
        Ok(self.meta_rows(META)?.into_iter().next())
    }

    fn meta_rows(&self, table: &str) -> Result<Vec<MetaRow>> {
        let columns = column_list::<MetaRow>();
        let table = self.table(table);
        self.list(&format!("SELECT {columns} FROM {table} ORDER BY id"))
    }
}

impl Fleet {
    /// Reaches the fleet at `address`.
    pub fn connect(address: &Address, access: &Access) -> Result<Self> {
        Self::on(Server::connect(address, access)?)
    }

    /// Checks the version of a server's tables, and that every shard answers.
    pub fn on(server: Server) -> Result<Self> {
        let name = server.address.to_string();
        let own = server.meta()?.ok_or_else(|| FleetError::NotInitialized(name.clone()))?;
        let shards =
            if own.cluster.is_empty() { vec![own.clone()] } else { server.meta_rows(ALL_META)? };
        if shards.len() != own.shards as usize {
            return Err(FleetError::ShardsDiffer {
                server: name,
                expected: own.shards,
                found: shards.len(),
            });
        }
        Ok(Self { server, own, shards })
    }

    /// A number that is the same through every shard, and changes when the tables are made anew on any.
    pub fn identity(&self) -> u64 {
        id_of(&Vec::from_iter(self.shards.iter().map(|shard| shard.id)))
    }

    pub(crate) fn is_sharded(&self) -> bool {
        !self.own.cluster.is_empty()
    }

    /// The name under which a table has the rows of all shards.
    pub(crate) fn all(&self, table: &Table) -> String {
        self.server.table(table.name)
    }

    /// The name under which a table has the rows of the shard that reads it.
    pub(crate) fn local(&self, table: &Table) -> String {
        self.server.table(&table.local_name(self.is_sharded()))
    }

    /// Fails unless `fleets` reach each shard of one database once.
    pub(crate) fn require_every_shard(fleets: &[Self]) -> Result<()> {
        let mut named = Vec::from_iter(fleets.iter().map(|fleet| fleet.own.id));
        named.sort_unstable();
        for fleet in fleets {
            if !fleet.shards.iter().map(|shard| &shard.id).eq(&named) {
                return Err(FleetError::WrongServers(format!(
                    "the URLs are not those of the {} shards that {} belongs to\nhint: name each shard once",
                    fleet.shards.len(),
                    fleet.server.address
                )));
            }
        }
        Ok(())
    }
}
