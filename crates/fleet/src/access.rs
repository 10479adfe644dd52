//! The credentials that we give a server, and the certificates that we trust.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use ureq::tls::{Certificate, PemItem, parse_pem};

use crate::{Address, FleetError, Result};

/// The most that is read of a file of credentials or certificates.
const FILE_LIMIT: u64 = 4 << 20;

/// Credentials and trusted certificates. It has no `Debug`, so that no message can show them.
#[derive(Clone, Default)]
pub struct Access {
    /// A user and a password.
    pub(crate) credentials: Option<(String, String)>,
    ca_file: Option<PathBuf>,
}

impl Access {
    /// Reads the given files, and takes whatever is not given from the environment.
    pub fn new(credentials_file: Option<&Path>, ca_file: Option<&Path>) -> Result<Self> {
        let file = |given: Option<&Path>, variable| {
            let from_environment = || env::var_os(variable).filter(|path| !path.is_empty());
            given.map(PathBuf::from).or_else(|| from_environment().map(PathBuf::from))
        };
        let text = |variable| env::var(variable).ok().filter(|value| !value.is_empty());
        let credentials = match file(credentials_file, "OPFLEET_CREDENTIALS") {
            Some(path) => Some(read_credentials(&path)?),
            None => match (text("OPFLEET_USER"), text("OPFLEET_PASSWORD")) {
                (None, None) => None,
                (user, password) => {
                    Some((user.unwrap_or("default".into()), password.unwrap_or_default()))
                }
            },
        };
        Ok(Self { credentials, ca_file: file(ca_file, "OPFLEET_CA_FILE") })
    }

    /// A warning, if a password would cross a network unencrypted on its way to `address`.
    pub fn caution_for(&self, address: &Address) -> Option<String> {
        let (_, password) = self.credentials.as_ref()?;
        if password.is_empty() || address.is_https || address.is_loopback {
            return None;
        }
        Some(format!("the password goes to {address} unencrypted\nhint: use https://"))
    }

    /// The certificates in the CA file if one was given, or else the system's.
    pub(crate) fn trusted_certificates(&self) -> Result<Vec<Certificate<'static>>> {
        const ROLE: &str = "trusted certificates";
        let Some(path) = &self.ca_file else {
            let found = rustls_native_certs::load_native_certs().certs;
            return Ok(found.iter().map(|der| Certificate::from_der(der).to_owned()).collect());
        };
        let text = read_text(path, ROLE)?;
        let certificates = Vec::from_iter(parse_pem(text.as_bytes()).filter_map(|it| match it {
            Ok(PemItem::Certificate(certificate)) => Some(certificate),
            _ => None,
        }));
        if certificates.is_empty() {
            return Err(unusable(path, ROLE, "it has no certificate in PEM format"));
        }
        Ok(certificates)
    }
}

fn read_credentials(path: &Path) -> Result<(String, String)> {
    const ROLE: &str = "credentials";
    // The user may have given USER:PASSWORD itself, which no message must repeat.
    if path.to_string_lossy().contains(':') && !path.exists() {
        return Err(FleetError::CredentialsAsPath);
    }
    let text = read_text(path, ROLE)?;
    let pair = text.lines().next().and_then(|line| line.split_once(':'));
    let (user, password) =
        pair.ok_or_else(|| unusable(path, ROLE, "it must hold USER:PASSWORD"))?;
    Ok((user.into(), password.into()))
}

fn read_text(path: &Path, role: &'static str) -> Result<String> {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder
            .utf8_passthru(true)
            .strip_bom(true)
            .build(file.take(FILE_LIMIT))
            .read_to_string(&mut text)
    });
    read.map_err(|cause| unusable(path, role, cause))?;
    Ok(text)
}

fn unusable(path: &Path, role: &'static str, cause: impl ToString) -> FleetError {
    FleetError::AccessFile { path: path.into(), role, cause: cause.to_string() }
}
