//! `--include-symbols` and `--exclude-symbols`: finds the symbols that their values name.

use std::collections::BTreeMap;

use operf_profile::{Reach, Table};
use rustc_hash::FxHashMap;

use super::{Matches, Names};
use crate::comma_list::items_of;
use crate::settings::Settings;
use crate::symbols::SymbolId;

/// One of the two flags that choose symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolList {
    /// `--include-symbols`.
    Included,
    /// `--exclude-symbols`.
    Excluded,
}

impl SymbolList {
    /// The flag as it is written.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Included => "--include-symbols",
            Self::Excluded => "--exclude-symbols",
        }
    }
}

/// Whether the stars in `name` are pointers. Read as a glob, `f(char*)` would stand for
/// `f(char, int)` in a profile that lacks the former.
fn is_signature(name: &str) -> bool {
    name.contains('(') && !name.starts_with('*') && !name.ends_with('*')
}

impl Names {
    /// Each name in the values of a flag, with what it stands for.
    ///
    /// OProfile takes only whole names, and scripts pass one list for many profiles, so `-e read`
    /// must never drop `File::read`. Short names and globs are therefore tried only where whole
    /// names would include nothing at all.
    pub fn look_up(&self, list: SymbolList, values: &[String]) -> BTreeMap<String, Matches> {
        if values.is_empty() {
            return BTreeMap::new();
        }
        let by_whole_name = self.by_whole_name(values);
        let tries_short_names =
            list == SymbolList::Included && by_whole_name.values().all(Vec::is_empty);
        let is_sampled = tries_short_names.then(|| self.sampled_symbols());
        let find = |name: &str| match &is_sampled {
            None => Matches::Sure(by_whole_name[name].clone()),
            Some(is_sampled) if is_signature(name) => self.called(name, |id| is_sampled[id]),
            Some(is_sampled) => self.matching(name, |id| is_sampled[id]),
        };
        let mut found = BTreeMap::new();
        for value in values {
            // A C++ name has commas of its own, so a value is a list only if it is no name.
            let as_one_name = find(value);
            if as_one_name.is_empty() && value.contains(',') {
                for item in items_of(value) {
                    let matches = find(&item);
                    found.insert(item, matches);
                }
            } else {
                found.insert(value.clone(), as_one_name);
            }
        }
        found
    }

    /// The symbols that each value, and each item of it, spells in full. One pass serves a list of
    /// any length.
    fn by_whole_name(&self, values: &[String]) -> FxHashMap<String, Vec<SymbolId>> {
        let names = values.iter().flat_map(|value| items_of(value)).chain(values.iter().cloned());
        let mut found = FxHashMap::from_iter(names.map(|name| (name, Vec::new())));
        for (id, _) in self.symbols.rows.iter() {
            for spelling in self.spellings(id).all() {
                if let Some(ids) = found.get_mut(spelling) {
                    ids.push(id);
                }
            }
        }
        found
    }

    /// Whether each symbol is in a sample's stack or in an arc. The others, which a filter has left
    /// behind, must not make a short name ambiguous.
    fn sampled_symbols(&self) -> Table<SymbolId, bool> {
        let mut is_sampled = self.symbols.rows.map(|_| false);
        for (location, &is_used) in Reach::Callers.locations(&self.profile).iter() {
            is_sampled[self.symbols.of_location[location]] |= is_used;
        }
        is_sampled
    }

    /// Whether `--include-symbols` and `--exclude-symbols` keep each symbol; `None` if neither is
    /// given. An ambiguous name chooses nothing.
    pub(crate) fn kept_symbols(&self) -> Option<Table<SymbolId, bool>> {
        let Settings { include_symbols, exclude_symbols, .. } = &self.settings;
        if include_symbols.is_empty() && exclude_symbols.is_empty() {
            return None;
        }
        let named_by = |list, values| {
            self.look_up(list, values).into_values().flat_map(|matches| match matches {
                Matches::Sure(ids) => ids,
                Matches::Ambiguous(_) => Vec::new(),
            })
        };
        let mut is_kept = self.symbols.rows.map(|_| include_symbols.is_empty());
        for id in named_by(SymbolList::Included, include_symbols) {
            is_kept[id] = true;
        }
        for id in named_by(SymbolList::Excluded, exclude_symbols) {
            is_kept[id] = false;
        }
        Some(is_kept)
    }
}
