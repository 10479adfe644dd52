//! C++ names, spelt as `c++filt` spells them.

use cpp_demangle::{DemangleOptions, Symbol};

use super::Bounded;

pub(super) fn demangle(symbol: &str) -> Option<String> {
    let mut text = Bounded::default();
    Symbol::new(symbol).ok()?.structured_demangle(&mut text, &DemangleOptions::new()).ok()?;
    Some(text.0)
}
