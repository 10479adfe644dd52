//! Finds and reads the files over which a binary's DWARF may be spread.
//!
//! The *main* file is the binary or its debug file. `dwz` can move what several binaries share to a
//! *supplementary* file. `-gsplit-dwarf` leaves most of each compilation unit in a `.dwo` file, and
//! those can be packed into one `.dwp`.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use addr2line::SplitDwarfLoad;
use gimli::{Dwarf, DwarfPackage, Reader as _, SectionId};

use super::discarded;
use super::reader::Reader;
use crate::file::until_nul;
use crate::{Binary, DebugSearch};

pub(super) struct DwarfFiles {
    binary: Arc<Binary>,
    /// The binary itself, or its debug file.
    main: Arc<Binary>,
    search: DebugSearch,
    /// The `.dwp` file, which is looked for when a split unit is first needed.
    package: OnceCell<Option<DwarfPackage<Reader>>>,
    /// The files other than the binary that have been read.
    pub used: RefCell<BTreeSet<PathBuf>>,
}

impl DwarfFiles {
    pub fn find(binary: Arc<Binary>, search: &DebugSearch) -> Option<Self> {
        let main =
            if binary.has_dwarf() { binary.clone() } else { Arc::new(search.find_dwarf(&binary)?) };
        let mut used = BTreeSet::new();
        if !Arc::ptr_eq(&binary, &main) {
            used.insert(main.path().to_owned());
        }
        let used = RefCell::new(used);
        Some(Self { binary, main, search: search.clone(), package: OnceCell::new(), used })
    }

    fn note_use(&self, file: &Binary) {
        self.used.borrow_mut().insert(file.path().to_owned());
    }

    /// The main file's sections, with those that `dwz` moved to a shared file.
    pub fn read(&self) -> Option<Dwarf<Reader>> {
        let mut dwarf = read_dwarf(&self.main, |id| Some(id.name()))?;
        if let Some(shared) = self.supplement().and_then(|f| read_dwarf(&f, |id| Some(id.name()))) {
            dwarf.set_sup(shared);
        }
        dwarf.populate_abbreviations_cache(gimli::AbbreviationsCacheStrategy::Duplicates);
        Some(dwarf)
    }

    fn supplement(&self) -> Option<Binary> {
        let (name, id) = supplement_link(&self.main)?;
        let is_wanted = |found: &Binary| {
            found.identity().build_id == id
                || supplement_link(found).is_some_and(|(_, own_id)| own_id == id)
        };
        // A relative name counts from the real file, and `.build-id` holds only links to that.
        let real = self.main.path().canonicalize().unwrap_or_else(|_| self.main.path().into());
        let path = real.parent()?.join(as_path(&name));
        let found = match self.search.by_build_id(&id).next() {
            Some(file) => file.reporting_to(&self.binary),
            None => self.open(&path).find(is_wanted)?,
        };
        self.note_use(&found);
        Some(found)
    }

    /// The unit that `-gsplit-dwarf` left in a `.dwp` or `.dwo` file.
    pub fn split_unit(&self, load: &SplitDwarfLoad<Reader>) -> Option<Dwarf<Reader>> {
        let package = self.package.get_or_init(|| self.read_package()).as_ref();
        if let Some(unit) = package.and_then(|p| p.find_cu(load.dwo_id, &load.parent).ok()?) {
            return Some(unit);
        }
        let name = as_path(load.path.as_ref()?.bytes());
        let compiled_in = as_path(load.comp_dir.as_ref().map_or(b"", |folder| folder.bytes()));
        let beside = self.binary.path().parent()?;
        let paths = [compiled_in.join(name), beside.join(name), beside.join(name.file_name()?)];
        paths.iter().flat_map(|path| self.open(path)).find_map(|file| {
            let mut dwarf = read_dwarf(&file, SectionId::dwo_name)?;
            dwarf.make_dwo(&load.parent);
            let unit = dwarf.unit(dwarf.units().next().ok()??).ok()?;
            if unit.dwo_id != Some(load.dwo_id) {
                return None;
            }
            self.note_use(&file);
            Some(dwarf)
        })
    }

    fn read_package(&self) -> Option<DwarfPackage<Reader>> {
        let paths = [&self.binary, &self.main].map(|file| file.path().with_added_extension("dwp"));
        let file = paths.iter().find_map(|path| self.open(path).next())?;
        let load = |id: SectionId| Ok::<_, gimli::Error>(read_section(&file, id, id.dwo_name()));
        let package = DwarfPackage::load(load, Reader::new(Arc::default(), file.endian())).ok()?;
        if !file.is_unchanged() {
            return None;
        }
        self.note_use(&file);
        Some(package)
    }

    /// The files at `path` under the roots, and then as it stands.
    fn open(&self, path: &Path) -> impl Iterator<Item = Binary> {
        let plain = std::iter::once_with(move || Binary::open(path).ok()).flatten();
        self.search.open_everywhere(path).chain(plain).map(|file| file.reporting_to(&self.binary))
    }
}

/// The build id of the file to which `dwz` moved a part of this file's DWARF.
pub fn supplement_id(file: &Binary) -> Option<Vec<u8>> {
    // The id in DWARF 5's form of the link is a checksum, by which no server knows the file.
    file.section_header(".gnu_debugaltlink")?;
    supplement_link(file).map(|(_, id)| id)
}

/// The name and id of the supplementary file, in GNU's form or in DWARF 5's.
fn supplement_link(file: &Binary) -> Option<(Vec<u8>, Vec<u8>)> {
    if let Some(link) = file.section(".gnu_debugaltlink") {
        let name = until_nul(&link)?;
        return Some((name.to_vec(), link[name.len() + 1..].to_vec()));
    }
    let link = file.section(".debug_sup")?;
    // A version and a flag come first.
    let mut reader = gimli::EndianSlice::new(link.get(3..)?, file.endian());
    let name = reader.read_null_terminated_slice().ok()?;
    let len = reader.read_uleb128().ok()?.try_into().ok()?;
    Some((name.to_vec(), reader.get(..len)?.to_vec()))
}

fn read_dwarf(
    file: &Binary,
    name: impl Fn(SectionId) -> Option<&'static str>,
) -> Option<Dwarf<Reader>> {
    let dwarf = Dwarf::load(|id| Ok::<_, ()>(read_section(file, id, name(id)))).ok()?;
    file.is_unchanged().then_some(dwarf)
}

fn read_section(file: &Binary, id: SectionId, name: Option<&str>) -> Reader {
    use SectionId::*;
    // These sections are large, and say nothing of lines or functions. Their `.dwo` forms are read
    // all the same, as a package's index refers to them.
    let is_unused = matches!(
        id,
        DebugLoc | DebugLocLists | DebugMacinfo | DebugMacro | DebugTypes | DebugNames
    ) && name == Some(id.name());
    let mut bytes = match name {
        Some(name) if !is_unused => file.section(name).unwrap_or_default(),
        _ => Vec::new(),
    };
    if id == DebugLine {
        discarded::mark_sequences(file, &mut bytes);
    }
    Reader::new(bytes.into(), file.endian())
}

fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}
