//! Reads the overlays in a thread's mount table.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use operf_sys::mounts::unescape;

/// An overlay, or a part of one, that is mounted somewhere.
#[derive(Debug, PartialEq, Eq)]
pub struct OverlayMount {
    /// The part of the overlay that is mounted.
    part: PathBuf,
    point: PathBuf,
    /// The layers' folders as whoever mounted them spelt them. For us they may lead elsewhere.
    pub layers: Vec<PathBuf>,
}

impl OverlayMount {
    /// Where a path within a layer appears, if the mount includes it.
    pub fn shows(&self, in_layer: &Path) -> Option<PathBuf> {
        let rest = in_layer.strip_prefix(&self.part).ok()?;
        Some(self.point.components().chain(rest.components()).collect())
    }

    /// The path within a layer of what appears at `shown`, if that is under the mount.
    pub fn in_layer(&self, shown: &Path) -> Option<PathBuf> {
        let rest = shown.strip_prefix(&self.point).ok()?;
        Some(self.part.components().chain(rest.components()).collect())
    }
}

/// The overlays in `/proc/WHO/mountinfo`, the newest first; none if that cannot be read.
pub fn seen_by(who: impl Display) -> Vec<OverlayMount> {
    let table = std::fs::read(format!("/proc/{who}/mountinfo")).unwrap_or_default();
    table.rsplit(|&byte| byte == b'\n').filter_map(parse).collect()
}

/// Parses a line, which reads `ID PARENT DEVICE PART POINT OPTIONS [TAG...] - TYPE SOURCE OPTIONS`.
fn parse(line: &[u8]) -> Option<OverlayMount> {
    let mut fields = line.split(|&byte| byte == b' ').skip(3);
    let part = fields.next()?;
    let point = fields.next()?;
    let mut fields = fields.skip_while(|&field| field != b"-").skip(1);
    if fields.next()? != b"overlay" {
        return None;
    }
    let layers = fields.nth(1)?.split(|&byte| byte == b',').filter_map(|option| {
        let keys = ["upperdir=", "lowerdir=", "lowerdir+=", "datadir+="];
        keys.iter().find_map(|key| option.strip_prefix(key.as_bytes()))
    });
    let layers = layers.flat_map(|list| list.split(|&byte| byte == b':')).map(unescape);
    Some(OverlayMount {
        part: unescape(part),
        point: unescape(point),
        layers: layers.filter(|layer| layer.is_absolute()).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_an_overlay_shows_only_its_own_files() {
        let line = br"40 2 0:31 /usr /my\040tools rw shared:7 - overlay none rw,lowerdir=/a:b::/c,upperdir=/u\054p,workdir=/w";
        let mount = parse(line).unwrap();
        assert_eq!(mount.layers, ["/a", "/c", "/u,p"].map(PathBuf::from));
        assert_eq!(mount.shows("/usr/bin/cc".as_ref()), Some("/my tools/bin/cc".into()));
        assert_eq!(mount.shows("/usrs/cc".as_ref()), None);
        assert_eq!(mount.in_layer("/my tools/bin/cc".as_ref()), Some("/usr/bin/cc".into()));
        assert_eq!(parse(b"40 2 0:31 / /overlay rw - tmpfs overlay rw"), None);
    }
}
