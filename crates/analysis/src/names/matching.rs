//! Finds the functions that a user means by a whole name, a bare name or a glob.

use std::collections::BTreeMap;

use super::Names;
use crate::pattern::Pattern;
use crate::short_names::{bare_names, plain_name, shorter_forms};
use crate::symbols::{SymbolId, SymbolKind};

/// The functions that some text stands for.
#[derive(Debug, PartialEq, Eq)]
pub enum Matches {
    /// The text is unambiguous, and means these functions. There may be none.
    Sure(Vec<SymbolId>),
    /// The text is the bare name of different functions. The map leads from each full name to its
    /// overloads and instances.
    Ambiguous(BTreeMap<String, Vec<SymbolId>>),
}

/// The glob in `text`, if it is one. Frames such as `[kernel]` and `[truncated]` are names,
/// although they look like globs.
pub(crate) fn pattern_of(text: &str) -> Option<Pattern> {
    let is_marker = text.starts_with('[') && text.find(']') == Some(text.len() - 1);
    (text.contains(['*', '?', '[']) && !is_marker).then(|| Pattern::new(text.as_bytes()))
}

impl Names {
    /// Tries `text` on the `eligible` symbols as a whole name, as a name up to its parameters, as a
    /// name without its template arguments, as a bare name, and as a glob. The first to match wins.
    pub fn matching(&self, text: &str, eligible: impl Fn(SymbolId) -> bool) -> Matches {
        let named = self.symbols_named(text, &eligible);
        if !named.is_empty() {
            return Matches::Sure(named);
        }
        let functions = self.symbols.rows.iter().filter_map(|(id, symbol)| {
            (matches!(symbol.kind, SymbolKind::Function(_)) && eligible(id)).then_some(id)
        });
        let pattern = pattern_of(text);
        let mut by_bare_name = BTreeMap::<String, Vec<SymbolId>>::new();
        let mut by_glob = Vec::new();
        for id in functions {
            let names = self.all_of(id);
            if let Some(name) = names.iter().find(|name| is_short_for(text, name)) {
                by_bare_name.entry(plain_name(name)).or_default().push(id);
            } else if let Some(pattern) = &pattern
                && names.iter().any(|name| matches_glob(name, text, pattern))
            {
                by_glob.push(id);
            }
        }
        if let Some(named_in_full) = by_bare_name.remove(text) {
            return Matches::Sure(named_in_full);
        }
        match by_bare_name.len() {
            0 | 1 => Matches::Sure(by_bare_name.into_values().next().unwrap_or(by_glob)),
            _ => Matches::Ambiguous(by_bare_name),
        }
    }
}

/// Whether `text` is a bare name of a function, or a form in which a narrow report shows it.
fn is_short_for(text: &str, name: &str) -> bool {
    // Most names fail here, which saves taking them apart.
    let mut words = text.split(|character: char| !character.is_alphanumeric());
    words.all(|word| name.contains(word))
        && (bare_names(&plain_name(name)).any(|bare| bare == text)
            || shorter_forms(name).iter().any(|form| form == text))
}

/// Parameters and template arguments count only if the glob has some, or else `*Parser*` would
/// take every function that is handed a parser.
fn matches_glob(name: &str, glob: &str, pattern: &Pattern) -> bool {
    let matches = |name: &str| pattern.matches(name.as_bytes());
    bare_names(&plain_name(name)).any(matches)
        || glob.contains(['(', '<'])
            && (matches(name) || shorter_forms(name).iter().any(|form| matches(form)))
}
