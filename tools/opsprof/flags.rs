//! The command line of `opsprof`, which is that of `sprof` and `--run`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::ensure;
use clap::{ArgAction, Parser};
use operf_cli::Help;
use operf_symbols::Demangling;

/// Shows the time and the calls in a shared library, from the loader's LD_PROFILE data.
#[derive(Debug, Parser)]
#[command(
    name = "opsprof",
    override_usage = "opsprof [FLAGS] LIBRARY [PROFILE]\n       opsprof [FLAGS] --run LIBRARY COMMAND [ARG...]"
)]
pub struct Flags {
    /// The shared library
    pub library: PathBuf,
    /// Its profile [default: ./SONAME.profile], or with --run the command
    #[arg(trailing_var_arg = true, value_name = "PROFILE | COMMAND")]
    pub rest: Vec<OsString>,

    /// Show each function's time and calls
    #[arg(short = 'p', long)]
    pub flat_profile: bool,
    /// Show each function between its callers and callees; the default is -p -q
    #[arg(short = 'q', long)]
    pub graph: bool,
    /// Show each caller and callee with the number of calls
    #[arg(short, long)]
    pub call_pairs: bool,
    /// Leave C++ and Rust names as they are in the file
    #[arg(long)]
    no_demangle: bool,

    /// Run a command, and report on its use of the library
    #[arg(long)]
    pub run: bool,
    /// Keep the data of --run, as ./SONAME.profile
    #[arg(long, requires = "run")]
    pub save: bool,
    /// The same as --version
    #[arg(short = 'V', action = ArgAction::Version)]
    short_version: Option<bool>,
}

/// The flags with their defaults filled in, or `None` if they only asked for help.
pub fn parse() -> anyhow::Result<Option<Flags>> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let mut parsed = operf_cli::parse_from::<Flags>(Help::Reporter, words.clone())?;
    // The first parse took all words after the second for a command. Without `--run` they are
    // flags, so move them to the front and parse again.
    if let Some(flags) = parsed.as_ref().filter(|flags| !flags.run && flags.rest.len() > 1) {
        words[1..].rotate_right(flags.rest.len() - 1);
        parsed = operf_cli::parse_from(Help::Reporter, words)?;
    }
    let Some(mut flags) = parsed else { return Ok(None) };
    ensure!(
        if flags.run { !flags.rest.is_empty() } else { flags.rest.len() <= 1 },
        "wrong number of arguments\nhint: give LIBRARY [PROFILE], or --run LIBRARY COMMAND"
    );
    if !flags.flat_profile && !flags.graph && !flags.call_pairs {
        flags.flat_profile = true;
        flags.graph = true;
    }
    Ok(Some(flags))
}

impl Flags {
    pub fn demangling(&self) -> Demangling {
        if self.no_demangle { Demangling::None } else { Demangling::Normal }
    }
}
