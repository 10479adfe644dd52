//! What every view starts from: the samples that count, their columns, and their names.

use std::rc::Rc;

use operf_binaries::Binaries;
use operf_profile::{LocationId, Profile, Table};

use crate::chosen::Chosen;
use crate::columns::Column;
use crate::counts::Counts;
use crate::images::unify_images;
use crate::layout::ColumnLayout;
use crate::names::Names;
use crate::settings::Settings;
use crate::symbols::{Symbol, SymbolId, Symbols};

/// A profile made ready for reports. It hands out its three parts, and has shortcuts to the few
/// things in them that nearly every view needs.
pub struct Selection {
    chosen: Rc<Chosen>,
    layout: ColumnLayout,
    names: Names,
}

impl Selection {
    /// Takes every sample of `profile`; narrow it with a [`Filter`](crate::Filter) first.
    pub fn new(mut profile: Profile, binaries: Binaries, settings: Settings) -> Self {
        unify_images(&mut profile);
        crate::stripped::arrange(&mut profile, &settings);
        let profile = crate::stack_filter::apply(profile, &settings);
        let symbols = Rc::new(Symbols::of(&profile));
        let profile = Rc::new(profile);
        let merge = settings.merge;
        let names = Names::new(Rc::clone(&profile), Rc::clone(&symbols), settings, binaries);
        let chosen = Rc::new(Chosen::new(profile, symbols, names.kept_symbols()));
        Self { layout: ColumnLayout::new(Rc::clone(&chosen), merge), chosen, names }
    }

    /// Which observations and symbols count.
    #[inline]
    pub fn chosen(&self) -> &Chosen {
        &self.chosen
    }

    /// The column and the application of each sample.
    #[inline]
    pub fn layout(&self) -> &ColumnLayout {
        &self.layout
    }

    /// The names and source lines of symbols.
    #[inline]
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The filtered profile. Its tables may hold rows that no sample uses.
    #[inline]
    pub fn profile(&self) -> &Profile {
        self.chosen.profile()
    }

    /// Every symbol, with or without samples.
    #[inline]
    pub fn symbols(&self) -> &Table<SymbolId, Symbol> {
        &self.chosen.symbols().rows
    }

    /// The symbol that covers a location.
    #[inline]
    pub fn symbol_at(&self, location: LocationId) -> SymbolId {
        self.chosen.symbol_at(location)
    }

    /// The columns, in the order of a text report.
    pub fn columns(&self) -> &[Column] {
        self.layout.columns()
    }

    /// The sum of [`ColumnLayout::samples`].
    pub fn totals(&self) -> &Counts {
        self.layout.totals()
    }

    /// The files behind the images.
    pub fn binaries(&self) -> &Binaries {
        self.names.binaries()
    }

    /// The settings that the selection was made with.
    pub fn settings(&self) -> &Settings {
        self.names.settings()
    }

    /// A symbol's name as reports show it.
    pub fn name(&self, id: SymbolId) -> &str {
        self.names.of(id)
    }
}
