//! Programs and libraries that can be read only from a process's memory: those whose files are out
//! of reach, and those that a program has unpacked or loaded by itself.

use std::ops::Range;
use std::path::Path;

use operf_profile::{Address, Name, Tid};
use operf_symbols::{Binary, PlacedCode};
use operf_wire::FileKey;

use super::{ImageFile, Images};
use crate::code::ImageKey;
use crate::{Host, SnapshotMapping};

/// How many mappings, from that of the code downwards, are tried for the ELF header.
const MAPPINGS_TRIED: usize = 6;

/// What a search for an ELF image in memory has found.
pub enum InMemory {
    Image(Box<Binary>, PlacedCode),
    NoImage,
    /// The memory may not be read, or no longer holds that mapping.
    Unreadable,
}

/// Whether a mapping is of private memory with no file.
pub fn is_anonymous(key: FileKey) -> bool {
    matches!(key, FileKey::Inode { inode: 0, .. })
}

/// Reads from a mapping of the file `key`, without faulting in untouched anonymous pages.
pub fn read_mapping(
    host: &mut dyn Host,
    tid: Tid,
    key: FileKey,
    address: Address,
    buffer: &mut [u8],
) -> bool {
    match is_anonymous(key) {
        true => host.read_touched_memory(tid, address, buffer),
        false => host.read_memory(tid, address, buffer),
    }
}

/// The image that has `code`, which lies in a mapping of the file `key` or of none.
pub fn find_in_memory(
    host: &mut dyn Host,
    tid: Tid,
    code: Range<Address>,
    key: FileKey,
    path: &Path,
) -> InMemory {
    let mappings = host.mappings(tid);
    let holds_code = |it: &SnapshotMapping| it.file == key && it.addresses.contains(&code.start);
    let Some(index) = mappings.iter().position(holds_code) else { return InMemory::Unreadable };
    let mut read = |address, buffer: &mut [u8]| read_mapping(host, tid, key, address, buffer);
    let mut outcome = InMemory::NoImage;
    let candidates = mappings[..=index].iter().rev().filter(|mapping| mapping.file == key);
    for header in candidates.take(MAPPINGS_TRIED).map(|mapping| mapping.addresses.start) {
        let mut magic = [0; 4];
        if read(header, &mut magic) && magic != *b"\x7fELF" {
            continue;
        }
        match Binary::from_memory(&mut read, header, code.clone(), path) {
            Some((binary, placed)) => return InMemory::Image(Box::new(binary), placed),
            None => outcome = InMemory::Unreadable,
        }
    }
    outcome
}

impl Images {
    /// The image of a binary that was read from a thread's memory.
    pub fn add_from_memory(
        &mut self,
        path: Name,
        binary: Binary,
        tid: Tid,
        host: &mut dyn Host,
    ) -> ImageKey {
        let (search, root) = host.debug_search(tid);
        self.add_file(path, ImageFile::new(binary, search, root))
    }
}
