//! Finds out where a process may have replaced the code of a file, for [`super::copies`] to check.
//!
//! An mmap record shows that when the new mapping is made in place. Two cases leave no record: the
//! text was moved before we attached, or a finished copy was put over it with `mremap`. A program
//! that unpacks or loads an ELF image by itself is treated like one that copies code.

use std::ops::Range;

use operf_profile::{Address, Name, Pid, Tid};
use operf_symbols::SMALLEST_PAGE;
use operf_wire::{FileKey, Mapped, Sample};

use super::Processes;
use super::copies::{Comparer, Copies, CopyMapping};
use super::process::Application;
use crate::address_space::{Backing, FileCode};
use crate::images::{InMemory, find_in_memory, is_anonymous, read_mapping};
use crate::{MappedFile, ProcessSnapshot, SnapshotMapping};

/// How many anonymous regions of a process are searched in vain. A JIT can have thousands.
const REGIONS_EXAMINED: u8 = 16;
/// Stands for the folder in the path of an image that never had a file.
const FOLDER: &str = "[memory]/";

impl Processes {
    fn with_copies(
        &mut self,
        pid: Pid,
        tid: Tid,
        act: impl FnOnce(&mut Copies, &mut Comparer<'_>),
    ) {
        let Some(process) = self.by_pid.get_mut(&pid) else { return };
        let mut comparer = Comparer {
            space: &mut process.space,
            images: &self.code.images,
            host: &mut *self.host,
            tid,
            now: self.latest_time,
        };
        act(&mut process.copies, &mut comparer);
    }

    /// Starts comparing the memory that is now at the addresses of `originals` with them.
    pub(super) fn suspect_copies(
        &mut self,
        pid: Pid,
        tid: Tid,
        source: CopyMapping,
        mut originals: Vec<FileCode>,
    ) {
        originals.retain(|original| self.may_be_copy(pid, original));
        self.with_copies(pid, tid, |copies, comparer| {
            for original in originals {
                copies.suspect(comparer, original, source);
            }
        });
    }

    /// Whether what is now mapped over `original` may be a copy of it. Another library is not, even
    /// if the two have a page in common, since it has names of its own.
    fn may_be_copy(&self, pid: Pid, original: &FileCode) -> bool {
        let binary = |image| self.code.images.file(image).map(|file| &file.binary);
        let mapping = self.by_pid.get(&pid).and_then(|it| it.space.find(original.addresses.start));
        mapping.is_some_and(|mapping| match mapping.backing {
            Backing::Anonymous(_) => true,
            // A copy of a first segment starts with the ELF header, and lacks all that is not
            // loaded.
            Backing::File { image, .. } => {
                binary(image).zip(binary(original.image)).is_some_and(|(copy, file)| {
                    image != original.image
                        && !copy.has_code_sections()
                        && copy.identity().build_id == file.identity().build_id
                })
            }
        })
    }

    /// Checks the pages that a sample touches. Each sample of a process with unsettled copies must
    /// come here before its frames are located.
    #[cold]
    pub(super) fn compare_copies(&mut self, sample: &Sample<'_>) {
        self.with_copies(sample.pid, sample.tid, |copies, comparer| {
            copies.meet_sample(comparer, sample)
        });
    }

    /// Starts watching whether a new region is moved with `mremap`. We look now, and before each of
    /// the next drains, so each sample is counted after a look that is later than itself, until the
    /// allowance for such looks runs out.
    pub(super) fn watch_new_region(&mut self, mapped: &Mapped<'_>) {
        let addresses = mapped.start..mapped.start.plus(mapped.length);
        let regions = &mut self.meet(mapped.pid).new_regions;
        regions.add(addresses, mapped.file);
        if regions.has_readings_to_spare() {
            self.look_for_remapped_text(mapped.pid);
        }
    }

    /// Looks whether a process has moved one of its new regions over the code of a file.
    pub(super) fn look_for_remapped_text(&mut self, pid: Pid) {
        let process = self.by_pid.get_mut(&pid);
        let Some(process) = process.filter(|it| it.new_regions.is_reading_due()) else { return };
        let tid = process.live_threads().next().unwrap_or(pid.main_thread());
        let mappings = self.host.mappings(tid);
        let mut moved = process.new_regions.moved(&mappings);
        moved.retain(|mapping| {
            process.space.within(&mapping.addresses).any(|part| part.file_code().is_some())
        });
        for mapping in moved {
            self.map_from_snapshot(pid, tid, mapping);
        }
    }

    /// Looks for an ELF image around a sampled address in anonymous memory. Once code runs there,
    /// whatever loaded it has finished.
    #[cold]
    pub(super) fn examine_region(&mut self, pid: Pid, tid: Tid, address: Address) {
        let Some(process) = self.by_pid.get_mut(&pid) else { return };
        let Some(mapping) = process.space.find(address).cloned() else { return };
        let Backing::Anonymous(region) = &mapping.backing else { return };
        region.is_examined.set(true);
        let is_named = process.jit.as_ref().is_some_and(|jit| jit.owner_of(address).is_some());
        if is_named || process.regions_examined == REGIONS_EXAMINED {
            return;
        }
        process.regions_examined += 1;
        let host = &mut *self.host;
        let InMemory::Image(binary, placed) =
            find_in_memory(host, tid, address..address.plus(1), region.file, FOLDER.as_ref())
        else {
            return self.look_for_second_copy(pid, tid, &mapping.addresses, region.file);
        };
        // A copy of a known file keeps that file's header, even where its code has been replaced.
        let original = process.copies.original_at(address).filter(|it| it.base == placed.base);
        let build_id = |image| &self.code.images.image(image).identity.build_id;
        if original.is_some_and(|it| *build_id(it.image) == binary.identity().build_id) {
            return;
        }
        // Only searches that fail count against the limit.
        process.regions_examined -= 1;
        let name = binary.soname().unwrap_or_else(|| process.name.to_name().as_bytes().into());
        let path = [FOLDER.as_bytes(), Name::from(name).base_name()].concat();
        let image = self.code.images.add_from_memory(path.into(), *binary, tid, host);
        let code = FileCode::placed(image, placed);
        // The memory can be written again, so it is treated like any copy of a file's code.
        let originals = Vec::from_iter(code.within(&mapping.addresses));
        self.suspect_copies(pid, tid, CopyMapping::filled(region.file), originals);
    }

    /// Looks whether a region starts with a page of the program, in a process that moves its text.
    /// V8 maps its builtins a second time near its heap, and copies them if they have no file.
    fn look_for_second_copy(
        &mut self,
        pid: Pid,
        tid: Tid,
        addresses: &Range<Address>,
        file: FileKey,
    ) {
        let process = self.meet(pid);
        let Application::Known(image) = process.application else { return };
        if !process.copies.has_found_any {
            return;
        }
        let mut page = [0; SMALLEST_PAGE as usize];
        if process.copies.original_at(addresses.start).is_none()
            && read_mapping(&mut *self.host, tid, file, addresses.start, &mut page)
            && let Some(program) = self.code.images.file(image)
            && let Some(placed) = program.binary.code_placed_like(&page, addresses.start)
        {
            let code = FileCode::placed(image, placed);
            let originals = Vec::from_iter(code.within(addresses));
            self.suspect_copies(pid, tid, CopyMapping::filled(file), originals);
        }
    }

    /// Looks for text that was moved before we attached. It leaves a hole among the mappings of its
    /// file, and the mappings on either side tell what belongs there.
    pub(super) fn look_for_moved_text(&mut self, pid: Pid, tid: Tid, snapshot: &ProcessSnapshot) {
        let Some(process) = self.by_pid.get(&pid) else { return };
        let lacks_names = |mapping: &&SnapshotMapping| {
            process.space.find(mapping.addresses.start).is_some_and(|found| match found.backing {
                Backing::Anonymous(_) => true,
                Backing::File { image, .. } => {
                    self.code.images.file(image).is_some_and(|it| !it.binary.has_code_sections())
                }
            })
        };
        let holes = Vec::from_iter(snapshot.mappings.iter().filter(lacks_names));
        if holes.is_empty() {
            return;
        }
        let mut files = self.host.mappings(tid);
        files.retain(|mapping| !is_anonymous(mapping.file) && !mapping.access.is_shared);
        // Most holes are a JIT's regions, and many of those lie between the same two files.
        let mut placements = rustc_hash::FxHashMap::default();
        for hole in holes {
            let (below, above) = files
                .split_at(files.partition_point(|it| it.addresses.start < hole.addresses.start));
            let is_other = |mapping: &&SnapshotMapping| mapping.file != hole.file;
            let neighbours = [below.iter().rfind(is_other), above.iter().find(is_other)];
            for neighbour in neighbours.into_iter().flatten() {
                let code = (placements.entry(neighbour.addresses.start))
                    .or_insert_with(|| self.code_around(pid, tid, neighbour));
                let Some(original) = likeliest_original(code, &hole.addresses) else { continue };
                // With all its text moved, the program has no mapping left that would name it.
                if neighbour.path == snapshot.program {
                    self.meet(pid).application = Application::Known(original.image);
                }
                self.suspect_copies(pid, tid, CopyMapping::filled(hole.file), vec![original]);
                break;
            }
        }
    }

    /// The addresses that the code segments of a file may have, judging by one of its mappings.
    fn code_around(&mut self, pid: Pid, tid: Tid, mapping: &SnapshotMapping) -> Vec<FileCode> {
        let file = MappedFile {
            path: &super::sideband::without_deletion_mark(mapping.path.as_bytes()),
            key: mapping.file,
            pid,
            tid,
            parent: None,
            addresses: mapping.addresses.clone(),
            offset: mapping.offset,
            time: None,
        };
        let images = &mut self.code.images;
        let Some(image) = images.open_whole(&file, &mut *self.host) else { return Vec::new() };
        let placements = (images.file(image).into_iter())
            .flat_map(|file| file.binary.code_placed_by(mapping.addresses.start, mapping.offset));
        (placements.flatten()).map(|placed| FileCode::placed(image, placed)).collect()
    }
}

/// The candidate that fills most of a hole, cut to the hole's bounds.
fn likeliest_original(candidates: &[FileCode], hole: &Range<Address>) -> Option<FileCode> {
    let length = |code: &FileCode| code.addresses.end.distance_from(code.addresses.start);
    candidates.iter().rev().filter_map(|code| code.within(hole)).max_by_key(length)
}
