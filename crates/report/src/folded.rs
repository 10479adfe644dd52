//! Folded stacks, as flame graph tools read them: `app;outer;...;inner COUNT`.

use std::io::{self, Write};

use operf_analysis::{Apportioned, Selection, SymbolId, SymbolKind, percent};
use operf_profile::{Image, Name, Table};

/// Writes each stack of a column that reaches `threshold` percent, sorted by its frames.
pub fn write_folded(
    out: &mut impl Write,
    selection: &Selection,
    column: usize,
    threshold: f64,
) -> io::Result<()> {
    let names: Table<SymbolId, String> =
        selection.symbols().iter().map(|(id, _)| frame_name(selection, id)).collect();
    // Symbols of one name would give equal lines, so the first stands in for them all.
    let mut sorted: Vec<(&String, SymbolId)> = names.iter().map(|(id, name)| (name, id)).collect();
    sorted.sort_unstable();
    let mut ranked = names.map(|_| (0, None));
    for (rank, namesakes) in sorted.chunk_by(|a, b| a.0 == b.0).enumerate() {
        namesakes.iter().for_each(|&(_, id)| ranked[id] = (rank, Some(namesakes[0].1)));
    }
    let tree = selection.stack_tree(column, |id| ranked[id].1.unwrap_or(id));

    let whole = selection.totals().get(column);
    let mut apportioned = Apportioned::new(whole, whole.count);
    let (mut line, mut ends) = (Vec::new(), Vec::new());
    for (depth, symbol, own) in tree.frames_by(|id| ranked[id].0) {
        ends.truncate(depth);
        line.truncate(ends.last().copied().unwrap_or(0));
        if !line.is_empty() {
            line.push(b';');
        }
        line.extend_from_slice(names[symbol].as_bytes());
        ends.push(line.len());
        if own.count > 0 {
            let count = apportioned.count_for(own);
            if percent(own, whole) >= threshold {
                writeln!(line, " {count}")?;
                out.write_all(&line)?;
            }
        }
    }
    Ok(())
}

fn frame_name(selection: &Selection, id: SymbolId) -> String {
    let symbol = &selection.symbols()[id];
    let path = &selection.profile().images[symbol.image].path;
    let name = match symbol.kind {
        SymbolKind::Application if path.as_bytes() == Image::NO_IMAGE.as_bytes() => "".into(),
        SymbolKind::Application => Name::printable(path.base_name()),
        _ => selection.name(id).into(),
    };
    name.replace(';', ":")
}
