//! A function of an interpreted or JIT-compiled language.

use operf_profile::Name;

/// A function as its author wrote it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct SourceFunction {
    /// The name with its class, as in `Cart.total`.
    pub name: Name,
    /// The source file, which is also its image.
    pub file: Name,
    /// Counted from 1; 0 if unknown.
    pub first_line: u32,
}
