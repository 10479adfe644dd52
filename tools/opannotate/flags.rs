//! `opannotate`'s flags.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::Parser;
use operf_input::{DebuginfodFlag, SourceFlags, SymbolFlags};

/// Shows source, assembly or both, with the samples of each line.
#[derive(Parser, Debug)]
#[command(name = "opannotate", mut_arg("demangle", |flag| flag.aliases(["d", "de"])))]
pub struct Flags {
    /// Annotate source files; with --assembly, put source between the instructions
    #[arg(short, long)]
    pub source: bool,
    /// Annotate the disassembly of each symbol; needs objdump
    #[arg(short, long)]
    pub assembly: bool,
    /// Also give each source line its total, with all that it calls or inlines; implies --source
    #[arg(long)]
    pub total: bool,
    /// Look for source files under these folders first
    #[arg(short = 'd', long, value_name = "DIRS")]
    pub search_dirs: Vec<OsString>,
    /// Strip these folders from source paths before looking in --search-dirs
    #[arg(short, long, value_name = "DIRS")]
    pub base_dirs: Vec<OsString>,
    /// Show only source files with a path component that matches
    #[arg(long, value_name = "GLOBS")]
    pub include_file: Vec<OsString>,
    /// Leave out source files with a path component that matches
    #[arg(long, value_name = "GLOBS")]
    pub exclude_file: Vec<OsString>,
    /// Write each source file under DIR, at its own path
    #[arg(short, long, value_name = "DIR")]
    pub output_dir: Option<PathBuf>,
    /// More flags for objdump, such as '-M intel'
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    pub objdump_params: Vec<String>,
    #[command(flatten)]
    pub symbol: SymbolFlags,
    #[command(flatten)]
    pub input: SourceFlags,
    #[command(flatten)]
    pub debuginfod: DebuginfodFlag,
}

impl Flags {
    /// Fails if the flags do not go together.
    pub fn check(&self) -> anyhow::Result<()> {
        ensure!(
            self.source || self.assembly || self.total,
            "nothing to annotate\nhint: give --source, --assembly or both"
        );
        ensure!(
            self.base_dirs.is_empty() || !self.search_dirs.is_empty(),
            "--base-dirs needs --search-dirs\nhint: say where the sources are now"
        );
        ensure!(
            self.objdump_params.is_empty() || self.assembly,
            "--objdump-params needs --assembly\nhint: add -a"
        );
        let for_source = [
            ("--total", self.total),
            ("--output-dir", self.output_dir.is_some()),
            ("--include-file", !self.include_file.is_empty()),
            ("--exclude-file", !self.exclude_file.is_empty()),
        ];
        match for_source.iter().find(|(_, given)| *given && self.assembly) {
            Some((flag, _)) => bail!("{flag} and --assembly conflict\nhint: leave out one of them"),
            None => Ok(()),
        }
    }
}
