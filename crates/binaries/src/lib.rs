//! The files behind a profile's images. Each is opened when first needed, and only if it is the
//! one that ran.
//!
//! [`Binaries`] holds the open files. `find` looks for them on this machine, and `fetch` asks a
//! debuginfod server. `naming`, `inline` and `function_lines` add what the files say to a profile.

mod expansion;
mod fetch;
mod find;
mod function_lines;
mod inline;
mod naming;
mod server;
mod sources;
mod unlinked;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use operf_profile::{BinaryNote, FileOffset, Function, Image, ImageKind, Name, Naming};
use operf_symbols::{Binary, DebugSearch, SourceMap, under};
use rustc_hash::FxHashMap;

use expansion::Expansion;
use find::{Finder, Opened};
pub use find::{ImageSearch, real_path};
pub use naming::RetryUnnamed;
use server::Fetcher;
pub use server::{DebugServer, FetchError, ServedFile};
pub use sources::{SourceLine, source_candidates};

/// The file of an image.
pub struct ImageFile {
    /// The real path of the file.
    pub path: PathBuf,
    /// The file's headers and bytes.
    pub binary: Arc<Binary>,
    /// Whether the file is in the cache of a server's files, where its name says nothing.
    is_fetched: bool,
    sources: OnceCell<SourceMap>,
}

impl ImageFile {
    fn local(path: PathBuf, binary: Binary) -> Rc<Self> {
        Rc::new(Self {
            path,
            binary: Arc::new(binary),
            is_fetched: false,
            sources: OnceCell::new(),
        })
    }

    fn fetched(binary: Binary) -> Rc<Self> {
        let path = binary.path().into();
        Rc::new(Self { path, binary: Arc::new(binary), is_fetched: true, sources: OnceCell::new() })
    }

    /// The archive that the file is embedded in, if there is one.
    pub fn archive(&self) -> Option<&Path> {
        (self.binary.place_in_archive().start.0 > 0).then(|| self.binary.path())
    }

    /// The address that a disassembler shows for an offset that no function covers.
    pub fn address_of(&self, image: &Image, offset: FileOffset) -> Option<u64> {
        match image.kind {
            ImageKind::Kernel => self.binary.section_header(".text")?.address.checked_add(offset.0),
            _ => self.binary.address_of(offset),
        }
    }
}

/// Finds and keeps the files of images, and notes what is wrong with them.
#[derive(Default)]
pub struct Binaries {
    finder: Finder,
    fetcher: Option<Fetcher>,
    /// The result for each image that has been asked for.
    files: RefCell<FxHashMap<Image, Result<Rc<ImageFile>, BinaryNote>>>,
    /// The shared paths of each source file; see [`Self::share`].
    source_files: RefCell<FxHashMap<Name, SourceLine>>,
    /// Set by [`Self::expand_inlined`].
    expansion: OnceCell<Expansion>,
    notes: RefCell<BTreeSet<BinaryNote>>,
}

impl Binaries {
    /// Whether the image is of a kind that comes from a file.
    pub fn has_file(image: &Image) -> bool {
        match image.kind {
            ImageKind::File => true,
            ImageKind::Kernel => !find::is_bare_kernel(image),
            ImageKind::Module => image.naming == Naming::FromFile,
            _ => false,
        }
    }

    /// Prepares to look for files as `search` says. No file is opened yet.
    pub fn new(search: ImageSearch) -> Self {
        let missing = search.trees().filter(|tree| !tree.exists());
        let note =
            |tree: PathBuf| BinaryNote::ImagePathMissing { path: tree.display().to_string() };
        let notes = RefCell::new(missing.map(note).collect());
        Self { finder: Finder::new(search), notes, ..Self::default() }
    }

    /// What could not be found or used so far.
    pub fn notes(&self) -> BTreeSet<BinaryNote> {
        let files = self.files.borrow();
        let omissions = files.values().flatten().flat_map(|file| file.binary.omissions());
        omissions.chain(self.notes.borrow().clone()).collect()
    }

    /// Adds to the [`Self::notes`].
    pub fn note(&self, note: BinaryNote) {
        self.notes.borrow_mut().insert(note);
    }

    /// The folder that stands for `/`, if another was given.
    pub fn root(&self) -> Option<&Path> {
        self.finder.search.root.as_deref()
    }

    /// Where debug files are looked for. Each is checked against its binary, so this machine's own
    /// are safe to try after those under the root.
    pub fn debug_search(&self) -> DebugSearch {
        DebugSearch::new(self.root().into_iter().chain([Path::new("/")]).map(PathBuf::from))
    }

    /// The folders that were given to search.
    pub fn image_path(&self) -> &[PathBuf] {
        &self.finder.search.image_path
    }

    /// The files in the image path that have an image's file name.
    pub fn namesakes(&self, image: &Image) -> &[PathBuf] {
        self.finder.namesakes(image)
    }

    /// The file of an image. One that is missing or has changed gets a note.
    pub fn file(&self, image: &Image) -> Option<Rc<ImageFile>> {
        match self.try_file(image)? {
            Ok(file) => Some(file),
            Err(problem) => {
                self.note(problem);
                None
            }
        }
    }

    /// Why the file of an image was not used, if it has been asked for. This opens nothing.
    pub fn known_problem(&self, image: &Image) -> Option<BinaryNote> {
        self.files.borrow().get(image)?.as_ref().err().cloned()
    }

    /// Like [`Self::file`], but returns the problem instead of noting it. `None` if the image is of
    /// a kind that has no file.
    fn try_file(&self, image: &Image) -> Option<Result<Rc<ImageFile>, BinaryNote>> {
        if !Self::has_file(image) {
            return None;
        }
        if let Some(known) = self.files.borrow().get(image) {
            return Some(known.clone());
        }
        let found = match self.finder.open(image) {
            Ok(Opened { path, binary, doubt }) => {
                if let Some(doubt) = doubt {
                    self.note(doubt);
                }
                Ok(ImageFile::local(path, binary))
            }
            Err(problem) => {
                let fetched = self.fetch_elf(image, &image.identity.build_id, ServedFile::Binary);
                fetched.map(ImageFile::fetched).ok_or(problem)
            }
        };
        self.files.borrow_mut().insert(image.clone(), found.clone());
        Some(found)
    }

    /// The path that reports show, if it is not simply the recorded one. This opens nothing.
    pub fn shown_path(&self, image: &Image) -> Option<PathBuf> {
        match self.files.borrow().get(image) {
            Some(known) => known.iter().find(|file| !file.is_fetched).map(|file| file.path.clone()),
            None => {
                let root = self.root().filter(|_| Self::has_file(image))?;
                Some(under(root, image.path.as_path())).filter(|path| path.is_file())
            }
        }
    }

    /// Runs `ask` on the DWARF of an image, if there is a file for it.
    fn ask_sources<T>(&self, image: &Image, ask: impl FnOnce(&SourceMap) -> T) -> Option<T> {
        // A module is not linked, so its addresses are ambiguous.
        if image.kind == ImageKind::Module {
            return None;
        }
        let file = self.file(image)?;
        let load = || {
            let search = self.search_with_all_dwarf(image, &file.binary);
            SourceMap::load(Arc::clone(&file.binary), &search)
        };
        Some(ask(file.sources.get_or_init(load)))
    }

    /// The files besides the image's own that hold its symbols and DWARF.
    pub fn debug_files(&self, image: &Image) -> Vec<PathBuf> {
        self.ask_sources(image, SourceMap::separate_files).unwrap_or_default()
    }

    /// The source line of a link-time address.
    pub fn source_line(&self, image: &Image, address: u64) -> Option<SourceLine> {
        self.ask_sources(image, |sources| sources.line(address))?.map(|found| self.share(found))
    }

    /// Converts a line so that all lines of one file share one copy of its path.
    pub fn share(&self, found: operf_symbols::SourceLine) -> SourceLine {
        let mut files = self.source_files.borrow_mut();
        let first = files.entry(found.file).or_insert_with_key(|file| SourceLine {
            file: file.as_path().into(),
            shown_file: file.to_string().into(),
            line: 0,
        });
        SourceLine { line: found.line, ..first.clone() }
    }

    /// The machine code of a function of `image`.
    pub fn code(&self, image: &Image, function: &Function) -> Option<Vec<u8>> {
        let binary = &self.file(image)?.binary;
        binary.read_at(binary.offset_of(function.address)?, function.size)
    }
}
