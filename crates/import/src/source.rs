//! The bytes of a file or of standard input, unpacked if they are gzipped.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Cursor, IsTerminal, Read, Seek, SeekFrom};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::problem::Problem;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// The most that is unpacked from gzip, or held in memory whole.
pub const SIZE_LIMIT: u64 = 256 << 20;
const HEAD_SIZE: u64 = 64 << 10;
const BUFFER_SIZE: usize = 256 << 10;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

/// An input whose head has been read, so that its format can be told before a reader takes it all.
pub struct Source<'a> {
    pub path: &'a Path,
    pub metadata: Metadata,
    head: Vec<u8>,
    rest: Rest<'a>,
}

/// What follows the head.
enum Rest<'a> {
    /// A regular file that is not gzipped, and so can seek.
    File(ProgressFile<'a>),
    Stream(Box<dyn Read + 'a>),
}

/// A file that reports how far it has been read.
struct ProgressFile<'a> {
    file: File,
    position: u64,
    progress: &'a dyn Fn(u64),
}

impl Read for ProgressFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.position += count as u64;
        (self.progress)(self.position);
        Ok(count)
    }
}

impl Seek for ProgressFile<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}

/// A gzip stream that fails at [`SIZE_LIMIT`], where `Take` alone would end as if the file did.
struct Unpacked<R>(io::Take<MultiGzDecoder<R>>);

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause| io::Error::other(format!("its gzip data is damaged: {cause}"));
        let count = self.0.read(buffer).map_err(damaged)?;
        if self.0.limit() == 0 {
            let limit = SIZE_LIMIT >> 20;
            return Err(io::Error::other(format!("it unpacks past the limit of {limit} MB")));
        }
        Ok(count)
    }
}

pub fn unpack(gzipped: impl Read) -> impl Read {
    Unpacked(MultiGzDecoder::new(gzipped).take(SIZE_LIMIT + 1))
}

fn open(path: &Path) -> Result<File, Problem> {
    let refuse = |cause: &str, hint| Err(Problem::Refused(cause.into(), hint));
    if path == Path::new(STANDARD_INPUT) {
        if io::stdin().is_terminal() {
            return refuse("standard input is a terminal", "pipe a profile in, or name its file");
        }
        return Ok(io::stdin().as_fd().try_clone_to_owned()?.into());
    }
    match path.metadata()? {
        found if found.is_file() => Ok(operf_symbols::open_regular(path)?),
        found if found.is_dir() => refuse(
            "it is a folder",
            "give a session as session:./FOLDER, and record with perf without --threads",
        ),
        _ => refuse("it is not a regular file", "pipe it to standard input, and give file:-"),
    }
}

fn read_head(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    reader.take(HEAD_SIZE).read_to_end(&mut head)?;
    Ok(head)
}

impl<'a> Source<'a> {
    pub fn open(path: &'a Path, progress: &'a dyn Fn(u64)) -> Result<Self, Problem> {
        let mut file = ProgressFile { file: open(path)?, position: 0, progress };
        let metadata = file.file.metadata()?;
        let head = read_head(&mut file)?;
        let (head, rest) = if head.starts_with(&GZIP_MAGIC) {
            let mut unpacked = unpack(Cursor::new(head).chain(file));
            (read_head(&mut unpacked)?, Rest::Stream(Box::new(unpacked)))
        } else if metadata.is_file() {
            (head, Rest::File(file))
        } else {
            (head, Rest::Stream(Box::new(file)))
        };
        Ok(Self { path, metadata, head, rest })
    }

    /// Whether opening its path again would give the same bytes.
    pub fn is_plain_file(&self) -> bool {
        matches!(self.rest, Rest::File(_)) && self.path != Path::new(STANDARD_INPUT)
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// When the input was last written, in seconds since the epoch. A pipe is still being written.
    pub fn written(&self) -> i64 {
        if self.metadata.is_file() { self.metadata.mtime() } else { i64::MAX }
    }

    /// The whole input, head included, to be read once.
    pub fn into_stream(self) -> impl BufRead + 'a {
        let rest = match self.rest {
            Rest::File(file) => Box::new(file),
            Rest::Stream(stream) => stream,
        };
        buffered(Cursor::new(self.head).chain(rest))
    }

    /// The whole input, in memory.
    pub fn into_bytes(self) -> Result<Vec<u8>, Problem> {
        let (mut stream, mut bytes) = (self.into_stream(), Vec::new());
        stream.by_ref().take(SIZE_LIMIT).read_to_end(&mut bytes)?;
        if !stream.fill_buf()?.is_empty() {
            return Err(Problem::TooLarge(format!("{} MB", SIZE_LIMIT >> 20)));
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    /// The whole input, positioned at its start. A pipe or a gzipped file is read into memory.
    pub fn into_seekable(self) -> Result<Box<dyn Seekable + 'a>, Problem> {
        if let Rest::File(mut file) = self.rest {
            file.rewind()?;
            return Ok(Box::new(file));
        }
        Ok(Box::new(Cursor::new(self.into_bytes()?)))
    }
}

pub fn buffered<R: Read>(reader: R) -> BufReader<R> {
    BufReader::with_capacity(BUFFER_SIZE, reader)
}

/// Appends up to `count` bytes, and says whether there were that many.
pub fn append(reader: &mut impl BufRead, count: usize, bytes: &mut Vec<u8>) -> io::Result<bool> {
    let end = bytes.len() + count;
    while bytes.len() < end {
        let available = reader.fill_buf()?;
        let taken = available.len().min(end - bytes.len());
        if taken == 0 {
            return Ok(false);
        }
        bytes.extend_from_slice(&available[..taken]);
        reader.consume(taken);
    }
    Ok(true)
}
