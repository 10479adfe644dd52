//! Writes the view that the flags choose, in their format.

use operf_cli::{notice, warning};

use crate::flags::{Flags, Format};
use crate::results::Results;
use crate::{chrome, notes, tabular, text};

/// Writes the chosen view, and then what its reader should know.
pub fn show(flags: &Flags, results: &Results) -> anyhow::Result<()> {
    let notes = notes::all(flags, results);
    operf_input::write_output(flags.output_file.as_deref(), |out| match flags.format() {
        Format::Text => text::write_view(out, flags, results),
        Format::Chrome => chrome::write(out, results, &notes),
        _ => tabular::write_view(out, flags, results, &notes),
    })?;
    notes.iter().for_each(warning);
    if results.profile.timings.is_empty() {
        notice(
            "optrace: none of the functions was called\n\
             hint: the compiler may have inlined them; a call that began before the probes is not seen",
        );
    }
    Ok(())
}
