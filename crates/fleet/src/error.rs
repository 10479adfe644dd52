//! What can go wrong between here and a fleet's tables.

use std::io;
use std::path::PathBuf;

use operf_store::StoreError;

use crate::rows::VERSION;

/// Why a fleet could not be reached, written or read. No variant holds a password.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum FleetError {
    #[error(
        "a fleet's URL must not hold a user or a password, as others can read command lines\n\
         hint: set OPFLEET_USER and OPFLEET_PASSWORD, or OPFLEET_CREDENTIALS to a file with USER:PASSWORD"
    )]
    CredentialsInUrl,
    #[error(
        "--credentials and OPFLEET_CREDENTIALS take the path of a file, and there is no such file\n\
         hint: put USER:PASSWORD into one, or set OPFLEET_USER and OPFLEET_PASSWORD"
    )]
    CredentialsAsPath,
    #[error(
        "invalid URL of a fleet: {0}\n\
         hint: write http://HOST:8123 or https://HOST:8443, with ?database=NAME if that is not operf"
    )]
    InvalidUrl(&'static str),
    #[error("cannot use {} as {role}: {cause}", path.display())]
    AccessFile { path: PathBuf, role: &'static str, cause: String },
    #[error("no answer from {server}: {cause}\nhint: {hint}")]
    Unreachable { server: String, cause: String, hint: &'static str },
    /// `code` is ClickHouse's number for the error.
    #[error("{server} answered: {message}\nhint: {}", refusal_hint(*status, *code))]
    Refused { server: String, status: u16, code: Option<u32>, message: String },
    #[error(
        "cannot read the reply of {server}: {cause}\n\
         hint: try again, and see that the URL is that of ClickHouse's HTTP port"
    )]
    BadReply { server: String, cause: io::Error },
    #[error("{0} has no tables of a fleet\nhint: make them with `opfleet init`")]
    NotInitialized(String),
    #[error(
        "the tables at {server} have version {version}, and this release knows version {VERSION}\n\
         hint: use the release that made them, or another database"
    )]
    OtherVersion { server: String, version: u32 },
    #[error(
        "the tables were made on {expected} shards, and {server} finds them on {found}\n\
         hint: start a shard that is down, and run `opfleet init` for one that was replaced; \
         another number of shards needs a new database"
    )]
    ShardsDiffer { server: String, expected: u32, found: usize },
    /// The servers that were named are not those that the command needs.
    #[error("{0}")]
    WrongServers(String),
    #[error(
        "the answer is past the limit of {0}\n\
         hint: choose less with since:, until:, host: or service:"
    )]
    TooLarge(String),
    #[error(
        "{} holds no history\nhint: record one there with `operf --keep`, or name its folder with -d",
        .0.display()
    )]
    NoHistory(PathBuf),
    #[error("another sender is sending {} to this fleet\nhint: one is enough", .0.display())]
    SenderIsRunning(PathBuf),
    #[error(
        "cannot note what was sent in {}: {cause}\nhint: the sender must be able to write that folder",
        path.display()
    )]
    Progress { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Store(#[from] StoreError),
}

// ClickHouse's error codes.
const ATTEMPT_TO_READ_AFTER_EOF: u32 = 32;
const UNKNOWN_TABLE: u32 = 60;
const UNKNOWN_DATABASE: u32 = 81;
const TOO_MANY_ROWS: u32 = 158;
const TIMEOUT_EXCEEDED: u32 = 159;
const TOO_SLOW: u32 = 160;
const READONLY: u32 = 164;
const UNKNOWN_USER: u32 = 192;
const WRONG_PASSWORD: u32 = 193;
const REQUIRED_PASSWORD: u32 = 194;
const IP_ADDRESS_NOT_ALLOWED: u32 = 195;
const SOCKET_TIMEOUT: u32 = 209;
const NETWORK_ERROR: u32 = 210;
const MEMORY_LIMIT_EXCEEDED: u32 = 241;
const ALL_CONNECTION_TRIES_FAILED: u32 = 279;
const TOO_MANY_ROWS_OR_BYTES: u32 = 396;
const ACCESS_DENIED: u32 = 497;
const AUTHENTICATION_FAILED: u32 = 516;

impl FleetError {
    /// Fails with [`Self::TooLarge`] if `bytes` is over `limit`.
    pub(crate) fn check_size(bytes: usize, limit: usize) -> Result<(), Self> {
        if bytes <= limit { Ok(()) } else { Err(Self::TooLarge(format!("{} MB", limit >> 20))) }
    }

    pub(crate) fn is_about_missing_tables(&self) -> bool {
        matches!(self, Self::Refused { code: Some(UNKNOWN_TABLE | UNKNOWN_DATABASE), .. })
    }
}

fn refusal_hint(status: u16, code: Option<u32>) -> &'static str {
    match (status, code) {
        (300..=399, _) => "a redirection is not followed, so give the URL of the server itself",
        (_, Some(READONLY)) => {
            "this user is read-only; reports need readonly=2 or 0, and senders 0"
        }
        (_, Some(ACCESS_DENIED)) => {
            "grant this user SELECT on the database, and a sender INSERT too"
        }
        (401 | 403, _)
        | (
            _,
            Some(
                UNKNOWN_USER
                | WRONG_PASSWORD
                | REQUIRED_PASSWORD
                | IP_ADDRESS_NOT_ALLOWED
                | AUTHENTICATION_FAILED,
            ),
        ) => {
            "set OPFLEET_USER and OPFLEET_PASSWORD, or OPFLEET_CREDENTIALS to a file with USER:PASSWORD"
        }
        (_, Some(UNKNOWN_TABLE | UNKNOWN_DATABASE)) => {
            "a shard lacks the tables; `opfleet init` with the URL of every shard makes them"
        }
        (
            _,
            Some(
                ATTEMPT_TO_READ_AFTER_EOF
                | SOCKET_TIMEOUT
                | NETWORK_ERROR
                | ALL_CONNECTION_TRIES_FAILED,
            ),
        ) => "a shard is down, and all are needed; one that was replaced needs `opfleet init`",
        (
            _,
            Some(
                TOO_MANY_ROWS
                | TIMEOUT_EXCEEDED
                | TOO_SLOW
                | MEMORY_LIMIT_EXCEEDED
                | TOO_MANY_ROWS_OR_BYTES,
            ),
        ) => "the server's limits are too low for this; choose less with since:, host: or service:",
        (_, Some(_)) => "the server's log may say more",
        (_, None) => {
            "see that the URL is that of ClickHouse's HTTP port, and that the server is up"
        }
    }
}
