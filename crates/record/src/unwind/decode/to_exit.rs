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

/// The settings of a search for a return.
pub struct Search<'a> {
    /// The most instructions to run.
    pub effort: usize,
    /// Whether a path may go on after a call.
    pub passes_calls: bool,
    /// The function, if its bounds are known. No call is taken to return to anywhere else.
    pub function: Option<Range<u64>>,
    /// Gives the frame at an instruction, if it is known. That ends a path just as a return does.
    pub known: &'a dyn Fn(&Instruction) -> Option<Frame>,
}

/// One path from the sampled instruction, as far as it has been run.
#[derive(Clone)]
struct Path {
    /// The next instruction to run.
    address: u64,
    machine: Machine,
    calls_passed: u32,
    /// The stack pointer during each call that was passed, without repeats.
    stacks_at_calls: Vec<Value>,
}

impl Path {
    fn pass_call(&mut self) {
        self.calls_passed += 1;
        self.stacks_at_calls.extend(self.machine.stack_pointer());
        self.stacks_at_calls.dedup();
    }

    /// Whether the path may have run past a call that never returns, so that `frame` is another
    /// function's.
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
    /// The frame at `pc`, from the first path that reaches a known frame.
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
        // The stack pointer at each instruction that was run, and the calls passed on the way
        // there.
        let mut seen = FxHashMap::default();
        let mut is_stack_steady = true;
        while let Some(mut path) = pending.pop_front() {
            loop {
                let stack_pointer = path.machine.stack_pointer();
                if let Some(&(earlier, calls_passed)) = seen.get(&path.address) {
                    // A loop that moves the stack pointer runs an unknown number of times.
                    if earlier != stack_pointer && calls_passed == path.calls_passed {
                        is_stack_steady = false;
                    }
                    break;
                }
                if seen.len() >= self.effort {
                    return None;
                }
                seen.insert(path.address, (stack_pointer, path.calls_passed));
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
                let now = target.min(instruction.end);
                let later = target.max(instruction.end);
                pending.push_front(Path { address: later, ..path.clone() });
                path.address = now;
            }
            Flow::Call(_) => {
                path.pass_call();
                // The path goes to the back of the queue, behind those with fewer calls.
                if self.passes_calls && self.holds(path.address) {
                    pending.push_back(path.clone());
                }
                return false;
            }
            _ => return instruction.falls_through(),
        }
        true
    }
}
