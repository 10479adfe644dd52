//! What the unwinder asks about the sampled process. `processes/locator.rs` has the answers.

use super::{Cut, State, Step, StepId, StepSummary};
use crate::code::CodeId;

/// The code of the sampled process, as a walk needs to know it.
pub trait ProcessCode {
    /// The id and step of an instruction, or of the call before a return address.
    fn locate(&mut self, address: u64, is_return_address: bool) -> Option<(CodeId, StepId)>;
    /// Hints that an instruction, and any return addresses among `words`, are about to be located.
    fn prefetch(&self, instruction: u64, words: impl Iterator<Item = u64>);
    /// A fast lookup of the call before a return address, which knows only those located lately.
    fn known_calls(&self) -> impl FnMut(u64) -> Option<(CodeId, StepSummary)>;
    /// Like [`Self::known_calls`], but gives the id of the step.
    fn known_steps(&self) -> impl FnMut(u64) -> Option<(CodeId, StepId)>;
    fn step(&self, id: StepId) -> &Step;
    /// Whether the BPF walk's step of this number does what the step `id` does.
    fn agrees_with_kernel(&self, id: StepId, number: u16) -> bool;
    fn summary(&self, id: StepId) -> StepSummary;
    /// Whether an address lies in an executable mapping.
    fn is_code(&self, address: u64) -> bool;
    /// Whether a function can return to an address: a call precedes it, or it ends a signal or a
    /// fiber.
    fn is_return_address(&mut self, address: u64) -> bool;
    /// Looks for a better step for code whose own has led nowhere, and says whether it found one.
    fn reconsider(&mut self, id: CodeId, is_in_call: bool) -> bool;
    /// Whether a frame that has been located is at a call in Go code.
    fn is_go_call(&mut self, id: CodeId) -> bool;
    /// The function that the call before a return address leads to, or `[unknown]` if it is
    /// indirect.
    fn callee_before(&mut self, return_address: u64) -> Option<CodeId>;
    /// Receives the stack pointer of the outermost frame, if a walk has got there.
    fn note_outermost(&mut self, _stack_pointer: u64) {}
    /// Lets a runtime that owns the code at an address append its frames and step past them. Gives
    /// the address at which their caller resumes, or `None` if no runtime owns the code.
    fn walk_in_runtime(
        &mut self,
        _state: &mut State<'_>,
        _address: u64,
        _is_return_address: bool,
        _frames: &mut Vec<CodeId>,
    ) -> Option<Result<u64, Cut>> {
        None
    }
    /// Lets a runtime append the frames of one return address, without stepping. Gives whether that
    /// code keeps a frame pointer, or `None` if no runtime owns it.
    fn name_in_runtime(&mut self, _return_address: u64, _frames: &mut Vec<CodeId>) -> Option<bool> {
        None
    }
    /// The highest address that is code.
    fn last_address(&self) -> u64;
}
