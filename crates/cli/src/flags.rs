//! OProfile's conventions for flags, on top of clap.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command, Parser};
use jiff::{Span, SpanRelativeTo};

use crate::completions;

/// Which short flags ask for help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Help {
    /// `-h` and `-u`, as in `operf` and `ocount`.
    Recorder,
    /// `-?`, as in the other tools; `-h` works too.
    Reporter,
    /// `-h`, as in `op-check-perfevents`, which has no `--usage` and its own `-v`.
    Checker,
}

/// Parses the command line, adding `--help`, `--usage`, `--version` and `--completions=SHELL`.
///
/// Returns `None` after answering one of those. A long flag may be abbreviated while that is
/// unambiguous; give it an `alias` to keep an abbreviation that a newer flag would spoil.
pub fn parse<T: Parser>(help: Help) -> anyhow::Result<Option<T>> {
    parse_from(help, std::env::args_os())
}

/// Like [`parse`], for a command line that the tool has prepared. The first word is skipped.
pub fn parse_from<T: Parser>(
    help: Help,
    words: impl IntoIterator<Item = OsString>,
) -> anyhow::Result<Option<T>> {
    let mut command = with_common_flags(T::command(), help);
    let words = Vec::from_iter(words);
    if let Some(shell) = completions::requested(&words)? {
        io::stdout().write_all(&completions::script(command, shell))?;
        return Ok(None);
    }
    let parsed =
        command.try_get_matches_from_mut(words).and_then(|found| T::from_arg_matches(&found));
    match parsed {
        Ok(flags) => Ok(Some(flags)),
        Err(answer) if !answer.use_stderr() => {
            let text = match answer.kind() {
                ErrorKind::DisplayVersion => version_line(command.get_name()),
                _ => answer.to_string(),
            };
            io::stdout().write_all(text.as_bytes())?;
            Ok(None)
        }
        Err(mut error) => {
            // Clap's suggestion is `-- --flag`, which would make a mistyped flag the command to run.
            error.remove(ContextKind::Suggested);
            anyhow::bail!("{}", error.to_string().trim_start_matches("error: ").trim_end())
        }
    }
}

/// The answer to `--version`. Scripts read the first dotted number, and take one below 1.0 for an
/// OProfile with other flags.
fn version_line(tool: &str) -> String {
    format!("{tool}: oprofile {} compiled on {}\n", env!("CARGO_PKG_VERSION"), env!("BUILD_DATE"))
}

fn with_common_flags(command: Command, help: Help) -> Command {
    let flag = |name: &'static str, action, text: &'static str| {
        Arg::new(name).long(name).action(action).help(text)
    };
    let full = flag("help", ArgAction::HelpLong, "Show this help");
    let brief = flag("usage", ArgAction::HelpShort, "Show a summary of the flags");
    let version = flag("version", ArgAction::Version, "Show the version");
    let flags = match help {
        Help::Recorder => vec![
            full.short('h').aliases(["h", "he"]),
            brief.short('u').alias("u"),
            version.short('v'),
        ],
        Help::Reporter => {
            vec![full.short('?').short_alias('h').alias("h"), brief, version.short('v')]
        }
        Help::Checker => vec![full.short('h'), version],
    };
    command
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_flag(true)
        .disable_version_flag(true)
        .infer_long_args(true)
        .args_override_self(true)
        .args(flags)
}

/// Reads the value of a flag that takes `NAME=VALUE`.
pub fn assignment(word: OsString) -> Result<(OsString, OsString), &'static str> {
    let bytes = word.as_bytes();
    let equals = bytes.iter().position(|&byte| byte == b'=');
    let at = equals.filter(|&at| at > 0).ok_or("write it as NAME=VALUE")?;
    Ok((OsStr::from_bytes(&bytes[..at]).into(), OsStr::from_bytes(&bytes[at + 1..]).into()))
}

/// Reads the value of a flag that takes seconds.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds above 0")
}

/// Reads the value of a flag that takes a length of time with its units, such as `90s` or `7d`.
pub fn period(text: &str) -> Result<Duration, &'static str> {
    let whole_days = SpanRelativeTo::days_are_24_hours();
    let length = text.parse::<Span>().and_then(|span| span.to_duration(whole_days));
    let length = length.ok().and_then(|length| Duration::try_from(length).ok());
    length
        .filter(|length| !length.is_zero())
        .ok_or("give a time with its unit, such as 30s, 12h or 7d")
}
