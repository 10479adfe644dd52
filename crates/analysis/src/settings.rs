//! The choices that a selection is made with.

use std::collections::BTreeSet;

use operf_profile::{Name, Reach};
use operf_symbols::Demangling;

use crate::columns::Merge;

/// How samples are added up and named.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// What to add up.
    pub merge: Merge,
    /// If not empty, the only symbols whose samples count. Each value is a name, or a list of names
    /// with commas.
    pub include_symbols: Vec<String>,
    /// Symbols whose samples do not count.
    pub exclude_symbols: Vec<String>,
    /// Which stacks count, and which of their frames.
    pub stacks: StackFilter,
    /// How names are spelt.
    pub demangle: Demangling,
    /// Whether a function's aliases are shown after its name.
    pub aliases: bool,
    /// Whether functions of one name in one source file are shown as `NAME:LINE`.
    pub marks_namesakes: bool,
    /// How functions without a symbol are counted.
    pub stripped: StrippedCode,
    /// Whether labels give paths instead of base names.
    pub long_filenames: bool,
    /// Whether labels give source lines, which opens the binaries.
    pub source_lines: bool,
}

impl Settings {
    /// How much of each stack must be loaded and named for a view that shows this much.
    pub fn reach_for(&self, shown: Reach) -> Reach {
        if self.stacks.is_empty() { shown } else { Reach::Callers }
    }
}

/// The values of `--focus`, `--ignore` and `--hide`. Each is a name or a glob of functions or
/// images, or a list of those with commas.
#[derive(Clone, Debug, Default)]
pub struct StackFilter {
    /// If there are any, only the stacks that pass through one of them are kept.
    pub focus: Vec<String>,
    /// The stacks that pass through one of these are dropped.
    pub ignore: Vec<String>,
    /// These frames are taken out. Their own samples go to the nearest caller that is left.
    pub hide: Vec<String>,
}

impl StackFilter {
    /// The name of the frame that a sample gets if all its frames are hidden.
    pub const ALL_HIDDEN: &str = "[hidden]";

    /// Whether the filter changes nothing. Otherwise it needs whole stacks, with names.
    pub fn is_empty(&self) -> bool {
        self.values().next().is_none()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &String> {
        self.focus.iter().chain(&self.ignore).chain(&self.hide)
    }
}

/// How a report counts the functions that have no symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum StrippedCode {
    /// All such functions of an image are one symbol, as in OProfile.
    #[default]
    Pooled,
    /// Each function is a symbol of its own.
    Apart,
    /// Functions are apart in the images with these base names, and pooled elsewhere.
    ApartIn(BTreeSet<Name>),
}
