//! Finds the binary that a foreign profile mentions. A file that is known to differ is never used.
//!
//! The candidates are the path itself (under `--root`), perf's build id cache, and the files of the
//! same name under `--image-path`. If the profile has a build id, that decides. If it has none, a
//! file is accepted when the user has pointed to it, or when neither its inode nor its time of
//! modification speaks against it.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use operf_binaries::Binaries;
use operf_profile::{FileIdentity, Image, ImageKind, Name, Naming};
use operf_symbols::{Binary, DebugSearch, SymbolTable, open_regular, under};

use super::Options;

/// What a profile tells of a file besides its path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Evidence {
    /// The GNU build id; empty if it is not known.
    pub build_id: Vec<u8>,
    pub inode: Option<u64>,
}

/// A file that may be the one that ran.
struct Candidate {
    path: PathBuf,
    /// Whether the user has pointed to it, with `--root` or `--image-path`.
    is_vouched_for: bool,
}

#[derive(Clone)]
pub struct Finder {
    binaries: Rc<Binaries>,
    /// A time by which the recording had ended, in seconds since the epoch.
    ended: i64,
}

/// perf keeps only this much of a longer build id, and once padded shorter ones to it with zeros.
const PERF_BUILD_ID_SIZE: usize = 20;

/// Whether the build id in a profile is that of a file, given that perf may have cut or padded it.
pub fn same_build_id(recorded: &[u8], found: &[u8]) -> bool {
    let mut as_perf_keeps_it = found.to_vec();
    as_perf_keeps_it.resize(PERF_BUILD_ID_SIZE, 0);
    recorded == found || recorded == as_perf_keeps_it
}

/// The folder in which `perf record` and `perf archive` keep their copy of a build.
pub fn perf_cache(build_id: &[u8]) -> Option<PathBuf> {
    let hex = hex::encode(build_id);
    let (first, rest) = hex.split_at_checked(2)?;
    let cache = std::env::var_os("PERF_BUILDID_DIR").map(PathBuf::from);
    let cache = cache.or_else(|| Some(std::env::home_dir()?.join(".debug")))?;
    Some(cache.join(".build-id").join(first).join(rest))
}

impl Finder {
    pub fn new(options: &Options, ended: i64) -> Self {
        Self { binaries: Rc::clone(&options.binaries), ended }
    }

    /// Where a path of the recorded machine leads here.
    pub fn rooted(&self, path: &Path) -> PathBuf {
        under(self.binaries.root().unwrap_or(Path::new("/")), path)
    }

    pub fn debug_search(&self) -> DebugSearch {
        self.binaries.debug_search()
    }

    /// Opens the first candidate that fits. The error says why the first of all did not.
    pub fn open(&self, path: &Name, evidence: &Evidence) -> Result<File, String> {
        let mut first_reason = None;
        for candidate in self.candidates(path, evidence) {
            match self.open_candidate(&candidate, evidence) {
                Ok(file) => return Ok(file),
                Err(reason) => first_reason.get_or_insert(reason),
            };
        }
        Err(first_reason.unwrap_or_default()
            + "; give the one that ran with --image-path or --root")
    }

    fn candidates(&self, path: &Name, evidence: &Evidence) -> Vec<Candidate> {
        let has_root = self.binaries.root().is_some();
        let mut candidates =
            vec![Candidate { path: self.rooted(path.as_path()), is_vouched_for: has_root }];
        if let Some(folder) = perf_cache(&evidence.build_id) {
            candidates.push(Candidate { path: folder.join("elf"), is_vouched_for: false });
        }
        let namesakes =
            self.binaries.namesakes(&Image::without_file(path.clone(), ImageKind::File));
        // A name alone cannot choose between several files.
        let is_vouched_for = namesakes.len() == 1;
        candidates
            .extend(namesakes.iter().map(|path| Candidate { path: path.clone(), is_vouched_for }));
        candidates
    }

    fn open_candidate(&self, candidate: &Candidate, evidence: &Evidence) -> Result<File, String> {
        let file = open_regular(&candidate.path).map_err(|cause| cause.to_string())?;
        if !evidence.build_id.is_empty() {
            let binary = file
                .try_clone()
                .ok()
                .and_then(|file| Binary::from_file(file, &candidate.path).ok());
            let is_same =
                |binary: Binary| same_build_id(&evidence.build_id, &binary.identity().build_id);
            return match binary.is_some_and(is_same) {
                true => Ok(file),
                false => Err("the file there has another build id".into()),
            };
        }
        let found = file.metadata().map_err(|cause| cause.to_string())?;
        // An overlay file system keeps its own mark in the upper bits of an inode number.
        let is_other = |inode: u64| inode as u32 != found.ino() as u32;
        if candidate.is_vouched_for {
            Ok(file)
        } else if evidence.inode.is_some_and(is_other) {
            Err("the profile has no build id for it, and the file there has another inode".into())
        } else if found.mtime() > self.ended {
            Err("the profile has no build id for it, and the file there is newer".into())
        } else {
            Ok(file)
        }
    }

    /// The image of a file whose names the profile lacks, and its symbols if it is found.
    pub fn image(&self, path: &Name, evidence: &Evidence) -> (Image, Option<SymbolTable>) {
        let image = Image { kind: ImageKind::File, ..labelled_image(path, evidence) };
        let binary = self.open(path, evidence).and_then(|file| {
            Binary::from_file(file, path.as_path()).map_err(|cause| cause.to_string())
        });
        match binary {
            Ok(binary) => {
                let symbols = SymbolTable::load(Arc::new(binary), &self.debug_search());
                let binary = symbols.binary();
                for note in binary.omissions() {
                    self.binaries.note(note);
                }
                (Image { identity: binary.identity().clone(), ..image }, Some(symbols))
            }
            Err(reason) => (Image { naming: Naming::Unavailable(reason), ..image }, None),
        }
    }
}

/// The image of a file whose function names the profile gives. The profile does not say where they
/// lie in the file, so the file can add nothing, and is never opened.
pub fn labelled_image(path: &Name, evidence: &Evidence) -> Image {
    let identity = FileIdentity { build_id: evidence.build_id.clone(), ..FileIdentity::default() };
    Image { identity, ..Image::without_file(path.clone(), ImageKind::Label) }
}
