//! Tells whether a file is the one that ran, and whether it has changed since we opened it.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::sync::{Mutex, PoisonError};

use operf_profile::FileIdentity;

use super::{Binary, Headers};
use crate::file::Content;

/// What any write to a file alters. The times are in seconds and nanoseconds.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    size: u64,
    mtime: (i64, i64),
    ctime: (i64, i64),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            mtime: (metadata.mtime(), metadata.mtime_nsec()),
            ctime: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

/// The last stamp under which the content was intact. Once the content has changed it is `None` for
/// good.
pub(super) struct IntactStamp(Mutex<Option<Stamp>>);

impl IntactStamp {
    pub fn new(metadata: Option<&Metadata>) -> Self {
        Self(Mutex::new(metadata.map(Stamp::of)))
    }
}

pub(super) fn identify(
    content: &Content,
    headers: &Headers,
    metadata: Option<&Metadata>,
) -> FileIdentity {
    FileIdentity {
        build_id: headers.build_id.clone(),
        size: Some(content.size()),
        mtime: metadata.map(MetadataExt::mtime),
        fingerprint: if headers.build_id.is_empty() { fingerprint(content) } else { None },
    }
}

/// A checksum of a small file, or of evenly spread pieces of a large one.
///
/// The first and last pieces hold the program and section headers. Sessions store the result, so
/// the method must stay as it is.
fn fingerprint(content: &Content) -> Option<u32> {
    const WHOLE_UP_TO: u64 = 2 << 20;
    const PIECE: u64 = 4096;
    const STEPS: u64 = 127;
    let size = content.size();
    if size <= WHOLE_UP_TO {
        return checksum(content);
    }
    let mut hasher = crc32fast::Hasher::new();
    let last = size - PIECE;
    for offset in (0..STEPS).map(|step| last / STEPS * step).chain([last]) {
        hasher.update(&content.read(offset, PIECE)?);
    }
    Some(hasher.finalize())
}

fn checksum(content: &Content) -> Option<u32> {
    let mut hasher = crc32fast::Hasher::new();
    let mut done = 0;
    for piece in content.rows(0, content.size(), 1) {
        hasher.update(&piece);
        done += piece.len() as u64;
    }
    (done == content.size()).then(|| hasher.finalize())
}

impl Binary {
    /// What tells this file from other builds.
    pub fn identity(&self) -> &FileIdentity {
        &self.identity
    }

    /// Whether this is the file that `recorded` describes, by the best evidence that both have.
    pub fn is_same_as(&self, recorded: &FileIdentity) -> bool {
        fn agree<T: PartialEq>(ours: Option<T>, theirs: Option<T>) -> Option<bool> {
            Some(ours? == theirs?)
        }
        let ours = &self.identity;
        let has_id = |identity: &FileIdentity| !identity.build_id.is_empty();
        if has_id(ours) && has_id(recorded) {
            return ours.build_id == recorded.build_id;
        }
        // A fingerprint is only taken of a file without a build id.
        if has_id(recorded) || (has_id(ours) && recorded.fingerprint.is_some()) {
            return false;
        }
        if agree(ours.size, recorded.size) == Some(false) {
            return false;
        }
        // A copy has another time of modification, so that counts only without fingerprints.
        agree(ours.fingerprint, recorded.fingerprint)
            .or(agree(ours.mtime, recorded.mtime))
            .unwrap_or(true)
    }

    /// Whether the open file still holds what it did. Ask after reading, not before.
    ///
    /// A touch, chmod, rename or unlink is no change: a new stamp only leads to a comparison of the
    /// size, the headers and any fingerprint.
    pub fn is_unchanged(&self) -> bool {
        let Content::File { file, .. } = &self.content else { return true };
        let Ok(metadata) = file.metadata() else { return false };
        let now = Stamp::of(&metadata);
        let mut intact = self.intact_stamp.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(before) = *intact
            && before != now
        {
            let is_same = now.size == before.size
                && Headers::read(&self.content).is_ok_and(|headers| headers == self.headers)
                && self.identity.fingerprint.is_none_or(|f| fingerprint(&self.content) == Some(f));
            *intact = is_same.then_some(now);
        }
        intact.is_some()
    }

    /// The CRC-32 of the whole file, as `.gnu_debuglink` gives it.
    pub(crate) fn checksum(&self) -> Option<u32> {
        checksum(&self.content)
    }
}
