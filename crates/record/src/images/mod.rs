//! The images that processes have mapped, with their files held open.
//!
//! An *image* is whatever code belongs to in a report: a program, a library, the vDSO, a region of
//! JIT code, or a mere label. A file is opened as soon as it is mapped, since soon afterwards its
//! path may lead to another file or nowhere. Its symbols and unwind tables are loaded on first use.

mod in_memory;
mod mapped_files;

use std::collections::BTreeSet;
use std::fs::File;
use std::sync::{Arc, OnceLock};

use operf_profile::{Address, Image, ImageKind, Name};
use operf_symbols::unwind::UnwindTable;
use operf_symbols::{Binary, DebugSearch, GoTable, MemberSearch, SymbolTable, Variables};
use operf_wire::FileKey;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{ImageKey, Slab};
use crate::{Host, MappedFile};
pub use in_memory::{InMemory, find_in_memory, is_anonymous, read_mapping};

/// How many tidyings a file stays open with nobody mapping it, in case its program is run again.
const IDLE_TIDYINGS: u32 = 10;
/// Beyond this many, idle files are closed at once.
const IDLE_LIMIT: usize = 128;

/// An open program or library. The namer holds it too, until it has named what was hit.
pub struct ImageFile {
    pub binary: Arc<Binary>,
    search: DebugSearch,
    /// Keeps open the folder that `search` reaches through its descriptor.
    _root: Option<Arc<File>>,
    symbols: OnceLock<SymbolTable>,
    variables: OnceLock<Variables>,
}

impl ImageFile {
    fn new(binary: Binary, search: DebugSearch, root: Option<Arc<File>>) -> Self {
        Self {
            binary: Arc::new(binary),
            search,
            _root: root,
            symbols: OnceLock::new(),
            variables: OnceLock::new(),
        }
    }

    pub fn symbols(&self) -> &SymbolTable {
        self.symbols.get_or_init(|| SymbolTable::load(Arc::clone(&self.binary), &self.search))
    }

    pub fn variables(&self) -> &Variables {
        self.variables.get_or_init(|| Variables::load(&self.binary, &self.search))
    }

    /// The symbols, if somebody has needed them already.
    pub fn loaded_symbols(&self) -> Option<&SymbolTable> {
        self.symbols.get()
    }
}

/// A file's two sources of unwind rules: DWARF call frame information, and Go's own table.
type UnwindTables = (UnwindTable, Option<GoTable>);

/// An image, and its file while that is open.
struct ImageEntry {
    image: Arc<Image>,
    file: Option<Arc<ImageFile>>,
    unwind_tables: Option<UnwindTables>,
    idle_tidyings: u32,
}

impl ImageEntry {
    fn new(image: Arc<Image>, file: Option<ImageFile>) -> Self {
        Self { image, file: file.map(Arc::new), unwind_tables: None, idle_tidyings: 0 }
    }

    fn set_file(&mut self, file: Option<ImageFile>) {
        *self = Self::new(Arc::clone(&self.image), file);
    }
}

/// All images, each interned under an [`ImageKey`].
#[derive(Default)]
pub struct Images {
    keys: FxHashMap<Arc<Image>, ImageKey>,
    entries: Slab<ImageKey, ImageEntry>,
    /// The open images by the file and path that a mapping names. While a file is open its inode
    /// number cannot be reused, so the key stays unambiguous.
    by_key: FxHashMap<(FileKey, Name), Vec<ImageKey>>,
    /// The searches for ELF files within archives, by the archive and its size. A file can be
    /// written anew, so they last only until the next tidying.
    member_searches: FxHashMap<(FileKey, u64), MemberSearch>,
    open: BTreeSet<ImageKey>,
    /// The vDSO of 64-bit processes, and that of 32-bit ones.
    vdsos: [Option<ImageKey>; 2],
    /// Whether a file has been opened since this was last cleared.
    pub has_new_files: bool,
}

impl Images {
    pub fn image(&self, id: ImageKey) -> &Arc<Image> {
        &self.entries[id].image
    }

    pub fn file(&self, id: ImageKey) -> Option<&Arc<ImageFile>> {
        self.entries[id].file.as_ref()
    }

    /// An image's file with its unwind rules and those of Go, which are loaded on first use.
    pub fn unwind_tables(&mut self, id: ImageKey) -> Option<(&ImageFile, &mut UnwindTables)> {
        let ImageEntry { file, unwind_tables, .. } = &mut self.entries[id];
        let file = file.as_deref()?;
        let load = || {
            let dwarf = UnwindTable::load(Arc::clone(&file.binary), file.search.clone());
            (dwarf, GoTable::load(&file.binary))
        };
        Some((file, unwind_tables.get_or_insert_with(load)))
    }

    pub fn intern(&mut self, image: Image) -> ImageKey {
        if let Some(&key) = self.keys.get(&image) {
            return key;
        }
        let image = Arc::new(image);
        let key = self.entries.insert(ImageEntry::new(Arc::clone(&image), None));
        self.keys.insert(image, key);
        key
    }

    /// An image that is only a name.
    pub fn label(&mut self, name: impl Into<Name>) -> ImageKey {
        self.intern(Image::without_file(name, ImageKind::Label))
    }

    /// The image of an open file, which stays open while it is mapped.
    fn add_file(&mut self, path: Name, file: ImageFile) -> ImageKey {
        let identity = file.binary.identity().clone();
        let id = self.intern(Image { identity, ..Image::without_file(path, ImageKind::File) });
        self.entries[id].set_file(Some(file));
        self.has_new_files = true;
        self.forget_origins(|known| known == id);
        self.open.insert(id);
        id
    }

    /// The open images that lie in the file of a mapping.
    fn opened_from(&self, mapped: &MappedFile<'_>) -> &[ImageKey] {
        self.by_key.get(&(mapped.key, mapped.path.clone())).map_or(&[], Vec::as_slice)
    }

    fn note_opened_from(&mut self, mapped: &MappedFile<'_>, id: ImageKey) {
        self.by_key.entry((mapped.key, mapped.path.clone())).or_default().push(id);
    }

    /// Removes images from `by_key`.
    fn forget_origins(&mut self, is_gone: impl Fn(ImageKey) -> bool) {
        self.by_key.retain(|_, ids| {
            ids.retain(|&id| !is_gone(id));
            !ids.is_empty()
        });
    }

    fn member_search(&mut self, key: FileKey, file: &File) -> &mut MemberSearch {
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        self.member_searches.entry((key, size)).or_default()
    }

    /// The image of the vDSO, which is read from the first process of each word size that maps it.
    pub fn vdso(&mut self, mapped: &MappedFile<'_>, host: &mut dyn Host) -> ImageKey {
        let is_32_bit = mapped.addresses.end <= Address(1 << 32);
        let slot = usize::from(is_32_bit);
        if let Some(id) = self.vdsos[slot] {
            return id;
        }
        let image = Image::without_file(mapped.path.clone(), ImageKind::Vdso);
        let bytes = host.vdso(mapped.tid, mapped.addresses.clone());
        let Some(binary) = bytes.and_then(|bytes| Binary::from_bytes(bytes).ok()) else {
            return self.intern(image);
        };
        let id = self.intern(Image { identity: binary.identity().clone(), ..image });
        self.entries[id].set_file(Some(ImageFile::new(binary, DebugSearch::default(), None)));
        self.vdsos[slot] = Some(id);
        id
    }

    /// Closes files that no process has mapped for a while.
    pub fn close_idle(&mut self, mapped: &FxHashSet<ImageKey>) {
        let is_crowded = self.open.iter().filter(|id| !mapped.contains(id)).count() > IDLE_LIMIT;
        let idle_limit = if is_crowded { 0 } else { IDLE_TIDYINGS };
        self.open.retain(|&id| {
            let image = &mut self.entries[id];
            image.idle_tidyings = if mapped.contains(&id) { 0 } else { image.idle_tidyings + 1 };
            let stays = image.idle_tidyings <= idle_limit;
            if !stays {
                image.set_file(None);
            }
            stays
        });
        let open = self.open.clone();
        self.forget_origins(|id| !open.contains(&id));
        self.member_searches.clear();
    }

    /// Forgets the images that are neither `needed` nor open.
    pub fn sweep(&mut self, needed: impl Iterator<Item = ImageKey>) {
        let mut is_live = self.entries.marks();
        let open = self.open.iter().chain(self.vdsos.iter().flatten()).copied();
        for key in needed.chain(open) {
            is_live[key] = true;
        }
        self.keys.retain(|_, key| is_live[*key]);
        self.entries.sweep(&is_live);
    }
}
