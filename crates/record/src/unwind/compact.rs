//! The steps of nearly all compiled code, which need only the stack pointer and the frame pointer.
//!
//! A full rule restores every callee-saved register, but those matter only if some outer frame
//! computes its CFA from one. A compact step skips them, and is two loads and an addition. It is
//! also the only kind of step that the BPF walk can take. With full rules alone, a stack takes
//! 50% longer (`server`).

use operf_symbols::unwind::{Cfa, Rule, Saved};

use super::{Architecture, RuleOrigin, Step};
use crate::KernelStep;

/// What a rule says of the stack pointer, the frame pointer and the return address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CompactStep {
    /// Whether the CFA is an offset from the frame pointer, or else from the stack pointer.
    is_from_frame_pointer: bool,
    /// How far below the stack pointer a saved register is still in use.
    room_below_stack: u8,
    /// The distance from that register to the CFA.
    frame_size: u32,
    /// How far below the CFA the return address is.
    return_address: u32,
    /// How far below the CFA the caller's frame pointer is; 0 if the function does not save it.
    frame_pointer: u32,
}

/// The stack pointer and the frame pointer of a frame.
#[derive(Clone, Copy, Debug)]
pub struct Pointers {
    pub stack: u64,
    pub frame: u64,
}

impl CompactStep {
    /// The compact form of a step, if it has one.
    pub fn of(architecture: Architecture, step: &Step) -> Option<Self> {
        let rule = match step {
            // The result of a decoded rule must be checked, and that of a compact step never is.
            Step::Rule { origin: RuleOrigin::Decoded { .. }, .. } => return None,
            Step::Rule { rule, .. } => rule,
            _ => return None,
        };
        let Cfa::Register(base, frame_size) = rule.cfa else { return None };
        let stack_pointer = architecture.stack_pointer();
        let frame_pointer = architecture.frame_pointer();
        let below = |saved: &Saved| match *saved {
            Saved::At(offset @ ..0) => u32::try_from(offset.unsigned_abs()).ok(),
            _ => None,
        };
        let is_plain = !rule.is_signal_frame
            && [stack_pointer, frame_pointer].contains(&base)
            && rule.saved(stack_pointer).is_none()
            && architecture.link_register().is_none_or(|link| rule.saved(link).is_none());
        is_plain.then_some(Self {
            is_from_frame_pointer: base == frame_pointer,
            room_below_stack: architecture.room_below_stack(),
            frame_size: frame_size.try_into().ok()?,
            return_address: below(&rule.return_address)?,
            frame_pointer: rule.saved(frame_pointer).map_or(Some(0), below)?,
        })
    }

    /// The form in which the BPF walk takes a step, if it can.
    pub fn for_kernel(architecture: Architecture, step: &Step) -> Option<KernelStep> {
        let (compact, return_address) = match step {
            Step::Outermost | Step::FiberExit => return Some(KernelStep::Outermost),
            // An arm64 function may still have its return address in the link register. The rest of
            // its rule is converted as if that had been saved.
            Step::Rule { rule, origin }
                if architecture.link_register().map(Saved::InRegister).as_ref()
                    == Some(&rule.return_address) =>
            {
                let rule = Rule { return_address: Saved::At(-8), ..rule.clone() };
                (Self::of(architecture, &Step::Rule { rule, origin: *origin })?, None)
            }
            _ => {
                let compact = Self::of(architecture, step)?;
                (compact, Some(compact.return_address))
            }
        };
        let Self { is_from_frame_pointer, frame_size, frame_pointer, .. } = compact;
        Some(KernelStep::Compact {
            is_from_frame_pointer,
            frame_size,
            return_address,
            frame_pointer,
        })
    }

    /// The caller's pointers and the return address, given `word` to read the stack. Anything
    /// unusual gives `None`, and is left to the full rule.
    #[inline]
    pub fn take(
        &self,
        from: Pointers,
        word: impl Fn(u64) -> Option<u64>,
    ) -> Option<(Pointers, u64)> {
        let base = if self.is_from_frame_pointer { from.frame } else { from.stack };
        let stack = base.checked_add(self.frame_size.into()).filter(|&to| to >= from.stack)?;
        let return_address = word(stack.checked_sub(self.return_address.into())?)?;
        let slot = stack.checked_sub(self.frame_pointer.into())?;
        // Compilers leave a register's rule standing after the epilogue has popped it.
        let is_saved = self.frame_pointer != 0
            && slot.wrapping_add(self.room_below_stack.into()) >= from.stack;
        let frame = if is_saved { word(slot)? } else { from.frame };
        (return_address != 0).then_some((Pointers { stack, frame }, return_address))
    }
}
