//! What the demanglers share: a limit on the length of names, and what counts as a word.

use std::fmt::{self, Write};

/// Longer names, before or after demangling, are left as they are.
pub(super) const MAX_NAME: usize = 64 << 10;

/// Text that refuses to grow past [`MAX_NAME`]: back-references can double a name many times over.
#[derive(Default)]
pub(super) struct Bounded(pub String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_NAME {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

/// Whether a character can be part of an identifier.
pub(super) fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
