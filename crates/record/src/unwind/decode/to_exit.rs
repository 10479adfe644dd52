//! Follows a path from an instruction to the function's return, which needs no symbol.
//!
//! What the path pops and frees is what the function had pushed and reserved. Any one path tells
//! that, so we take one that goes past the fewest calls, each of which might never return.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::ProgramCounter;
use super::frame::Frame;
use super::instruction::{Flow, Instruction};
use super::machine::Machine;
use super::text::Text;
use super::value::Value;

/// How far a search may go.
pub struct Search<'a> {
    /// The most instructions to run.
    pub effort: usize,
    pub passes_calls: bool,
    /// The function, if its bounds are known. No call is taken to return to anywhere else.
    pub function: Option<Range<u64>>,
    /// The frame at instructions, other than returns, at which that is known.
    pub known: &'a dyn Fn(&Instruction) -> Option<Frame>,
}

#[derive(Clone)]
struct Path {
    address: u64,
    machine: Machine,
    calls_passed: u32,
    /// The stack pointer during each of those calls, where it differed from that of the one before.
    stacks_at_calls: Vec<Value>,
}

impl Path {
    fn pass_call(&mut self) {
        self.calls_passed += 1;
        self.stacks_at_calls.extend(self.machine.stack_pointer());
        self.stacks_at_calls.dedup();
    }

    /// Whether `frame` may be that of the code after a call that never returns.
    ///
    /// A function that makes a call has a frame of its own, and keeps the stack aligned. Where a
    /// callee may pop, only a frame pointer is right on both sides of a call.
    fn has_strayed(&self, frame: &Frame) -> bool {
        let architecture = self.machine.architecture;
        let mut sizes = self.stacks_at_calls.iter().filter_map(|&top| frame.address.minus(top));
        sizes.any(|size| {
            !architecture.is_size_of_calling_frame(size) || architecture.has_callees_that_pop()
        })
    }
}

impl Search<'_> {
    pub fn frame_at(&self, text: &mut Text<'_>, pc: ProgramCounter) -> Option<Frame> {
        let machine = Machine::new(text.architecture);
        let mut first =
            Path { address: pc.next(), machine, calls_passed: 0, stacks_at_calls: Vec::new() };
        if pc.is_in_call {
            if !self.holds(pc.next()) {
                return None;
            }
            first.machine.return_from_call();
            first.pass_call();
        }
        let mut pending = VecDeque::from([first]);
        // The stack pointer at each instruction that was run, and the calls passed on the way there.
        let mut seen = FxHashMap::default();
        let mut is_stack_steady = true;
        while let Some(mut path) = pending.pop_front() {
            loop {
                let state = (path.machine.stack_pointer(), path.calls_passed);
                if let Some(&(top, calls_passed)) = seen.get(&path.address) {
                    // A loop that moves the stack pointer runs an unknown number of times.
                    is_stack_steady &= top == state.0 || calls_passed != state.1;
                    break;
                }
                if seen.len() >= self.effort {
                    return None;
                }
                seen.insert(path.address, state);
                let Some(instruction) = text.instruction_at(path.address) else { break };
                if let Some(later) = self.frame_of(&instruction, &path.machine) {
                    let top = Value::register(text.architecture.stack_pointer());
                    match later.before(&path.machine).filter(|frame| !path.has_strayed(frame)) {
                        Some(frame) if is_stack_steady || frame.address.root != top.root => {
                            return Some(frame);
                        }
                        _ => break,
                    }
                }
                if !self.advance(&mut path, &instruction, &mut pending) {
                    break;
                }
            }
        }
        None
    }

    fn holds(&self, address: u64) -> bool {
        self.function.as_ref().is_none_or(|function| function.contains(&address))
    }

    fn frame_of(&self, instruction: &Instruction, machine: &Machine) -> Option<Frame> {
        match instruction.flow {
            Flow::Return => Some(Frame::empty(machine.architecture)),
            _ => (self.known)(instruction),
        }
    }

    /// Runs one instruction, and says whether the path goes on at once.
    fn advance(
        &self,
        path: &mut Path,
        instruction: &Instruction,
        pending: &mut VecDeque<Path>,
    ) -> bool {
        path.machine.run(instruction);
        path.address = instruction.end;
        match instruction.flow {
            Flow::Jump(target) => path.address = target,
            Flow::Branch(target) => {
                // We go round a loop before we leave it, to see whether it moves the stack pointer.
                let (now, later) = (target.min(instruction.end), target.max(instruction.end));
                pending.push_front(Path { address: later, ..path.clone() });
                path.address = now;
            }
            Flow::Call(_) => {
                path.pass_call();
                pending
                    .extend((self.passes_calls && self.holds(path.address)).then(|| path.clone()));
                return false;
            }
            _ => return instruction.falls_through(),
        }
        true
    }
}
