//! Finds and decodes the sample files of a session.

use std::io;
use std::path::{Path, PathBuf};

use operf_profile::{ImportingNote, Note, Profile, Query};
use operf_store as store;
use walkdir::WalkDir;

use super::contents::{Contents, NamedFile};
use super::convert::Converter;
use super::names::SampleName;
use super::{Abi, NAMES_FILE, STATS_FOLDER, SampleFile, TREE_FOLDERS, read_file};

/// The limit on the number of counts in all the files of a session.
const COUNT_LIMIT: usize = 1 << 24;

/// Why a session's tree gave no files.
#[derive(Debug, thiserror::Error)]
pub enum TreeError {
    /// A folder could not be listed.
    #[error("cannot read {}: {}\nhint: {}", .0.display(), .1, operf_store::reading_hint(.1))]
    Unlisted(PathBuf, io::Error),
    /// The session holds more than a report may load.
    #[error(
        "{} is past the limit of {COUNT_LIMIT} counts in sample files\n\
         hint: record for less time, or separate fewer things",
        .0.display()
    )]
    TooLarge(PathBuf),
}

/// The sample files in a session's folder. A folder that holds only our own runs has none.
#[derive(Debug, Default)]
pub struct Tree {
    contents: Contents,
    /// A note for each file that was left out.
    pub notes: Vec<Note>,
}

impl Tree {
    /// Reads a folder such as `oprofile_data/samples/current`.
    pub fn read(folder: &Path) -> Result<Self, TreeError> {
        let contents = Contents { folder: folder.into(), ..Contents::default() };
        let mut tree = Self { contents, notes: Vec::new() };
        let abi = Abi::host();
        let mut counts = 0;
        for top in TREE_FOLDERS.map(|name| folder.join(name)).iter().filter(|top| top.is_dir()) {
            for entry in WalkDir::new(top).sort_by_file_name() {
                match entry {
                    Ok(entry) if entry.file_type().is_dir() => {}
                    Ok(entry) => counts += tree.add(entry.path(), &abi),
                    Err(cause) if cause.depth() > 0 => {
                        let cause = cause.to_string();
                        tree.notes.push(ImportingNote::SampleFolderUnlisted { cause }.into());
                    }
                    Err(cause) => return Err(TreeError::Unlisted(top.clone(), cause.into())),
                }
                if counts > COUNT_LIMIT {
                    return Err(TreeError::TooLarge(folder.into()));
                }
            }
        }
        tree.contents.files.sort_by(|a, b| a.name.cmp(&b.name));
        if !tree.contents.files.is_empty() {
            tree.read_names();
        }
        Ok(tree)
    }

    /// Reads one file of the tree, and returns how many counts it holds.
    fn add(&mut self, path: &Path, abi: &Abi) -> usize {
        let relative = path.strip_prefix(&self.contents.folder).unwrap_or(path).to_owned();
        if path.extension().is_some_and(|extension| extension == "jo") {
            self.contents.jit_objects.push(relative);
            return 0;
        }
        let read = || -> Result<_, Box<dyn std::error::Error>> {
            let name = SampleName::parse(&relative).ok_or("it is not named like a sample file")?;
            Ok((name, SampleFile::decode(&read_file(path)?, abi)?))
        };
        match read() {
            Ok((name, content)) => {
                let counts = content.nodes.len();
                self.contents.files.push(NamedFile { name, content, path: relative });
                counts
            }
            Err(cause) => {
                self.leave_out(path, cause);
                0
            }
        }
    }

    fn leave_out(&mut self, path: &Path, cause: impl ToString) {
        let (path, cause) = (path.display().to_string(), cause.to_string());
        self.notes.push(ImportingNote::SampleFileLeftOut { path, cause }.into());
    }

    fn read_names(&mut self) {
        let path = self.contents.folder.join(NAMES_FILE);
        if !path.exists() {
            return;
        }
        let read = || -> Result<_, Box<dyn std::error::Error>> {
            Ok(store::read_bytes(&read_file(&path)?, &path, &Query::default())?)
        };
        match read() {
            Ok(session) if session.profile.notes.is_empty() => {
                self.contents.names = Some(session.profile)
            }
            Ok(_) => self.leave_out(&path, "it is damaged"),
            Err(cause) => self.leave_out(&path, cause),
        }
    }

    /// The sum of the files. Only exported trees and JIT code come with names.
    pub fn profile(&self) -> Profile {
        if self.contents.files.is_empty() {
            return Profile::default();
        }
        let mut converter = Converter::new(&self.contents);
        for file in &self.contents.files {
            converter.add(file);
        }
        converter.finish()
    }

    /// Lists the files to copy for an archive of part of the session, by their paths from its
    /// folder.
    ///
    /// `keep` filters a profile. The list has the sample files whose samples it would keep, the JIT
    /// objects that those need, the losses and the names file.
    pub fn files_for(&self, keep: impl FnOnce(&mut Profile)) -> Vec<PathBuf> {
        let mut paths = self.sample_files_for(keep);
        if paths.is_empty() {
            return paths;
        }
        let is_needed = |object: &&PathBuf| {
            object.parent().is_some_and(|label| paths.iter().any(|path| path.starts_with(label)))
        };
        let jit_objects: Vec<_> =
            self.contents.jit_objects.iter().filter(is_needed).cloned().collect();
        let stats = WalkDir::new(self.contents.folder.join(STATS_FOLDER)).sort_by_file_name();
        for entry in stats.into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            if let Ok(path) = entry.path().strip_prefix(&self.contents.folder) {
                paths.push(path.into());
            }
        }
        paths.extend(jit_objects);
        if self.contents.names.is_some() {
            paths.push(NAMES_FILE.into());
        }
        paths
    }

    /// Runs the filter on a profile with one observation for each file, whose count is its index.
    fn sample_files_for(&self, keep: impl FnOnce(&mut Profile)) -> Vec<PathBuf> {
        let files = &self.contents.files;
        if files.is_empty() {
            return Vec::new();
        }
        let mut converter = Converter::new(&self.contents);
        let stand_ins = files.iter().zip(0..).map(|(file, index)| converter.stand_in(file, index));
        let observations = stand_ins.collect();
        let mut profile = Profile { observations, ..converter.finish() };
        keep(&mut profile);
        profile
            .observations
            .iter()
            .map(|kept| files[kept.tally.count as usize].path.clone())
            .collect()
    }
}
