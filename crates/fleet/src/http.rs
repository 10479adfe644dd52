//! Carries statements to ClickHouse's HTTP port.

use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use operf_profile::Name;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use crate::{Access, Address, FleetError, Request, Result, Transport};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A sender gives up on an insert after this long, and tries it again.
const INSERT_TIMEOUT: Duration = Duration::from_secs(120);
/// The timeout of a report's query, during which the server is silent until it has the whole
/// answer.
const QUERY_TIMEOUT: Duration = Duration::from_secs(900);
/// How many bytes of a server's error message are read, and how many characters are shown.
const COMPLAINT_BYTES: u64 = 16 << 10;
const COMPLAINT_CHARACTERS: usize = 500;
/// What is cut from a server's error message.
const BOILERPLATE: [&str; 3] =
    ["e.displayText() = ", "DB::Exception: ", ", e.what() = DB::Exception"];

pub(crate) struct Http {
    agent: Agent,
    address: Address,
    authorization: Option<String>,
    /// The password in each of its forms, which must not be shown if a server repeats it.
    secrets: Vec<String>,
}

impl Http {
    pub fn new(address: &Address, access: &Access) -> Result<Self> {
        let roots = if address.is_https { access.trusted_certificates()? } else { Vec::new() };
        #[allow(deprecated, reason = "the provider with post-quantum key exchange is far larger")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::Specific(Arc::new(roots)))
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(Proxy::try_from_env().filter(|_| !address.is_loopback))
            .user_agent(concat!("operf/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            // Old servers close a connection after three idle seconds.
            .max_idle_age(Duration::from_secs(2))
            .timeout_resolve(Some(CONNECT_TIMEOUT).filter(|_| !address.is_loopback))
            .timeout_connect(Some(CONNECT_TIMEOUT));
        let mut authorization = None;
        let mut secrets = Vec::new();
        if let Some((user, password)) = &access.credentials {
            let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
            authorization = Some(format!("Basic {encoded}"));
            secrets.extend([encoded, password.clone()].into_iter().filter(|it| !it.is_empty()));
        }
        Ok(Self { agent: config.build().into(), address: address.clone(), authorization, secrets })
    }

    fn unreachable(&self, cause: &ureq::Error) -> FleetError {
        let cause = match cause {
            ureq::Error::Io(cause) => cause.to_string(),
            other => other.to_string(),
        };
        let hint = if cause.contains("certificate") {
            "if your own authority signed it, set OPFLEET_CA_FILE to that one's certificate"
        } else {
            "see that ClickHouse is up, and that the URL has its scheme and HTTP port"
        };
        FleetError::Unreachable { server: self.address.to_string(), cause: self.shown(cause), hint }
    }

    fn refusal(&self, status: u16, body: impl Read) -> FleetError {
        let mut bytes = Vec::new();
        // If reading fails halfway, the part that came is still worth showing.
        let _ = body.take(COMPLAINT_BYTES).read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let code = text.strip_prefix("Code: ").and_then(|rest| rest.split([',', '.']).next());
        let code = code.and_then(|digits| digits.parse().ok());
        let message = self.shown(match code {
            Some(_) => {
                BOILERPLATE.iter().fold(text.into(), |text: String, it| text.replace(it, ""))
            }
            None => format!("HTTP status {status} {text}"),
        });
        FleetError::Refused { server: self.address.to_string(), status, code, message }
    }

    /// Turns a server's message into one short, printable line without secrets.
    fn shown(&self, text: String) -> String {
        let text = self.secrets.iter().fold(text, |text, secret| text.replace(secret, "***"));
        let line = Vec::from_iter(text.split_whitespace()).join(" ");
        let short = String::from_iter(line.chars().take(COMPLAINT_CHARACTERS));
        Name::printable(short.as_bytes()).into()
    }
}

impl Transport for Http {
    fn send(&self, request: Request<'_>) -> Result<Box<dyn Read + '_>> {
        let timeout = if request.is_report { QUERY_TIMEOUT } else { INSERT_TIMEOUT };
        let mut post = (self.agent.post(format!("{}/", self.address.endpoint)).config())
            .timeout_per_read(Some(timeout))
            .timeout_per_write(Some(timeout))
            .build()
            // Otherwise an error would follow the rows that came before it, under a status of 200.
            .query("wait_end_of_query", "1")
            .query_pairs(request.settings.iter().map(|(name, value)| (*name, value.as_str())));
        if let Some(authorization) = &self.authorization {
            post = post.header("Authorization", authorization);
        }
        let response = match request.rows {
            None => post.send(request.statement),
            Some(rows) => {
                let post = post.query("query", request.statement);
                post.header("Content-Encoding", "gzip").send(compressed(rows))
            }
        };
        let response = response.map_err(|cause| self.unreachable(&cause))?;
        let status = response.status().as_u16();
        let body = response.into_body().into_reader();
        if status == 200 { Ok(Box::new(body)) } else { Err(self.refusal(status, body)) }
    }
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector takes all")
}
