//! The names and source lines of symbols. Each is worked out when it is first asked for, as
//! demangling is slow and a source line may need a binary to be opened.

mod choosing;
mod matching;
mod spellings;

use std::cell::OnceCell;
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use operf_binaries::{Binaries, SourceLine};
use operf_profile::{Image, ImageId, ImageKind, Name, Profile, Table};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::matching::pattern_of;
pub use self::matching::{Matches, functions_called};
use self::spellings::Spellings;
use crate::order::Label;
use crate::settings::Settings;
use crate::stated_lines::StatedLines;
use crate::symbols::{SymbolId, Symbols, spell};
pub use choosing::SymbolList;

/// What a report calls the symbols and images of a profile, and where their source is.
pub struct Names {
    profile: Rc<Profile>,
    symbols: Rc<Symbols>,
    settings: Settings,
    binaries: Binaries,
    shown_names: Table<SymbolId, OnceCell<Box<str>>>,
    spellings: Table<SymbolId, OnceCell<Box<Spellings>>>,
    first_lines: Table<SymbolId, OnceCell<Option<SourceLine>>>,
    image_paths: Table<ImageId, OnceCell<String>>,
    stated_lines: OnceCell<StatedLines>,
    namesakes: OnceCell<FxHashSet<SymbolId>>,
}

impl Names {
    pub(crate) fn new(
        profile: Rc<Profile>,
        symbols: Rc<Symbols>,
        settings: Settings,
        binaries: Binaries,
    ) -> Self {
        Self {
            shown_names: symbols.rows.map(|_| OnceCell::new()),
            spellings: symbols.rows.map(|_| OnceCell::new()),
            first_lines: symbols.rows.map(|_| OnceCell::new()),
            image_paths: profile.images.map(|_| OnceCell::new()),
            stated_lines: OnceCell::new(),
            namesakes: OnceCell::new(),
            profile,
            symbols,
            settings,
            binaries,
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn binaries(&self) -> &Binaries {
        &self.binaries
    }

    /// A symbol's name as reports show it: demangled once, and without control characters.
    pub fn of(&self, id: SymbolId) -> &str {
        self.shown_names[id].get_or_init(|| {
            let name = self.symbols.rows[id].spell(&self.profile, self.settings.demangle);
            let name = match self.first_line(id) {
                Some(line) if self.settings.marks_namesakes && self.namesakes().contains(&id) => {
                    format!("{name}:{line}")
                }
                _ => name.into(),
            };
            self.with_aliases(name, id).into()
        })
    }

    /// The line at which a function of Python, Java or Node begins.
    fn first_line(&self, id: SymbolId) -> Option<u32> {
        let function = self.symbols.rows[id].function(&self.profile)?;
        let line = function.source.as_ref()?.first_line;
        let is_source = self.profile.images[function.image].kind == ImageKind::Source;
        (is_source && line > 0).then_some(line)
    }

    /// The functions that share their name with another in their source file, as Java's overloads
    /// do.
    fn namesakes(&self) -> &FxHashSet<SymbolId> {
        self.namesakes.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<SymbolId>>::default();
            for (id, symbol) in self.symbols.rows.iter() {
                if let Some(function) = symbol.function(&self.profile)
                    && self.first_line(id).is_some()
                {
                    by_name.entry((symbol.image, &function.name)).or_default().push(id);
                }
            }
            by_name.into_values().filter(|ids| ids.len() > 1).flatten().collect()
        })
    }

    fn spellings(&self, id: SymbolId) -> &Spellings {
        self.spellings[id].get_or_init(|| {
            Box::new(Spellings::of(&self.symbols.rows[id], &self.profile, self.settings.demangle))
        })
    }

    /// `name`, followed by the symbol's aliases if the settings ask for them.
    pub(crate) fn with_aliases(&self, name: String, id: SymbolId) -> String {
        if !self.settings.aliases {
            return name;
        }
        let mut aliases = self.aliases(id);
        if self.has_more_aliases(id) {
            aliases.push("...".into());
        }
        if aliases.is_empty() { name } else { format!("{name} [also {}]", aliases.join(" | ")) }
    }

    /// A symbol's other names as reports show them. The variants of a C++ constructor have
    /// different symbols that are spelt alike, and count once.
    pub fn aliases(&self, id: SymbolId) -> Vec<Box<str>> {
        let function = self.symbols.rows[id].function(&self.profile);
        let Some(function) = function.filter(|it| !it.aliases.is_empty()) else {
            return Vec::new();
        };
        let style = self.settings.demangle;
        let mut seen = FxHashSet::from_iter([spell(&function.name, style)]);
        let aliases = function.aliases.names().iter().map(|alias| spell(alias, style));
        aliases.filter(|alias| seen.insert(alias.clone())).collect()
    }

    /// All the names of a symbol: its own first, without any `[also ...]`, and then its aliases.
    pub fn all_of(&self, id: SymbolId) -> Vec<Box<str>> {
        let own = self.symbols.rows[id].spell(&self.profile, self.settings.demangle);
        std::iter::once(own).chain(self.aliases(id)).collect()
    }

    /// Whether a symbol has more aliases than the profile keeps.
    pub fn has_more_aliases(&self, id: SymbolId) -> bool {
        self.symbols.rows[id].function(&self.profile).is_some_and(|it| it.aliases.is_cut())
    }

    fn stated_lines(&self) -> &StatedLines {
        self.stated_lines
            .get_or_init(|| StatedLines::of(&self.profile, &self.symbols, &self.binaries))
    }

    /// The source line of an address in a symbol.
    pub fn source_line(&self, id: SymbolId, address: u64) -> Option<SourceLine> {
        let image = &self.profile.images[self.symbols.rows[id].image];
        let stated = self.stated_lines().at_address.get(&(id, address)).cloned();
        stated.or_else(|| self.binaries.source_line(image, address))
    }

    /// The source line of a symbol's first byte.
    pub fn source_of(&self, id: SymbolId) -> Option<&SourceLine> {
        let symbol = &self.symbols.rows[id];
        let image = &self.profile.images[symbol.image];
        let find = || self.binaries.function_line(image, symbol.function(&self.profile)?);
        let stated = self.stated_lines().of_symbol.get(&id);
        stated.or_else(|| self.first_lines[id].get_or_init(find).as_ref())
    }

    /// A path, or its base name unless long names were asked for.
    pub fn shorten<'a>(&self, path: &'a str) -> &'a str {
        match path.rsplit_once('/') {
            Some(_) if self.settings.long_filenames || Image::is_pseudo_file(path.as_bytes()) => {
                path
            }
            Some((_, base)) => base,
            None => path,
        }
    }

    /// The name that a row gives for an image: the path of the file that was found, or else the
    /// recorded name.
    fn image_cell(&self, id: ImageId) -> &str {
        self.shorten(self.image_paths[id].get_or_init(|| {
            let image = &self.profile.images[id];
            match self.binaries.shown_path(image) {
                Some(path) => Name::printable(path.as_os_str().as_bytes()).into_owned(),
                None => image.recorded_name().to_string(),
            }
        }))
    }

    /// The cells that describe a symbol's row.
    pub fn label(&self, application: ImageId, id: SymbolId) -> Label<'_> {
        let symbol = &self.symbols.rows[id];
        let source = self.settings.source_lines.then(|| self.source_of(id)).flatten();
        let is_source = self.profile.images[symbol.image].kind == ImageKind::Source;
        Label {
            name: self.of(id),
            image: self.image_cell(symbol.image),
            application: self.image_cell(application),
            is_dependent: symbol.image != application,
            address: symbol.function(&self.profile).map_or(0, |function| match &function.source {
                Some(source) if is_source => source.first_line.into(),
                _ => function.address,
            }),
            source: source.map(|source| (self.shorten(&source.shown_file), source.line)),
        }
    }
}
