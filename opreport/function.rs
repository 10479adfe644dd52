//! Finds the function that `--callers` or `--tree` names, or says why it cannot.

use std::collections::BTreeMap;

use anyhow::{Error, anyhow};
use operf_analysis::{
    Matches, Selection, SymbolId, SymbolKind, percent, symbols_in_stacks, totals_of_groups,
};
use operf_input::{warn_about_alias, warn_about_cut_aliases};
use operf_profile::Table;

const MOST_CANDIDATES: usize = 10;
const MOST_SUGGESTIONS: usize = 5;
/// A name within this edit distance is suggested.
const MOST_TYPOS: usize = 2;

/// The symbols in the chosen stacks that a whole name, a bare name or a glob stands for.
pub fn find(selection: &Selection, text: &str) -> anyhow::Result<Vec<SymbolId>> {
    // Only an empty heap gets here without samples, and a note has said so.
    if !selection.profile().has_samples() {
        return Ok(Vec::new());
    }
    let is_used = symbols_in_stacks(selection);
    match selection.names().matching(text, |id| is_used[id]) {
        Matches::Ambiguous(candidates) => Err(ambiguous(selection, text, &candidates)),
        Matches::Sure(found) if found.is_empty() => {
            warn_about_cut_aliases(selection);
            Err(not_found(selection, text, &is_used))
        }
        Matches::Sure(found) => {
            warn_about_alias(selection, text);
            Ok(found)
        }
    }
}

/// The error for an ambiguous name. It lists the candidates by their share of the first event.
fn ambiguous(
    selection: &Selection,
    text: &str,
    candidates: &BTreeMap<String, Vec<SymbolId>>,
) -> Error {
    let totals = totals_of_groups(selection, 0, candidates.values().map(Vec::as_slice));
    let mut ranked = Vec::from_iter(totals.into_iter().zip(candidates.keys()));
    ranked.sort_by_key(|(total, _)| std::cmp::Reverse(total.weight));

    let mut list = String::new();
    for &(total, name) in ranked.iter().take(MOST_CANDIDATES) {
        list += &format!("\n{:7.1}%  {name}", percent(total, selection.totals().get(0)));
    }
    if let more @ 1.. = ranked.len().saturating_sub(MOST_CANDIDATES) {
        list += &format!("\n          and {more} more");
    }
    anyhow!(
        "'{text}' is the name of {} functions, with these totals:{list}\n\
         hint: give more of the name, or the glob '*{text}' for all of them",
        ranked.len()
    )
}

fn not_found(selection: &Selection, text: &str, is_used: &Table<SymbolId, bool>) -> Error {
    let wanted = text.to_lowercase();
    let is_similar = |name: &str| {
        name.to_lowercase().contains(&wanted) || strsim::osa_distance(name, text) <= MOST_TYPOS
    };
    let mut similar: Vec<Box<str>> = (selection.symbols().iter())
        .filter(|&(id, symbol)| is_used[id] && symbol.kind != SymbolKind::Application)
        .flat_map(|(id, _)| selection.names().all_of(id))
        .filter(|name| is_similar(name))
        .collect();
    similar.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    similar.dedup();
    similar.truncate(MOST_SUGGESTIONS);
    let hint = match similar.is_empty() {
        true => "--functions lists them all; one that was inlined needs --inline".into(),
        false => {
            format!("did you mean '{}'? One that was inlined needs --inline", similar.join("', '"))
        }
    };
    anyhow!("no function called '{text}' is in these samples' stacks\nhint: {hint}")
}
