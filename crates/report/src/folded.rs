//! Folded stacks, as flame graph tools read them: `app;outer;...;inner COUNT`.

use std::io::{self, Write};

use operf_analysis::{Apportioned, Selection, StackTree, SymbolId, SymbolKind, percent, ranks_by};
use operf_profile::Name;

use crate::symbol_texts::SymbolTexts;

/// Writes each stack of a column that reaches `threshold` percent, sorted by its frames.
pub fn write_folded(
    out: &mut impl Write,
    selection: &Selection,
    column: usize,
    threshold: f64,
) -> io::Result<()> {
    // Symbols of one name would give equal lines, so they count as one.
    let ranks = ranks_by(selection.symbols(), |id| frame_name(selection, id));
    let mut names = SymbolTexts::new(selection);
    let whole = selection.totals().get(column);
    let described = &selection.columns()[column];
    let mut apportioned = Apportioned::new(whole, described.figure(whole));
    // The text of the current stack, and its length at each depth.
    let mut line = Vec::new();
    let mut ends = Vec::new();
    let rank = |id| ranks[id];
    StackTree::of(selection, column).frames_by(rank, |depth, symbol, own| {
        ends.truncate(depth);
        line.truncate(ends.last().copied().unwrap_or(0));
        if !line.is_empty() {
            line.push(b';');
        }
        line.extend_from_slice(names.get(symbol, || frame_name(selection, symbol)).as_bytes());
        ends.push(line.len());
        if described.figure(own) > 0 {
            let count = apportioned.count_for(own);
            if percent(own, whole) >= threshold {
                line.push(b' ');
                line.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
                line.push(b'\n');
                out.write_all(&line)?;
            }
        }
        Ok(())
    })
}

fn frame_name(selection: &Selection, id: SymbolId) -> String {
    let symbol = &selection.symbols()[id];
    let image = &selection.profile().images[symbol.image];
    let name = match symbol.kind {
        SymbolKind::Application if image.is_no_image() => "".into(),
        SymbolKind::Application => Name::printable(image.short_name()),
        _ => selection.name(id).into(),
    };
    // A semicolon would split the frame in two.
    name.replace(';', ":")
}
