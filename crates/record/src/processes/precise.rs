//! Finds the callers of a precise instruction, which Intel's PEBS and AMD's IBS give.
//!
//! The processor records that instruction, but the interrupt comes some time later, and the sample
//! mixes the two moments:
//!
//! - Its mode and address are the instruction's. So is the program counter among the registers,
//!   if that is in user mode.
//! - The kernel's call chain is the interrupt's, and starts with the interrupt's own address.
//! - The other registers are the interrupt's, or with PEBS on some processors and kernels those
//!   right after the instruction. Nothing in the sample says which.
//! - The stack is copied at the interrupt, from that stack pointer.
//!
//! The function may have called another meanwhile, or returned. So the instruction takes the place
//! of the frame that lies in its own function, and has no callers if there is no such frame.
//!
//! `perf record --call-graph dwarf` leaves out the chain, and with it the interrupt's address. A
//! caller is then accepted if it calls this function, a stub or a pointer, so it can be the caller
//! of a function that ran just afterwards.

use operf_profile::Address;
use operf_wire::{Registers, Sample, Word};

use super::locator::{Locator, call_sites};
use crate::Architecture;
use crate::code::{Code, CodeId};
use crate::known_code::{CodeFacts, FunctionKey};
use crate::unwind::{ProcessCode, Reach, Step, chain_fits_registers, walk};

/// How many calls the thread is taken to make, at most, before the interrupt comes.
const CALLS_MEANWHILE: usize = 8;

/// A stack that may be the precise instruction's, innermost first.
struct Candidate<'f> {
    frames: &'f mut Vec<CodeId>,
    reach: Reach,
}

impl Candidate<'_> {
    /// Whether both have callers, and the same as far as they go.
    fn agrees_with(&self, other: &Self) -> bool {
        let mut callers = self.frames.iter().zip(other.frames.iter()).skip(1).peekable();
        callers.peek().is_some() && callers.all(|(ours, theirs)| ours == theirs)
    }
}

/// The search for the callers of one precise instruction.
struct Search<'l, 'a> {
    locator: &'l mut Locator<'a>,
    architecture: Option<Architecture>,
    /// The precise instruction.
    leaf: CodeId,
}

impl Search<'_, '_> {
    fn facts(&mut self, code: CodeId) -> CodeFacts {
        self.locator.code.facts(code, self.architecture, self.locator.host)
    }

    /// How deep in `frames` the precise instruction's function is.
    fn depth_in(&mut self, frames: &[CodeId]) -> Option<usize> {
        let function = self.facts(self.leaf).function;
        let mut near = frames.iter().take(1 + CALLS_MEANWHILE);
        near.position(|&frame| frame == self.leaf || self.facts(frame).function == function)
    }

    /// Makes the precise instruction the innermost frame, in place of the frame at `depth` and its
    /// callees. Without a depth, the instruction is left with no callers.
    fn graft(&mut self, frames: &mut Vec<CodeId>, depth: Option<usize>, reach: Reach) -> Reach {
        let Some(depth) = depth else {
            frames.clear();
            frames.push(self.leaf);
            return Reach::Unproved;
        };
        frames.drain(..depth);
        // In unnamed code, later names could show the two to be different functions. The
        // interrupt's own frame stays true either way.
        if !matches!(self.facts(self.leaf).function, FunctionKey::Undecided(_)) {
            frames[0] = self.leaf;
        }
        reach
    }

    /// Walks a sample's stack with `start` as the program counter.
    fn walk_from<'f>(
        &mut self,
        architecture: Architecture,
        registers: &Registers<'_>,
        start: Word,
        sample: &Sample<'_>,
        frames: &'f mut Vec<CodeId>,
    ) -> Candidate<'f> {
        let mut values = [Word::default(); 64];
        let counter = architecture.kernel_number(architecture.program_counter()).unwrap_or(0);
        let registers = registers.with(counter, start, &mut values);
        let mut code = self.locator.unwinding(architecture).without_counting();
        let reach = walk(architecture, &registers, sample, &mut code, frames);
        Candidate { frames, reach }
    }

    /// Walks twice: the *late* walk takes the registers as the interrupt's, and the *early* walk as
    /// the instruction's. A result is kept only if the code bears it out.
    fn unwind(
        &mut self,
        architecture: Architecture,
        registers: &Registers<'_>,
        sample: &Sample<'_>,
        frames: &mut Vec<CodeId>,
        spare: &mut Vec<CodeId>,
    ) -> Reach {
        let mut code = self.locator.unwinding(architecture).without_counting();
        if code.locate(sample.ip.0, false).is_some_and(|(_, id)| *code.step(id) == Step::Unknown) {
            // No moment would give such code a caller, so the precision is not to blame.
            frames.push(self.leaf);
            return Reach::NoRule;
        }
        let fits = chain_fits_registers(architecture, registers, sample);
        let mut late = None;
        if let Some(&interrupted) = sample.user_chain.first() {
            // If the registers are not the interrupt's, its chain is all that we have of it.
            let chain_alone = Sample { stack: &[], stack_room: 0, ..*sample };
            let own = if fits == Some(false) { &chain_alone } else { sample };
            let found = self.walk_from(architecture, registers, interrupted, own, frames);
            match self.depth_in(found.frames) {
                Some(0) => late = Some(found),
                // A wrong start would not have led to a return address in this very function.
                depth @ Some(_) => return self.graft(found.frames, depth, found.reach),
                None => {}
            }
        }
        let user_chain = if fits == Some(true) { sample.user_chain } else { &[] };
        let own = Sample { user_chain, ..*sample };
        let early = self.walk_from(architecture, registers, sample.ip.0.to_ne_bytes(), &own, spare);

        let leaf = self.facts(self.leaf);
        // If neither the instruction nor what followed has changed the frame, one of the two walks
        // started from the right registers.
        let one_is_right = !leaf.may_move_stack && (late.is_some() || sample.user_chain.is_empty());
        let agree = late.as_ref().is_some_and(|late| late.agrees_with(&early));
        let mut is_borne_out = |candidate: &Candidate<'_>| match candidate.frames[..] {
            [_, caller, ..] => {
                let caller = self.facts(caller);
                caller.callee == Some(leaf.function)
                    || one_is_right && (agree || caller.may_call_any)
            }
            [_] => candidate.reach == Reach::Whole,
            [] => false,
        };
        let late = late.filter(&mut is_borne_out).map(|late| late.reach);
        let early = is_borne_out(&early).then_some(early.reach);
        match (late, early) {
            // Both are plausible and they name different callers, so neither can be trusted.
            (Some(_), Some(_)) if !agree && frames.len() + spare.len() > 2 => {
                self.graft(frames, None, Reach::Unproved)
            }
            (Some(reach), None) => self.graft(frames, Some(0), reach),
            (Some(reach), Some(_)) if frames.len() >= spare.len() => {
                self.graft(frames, Some(0), reach)
            }
            (_, Some(reach)) => {
                frames.clone_from(spare);
                self.graft(frames, Some(0), reach)
            }
            (None, None) => self.graft(frames, None, Reach::Unproved),
        }
    }
}

/// Whether the interrupt of a sample in user mode may have come at another instruction.
#[inline]
pub fn is_displaced(sample: &Sample<'_>) -> bool {
    let is_elsewhere = |first: &Word| Address(u64::from_ne_bytes(*first)) != sample.ip;
    sample.is_precise || sample.user_chain.first().is_some_and(is_elsewhere)
}

/// Fills the empty `frames` for a precise instruction in user mode, unless that is in no mapping.
#[cold]
pub fn user_frames(
    locator: &mut Locator<'_>,
    architecture: Option<Architecture>,
    sample: &Sample<'_>,
    frames: &mut Vec<CodeId>,
    spare: &mut Vec<CodeId>,
) -> Reach {
    let Some(leaf) = locator.code_at(sample.ip, false) else { return Reach::NoRule };
    let mut search = Search { locator, architecture, leaf };
    let reach = match architecture.zip(sample.registers.as_ref()) {
        Some((architecture, registers)) => {
            spare.clear();
            search.unwind(architecture, registers, sample, frames, spare)
        }
        None if sample.user_chain.is_empty() => return Reach::Whole,
        None => {
            let reach = search.locator.follow_user_chain(sample, false, frames);
            let depth = search.depth_in(frames);
            search.graft(frames, depth, reach)
        }
    };
    // JIT code counts its hits, and only now do we know which address this sample is credited to.
    if let Code::Jit(row) = &locator.code.table.rows[frames[0]] {
        locator.code_at(row.address, true);
    }
    reach
}

/// Fills the empty `frames` for a precise instruction in the kernel.
#[cold]
pub fn kernel_frames(
    locator: &mut Locator<'_>,
    sample: &Sample<'_>,
    frames: &mut Vec<CodeId>,
) -> Reach {
    frames.extend(call_sites(sample.kernel_chain).map(|at| locator.code.in_kernel(at)));
    let leaf = locator.code.in_kernel(sample.ip);
    let mut search = Search { locator, architecture: None, leaf };
    let depth = search.depth_in(frames);
    search.graft(frames, depth, Reach::Whole)
}
