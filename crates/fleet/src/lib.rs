//! The histories of many hosts, in ClickHouse. `docs/fleet.md` has the tables.
//!
//! On each host a [`Sender`] follows the local history and inserts its windows. A report then has
//! the server add up the samples, through [`Fleet::read`]. A sample's row refers to a stack and to
//! a *series*, which is one event with one set of labels in one recording.
//!
//! There are no transactions, so two rules keep the sums right:
//!
//! - Every id is a hash of the row's content, and rows with equal keys replace each other. Sending
//!   a batch again after a failure thus counts nothing twice.
//! - A batch inserts the rows of its windows last, and a report counts only the samples of windows
//!   that are there. A batch that is half inserted thus counts for nothing.

mod access;
mod address;
mod binary;
mod error;
mod fleet;
mod http;
mod init;
mod prune;
mod read;
mod rows;
mod schema;
mod send;
mod server;
mod sql;
mod status;
mod transport;

pub use access::Access;
pub use address::Address;
pub use error::FleetError;
pub use fleet::Fleet;
pub use init::{Initialized, Layout, initialize};
pub use prune::prune;
pub use read::Answer;
pub use send::{Batch, CodeIds, SendWarning, Sender, Sent};
pub use server::Server;
pub use status::{HostStatus, Status, TableSize};
pub use transport::{Request, Transport};

type Result<T> = std::result::Result<T, FleetError>;

/// A day is counted in UTC, and is the unit in which rows are dropped.
const DAY_SECONDS: u64 = 86_400;
