//! Finds the very file that a process mapped, wherever its path leads by now.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use operf_profile::{Address, Name, Pid};
use operf_record::MappedFile;
use operf_symbols::{DebugSearch, descriptor_path, open_regular, under};
use operf_sys::clocks::{self, WallTime};
use operf_wire::FileKey;

use super::roots::Roots;
use super::snapshot;

/// The paths that may lead to a mapped file, the cheapest and likeliest first.
fn paths_to<'a>(mapped: &'a MappedFile<'_>) -> impl Iterator<Item = PathBuf> + 'a {
    let &MappedFile { tid, pid, parent, ref addresses, .. } = mapped;
    let path = mapped.path.as_path();
    let parent = parent.map(Pid::main_thread);
    let by_path = [tid, pid.main_thread()]
        .into_iter()
        .chain(parent)
        .map(move |process| under(format!("/proc/{process}/root").as_ref(), path));
    let by_process = [
        format!("/proc/{tid}/exe"),
        format!("/proc/{pid}/map_files/{:x}-{:x}", addresses.start, addresses.end),
    ];
    // A deleted file or a memfd may still be open in the process, or in the one that made it.
    let by_descriptor = [tid].into_iter().chain(parent).flat_map(move |process| {
        let descriptors =
            fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten().flatten();
        let leads_there = move |link: &PathBuf| {
            fs::read_link(link).is_ok_and(|target| {
                target.as_os_str().as_encoded_bytes().starts_with(mapped.path.as_bytes())
            })
        };
        descriptors.map(|entry| entry.path()).filter(leads_there)
    });
    by_path.chain(by_process.map(PathBuf::from)).chain([path.to_owned()]).chain(by_descriptor)
}

/// A file that may be the one that was mapped.
pub struct Candidate {
    pub file: File,
    pub metadata: Metadata,
    /// The root of the container in which the file was found, if any.
    pub root: Option<Arc<File>>,
    /// The file's path as the process sees it, if the kernel may have given another.
    pub path: Option<Name>,
}

impl Candidate {
    pub fn at(path: &Path) -> io::Result<Self> {
        let file = open_regular(path)?;
        Ok(Self { metadata: file.metadata()?, file, root: None, path: None })
    }

    /// Whether this is the file that the kernel's record identifies by `key`.
    pub fn is(&self, key: FileKey) -> bool {
        let FileKey::Inode { device: (major, minor), inode } = key else { return false };
        let device = nix::sys::stat::makedev(major.into(), minor.into());
        if self.metadata.ino() == inode && self.metadata.dev() == device {
            return true;
        }
        // On overlayfs and btrfs, `stat` and mappings disagree; a mapping of our own does not.
        operf_sys::while_mapped(&self.file, |address| {
            snapshot::mapping_at("self", Address(address as u64)).is_some_and(|own| own.file == key)
        })
        .unwrap_or(false)
    }
}

/// Whether one of a file's timestamps is later than its mapping.
fn is_since(mapped: &MappedFile<'_>, seconds: i64, nanos: i64) -> bool {
    // A jitdump is written all the time, and is none the worse for it.
    let Some(time) = mapped.time.filter(|_| !mapped.path.as_bytes().ends_with(b".dump")) else {
        return false;
    };
    // A time in the future comes from another machine's clock, and tells nothing.
    let changed = WallTime::of_file(seconds, nanos).on_records_clock();
    time < changed && changed <= clocks::now()
}

/// Whether anything about the file has changed since it was mapped, be it only its name.
pub fn was_changed_since(found: &Candidate, mapped: &MappedFile<'_>) -> bool {
    is_since(mapped, found.metadata.ctime(), found.metadata.ctime_nsec())
}

/// Whether the content has been written since it was mapped, or the inode given to a new file.
pub fn was_written_since(found: &Candidate, mapped: &MappedFile<'_>) -> bool {
    is_since(mapped, found.metadata.mtime(), found.metadata.mtime_nsec())
        && was_changed_since(found, mapped)
}

/// The file that has the mapping's device and inode, or why none is in reach.
pub fn find(mapped: &MappedFile<'_>, roots: &Roots) -> Result<Candidate, String> {
    let mut reason =
        "it had been deleted, or its process ended before we could look in its root".to_owned();
    let in_known_roots = roots
        .known()
        .into_iter()
        .map(|root| (under(&descriptor_path(&root), mapped.path.as_path()), Some(root)));
    for (candidate, root) in paths_to(mapped).map(|path| (path, None)).chain(in_known_roots) {
        let is_by_path = root.is_none()
            && candidate.ends_with(mapped.path.as_path().file_name().unwrap_or_default());
        match Candidate::at(&candidate) {
            Ok(found) if found.is(mapped.key) => return Ok(Candidate { root, ..found }),
            Ok(_) if is_by_path => {
                reason =
                    "its path leads to another file, and the one that ran is out of reach".into()
            }
            Err(cause) if is_by_path && cause.kind() != io::ErrorKind::NotFound => {
                reason = cause.to_string()
            }
            _ => {}
        }
    }
    Err(reason)
}

/// A search for debug files that looks in a container's root, and then in ours.
pub fn debug_search(root: Option<&Arc<File>>) -> DebugSearch {
    DebugSearch::new(root.into_iter().map(descriptor_path).chain(["/".into()]))
}
