//! The rows of a report: which functions count as one, and what they are called.

use operf_profile::{
    FileOffset, Function, FunctionId, ImageId, ImageKind, Location, LocationId, Name, Pid, Profile,
    Table, define_id,
};
use operf_symbols::{Demangling, demangle};
use rustc_hash::{FxHashMap, FxHashSet};

define_id!(
    /// A row of [`Selection::symbols`](crate::Selection::symbols).
    pub SymbolId
);

/// What a symbol stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A function; the first of them, where JIT code has several of one name.
    Function(FunctionId),
    /// All the code of an image that has no name.
    Unnamed,
    /// The root of an application's stacks.
    Application,
    /// The step into the kernel.
    KernelEntry,
}

/// Something that a report gives a row or a frame.
#[derive(Debug)]
pub struct Symbol {
    /// The image that holds the symbol.
    pub image: ImageId,
    /// What the symbol stands for.
    pub kind: SymbolKind,
}

impl Symbol {
    /// The function that the symbol stands for, if it is one.
    pub fn function<'a>(&self, profile: &'a Profile) -> Option<&'a Function> {
        match self.kind {
            SymbolKind::Function(id) => Some(&profile.functions[id]),
            _ => None,
        }
    }

    /// The symbol's name, as one line without control characters.
    pub(crate) fn spell(&self, profile: &Profile, style: Demangling) -> Box<str> {
        let image = &profile.images[self.image];
        match self.kind {
            SymbolKind::Function(id) if image.kind == ImageKind::Source => {
                spell(&profile.functions[id].name, Demangling::None)
            }
            SymbolKind::Function(id) => spell(&profile.functions[id].name, style),
            SymbolKind::Unnamed => image.recorded_name().to_string().into(),
            SymbolKind::Application => format!("[{}]", Name::printable(image.short_name())).into(),
            SymbolKind::KernelEntry => "[kernel]".into(),
        }
    }
}

/// A mangled name in the given style, as one line without control characters.
pub(crate) fn spell(name: &Name, style: Demangling) -> Box<str> {
    Name::printable(&demangle(name.as_bytes(), style)).into()
}

/// The symbols of a profile, with the maps that lead to them.
pub(crate) struct Symbols {
    pub rows: Table<SymbolId, Symbol>,
    pub of_location: Table<LocationId, SymbolId>,
    pub of_application: Table<ImageId, SymbolId>,
    /// The `[kernel]` frame, if the profile has any location in the kernel.
    pub kernel_entry: Option<SymbolId>,
}

/// What makes the functions of a profile one symbol.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    /// Machine code goes by its start too, as two static functions may share a name.
    Compiled { image: ImageId, start: FileOffset, name: &'a Name },
    /// Another tool's file may tell functions of one name apart only by their source.
    Defined { image: ImageId, start: FileOffset, name: &'a Name, definition: Definition<'a> },
    /// JIT code goes by name, as a runtime compiles one method many times, anywhere in its process.
    Generated { process: Pid, path: &'a Name, name: &'a Name },
}

impl<'a> Identity<'a> {
    /// The identity of function `id`, which covers `location`.
    fn of(
        profile: &'a Profile,
        id: FunctionId,
        location: &Location,
        defined_twice: &FxHashSet<(ImageId, &Name)>,
    ) -> Self {
        let Function { image, ref name, start, .. } = profile.functions[id];
        match (profile.images[image].kind, definition(profile, location)) {
            (ImageKind::Anonymous { tgid, .. }, _) => {
                Self::Generated { process: tgid, path: &profile.images[image].path, name }
            }
            (_, Some(definition)) if defined_twice.contains(&(image, name)) => {
                Self::Defined { image, start, name, definition }
            }
            _ => Self::Compiled { image, start, name },
        }
    }
}

/// A file, and a line in it or 0.
type Definition<'a> = (&'a Name, u32);

/// Where the profile says that the function of a location is defined.
fn definition<'a>(profile: &'a Profile, location: &Location) -> Option<Definition<'a>> {
    let function = &profile.functions[location.function?];
    let source = function.source.as_ref()?;
    // Interpreted code has line numbers for addresses, and one file may define `__init__` many
    // times.
    let is_source = profile.images[location.image].kind == ImageKind::Source;
    if is_source || location.offset.0 == u64::from(location.line) {
        return Some((&source.file, source.first_line));
    }
    // Without the declaration's line, the file may be that of inlined code. The line itself is left
    // out, as it differs between builds.
    (source.first_line > 0).then_some((&source.file, 0))
}

/// The names that have several definitions in one image. Any other name is one function, also in
/// an input that says nothing of its source.
fn names_defined_twice(profile: &Profile) -> FxHashSet<(ImageId, &Name)> {
    let mut first = FxHashMap::default();
    let names = profile.locations.rows().iter().filter_map(|location| {
        let function = &profile.functions[location.function?];
        let definition = definition(profile, location)?;
        let name = (function.image, &function.name);
        (*first.entry(name).or_insert(definition) != definition).then_some(name)
    });
    names.collect()
}

/// The image that the `[kernel]` frame belongs to: the kernel proper, or else a module.
fn kernel_image(profile: &Profile) -> Option<ImageId> {
    let images = profile.locations.rows().iter().map(|location| location.image);
    let in_kernel = images.filter(|&image| profile.images[image].kind.is_kernel());
    in_kernel.min_by_key(|&image| profile.images[image].kind != ImageKind::Kernel)
}

impl Symbols {
    pub fn of(profile: &Profile) -> Self {
        let defined_twice = names_defined_twice(profile);
        let mut rows = Table::<SymbolId, Symbol>::default();
        let mut add = |image, kind| rows.push(Symbol { image, kind });
        let mut known = FxHashMap::default();
        let mut of_function = profile.functions.map(|_| None);
        let mut of_image = profile.images.map(|_| None);
        let of_location = profile.locations.map(|location| {
            let Some(id) = location.function else {
                return *of_image[location.image]
                    .get_or_insert_with(|| add(location.image, SymbolKind::Unnamed));
            };
            *of_function[id].get_or_insert_with(|| {
                let identity = Identity::of(profile, id, location, &defined_twice);
                let image = profile.functions[id].image;
                *known.entry(identity).or_insert_with(|| add(image, SymbolKind::Function(id)))
            })
        });
        // Let each symbol point to the function that has the most aliases, since a recording from
        // an older release has none.
        for (id, function) in profile.functions.iter().filter(|(_, row)| !row.aliases.is_empty()) {
            if let Some(symbol) = of_function[id].map(|symbol| &mut rows[symbol])
                && symbol.function(profile).is_some_and(|first| {
                    first.aliases.names().len() < function.aliases.names().len()
                })
            {
                symbol.kind = SymbolKind::Function(id);
            }
        }
        let mut add = |image, kind| rows.push(Symbol { image, kind });
        let of_application =
            profile.images.iter().map(|(id, _)| add(id, SymbolKind::Application)).collect();
        let kernel_entry = kernel_image(profile).map(|image| add(image, SymbolKind::KernelEntry));
        Self { rows, of_location, of_application, kernel_entry }
    }
}

/// Each symbol's position when they are sorted by `key`; the same for equal keys.
/// Long reports sort by this, as comparing names would take most of their time.
pub fn ranks_by<K: Ord>(
    symbols: &Table<SymbolId, Symbol>,
    key: impl Fn(SymbolId) -> K,
) -> Table<SymbolId, u32> {
    let mut sorted = Vec::from_iter(symbols.iter().map(|(id, _)| (key(id), id)));
    sorted.sort_unstable();
    let mut ranks = symbols.map(|_| 0);
    for (rank, equals) in (0..).zip(sorted.chunk_by(|a, b| a.0 == b.0)) {
        for &(_, id) in equals {
            ranks[id] = rank;
        }
    }
    ranks
}
