//! Recognises a function in two profiles, though its binary was rebuilt, moved or renamed.
//!
//! Every name gets a key: the [`Namespace`] of its image, and its [`Identity`] within that. Symbols
//! with equal keys are one function, and aliases can join several keys.

use std::borrow::Cow;

use operf_profile::{ImageKind, Name, Table, define_id};
use operf_symbols::{Demangling, demangle, without_parameters};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sides::{AFTER, BEFORE};
use super::source_files::{SourceFiles, is_in_source};
use crate::functions::symbols_in_stacks;
use crate::images::brief_image_name;
use crate::selection::Selection;
use crate::short_names::{original, without_position};
use crate::symbols::{Symbol, SymbolId, SymbolKind};

define_id!(
    /// A function as both profiles know it: a row of [`Pairing::names`].
    pub PairId
);

/// Which symbols of two profiles are the same function. Several of one side may be.
pub struct Pairing {
    /// The pair of each symbol of the first profile.
    pub before: Table<SymbolId, PairId>,
    /// The pair of each symbol of the second profile.
    pub after: Table<SymbolId, PairId>,
    /// What each pair is called, in the second profile if it is there.
    pub names: Table<PairId, PairName>,
}

/// The cells that describe a pair, in safe text.
pub struct PairName {
    /// The function.
    pub function: String,
    /// The function's image.
    pub image: String,
    /// The image's short name, such as `kernel` or `libc.so.6`.
    pub brief_image: String,
}

/// What a symbol is, within its namespace.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Function(Vec<u8>),
    Unnamed,
    Application,
    KernelEntry,
}

/// A set of images, from both sides, within which functions pair up by name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace<'a> {
    /// The images with this base name.
    Named(&'a [u8]),
    /// The images that only one side has, and whose names begin with this word.
    Renamed(&'a [u8]),
    /// A source file, by its path on the second side if it has one there.
    Source(&'a Name),
    /// All remaining images.
    Other,
}

/// The namespace of each image, given the image names that each side uses.
///
/// A stray sample in the dynamic loader makes it an image that only one side has. It must not join
/// a renamed program, whose `_start` is another function. So renamed images must begin alike.
fn namespaces<'a>(sides: &[FxHashSet<&'a [u8]>; 2]) -> FxHashMap<&'a [u8], Namespace<'a>> {
    let word = |name: &'a [u8]| name.split(|it| !it.is_ascii_alphabetic()).next().unwrap_or(name);
    let lone_words = [(BEFORE, AFTER), (AFTER, BEFORE)].map(|(here, there)| {
        FxHashSet::from_iter(sides[here].difference(&sides[there]).map(|&name| word(name)))
    });
    let namespace = |name: &'a [u8]| match name {
        [b'[', .., b']'] => Namespace::Named(name),
        _ if sides.iter().all(|side| side.contains(name)) => Namespace::Named(name),
        _ if lone_words.iter().all(|side| side.contains(word(name))) => {
            Namespace::Renamed(word(name))
        }
        _ => Namespace::Other,
    };
    sides.iter().flatten().map(|&name| (name, namespace(name))).collect()
}

/// The names of the images, other than source files, that are in any stack.
fn used_image_names(side: &Selection) -> FxHashSet<&[u8]> {
    let is_used = symbols_in_stacks(side);
    let used = side.symbols().iter().filter(|&(id, _)| is_used[id]);
    let binaries = used.filter(|(_, symbol)| !is_in_source(side, symbol));
    binaries.map(|(_, symbol)| image_name(side, symbol)).collect()
}

impl Pairing {
    /// Pairs functions by name, within images of one base name.
    ///
    /// - Images that only one side has are matched with those that begin alike, as `app-old` is
    ///   with `app-new`. The rest of them count as one image.
    /// - Lines shift between versions, so the functions of one name in a source file count as one.
    /// - If only one side has images, the name without its parameters is all that counts.
    pub fn of(before: &Selection, after: &Selection) -> Self {
        let namespaces = namespaces(&[before, after].map(used_image_names));
        let sources = SourceFiles::of([before, after]);
        let by_name_alone = before.chosen().has_bare_names() != after.chosen().has_bare_names();
        let mut numbers = FxHashMap::default();
        // The second side goes first throughout, so that a pair gets the newer name.
        let keys = [(AFTER, after), (BEFORE, before)].map(|(position, side)| {
            side.symbols().map(|symbol| {
                let namespace = if by_name_alone {
                    None
                } else if is_in_source(side, symbol) {
                    sources.shared_path(position, symbol).map(Namespace::Source)
                } else {
                    namespaces.get(image_name(side, symbol)).copied()
                };
                let namespace = namespace.unwrap_or(Namespace::Other);
                let mut number = |identity| {
                    let next = numbers.len();
                    *numbers.entry((namespace, identity)).or_insert(next)
                };
                let own = number(identity(side, symbol, by_name_alone));
                let aliases = symbol.function(side.profile()).map(|it| it.aliases.names());
                let aliases = aliases.unwrap_or_default().iter();
                let aliases = aliases.map(|name| number(identity_of_name(name, by_name_alone)));
                Keys { own, aliases: aliases.collect() }
            })
        });
        let groups = group_renamed(&keys, numbers.len());
        let [after_keys, before_keys] = &keys;
        let mut names = Table::default();
        let mut pairs = vec![None; numbers.len()];
        let [after, before] = [(after, after_keys), (before, before_keys)].map(|(side, keys)| {
            let pair = |(id, keys): (_, &Keys)| {
                *pairs[groups[keys.own]].get_or_insert_with(|| names.push(pair_name(side, id)))
            };
            keys.iter().map(pair).collect()
        });
        Self { before, after, names }
    }
}

/// The numbered keys of a symbol's names. Equal names in one namespace have one number.
struct Keys {
    own: usize,
    aliases: Vec<usize>,
}

/// Joins keys by union-find, and returns for each of the `count` keys the lowest in its set.
///
/// Another build may merge other functions, or prefer another of their names. So a symbol joins
/// those of its aliases that are symbols on the other side alone. Joining all aliases would chain
/// unrelated functions, as the variants of a C++ destructor are spelt alike.
fn group_renamed(sides: &[Table<SymbolId, Keys>; 2], count: usize) -> Vec<usize> {
    let is_own = sides.each_ref().map(|side| {
        let mut is_own = vec![false; count];
        for keys in side.rows() {
            is_own[keys.own] = true;
        }
        is_own
    });
    let mut leaders = Vec::from_iter(0..count);
    let find = |leaders: &mut [usize], mut number: usize| {
        while leaders[number] != number {
            leaders[number] = leaders[leaders[number]];
            number = leaders[number];
        }
        number
    };
    for (here, there) in [(0, 1), (1, 0)] {
        for keys in sides[here].rows() {
            for &alias in &keys.aliases {
                if is_own[there][alias] && !is_own[here][alias] {
                    let [a, b] = [keys.own, alias].map(|number| find(&mut leaders, number));
                    leaders[a.max(b)] = a.min(b);
                }
            }
        }
    }
    (0..count).map(|number| find(&mut leaders, number)).collect()
}

fn image_name<'a>(side: &'a Selection, symbol: &Symbol) -> &'a [u8] {
    let image = &side.profile().images[symbol.image];
    // The kernel's path depends on whether `--vmlinux` was given.
    if image.kind.is_kernel() { b"/kernel" } else { image.path.base_name() }
}

fn identity(side: &Selection, symbol: &Symbol, by_name_alone: bool) -> Identity {
    let profile = side.profile();
    let name = match symbol.kind {
        SymbolKind::Function(id) => &profile.functions[id].name,
        SymbolKind::Application => return Identity::Application,
        SymbolKind::KernelEntry => return Identity::KernelEntry,
        SymbolKind::Unnamed => return Identity::Unnamed,
    };
    match profile.images[symbol.image].kind {
        ImageKind::Source if !by_name_alone => {
            Identity::Function(without_position(name.as_bytes()).into())
        }
        // A marker such as `[blocked]` is in brackets, but is no unnamed code.
        ImageKind::Marker(_) if by_name_alone => {
            Identity::Function(without_parameters(&stable_name(name)).into())
        }
        _ => identity_of_name(name, by_name_alone),
    }
}

fn identity_of_name(name: &Name, by_name_alone: bool) -> Identity {
    match &*stable_name(name) {
        name if !by_name_alone => Identity::Function(name.into()),
        // Folded stacks call unnamed code by its image, or `[unknown]`.
        [b'/', ..] | [b'[', .., b']'] => Identity::Unnamed,
        name => Identity::Function(without_parameters(name).into()),
    }
}

/// A name without what changes from build to build: the suffixes of clones, and Rust's hashes.
fn stable_name(name: &Name) -> Cow<'_, [u8]> {
    demangle(original(name.as_bytes()), Demangling::Normal)
}

fn pair_name(side: &Selection, id: SymbolId) -> PairName {
    let symbol = &side.symbols()[id];
    let label = side.names().label(symbol.image, id);
    let function = match symbol.function(side.profile()) {
        None => label.name.as_bytes().into(),
        Some(function) if is_in_source(side, symbol) => without_position(function.name.as_bytes()),
        Some(function) => demangle(original(function.name.as_bytes()), side.settings().demangle),
    };
    let function = side.names().with_aliases(Name::printable(&function).into_owned(), id);
    let brief_image = brief_image_name(&side.profile().images[symbol.image]);
    PairName { function, image: label.image.into(), brief_image }
}
