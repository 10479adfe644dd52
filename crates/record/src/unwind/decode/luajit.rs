//! LuaJIT's compiled traces on x86-64, which are neither called nor return.
//!
//! The interpreter jumps to a trace, which runs in the interpreter's frame, and may add room for
//! spills below it. Its caller is thus the one that entered the interpreter, such as `lua_pcall`.

use operf_symbols::unwind::{Cfa, Rule, Saved};

use super::ProgramCounter;
use super::instruction::{Effect, Flow, Instruction, Register};
use super::text::Text;
use crate::Architecture;

const ARCHITECTURE: Architecture = Architecture::X86_64;
/// The size of the interpreter's frame while a trace runs, including its return address.
const INTERPRETER_FRAME: i64 = 96;
/// Where the interpreter has pushed its caller's rbp, rbx, r15 and r14.
const PUSHED: [(Register, i64); 4] = [(6, -16), (3, -24), (15, -32), (14, -40)];
/// The stack slots of r12 and r13 depend on how LuaJIT was built, so they count as lost.
const LOST: [Register; 2] = [12, 13];
/// How far we look for a trace's head, and for its end.
const LONGEST_TRACE: u64 = 16 << 10;

/// The rule at `pc` in a trace; `None` if the code is not one.
pub fn rule_in_trace(text: &mut Text<'_>, pc: ProgramCounter) -> Option<Rule> {
    if text.architecture != ARCHITECTURE {
        return None;
    }
    // A side trace takes over its parent's spill room, so only the end of a trace shows all of it.
    // A loop has no end, and there the head must do.
    let reserved = reserved_at_head(text, pc.next())?;
    let spills = freed_at_end(text, pc.next()).unwrap_or(reserved);
    let saved = PUSHED.map(|(register, slot)| (register, Saved::At(slot)));
    Some(Rule {
        cfa: Cfa::Register(ARCHITECTURE.stack_pointer(), spills + INTERPRETER_FRAME),
        return_address: Saved::At(-8),
        registers: saved.into_iter().chain(LOST.map(|lost| (lost, Saved::Undefined))).collect(),
        is_signal_frame: false,
    })
}

/// How far an instruction moves the stack pointer, if that is all it does.
fn stack_move(instruction: &Instruction) -> Option<i64> {
    match instruction.effects().collect::<Vec<_>>()[..] {
        [Effect::Move { to, from, addend }] if [to, from] == [ARCHITECTURE.stack_pointer(); 2] => {
            Some(addend)
        }
        _ => None,
    }
}

/// Whether code starts with `movl $NUMBER, -OFFSET(%r14)`, by which a trace says that it is
/// running.
fn is_head(code: &[u8]) -> bool {
    matches!(code, [0x41, 0xc7, 0x86, _, _, 0xff, 0xff, _, _, 0, 0, ..])
}

/// The room that the trace around `address` reserves just before its head.
fn reserved_at_head(text: &mut Text<'_>, address: u64) -> Option<i64> {
    /// `add $N, %rsp` has a byte or four for the amount.
    const LENGTHS: [u64; 2] = [4, 7];
    // What lies before a trace is not code, so decoding forwards from there could miss the head.
    let behind = address.saturating_sub(LONGEST_TRACE)..address.saturating_add(1);
    let head = text.find_last(behind, is_head, |_, head| Some(head))?;
    let addend = LENGTHS.into_iter().find_map(|length| {
        stack_move(&text.instruction_at(head.checked_sub(length)?).filter(|it| it.end == head)?)
    });
    Some(-addend.unwrap_or(0))
}

/// The room that the trace frees just before it jumps on to the next.
fn freed_at_end(text: &mut Text<'_>, address: u64) -> Option<i64> {
    let rest = text.in_order(address).take_while(|it| it.address - address < LONGEST_TRACE);
    let before_jump =
        rest.take_while(|it| !matches!(it.flow, Flow::Jump(_) | Flow::Trap)).last()?;
    stack_move(&before_jump)
}
