//! Finds cgroups in the hierarchy that perf events use, and the cgroup of a process.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use operf_units::Pid;
use walkdir::{DirEntry, WalkDir};

use crate::mounts;

/// An open cgroup folder.
#[derive(Debug)]
pub struct Cgroup {
    path: PathBuf,
    folder: File,
}

/// Why a cgroup was not found.
#[derive(Debug, thiserror::Error)]
pub enum CgroupError {
    /// No hierarchy has the `perf_event` controller.
    #[error("no cgroup file system is mounted\nhint: mount -t cgroup2 none /sys/fs/cgroup")]
    NotMounted,
    /// The path names no cgroup in that hierarchy.
    #[error(
        "there is no cgroup {} under {}\nhint: /proc/PID/cgroup names the cgroup of a process",
        path.display(), root.display()
    )]
    Missing {
        /// What was asked for.
        path: PathBuf,
        /// Where the hierarchy is mounted.
        root: PathBuf,
    },
    /// The cgroup exists, but cannot be opened.
    #[error("cannot open the cgroup {}: {}\nhint: run as root", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
}

/// The cgroup v1 hierarchies that have the `perf_event` controller. If there is none, the controller
/// is in the unified hierarchy.
fn v1_hierarchies() -> Vec<mounts::Mount> {
    let mut hierarchies = mounts::of_type("cgroup");
    hierarchies.retain(|mount| mount.options.iter().any(|option| option == "perf_event"));
    hierarchies
}

/// Whether perf events use the unified hierarchy, and it is mounted.
pub fn is_unified() -> bool {
    let own = fs::read("/proc/self/cgroup").unwrap_or_default();
    path_among(&own, b"perf_event").is_none() && !mounts::of_type("cgroup2").is_empty()
}

/// The path in the hierarchy that has `controller`, from the lines `ID:CONTROLLERS:PATH` of
/// `/proc/PID/cgroup`. The unified hierarchy lists no controller.
fn path_among<'a>(lines: &'a [u8], controller: &[u8]) -> Option<&'a [u8]> {
    lines.split(|&byte| byte == b'\n').find_map(|line| {
        let mut fields = line.splitn(3, |&byte| byte == b':').skip(1);
        let (controllers, path) = (fields.next()?, fields.next()?);
        let has_it = controllers.split(|&byte| byte == b',').any(|name| name == controller);
        has_it.then(|| path.strip_suffix(b" (deleted)").unwrap_or(path))
    })
}

/// The path of a process's cgroup, in the hierarchy that tells most about it.
pub fn path_of(pid: Pid) -> Option<PathBuf> {
    let lines = fs::read(format!("/proc/{pid}/cgroup")).ok()?;
    let paths = [&b"name=systemd"[..], b"", b"perf_event"].map(|it| path_among(&lines, it));
    let path = paths.into_iter().flatten().find(|path| *path != b"/");
    // A v1 hierarchy shows an exiting process in its root. Such a process has no `exe` link.
    let root = || fs::read_link(format!("/proc/{pid}/exe")).ok().map(|_| &b"/"[..]);
    Some(OsStr::from_bytes(path.or_else(root)?).into())
}

/// The path of the cgroup with this id in the unified hierarchy, which `member` may still be in.
pub fn path_with_id(id: u64, member: Pid) -> Option<PathBuf> {
    let mount = mounts::of_type("cgroup2").into_iter().next()?;
    let lines = fs::read(format!("/proc/{member}/cgroup")).unwrap_or_default();
    let likely = path_among(&lines, b"").map(|path| Path::new(OsStr::from_bytes(path)));
    let likely = likely.and_then(|path| Some(mount.point.join(path.strip_prefix("/").ok()?)));
    let all = WalkDir::new(&mount.point).into_iter().filter_entry(|it| it.file_type().is_dir());
    let mut folders = likely.into_iter().chain(all.flatten().map(DirEntry::into_path));
    // The id of a cgroup is the inode number of its folder.
    let found = folders.find(|folder| folder.metadata().is_ok_and(|it| it.ino() == id))?;
    Some(Path::new("/").join(found.strip_prefix(&mount.point).ok()?))
}

impl Cgroup {
    /// Opens a cgroup by its folder, or by its path in the hierarchy as `/proc/PID/cgroup` gives it.
    pub fn open(path: &Path) -> Result<Self, CgroupError> {
        let mut hierarchies = v1_hierarchies();
        if hierarchies.is_empty() {
            hierarchies = mounts::of_type("cgroup2");
        }
        let root = &hierarchies.first().ok_or(CgroupError::NotMounted)?.point;
        let is_cgroup = |folder: &PathBuf| {
            folder.is_dir() && hierarchies.iter().any(|mount| folder.starts_with(&mount.point))
        };
        let candidates = [path.to_owned(), root.join(path.strip_prefix("/").unwrap_or(path))];
        let found =
            candidates.iter().filter_map(|folder| folder.canonicalize().ok()).find(is_cgroup);
        let path =
            found.ok_or_else(|| CgroupError::Missing { path: path.into(), root: root.clone() })?;
        match File::open(&path) {
            Ok(folder) => Ok(Self { path, folder }),
            Err(cause) => Err(CgroupError::Unreadable(path, cause)),
        }
    }

    /// The cgroup's folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The processes in this cgroup and in the cgroups below it.
    pub fn processes(&self) -> Vec<Pid> {
        let folders = WalkDir::new(&self.path).into_iter();
        let mut processes = Vec::new();
        for folder in folders.filter_entry(|it| it.file_type().is_dir()).flatten() {
            let members =
                fs::read_to_string(folder.path().join("cgroup.procs")).unwrap_or_default();
            processes.extend(members.lines().filter_map(|line| line.parse().ok().map(Pid)));
        }
        processes
    }
}

impl AsFd for Cgroup {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.folder.as_fd()
    }
}
