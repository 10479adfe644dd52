//! Finds the code that has no lines, and says why.

use std::collections::BTreeSet;

use operf_binaries::Binaries;
use operf_profile::{BinaryNote, FunctionKind, ImageId, ImageKind, Table};

use super::{Lines, Origin, Site};
use crate::counts::Counts;
use crate::symbols::SymbolId;

/// The share of samples without lines from which an image gets a note. Most profiles have a few in
/// the kernel or in a library without debug information, and the lines that call those have them in
/// their totals.
const NOTABLE_PERCENT: f64 = 10.0;

/// Why code has no lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    NoDebugInformation,
    NoKernelFile,
    NotStated,
}

impl Lines<'_> {
    /// Adds a note to the selection's binaries if much code has no lines. If `callees` are given,
    /// only the code that calls them is considered.
    pub fn note_gaps(&self, callees: Option<&[SymbolId]>) {
        let images = &self.selection.profile().images;
        let binaries = self.selection.binaries();
        let is_notable = match callees {
            Some(callees) => self.notable_callers(callees),
            None => self.notable_images(),
        };
        let gaps = self.sites.rows().iter().filter(|site| site.source.is_none());
        let gaps = gaps.filter(|site| is_notable[self.image_of(site)]);
        let causes =
            Vec::from_iter(gaps.filter_map(|site| Some((self.cause(site)?, self.image_of(site)))));
        let paths_with = |wanted| {
            let found = causes.iter().filter(|&&(cause, _)| cause == wanted);
            let paths =
                BTreeSet::from_iter(found.map(|&(_, image)| images[image].path.to_string()));
            (!paths.is_empty()).then(|| Vec::from_iter(paths))
        };
        if let Some(paths) = paths_with(Cause::NoDebugInformation) {
            binaries.note(BinaryNote::NoDebugInformation { paths });
        }
        if paths_with(Cause::NoKernelFile).is_some() {
            binaries.note(BinaryNote::NoKernelLines);
        }
        if let Some(paths) = paths_with(Cause::NotStated) {
            binaries.note(BinaryNote::NoLinesStated { paths });
        }
    }

    fn image_of(&self, site: &Site) -> ImageId {
        self.selection.symbols()[site.symbol].image
    }

    /// Whether many samples fell in each image's code without lines. A program that has no lines at
    /// all is charged with all its samples, as it may spend them in libraries that do have lines.
    fn notable_images(&self) -> Table<ImageId, bool> {
        let profile = self.selection.profile();
        let mut has_lines = profile.images.map(|_| false);
        for site in self.sites.rows() {
            has_lines[self.image_of(site)] |= site.source.is_some();
        }
        // Under Python, Java or Node the program is only the runtime, whose lines nobody misses.
        let is_interpreted = profile.has_runtime_frames();
        let mut missing = profile.images.map(|_| Counts::default());
        for sample in self.selection.layout().samples() {
            let site = self.site(profile.stacks[sample.stack]);
            let image = self.image_of(site);
            if site.source.is_none() {
                missing[image].add(sample.column, sample.tally);
            }
            if image != sample.application && !has_lines[sample.application] && !is_interpreted {
                missing[sample.application].add(sample.column, sample.tally);
            }
        }
        missing.map(|counts| counts.best_percent(self.selection.totals()) >= NOTABLE_PERCENT)
    }

    /// Whether many of the samples under `callees` were called from each image's code without lines.
    fn notable_callers(&self, callees: &[SymbolId]) -> Table<ImageId, bool> {
        let mut missing = self.selection.profile().images.map(|_| Counts::default());
        let mut all = Counts::default();
        for column in 0..self.selection.columns().len() {
            for (call, cost) in self.calls_of(column, callees) {
                all.add(column, cost.total);
                if let Origin::Site(id) = call.from
                    && self.sites[id].source.is_none()
                {
                    missing[self.image_of(&self.sites[id])].add(column, cost.total);
                }
            }
        }
        missing.map(|counts| counts.best_percent(&all) >= NOTABLE_PERCENT)
    }

    /// Why a site has no line. `None` for code that never has lines, and for a missing binary,
    /// which has a note of its own.
    fn cause(&self, site: &Site) -> Option<Cause> {
        let profile = self.selection.profile();
        let image = &profile.images[self.image_of(site)];
        let function = self.selection.symbols()[site.symbol].function(profile);
        match image.kind {
            ImageKind::Marker(_) | ImageKind::Vdso | ImageKind::Module => None,
            // A function that is named after its image, such as `[hidden]`, is no real code.
            _ if function.is_some_and(|it| it.name == image.path) => None,
            _ if function.is_some_and(|it| it.kind == FunctionKind::Named) => {
                Some(Cause::NotStated)
            }
            ImageKind::Anonymous { .. } => Some(Cause::NotStated),
            ImageKind::Kernel if !Binaries::has_file(image) => Some(Cause::NoKernelFile),
            _ => self.selection.binaries().file(image).map(|_| Cause::NoDebugInformation),
        }
    }
}
