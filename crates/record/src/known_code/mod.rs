//! All that is known of the code that samples have met, shared by all processes.
//!
//! An instruction in a file is keyed by its image and file offset, and not by its address. What one
//! process has cost us to find out, above all the step to the caller, thus serves every other that
//! maps the file. There are three levels, each tried when the one before it misses:
//!
//! 1. [`recent`], a small cache of ids and steps that the unwinder's inner loop reads;
//! 2. the hash table here, which has every instruction that was met;
//! 3. [`steps`], which reads unwind tables or decodes instructions.

mod facts;
mod lines;
mod recent;
mod step_range;
mod steps;

use std::sync::Arc;

use operf_profile::{Address, FileOffset, Image, ImageKind, Marker, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Architecture;
use crate::code::{Code, CodeId, CodeTable, ImageKey};
use crate::images::Images;
use crate::source_function::SourceFunction;
use crate::unwind::decode::KnownFrames;
use crate::unwind::{Step, StepId, Steps};
pub use facts::{CodeFacts, FunctionKey};
pub use lines::SourceLines;
use recent::RecentCode;
pub use recent::key as offset_key;
pub use step_range::StepRange;
pub use steps::text_of;

/// The instruction that precedes a supposed return address.
#[derive(Clone, Copy, Debug)]
pub enum Call {
    /// It is no call, so the address is no return address.
    None,
    /// A call to code that lies this far from the return address.
    Direct(i64),
    ThroughPointer,
}

#[derive(Default)]
pub struct KnownCode {
    pub table: CodeTable,
    pub images: Images,
    pub lines: SourceLines,
    /// The id of each instruction in a file, and its step once that has been looked up.
    in_images: FxHashMap<(ImageKey, FileOffset), (CodeId, Option<StepId>)>,
    in_kernel: FxHashMap<Address, CodeId>,
    markers: FxHashMap<&'static str, CodeId>,
    facts: FxHashMap<(CodeId, Option<Architecture>), CodeFacts>,
    /// What precedes each return address that had to be checked.
    pub calls: FxHashMap<CodeId, Call>,
    /// The code whose rule from a table led nowhere, and has been checked against its instructions.
    reconsidered: FxHashSet<CodeId>,
    /// The frames that were decoded from instructions, for code without unwind tables.
    decoded: KnownFrames,
    pub steps: Steps,
    pub recent: RecentCode,
    /// The steps that have yet to be written to the BPF walk's cache; `None` without such a walk.
    pub unpublished: Option<Vec<StepRange>>,
}

impl KnownCode {
    /// The code at an offset in an image, with its step once that has been looked up.
    #[inline]
    pub fn in_image(
        &mut self,
        image: ImageKey,
        offset: FileOffset,
    ) -> &mut (CodeId, Option<StepId>) {
        let new = || (self.table.rows.insert(Code::InImage(image, offset)), None);
        self.in_images.entry((image, offset)).or_insert_with(new)
    }

    /// Caches a step for later walks, ours and the BPF program's.
    pub fn remember(&mut self, image: ImageKey, offset: FileOffset, id: CodeId, step: StepId) {
        self.recent.insert(image, offset, (id, step));
        self.queue_for_kernel(StepRange::at(image, offset, step));
    }

    fn queue_for_kernel(&mut self, range: StepRange) {
        if let Some(queue) = &mut self.unpublished
            && !queue.last().is_some_and(|last| last.covers(&range))
        {
            queue.push(range);
        }
    }

    /// Queues the step at an offset for the BPF walk's cache again, if we know it.
    pub fn requeue_for_kernel(&mut self, image: ImageKey, offset: FileOffset) {
        if let Some(&(_, Some(step))) = self.in_images.get(&(image, offset)) {
            self.queue_for_kernel(StepRange::at(image, offset, step));
        }
    }

    /// The step of some code in a file, if it has been looked up.
    pub fn step_of(&self, id: CodeId) -> Option<&Step> {
        let Code::InImage(image, offset) = self.table.rows[id] else { return None };
        Some(self.steps.get(self.in_images.get(&(image, offset))?.1?))
    }

    #[inline]
    pub fn in_kernel(&mut self, address: Address) -> CodeId {
        let new = || self.table.rows.insert(Code::Kernel(address));
        *self.in_kernel.entry(address).or_insert_with(new)
    }

    /// The frame for a line of a function that `lines` has interned.
    #[inline]
    pub fn line(&mut self, function: &Arc<SourceFunction>, line: u32) -> CodeId {
        self.lines.id(&mut self.table, function, line)
    }

    /// The code of a marker.
    pub fn marker(&mut self, marker: Marker) -> CodeId {
        self.stand_in(marker.name(), ImageKind::Marker(marker))
    }

    /// The code for all the samples of a kind that have no instruction to show, such as
    /// `[unknown]`.
    pub fn label(&mut self, name: &'static str) -> CodeId {
        self.stand_in(name, ImageKind::Label)
    }

    fn stand_in(&mut self, name: &'static str, kind: ImageKind) -> CodeId {
        *self.markers.entry(name).or_insert_with(|| {
            let image = self.images.intern(Image::without_file(name, kind));
            self.table.rows.insert(Code::InImage(image, FileOffset(0)))
        })
    }

    /// Frees the code that is not live, and the images that hold no live code and are not `needed`.
    /// Freed ids are reused, so the caches that are keyed by them are emptied.
    pub fn sweep(&mut self, is_live: Table<CodeId, bool>, needed: &FxHashSet<ImageKey>) {
        self.in_images.retain(|_, (code, _)| is_live[*code]);
        self.in_kernel.retain(|_, code| is_live[*code]);
        self.markers.retain(|_, code| is_live[*code]);
        self.facts = FxHashMap::default();
        self.calls = FxHashMap::default();
        self.reconsidered = FxHashSet::default();
        self.decoded = KnownFrames::default();
        self.recent.clear();
        if let Some(queue) = &mut self.unpublished {
            queue.clear();
        }
        self.lines.sweep(&is_live);
        self.table.rows.sweep(&is_live);
        self.lines.free_unused_functions();
        let with_code = self.table.rows.iter().filter_map(|(_, code)| code.image());
        self.images.sweep(with_code.chain(needed.iter().copied()));
    }
}
