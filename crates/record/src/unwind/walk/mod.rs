//! Takes step after step through a sample's stack.

mod chain;
mod in_kernel;

use operf_symbols::unwind::{FrameAddress, Machine};

use super::state::State;
use super::{Architecture, Step, StepId, Summary};
use crate::code::CodeId;
use chain::{follow_chain, reach_at};
pub use in_kernel::{finish_walk, walks_agree};
use operf_wire::{Registers, Sample, USUAL_STACK_BYTES};

/// More frames than the largest copy of a stack can hold; only a loop gets here.
pub const DEPTH_LIMIT: usize = 16_384;

/// The code of the process that was sampled.
pub trait Code {
    /// The location of an instruction, or of the call before a return address, and the way on.
    fn locate(&mut self, address: u64, is_return_address: bool) -> Option<(CodeId, StepId)>;
    /// Hints that an instruction, and any return addresses among `words`, are about to be located.
    fn prefetch(&self, instruction: u64, words: impl Iterator<Item = u64>);
    /// A quick way to the calls before those return addresses that were located lately.
    fn known_calls(&self) -> impl FnMut(u64) -> Option<(CodeId, Summary)>;
    /// The same, for the ids of their steps.
    fn known_steps(&self) -> impl FnMut(u64) -> Option<(CodeId, StepId)>;
    fn step(&self, id: StepId) -> &Step;
    /// Whether the kernel's step of this number does what the step `id` does.
    fn agrees_with_kernel(&self, id: StepId, number: u16) -> bool;
    fn summary(&self, id: StepId) -> Summary;
    fn is_code(&self, address: u64) -> bool;
    /// Whether a function can return to an address: a call precedes it, or it ends a signal or a fiber.
    fn is_return_address(&mut self, address: u64) -> bool;
    /// Looks for a better step for code whose own has led nowhere, and says whether it found one.
    fn reconsider(&mut self, id: CodeId, is_in_call: bool) -> bool;
    /// Whether a frame that has been located is at a call in Go code.
    fn is_go_call(&mut self, id: CodeId) -> bool;
    /// The start of the function that the call before a return address leads to, or a stand-in.
    fn callee_before(&mut self, return_address: u64) -> Option<CodeId>;
    /// Hears the stack pointer of the outermost frame, if a walk has got there through the copy.
    fn note_outermost(&mut self, _stack_pointer: u64) {}
    /// Has a runtime append its frames, if the code is its own, and return where their caller resumes.
    fn walk_in_runtime(
        &mut self,
        _state: &mut State<'_>,
        _address: u64,
        _is_return_address: bool,
        _frames: &mut Vec<CodeId>,
    ) -> Option<Result<u64, Cut>> {
        None
    }
    /// The same for one return address alone. It says whether that code keeps a frame pointer.
    fn name_in_runtime(&mut self, _return_address: u64, _frames: &mut Vec<CodeId>) -> Option<bool> {
        None
    }
    /// The highest address that is code.
    fn last_address(&self) -> u64;
}

/// How far a walk got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// To the thread's entry.
    Whole,
    /// To the end of the copy of the stack.
    EndOfCopy,
    /// To a frame with a page that was never touched, at which the kernel stops copying.
    Hole { start: u64, length: u64 },
    /// To a switch of stacks, past which no frame pointers led.
    OtherStack,
    /// To code whose caller cannot be told.
    NoRule,
    /// To a precise instruction, whose callers the interrupt came too late to see.
    Unproved,
    /// To code from which the kernel took the step of other code, that had been there before.
    StaleStep,
}

/// Why a runtime has found no caller of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub reach: Reach,
    /// Whether the kernel's chain can go on from that frame.
    pub keeps_frame_pointer: bool,
}

/// Whether the kernel's chain began at the frame pointer among the registers, if the copy shows that.
pub fn chain_fits_registers(
    architecture: Architecture,
    registers: &Registers<'_>,
    sample: &Sample<'_>,
) -> Option<bool> {
    let state = State::new(architecture, registers, sample.stack);
    let frame = state.register(architecture.frame_pointer())?;
    let saved = state.memory.word(frame.checked_add(architecture.word_size())?)?;
    Some(saved == u64::from_ne_bytes(*sample.user_chain.get(1)?))
}

/// Appends the user-mode frames of a sample to `frames`, innermost first.
pub fn walk(
    architecture: Architecture,
    registers: &Registers<'_>,
    sample: &Sample<'_>,
    code: &mut impl Code,
    frames: &mut Vec<CodeId>,
) -> Reach {
    walk_from(architecture, registers, false, sample, code, frames)
}

/// The same, from a frame that may stand at a return address.
#[inline]
fn walk_from(
    architecture: Architecture,
    registers: &Registers<'_>,
    is_in_call: bool,
    sample: &Sample<'_>,
    code: &mut impl Code,
    frames: &mut Vec<CodeId>,
) -> Reach {
    let top = sample.stack[..sample.stack.len().min(USUAL_STACK_BYTES)].as_chunks().0;
    // Without frame pointers, the kernel's chain ends at once.
    let words = if sample.user_chain.len() > 4 { sample.user_chain } else { top };
    code.prefetch(sample.ip.0, words.iter().map(|word| u64::from_ne_bytes(*word)));
    let start = (registers, is_in_call);
    let before = frames.len();
    // With the architecture known, the compiler makes short work of each register's number.
    let mut outcome = match architecture {
        Architecture::X86_64 => try_walk(Architecture::X86_64, start, sample, code, frames, true),
        Architecture::Arm64 => try_walk(Architecture::Arm64, start, sample, code, frames, true),
        Architecture::X86 => None,
    };
    loop {
        match (outcome, &frames[before..]) {
            (Some(Reach::NoRule), [inner @ .., last])
                if code.reconsider(*last, is_in_call || !inner.is_empty()) => {}
            (Some(reach), _) => return reach,
            (None, _) => {}
        }
        frames.truncate(before);
        let whole_rules = try_walk(architecture, start, sample, code, frames, false);
        outcome = whole_rules.or(Some(Reach::NoRule));
    }
}

/// Takes compact steps from a return address for as long as they are known. Returns where they end, if any was.
#[inline(always)]
fn hop_along(
    architecture: Architecture,
    state: &mut State<'_>,
    mut address: u64,
    code: &impl Code,
    frames: &mut Vec<CodeId>,
    frame_limit: usize,
) -> Option<u64> {
    let (memory, mut pointers) = (state.memory, state.pointers()?);
    let mask = architecture.address_mask(|| code.last_address());
    let (mut known_call, before) = (code.known_calls(), frames.len());
    while frames.len() < frame_limit
        && let Some((location, Summary { compact: Some(compact), .. })) = known_call(address)
        && let Some((callers, return_address)) = compact.take(pointers, |at| memory.word(at))
    {
        frames.push(location);
        (pointers, address) = (callers, return_address & mask);
    }
    (frames.len() > before).then(|| {
        state.hop_to(pointers);
        address
    })
}

/// Compact steps lose track of most registers. The result is `None` if a later rule may need them.
#[inline(always)]
fn try_walk(
    architecture: Architecture,
    (registers, mut is_return_address): (&Registers<'_>, bool),
    sample: &Sample<'_>,
    code: &mut impl Code,
    frames: &mut Vec<CodeId>,
    may_hop: bool,
) -> Option<Reach> {
    let mut state = State::new(architecture, registers, sample.stack);
    let first_frame = state.register(architecture.frame_pointer()).unwrap_or(0);
    let mut address = state.register(architecture.program_counter())?;
    let mut has_hopped = false;
    let frame_limit = frames.len() + DEPTH_LIMIT;
    loop {
        if may_hop
            && is_return_address
            && let Some(end) =
                hop_along(architecture, &mut state, address, code, frames, frame_limit)
        {
            (address, has_hopped) = (end, true);
        }
        state.set(architecture.program_counter(), Some(address));
        if frames.len() >= frame_limit {
            return Some(Reach::NoRule);
        }
        match code.walk_in_runtime(&mut state, address, is_return_address, frames) {
            None => {}
            Some(Ok(caller)) if code.is_return_address(caller) => {
                (address, is_return_address) = (caller, true);
                continue;
            }
            Some(Err(Cut { reach: Reach::EndOfCopy, keeps_frame_pointer })) => {
                return Some(match state.rest_of_chain(first_frame, sample.user_chain) {
                    Some(chain) if keeps_frame_pointer => {
                        follow_chain(architecture, false, chain, code, frames)
                    }
                    _ => Reach::EndOfCopy,
                });
            }
            Some(_) => return (!has_hopped).then_some(Reach::NoRule),
        }
        let Some((location, id)) = code.locate(address, is_return_address) else {
            return Some(Reach::NoRule);
        };
        frames.push(location);
        let (step, summary) = (code.step(id), code.summary(id));
        if has_hopped && summary.compact.is_none() && matches!(step, Step::Rule { .. }) {
            return None;
        }
        let outcome = state.step(id, code);
        if let (Ok(0) | Err(Reach::Whole), Some(stack_pointer)) =
            (outcome, state.register(architecture.stack_pointer()))
        {
            code.note_outermost(stack_pointer);
        }
        // Some libraries of threads and fibers mark the end with a null return address.
        if outcome == Ok(0) {
            return Some(reach_at_null(architecture, (location, id), is_return_address, code));
        }
        let step = code.step(id);
        match outcome {
            Ok(caller) => address = caller & architecture.address_mask(|| code.last_address()),
            Err(Reach::EndOfCopy | Reach::OtherStack) => {
                let skips_caller = *step == Step::OtherStack { skips_caller: true };
                let leads_to_chain = summary.keeps_frame_pointer
                    || skips_caller
                    || *step == Step::FramePointerUnlessLeaf;
                let hole = state.hole(step, sample.stack_room);
                let reach = match state.rest_of_chain(first_frame, sample.user_chain) {
                    Some(chain) if leads_to_chain => {
                        follow_chain(architecture, skips_caller, chain, code, frames)
                    }
                    _ => reach_at(step),
                };
                return hole.filter(|_| reach != Reach::Whole).or(Some(reach));
            }
            Err(reach) => return Some(reach),
        }
        is_return_address = !step.is_signal_frame();
    }
}

/// How far a walk has got whose last step led to a null return address.
///
/// Assembly often has a table that says nothing of what it pushes, so the null may be a saved register.
/// An empty frame is thus believed only in a call, and if the instructions do not contradict it.
#[cold]
fn reach_at_null(
    architecture: Architecture,
    (location, id): (CodeId, StepId),
    is_in_call: bool,
    code: &mut impl Code,
) -> Reach {
    let Step::Rule { rule, .. } = code.step(id) else { return Reach::NoRule };
    let is_empty = matches!(rule.frame_address, FrameAddress::Register(base, size)
        if base == architecture.stack_pointer() && size <= architecture.word_size() as i64);
    let is_end =
        !rule.is_signal_frame && (!is_empty || is_in_call && !code.reconsider(location, true));
    if is_end { Reach::Whole } else { Reach::NoRule }
}

#[cfg(test)]
mod tests;
