//! Renders selections as text, XML, folded stacks, a flame graph and the viewer.
//!
//! Text comes in two forms. The writers at the top of this crate keep OProfile's plain layout, which
//! scripts parse. Those in [`pretty`] show the same rows to a person at a terminal.

pub mod annotate;
mod breakdown;
mod cells;
mod change_words;
mod clock_range;
mod comparison;
mod flamegraph;
mod folded;
mod frame_kind;
mod header;
mod html;
mod lines;
mod over_time;
mod percent;
mod plural;
pub mod pretty;
mod quantity;
mod sections;
pub mod short_names;
mod stack_views;
mod subject;
mod summary;
mod svg_notes;
mod svg_stacks;
mod symbol_texts;
mod symbols;
mod viewer_files;
mod xml;

use std::io::{self, Write};

use operf_analysis::{Axis, Listing, ListingOptions, Merge, Selection, Settings};
use operf_binaries::Binaries;
use operf_profile::Profile;

pub use breakdown::write_breakdown;
pub use comparison::write_comparison;
pub use flamegraph::write_flame_graph;
pub use folded::write_folded;
pub use header::write_header;
pub use html::write_html;
pub use lines::{write_call_sites, write_lines};
pub use over_time::write_over_time;
pub use plural::counted;
pub use stack_views::{write_callers, write_functions, write_tree};
pub use subject::{Side, Subject};
pub use summary::write_summary;
pub use symbols::{write_difference, write_symbols};
pub use xml::{XmlRequest, write_xml};

/// The choices that shape a text report without changing its rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    /// Leaves out the column titles.
    pub no_titles: bool,
    /// Adds the `vma` column.
    pub addresses: bool,
    /// Adds the `linenr info` column.
    pub source_lines: bool,
    /// Adds running sums.
    pub accumulated: bool,
    /// Nested rows are shares of the grand total, instead of their parent.
    pub global_percent: bool,
}

/// Writes the header and the first `rows` rows of `opreport --symbols`, with a column per event.
///
/// It uses the names in the profile and opens no file. Returns how many rows were left out.
pub fn write_top_symbols(out: &mut impl Write, profile: Profile, rows: usize) -> io::Result<usize> {
    let settings = Settings { merge: Merge::default().by_event_alone(), ..Settings::default() };
    let selection = Selection::new(profile, Binaries::default(), settings);
    let mut listing = Listing::of(&selection, &ListingOptions::default());
    let left_out = listing.rows.len().saturating_sub(rows);
    listing.rows.truncate(rows);
    write_header(out, &selection, Axis::Event)?;
    write_symbols(out, &listing, Layout::default())?;
    Ok(left_out)
}
