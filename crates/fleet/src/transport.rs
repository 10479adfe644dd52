//! The seam between a server and the network, so that tests can stand in for ClickHouse.

use std::io::Read;

use crate::Result;

/// A statement, and what goes with it.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The SQL.
    pub statement: &'a str,
    /// Names and values of settings for it.
    pub settings: &'a [(&'static str, String)],
    /// What an `INSERT` inserts.
    pub rows: Option<&'a [u8]>,
    /// Whether the statement may take minutes, and so needs the longer timeout.
    pub is_report: bool,
}

/// Carries requests to a server.
pub trait Transport {
    /// Sends a request, and returns the body of the reply if the statement succeeded.
    fn send(&self, request: Request<'_>) -> Result<Box<dyn Read + '_>>;
}
