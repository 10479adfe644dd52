//! The walk: takes step after step through a sample's stack.
//!
//! The first attempt takes compact steps wherever it can. Those lose all registers but two, so if
//! it then meets a rule that may need another, the walk is repeated with full rules. It is also
//! repeated if it ends at a rule that the instructions contradict, once that rule has been
//! replaced.

mod chain;
mod in_kernel;
mod take_step;

use operf_symbols::unwind::{Cfa, Machine};

use super::state::State;
use super::{Architecture, Cut, ProcessCode, Reach, Step, StepId, StepSummary};
use crate::code::CodeId;
use chain::{follow_chain, reach_at};
pub use in_kernel::{finish_walk, walks_agree};
use operf_wire::{Registers, Sample, USUAL_STACK_BYTES};

/// More frames than the largest copy of a stack can hold; only a loop gets here.
pub const DEPTH_LIMIT: usize = 16_384;

/// Whether the kernel's chain began at the frame pointer among the registers, if the copy shows
/// that.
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
    code: &mut impl ProcessCode,
    frames: &mut Vec<CodeId>,
) -> Reach {
    walk_from(architecture, registers, false, sample, code, frames)
}

/// Like [`walk()`]. With `is_in_call`, the program counter in `registers` is a return address.
#[inline]
fn walk_from(
    architecture: Architecture,
    registers: &Registers<'_>,
    is_in_call: bool,
    sample: &Sample<'_>,
    code: &mut impl ProcessCode,
    frames: &mut Vec<CodeId>,
) -> Reach {
    let top = sample.stack[..sample.stack.len().min(USUAL_STACK_BYTES)].as_chunks().0;
    // Return addresses to prefetch come from the kernel's chain. Without frame pointers that ends
    // at once, and the top of the stack is the next best guess. Without the prefetch, the recorder
    // takes 12% longer (`race`, with unwind tables).
    let words = if sample.user_chain.len() > 4 { sample.user_chain } else { top };
    code.prefetch(sample.ip.0, words.iter().map(|word| u64::from_ne_bytes(*word)));
    let start = (registers, is_in_call);
    let before = frames.len();
    // The first attempt takes compact steps. 32-bit programs go straight to the full rules.
    let mut outcome = match architecture {
        Architecture::X86 => None,
        _ => try_walk(architecture, start, sample, code, frames, true),
    };
    loop {
        if let Some(reach) = outcome {
            // A table's rule that has led nowhere may be wrong. If it gets replaced, we try again.
            let has_new_rule = reach == Reach::NoRule
                && match &frames[before..] {
                    [inner @ .., last] => code.reconsider(*last, is_in_call || !inner.is_empty()),
                    [] => false,
                };
            if !has_new_rule {
                return reach;
            }
        }
        frames.truncate(before);
        let by_full_rules = try_walk(architecture, start, sample, code, frames, false);
        outcome = by_full_rules.or(Some(Reach::NoRule));
    }
}

/// The inner loop: takes compact steps from a return address for as long as they are cached.
/// Returns the return address at which they end, if any was taken.
#[inline]
fn take_compact_steps(
    architecture: Architecture,
    state: &mut State<'_>,
    mut address: u64,
    code: &impl ProcessCode,
    frames: &mut Vec<CodeId>,
    frame_limit: usize,
) -> Option<u64> {
    let memory = state.memory;
    let mut pointers = state.pointers()?;
    let mask = architecture.address_mask(|| code.last_address());
    let mut known_call = code.known_calls();
    let before = frames.len();
    while frames.len() < frame_limit
        && let Some((location, StepSummary { compact: Some(compact), .. })) = known_call(address)
        && let Some((callers, return_address)) = compact.take(pointers, |at| memory.word(at))
    {
        frames.push(location);
        pointers = callers;
        address = return_address & mask;
    }
    if frames.len() == before {
        return None;
    }
    state.set_pointers(pointers);
    Some(address)
}

/// One attempt at a walk. Compact steps lose most registers, so the result is `None` if they were
/// taken and a later rule may need what they lost.
fn try_walk(
    architecture: Architecture,
    (registers, mut is_return_address): (&Registers<'_>, bool),
    sample: &Sample<'_>,
    code: &mut impl ProcessCode,
    frames: &mut Vec<CodeId>,
    allows_compact: bool,
) -> Option<Reach> {
    let mut state = State::new(architecture, registers, sample.stack);
    let first_frame = state.register(architecture.frame_pointer()).unwrap_or(0);
    let mut address = state.register(architecture.program_counter())?;
    let mut took_compact = false;
    let frame_limit = frames.len() + DEPTH_LIMIT;
    loop {
        if allows_compact
            && is_return_address
            && let Some(end) =
                take_compact_steps(architecture, &mut state, address, code, frames, frame_limit)
        {
            address = end;
            took_compact = true;
        }
        state.set(architecture.program_counter(), Some(address));
        if frames.len() >= frame_limit {
            return Some(Reach::NoRule);
        }
        // A runtime such as the JVM steps through its own generated code.
        match code.walk_in_runtime(&mut state, address, is_return_address, frames) {
            None => {}
            Some(Ok(caller)) if code.is_return_address(caller) => {
                address = caller;
                is_return_address = true;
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
            // The runtime may have failed for want of a register that compact steps lost.
            Some(_) => return (!took_compact).then_some(Reach::NoRule),
        }
        let Some((location, id)) = code.locate(address, is_return_address) else {
            return Some(Reach::NoRule);
        };
        frames.push(location);
        let step = code.step(id);
        let summary = code.summary(id);
        if took_compact && summary.compact.is_none() && matches!(step, Step::Rule { .. }) {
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
            return Some(reach_at_null(architecture, location, id, is_return_address, code));
        }
        let step = code.step(id);
        match outcome {
            Ok(caller) => address = caller & architecture.address_mask(|| code.last_address()),
            // The copy has no more to give, but the kernel's chain may go on from here.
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
                return Some(match hole {
                    Some(hole) if reach != Reach::Whole => hole,
                    _ => reach,
                });
            }
            Err(reach) => return Some(reach),
        }
        // A signal interrupts its frame before an instruction, and not in a call.
        is_return_address = !step.is_signal_frame();
    }
}

/// How far a walk has got whose last step led to a null return address.
///
/// Assembly often has a table that says nothing of what it pushes, so the null may be a saved
/// register. An empty frame is thus believed only in a call, and if the instructions do not
/// contradict it.
#[cold]
fn reach_at_null(
    architecture: Architecture,
    location: CodeId,
    id: StepId,
    is_in_call: bool,
    code: &mut impl ProcessCode,
) -> Reach {
    let Step::Rule { rule, .. } = code.step(id) else { return Reach::NoRule };
    let is_empty = matches!(rule.cfa, Cfa::Register(base, size)
        if base == architecture.stack_pointer() && size <= architecture.word_size() as i64);
    let is_end =
        !rule.is_signal_frame && (!is_empty || is_in_call && !code.reconsider(location, true));
    if is_end { Reach::Whole } else { Reach::NoRule }
}

#[cfg(test)]
mod tests;
