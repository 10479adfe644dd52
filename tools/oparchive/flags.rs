//! `oparchive`'s flags.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use operf_input::SourceFlags;

/// Copies sessions with their binaries and debug files into a folder.
///
/// 'opreport archive:DIR' then gives the same reports anywhere.
#[derive(Parser, Debug)]
#[command(name = "oparchive")]
pub struct Flags {
    /// The archive to make
    #[arg(short, long, value_name = "DIR")]
    pub output_directory: Option<PathBuf>,
    /// Only print the files that would be archived
    #[arg(short, long)]
    pub list_files: bool,
    /// How to store the samples
    #[arg(long, default_value = "same")]
    pub format: Format,
    /// Keep only samples in the application's own binary
    #[arg(short = 'x', long)]
    pub exclude_dependent: bool,
    #[command(flatten)]
    pub source: SourceFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// As they were recorded
    Same,
    /// As OProfile's tree of sample files, for its own tools
    Oprofile,
}
