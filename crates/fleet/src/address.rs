//! The URL of a fleet: a server's HTTP port, and a database there.

use std::fmt;
use std::net::IpAddr;

use ureq::http::Uri;

use crate::{FleetError, Result};

const DEFAULT_DATABASE: &str = "operf";

/// Where a fleet's tables are. It holds no credentials, so it is safe to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// The URL up to its query, without a final slash.
    pub(crate) endpoint: String,
    /// The database's name. It has only letters, digits and underscores, so it needs no escaping.
    pub(crate) database: String,
    pub(crate) is_https: bool,
    pub(crate) is_loopback: bool,
}

impl Address {
    /// Whether `text` looks like a URL with a user or a password, and so must not be repeated.
    pub fn has_credentials(text: &str) -> bool {
        let lower = text.to_ascii_lowercase();
        lower.contains("://") && ["@", "password=", "user="].iter().any(|it| lower.contains(it))
    }

    /// Parses a URL. No error repeats the URL, as it may hold a password.
    pub fn parse(text: &str) -> Result<Self> {
        if Self::has_credentials(text) {
            return Err(FleetError::CredentialsInUrl);
        }
        let invalid = FleetError::InvalidUrl;
        let uri: Uri = text.parse().map_err(|_| invalid("it is malformed"))?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return Err(invalid("it must begin with http:// or https://"));
        };
        if authority.port().is_none() && authority.host() != authority.as_str() {
            return Err(invalid("its port is no number"));
        }
        let database = match uri.query() {
            None => DEFAULT_DATABASE,
            Some(query) => (query.strip_prefix("database=").filter(|name| is_plain_name(name)))
                .ok_or(invalid("it takes only a database, of letters, digits and underscores"))?,
        };
        let host = authority.host().trim_matches(['[', ']']);
        let is_loopback = host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.to_canonical().is_loopback());
        Ok(Self {
            endpoint: format!("{scheme}://{authority}{}", uri.path().trim_end_matches('/')),
            database: database.into(),
            is_https: scheme == "https",
            is_loopback,
        })
    }
}

fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.database {
            DEFAULT_DATABASE => formatter.write_str(&self.endpoint),
            database => write!(formatter, "{}?database={database}", self.endpoint),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_address_are_equal() {
        let plain = Address::parse("http://db:8123").unwrap();
        assert_eq!(Address::parse("http://db:8123/?database=operf").unwrap(), plain);
        assert!(!plain.is_loopback);
        let other = Address::parse("https://db/behind/proxy/?database=a_1").unwrap();
        assert_eq!(other.to_string(), "https://db/behind/proxy?database=a_1");
        for local in ["http://localhost", "http://127.0.0.2:1", "http://[::1]:8123"] {
            assert!(Address::parse(local).unwrap().is_loopback, "{local}");
        }
    }

    #[test]
    fn no_refusal_repeats_the_url() {
        for url in [
            "http://me:hunter2@db",
            "me:hunter2@db:8123",
            "http://db/?password=hunter2",
            "http://db/?database=a&key=hunter2",
            "http://db/?database=hunter2`",
            "http://me:hunter2",
            "ftp://hunter2",
            "http://hunter2 x",
        ] {
            let message = Address::parse(url).unwrap_err().to_string();
            assert!(!message.contains("hunter2"), "{message}");
        }
    }
}
