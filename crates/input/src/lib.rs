//! How the reporting tools choose their samples: the flags that they share, and the loading.
//!
//! Like `operf-cli`, this is part of the tools, and prints their warnings.

mod aliases;
mod clock;
mod debuginfod;
mod files;
mod flags;
mod fleet;
mod known_labels;
mod load;
mod no_match;
mod no_samples;
mod output;
mod output_tree;
mod progress;
mod screen;
mod warnings;

pub use aliases::{warn_about_alias, warn_about_cut_aliases};
pub use debuginfod::DebuginfodFlag;
pub use flags::{SourceFlags, SymbolFlags, list_items, parse_threshold};
pub use load::{Loaded, narrow};
pub use no_samples::NO_ALLOCATION_HINT;
pub use output::{Output, command_line, write_output};
pub use output_tree::OutputTree;
pub use progress::WithProgress;
pub use screen::screen;
pub use warnings::{warn, warn_about_runs};
