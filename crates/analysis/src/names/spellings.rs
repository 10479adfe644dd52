//! The names by which a user may ask for a symbol: mangled, demangled, and as it is shown.

use operf_profile::Profile;
use operf_symbols::Demangling;

use crate::stripped::is_stripped;
use crate::symbols::{Symbol, spell};

/// Every accepted spelling of one symbol.
pub(super) struct Spellings {
    /// The spellings of the symbol's own name. A stripped function also answers to the path of its
    /// image, which stands for all the code there that has no name.
    pub own: Vec<Box<str>>,
    pub aliases: Vec<Box<str>>,
}

impl Spellings {
    /// `shown` is the style in which the report spells names.
    pub fn of(symbol: &Symbol, profile: &Profile, shown: Demangling) -> Self {
        let styles: &[Demangling] = match shown {
            Demangling::Smart => &[Demangling::None, Demangling::Normal, Demangling::Smart],
            _ => &[Demangling::None, Demangling::Normal],
        };
        let mut own = Vec::from_iter(styles.iter().map(|&style| symbol.spell(profile, style)));
        let mut aliases = Vec::new();
        if let Some(function) = symbol.function(profile) {
            for alias in function.aliases.names() {
                aliases.extend(styles.iter().map(|&style| spell(alias, style)));
            }
            let image = &profile.images[function.image];
            if is_stripped(function, image) {
                own.push(image.recorded_name().to_string().into());
            }
        }
        Self { own, aliases }
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.own.iter().chain(&self.aliases).map(|name| &**name)
    }
}
