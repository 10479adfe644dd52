//! The flags that several reporting tools take.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use operf_analysis::{
    Matches, Merge, Request, Selection, Settings, Specification, StackFilter, SymbolList,
    split_list,
};
use operf_cli::warning;
use operf_symbols::Demangling;

use crate::aliases::{warn_about_alias, warn_about_cut_aliases};

/// How many functions the warning about an ambiguous name lists.
const MOST_LISTED: usize = 5;

/// The items of a list flag, however often it was given.
pub fn list_items(values: &[OsString]) -> impl Iterator<Item = OsString> {
    values.iter().flat_map(|value| split_list(value))
}

/// The values of a flag as text, without the empty ones.
fn texts(values: &[OsString]) -> Vec<String> {
    let values = values.iter().filter(|value| !value.is_empty());
    values.map(|value| value.to_string_lossy().into_owned()).collect()
}

/// Reads the value of `--threshold`.
pub fn parse_threshold(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    percent
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or("give a percentage from 0 to 100")
}

// Doc comments on these structs would replace each tool's own description in its help.
#[allow(missing_docs)]
#[derive(Args, Debug)]
#[command(next_help_heading = "Choosing samples")]
pub struct SourceFlags {
    /// Read sessions from DIR [default: ./oprofile_data, else /var/lib/oprofile]
    #[arg(long, value_name = "DIR")]
    pub session_dir: Option<PathBuf>,
    /// Look for binaries under DIR instead of /
    #[arg(short = 'R', long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Search these folders for missing binaries, by file name
    #[arg(short = 'p', long, value_name = "DIRS")]
    pub image_path: Vec<OsString>,
    /// Say which sessions are read; every level says the same
    #[arg(short = 'V', long, value_name = "LEVELS", value_delimiter = ',')]
    #[arg(value_parser = ["all", "debug", "bfd", "level1", "sfile", "stats", "xml"])]
    pub verbose: Vec<String>,
    /// file:PATH, fleet:URL, archive:DIR, session:, session-exclude:, image:, lib-image:, image-exclude:,
    /// event:, count:, unit-mask:, tgid:, tid:, cpu:, thread:GLOB, label:KEY=GLOB, time:FROM-TO,
    /// host:, service:, container:, pod: (each with a list), since:WHEN, until:WHEN, or a binary's path or glob
    #[arg(value_name = "SPECIFICATION")]
    pub words: Vec<OsString>,
}

impl SourceFlags {
    /// The one profile that the words ask for.
    pub fn specification(&self) -> anyhow::Result<Specification> {
        let request = Request::parse(&self.words)?;
        ensure!(
            request.old.is_none(),
            "invalid profile specification: only opreport compares two profiles\n\
             hint: leave out the braces"
        );
        Ok(request.new)
    }
}

/// A value of `--merge`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[allow(missing_docs)]
pub enum MergeKey {
    Cpu,
    Tid,
    Tgid,
    Unitmask,
    Lib,
    All,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Spelling {
    None,
    Normal,
    Smart,
}

#[allow(missing_docs)]
#[derive(Args, Debug)]
#[command(next_help_heading = "Choosing samples")]
pub struct SymbolFlags {
    /// Keep only samples in the application's own binary
    #[arg(short = 'x', long)]
    pub exclude_dependent: bool,
    /// Add up what the recording kept apart
    #[arg(short, long, value_name = "LIST", value_delimiter = ',')]
    pub merge: Vec<MergeKey>,
    /// Count only these symbols
    #[arg(short, long, value_name = "NAMES", alias = "in")]
    pub include_symbols: Vec<OsString>,
    /// Leave out these symbols
    #[arg(short, long, value_name = "NAMES")]
    pub exclude_symbols: Vec<OsString>,
    /// Keep only the stacks that pass through these functions or images
    #[arg(long, value_name = "GLOB")]
    focus: Vec<String>,
    /// Drop the stacks that pass through these functions or images
    #[arg(long, value_name = "GLOB")]
    ignore: Vec<String>,
    /// Take these functions or images out of the stacks
    #[arg(long, value_name = "GLOB")]
    hide: Vec<String>,
    /// Hide what has less than this share of the samples
    #[arg(short, long, value_name = "PERCENT", value_parser = parse_threshold, alias = "t")]
    #[arg(default_value = "0", hide_default_value = true)]
    pub threshold: f64,
    /// How to spell C++ and Rust names
    #[arg(short = 'D', long, value_name = "STYLE", default_value = "normal")]
    demangle: Spelling,
}

impl SymbolFlags {
    /// The two flags that name symbols, each with its values.
    fn symbol_lists(&self) -> [(SymbolList, Vec<String>); 2] {
        [
            (SymbolList::Included, texts(&self.include_symbols)),
            (SymbolList::Excluded, texts(&self.exclude_symbols)),
        ]
    }

    /// Warns of each name in `--include-symbols` and `--exclude-symbols` that is ambiguous, that no
    /// profile has, or that is only an alias.
    pub fn warn_about_names(&self, selections: &[&Selection]) {
        self.warn_about_ambiguous_names(selections);
        let Some((latest, earlier)) = selections.split_last() else { return };
        let mut is_any_unknown = false;
        let mut known = BTreeSet::new();
        for (list, values) in self.symbol_lists() {
            let flag = list.flag();
            let earlier =
                Vec::from_iter(earlier.iter().map(|it| it.names().look_up(list, &values)));
            for (name, matches) in latest.names().look_up(list, &values) {
                if !matches.is_empty() {
                    known.insert(name);
                } else if earlier.iter().all(|it| it.get(&name).is_some_and(Matches::is_empty)) {
                    is_any_unknown = true;
                    warning(format_args!(
                        "the profile has no symbol '{name}'\n\
                         hint: {flag} takes whole names, as `opreport -l` shows them"
                    ));
                }
            }
        }
        if is_any_unknown {
            warn_about_cut_aliases(latest);
        }
        for name in known {
            warn_about_alias(latest, &name);
        }
    }

    /// Warns of each short name in `--include-symbols` and `--exclude-symbols` that several
    /// functions have.
    pub fn warn_about_ambiguous_names(&self, selections: &[&Selection]) {
        for (list, values) in self.symbol_lists() {
            let flag = list.flag();
            let mut warned = BTreeSet::new();
            for (name, matches) in
                selections.iter().flat_map(|it| it.names().look_up(list, &values))
            {
                if let Matches::Ambiguous(functions) = matches
                    && warned.insert(name.clone())
                {
                    let first = Vec::from_iter(functions.keys().take(MOST_LISTED).cloned());
                    warning(format_args!(
                        "'{name}' is the name of {} functions, so {flag} takes none: {}\n\
                         hint: give more of the name, or the glob '*{name}' for all of them",
                        functions.len(),
                        first.join(", ")
                    ));
                }
            }
        }
    }

    /// The settings that these flags decide, with defaults for the rest.
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let has = |key| self.merge.contains(&key) || self.merge.contains(&MergeKey::All);
        ensure!(
            !(self.exclude_dependent && self.merge.contains(&MergeKey::Lib)),
            "--merge=lib and --exclude-dependent conflict\nhint: give one of them"
        );
        Ok(Settings {
            merge: Merge {
                cpu: has(MergeKey::Cpu),
                tid: has(MergeKey::Tid),
                tgid: has(MergeKey::Tgid),
                unit_mask: has(MergeKey::Unitmask),
                lib: has(MergeKey::Lib),
            },
            include_symbols: texts(&self.include_symbols),
            exclude_symbols: texts(&self.exclude_symbols),
            stacks: StackFilter {
                focus: self.focus.clone(),
                ignore: self.ignore.clone(),
                hide: self.hide.clone(),
            },
            demangle: match self.demangle {
                Spelling::None => Demangling::None,
                Spelling::Normal => Demangling::Normal,
                Spelling::Smart => Demangling::Smart,
            },
            ..Settings::default()
        })
    }
}
