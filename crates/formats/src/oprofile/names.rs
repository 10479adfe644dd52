//! The paths of sample files: `APP/{dep}/IMAGE[/{cg}/CALLEE]/EVENT.COUNT.MASK.TGID.TID.CPU`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use operf_profile::{Address, Image, ImageId, ImageKind, Metric, Name, Pid, Rate, Table};
use rustc_hash::FxHashSet;

/// An image as the path of a sample file spells it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum ImageName {
    /// A file, by its absolute path: `{root}/PATH` or `{kern}/NAME`.
    File(Name),
    /// Memory without a file: `{anon:LABEL}/TGID.0xSTART.0xLAST`.
    Anonymous { label: Name, range: AnonymousRange },
}

/// The addresses of an anonymous mapping in one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct AnonymousRange {
    pub tgid: Pid,
    pub start: Address,
    pub last: Address,
}

/// An event, as a file's name gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct EventName {
    pub name: String,
    pub count: u64,
    pub unit_mask: u32,
}

/// All that the path of a sample file says. A number that is `None` is spelt `all`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SampleName {
    /// The callee's image, in a call graph file. It is the first field so that flat files sort
    /// first.
    pub callee: Option<ImageName>,
    pub application: ImageName,
    pub image: ImageName,
    pub event: EventName,
    pub tgid: Option<u32>,
    pub tid: Option<u32>,
    pub cpu: Option<u32>,
}

impl ImageName {
    fn parse(components: &[&[u8]]) -> Option<Self> {
        match components {
            [b"{root}" | b"{kern}", path @ ..] if !path.is_empty() => {
                Some(Self::File([&b"/"[..], &path.join(&b'/')].concat().into()))
            }
            [label, range] => {
                let label = label.strip_prefix(b"{anon:")?.strip_suffix(b"}")?.into();
                let [tgid, start, last] = parts(range)?;
                let address = |text: &str| u64::from_str_radix(text.strip_prefix("0x")?, 16).ok();
                let range = AnonymousRange {
                    tgid: Pid(tgid.parse().ok()?),
                    start: Address(address(start)?),
                    last: Address(address(last)?),
                };
                Some(Self::Anonymous { label, range })
            }
            _ => None,
        }
    }

    fn append_to(&self, path: &mut PathBuf) {
        match self {
            Self::File(file) => {
                let relative = &file.as_bytes()[1..];
                path.push(if relative.contains(&b'/') { "{root}" } else { "{kern}" });
                path.push(OsStr::from_bytes(relative));
            }
            Self::Anonymous { label, range: AnonymousRange { tgid, start, last } } => {
                path.push(format!("{{anon:{label}}}/{tgid}.{start:#x}.{last:#x}"));
            }
        }
    }

    /// Proposes a name for an image. `attempt` is how many earlier proposals were taken already.
    fn of(image: &Image, attempt: u32) -> Self {
        let suffix = if attempt == 0 { String::new() } else { format!(".{}", attempt + 1) };
        let range = match image.kind {
            ImageKind::Anonymous { tgid, start, last } => AnonymousRange { tgid, start, last },
            // One vDSO stands for that of every process, at every address.
            ImageKind::Vdso => {
                AnonymousRange { tgid: Pid(0), start: Address(0), last: Address(0xffff) }
            }
            _ => return Self::File([plain_path(&image.path), suffix.into()].concat().into()),
        };
        let label = image.path.to_string().replace(['/', '{', '}'], "_") + &suffix;
        Self::Anonymous { label: label.into(), range }
    }

    /// Gives each image a name of its own. Of two builds with one path, the second gets a number.
    pub fn of_all(images: &Table<ImageId, Image>) -> Table<ImageId, Self> {
        let mut taken = FxHashSet::default();
        images.map(|image| {
            let mut choices = (0..).map(|attempt| Self::of(image, attempt));
            choices.find(|name| taken.insert(name.clone())).expect("the choices are endless")
        })
    }
}

/// An absolute path in which no component means anything to the file system or to OProfile.
fn plain_path(path: &Name) -> Vec<u8> {
    let mut plain = Vec::new();
    for component in path.as_bytes().split(|&byte| byte == b'/').filter(|part| !part.is_empty()) {
        let is_special = matches!(component, b"." | b".." | b"{dep}" | b"{cg}");
        plain.extend(if is_special { &b"/_"[..] } else { b"/" });
        plain.extend(component.iter().map(|&byte| if byte == 0 { b'_' } else { byte }));
    }
    if plain.is_empty() { b"/_".into() } else { plain }
}

/// Splits a name at its dots, if that gives exactly `N` parts.
fn parts<const N: usize>(name: &[u8]) -> Option<[&str; N]> {
    str::from_utf8(name).ok()?.split('.').collect::<Vec<_>>().try_into().ok()
}

impl EventName {
    pub fn of(event: &Metric) -> Self {
        let (Rate::Period(count) | Rate::Frequency(count)) = event.rate;
        Self { name: event.name.replace(['.', '/', '\0'], "_"), count, unit_mask: event.unit_mask }
    }
}

impl SampleName {
    /// Parses a path that starts in the session's folder.
    pub fn parse(path: &Path) -> Option<Self> {
        let components: Vec<&[u8]> = path.iter().map(OsStr::as_bytes).collect();
        let (leaf, folders) = components.split_last()?;
        let mut halves = folders.splitn(2, |component| *component == b"{dep}");
        let application = ImageName::parse(halves.next()?)?;
        let mut halves = halves.next()?.splitn(2, |component| *component == b"{cg}");
        let image = ImageName::parse(halves.next()?)?;
        let callee = match halves.next() {
            Some(callee) => Some(ImageName::parse(callee)?),
            None => None,
        };
        let [name, count, unit_mask, tgid, tid, cpu] = parts(leaf)?;
        let number =
            |text: &str| if text == "all" { Some(None) } else { text.parse().ok().map(Some) };
        let event = EventName {
            name: name.into(),
            count: count.parse().ok()?,
            unit_mask: unit_mask.parse().ok()?,
        };
        Some(Self {
            application,
            image,
            callee,
            event,
            tgid: number(tgid)?,
            tid: number(tid)?,
            cpu: number(cpu)?,
        })
    }

    /// The path from the session's folder.
    pub fn path(&self) -> PathBuf {
        let mut path = PathBuf::new();
        self.application.append_to(&mut path);
        path.push("{dep}");
        self.image.append_to(&mut path);
        if let Some(callee) = &self.callee {
            path.push("{cg}");
            callee.append_to(&mut path);
        }
        let [tgid, tid, cpu] = [self.tgid, self.tid, self.cpu]
            .map(|number| number.map_or("all".into(), |number| number.to_string()));
        let EventName { name, count, unit_mask } = &self.event;
        path.join(format!("{name}.{count}.{unit_mask}.{tgid}.{tid}.{cpu}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_read_back_the_same() {
        for path in [
            "{root}/bin/ls/{dep}/{kern}/ext4/A.5.0.all.all.all",
            "{root}/bin/ls/{dep}/{anon:[heap]}/7.0x1000.0x1fff/{cg}/{root}/lib/c.so/A.5.3.7.8.0",
        ] {
            assert_eq!(SampleName::parse(path.as_ref()).unwrap().path(), Path::new(path));
        }
    }

    #[test]
    fn other_paths_are_no_sample_files() {
        for path in [
            "{root}/bin/ls/A.5.0.all.all.all",
            "{root}/{dep}/{root}/ls/A.5.0.all.all.all",
            "{root}/ls/{dep}/{root}/ls/A.5.0.all.all",
            "{root}/ls/{dep}/{root}/ls/{cg}/A.5.0.all.all.all",
            "{root}/ls/{dep}/{anon:anon}/7.0x1000/A.5.0.all.all.all",
        ] {
            assert_eq!(SampleName::parse(path.as_ref()), None, "{path}");
        }
    }

    #[test]
    fn recorded_paths_cannot_lead_out_of_the_tree() {
        assert_eq!(plain_path(&"../a//{dep}/.".into()), b"/_../a/_{dep}/_.");
    }
}
