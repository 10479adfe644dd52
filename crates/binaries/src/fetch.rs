//! Fetches the files that this machine lacks from a server that has them by build id.
//!
//! A file is asked for only when a report needs it, and at most once.

use std::cell::RefCell;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use operf_profile::{BinaryNote, Image};
use operf_symbols::{Binary, DebugSearch, supplement_id};

use crate::Binaries;
use crate::server::{DebugServer, FetchError, Fetcher, Request, ServedFile};

impl Binaries {
    /// Fetches from `server` the debug files, binaries and sources that cannot be found here.
    pub fn with_server(self, server: Option<impl DebugServer + 'static>) -> Self {
        let fetcher =
            server.map(|it| Fetcher { server: Box::new(it), answers: RefCell::default() });
        Self { fetcher, ..self }
    }

    /// Whether there is a server to fetch from.
    pub fn has_server(&self) -> bool {
        self.fetcher.is_some()
    }

    fn fetch(&self, image: &Image, build_id: &[u8], file: ServedFile) -> Option<PathBuf> {
        let Fetcher { server, answers } = self.fetcher.as_ref()?;
        let path = image.path.to_string();
        if build_id.is_empty() {
            if file == ServedFile::Debug {
                self.note(BinaryNote::NoBuildIdToFetch { path });
            }
            return None;
        }
        let ask = |(_, file): &Request| {
            let answer = server.fetch(build_id, file, image);
            match &answer {
                Err(FetchError::Failed(cause)) => {
                    self.note(BinaryNote::DebugServerFailed { cause: cause.clone() });
                }
                // A missing binary or source is reported by the code that needs it.
                Err(FetchError::NotFound) if *file == ServedFile::Debug => {
                    self.note(BinaryNote::DebugFileNotOnServer { path });
                }
                _ => {}
            }
            answer.ok()
        };
        answers.borrow_mut().entry((build_id.into(), file)).or_insert_with_key(ask).clone()
    }

    /// Fetches an ELF file, and checks that it is of the build that was asked for.
    pub(crate) fn fetch_elf(
        &self,
        image: &Image,
        build_id: &[u8],
        file: ServedFile,
    ) -> Option<Binary> {
        let path = self.fetch(image, build_id, file)?;
        let cause = match Binary::open(&path) {
            Ok(binary) if binary.identity().build_id == build_id => return Some(binary),
            Ok(_) => "the server sent a file of another build".into(),
            Err(cause) => cause.to_string(),
        };
        self.note(BinaryNote::BinaryUnreadable { path: path.display().to_string(), cause });
        None
    }

    /// A search that finds the debug file of `binary`, which is fetched if there is no DWARF here.
    pub(crate) fn search_with_fetched(&self, image: &Image, binary: &Binary) -> DebugSearch {
        let search = self.debug_search();
        if self.fetcher.is_none() || binary.has_dwarf() || search.find_dwarf(binary).is_some() {
            return search;
        }
        let fetched = self.fetch_elf(image, &binary.identity().build_id, ServedFile::Debug);
        with_cache_of(search, fetched)
    }

    /// Like [`Self::search_with_fetched`], but also finds the supplementary file to which `dwz`
    /// moved a part of the DWARF.
    pub(crate) fn search_with_all_dwarf(&self, image: &Image, binary: &Binary) -> DebugSearch {
        let search = self.search_with_fetched(image, binary);
        if self.fetcher.is_none() {
            return search;
        }
        // Only a debug file from a server's cache is sure to lack the supplement beside it.
        let debug = search.find_dwarf(binary).filter(|file| file.path().ends_with("debuginfo"));
        let supplement = debug.and_then(|file| supplement_id(&file));
        let missing = supplement.filter(|id| search.find_by_build_id(id).is_none());
        let fetched = missing.and_then(|id| self.fetch_elf(image, &id, ServedFile::Debug));
        with_cache_of(search, fetched)
    }

    /// The server's copy of a source file of `image`, if the one at `local` is missing or is newer
    /// than the binary. `recorded` is the path at the time of compiling.
    pub fn fetch_source(&self, image: &Image, recorded: &Path, local: &Path) -> Option<PathBuf> {
        if !self.has_server() {
            return None;
        }
        let is_current = local.metadata().is_ok_and(|found| {
            found.is_file() && image.identity.mtime.is_none_or(|built| found.mtime() <= built)
        });
        // The protocol has no way to ask for a relative path.
        if is_current || recorded.is_relative() {
            return None;
        }
        let file = self.file(image)?;
        self.fetch(image, &file.binary.identity().build_id, ServedFile::Source(recorded.into()))
    }
}

/// Adds to a search the cache that holds a fetched file, as `CACHE/BUILD_ID/debuginfo`. The client
/// chooses its cache by itself, so this is how we learn where it is.
fn with_cache_of(search: DebugSearch, fetched: Option<Binary>) -> DebugSearch {
    match fetched.as_ref().and_then(|file| file.path().ancestors().nth(2)) {
        Some(cache) => search.with_debuginfod_cache(cache.into()),
        None => search,
    }
}
