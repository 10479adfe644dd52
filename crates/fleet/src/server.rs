//! One server, and the statements that are run on it.

use std::io::{self, Read};

use crate::binary::{Reply, Value, column_list};
use crate::http::Http;
use crate::{Access, Address, FleetError, Request, Result, Transport, sql};

/// The most that a reply takes in memory if it is kept as a list.
const LIST_LIMIT: usize = 256 << 20;
/// The most rows of any reply.
const ROWS_LIMIT: u64 = 1 << 32;
/// A statement below this size fits a server's usual limit, also as one shard passes it to another.
const SHORT_STATEMENT: usize = 48 << 10;

/// Settings with which an answer could be partial without saying so, and the values that forbid it.
const READING: [(&str, &str); 14] = [
    ("skip_unavailable_shards", "0"),
    ("use_query_cache", "0"),
    ("limit", "0"),
    ("offset", "0"),
    ("distinct_overflow_mode", "throw"),
    ("group_by_overflow_mode", "throw"),
    ("read_overflow_mode", "throw"),
    ("read_overflow_mode_leaf", "throw"),
    ("result_overflow_mode", "throw"),
    ("set_overflow_mode", "throw"),
    ("sort_overflow_mode", "throw"),
    ("timeout_overflow_mode", "throw"),
    ("timeout_overflow_mode_leaf", "throw"),
    ("transfer_overflow_mode", "throw"),
];
/// Settings with which an insert is answered only once its rows are on their shards.
const WRITING: [(&str, &str); 2] =
    [("insert_distributed_sync", "1"), ("wait_for_async_insert", "1")];

/// A server that has answered.
pub struct Server {
    transport: Box<dyn Transport>,
    pub(crate) address: Address,
    /// The settings of [`READING`] and [`WRITING`] that differ from the user's defaults. Only these
    /// are sent, so that a user who may change no setting can still read.
    reading: Vec<(&'static str, String)>,
    writing: Vec<(&'static str, String)>,
    /// Whether queries are for a report, and so get the longer timeout.
    pub(crate) is_reporting: bool,
}

impl Server {
    /// Reaches a server over HTTP or HTTPS.
    pub fn connect(address: &Address, access: &Access) -> Result<Self> {
        Self::over(Box::new(Http::new(address, access)?), address)
    }

    /// Reaches a server through any transport, and finds out which of its settings must be
    /// overridden.
    pub fn over(transport: Box<dyn Transport>, address: &Address) -> Result<Self> {
        let mut server = Self {
            transport,
            address: address.clone(),
            reading: Vec::new(),
            writing: Vec::new(),
            is_reporting: false,
        };
        let names = READING.iter().chain(&WRITING).map(|(name, _)| sql::text(name.as_bytes()));
        // The answer is a single row, so that the limits that we ask about cannot cut it short.
        let found: Vec<Vec<String>> = server.list(&format!(
            "SELECT groupArray(concat(name, '=', value)) FROM system.settings WHERE name IN ({})",
            sql::list(names)
        ))?;
        let [found] = &found[..] else {
            return Err(server.bad_reply(io::Error::other("it does not list the settings")));
        };
        let differing = |wanted: &[(&'static str, &str)]| {
            let differs = |&&(name, value): &&(&str, &str)| {
                let mut pairs = found.iter().filter_map(|pair| pair.split_once('='));
                pairs.any(|(found_name, found_value)| found_name == name && found_value != value)
            };
            wanted.iter().filter(differs).map(|&(name, value)| (name, value.into())).collect()
        };
        server.reading = differing(&READING);
        server.writing = differing(&WRITING);
        Ok(server)
    }

    /// The name of one of the fleet's tables.
    pub(crate) fn table(&self, name: &str) -> String {
        format!("`{}`.{name}", self.address.database)
    }

    /// Runs a statement that has no answer.
    pub(crate) fn execute(&self, statement: &str) -> Result<()> {
        self.expect_nothing(Request { statement, settings: &[], rows: None, is_report: true })
    }

    /// Inserts rows that were written as `T`.
    pub(crate) fn insert<T: Value>(&self, table: &str, rows: &[u8]) -> Result<()> {
        let table = self.table(table);
        let columns = column_list::<T>();
        self.expect_nothing(Request {
            statement: &format!("INSERT INTO {table} ({columns}) FORMAT RowBinary"),
            settings: &self.writing,
            rows: Some(rows),
            is_report: false,
        })
    }

    /// Sends a request whose reply must be empty. Anything in it is an error that came late, or a
    /// page from something other than ClickHouse.
    fn expect_nothing(&self, request: Request<'_>) -> Result<()> {
        match self.transport.send(request)?.read(&mut [0]) {
            Ok(0) => Ok(()),
            Ok(_) => Err(self.bad_reply(io::Error::other("it should have been empty"))),
            Err(cause) => Err(self.bad_reply(cause)),
        }
    }

    /// Visits the rows of an answer as they come.
    pub(crate) fn select<T: Value>(
        &self,
        query: &str,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let statement = &format!("{query} FORMAT RowBinary");
        let mut settings = self.reading.clone();
        if statement.len() > SHORT_STATEMENT {
            settings.push(("max_query_size", (8 * statement.len()).to_string()));
        }
        let is_report = self.is_reporting;
        let request = Request { statement, settings: &settings, rows: None, is_report };
        let mut reply = Reply::new(self.transport.send(request)?);
        for _ in 0..ROWS_LIMIT {
            match reply.next_row().map_err(|cause| self.bad_reply(cause))? {
                Some(row) => visit(row)?,
                None => return Ok(()),
            }
        }
        Err(FleetError::TooLarge(format!("{ROWS_LIMIT} rows")))
    }

    /// The rows of an answer that should be short.
    pub(crate) fn list<T: Value>(&self, query: &str) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        let mut bytes = 0;
        self.select(query, |row: T| {
            bytes += 2 * size_of::<T>() + row.heap_bytes();
            rows.push(row);
            FleetError::check_size(bytes, LIST_LIMIT)
        })?;
        Ok(rows)
    }

    pub(crate) fn bad_reply(&self, cause: io::Error) -> FleetError {
        let cause = match cause.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("it ends within a row"),
            _ => cause,
        };
        FleetError::BadReply { server: self.address.to_string(), cause }
    }
}
