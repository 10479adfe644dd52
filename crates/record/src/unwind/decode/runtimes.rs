//! Steps in the code of language runtimes, which keeps to the calling convention only in part.

use std::ops::Range;

use super::ProgramCounter;
use super::frame::{Frame, has_frame_record};
use super::from_start::Paths;
use super::instruction::Instruction;
use super::landmarks::{Prologue, frame_at_setup};
use super::luajit::rule_in_trace;
use super::text::Text;
use super::to_exit::Search;
use super::value::Value;
use crate::unwind::step::{RuleOrigin, Step};

/// The most instructions to run in search of a prologue or an epilogue close by.
const NEARBY: usize = 64;
/// The most instructions to run in search of a return. JIT code changes, so searches are not
/// cached.
const FAR: usize = 2000;

/// The step in JIT code, which is trusted to keep a frame pointer unless it shows that it does not.
pub fn step_in_jit_code(
    text: &mut Text<'_>,
    pc: ProgramCounter,
    function: Option<Range<u64>>,
) -> Step {
    let architecture = text.architecture;
    let start = function.as_ref().map(|function| function.start);
    let prologue = Prologue::before(text, pc.next(), start);
    if prologue == Prologue::SetsFramePointer && pc.is_in_call {
        return Step::FramePointer;
    }
    let lacks_frame_pointer = prologue == Prologue::LacksFramePointer;
    let search = Search {
        effort: if prologue == Prologue::SetsFramePointer { NEARBY } else { FAR },
        // Runtimes put tables after their calls to slow paths, and those would decode as anything.
        passes_calls: lacks_frame_pointer,
        function,
        known: &|instruction: &Instruction| frame_at_setup(architecture, instruction),
    };
    let decoded = |frame: Frame| Step::Rule {
        rule: frame.rule(architecture),
        origin: RuleOrigin::Decoded { else_frame_pointer: !lacks_frame_pointer },
    };
    let frame_pointer = Value::register(architecture.frame_pointer());
    match search.frame_at(text, pc) {
        Some(frame) if frame.address.root == frame_pointer.root && !lacks_frame_pointer => {
            return Step::FramePointer;
        }
        Some(frame) => return decoded(frame),
        None if prologue == Prologue::SetsFramePointer => return Step::FramePointer,
        None => {}
    }
    if let Some(rule) = rule_in_trace(text, pc) {
        Step::Rule { rule, origin: RuleOrigin::Decoded { else_frame_pointer: false } }
    } else if lacks_frame_pointer {
        Step::Unknown
    } else if !pc.is_in_call && architecture.link_register().is_none() {
        // The code may be a leaf without a frame. Only on x86 can the walk check that, by the top
        // of the stack.
        decoded(Frame::empty(architecture))
    } else {
        Step::FramePointer
    }
}

/// The step in a function of Go's runtime that moves to another stack.
pub fn step_in_stack_switch(
    text: &mut Text<'_>,
    pc: ProgramCounter,
    function: &Range<u64>,
) -> Step {
    let architecture = text.architecture;
    let callers_frame_pointer = Value::register(architecture.frame_pointer());
    let entry = Frame::empty(architecture);
    let mut step = Step::Unknown;
    let Some(paths) = Paths::follow(text, function) else { return step };
    paths.replay(|address, _, machine| {
        if address != pc.address {
            return;
        }
        let has_moved = machine.stack_pointer().and_then(|top| top.minus(entry.address)).is_none();
        let frame_pointer = machine.register(architecture.frame_pointer());
        step = match Frame::after(machine) {
            Some(frame) if !has_moved => Step::Rule {
                rule: frame.rule(architecture),
                origin: RuleOrigin::Decoded { else_frame_pointer: false },
            },
            _ if has_frame_record(machine) => Step::OtherStack { skips_caller: false },
            _ if frame_pointer == Some(callers_frame_pointer) => {
                Step::OtherStack { skips_caller: true }
            }
            _ => Step::Unknown,
        };
    });
    step
}
