//! Rules for the places in HotSpot's code at which a frame is not as the JVM states it.
//!
//! The JVM states a frame's size only for safepoints, but a sample can come anywhere, as in a
//! prologue or an epilogue. So we run on from the sample to an instruction at which the frame is
//! known, and carry that frame back.

use std::ops::Range;

use operf_symbols::unwind::Rule;

use super::ProgramCounter;
use super::frame::Frame;
use super::instruction::{Flow, Instruction, Register};
use super::text::Text;
use super::to_exit::Search;
use super::value::Value;
use crate::Architecture;

/// The most instructions to run in a method. Code further than this from a known frame is taken to
/// have the stated one.
const NEARBY: usize = 200;
/// The most instructions to run in a stub. Those for ciphers and hashes are long and straight.
const FAR: usize = 6000;

/// The kinds of generated code that are no method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stub {
    /// A stub that is called and returns, such as one that copies an array.
    Routine,
    /// A stub that may end in a jump to what its caller wants to call.
    Forwarder,
    /// A stub that pops the return address, and jumps to the caller's exception handler.
    Unwinder,
    /// An i2c or c2i adapter, which moves arguments between compiled code's and the interpreter's
    /// layout.
    Adapter,
    /// A stub that replaces its caller's compiled frame by interpreted ones.
    Deoptimizer,
}

/// How far the interpreter is with a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The frame pointer is still the caller's.
    Entering,
    /// The frame pointer has just been set, and the caller's stack pointer is still in its
    /// register.
    Linking,
    /// The frame is complete.
    Running,
    /// The frame pointer is the caller's again.
    Leaving,
}

/// What the JVM says of a compiled method.
pub struct CompiledCode<'a> {
    pub frame_size: u64,
    /// The end of the prologue.
    pub frame_complete: Option<u64>,
    /// The stubs that the method's calls go through if their target is interpreted.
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

/// The rule for a complete frame of the `size` that the JVM states.
pub fn stated_rule(architecture: Architecture, size: u64) -> Option<Rule> {
    stated_frame(architecture, size).map(|frame| frame.rule(architecture))
}

/// The frame at a jump to the interpreter, which is told its caller's stack pointer in a register.
fn handed_over(architecture: Architecture, sender_sp: Register) -> Frame {
    let mut frame = Frame::empty(architecture);
    frame.address = Value::register(sender_sp);
    frame
}

/// The frame after it has been popped, when `register` has the return address.
fn returned(architecture: Architecture, register: Register) -> Frame {
    let mut frame = Frame::empty(architecture);
    frame.address = top(architecture);
    frame.return_address = Value::register(register);
    frame
}

/// Runs on from `pc` to a return, or to an instruction whose frame is `known`. That function is
/// also told whether the instruction jumps out of `text`.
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

/// The rule at `pc` in a compiled method (an nmethod), if a known frame is near.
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
        // A jump out of the body passes a call or an exception on, with the frame popped. The
        // handlers that come after the call stubs keep the frame.
        _ if jumps_out && instruction.address < method.call_stubs.start => {
            Some(Frame::empty(architecture))
        }
        _ => None,
    })
}

/// The rule at `pc` in a stub. `sender_sp` is the register in which the interpreter is given its
/// caller's stack pointer.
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

/// The rule where an interpreter codelet, which is all of `text`, enters or leaves a method.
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
        // The interpreter returns with a jump, having popped the arguments and the return address.
        Some(returned(architecture, register))
    })
}

/// The parts of an interpreter codelet, which is all of `text`, in which the frame is incomplete.
pub fn phases(text: &mut Text<'_>, enters_method: bool) -> Option<Vec<(Range<u64>, Phase)>> {
    let architecture = text.architecture;
    let code = text.addresses.clone();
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
        start = instruction.end;
        phase = next;
    }
    phases.push((start..code.end, phase));
    phases.retain(|(_, phase)| *phase != Phase::Running);
    Some(phases)
}

/// The widest loop within `text` around a safepoint poll. The range is empty if there is no loop,
/// or if the safepoint is a call.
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
