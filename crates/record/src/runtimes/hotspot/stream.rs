//! Decodes the numbers of varying length in which HotSpot keeps lines and inlined scopes.

/// A number has up to five bytes, each worth 64 times the one before. A byte below 192 is the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    /// Each byte is one more than it counts for.
    WithoutZeros,
}

pub const LONGEST_NUMBER: usize = 5;

pub struct Stream<'a> {
    pub encoding: Encoding,
    pub bytes: &'a [u8],
}

impl Stream<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.bytes.split_off_first().copied()
    }

    pub fn unsigned(&mut self) -> Option<u32> {
        let excess = u8::from(self.encoding == Encoding::WithoutZeros);
        let mut sum = 0u32;
        for place in 0..LONGEST_NUMBER {
            let byte = self.byte()?;
            sum = sum.wrapping_add(u32::from(byte.checked_sub(excess)?) << (6 * place));
            if byte < 192 {
                break;
            }
        }
        Some(sum)
    }

    /// Reads a zigzag-encoded number, whose sign is in the lowest bit.
    fn signed(&mut self) -> Option<i32> {
        self.unsigned().map(|number| (number >> 1).cast_signed() ^ -(number & 1).cast_signed())
    }

    /// Reads a line table: the bytecode at which each line starts and its number, sorted by
    /// bytecode.
    pub fn lines(&mut self) -> Option<Vec<(u16, u16)>> {
        let mut lines = Vec::new();
        let mut bytecode = 0u16;
        let mut line = 0u16;
        loop {
            let (bytecode_step, line_step) = match self.byte()? {
                0 => break,
                0xff => (self.signed()?, self.signed()?),
                both => ((both >> 3).into(), (both & 7).into()),
            };
            bytecode = i32::from(bytecode).checked_add(bytecode_step)?.try_into().ok()?;
            line = i32::from(line).checked_add(line_step)?.try_into().ok()?;
            lines.push((bytecode, line));
        }
        lines.sort_by_key(|&(bytecode, _)| bytecode);
        Some(lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_in_both_encodings() {
        let read = |encoding, bytes| Stream { encoding, bytes }.unsigned();
        assert_eq!(read(Encoding::Plain, &[191]), Some(191));
        assert_eq!(read(Encoding::Plain, &[200, 2]), Some(328));
        assert_eq!(read(Encoding::Plain, &[255, 252, 252, 252, 252, 1]), Some(u32::MAX));
        assert_eq!(read(Encoding::Plain, &[200]), None);
        assert_eq!(read(Encoding::WithoutZeros, &[191]), Some(190));
        assert_eq!(read(Encoding::WithoutZeros, &[192, 1]), Some(191));
        assert_eq!(read(Encoding::WithoutZeros, &[0]), None);
    }

    #[test]
    fn a_table_of_lines_has_short_and_long_steps_and_must_end() {
        let bytes = [0xff, 0, 80, 4 << 3 | 1, 0xff, 200, 0, 3, 0];
        let lines = |bytes| Stream { encoding: Encoding::Plain, bytes }.lines();
        assert_eq!(lines(&bytes), Some(vec![(0, 40), (4, 41), (104, 39)]));
        assert_eq!(lines(&bytes[..8]), None);
    }
}
