//! `opreport`'s flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use operf_analysis::{ListingOptions, Order, SortKey};
use operf_input::{DebuginfodFlag, Output, SourceFlags, SymbolFlags};
use operf_report::Layout;
use operf_report::pretty::Screen;

/// Shows where the samples of a session fell.
///
/// With no flags it lists applications and their images. `COMMON { OLD } { NEW }` with --symbols
/// compares two profiles.
#[derive(Parser, Debug)]
#[command(name = "opreport")]
pub struct Flags {
    /// List symbols
    #[arg(short = 'l', long)]
    pub symbols: bool,
    /// List symbols and each of their addresses
    #[arg(short, long)]
    pub details: bool,
    /// List symbols, each with its callers and callees
    #[arg(short, long, aliases = ["c", "ca", "cal", "call"])]
    pub callgraph: bool,
    /// List functions with their own samples and their total
    #[arg(long)]
    pub functions: bool,
    /// List source lines with their own samples and their total
    #[arg(long)]
    pub lines: bool,
    /// List the direct callers of a function, or with --lines the lines that call it
    #[arg(long, value_name = "FUNCTION")]
    pub callers: Option<String>,
    /// Show all that runs under a function, or under each application
    #[arg(long, value_name = "FUNCTION", require_equals = true)]
    pub tree: Option<Option<String>>,
    /// Keep every level of a recursion in --tree
    #[arg(long)]
    pub no_fold: bool,
    /// List the values of a label: process, command, thread, tid, cpu, application, host, service or any other; or the intervals of time:STEP
    #[arg(long, value_name = "LABEL")]
    pub by: Option<OsString>,
    /// Show inlined functions as frames of their own
    #[arg(long)]
    pub inline: bool,
    /// List the functions whose cost really changed from { OLD } to { NEW }
    #[arg(long)]
    pub compare: bool,
    /// Compare, and exit with 3 if something is significantly slower, by more than PERCENT
    #[arg(long, value_name = "PERCENT", value_parser = parse_limit)]
    pub fail_above: Option<f64>,

    /// What to write [default: by the extension of --output-file, else pretty on a terminal and text elsewhere]
    #[arg(long, alias = "fo", help_heading = "Output")]
    pub format: Option<Format>,
    /// The same as --format=xml
    #[arg(short = 'X', long, help_heading = "Output")]
    pub xml: bool,
    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output_file: Option<PathBuf>,
    /// Show all the names of functions that the linker merged
    #[arg(long, help_heading = "Output")]
    pub aliases: bool,
    /// Show source files and lines
    #[arg(short = 'g', long, aliases = ["deb", "debu", "debug"], help_heading = "Output")]
    pub debug_info: bool,
    /// Show addresses
    #[arg(short = 'w', long, help_heading = "Output")]
    pub show_address: bool,
    /// Show running sums
    #[arg(short, long, alias = "a", help_heading = "Output")]
    pub accumulated: bool,
    /// Sort symbols by these keys first
    #[arg(short, long, value_name = "KEYS", value_delimiter = ',', help_heading = "Output")]
    pub sort: Vec<Key>,
    /// Reverse the order
    #[arg(short, long, help_heading = "Output")]
    pub reverse_sort: bool,
    /// Give nested rows as shares of all samples
    #[arg(short = '%', long, help_heading = "Output")]
    pub global_percent: bool,
    /// Show paths instead of base names
    #[arg(short = 'f', long, alias = "l", help_heading = "Output")]
    pub long_filenames: bool,
    /// Leave out the header and the column titles
    #[arg(short, long, aliases = ["n", "no", "no-"], help_heading = "Output")]
    pub no_header: bool,
    /// Leave source lines out of --format=html
    #[arg(long, help_heading = "Output")]
    pub no_source: bool,

    #[command(flatten)]
    pub symbol: SymbolFlags,
    #[command(flatten)]
    pub source: SourceFlags,
    #[command(flatten)]
    pub debuginfod: DebuginfodFlag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Pretty,
    Xml,
    Folded,
    Html,
    Flamegraph,
    Pprof,
    Firefox,
    Syscap,
    Json,
    Csv,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Key {
    Sample,
    Image,
    AppName,
    Symbol,
    Debug,
    Vma,
}

/// Reads the value of `--fail-above`.
fn parse_limit(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse::<f64>().ok();
    percent.filter(|it| it.is_finite() && *it >= 0.0).ok_or("give a percentage of 0 or more")
}

impl Flags {
    /// Runs `write` on `--output-file`, or else on standard output.
    pub fn write_output(
        &self,
        write: impl FnOnce(&mut Output) -> std::io::Result<()>,
    ) -> anyhow::Result<()> {
        operf_input::write_output(self.output_file.as_deref(), write)
    }

    /// The function that `--callers` or `--tree` names.
    pub fn function(&self) -> Option<&str> {
        self.callers.as_deref().or(self.tree.as_ref().and_then(Option::as_deref))
    }

    /// Whether source lines must be looked up.
    pub fn needs_lines(&self) -> bool {
        self.debug_info || self.sort.contains(&Key::Debug)
    }

    /// The screen to write for, unless the report is to be plain text.
    pub fn screen(&self) -> Option<Screen> {
        let is_pretty = self.format.map(|format| format == Format::Pretty);
        operf_input::screen(is_pretty, self.output_file.is_none())
    }

    pub fn layout(&self) -> Layout {
        Layout {
            no_titles: self.no_header,
            addresses: self.show_address || self.details,
            source_lines: self.debug_info,
            accumulated: self.accumulated,
            global_percent: self.global_percent,
        }
    }

    pub fn listing_options(&self) -> ListingOptions {
        let keys = self.sort.iter().map(|key| match key {
            Key::Sample => SortKey::Sample,
            Key::Image => SortKey::Image,
            Key::AppName => SortKey::Application,
            Key::Symbol => SortKey::Symbol,
            Key::Debug => SortKey::Source,
            Key::Vma => SortKey::Address,
        });
        ListingOptions {
            threshold: self.symbol.threshold,
            order: Order { keys: keys.collect(), reverse: self.reverse_sort },
            details: self.details,
            calls: self.callgraph,
        }
    }
}
