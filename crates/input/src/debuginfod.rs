//! `--debuginfod`: fetches files through elfutils' `debuginfod-find`, which has the protocol, the
//! cache and the user's settings for both.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{anyhow, ensure};
use clap::Args;
use operf_binaries::{DebugServer, FetchError, ServedFile};
use operf_cli::notice;
use operf_profile::{Image, Name};

use crate::progress::Progress;

const CLIENT: &str = "debuginfod-find";
/// The client ends with one status for all failures, and prints `strerror` of the cause.
const FAILURE: &str = "Server query failed: ";
const NOT_FOUND: &str = "No such file or directory";
/// The client's messages for a server that is silent or out of reach. Each can take minutes to
/// appear.
const SLOW_FAILURES: [&str; 3] = ["Timer expired", "No route to host", "Connection timed out"];

// A doc comment on this struct would replace each tool's own description in its help.
#[allow(missing_docs)]
#[derive(Args, Debug)]
#[command(next_help_heading = "Choosing samples")]
pub struct DebuginfodFlag {
    /// Fetch missing debug files, binaries and sources from the servers in DEBUGINFOD_URLS
    #[arg(long)]
    debuginfod: bool,
}

impl DebuginfodFlag {
    /// The servers, if they were asked for. Fails if they could never be reached.
    pub fn server(&self) -> anyhow::Result<Option<impl DebugServer + use<>>> {
        if !self.debuginfod {
            return Ok(None);
        }
        let urls = std::env::var_os("DEBUGINFOD_URLS").unwrap_or_default();
        ensure!(
            !urls.as_bytes().trim_ascii().is_empty(),
            "--debuginfod has no server to ask: DEBUGINFOD_URLS is not set\n\
             hint: set it to the URLs of your servers, with spaces between them; sudo may have cleared it"
        );
        Command::new(CLIENT).arg("--version").output().map_err(|cause| {
            anyhow!(
                "--debuginfod cannot run {CLIENT}: {cause}\n\
                 hint: install the package debuginfod or elfutils-debuginfod-client"
            )
        })?;
        Ok(Some(Client::default()))
    }
}

#[derive(Default)]
struct Client {
    /// The cause of a slow failure, after which nothing more is asked.
    gave_up: OnceCell<String>,
}

impl DebugServer for Client {
    fn fetch(
        &self,
        build_id: &[u8],
        file: &ServedFile,
        image: &Image,
    ) -> Result<PathBuf, FetchError> {
        if let Some(cause) = self.gave_up.get() {
            return Err(FetchError::Failed(cause.clone()));
        }
        let id = hex::encode(build_id);
        let mut command = Command::new(CLIENT);
        let subject = match file {
            ServedFile::Debug => {
                command.args(["debuginfo", &id]);
                format!("a debug file for {}", image.path)
            }
            ServedFile::Binary => {
                command.args(["executable", &id]);
                image.path.to_string()
            }
            ServedFile::Source(path) => {
                command.args(["source", &id]).arg(path);
                Name::from(&**path).to_string()
            }
        };
        let cause = match run(command, &subject) {
            Ok(Ok(path)) => return Ok(path),
            Ok(Err(cause)) if cause == NOT_FOUND => return Err(FetchError::NotFound),
            Ok(Err(cause)) => cause,
            Err(cause) => format!("cannot run {CLIENT}: {cause}"),
        };
        if SLOW_FAILURES.contains(&&*cause) {
            self.gave_up.get_or_init(|| cause.clone());
        }
        Err(FetchError::Failed(cause))
    }
}

/// Runs the client, and returns the path that it prints or else its complaint. It reports progress
/// only when it uses the network, so a cache hit prints nothing.
fn run(mut command: Command, subject: &str) -> io::Result<Result<PathBuf, String>> {
    command.env("DEBUGINFOD_PROGRESS", "1").env("LC_ALL", "C");
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let messages = BufReader::new(child.stderr.take().expect("it was piped"));
    let mut progress = None;
    let mut complaint = None;
    for piece in messages.split(b'\r').map_while(Result::ok) {
        for line in String::from_utf8_lossy(&piece).lines() {
            if line.starts_with("Downloading ") {
                let progress = progress.get_or_insert_with(|| {
                    notice(format_args!("debuginfod: asking for {subject}"));
                    Progress::new("fetching", 0)
                });
                if let Some((done, total)) = downloaded(line) {
                    progress.reach_of(done, total);
                }
            }
            // A complaint can follow a report of progress on its line.
            if let Some((_, cause)) = line.split_once(FAILURE) {
                complaint = Some(cause.to_owned());
            }
        }
    }
    let output = child.wait_with_output()?;
    let path = output.stdout.strip_suffix(b"\n").filter(|_| output.status.success());
    Ok(match path {
        Some(path) => Ok(std::path::absolute(OsStr::from_bytes(path))?),
        None => Err(complaint.unwrap_or_else(|| format!("{CLIENT} ended with {}", output.status))),
    })
}

/// Parses `Downloading from URL DONE/TOTAL` into the bytes so far and in all. An unknown total is
/// 0.
fn downloaded(line: &str) -> Option<(u64, u64)> {
    let figures = line.rsplit(' ').next()?;
    let (done, total) = figures.split_once('/').unwrap_or((figures, "0"));
    Some((done.parse().ok()?, total.parse().ok()?))
}
