//! Finds a mapped file that the kernel has identified by its layer of an overlayfs.
//!
//! From Linux 6.8 until the fixes of October 2025, an mmap record gives the device and inode of the
//! file in the layer, and its path within that layer. `stat` and `/proc/PID/maps` give the overlay's
//! own. An overlay mostly passes the inode number on, but hides the device, and two layers can well
//! have the same inode numbers. So an inode number alone proves nothing.
//!
//! A file that has been copied up to the upper layer keeps its old inode number in the overlay,
//! while the record has the new one. Its path in the record is then mostly just `/`.
//!
//! [`Overlays::find`] tries three ways in turn: the process's own `maps`, the layers' folders from
//! the mount table, and the layers learnt from earlier processes.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use nix::sys::statfs::{OVERLAYFS_SUPER_MAGIC, fstatfs};
use operf_profile::Name;
use operf_record::MappedFile;
use operf_symbols::{descriptor_path, under};
use operf_wire::FileKey;

use super::files::{self, Candidate};
use super::overlay_mounts::{self, OverlayMount};
use super::roots::Roots;
use super::snapshot;

/// Beyond this many layers, the oldest is forgotten.
const LAYER_LIMIT: usize = 256;

/// Where the files of one layer appear in an overlay, as learnt from a running process.
struct Layer {
    /// The device in the kernel's records.
    device: (u32, u32),
    /// The device that `stat` gives for those files in the overlay.
    shown_device: u64,
    /// The process's root, if that is not ours.
    root: Option<Weak<File>>,
    /// A folder within the layer, and the path that it has under that root.
    folder: PathBuf,
    shown_folder: PathBuf,
}

/// The layers learnt from running processes, which also lead to the files of processes that have ended.
#[derive(Default)]
pub struct Overlays(Vec<Layer>);

/// Whether the kernel gave no path, as for a file that was copied to the upper layer.
pub fn is_pathless(mapped: &MappedFile<'_>) -> bool {
    mapped.path.as_bytes() == b"/"
}

/// Whether a file has this inode number. An overlay may mark its layers in the highest 16 bits.
fn has_inode_number(found: &Candidate, inode: u64) -> bool {
    (found.metadata.ino() ^ inode) << 16 == 0
}

/// Whether a file is in an overlay, and can still be what was mapped. A write moves a file to the
/// upper layer under its old number, so any change counts, unless that was the file's deletion.
fn is_unchanged_in_overlay(found: &Candidate, mapped: &MappedFile<'_>, inode: u64) -> bool {
    let is_deleted = found.metadata.nlink() == 0 && has_inode_number(found, inode);
    fstatfs(&found.file).is_ok_and(|system| system.filesystem_type() == OVERLAYFS_SUPER_MAGIC)
        && (is_deleted || !files::was_changed_since(found, mapped))
}

/// The file that `/proc/PID/maps` shows at the mapping's address, if that can be the same one.
fn by_own_maps(mapped: &MappedFile<'_>, inode: u64, roots: &Roots) -> Option<Candidate> {
    let start = mapped.addresses.start;
    let line = snapshot::mapping_at(mapped.tid, start)?;
    let listed = line.path.as_bytes();
    let listed = Name::from(listed.strip_suffix(b" (deleted)").unwrap_or(listed));
    // The process may have put another file there since.
    let offset = line.offset.0.wrapping_add(start.distance_from(line.addresses.start));
    let may_be_same = is_pathless(mapped) || listed.base_name() == mapped.path.base_name();
    if offset != mapped.offset.0 || !may_be_same {
        return None;
    }
    // `maps` spells paths from our root, where that reaches them.
    let root = fs::read_link(format!("/proc/{}/root", mapped.tid)).ok()?;
    let inside = listed.as_path().strip_prefix(root).map(|rest| Path::new("/").join(rest));
    let path = inside.map_or_else(|_| listed.clone(), |path| path.as_path().into());
    let addresses = line.addresses.clone();
    let shown = MappedFile { path: &path, key: line.file, addresses, ..mapped.clone() };
    let found = Candidate { path: Some(path.clone()), ..files::find(&shown, roots).ok()? };
    if !is_unchanged_in_overlay(&found, mapped, inode) {
        return None;
    }
    if has_inode_number(&found, inode) && !is_pathless(mapped) {
        return Some(found);
    }
    let has_path = is_pathless(mapped) || listed.as_bytes().ends_with(mapped.path.as_bytes());
    let is_in_same_place = has_path && line.addresses == mapped.addresses;
    in_upper_layer(mapped, found, is_in_same_place)
}

/// Checks a file whose inode number is not the record's against its layer. If the layer is out of
/// reach, the file must be at just the record's addresses, and at its path if the record has one.
fn in_upper_layer(
    mapped: &MappedFile<'_>,
    found: Candidate,
    is_in_same_place: bool,
) -> Option<Candidate> {
    let FileKey::Inode { device: (major, minor), .. } = mapped.key else { return None };
    let device = nix::sys::stat::makedev(major.into(), minor.into());
    let mut is_in_reach = false;
    for mount in overlay_mounts::seen_by(mapped.tid) {
        let Some(in_layer) = mount.in_layer(found.path.as_ref()?.as_path()) else { continue };
        if let Some(exact) = in_layers_of(&mount, &in_layer, mapped.key) {
            return Some(Candidate { path: found.path, ..exact });
        }
        let is_on_device = |layer: &PathBuf| layer.metadata().is_ok_and(|it| it.dev() == device);
        is_in_reach |= mount.layers.iter().any(is_on_device);
    }
    (is_in_same_place && !is_in_reach).then_some(found)
}

/// The file in the layer itself, where we can reach that. Its device and inode are the record's.
fn in_layers_of(mount: &OverlayMount, in_layer: &Path, key: FileKey) -> Option<Candidate> {
    let mut files = mount.layers.iter().flat_map(|layer| Candidate::at(&under(layer, in_layer)));
    files.find(|found| found.is(key))
}

/// Looks for the file in the layers of every overlay that the process, its parent or we can see.
fn in_layer_folders(mapped: &MappedFile<'_>) -> Option<Candidate> {
    let in_layer = mapped.path.as_path();
    let viewers = [Some(mapped.tid.to_string()), mapped.parent.map(|pid| pid.to_string())];
    let viewers = viewers.into_iter().flatten().chain(["self".to_owned()]);
    viewers.flat_map(overlay_mounts::seen_by).find_map(|mount| {
        let found = in_layers_of(&mount, in_layer, mapped.key)?;
        Some(Candidate { path: mount.shows(in_layer).map(|path| path.as_path().into()), ..found })
    })
}

impl Layer {
    /// The file that has this path within the layer, unless the overlay takes it from elsewhere.
    fn file(&self, in_layer: &Path) -> Option<Candidate> {
        let path = self.shown_folder.join(in_layer.strip_prefix(&self.folder).ok()?);
        let root = match &self.root {
            Some(root) => Some(root.upgrade()?),
            None => None,
        };
        let place = root.as_ref().map_or(path.clone(), |root| under(&descriptor_path(root), &path));
        let found =
            Candidate::at(&place).ok().filter(|it| it.metadata.dev() == self.shown_device)?;
        Some(Candidate { root, path: Some(path.as_path().into()), ..found })
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let root = |layer: &Self| layer.root.as_ref().map(Weak::as_ptr);
        (self.device, self.shown_device) == (other.device, other.shown_device)
            && (&self.folder, &self.shown_folder) == (&other.folder, &other.shown_folder)
            && root(self) == root(other)
    }
}

impl Overlays {
    /// The file that was mapped, if there is evidence that it is in an overlay.
    pub fn find(&mut self, mapped: &MappedFile<'_>, roots: &mut Roots) -> Option<Candidate> {
        let FileKey::Inode { device, inode } = mapped.key else { return None };
        let Some(found) = by_own_maps(mapped, inode, roots) else {
            return in_layer_folders(mapped)
                .or_else(|| self.by_inode_number(mapped, device, inode));
        };
        let found = Candidate { root: found.root.or_else(|| roots.of(mapped.tid)), ..found };
        if has_inode_number(&found, inode) && !is_pathless(mapped) {
            self.learn(device, mapped.path.as_path(), &found);
        }
        Some(found)
    }

    /// Remembers where a layer appears, given the paths of one file in the layer and in the overlay.
    fn learn(&mut self, device: (u32, u32), in_layer: &Path, found: &Candidate) {
        let Some(shown) = &found.path else { return };
        let mut folder = in_layer.to_owned();
        let mut shown_folder = shown.as_path().to_owned();
        while folder.file_name().is_some() && folder.file_name() == shown_folder.file_name() {
            folder.pop();
            shown_folder.pop();
        }
        let root = found.root.as_ref().map(Arc::downgrade);
        let new = Layer { device, shown_device: found.metadata.dev(), root, folder, shown_folder };
        self.0.retain(|old| {
            !old.is_same_as(&new) && old.root.as_ref().is_none_or(|root| root.strong_count() > 0)
        });
        self.0.truncate(LAYER_LIMIT - 1);
        self.0.insert(0, new);
    }

    /// Looks for the file by path and inode number in the overlays known to have a layer on `device`,
    /// and in the parent's root. Containers can each have changed their own copy, so all the files
    /// that are found must be alike.
    fn by_inode_number(
        &self,
        mapped: &MappedFile<'_>,
        device: (u32, u32),
        inode: u64,
    ) -> Option<Candidate> {
        let in_layer = mapped.path.as_path();
        let parent = mapped.parent.map_or("self".to_owned(), |pid| pid.to_string());
        let in_parents_root =
            Candidate::at(&under(format!("/proc/{parent}/root").as_ref(), in_layer));
        let layers = self.0.iter().filter(|layer| layer.device == device);
        let mut files = in_parents_root
            .into_iter()
            .chain(layers.filter_map(|layer| layer.file(in_layer)))
            .filter(|found| has_inode_number(found, inode))
            .filter(|found| is_unchanged_in_overlay(found, mapped, inode));
        let first = files.next()?;
        let state =
            |Candidate { metadata: it, .. }: &Candidate| (it.size(), it.ctime(), it.ctime_nsec());
        files.all(|other| state(&other) == state(&first)).then_some(first)
    }
}
