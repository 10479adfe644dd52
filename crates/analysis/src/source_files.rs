//! Samples by source file and line.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use operf_binaries::SourceLine;
use operf_profile::{Image, ImageId, ImageKind, Run};

use crate::counts::Counts;
use crate::listing::{Listing, Row};
use crate::selection::Selection;

/// The samples of one source line.
#[derive(Debug, Default)]
pub struct SourceLineSamples<'a> {
    /// The samples of its instructions.
    pub counts: Counts,
    /// The samples of the line and of all that it calls. Only [`crate::Lines`] fills this in.
    pub totals: Counts,
    /// The symbols that start at the line, in address order.
    pub symbols: Vec<&'a Row<'a>>,
}

/// A source file with samples.
#[derive(Debug)]
pub struct SourceFile<'a> {
    /// The path as the debug information gives it.
    pub path: Rc<Path>,
    /// The images that have code from it.
    pub images: BTreeSet<ImageId>,
    /// The samples of all the file's lines.
    pub counts: Counts,
    /// The samples with any of its lines in their stacks. Only [`crate::Lines`] fills this in.
    pub totals: Counts,
    /// By line number. Line 0 holds what the compiler credited to no line.
    pub lines: BTreeMap<u32, SourceLineSamples<'a>>,
}

impl SourceFile<'_> {
    pub(crate) fn new(path: Rc<Path>) -> Self {
        Self {
            path,
            images: BTreeSet::new(),
            counts: Counts::default(),
            totals: Counts::default(),
            lines: BTreeMap::new(),
        }
    }

    /// The file's largest percentage in any column of `whole`, going by its totals if it has them.
    pub fn best_percent(&self, whole: &Counts) -> f64 {
        self.counts.best_percent(whole).max(self.totals.best_percent(whole))
    }
}

/// Puts the largest share first.
pub(crate) fn sort_files(files: &mut [SourceFile<'_>], whole: &Counts) {
    files.sort_by(|a, b| {
        b.best_percent(whole).total_cmp(&a.best_percent(whole)).then_with(|| a.path.cmp(&b.path))
    });
}

impl Listing<'_> {
    /// The files of a listing that has details and source lines, by descending share.
    pub fn source_files(&self) -> Vec<SourceFile<'_>> {
        let mut files = BTreeMap::<Rc<Path>, SourceFile<'_>>::new();
        let mut rows: Vec<&Row<'_>> = self.rows.iter().collect();
        rows.sort_by_key(|row| row.label.address);
        for row in rows {
            let image = self.selection.symbols()[row.symbol].image;
            for detail in &row.details {
                if let Some(source) = &detail.source {
                    let file = file_of(&mut files, source, image);
                    file.counts += &detail.counts;
                    file.lines.entry(source.line).or_default().counts += &detail.counts;
                }
            }
            if let Some(source) = self.selection.names().source_of(row.symbol) {
                let file = file_of(&mut files, source, image);
                file.lines.entry(source.line).or_default().symbols.push(row);
            }
        }
        let mut files = Vec::from_iter(files.into_values());
        sort_files(&mut files, self.selection.totals());
        files
    }
}

impl Selection {
    /// Whether a source file of `image` was changed too late to match the profile: after the binary
    /// was written or, for a runtime such as Python or Java, after the last run.
    pub fn is_source_newer(&self, image: &Image, source: &Metadata) -> bool {
        if image.kind != ImageKind::Source {
            return image.identity.mtime.is_some_and(|built| built < source.mtime());
        }
        let Some(end) = self.profile().runs.iter().filter_map(earliest_end).max() else {
            return false;
        };
        let changed = source.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        changed.is_some_and(|changed| changed > end)
    }
}

/// The earliest time since the epoch at which a run can have ended, if it is known when it began.
///
/// The start is stored in whole seconds, rounded down. So a shorter run counts as one second long,
/// or a file that was written just before it would seem newer.
fn earliest_end(run: &Run) -> Option<Duration> {
    let length = Duration::from_nanos(run.end().0).max(Duration::from_secs(1));
    (run.started > 0).then(|| Duration::from_secs(run.started).saturating_add(length))
}

/// The entry for the file of `source`, which is marked as having code in `image`.
fn file_of<'a, 'b>(
    files: &'a mut BTreeMap<Rc<Path>, SourceFile<'b>>,
    source: &SourceLine,
    image: ImageId,
) -> &'a mut SourceFile<'b> {
    let path = || Rc::clone(&source.file);
    let file = files.entry(path()).or_insert_with(|| SourceFile::new(path()));
    file.images.insert(image);
    file
}
