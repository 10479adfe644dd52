//! Recognises the places where an unwind table is right for a debugger, but not for a sample.

use gimli::constants::{DW_OP_and, DW_OP_breg0, DW_OP_deref};
use gimli::{EndianSlice, NativeEndian, Reader};
use operf_symbols::unwind::{Cfa, Rule, Saved};

use super::ProgramCounter;
use super::expression::Expression;
use super::frame::Frame;
use super::instruction::{Effect, Flow};
use super::machine::Machine;
use super::text::Text;
use super::value::{Root, Value};
use crate::Architecture;

/// Whether a rule may be that of a function that throws, such as `_Unwind_Resume`.
///
/// They alone save the registers in which a handler gets its exception.
pub fn saves_exception_registers(architecture: Architecture, rule: &Rule) -> bool {
    let registers = if architecture == Architecture::X86 { [0, 2] } else { [0, 1] };
    !rule.is_signal_frame
        && registers.iter().all(|&it| matches!(rule.saved(it), Some(Saved::At(_))))
}

/// Whether a function that throws has begun to hand over to a handler.
///
/// It does that by overwriting its return address and saved registers with those of the handler's
/// frame, which its rules go on presenting as its caller's. A walk would give callers that never
/// were. The overwriting is the last call but one before it replaces the stack pointer and jumps.
pub fn is_handing_over_exception(text: &mut Text<'_>, pc: ProgramCounter) -> bool {
    const LENGTH: usize = 48;
    let mut machine = Machine::new(text.architecture);
    let own_frame =
        [text.architecture.stack_pointer(), text.architecture.frame_pointer()].map(Root::Register);
    let mut calls = 0;
    let mut address = pc.next();
    for count in 0..LENGTH {
        let Some(instruction) = text.instruction_at(address) else { break };
        machine.run(&instruction);
        if machine.stack_pointer().is_some_and(|top| !own_frame.contains(&top.root)) {
            return true;
        }
        address = match instruction.flow {
            Flow::ComputedJump(_) => return count <= 2,
            Flow::Call(_) if calls == 1 => break,
            Flow::Call(_) => {
                calls += 1;
                instruction.end
            }
            Flow::Jump(target) => target,
            _ if instruction.falls_through() => instruction.end,
            _ => break,
        };
    }
    false
}

/// Whether a rule loads the CFA from the red zone below the stack pointer, which no sample copies.
///
/// OpenSSL's SHA-2 for AVX2 keeps it there while it moves the stack pointer through a buffer.
pub fn reads_red_zone(architecture: Architecture, rule: &Rule) -> bool {
    let Cfa::Expression(expression) = &rule.cfa else { return false };
    let mut reader = EndianSlice::new(expression, NativeEndian);
    reader.read_u8() == Ok(DW_OP_breg0.0 + architecture.stack_pointer() as u8)
        && reader.read_sleb128().is_ok_and(|offset| offset < 0)
        && reader.read_u8() == Ok(DW_OP_deref.0)
}

/// The CFA in a function whose prologue aligns the stack and then saves the old stack pointer.
///
/// The result holds for as long as the stack pointer stays within that aligned block.
pub fn cfa_of_aligned_frame(text: &mut Text<'_>, function_start: u64) -> Option<Cfa> {
    const LENGTH: usize = 32;
    let architecture = text.architecture;
    let stack_pointer = architecture.stack_pointer();
    let mut machine = Machine::new(architecture);
    let mut aligned = None;
    let prologue = text.in_order(function_start).take(LENGTH);
    for instruction in prologue.take_while(|instruction| instruction.flow == Flow::Next) {
        machine.run(&instruction);
        for effect in instruction.effects() {
            if let Effect::Mask { to, mask } = effect
                && to == stack_pointer
            {
                aligned = machine.stack_pointer().map(|block| (block, mask));
            }
        }
    }
    let (block, mask) = aligned?;
    let cfa = Frame::empty(architecture).address;
    let (slot, distance) =
        machine.slots().find_map(|(slot, saved)| Some((slot.minus(block)?, cfa.minus(saved)?)))?;
    let block = Expression::of(Value::register(stack_pointer))?.with(mask, DW_OP_and);
    Some(Cfa::Expression(block.load_at(slot).plus(distance).into()))
}
