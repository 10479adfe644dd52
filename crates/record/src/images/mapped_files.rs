//! Finds the programs and libraries that a mapping of a file holds.
//!
//! Most often that is the file itself. It can also be an ELF file within an archive, or, if the
//! file is out of reach, what the process's memory or a debug file tells of it.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;

use operf_profile::{Address, FileOffset, Image, ImageKind, Naming};
use operf_symbols::{Binary, SMALLEST_PAGE};
use operf_wire::{Access, FileKey};

use super::in_memory::{InMemory, find_in_memory};
use super::{ImageFile, Images};
use crate::address_space::FileCode;
use crate::code::ImageKey;
use crate::{FILE_WAS_REWRITTEN, Host, MappedFile, OpenedFile};

impl MappedFile<'_> {
    fn offsets(&self) -> Range<FileOffset> {
        let length = self.addresses.end.distance_from(self.addresses.start);
        self.offset..FileOffset(self.offset.0.saturating_add(length))
    }

    /// All of the mapping, as code of the image that is its file.
    pub(crate) fn as_code_of(&self, image: ImageKey) -> FileCode {
        let base = Address(self.addresses.start.0.wrapping_sub(self.offset.0));
        FileCode { addresses: self.addresses.clone(), image, base }
    }

    /// The part of the mapping that holds an image, which lies at `place` in the file.
    fn part_with(&self, image: ImageKey, place: Range<FileOffset>) -> FileCode {
        let whole = self.as_code_of(image);
        if place.start.0 == 0 {
            return whole;
        }
        let address_of = |offset: u64| {
            let distance = offset.saturating_sub(self.offset.0);
            self.addresses.start.plus(distance).min(self.addresses.end)
        };
        let end = place.end.0.next_multiple_of(SMALLEST_PAGE);
        let base = Address(whole.base.0.wrapping_add(place.start.0));
        FileCode { addresses: address_of(place.start.0)..address_of(end), image, base }
    }
}

/// Whether a mapping looks like a JIT's under W^X, which maps one unlinked file twice: to write,
/// and to run. Such a file is no archive, and would be searched again and again as it grows.
fn is_view_of_jit_memory(file: &File, access: Access) -> bool {
    access.is_shared && file.metadata().is_ok_and(|metadata| metadata.nlink() == 0)
}

impl Images {
    /// The images in a mapping, in order of address. Whatever they leave of it is generated code.
    pub fn open(
        &mut self,
        mapped: &MappedFile<'_>,
        access: Access,
        host: &mut dyn Host,
    ) -> Vec<FileCode> {
        if let Some(known) = self.already_open(mapped) {
            return vec![known];
        }
        match host.open(mapped) {
            Ok(opened) => self.read_file(mapped, access, opened),
            // Loaders map privately. A shared mapping is one of a JIT's two views of its code.
            Err(_) if access.is_shared => Vec::new(),
            Err(reason) => Vec::from_iter(self.without_file(mapped, reason, host)),
        }
    }

    /// The image of a file of which any part is mapped, if it is a program or library.
    pub fn open_whole(&mut self, mapped: &MappedFile<'_>, host: &mut dyn Host) -> Option<ImageKey> {
        if let Some(image) = self.whole_already_open(mapped) {
            return Some(image);
        }
        let OpenedFile { file, search, root, path } = host.open(mapped).ok()?;
        let path = path.unwrap_or_else(|| mapped.path.clone());
        let binary = Binary::from_file(file, path.as_path()).ok()?;
        let image = self.add_file(path, ImageFile::new(binary, search, root));
        self.note_opened_from(mapped, image);
        Some(image)
    }

    /// The open image that is the whole mapped file, and not a member of it.
    fn whole_already_open(&self, mapped: &MappedFile<'_>) -> Option<ImageKey> {
        let is_whole = |it: &Binary| it.place_in_archive().start.0 == 0 && it.is_unchanged();
        let mut known = self.opened_from(mapped).iter().copied();
        known.find(|&image| self.file(image).is_some_and(|file| is_whole(&file.binary)))
    }

    /// The open image whose code fills the mapping.
    fn already_open(&self, mapped: &MappedFile<'_>) -> Option<FileCode> {
        self.opened_from(mapped).iter().find_map(|&image| {
            let binary = &self.file(image)?.binary;
            let code = mapped.part_with(image, binary.place_in_archive());
            let is_all = code.addresses == mapped.addresses;
            (is_all && binary.has_code_in(&mapped.offsets()) && binary.is_unchanged())
                .then_some(code)
        })
    }

    /// Finds the images in a mapping of a file that has just been opened.
    fn read_file(
        &mut self,
        mapped: &MappedFile<'_>,
        access: Access,
        OpenedFile { file, search, root, path }: OpenedFile,
    ) -> Vec<FileCode> {
        let path = path.unwrap_or_else(|| mapped.path.clone());
        let offsets = mapped.offsets();
        // Opening a file again would discard its tables, and a program that runs code in its data
        // segment comes here at each `mprotect`.
        let known = self.whole_already_open(mapped);
        let mut whole = match known {
            Some(_) => None,
            None => {
                file.try_clone().ok().and_then(|file| Binary::from_file(file, path.as_path()).ok())
            }
        };
        let mut binaries = match whole.take_if(|binary| binary.has_code_in(&offsets)) {
            Some(binary) => vec![binary],
            None if is_view_of_jit_memory(&file, access) => Vec::new(),
            None => self.member_search(mapped.key, &file).find(&file, path.as_path(), offsets),
        };
        // Code that runs in a program's writable data was generated, and is not the file's.
        if binaries.is_empty() && !access.is_writable {
            if let Some(image) = known {
                return vec![mapped.as_code_of(image)];
            }
            binaries.extend(whole);
        }
        let add = |binary: Binary| {
            let place = binary.place_in_archive();
            let path =
                if place.start.0 == 0 { path.clone() } else { (*binary.member_path()).into() };
            let image = self.add_file(path, ImageFile::new(binary, search.clone(), root.clone()));
            self.note_opened_from(mapped, image);
            mapped.part_with(image, place)
        };
        binaries.into_iter().map(add).collect()
    }

    /// The code of a mapping whose file cannot be opened, for `reason`. It comes from a debug file
    /// or from memory, or else is an image without names. The result is `None` if memory shows that
    /// the file is no program or library.
    fn without_file(
        &mut self,
        mapped: &MappedFile<'_>,
        reason: String,
        host: &mut dyn Host,
    ) -> Option<FileCode> {
        let path = mapped.path;
        if let FileKey::BuildId { bytes, length } = mapped.key {
            let (search, root) = host.debug_search(mapped.tid);
            let id = &bytes[..length.into()];
            if let Some(binary) =
                Binary::from_debug_file(&search, id, mapped.offsets(), path.as_path())
            {
                let image = self.add_file(path.clone(), ImageFile::new(binary, search, root));
                self.note_opened_from(mapped, image);
                return Some(mapped.as_code_of(image));
            }
        } else if reason != FILE_WAS_REWRITTEN {
            let addresses = mapped.addresses.clone();
            match find_in_memory(host, mapped.tid, addresses.clone(), mapped.key, path.as_path()) {
                InMemory::Image(binary, placed) => {
                    let image = self.add_from_memory(path.clone(), *binary, mapped.tid, host);
                    return Some(FileCode { addresses, image, base: placed.base });
                }
                InMemory::NoImage => return None,
                InMemory::Unreadable => {}
            }
        }
        let image = Image::without_file(path.clone(), ImageKind::File);
        Some(mapped.as_code_of(self.intern(Image { naming: Naming::Unavailable(reason), ..image })))
    }
}
