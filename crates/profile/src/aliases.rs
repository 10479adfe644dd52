//! The other names of a function. A linker that folds identical code leaves one body with the names
//! of all, and nothing in a sample tells which of them was called.

use std::sync::Arc;

use crate::Name;

/// The names that a function has besides its own, still mangled. Copies share them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Aliases(Option<Arc<List>>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct List {
    names: Vec<Name>,
    is_cut: bool,
}

impl Aliases {
    /// The most names that are kept. Folding can merge all the empty functions of a large program.
    pub const MOST_NAMES: usize = 1000;

    /// The most bytes that those names take together.
    pub const MOST_BYTES: usize = 128 << 10;

    /// Keeps the first of `names` that fit the limits. `is_cut` says that some are missing already.
    pub fn new(names: impl IntoIterator<Item = Name>, is_cut: bool) -> Self {
        let mut list = List { names: Vec::new(), is_cut };
        let mut bytes = 0;
        for name in names {
            bytes += name.as_bytes().len();
            if list.names.len() == Self::MOST_NAMES || bytes > Self::MOST_BYTES {
                list.is_cut = true;
                break;
            }
            list.names.push(name);
        }
        Self((list.is_cut || !list.names.is_empty()).then(|| Arc::new(list)))
    }

    /// The names that were kept.
    pub fn names(&self) -> &[Name] {
        self.0.as_ref().map_or(&[], |list| &list.names)
    }

    /// Whether the function has more names than were kept.
    pub fn is_cut(&self) -> bool {
        self.0.as_ref().is_some_and(|list| list.is_cut)
    }

    /// Whether the function has no other name, kept or not.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The size of the allocation that holds a list, without its names.
    pub(crate) const LIST_BYTES: usize = size_of::<List>();
}
