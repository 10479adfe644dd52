//! Decodes the three forms in which CPython has mapped bytecode to lines.

/// The most bytes of a line table that are read. The BPF program has the same limit.
pub const MOST_LINE_TABLE_BYTES: usize = 16_000;

/// The line of each stretch of bytecode, by the offset in bytes at which that ends.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LineTable {
    /// The line is 0 for instructions that the compiler made up.
    stretches: Vec<(u32, u32)>,
}

impl LineTable {
    pub fn decode(minor: u8, first_line: u32, table: &[u8]) -> Self {
        let mut decoded = Self::default();
        match minor {
            ..=9 => decoded.add_steps(first_line, table),
            10 => decoded.add_ranges(first_line, table),
            _ => decoded.add_locations(first_line, table),
        }
        decoded.stretches.shrink_to_fit();
        decoded
    }

    /// The line of the instruction at an offset in bytes; 0 if there is none.
    pub fn line_at(&self, offset: u32) -> u32 {
        let place = self.stretches.partition_point(|&(end, _)| end <= offset);
        self.stretches.get(place).map_or(0, |&(_, line)| line)
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.stretches[..])
    }

    fn push(&mut self, length: u32, line: u32) {
        let end = self.stretches.last().map_or(0, |&(end, _)| end).saturating_add(length);
        self.stretches.pop_if(|(_, last)| *last == line);
        self.stretches.push((end, line));
    }

    /// `co_lnotab` has pairs of how many bytes to go on, and by how much the line changes there.
    fn add_steps(&mut self, mut line: u32, table: &[u8]) {
        for &[length, change] in table.as_chunks().0 {
            self.push(length.into(), line);
            line = line.wrapping_add_signed(change.cast_signed().into());
        }
        // The last line goes on to the end, unless we have only the start of the table.
        if table.len() < MOST_LINE_TABLE_BYTES {
            self.push(u32::MAX, line);
        }
    }

    /// In 3.10 a pair is the length of a stretch and the change to its line, or -128 for no line.
    fn add_ranges(&mut self, mut line: u32, table: &[u8]) {
        for &[length, change] in table.as_chunks().0 {
            let change = Some(change.cast_signed()).filter(|&change| change != i8::MIN);
            line = line.wrapping_add_signed(change.unwrap_or(0).into());
            self.push(length.into(), change.map_or(0, |_| line));
        }
    }

    /// From 3.11 on, an entry starts at each byte whose top bit is set. The next four bits give the
    /// entry's form, and the last three its length in two-byte units, less one.
    fn add_locations(&mut self, mut line: u32, table: &[u8]) {
        const NO_LOCATION: u8 = 15;
        for entry in table.chunk_by(|_, next| next & 0x80 == 0) {
            let form = entry[0] >> 3 & 15;
            let units = (entry[0] & 7) + 1;
            let change = match form {
                10..=12 => i32::from(form - 10),
                13 | 14 => match signed_varint(&entry[1..]) {
                    Some(change) => change,
                    None => return,
                },
                _ => 0,
            };
            line = line.wrapping_add_signed(change);
            self.push(2 * u32::from(units), if form == NO_LOCATION { 0 } else { line });
        }
    }
}

/// Decodes a varint: six bits a byte, lowest first, for as long as the seventh bit is set. The
/// lowest bit of the result is the sign.
fn signed_varint(bytes: &[u8]) -> Option<i32> {
    let last = bytes.iter().take(5).position(|byte| byte & 0x40 == 0)?;
    let value = bytes[..=last].iter().rfold(0, |value, byte| value << 6 | i32::from(byte & 0x3f));
    Some(if value & 1 == 1 { -(value >> 1) } else { value >> 1 })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(minor: u8, table: &[u8], offsets: &[u32]) -> Vec<u32> {
        let table = LineTable::decode(minor, 10, table);
        offsets.iter().map(|&offset| table.line_at(offset)).collect()
    }

    #[test]
    fn each_form_goes_forwards_and_backwards_by_any_distance() {
        let steps = [0, 1, 4, 127, 0, 73, 255, 0, 45, 0xfe];
        assert_eq!(lines(9, &steps, &[0, 2, 4, 302, 304, 9000]), [11, 11, 211, 211, 209, 209]);
        let ranges = [4, 1, 0, 127, 2, 73, 2, 0x80, 2, 0xfe];
        assert_eq!(lines(10, &ranges, &[2, 4, 6, 8, 10]), [11, 211, 0, 209, 0]);
        let locations = [0x80, 5, 0xd9, 1, 2, 0xe8, 0x50, 6, 0xf8, 0xf0, 5, 0, 1, 1];
        assert_eq!(lines(11, &locations, &[0, 2, 4, 6, 8, 10, 12]), [10, 11, 11, 211, 0, 209, 0]);
    }
}
