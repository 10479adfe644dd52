//! Takes little-endian fields off the front of some bytes.

/// The bytes that have not been taken yet. Taking more than there are gives `None`.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// A copy that starts `count` bytes further on. It is empty if that is past the end.
    pub fn at(self, count: usize) -> Self {
        Self(self.0.get(count..).unwrap_or_default())
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    /// All the 64-bit words that are left.
    pub fn words(self) -> impl Iterator<Item = u64> + 'a {
        self.0.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
    }

    /// The bytes up to a NUL or the end. The NUL is passed over.
    pub fn string(&mut self) -> &'a [u8] {
        let text = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        *self = self.at(text.len() + 1);
        text
    }
}
