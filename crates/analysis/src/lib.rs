//! Chooses, merges and ranks samples: profile specifications, call graphs, differences.
//!
//! A [`Filter`] narrows a profile, and a [`Selection`] makes the result ready for reports, in three
//! parts: what counts ([`Chosen`]), where it goes ([`ColumnLayout`]) and what it is called
//! ([`Names`]). Every view is a function or a constructor that takes a selection.
//!
//! To follow a report from start to end, read these modules in order:
//!
//! 1. `specification` parses the words of the command line into a [`Specification`].
//! 2. `sum` adds up the sessions and files that those words name.
//! 3. `filter` drops the samples that they do not ask for.
//! 4. `selection` groups locations into `symbols` and samples into `columns`.
//! 5. A view ranks the result. `summary` and `listing` need only each sample's innermost frame.
//!    `functions`, `descendants`, `arcs` and `comparison` walk a `stack_tree`.
//! 6. `notes` gathers what the reader must be warned of.

mod apportion;
mod arcs;
mod breakdown;
mod call_graph;
mod chosen;
mod clock_words;
mod columns;
mod comma_list;
mod comparison;
mod core_kinds;
mod counts;
mod descendants;
mod difference;
mod file_list;
mod filter;
mod forest;
mod frame_subset;
mod functions;
mod heap;
mod images;
mod label_filter;
mod layout;
mod lines;
mod listing;
mod names;
mod notes;
mod order;
mod over_time;
mod pattern;
mod selection;
mod settings;
mod short_names;
mod source_files;
mod specification;
mod stack_filter;
mod stack_tree;
mod stated_lines;
mod stripped;
mod sum;
mod summary;
mod symbols;
mod time_range;
mod time_step;
mod timed_calls;
mod waits;

pub use apportion::Apportioned;
pub use breakdown::{BreakdownRow, Grouping, breakdown};
pub use call_graph::{Call, Calls};
pub use chosen::Chosen;
pub use clock_words::ClockError;
pub use columns::{Axis, Column, Merge, TooManyAxes};
pub use comma_list::split_list;
pub use comparison::{
    CONFIDENCE, Comparison, Estimate, EventComparison, Exposure, Measure, NoCommonEvent, PairId,
    PairName, Pairing, Shift, Verdict, events_of,
};
pub use counts::{Cost, Counts, percent};
pub use descendants::{TreeOptions, descendants};
pub use difference::{Change, DifferenceRow, Incomparable, difference};
pub use filter::Filter;
pub use forest::{Forest, ForestBuilder, Graft, NodeId};
pub use frame_subset::FrameSubset;
pub use functions::{
    Caller, FunctionCost, callers, function_costs, function_costs_in, symbols_in_stacks,
    totals_of_groups,
};
pub use heap::has_findings;
pub use images::{brief_image_name, unify_images};
pub use label_filter::{APPLICATION_KEY, LabelFilter};
pub use layout::{ColumnLayout, Measured};
pub use lines::{CallSite, LineCost, Lines, Site};
pub use listing::{Detail, Listing, ListingOptions, Row};
pub use names::{Matches, Names, SymbolList, functions_called};
pub use notes::{NoteSources, Part, ReportNote, StackUse, notes_of_runs};
pub use order::{Label, Order, SortKey};
pub use over_time::{Interval, OverTime, OverTimeError, SliceTotals, TimeRow};
pub use pattern::Pattern;
pub use selection::Selection;
pub use settings::{Settings, StackFilter, StrippedCode};
pub use short_names::shorter_forms;
pub use source_files::{SourceFile, SourceLineSamples};
pub use specification::{Request, Specification, SpecificationError};
pub use stack_tree::{Branch, StackTree};
pub use sum::{Sum, SumTooLarge};
pub use summary::{ApplicationRow, ImageRow, summary};
pub use symbols::{Symbol, SymbolId, SymbolKind, ranks_by};
pub use time_step::TimeStep;
pub use timed_calls::{DurationBar, TimedRow, duration_bars, timed_paths};
pub use waits::{Wait, waits};
