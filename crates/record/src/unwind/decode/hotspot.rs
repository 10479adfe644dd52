//! Rules for the places in HotSpot's code at which a frame is not as the JVM states it.
//!
//! The JVM looks at its frames only in calls, and a sample can come anywhere. So we run on from there
//! to an instruction at which the frame is known.

use std::ops::Range;

use operf_symbols::unwind::Rule;

use super::ProgramCounter;
use super::frame::Frame;
use super::instruction::{Flow, Instruction, Register};
use super::text::Text;
use super::to_exit::Search;
use super::value::Value;
use crate::Architecture;

/// The instructions that are run in a method. Further from a known frame, it has the stated one.
const NEARBY: usize = 200;
/// Those that are run in a stub. The ones for ciphers and hashes are long and have few branches.
const FAR: usize = 6000;

/// The kinds of generated code that are no method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stub {
    /// It is called and returns, as a copy of an array does.
    Routine,
    /// It may end in a jump to what its caller wants to call.
    Forwarder,
    /// It pops the return address, and jumps to the caller's handler of an exception.
    Unwinder,
    /// It moves arguments from where compiled code has them to where the interpreter does, or back.
    Adapter,
    /// It replaces its caller's frame by interpreted ones.
    Deoptimizer,
}

/// How far the interpreter is with a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The frame pointer is still the caller's.
    Entering,
    /// It has just been set, and the caller's stack pointer is still in its register.
    Linking,
    Running,
    /// The frame pointer is the caller's again.
    Leaving,
}

/// What the JVM says of a compiled method.
pub struct CompiledCode<'a> {
    pub frame_size: u64,
    /// The end of the prologue.
    pub frame_complete: Option<u64>,
    /// The code that its calls lead to if their target is interpreted.
    pub call_stubs: Range<u64>,
    /// Whether the JVM may look at the frame during the call that returns to an address.
    pub is_safepoint: &'a dyn Fn(u64) -> bool,
}

fn top(architecture: Architecture) -> Value {
    Value::register(architecture.stack_pointer())
}

/// A frame of a fixed size ends in the caller's frame pointer and the return address.
fn stated_frame(architecture: Architecture, size: u64) -> Option<Frame> {
    Frame::with_record_at(architecture, top(architecture).plus(i64::try_from(size).ok()? - 16)?)
}

pub fn stated_rule(architecture: Architecture, size: u64) -> Option<Rule> {
    stated_frame(architecture, size).map(|frame| frame.rule(architecture))
}

/// The frame at a jump to the interpreter, which is told its caller's stack pointer in a register.
fn handed_over(architecture: Architecture, sender_sp: Register) -> Frame {
    let mut frame = Frame::empty(architecture);
    frame.address = Value::register(sender_sp);
    frame
}

/// The frame once it has gone, and a register has the return address.
fn returned(architecture: Architecture, register: Register) -> Frame {
    let mut frame = Frame::empty(architecture);
    (frame.address, frame.return_address) = (top(architecture), Value::register(register));
    frame
}

fn search(
    text: &mut Text<'_>,
    pc: ProgramCounter,
    effort: usize,
    known: impl Fn(&Instruction, bool) -> Option<Frame>,
) -> Option<Rule> {
    let code = text.addresses.clone();
    let known = |instruction: &Instruction| {
        let jumps_out = matches!(instruction.flow, Flow::Jump(target) if !code.contains(&target));
        known(instruction, jumps_out)
    };
    let search = Search { effort, passes_calls: true, function: None, known: &known };
    Some(search.frame_at(text, pc)?.rule(text.architecture))
}

pub fn rule_in_method(
    text: &mut Text<'_>,
    pc: ProgramCounter,
    method: &CompiledCode<'_>,
) -> Option<Rule> {
    let architecture = text.architecture;
    search(text, pc, NEARBY, |instruction, jumps_out| match instruction.flow {
        _ if method.call_stubs.contains(&instruction.address) => Some(Frame::empty(architecture)),
        _ if Some(instruction.address) == method.frame_complete => {
            stated_frame(architecture, method.frame_size)
        }
        Flow::Call(_) if (method.is_safepoint)(instruction.end) => {
            stated_frame(architecture, method.frame_size)
        }
        // It passes a call or an exception on. The handlers that come after the stubs keep the frame.
        _ if jumps_out && instruction.address < method.call_stubs.start => {
            Some(Frame::empty(architecture))
        }
        _ => None,
    })
}

pub fn rule_in_stub(
    text: &mut Text<'_>,
    pc: ProgramCounter,
    stub: Stub,
    sender_sp: Register,
) -> Option<Rule> {
    let architecture = text.architecture;
    search(text, pc, FAR, |instruction, jumps_out| match (instruction.flow, stub) {
        (Flow::ComputedJump(_), Stub::Adapter) => Some(handed_over(architecture, sender_sp)),
        (Flow::ComputedJump(_), Stub::Unwinder) => {
            let thrown_at = if architecture == Architecture::Arm64 { 3 } else { 1 };
            Some(returned(architecture, thrown_at))
        }
        (Flow::ComputedJump(_), Stub::Forwarder) => Some(Frame::empty(architecture)),
        _ => jumps_out.then(|| Frame::empty(architecture)),
    })
}

/// The rule where a piece of the interpreter, which is all of `text`, enters or leaves a method.
pub fn rule_in_interpreter(
    text: &mut Text<'_>,
    pc: ProgramCounter,
    sender_sp: Register,
) -> Option<Rule> {
    let architecture = text.architecture;
    search(text, pc, NEARBY, |instruction, jumps_out| {
        if let Some(distance) = instruction.frame_pointer_set_to(architecture) {
            let mut frame = Frame::with_record_at(architecture, top(architecture).plus(distance)?)?;
            frame.address = Value::register(sender_sp);
            return Some(frame);
        }
        let Flow::ComputedJump(Some(register)) = instruction.flow else {
            return jumps_out.then(|| handed_over(architecture, sender_sp));
        };
        // It returns with a jump, having popped the arguments from beneath the return address.
        Some(returned(architecture, register))
    })
}

/// The parts of a piece of the interpreter, which is all of `text`, in which no method is running.
pub fn phases(text: &mut Text<'_>, enters_method: bool) -> Option<Vec<(Range<u64>, Phase)>> {
    let (architecture, code) = (text.architecture, text.addresses.clone());
    if text.bytes_at(code.start).is_empty() {
        return None;
    }
    let mut phases = Vec::new();
    let mut phase = if enters_method { Phase::Entering } else { Phase::Running };
    let mut start = code.start;
    for instruction in text.sweep(code.clone()) {
        let sets_frame_pointer = instruction.frame_pointer_set_to(architecture).is_some();
        let next = match phase {
            Phase::Entering if sets_frame_pointer => Phase::Linking,
            Phase::Linking => Phase::Running,
            Phase::Running if instruction.loads(architecture.frame_pointer()) => Phase::Leaving,
            Phase::Leaving if !instruction.falls_through() => Phase::Running,
            _ => continue,
        };
        phases.push((start..instruction.end, phase));
        (start, phase) = (instruction.end, next);
    }
    phases.push((start..code.end, phase));
    phases.retain(|(_, phase)| *phase != Phase::Running);
    Some(phases)
}

/// The widest loop within `text` that has a safepoint, unless that is a call. It is empty if none has.
pub fn loop_around(text: &mut Text<'_>, safepoint: u64) -> Range<u64> {
    let mut found = safepoint..safepoint;
    if text.call_before(safepoint).is_some() {
        return found;
    }
    let heads = text.addresses.start..=safepoint;
    for instruction in text.in_order(safepoint).take(NEARBY) {
        match instruction.flow {
            Flow::Jump(head) | Flow::Branch(head) if heads.contains(&head) => {
                found = head.min(found.start)..instruction.end;
            }
            Flow::Call(_) | Flow::Return => break,
            _ => {}
        }
    }
    found
}
