//! Finds the file of an image: at its recorded path, or by name in the image path.

use std::cell::OnceCell;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use operf_profile::{BinaryNote, FileIdentity, Image, ImageKind, Naming};
use operf_symbols::{Binary, BinaryError, Member, open_regular, under};
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use crate::unlinked::is_jit_object;

/// Where to look for images.
#[derive(Clone, Debug, Default)]
pub struct ImageSearch {
    /// The real path of the folder that stands for `/`.
    pub root: Option<PathBuf>,
    /// Trees under the root to search by file name, for what is not at its own path.
    pub image_path: Vec<PathBuf>,
}

impl ImageSearch {
    /// Where the trees of the image path really are.
    pub(crate) fn trees(&self) -> impl Iterator<Item = PathBuf> {
        self.image_path.iter().map(|tree| match &self.root {
            Some(root) => under(root, tree),
            None => tree.clone(),
        })
    }
}

/// Opens the files of images, within an [`ImageSearch`].
#[derive(Default)]
pub(crate) struct Finder {
    pub search: ImageSearch,
    /// The files in the image path by [`index_key`]. The trees are walked when first needed.
    by_name: OnceCell<FxHashMap<Vec<u8>, Vec<PathBuf>>>,
}

/// A file that was opened for an image.
pub(crate) struct Opened {
    /// The real path.
    pub path: PathBuf,
    pub binary: Binary,
    /// Why the file may not be the one that ran.
    pub doubt: Option<BinaryNote>,
}

/// Whether the image is the kernel, recorded without a file.
pub(crate) fn is_bare_kernel(image: &Image) -> bool {
    [Image::NO_VMLINUX, Image::KALLSYMS].iter().any(|name| name.as_bytes() == image.path.as_bytes())
}

/// The note for an image whose file could not be read when it was recorded.
pub(crate) fn unavailable(image: &Image, reason: &str) -> BinaryNote {
    BinaryNote::BinaryUnavailable { path: image.path.to_string(), cause: reason.into() }
}

/// The path of an existing file, without links. One through `/proc/PID/root` is kept as it is: that
/// link reads as `/`, but leads into the process's own mounts.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    if path.starts_with("/proc") {
        path.metadata().map(|_| path.into())
    } else {
        path.canonicalize()
    }
}

/// The key of a file's name in the index. Modules get the kernel's spelling, with underscores for
/// dashes, and always end in `.ko`.
fn index_key(name: &[u8], is_module: bool) -> Vec<u8> {
    let Some(stem) = name.strip_suffix(b".ko").or(is_module.then_some(name)) else {
        return name.into();
    };
    stem.iter().map(|&byte| if byte == b'-' { b'_' } else { byte }).chain(*b".ko").collect()
}

impl Finder {
    pub fn new(search: ImageSearch) -> Self {
        Self { search, by_name: OnceCell::new() }
    }

    fn root(&self) -> &Path {
        self.search.root.as_deref().unwrap_or("/".as_ref())
    }

    /// The files in the image path that have the image's file name.
    pub fn namesakes(&self, image: &Image) -> &[PathBuf] {
        let index = self.by_name.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            for tree in self.search.trees() {
                for entry in WalkDir::new(tree).sort_by_file_name().into_iter().flatten() {
                    let key = index_key(entry.file_name().as_bytes(), false);
                    index.entry(key).or_default().push(entry.into_path());
                }
            }
            index
        });
        let key = index_key(image.path.base_name(), image.kind == ImageKind::Module);
        index.get(&key).map_or(&[], Vec::as_slice)
    }

    /// Opens a binary and returns its real path. Its debug files will be looked for beside
    /// `seen_as`, which defaults to its path within the root.
    fn open_at(
        &self,
        path: &Path,
        seen_as: Option<&Path>,
    ) -> Result<(PathBuf, Binary), BinaryError> {
        if let Some(member) = Member::of_path(path).filter(|_| !path.exists()) {
            return open_member(member);
        }
        let real = real_path(path)?;
        let from_root = Path::new("/").join(real.strip_prefix(self.root()).unwrap_or(&real));
        Ok((real, Binary::from_file(open_regular(path)?, seen_as.unwrap_or(&from_root))?))
    }

    /// For a binary that was embedded in an archive, opens the same offset in each archive of that
    /// name in the image path.
    fn in_moved_archives(&self, recorded: &Path) -> impl Iterator<Item = (PathBuf, Binary)> {
        Member::of_path(recorded).into_iter().flat_map(|member| {
            let archives = self.namesakes(&Image::without_file(member.archive, ImageKind::File));
            archives.iter().flat_map(move |archive| open_member(Member { archive, ..member }))
        })
    }

    /// Opens the file of an image, or says why no file is used.
    pub fn open(&self, image: &Image) -> Result<Opened, BinaryNote> {
        let recorded = image.path.as_path();
        let has_identity = image.identity != FileIdentity::default();
        if let Naming::Unavailable(reason) = &image.naming
            && !has_identity
        {
            return Err(unavailable(image, reason));
        }
        let is_same = |binary: &Binary| binary.is_same_as(&image.identity);
        let own = match is_jit_object(image) {
            true => self.open_at(recorded, None),
            false => self.open_at(&under(self.root(), recorded), Some(recorded)),
        };
        // The candidates are the file at the recorded path or, failing that, its namesakes.
        let (mut candidates, problem) = match own {
            Ok((path, binary)) if is_same(&binary) => {
                return Ok(Opened { path, binary, doubt: None });
            }
            Ok(found) => (vec![found], None),
            Err(problem) => (Vec::new(), Some(problem)),
        };
        let namesakes = self.namesakes(image).iter().flat_map(|path| self.open_at(path, None));
        for (path, binary) in namesakes.chain(self.in_moved_archives(recorded)) {
            // Without an identity every file matches, and a name cannot choose between several.
            if has_identity && is_same(&binary) {
                return Ok(Opened { path, binary, doubt: None });
            }
            if problem.is_some() && candidates.iter().all(|(other, _)| *other != path) {
                candidates.push((path, binary));
            }
        }

        let recorded = image.path.to_string();
        if candidates.len() > 1 {
            return Err(BinaryNote::BinaryNotAmongNamesakes { path: recorded });
        }
        match (candidates.pop(), problem) {
            (Some((path, binary)), _) if is_same(&binary) => {
                Ok(Opened { path, binary, doubt: None })
            }
            // OProfile keeps only the modification time, which any copy changes. It uses the file
            // anyway, and so do we.
            (Some((path, binary)), _) if is_known_by_time_alone(image) => {
                let doubt = BinaryNote::BinaryTimeDiffers { path: path.display().to_string() };
                Ok(Opened { path, binary, doubt: Some(doubt) })
            }
            (Some(_), _) => Err(BinaryNote::BinaryChanged { path: recorded }),
            (None, Some(problem)) if !is_missing(&problem) => {
                Err(BinaryNote::BinaryUnreadable { path: recorded, cause: problem.to_string() })
            }
            (None, _) => Err(BinaryNote::BinaryMissing { path: recorded }),
        }
    }
}

/// Whether the image has no other identity than a modification time, as in OProfile's sessions.
fn is_known_by_time_alone(image: &Image) -> bool {
    let only_time = FileIdentity { mtime: image.identity.mtime, ..FileIdentity::default() };
    image.naming == Naming::FromFile && image.identity == only_time
}

fn open_member(Member { archive, start }: Member<'_>) -> Result<(PathBuf, Binary), BinaryError> {
    let binary = Binary::embedded(open_regular(archive)?, &real_path(archive)?, start)?;
    Ok((binary.member_path(), binary))
}

fn is_missing(problem: &BinaryError) -> bool {
    matches!(problem, BinaryError::Io(cause) if cause.kind() == io::ErrorKind::NotFound)
}
