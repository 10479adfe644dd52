//! Recognises the few stretches of code at which frames and stacks begin.

use super::frame::Frame;
use super::instruction::{Effect, Flow, Instruction};
use super::machine::Machine;
use super::text::Text;
use super::value::Value;
use crate::Architecture;

/// How far before an instruction we look for its function's prologue.
pub const LOOK_BACK: u64 = 4096;

/// Whether the code that a call returns to ends the thread, as in the child's half of `clone`.
pub fn is_thread_entry(text: &mut Text<'_>, return_address: u64) -> bool {
    /// Such code only passes the result on, and loads the number of the system call.
    const LENGTH: usize = 6;
    // The register for the number of a system call, and the number of `exit`.
    let (number_register, exit) = match text.architecture {
        Architecture::X86_64 => (0, 60),
        Architecture::X86 => (0, 1),
        Architecture::Arm64 => (8, 93),
    };
    if text.call_before(return_address).is_none_or(|call| call.flow != Flow::Call(None)) {
        return false;
    }
    let mut machine = Machine::new(text.architecture);
    for instruction in text.in_order(return_address).take(LENGTH) {
        match instruction.flow {
            Flow::Next => machine.run(&instruction),
            Flow::SystemCall => {
                return machine.register(number_register).and_then(Value::as_constant)
                    == Some(exit);
            }
            _ => break,
        }
    }
    false
}

/// Whether a return address is one that a library has put at the bottom of a fiber's stack.
///
/// No call precedes it, and its short code cannot return: its last instruction, before a trap or at
/// `function_end`, is a call. A stray pointer to a function that does return is not like that.
pub fn is_fiber_exit(text: &mut Text<'_>, return_address: u64, function_end: Option<u64>) -> bool {
    const LENGTH: usize = 32;
    if text.call_before(return_address).is_some() {
        return false;
    }
    // On arm64, glibc jumps to `exit`. Elsewhere a last jump is the tail call of an ordinary
    // function.
    let may_end_in_jump = text.architecture == Architecture::Arm64;
    let mut has_left = false;
    for instruction in text.in_order(return_address).take(LENGTH) {
        has_left = match instruction.flow {
            Flow::Call(_) => true,
            Flow::Jump(_) => may_end_in_jump,
            Flow::Nop => has_left,
            Flow::Trap => return has_left,
            Flow::Return | Flow::ComputedJump(_) | Flow::TailCall => return false,
            _ => false,
        };
        if Some(instruction.end) == function_end {
            return has_left;
        }
    }
    false
}

/// What the nearest prologue before an instruction does with the frame pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prologue {
    SetsFramePointer,
    /// The prologue saves the frame pointer like any other register, or makes a frame without it.
    LacksFramePointer,
    /// No prologue is in sight. V8, for one, has another function build some of its frames.
    Unseen,
}

impl Prologue {
    /// Looks back from `address`, no further than `function_start`.
    pub fn before(text: &mut Text<'_>, address: u64, function_start: Option<u64>) -> Self {
        /// A long function's own prologue is out of reach of the look back, and lies within this.
        const HEAD: u64 = 64;
        let start = function_start.unwrap_or(0);
        let nearby = address.saturating_sub(LOOK_BACK).max(start)..address;
        let head =
            function_start.map_or(0..0, |_| start..nearby.start.min(start.saturating_add(HEAD)));
        // We try every address, as the data before a function would put a sweep out of step.
        let is_arm64 = text.architecture == Architecture::Arm64;
        let may_match = |code: &[u8]| is_arm64 || may_start_x86_prologue(code);
        let check = |text: &mut Text<'_>, at| Self::starting_at(text, at, address);
        let shown = [nearby, head].into_iter().find_map(|it| text.find_last(it, may_match, check));
        shown.unwrap_or_else(|| {
            let first = function_start.filter(|&start| start < address);
            match first.and_then(|start| text.instruction_at(start)) {
                Some(first) if first.writes(text.architecture.stack_pointer()) => {
                    Self::LacksFramePointer
                }
                _ => Self::Unseen,
            }
        })
    }

    /// What the code from `address` up to `end` shows, if it starts with a part of a prologue.
    fn starting_at(text: &mut Text<'_>, address: u64, end: u64) -> Option<Self> {
        let architecture = text.architecture;
        let instruction = text.instruction_at(address).filter(|it| it.end <= end)?;
        if instruction.frame_pointer_set_to(architecture).is_some() {
            return Some(Self::SetsFramePointer);
        }
        let pointers = (Some(architecture.frame_pointer()), architecture.stack_pointer());
        let saves = instruction.effects().any(
            |effect| matches!(effect, Effect::Store { from, base, .. } if (from, base) == pointers),
        );
        // A push has one byte, which proves little until the frame is seen to be made.
        let is_sure = instruction.end - address > 1
            || text.instruction_at(instruction.end).is_some_and(|next| {
                matches!(next.effects().next(), Some(Effect::Move { to, .. }) if to == pointers.1)
                    && next.end - next.address > 2
            });
        (saves && is_sure).then_some(Self::LacksFramePointer)
    }
}

/// Whether code may start with `push %bp`, `mov %sp, %bp` or `mov %bp, N(%sp)`.
fn may_start_x86_prologue(code: &[u8]) -> bool {
    let without_prefix = code.strip_prefix(&[0x48]).unwrap_or(code);
    matches!(without_prefix, [0x55, ..] | [0x89, 0xe5 | 0x6c | 0xac, ..] | [0x8b, 0xec, ..])
}

/// The frame at an instruction that sets the frame pointer, in code that is trusted to keep one.
pub fn frame_at_setup(architecture: Architecture, instruction: &Instruction) -> Option<Frame> {
    let distance = instruction.frame_pointer_set_to(architecture)?;
    Frame::with_record_at(
        architecture,
        Value::register(architecture.stack_pointer()).plus(distance)?,
    )
}

/// The addresses at or before `address` that control may not fall into, nearest first.
///
/// A function starts at such an address, but so do many blocks.
pub fn possible_starts(text: &mut Text<'_>, address: u64) -> Vec<u64> {
    let mut starts = Vec::new();
    let mut is_cut_off = false;
    for instruction in text.sweep(address.saturating_sub(LOOK_BACK)..address + 1) {
        if is_cut_off && !matches!(instruction.flow, Flow::Nop | Flow::Trap) {
            starts.push(instruction.address);
        }
        is_cut_off = match instruction.flow {
            Flow::Nop => is_cut_off,
            Flow::Call(_) => true,
            _ => !instruction.falls_through(),
        };
    }
    starts.reverse();
    starts
}
