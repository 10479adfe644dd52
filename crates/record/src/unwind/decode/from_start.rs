//! Follows every path from a function's start, which gives the frame at each instruction on them.
//!
//! This is a dataflow analysis: basic blocks are run until what is known at the start of each holds
//! for all the paths to it.
//!
//! The pitfall is a call that never returns, such as to `abort`. What follows it is some other
//! block or function, which we would enter with the wrong stack. That shows as a contradiction
//! further on, and we then start again without going past that call.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::Frame;
use super::instruction::{Flow, Instruction};
use super::machine::Machine;
use super::text::Text;

/// The most instructions that we run for one function, which takes some tens of milliseconds.
const EFFORT: usize = 400_000;

/// The machine at the start of a block.
#[derive(Clone)]
struct Arrival {
    machine: Machine,
    /// The last call that the path went past, by its end.
    last_call: Option<u64>,
    /// Whether only padding has come since that call.
    follows_call: bool,
}

impl Arrival {
    /// The call to blame if this path ends in a contradiction.
    fn suspect(&self) -> Option<u64> {
        // Where a callee may pop, the fault can lie with any earlier call.
        let is_sure = self.follows_call || !self.machine.architecture.has_callees_that_pop();
        self.last_call.filter(|_| is_sure)
    }
}

/// The calls of which one must be the cause of a contradiction.
struct Suspects([Option<u64>; 2]);

/// The control-flow graph of one function, with the machine at the start of each block.
pub struct Paths {
    instructions: FxHashMap<u64, Instruction>,
    /// The addresses that are jumped to.
    labels: FxHashSet<u64>,
    /// The calls that are taken never to return, by their ends.
    dead_ends: FxHashSet<u64>,
    blocks: BTreeMap<u64, Arrival>,
    /// How many more instructions may be run.
    effort: usize,
}

impl Paths {
    /// `None` if the code is too long, or is not that of a function that starts there.
    pub fn follow(text: &mut Text<'_>, function: &Range<u64>) -> Option<Self> {
        let mut paths = Self::decode(text, function)?;
        let machine = Machine::new(text.architecture);
        let entry = Arrival { machine, last_call: None, follows_call: false };
        while let Err(Suspects(calls)) = paths.settle(function.start, entry.clone()) {
            let before = paths.dead_ends.len();
            paths.dead_ends.extend(calls.into_iter().flatten());
            if paths.dead_ends.len() == before {
                return None;
            }
        }
        Some(paths)
    }

    /// Decodes the instructions that can be reached from the function's start.
    fn decode(text: &mut Text<'_>, function: &Range<u64>) -> Option<Self> {
        let mut instructions = FxHashMap::default();
        let mut labels = FxHashSet::from_iter([function.start]);
        let mut pending = vec![function.start];
        while let Some(address) = pending.pop() {
            if !function.contains(&address) || instructions.contains_key(&address) {
                continue;
            }
            let Some(instruction) = text.instruction_at(address) else { continue };
            if let Flow::Jump(target) | Flow::Branch(target) = instruction.flow {
                labels.insert(target);
                pending.push(target);
            }
            if instruction.falls_through() {
                pending.push(instruction.end);
            }
            instructions.insert(address, instruction);
            if instructions.len() > EFFORT / 8 {
                return None;
            }
        }
        Some(Self {
            instructions,
            labels,
            dead_ends: FxHashSet::default(),
            blocks: BTreeMap::new(),
            effort: EFFORT,
        })
    }

    /// The instructions from a label up to the next, or until control leaves them.
    fn block(&self, label: u64) -> impl Iterator<Item = &Instruction> {
        std::iter::successors(self.instructions.get(&label), |last| {
            let is_within = self.goes_past(last) && !self.labels.contains(&last.end);
            self.instructions.get(&last.end).filter(|_| is_within)
        })
    }

    fn goes_past(&self, instruction: &Instruction) -> bool {
        instruction.falls_through() && !self.dead_ends.contains(&instruction.end)
    }

    /// Runs blocks until what is known at the start of each holds for all the paths to it.
    fn settle(&mut self, start: u64, entry: Arrival) -> Result<(), Suspects> {
        self.blocks = BTreeMap::from([(start, entry)]);
        let mut pending = BTreeSet::from([start]);
        while let Some(label) = pending.pop_first() {
            let length = self.block(label).count();
            self.effort = self.effort.checked_sub(length).ok_or(Suspects([None; 2]))?;
            for (target, arrival) in self.run_block(label)? {
                if self.instructions.contains_key(&target) && self.arrive(target, arrival)? {
                    pending.insert(target);
                }
            }
        }
        Ok(())
    }

    /// Returns the labels that the block leads to, and how it gets there.
    fn run_block(&self, label: u64) -> Result<Vec<(u64, Arrival)>, Suspects> {
        let mut path = self.blocks[&label].clone();
        let mut exits = Vec::new();
        for instruction in self.block(label) {
            path.machine.run(instruction);
            path.follows_call &= instruction.flow == Flow::Nop;
            match instruction.flow {
                Flow::Call(_) => {
                    path.last_call = Some(instruction.end);
                    path.follows_call = true;
                }
                Flow::Jump(target) | Flow::Branch(target) => exits.push((target, path.clone())),
                Flow::Return if !returns_to_caller(&path.machine) => {
                    return Err(Suspects([path.suspect(), None]));
                }
                _ => {}
            }
            if self.goes_past(instruction) && self.labels.contains(&instruction.end) {
                exits.push((instruction.end, path.clone()));
            }
        }
        Ok(exits)
    }

    /// Adds a path to a label, and says whether its block must be run again.
    fn arrive(&mut self, label: u64, new: Arrival) -> Result<bool, Suspects> {
        let Some(old) = self.blocks.get_mut(&label) else {
            self.blocks.insert(label, new);
            return Ok(true);
        };
        let stacks_differ = old.machine.stack_pointer() != new.machine.stack_pointer();
        let has_changed = old.machine.join(&new.machine);
        // After `alloca` the stack pointers rightly differ, but another register then gives the
        // CFA.
        if stacks_differ && has_changed && Frame::after(&old.machine).is_none() {
            // With no call to blame, the code does move the stack pointer by a varying amount.
            if old.last_call.or(new.last_call).is_none() {
                return Ok(true);
            }
            return Err(Suspects(match (old.follows_call, new.follows_call) {
                (true, false) => [old.suspect(), None],
                (false, true) => [new.suspect(), None],
                _ => [old.suspect(), new.suspect()],
            }));
        }
        Ok(has_changed)
    }

    /// Shows `visit` the machine before each instruction, and within each call.
    ///
    /// Each comes with the address by which a walk asks for it, which for a call is its last byte.
    pub fn replay(&self, mut visit: impl FnMut(u64, &Instruction, &Machine)) {
        for (&label, arrival) in &self.blocks {
            let mut machine = arrival.machine.clone();
            for instruction in self.block(label) {
                visit(instruction.address, instruction, &machine);
                machine.run(instruction);
                if let Flow::Call(_) = instruction.flow {
                    visit(instruction.end - 1, instruction, &machine);
                }
            }
        }
    }
}

/// Whether a return here would go to the caller, as far as we can tell where it would go.
fn returns_to_caller(machine: &Machine) -> bool {
    let entry = Frame::empty(machine.architecture);
    let is_stack_followed =
        machine.stack_pointer().is_some_and(|top| top.minus(entry.address).is_some());
    let is_frame_freed = machine.evaluate(entry.address) == Some(entry.address);
    // Runtimes that pop their arguments move the return address, or compute the stack pointer.
    let is_address_moved = machine.architecture.link_register().is_none()
        && machine.evaluate(entry.return_address) == Some(entry.return_address);
    let is_frame_of_callee = machine.stack_pointer().is_some_and(|top| {
        top.as_register_plus().is_some_and(|(base, _)| base == machine.architecture.frame_pointer())
    });
    is_address_moved || is_frame_freed || !(is_stack_followed || is_frame_of_callee)
}
