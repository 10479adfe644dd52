//! The words of a line, with the columns that perf padded them to.

use crate::text::number;

/// An address fills 16 columns, after a space.
pub const ADDRESS_WIDTH: usize = 17;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a [u8],
    /// The word's length with the spaces before it.
    pub width: usize,
    /// All of the line before the word.
    pub before: &'a [u8],
    /// All of the line after the word.
    pub after: &'a [u8],
}

impl Word<'_> {
    pub fn decimal(&self) -> Option<u64> {
        number(self.text, 10)
    }

    pub fn hexadecimal(&self) -> Option<u64> {
        number(self.text, 16)
    }

    /// Whether it is a number that is padded as only an address is.
    pub fn is_padded_address(&self) -> bool {
        self.width >= ADDRESS_WIDTH && self.hexadecimal().is_some()
    }
}

pub fn words(line: &[u8]) -> impl Iterator<Item = Word<'_>> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + line[end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let length = line[start..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        let width = start + length - end;
        end += width;
        Some(Word { text: &line[start..end], width, before: &line[..start], after: &line[end..] })
    })
}

pub fn last_word(line: &[u8]) -> Option<Word<'_>> {
    words(line).last()
}
