//! Finds symbols by the names that a user gives.

use std::collections::BTreeSet;

use operf_profile::Table;
use operf_symbols::Demangling;
use rustc_hash::FxHashSet;

use super::Names;
use super::spellings::Spellings;
use crate::settings::Settings;
use crate::symbols::{SymbolId, spell};

/// Whether a user must write the parameters of a C++ function to name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameters {
    /// Only the whole signature matches, as in `--include-symbols`.
    Required,
    /// A name without parameters matches all its overloads.
    Optional,
}

fn is_overload_of(signature: &str, name: &str) -> bool {
    signature.strip_prefix(name).is_some_and(|rest| rest.starts_with('('))
}

impl Names {
    fn spellings(&self, id: SymbolId) -> &Spellings {
        self.spellings[id].get_or_init(|| {
            Box::new(Spellings::of(&self.symbols.rows[id], &self.profile, self.settings.demangle))
        })
    }

    fn symbols_where(&self, holds: impl Fn(&Spellings) -> bool) -> Vec<SymbolId> {
        let ids = self.symbols.rows.iter().map(|(id, _)| id);
        ids.filter(|&id| holds(self.spellings(id))).collect()
    }

    /// Drops from `names` those by which a symbol can be included or excluded.
    pub fn remove_known_names(&self, names: &mut BTreeSet<String>) {
        for (id, _) in self.symbols.rows.iter() {
            if names.is_empty() {
                break;
            }
            for spelling in self.spellings(id).all() {
                names.remove(spelling);
            }
        }
    }

    /// The `eligible` symbols called `name`; if there are none, those called `name(PARAMETERS)`.
    pub fn symbols_named(&self, name: &str, eligible: impl Fn(SymbolId) -> bool) -> Vec<SymbolId> {
        let mut found = self.symbols_where(|it| it.all().any(|known| known == name));
        found.retain(|&id| eligible(id));
        if found.is_empty() {
            found = self.symbols_where(|it| it.all().any(|known| is_overload_of(known, name)));
            found.retain(|&id| eligible(id));
        }
        found
    }

    /// The symbols that have `name` only as an alias, and so are shown under another.
    pub fn chosen_by_alias(&self, name: &str, parameters: Parameters) -> Vec<SymbolId> {
        let overloads = parameters == Parameters::Optional;
        let is_among = |names: &[Box<str>]| {
            names.iter().any(|known| **known == *name || overloads && is_overload_of(known, name))
        };
        // The variants of a C++ constructor are one function in the source.
        let is_respelt = |it: &Spellings| {
            let shown = spell(&name.into(), Demangling::Normal);
            it.own.contains(&shown)
        };
        self.symbols_where(|it| is_among(&it.aliases) && !is_among(&it.own) && !is_respelt(it))
    }

    /// Whether `--include-symbols` and `--exclude-symbols` keep each symbol; `None` if neither is
    /// given.
    pub(crate) fn kept_symbols(&self) -> Option<Table<SymbolId, bool>> {
        let Settings { include_symbols, exclude_symbols, .. } = &self.settings;
        if include_symbols.is_empty() && exclude_symbols.is_empty() {
            return None;
        }
        let [included, excluded] = [include_symbols, exclude_symbols]
            .map(|names| names.iter().map(String::as_str).collect::<FxHashSet<_>>());
        let is_kept = |(id, _)| {
            let is_in =
                |names: &FxHashSet<&str>| self.spellings(id).all().any(|name| names.contains(name));
            (included.is_empty() || is_in(&included)) && !is_in(&excluded)
        };
        Some(self.symbols.rows.iter().map(is_kept).collect())
    }
}
