//! The result of a query: which observations and symbols count.

use std::rc::Rc;

use operf_profile::{LabelSetId, LocationId, Observation, Profile, StackId, Table};

use crate::symbols::{Symbol, SymbolId, SymbolKind, Symbols};

/// A filtered profile, less the observations that end in a symbol that was left out.
pub struct Chosen {
    profile: Rc<Profile>,
    symbols: Rc<Symbols>,
    /// Whether each symbol is kept. `None` keeps all.
    kept: Option<Table<SymbolId, bool>>,
    /// Whether each label set marks a past state of a level, such as memory that has since been
    /// freed. Those observations are in no sum. `None` if the profile has no heap.
    past: Option<Table<LabelSetId, bool>>,
}

impl Chosen {
    pub(crate) fn new(
        profile: Rc<Profile>,
        symbols: Rc<Symbols>,
        kept: Option<Table<SymbolId, bool>>,
    ) -> Self {
        let past = profile.has_heap().then(|| profile.label_sets.map(|it| it.until().is_some()));
        Self { profile, symbols, kept, past }
    }

    /// The observations whose innermost symbol is kept, with their labels and true weights.
    pub fn observations(&self) -> impl Iterator<Item = &Observation> {
        self.profile.observations.iter().filter(|observation| self.counts(observation))
    }

    /// Like [`Self::observations`], but with the past states of levels, for a view that can show
    /// one moment at a time.
    pub fn with_history(&self) -> impl Iterator<Item = &Observation> {
        self.profile.observations.iter().filter(|observation| self.keeps_stack(observation.stack))
    }

    /// Whether the symbol is a function of the kernel or of a module, or their unnamed code.
    pub fn is_in_kernel(&self, id: SymbolId) -> bool {
        let Symbol { image, kind } = self.symbols.rows[id];
        kind != SymbolKind::Application && self.profile.images[image].kind.is_kernel()
    }

    #[inline]
    pub(crate) fn profile(&self) -> &Profile {
        &self.profile
    }

    #[inline]
    pub(crate) fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    #[inline]
    pub(crate) fn symbol_at(&self, location: LocationId) -> SymbolId {
        self.symbols.of_location[location]
    }

    /// The symbol in which a stack ends.
    #[inline]
    pub fn innermost(&self, stack: StackId) -> SymbolId {
        self.symbol_at(self.profile.stacks[stack].location)
    }

    /// Whether an observation is part of a report's sums.
    #[inline]
    pub(crate) fn counts(&self, observation: &Observation) -> bool {
        self.keeps_stack(observation.stack) && !self.is_past(observation.labels)
    }

    #[inline]
    fn keeps_stack(&self, stack: StackId) -> bool {
        self.kept.as_ref().is_none_or(|kept| kept[self.innermost(stack)])
    }

    #[inline]
    pub(crate) fn is_past(&self, labels: LabelSetId) -> bool {
        self.past.as_ref().is_some_and(|past| past[labels])
    }

    pub(crate) fn keeps(&self, symbol: SymbolId) -> bool {
        self.kept.as_ref().is_none_or(|kept| kept[symbol])
    }

    /// Whether the profile has function names but no applications, like one from folded stacks.
    pub(crate) fn has_bare_names(&self) -> bool {
        let Profile { label_sets, images, .. } = &*self.profile;
        label_sets.rows().iter().all(|labels| images[labels.application].is_no_image())
    }
}
