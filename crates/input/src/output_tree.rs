//! A folder to write files into, at paths that come from a profile and cannot be trusted.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};

/// An output folder. Nothing is written outside it, whatever `..` and symbolic links say.
pub struct OutputTree(PathBuf);

impl OutputTree {
    /// Makes the folder if need be.
    pub fn create(folder: &Path) -> anyhow::Result<Self> {
        let real = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
        let real = real.with_context(|| format!("cannot write to {}", folder.display()))?;
        ensure!(
            real.parent().is_some(),
            "the output folder cannot be /, as files would replace their originals\n\
             hint: name another"
        );
        Ok(Self(real))
    }

    /// Where `path` lies if the folder is taken for `/`.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        let mut inside = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Normal(name) => inside.push(name),
                Component::ParentDir => _ = inside.pop(),
                _ => {}
            }
        }
        self.0.join(inside)
    }

    /// Makes the folder `path` and those above it, and returns its place.
    pub fn folder(&self, path: &Path) -> anyhow::Result<PathBuf> {
        let place = self.place_of(path);
        let levels: Vec<_> = place.ancestors().take_while(|&level| level != self.0).collect();
        for level in levels.into_iter().rev() {
            let made = match level.symlink_metadata() {
                Ok(found) if found.is_dir() => Ok(()),
                Ok(_) => Err(io::Error::other("it is a file or a symbolic link, not a folder")),
                Err(_) => fs::create_dir(level),
            };
            made.with_context(|| format!("cannot write to {}", level.display()))?;
        }
        Ok(place)
    }

    /// Makes a new file and fills it. What was there is replaced, unless it is `original`.
    pub fn write(
        &self,
        path: &Path,
        mode: u32,
        original: Option<&Path>,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let place = self.place_of(path);
        let inside = place.strip_prefix(&self.0).ok().and_then(Path::parent);
        self.folder(inside.with_context(|| format!("'{}' names no file", path.display()))?)?;
        let write = || {
            if let Ok(old) = place.symlink_metadata() {
                let original = original.and_then(|path| path.metadata().ok());
                if original.is_some_and(|file| (file.dev(), file.ino()) == (old.dev(), old.ino())) {
                    return Err(io::Error::other("it would replace its own original"));
                }
                fs::remove_file(&place)?;
            }
            fill(&mut File::options().write(true).create_new(true).mode(mode).open(&place)?)
        };
        write().with_context(|| format!("cannot write {}", place.display()))
    }
}
