//! The reports that `opreport` can write, and the flags that each takes.

use std::fmt;

use anyhow::bail;
use clap::ValueEnum;

use crate::flags::{Flags, Format, Key};

/// The report to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Summary,
    /// OProfile's list of symbols, with or without details and calls.
    Symbols,
    Xml,
    /// The symbols for a terminal, with the calls that waited.
    Hottest,
    Functions,
    Callers,
    Tree,
    /// All source lines, or those that call a function.
    Lines,
    Breakdown,
    Folded,
    Comparison,
    Picture(Picture),
    Export(Export),
}

/// A graphical report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    Viewer,
    FlameGraph,
}

/// A format that is written for other programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    Pprof,
    Firefox,
    Syscap,
    Json,
    Csv,
}

impl Export {
    pub fn has_timeline(self) -> bool {
        matches!(self, Self::Firefox | Self::Syscap)
    }
}

impl View {
    /// Whether the view is made from whole stacks, with a column for each event and no other.
    pub fn is_of_stacks(self) -> bool {
        !matches!(self, Self::Summary | Self::Symbols | Self::Xml)
    }
}

/// Something on the command line that only some views take. Every view takes all other flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flag {
    Format(Format),
    Details,
    Callgraph,
    Functions,
    Callers,
    Tree,
    Lines,
    By,
    NoFold,
    Compare,
    /// Two profiles, each in braces.
    Braces,
    Accumulated,
    GlobalPercent,
    DebugInfo,
    ShowAddress,
    Sort,
    ReverseSort,
    Threshold,
}

/// A view, the flags that together ask for it, and the others that it takes.
struct Row {
    view: View,
    asked_by: &'static [Flag],
    takes: &'static [Flag],
}

impl Row {
    /// The flags that ask for the view, as an error message names them.
    fn request(&self) -> String {
        Vec::from_iter(self.asked_by.iter().map(Flag::to_string)).join(" with ")
    }
}

/// The first row whose `asked_by` flags are all given wins. The last needs no flag.
#[rustfmt::skip]
const VIEWS: &[Row] = {
    use Flag::*;
    const TEXT: Flag = Format(self::Format::Text);
    const PRETTY: Flag = Format(self::Format::Pretty);
    const XML: Flag = Format(self::Format::Xml);
    const FOLDED: Flag = Format(self::Format::Folded);
    const HTML: Flag = Format(self::Format::Html);
    const FLAME_GRAPH: Flag = Format(self::Format::Flamegraph);
    const PPROF: Flag = Format(self::Format::Pprof);
    const FIREFOX: Flag = Format(self::Format::Firefox);
    const SYSCAP: Flag = Format(self::Format::Syscap);
    const JSON: Flag = Format(self::Format::Json);
    const CSV: Flag = Format(self::Format::Csv);
    const fn row(view: View, asked_by: &'static [Flag], takes: &'static [Flag]) -> Row {
        Row { view, asked_by, takes }
    }
    &[
        row(View::Lines, &[Lines],
            &[TEXT, PRETTY, JSON, CSV, Callers, GlobalPercent, DebugInfo, Threshold]),
        row(View::Breakdown, &[By], &[TEXT, PRETTY, JSON, CSV, GlobalPercent, Threshold]),
        row(View::Picture(Picture::Viewer), &[HTML, Braces],
            &[Compare, Functions, Callgraph, Threshold]),
        row(View::Picture(Picture::FlameGraph), &[FLAME_GRAPH, Braces],
            &[Compare, Functions, Callgraph, Threshold]),
        // A picture comes here only without a second profile, and is then told that it needs one.
        row(View::Comparison, &[Compare],
            &[TEXT, PRETTY, JSON, CSV, HTML, FLAME_GRAPH, Braces, Functions, Threshold]),
        row(View::Picture(Picture::Viewer), &[HTML], &[Callgraph, Threshold]),
        row(View::Picture(Picture::FlameGraph), &[FLAME_GRAPH], &[Callgraph, Threshold]),
        row(View::Export(Export::Pprof), &[PPROF], &[Callgraph, DebugInfo]),
        row(View::Export(Export::Firefox), &[FIREFOX], &[Callgraph, DebugInfo]),
        row(View::Export(Export::Syscap), &[SYSCAP], &[Callgraph, DebugInfo]),
        row(View::Export(Export::Json), &[JSON], &[Functions, Callgraph, DebugInfo, Threshold]),
        row(View::Export(Export::Csv), &[CSV], &[Functions, DebugInfo, Threshold]),
        row(View::Functions, &[Functions],
            &[TEXT, PRETTY, GlobalPercent, DebugInfo, ShowAddress, Threshold]),
        row(View::Callers, &[Callers],
            &[TEXT, PRETTY, GlobalPercent, DebugInfo, ShowAddress, Threshold]),
        row(View::Tree, &[Tree],
            &[TEXT, PRETTY, NoFold, GlobalPercent, DebugInfo, ShowAddress, Threshold]),
        row(View::Hottest, &[PRETTY], &[DebugInfo, ShowAddress, Threshold]),
        row(View::Folded, &[FOLDED], &[Callgraph, GlobalPercent, Threshold]),
        row(View::Xml, &[XML, Callgraph], &[DebugInfo, ShowAddress, Sort, ReverseSort, Threshold]),
        row(View::Xml, &[XML], &[Details, DebugInfo, ShowAddress, Sort, ReverseSort, Threshold]),
        row(View::Symbols, &[Callgraph],
            &[TEXT, Accumulated, GlobalPercent, DebugInfo, ShowAddress, Sort, ReverseSort, Threshold]),
        row(View::Symbols, &[Details],
            &[TEXT, Accumulated, GlobalPercent, DebugInfo, ShowAddress, Sort, ReverseSort, Threshold]),
        row(View::Symbols, &[],
            &[TEXT, Braces, Accumulated, GlobalPercent, DebugInfo, ShowAddress, Sort, ReverseSort, Threshold]),
    ]
};

impl fmt::Display for Flag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Format(Format::Xml) => "--xml",
            Self::Format(format) => {
                let value = format.to_possible_value().unwrap_or_default();
                return write!(formatter, "--format={}", value.get_name());
            }
            Self::Details => "--details",
            Self::Callgraph => "--callgraph",
            Self::Functions => "--functions",
            Self::Callers => "--callers",
            Self::Tree => "--tree",
            Self::Lines => "--lines",
            Self::By => "--by",
            Self::NoFold => "--no-fold",
            Self::Compare => "--compare",
            Self::Braces => "a differential profile",
            Self::Accumulated => "--accumulated",
            Self::GlobalPercent => "--global-percent",
            Self::DebugInfo => "--debug-info",
            Self::ShowAddress => "--show-address",
            Self::Sort => "--sort",
            Self::ReverseSort => "--reverse-sort",
            Self::Threshold => "--threshold",
        })
    }
}

impl Flags {
    /// The view that the flags ask for, if they go together. `compares` says that there are two
    /// profiles.
    pub fn view(&self, compares: bool) -> anyhow::Result<View> {
        let given = self.given(compares);
        let is_asked_for = |row: &&Row| row.asked_by.iter().all(|flag| given.contains(flag));
        let row = VIEWS.iter().find(is_asked_for).expect("the last row needs no flag");
        let is_refused = |flag: &&Flag| !row.asked_by.contains(flag) && !row.takes.contains(flag);
        if let Some(refused) = given.iter().find(is_refused) {
            if row.asked_by.is_empty() {
                let takers = VIEWS.iter().filter(|row| row.takes.contains(refused));
                let needed = Vec::from_iter(takers.map(Row::request));
                bail!("{refused} needs {}\nhint: add that, or leave it out", needed.join(" or "));
            }
            bail!("{} and {refused} conflict\nhint: leave out one of them", row.request());
        }
        if row.asked_by.is_empty() { self.symbols_or_summary(compares) } else { Ok(row.view) }
    }

    fn given(&self, compares: bool) -> Vec<Flag> {
        let flags = [
            (Flag::Format(Format::Xml), self.xml),
            (Flag::Details, self.details),
            (Flag::Callgraph, self.callgraph),
            (Flag::Functions, self.functions),
            (Flag::Callers, self.callers.is_some()),
            (Flag::Tree, self.tree.is_some()),
            (Flag::Lines, self.lines),
            (Flag::By, self.by.is_some()),
            (Flag::NoFold, self.no_fold),
            (Flag::Compare, self.compare || self.fail_above.is_some()),
            (Flag::Braces, compares),
            (Flag::Accumulated, self.accumulated),
            (Flag::GlobalPercent, self.global_percent),
            (Flag::DebugInfo, self.debug_info),
            (Flag::ShowAddress, self.show_address),
            (Flag::Sort, !self.sort.is_empty()),
            (Flag::ReverseSort, self.reverse_sort),
            (Flag::Threshold, self.symbol.threshold > 0.0),
        ];
        let given = flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag));
        given.chain(self.format.map(Flag::Format)).collect()
    }

    /// OProfile's rules for a command line that asks for no other view.
    fn symbols_or_summary(&self, compares: bool) -> anyhow::Result<View> {
        if self.symbols && self.global_percent {
            bail!(
                "--global-percent means nothing with --symbols alone\n\
                 hint: add --details or --callgraph, or leave it out"
            );
        }
        if self.symbols {
            return Ok(View::Symbols);
        }
        let needing_symbols = [
            ("--debug-info", self.debug_info),
            ("--show-address", self.show_address),
            ("--accumulated", self.accumulated),
            ("--include-symbols", !self.symbol.include_symbols.is_empty()),
            ("--exclude-symbols", !self.symbol.exclude_symbols.is_empty()),
            ("--sort=vma", self.sort.contains(&Key::Vma)),
            ("--inline", self.inline),
            ("--aliases", self.aliases),
            ("a differential profile", compares),
        ];
        match needing_symbols.iter().find(|(_, is_given)| *is_given) {
            Some((flag, _)) => bail!("{flag} needs --symbols\nhint: add -l"),
            None => Ok(View::Summary),
        }
    }
}
