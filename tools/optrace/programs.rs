//! Opens the files that a target runs, each once, even if they are deleted or in a container.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, anyhow};
use operf_cli::warning;
use operf_probes::{MappedCode, Program, mapped_files};
use operf_profile::Pid;

use crate::files::linked_with;

/// A device and an inode. One path can be two files, in containers or after an upgrade.
type FileId = (u64, u64);

/// The files that have been opened.
pub struct Programs {
    /// The target's processes. There are none if it is a command that has yet to start.
    running: Vec<Pid>,
    opened: BTreeMap<FileId, Rc<Program>>,
}

impl Programs {
    pub fn of(running: Vec<Pid>) -> Self {
        Self { running, opened: BTreeMap::new() }
    }

    pub fn running(&self) -> &[Pid] {
        &self.running
    }

    /// Opens the executables of the running processes. Fails only if none can be read.
    pub fn open_executables(&mut self) -> anyhow::Result<Vec<Rc<Program>>> {
        let mut programs = Vec::new();
        let mut failures = Vec::new();
        for pid in self.running.clone() {
            let link = PathBuf::from(format!("/proc/{pid}/exe"));
            let shown = link.read_link().with_context(|| {
                format!("cannot find the program of process {pid}, which may take root")
            });
            match shown.and_then(|shown| self.open_as(&link, &shown, Some(pid))) {
                Ok(program) => add_once(&mut programs, program),
                Err(failure) => failures.push(failure),
            }
        }
        if programs.is_empty() {
            let is_empty =
                || anyhow!("the target has no process\nhint: name a file with --library");
            return Err(failures.into_iter().next().unwrap_or_else(is_empty));
        }
        failures.iter().for_each(|failure| warning(format_args!("{failure:#}")));
        Ok(programs)
    }

    /// Opens the files that the target has mapped under `path`, or else the file that is at `path`.
    pub fn open(&mut self, path: &Path) -> anyhow::Result<Vec<Rc<Program>>> {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let mut programs = Vec::new();
        for pid in self.running.clone() {
            let has_path = |mapped: &MappedCode| mapped.path == path || mapped.path == real;
            let Some(mapped) = mapped_files(pid).into_iter().find(has_path) else {
                continue;
            };
            add_once(
                &mut programs,
                self.open_as(&path_to_open(pid, &mapped), &mapped.path, Some(pid))?,
            );
        }
        if programs.is_empty() {
            programs.push(self.open_as(path, &real, self.running.first().copied())?);
            if !self.running.is_empty() {
                warning(format_args!("the target has not loaded {} so far", path.display()));
            }
        }
        Ok(programs)
    }

    /// Every readable file that the target is known to run, once. Files that are not open yet are
    /// opened as the iterator reaches them, and are not kept.
    pub fn all_of_target(&self, command: Option<PathBuf>) -> impl Iterator<Item = Rc<Program>> {
        let mut files = Vec::new();
        for &pid in &self.running {
            let mapped = mapped_files(pid).into_iter();
            files.extend(mapped.map(|mapped| (path_to_open(pid, &mapped), mapped.path, Some(pid))));
        }
        if self.running.is_empty() {
            let opened = self.opened.values().map(|it| it.symbols.binary().path().to_owned());
            let command = command.and_then(|path| path.canonicalize().ok());
            for path in BTreeSet::from_iter(opened.chain(command)) {
                let linked = linked_with(&path).into_iter().chain([path]);
                files.extend(linked.map(|path| (path.clone(), path, None)));
            }
        }
        let mut seen = BTreeSet::from_iter(self.opened.keys().copied());
        files.retain(|(path, ..)| seen.insert(id_of(path)));
        let open = |(path, shown, pid): (PathBuf, PathBuf, _)| {
            Program::open(&path, &shown, &root_of(pid)).ok().map(Rc::new)
        };
        self.opened.values().cloned().chain(files.into_iter().filter_map(open))
    }

    /// Opens the file at `path`, which process `pid` knows as `shown`.
    fn open_as(
        &mut self,
        path: &Path,
        shown: &Path,
        pid: Option<Pid>,
    ) -> anyhow::Result<Rc<Program>> {
        let inode = id_of(path);
        if let Some(program) = self.opened.get(&inode) {
            return Ok(program.clone());
        }
        let program = Program::open(path, shown, &root_of(pid)).map_err(|cause| {
            anyhow!(
                "cannot read the functions of {}: {cause}\n\
                 hint: give the path of the program or library that holds them with --library",
                shown.display()
            )
        })?;
        Ok(self.opened.entry(inode).or_insert(Rc::new(program)).clone())
    }
}

fn id_of(path: &Path) -> FileId {
    path.metadata().map(|file| (file.dev(), file.ino())).unwrap_or_default()
}

/// A path by which we reach a file that process `pid` has mapped.
fn path_to_open(pid: Pid, mapped: &MappedCode) -> PathBuf {
    let range = &mapped.addresses;
    let link = PathBuf::from(format!("/proc/{pid}/map_files/{:x}-{:x}", range.start, range.end));
    // The link outlives the file's name, but following it takes privilege.
    if link.exists() { link } else { operf_symbols::under(&root_of(Some(pid)), &mapped.path) }
}

fn root_of(pid: Option<Pid>) -> PathBuf {
    pid.map_or("/".into(), |pid| format!("/proc/{pid}/root").into())
}

fn add_once(programs: &mut Vec<Rc<Program>>, program: Rc<Program>) {
    if !programs.iter().any(|known| Rc::ptr_eq(known, &program)) {
        programs.push(program);
    }
}
