//! ELF files that lie within a larger file, such as the libraries that are stored in an APK.
//!
//! We call the larger file an *archive*, whatever its format, and each ELF file a *member*. A
//! mapping says only which part of the archive is mapped, so members are found by looking for ELF's
//! magic number at page boundaries.

use std::ffi::OsStr;
use std::fs::File;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use nix::unistd::{Whence, lseek};
use object::elf;
use operf_profile::FileOffset;

use super::{Binary, BinaryError, Headers, SMALLEST_PAGE};
use crate::file::{Content, require_regular};

/// How far before a mapping, and how far into it, the start of an ELF file is looked for.
const SEARCH_LIMIT: u64 = 256 << 20;
/// The most ELF headers that one search parses.
const MAX_CANDIDATES: usize = 1024;

/// Where an embedded file is. As a path it reads `ARCHIVE!0xSTART/NAME`, or `ARCHIVE!0xSTART`.
///
/// The position is part of the path so that every format that keeps a path also keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member<'a> {
    /// The file that holds the member.
    pub archive: &'a Path,
    /// The position in the archive of the member's first byte.
    pub start: u64,
}

impl<'a> Member<'a> {
    /// Takes apart a path that [`Binary::member_path`] made.
    pub fn of_path(path: &'a Path) -> Option<Self> {
        path.ancestors().take(2).find_map(|candidate| {
            let bytes = candidate.as_os_str().as_bytes();
            let (archive, mark) = bytes.split_at(bytes.iter().rposition(|&byte| byte == b'!')?);
            let digits = str::from_utf8(mark.strip_prefix(b"!0x")?).ok()?;
            let start = u64::from_str_radix(digits, 16).ok()?;
            Some(Self { archive: Path::new(OsStr::from_bytes(archive)), start })
        })
    }
}

/// Finds the members that the mappings of one archive run.
#[derive(Default)]
pub struct MemberSearch {
    /// A part of the archive that is known to have no ELF header. A JIT that keeps its code in a
    /// file maps it thousands of times, and this spares searching again.
    barren: Range<u64>,
}

impl MemberSearch {
    /// The members of `archive` that have code in its `mapped` part.
    ///
    /// Only a member that starts on a page boundary can be mapped in place, so only those are
    /// tried.
    pub fn find(&mut self, archive: &File, path: &Path, mapped: Range<FileOffset>) -> Vec<Binary> {
        let size = archive.metadata().map_or(0, |metadata| metadata.len());
        let first = mapped.start.0.min(size) / SMALLEST_PAGE * SMALLEST_PAGE;
        // An ELF header at byte 0 would be the file's own.
        let low = first.saturating_sub(SEARCH_LIMIT).max(SMALLEST_PAGE);
        let high = mapped.end.0.min(size).min(first.saturating_add(SEARCH_LIMIT));
        if self.barren.start <= low && high <= self.barren.end {
            return Vec::new();
        }
        let mut candidates = 0;
        let mut member_at = |start: u64| {
            let mut magic = [0; 4];
            if candidates == MAX_CANDIDATES
                || self.barren.contains(&start)
                || archive.read_exact_at(&mut magic, start).is_err()
                || magic != elf::ELFMAG
            {
                return None;
            }
            candidates += 1;
            Binary::embedded(archive.try_clone().ok()?, path, start).ok()
        };
        // The member that the mapping starts in has its header at or before that point.
        let pages_before = pages_with_data(archive, low..first + 1);
        let mut before = pages_before.into_iter().rev().filter_map(&mut member_at);
        let mut found = Vec::from_iter(before.find(|member| member.has_code_in(&mapped)));
        // Further members can start within the mapping.
        for start in pages_with_data(archive, first + SMALLEST_PAGE..high) {
            if found.last().is_none_or(|last| last.place_in_archive().end.0 <= start)
                && let Some(member) = member_at(start)
                && member.has_code_in(&mapped)
            {
                found.push(member);
            }
        }
        if candidates == 0 {
            self.add_barren(low..high);
        }
        found
    }

    fn add_barren(&mut self, part: Range<u64>) {
        let Range { start, end } = self.barren;
        let touches = part.start <= end && start <= part.end;
        self.barren = if touches { start.min(part.start)..end.max(part.end) } else { part };
    }
}

/// The starts of the pages of `part` that lie in no hole. The files of JITs are mostly holes.
fn pages_with_data(file: &File, part: Range<u64>) -> Vec<u64> {
    let seek = |from: u64, whence| Some(lseek(file, from.try_into().ok()?, whence).ok()? as u64);
    let mut pages = Vec::new();
    let mut next = part.start;
    while let Some(data) = seek(next, Whence::SeekData).filter(|&data| data < part.end) {
        let hole = seek(data, Whence::SeekHole).unwrap_or(part.end).min(part.end);
        pages.extend((data.next_multiple_of(SMALLEST_PAGE)..hole).step_by(SMALLEST_PAGE as usize));
        next = hole.max(next + 1).next_multiple_of(SMALLEST_PAGE);
    }
    pages
}

/// The name in the local header of the zip member whose data starts at `start`.
fn name_in_zip(archive: &File, start: u64) -> Option<Vec<u8>> {
    /// The size of a local header, which the name and an extra field follow.
    const HEADER: usize = 30;
    const NAME_LENGTH_AT: usize = 26;
    const EXTRA_LENGTH_AT: usize = 28;
    let distance = start.min(HEADER as u64 + 2 * u64::from(u16::MAX));
    let mut before = vec![0; distance as usize];
    archive.read_exact_at(&mut before, start - distance).ok()?;
    (0..before.len()).rev().find_map(|at| {
        let (header, rest) = before[at..].split_first_chunk::<HEADER>()?;
        let length = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let name_length = length(NAME_LENGTH_AT);
        let ends_at_start = name_length + length(EXTRA_LENGTH_AT) == rest.len();
        (header.starts_with(b"PK\x03\x04") && ends_at_start).then(|| rest[..name_length].to_vec())
    })
}

impl Binary {
    /// Opens the ELF file that lies at `start` of an archive. Its offsets count from there.
    pub fn embedded(archive: File, path: &Path, start: u64) -> Result<Self, BinaryError> {
        require_regular(&archive)?;
        let metadata = archive.metadata()?;
        let rest = metadata.len().saturating_sub(start);
        let mut content = Content::File { file: archive, start, size: rest };
        let length = Headers::read(&content)?.length;
        if let Content::File { size, .. } = &mut content {
            *size = length.min(rest);
        }
        Self::new(content, path, Some(&metadata))
    }

    /// The part of the file at [`Self::path`] that this binary takes up.
    pub fn place_in_archive(&self) -> Range<FileOffset> {
        let start = match self.content {
            Content::File { start, .. } => start,
            Content::Memory(_) => 0,
        };
        FileOffset(start)..FileOffset(start + self.content.size())
    }

    /// Whether it has code in this part of the file at [`Self::path`].
    pub fn has_code_in(&self, part: &Range<FileOffset>) -> bool {
        let origin = self.place_in_archive().start.0;
        self.code_segments().any(|code| {
            let start = code.offset.0.saturating_add(origin);
            start < part.end.0 && part.start.0 < start.saturating_add(code.size)
        })
    }

    /// The path that stands for an embedded file in a profile; see [`Member`].
    pub fn member_path(&self) -> PathBuf {
        let start = self.place_in_archive().start.0;
        let mut path = self.path.clone().into_os_string();
        path.push(format!("!{start:#x}"));
        let listed = match &self.content {
            Content::File { file, .. } => name_in_zip(file, start),
            Content::Memory(_) => None,
        };
        let name = listed.or_else(|| self.soname()).unwrap_or_default();
        match Path::new(OsStr::from_bytes(&name)).file_name() {
            Some(name) => Path::new(&path).join(name),
            None => path.into(),
        }
    }

    /// Writes out all its bytes, for tools that cannot read at an offset.
    pub fn copy_to(&self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        self.content.rows(0, self.content.size(), 1).try_for_each(|piece| out.write_all(&piece))
    }
}

#[cfg(test)]
mod tests {
    use operf_test_support::Scratch;

    use super::*;

    #[test]
    fn a_search_near_the_start_does_not_forget_one_further_on() {
        let scratch = Scratch::default();
        scratch.write("code", vec![1; 64 * SMALLEST_PAGE as usize]);
        let path = scratch.path("code");
        let file = File::open(&path).unwrap();
        let mut search = MemberSearch::default();
        for page in [60, 2] {
            let mapped = FileOffset(page * SMALLEST_PAGE)..FileOffset((page + 1) * SMALLEST_PAGE);
            assert!(search.find(&file, &path, mapped).is_empty());
        }
        assert_eq!(search.barren, SMALLEST_PAGE..61 * SMALLEST_PAGE);
    }
}
