//! Counts why and where stacks were cut, so that the advice about them can be specific.

use std::collections::BTreeMap;

use operf_profile::{ImageKind, Name, Naming};
use rustc_hash::FxHashMap;

use crate::code::{Code, CodeId};
use crate::known_code::KnownCode;
use crate::unwind::Reach;

/// Beyond this many sites, stacks are counted by their cause alone.
const MOST_SITES: usize = 1024;

/// Why a stack could not be followed to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CutCause {
    /// The copy of the stack ran out.
    TooDeep,
    /// The copy ended at a page that had never been touched.
    Hole,
    /// The interrupt of a precise event came too late to see the callers.
    PreciseEvent,
    /// The callers are on another of Go's stacks, to which no frame pointers led.
    OtherStack,
    /// The BPF walk used a cached step of code that had just been replaced.
    ReplacedCode,
    /// The caller of some JIT code could not be told.
    JitCode,
    /// The copy of the stack ran out among Java's frames.
    TooDeepInJava,
    /// The caller of a Java method was not on the stack, or not where the JVM says.
    JavaCode,
    /// The file with the code could not be read.
    UnreadableFile,
    /// The caller of some code in a file could not be told.
    NoRule,
}

/// The commonest cause of cut stacks, and where most of those end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CutStacks {
    /// Why the stacks end.
    pub cause: CutCause,
    /// The image in which most of these stacks end. For JIT code it is the program's name.
    pub image: Option<Name>,
    /// The function, still mangled, in which over half of that image's cut stacks end.
    pub function: Option<Name>,
}

/// Why and where some stacks end, by name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CutSite {
    cause: CutCause,
    image: Option<Name>,
    function: Option<Name>,
}

/// A cut as it is counted on the path of a sample, before any name has been looked up.
#[derive(PartialEq, Eq, Hash)]
struct RecentCut {
    cause: CutCause,
    /// The outermost frame that was found.
    code: Option<CodeId>,
    /// The name of the process, if that frame is JIT code.
    jit_program: Option<Name>,
}

impl RecentCut {
    fn seen_address(self, known: &KnownCode) -> CutSite {
        let Self { cause, code, jit_program } = self;
        match code.map(|code| &known.table.rows[code]) {
            Some(&Code::InImage(key, offset)) if jit_program.is_none() => {
                let image = known.images.image(key);
                // Loading a large symbol table here would keep the recorder from its ring buffers.
                let symbols = known.images.file(key).and_then(|file| file.loaded_symbols());
                let function = symbols.and_then(|symbols| symbols.lookup(offset));
                let cause = match (cause, &image.naming) {
                    (CutCause::NoRule, Naming::Unavailable(_)) => CutCause::UnreadableFile,
                    _ => cause,
                };
                let path = (image.kind != ImageKind::Label).then(|| image.path.clone());
                CutSite { cause, image: path, function: function.map(|function| function.name) }
            }
            // Only the JVM adds lines of source during a walk. Python's are spliced in afterwards.
            Some(Code::Line(function, _)) => {
                let is_deep = cause == CutCause::TooDeep;
                CutSite {
                    cause: if is_deep { CutCause::TooDeepInJava } else { CutCause::JavaCode },
                    image: Some(function.file.clone()),
                    function: Some(function.name.clone()),
                }
            }
            _ => CutSite { cause, image: jit_program, function: None },
        }
    }
}

/// How many stacks have been cut, by cause and site.
#[derive(Default)]
pub struct CutCounts {
    /// The cuts since the last call of [`Self::settle`].
    recent: FxHashMap<RecentCut, u64>,
    by_site: BTreeMap<CutSite, u64>,
}

impl CutCounts {
    /// Counts a stack that ends at `code`, unless it is whole.
    #[cold]
    pub fn add(&mut self, reach: Reach, code: Option<CodeId>, jit_program: Option<Name>) {
        let cause = match reach {
            Reach::Whole => return,
            Reach::EndOfCopy => CutCause::TooDeep,
            Reach::Hole { .. } => CutCause::Hole,
            Reach::Unproved => CutCause::PreciseEvent,
            Reach::StaleStep => CutCause::ReplacedCode,
            Reach::OtherStack => CutCause::OtherStack,
            Reach::NoRule if jit_program.is_some() => CutCause::JitCode,
            Reach::NoRule => CutCause::NoRule,
        };
        *self.recent.entry(RecentCut { cause, code, jit_program }).or_default() += 1;
    }

    /// Names the sites of the recent cuts. Call it before their files are closed or their ids
    /// freed.
    pub fn settle(&mut self, known: &KnownCode) {
        for (cut, count) in std::mem::take(&mut self.recent) {
            let mut site = cut.seen_address(known);
            if self.by_site.len() >= MOST_SITES && !self.by_site.contains_key(&site) {
                site = CutSite { cause: site.cause, image: None, function: None };
            }
            *self.by_site.entry(site).or_default() += count;
        }
    }

    /// What most of the settled counts have in common.
    pub fn commonest(&self) -> Option<CutStacks> {
        let (cause, _) = commonest(self.by_site.iter().map(|(site, &count)| (site.cause, count)))?;
        let of_cause = || self.by_site.iter().filter(|(site, _)| site.cause == cause);
        let (image, in_image) = commonest(of_cause().map(|(site, &count)| (&site.image, count)))?;
        let majority =
            of_cause().find(|&(site, &count)| site.image == *image && 2 * count > in_image);
        let function = majority.and_then(|(site, _)| site.function.clone());
        Some(CutStacks { cause, image: image.clone(), function })
    }
}

/// The key with the largest sum, and that sum.
fn commonest<Key: Ord>(counts: impl Iterator<Item = (Key, u64)>) -> Option<(Key, u64)> {
    let mut sums = BTreeMap::new();
    for (key, count) in counts {
        *sums.entry(key).or_default() += count;
    }
    sums.into_iter().max_by_key(|&(_, sum)| sum)
}
