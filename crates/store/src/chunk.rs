//! The framing of a file: a header, then compressed chunks that are each checked by themselves.
//!
//! Each chunk has a header with a mark, its lengths, checksums and a [`Summary`]. A reader first
//! lists the headers, and then inflates only the chunks that it needs. After damage it searches for
//! the next mark, so a bad byte costs one chunk and not the rest of the file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use operf_profile::RunTime;

pub const MAGIC: &[u8; 8] = b"OPERFRUN";
/// The format of all files but those of histories.
pub const VERSION: u32 = 2;
/// The format of a history's files, whose times count from the epoch and whose windows are sealed.
pub const HISTORY_VERSION: u32 = 3;
pub const LATEST_VERSION: u32 = HISTORY_VERSION;
const FILE_HEADER_SIZE: u64 = 16;
/// Opens each chunk's header. After damage, a reader searches for it to find the next chunk.
const CHUNK_MARK: &[u8; 4] = b"\xffCHK";
/// The search for a mark gives up after this many bytes, which is more than any chunk has.
const SEARCH_LIMIT: u64 = 32 << 20;
const CHUNK_HEADER_SIZE: u64 = 32;
const V1_CHUNK_HEADER_SIZE: u64 = 20;
/// The most that a chunk may inflate to, which bounds the memory that one chunk can claim.
pub const INFLATED_LIMIT: u32 = 2 << 20;
const V1_INFLATED_LIMIT: u32 = 8 << 20;
const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

/// What a chunk holds, so that a reader can pass over it without inflating it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Whether it has rows of tables, which later chunks refer to.
    pub rows: bool,
    /// Whether it has what every query needs: the run, losses, notes, late names, or the end.
    pub metadata: bool,
    /// The earliest and the latest time of its observations, if it has any.
    pub times: Option<(RunTime, RunTime)>,
    /// Whether it is the last chunk of a history's window, which counts only from then on.
    pub seals: bool,
}

impl Summary {
    const ROWS: u32 = 1;
    const METADATA: u32 = 2;
    const OBSERVATIONS: u32 = 4;
    const SEALS: u32 = 8;

    /// The header's words: the flags, and the two times rounded outwards to seconds.
    fn to_words(self) -> [u32; 3] {
        let bit = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        let flags = bit(self.rows, Self::ROWS)
            | bit(self.metadata, Self::METADATA)
            | bit(self.times.is_some(), Self::OBSERVATIONS)
            | bit(self.seals, Self::SEALS);
        let (first, last) = self.times.unwrap_or_default();
        let word = |seconds: u64| seconds.try_into().unwrap_or(u32::MAX);
        [
            flags,
            word(first.0 / NANOSECONDS_PER_SECOND),
            word(last.0.div_ceil(NANOSECONDS_PER_SECOND)),
        ]
    }

    fn from_words([flags, first, last]: [u32; 3]) -> Self {
        let time = |seconds: u32| RunTime(u64::from(seconds) * NANOSECONDS_PER_SECOND);
        let last = if last == u32::MAX { RunTime(u64::MAX) } else { time(last) };
        Self {
            rows: flags & Self::ROWS != 0,
            metadata: flags & Self::METADATA != 0,
            times: (flags & Self::OBSERVATIONS != 0).then_some((time(first), last)),
            seals: flags & Self::SEALS != 0,
        }
    }
}

/// A header: `mark`, then `words`, then the checksum of both.
fn with_checksum(mark: &[u8], words: &[u32]) -> Vec<u8> {
    let mut bytes = mark.to_vec();
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The inverse of [`with_checksum`]. Returns `None` if the mark or the checksum is wrong.
fn checked_words(bytes: &[u8], mark: &[u8]) -> Option<Vec<u32>> {
    let (covered, checksum) = bytes.split_last_chunk()?;
    let (words, _) = covered.strip_prefix(mark)?.as_chunks();
    (crc32fast::hash(covered) == u32::from_le_bytes(*checksum))
        .then(|| words.iter().copied().map(u32::from_le_bytes).collect())
}

pub fn file_header(version: u32) -> Vec<u8> {
    with_checksum(MAGIC, &[version])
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
    /// Compresses `content`, and appends it to `out` as one chunk.
    pub fn pack(&mut self, content: &[u8], summary: Summary, out: &mut Vec<u8>) {
        // Deflate grows no input by more than this.
        let mut body = Vec::with_capacity(content.len() + content.len() / 7 + 64);
        self.0.reset();
        let status = self.0.compress_vec(content, &mut body, FlushCompress::Finish);
        assert!(matches!(status, Ok(Status::StreamEnd)), "the buffer covers deflate's worst case");
        let framing = [body.len() as u32, content.len() as u32, crc32fast::hash(&body)];
        out.extend(with_checksum(CHUNK_MARK, [framing, summary.to_words()].as_flattened()));
        out.extend(body);
    }
}

/// Where a chunk's body is, and what its header says of it.
#[derive(Clone, Copy, Debug)]
pub struct ChunkHeader {
    offset: u64,
    /// The length of the body in the file.
    stored: u32,
    /// The length of the body once inflated.
    inflated: u32,
    checksum: u32,
    pub summary: Summary,
}

/// A file whose chunks have been found, but not yet read.
pub struct ChunkFile<R> {
    source: R,
    inflater: Decompress,
    pub version: u32,
    pub headers: Vec<ChunkHeader>,
    /// Where the next chunk will begin; 0 until the file's header has been read.
    next_chunk: u64,
    /// Whether some bytes failed their check.
    pub is_damaged: bool,
    /// Whether the end of the file interrupts a chunk.
    pub ends_within_chunk: bool,
}

impl<R: Read + Seek> ChunkFile<R> {
    /// Finds the chunks in the first `length` bytes. If the file has a later version than we know,
    /// only `version` is set.
    pub fn open(source: R, length: u64) -> io::Result<Self> {
        let mut file = Self {
            source,
            inflater: Decompress::new(false),
            version: VERSION,
            headers: Vec::new(),
            next_chunk: 0,
            is_damaged: false,
            ends_within_chunk: true,
        };
        file.read_header(length)?;
        Ok(file)
    }

    /// Reads the version and finds the chunks, if the file is long enough to have a header.
    fn read_header(&mut self, length: u64) -> io::Result<()> {
        if length < FILE_HEADER_SIZE {
            return Ok(());
        }
        match checked_words(&self.bytes_at(0, FILE_HEADER_SIZE)?, MAGIC).as_deref() {
            Some(&[version]) if version > LATEST_VERSION => self.version = version,
            Some(&[version]) => {
                self.version = version.max(1);
                self.find_chunks(FILE_HEADER_SIZE, length)?;
            }
            // The file's header is damaged, so try each version. Their chunk headers differ in
            // length, so only the right one finds any chunks.
            _ => {
                for version in (1..=VERSION).rev() {
                    if self.headers.is_empty() {
                        self.version = version;
                        self.find_chunks(FILE_HEADER_SIZE, length)?;
                    }
                }
                self.is_damaged = true;
            }
        }
        Ok(())
    }

    /// The chunks of a history up to the end of its last sealed window.
    pub fn sealed_headers(&self) -> &[ChunkHeader] {
        let last = self.headers.iter().rposition(|header| header.summary.seals);
        &self.headers[..last.map_or(0, |last| last + 1)]
    }

    fn bytes_at(&mut self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.source.seek(SeekFrom::Start(offset))?;
        self.source.read_exact(&mut bytes).map(|()| bytes)
    }

    fn find_chunks(&mut self, mut offset: u64, length: u64) -> io::Result<()> {
        let header_size = if self.version == 1 { V1_CHUNK_HEADER_SIZE } else { CHUNK_HEADER_SIZE };
        while length.saturating_sub(offset) >= header_size {
            let words = checked_words(&self.bytes_at(offset, header_size)?, CHUNK_MARK);
            let Some(&[stored, inflated, checksum, ref rest @ ..]) = words.as_deref() else {
                self.is_damaged = true;
                offset = self.next_mark(offset + 1, length)?;
                continue;
            };
            // The headers of format 1 have no summary, so its chunks are all read.
            let anything = Summary { rows: true, metadata: true, times: None, seals: false };
            let summary = rest.try_into().map_or(anything, Summary::from_words);
            let header =
                ChunkHeader { offset: offset + header_size, stored, inflated, checksum, summary };
            if header.offset + u64::from(stored) > length {
                break;
            }
            offset = header.offset + u64::from(stored);
            self.headers.push(header);
        }
        self.next_chunk = offset;
        self.ends_within_chunk = offset != length;
        Ok(())
    }

    /// The offset of the first mark from `start` on; `length` if there is none within reach.
    fn next_mark(&mut self, start: u64, length: u64) -> io::Result<u64> {
        const STEP: u64 = 4096;
        for offset in (start..length.min(start + SEARCH_LIMIT)).step_by(STEP as usize) {
            let overlapping = (STEP + CHUNK_MARK.len() as u64).min(length - offset);
            if let Some(at) = memchr::memmem::find(&self.bytes_at(offset, overlapping)?, CHUNK_MARK)
            {
                return Ok(offset + at as u64);
            }
        }
        Ok(length)
    }

    /// Reads and inflates a chunk. Returns `None`, and marks the file, if the chunk is damaged.
    pub fn content(&mut self, header: ChunkHeader) -> io::Result<Option<Vec<u8>>> {
        let limit = if self.version == 1 { V1_INFLATED_LIMIT } else { INFLATED_LIMIT };
        let mut content = None;
        if header.inflated <= limit && header.stored <= 2 * limit {
            let body = self.bytes_at(header.offset, header.stored.into())?;
            let mut inflated = Vec::with_capacity(header.inflated as usize);
            self.inflater.reset(false);
            let is_sound = crc32fast::hash(&body) == header.checksum
                && matches!(
                    self.inflater.decompress_vec(&body, &mut inflated, FlushDecompress::Finish),
                    Ok(Status::StreamEnd)
                );
            content = is_sound.then_some(inflated);
        }
        self.is_damaged |= content.is_none();
        Ok(content)
    }
}

impl ChunkFile<File> {
    /// Finds the chunks that have been appended since the file was last scanned.
    pub fn find_new_chunks(&mut self) -> io::Result<()> {
        let length = self.source.metadata()?.len();
        match self.next_chunk {
            0 => self.read_header(length),
            offset => self.find_chunks(offset, length),
        }
    }
}

/// Whether these first bytes of a file are those of a history's segment.
pub fn is_of_history(start: &[u8]) -> bool {
    start.starts_with(&file_header(HISTORY_VERSION))
}
