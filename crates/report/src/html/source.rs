//! The source that a page holds: the lines with samples and a few around them, never whole files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

use indexmap::IndexMap;
use operf_analysis::Selection;
use operf_binaries::{SourceLine, source_candidates};
use operf_profile::{Image, ImageKind, Name};
use operf_symbols::open_regular;
use serde::Serialize;

/// The lines shown on either side of a line with samples.
pub const CONTEXT_LINES: u32 = 3;
const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_LINE: usize = 300;

/// The source files that samples fell in, in the order of their numbers in the page.
#[derive(Default)]
pub struct Files(IndexMap<Rc<Path>, Hits>);

/// The lines of one file that have samples.
struct Hits {
    lines: BTreeSet<u32>,
    /// The first binary that was compiled from the file.
    image: Image,
}

#[derive(Serialize)]
pub struct Excerpts {
    path: String,
    remark: String,
    lines: BTreeMap<u32, String>,
}

impl Files {
    /// Notes a line of `image`, and returns the number of its file.
    pub fn add(&mut self, source: &SourceLine, image: &Image) -> usize {
        let entry = self.0.entry(Rc::clone(&source.file));
        let number = entry.index();
        let hits = entry.or_insert_with(|| Hits { lines: BTreeSet::new(), image: image.clone() });
        hits.lines.insert(source.line);
        number
    }

    /// Reads the lines to show of each file.
    pub fn excerpts(&self, selection: &Selection) -> Vec<Excerpts> {
        let excerpts = |(path, hits): (&Rc<Path>, &Hits)| {
            let (remark, lines) = hits.find_and_read(selection, path).unwrap_or_else(|error| {
                let is_missing = error.kind() == io::ErrorKind::NotFound;
                let remark = if is_missing { "not found".into() } else { error.to_string() };
                (remark, BTreeMap::new())
            });
            Excerpts { path: Name::from(&**path).to_string(), remark, lines }
        };
        self.0.iter().map(excerpts).collect()
    }
}

/// A remark on a file, which may be empty, and the lines to show by their numbers.
type RemarkAndLines = (String, BTreeMap<u32, String>);

impl Hits {
    /// Looks for the file under the root of the binaries and then in its own place. The binaries' server
    /// may supply it instead.
    fn find_and_read(&self, selection: &Selection, path: &Rc<Path>) -> io::Result<RemarkAndLines> {
        let binaries = selection.binaries();
        let archived = binaries.root().map(|root| source_candidates(&self.image, Some(root), path));
        let own = source_candidates(&self.image, None, path);
        let existing = archived.iter().flatten().chain(&own).find(|path| path.exists());
        let Some(local) = existing.or(own.first()) else {
            return Ok(("has no file".into(), BTreeMap::new()));
        };
        match binaries.fetch_source(&self.image, path, local) {
            Some(fetched) => self.read(&fetched, |_| false),
            None => self.read(local, |file| selection.is_source_newer(&self.image, file)),
        }
    }

    /// The remark warns if `is_newer` says that the file was changed too late to match the profile.
    fn read(
        &self,
        path: &Path,
        is_newer: impl Fn(&Metadata) -> bool,
    ) -> io::Result<RemarkAndLines> {
        let file = open_regular(path)?;
        let metadata = file.metadata()?;
        if metadata.len() > LARGEST_FILE {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::new();
        file.take(metadata.len()).read_to_end(&mut bytes)?;
        let is_near_hit = |number: u32| {
            let near = number.saturating_sub(CONTEXT_LINES)..=number + CONTEXT_LINES;
            self.lines.range(near).next().is_some()
        };
        let text = String::from_utf8_lossy(&bytes);
        let lines = (1..).zip(text.lines()).filter(|&(number, _)| is_near_hit(number));
        let lines = lines.map(|(number, line)| (number, shown(line))).collect();
        let remark = match self.image.kind {
            _ if !is_newer(&metadata) => "",
            ImageKind::Source => "newer than the recording",
            _ => "newer than the binary",
        };
        Ok((remark.into(), lines))
    }
}

/// A line as the page shows it: cut to length, with spaces for tabs, and printable.
fn shown(line: &str) -> String {
    let start = &line[..line.floor_char_boundary(LONGEST_LINE)];
    let rest = if start.len() < line.len() { "…" } else { "" };
    Name::printable(start.replace('\t', "    ").as_bytes()).into_owned() + rest
}
