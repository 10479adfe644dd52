//! Recognises a runtime's source file in two profiles, though its folder was moved or it was renamed.
//!
//! Base names do not tell such files apart as they do binaries: every package has an `__init__.py`.

use std::collections::{BTreeMap, BTreeSet};

use operf_profile::{ImageKind, Name};

use super::sides::BEFORE;
use crate::functions::symbols_in_stacks;
use crate::selection::Selection;
use crate::symbols::Symbol;

/// Beyond this many files of one base name on a side, only equal paths pair up.
const MOST_NAMESAKES: usize = 2000;

/// Whether a symbol is a function of a runtime, whose image is its source file.
pub fn is_in_source(side: &Selection, symbol: &Symbol) -> bool {
    side.profile().images[symbol.image].kind == ImageKind::Source
}

/// The names of the functions of each file.
type Files<'a> = BTreeMap<&'a Name, BTreeSet<&'a Name>>;

pub struct SourceFiles<'a> {
    sides: [&'a Selection; 2],
    /// For a file of the first side, its path on the second.
    moved: BTreeMap<&'a Name, &'a Name>,
    /// The files without a partner, each with those of its functions that may pair by name alone.
    lone: [Files<'a>; 2],
}

impl<'a> SourceFiles<'a> {
    pub fn of(sides: [&'a Selection; 2]) -> Self {
        let [mut before, mut after] = sides.map(files_of);
        before.retain(|path, _| after.remove(path).is_none());
        let moved = moved_files(&before, &after);
        for (old, new) in &moved {
            before.remove(old);
            after.remove(new);
        }
        let mut lone = [before, after];
        lone.iter_mut().for_each(keep_unique_functions);
        Self { sides, moved, lone }
    }

    /// The path under which a symbol of one side pairs up; `None` if its name is all that counts.
    pub fn shared_path(&self, side: usize, symbol: &Symbol) -> Option<&'a Name> {
        let profile = self.sides[side].profile();
        let path = &profile.images[symbol.image].path;
        let unique = self.lone[side].get(path).zip(symbol.function(profile));
        if unique.is_some_and(|(names, function)| names.contains(&function.name)) {
            return None;
        }
        match self.moved.get(path) {
            Some(&new_path) if side == BEFORE => Some(new_path),
            _ => Some(path),
        }
    }
}

fn files_of(side: &Selection) -> Files<'_> {
    let profile = side.profile();
    let is_used = symbols_in_stacks(side);
    let mut files = Files::new();
    for (id, symbol) in side.symbols().iter() {
        if !is_used[id] || !is_in_source(side, symbol) {
            continue;
        }
        let names = files.entry(&profile.images[symbol.image].path).or_default();
        names.extend(symbol.function(profile).map(|function| &function.name));
    }
    files
}

/// Pairs files of one base name, where each is the other's [`closest`]. The map leads from the old
/// path to the new one.
fn moved_files<'a>(before: &Files<'a>, after: &Files<'a>) -> BTreeMap<&'a Name, &'a Name> {
    let mut namesakes = BTreeMap::<_, [Vec<&Name>; 2]>::new();
    for (side, files) in [before, after].into_iter().enumerate() {
        for &path in files.keys() {
            namesakes.entry(path.base_name()).or_default()[side].push(path);
        }
    }
    let mut moved = BTreeMap::new();
    for [olds, news] in namesakes.values() {
        if olds.len().max(news.len()) > MOST_NAMESAKES {
            continue;
        }
        let partners = olds.iter().filter_map(|&old| Some((old, closest(old, news)?)));
        moved.extend(partners.filter(|&(old, new)| closest(new, olds) == Some(old)));
    }
    moved
}

/// The one of `others` that shares the most trailing components with `path`; `None` on a tie.
fn closest<'a>(path: &Name, others: &[&'a Name]) -> Option<&'a Name> {
    let shared = |other: &Name| {
        let steps = path.as_path().iter().rev().zip(other.as_path().iter().rev());
        steps.take_while(|(a, b)| a == b).count()
    };
    let most = others.iter().map(|other| shared(other)).max()?;
    let mut best = others.iter().filter(|other| shared(other) == most);
    best.next().copied().filter(|_| best.next().is_none())
}

/// Drops the names that several of the files have, such as `<module>`.
fn keep_unique_functions(files: &mut Files<'_>) {
    let mut counts = BTreeMap::<&Name, usize>::new();
    for &name in files.values().flatten() {
        *counts.entry(name).or_default() += 1;
    }
    for names in files.values_mut() {
        names.retain(|name| counts[name] == 1);
    }
}
