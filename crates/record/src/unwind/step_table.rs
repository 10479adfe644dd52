//! Interns steps, so that each instruction needs only a small id for its own.

use indexmap::IndexSet;
use operf_profile::{Id, Table, define_id};
use rustc_hash::FxBuildHasher;

use super::compact::CompactStep;
use super::{Architecture, Step};
use crate::{KernelStep, MOST_KERNEL_STEPS};

define_id!(pub StepId);

impl StepId {
    /// The step's number in the BPF walk's table, if there is room for it there.
    #[inline]
    pub fn kernel_number(self) -> Option<u16> {
        let number = self.index() + 1;
        (number < MOST_KERNEL_STEPS).then_some(number as u16)
    }
}

/// What a walk most often needs to know of a step.
#[derive(Clone, Copy, Debug)]
pub struct StepSummary {
    pub compact: Option<CompactStep>,
    pub keeps_frame_pointer: bool,
}

/// The distinct steps, interned. A large program has a few hundred, so they stay in the processor's
/// cache.
#[derive(Debug, Default)]
pub struct Steps {
    steps: IndexSet<(Architecture, Step), FxBuildHasher>,
    summaries: Table<StepId, StepSummary>,
}

impl Steps {
    pub fn intern(&mut self, architecture: Architecture, step: Step) -> StepId {
        let (index, is_new) = self.steps.insert_full((architecture, step));
        if is_new {
            let (_, step) = &self.steps[index];
            self.summaries.push(StepSummary {
                compact: CompactStep::of(architecture, step),
                keeps_frame_pointer: step.keeps_frame_pointer(architecture),
            });
        }
        StepId::from_index(index)
    }

    #[inline]
    pub fn get(&self, id: StepId) -> &Step {
        &self.steps[id.index()].1
    }

    /// The steps from index `from` on that the BPF walk can take on this kernel, with their
    /// numbers.
    pub fn for_kernel(
        &self,
        kernel: Architecture,
        from: usize,
    ) -> impl Iterator<Item = (u16, KernelStep)> {
        (from..self.steps.len()).filter_map(move |index| {
            let (_, step) = self.steps.get_index(index).filter(|(own, _)| *own == kernel)?;
            StepId::from_index(index).kernel_number().zip(CompactStep::for_kernel(kernel, step))
        })
    }

    /// Whether the BPF walk's step of this number does what the step `id` does.
    pub fn agrees_with_kernel(&self, id: StepId, number: u16) -> bool {
        let taken = self.summaries.rows().get(usize::from(number).wrapping_sub(1));
        let compact = self.summaries[id].compact;
        id.kernel_number() == Some(number)
            || compact.is_some() && taken.is_some_and(|it| it.compact == compact)
    }

    pub fn summaries(&self) -> &Table<StepId, StepSummary> {
        &self.summaries
    }
}
