//! Folded stacks, as flame graph tools read them: `app;outer;...;inner COUNT`.

use std::io::{self, Write};

use operf_analysis::{Selection, SymbolId, SymbolKind, percent};
use operf_profile::{Name, Table, Tally};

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
    let mut apportioned = Apportioned { whole, weight: 0, count: 0 };
    let (mut line, mut ends) = (Vec::new(), Vec::new());
    for (depth, symbol, own) in tree.frames_by(|id| ranked[id].0) {
        ends.truncate(depth);
        line.truncate(ends.last().copied().unwrap_or(0));
        if depth > 0 {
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
    let name = match symbol.kind {
        SymbolKind::Application => {
            Name::printable(selection.profile().images[symbol.image].path.base_name())
        }
        _ => selection.name(id).into(),
    };
    name.replace(';', ":")
}

/// Hands out a column's samples by weight, so that the counts keep both their sum and their shares.
/// At a fixed period each stack gets just its own count.
struct Apportioned {
    whole: Tally,
    weight: u128,
    count: u128,
}

impl Apportioned {
    fn count_for(&mut self, own: Tally) -> u128 {
        let (count, weight) = (u128::from(self.whole.count), u128::from(self.whole.weight));
        if count == weight || weight == 0 {
            return own.count.into();
        }
        self.weight = weight.min(self.weight + u128::from(own.weight));
        let due = (self.weight * count + weight / 2) / weight;
        due - std::mem::replace(&mut self.count, due)
    }
}
