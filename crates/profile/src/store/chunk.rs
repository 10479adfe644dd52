//! The framing of a run's file: a header, then compressed chunks that are each checked by themselves.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

pub const MAGIC: &[u8; 8] = b"OPERFRUN";
pub const VERSION: u32 = 1;
/// A reader that has lost its place looks for this.
const CHUNK_MARK: &[u8; 4] = b"\xffCHK";
/// The most that one chunk may hold once it is inflated.
pub const CHUNK_LIMIT: usize = 8 << 20;

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The `N` words after `mark`, if the checksum after them holds, and what follows.
fn checked_words<'a, const N: usize>(bytes: &'a [u8], mark: &[u8]) -> Option<([u32; N], &'a [u8])> {
    let (head, rest) = bytes.split_at_checked(mark.len() + 4 * N)?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let (words, _) = head.strip_prefix(mark)?.as_chunks();
    (crc32fast::hash(head) == u32::from_le_bytes(*checksum))
        .then(|| (std::array::from_fn(|index| u32::from_le_bytes(words[index])), rest))
}

pub fn file_header(version: u32) -> Vec<u8> {
    with_checksum([&MAGIC[..], &version.to_le_bytes()].concat())
}

/// The version in a sound header, and the rest of the file.
pub fn split_header(file: &[u8]) -> Option<(u32, &[u8])> {
    checked_words(file, MAGIC).map(|([version], rest)| (version, rest))
}

/// Frames chunks, reusing the compressor's memory.
pub struct Packer(Compress);

impl Default for Packer {
    fn default() -> Self {
        // Level 1 has fixed Huffman codes, which suit varints badly; 2 is the cheapest without.
        Self(Compress::new(Compression::new(2), false))
    }
}

impl Packer {
    pub fn pack(&mut self, content: &[u8], out: &mut Vec<u8>) {
        // Deflate grows no input by more than this.
        let mut body = Vec::with_capacity(content.len() + content.len() / 7 + 64);
        self.0.reset();
        let status = self.0.compress_vec(content, &mut body, FlushCompress::Finish);
        assert!(matches!(status, Ok(Status::StreamEnd)), "the buffer covers deflate's worst case");
        let words = [body.len() as u32, content.len() as u32, crc32fast::hash(&body)];
        out.extend(with_checksum(
            [CHUNK_MARK, words.map(u32::to_le_bytes).as_flattened()].concat(),
        ));
        out.extend(body);
    }
}

/// What lies at some place in a file.
pub enum Piece {
    Chunk(Vec<u8>),
    /// Bytes that fail their check.
    Damaged,
    /// A chunk that the end of the file interrupts.
    Partial,
}

/// Takes the next piece off the front of `rest`.
pub fn next_piece(rest: &mut &[u8]) -> Option<Piece> {
    const HEADER_SIZE: usize = 20;
    if rest.is_empty() {
        return None;
    }
    let Some(([stored, inflated, checksum], after)) = checked_words(rest, CHUNK_MARK) else {
        let piece = if rest.len() < HEADER_SIZE { Piece::Partial } else { Piece::Damaged };
        let next_mark = rest[1..].windows(CHUNK_MARK.len()).position(|bytes| bytes == CHUNK_MARK);
        *rest = next_mark.map_or(&[], |distance| &rest[1 + distance..]);
        return Some(piece);
    };
    let Some((body, after)) = after.split_at_checked(stored as usize) else {
        *rest = &[];
        return Some(Piece::Partial);
    };
    *rest = after;
    if crc32fast::hash(body) != checksum || inflated as usize > CHUNK_LIMIT {
        return Some(Piece::Damaged);
    }
    let mut content = Vec::with_capacity(inflated as usize);
    Some(match Decompress::new(false).decompress_vec(body, &mut content, FlushDecompress::Finish) {
        Ok(Status::StreamEnd) => Piece::Chunk(content),
        _ => Piece::Damaged,
    })
}
