//! Runs instructions on [`Value`]s, to see where they put the registers of the caller.
//!
//! It relies on the calling convention: a call leaves the stack pointer and the preserved registers
//! as they were, and no store through a pointer that we cannot follow hits a saved register.

use super::instruction::{Effect, Flow, Instruction, Register};
use super::value::{Root, Value};
use crate::Architecture;
use crate::unwind::architecture::REGISTER_COUNT;

/// The most stack slots that are tracked. Registers are saved first; later stores are spills, and a
/// long list of them would be slow to search.
const MOST_SLOTS: usize = 64;

/// The registers and the stack after some instructions, in terms of those before them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    pub architecture: Architecture,
    /// The value of each register; `None` where we cannot tell it.
    registers: [Option<Value>; REGISTER_COUNT],
    /// The words of the stack that have been written: their addresses and what they hold.
    slots: Vec<(Value, Option<Value>)>,
}

impl Machine {
    /// The machine before it has run anything, when each register holds itself.
    pub fn new(architecture: Architecture) -> Self {
        let registers = std::array::from_fn(|number| Some(Value::register(number as Register)));
        Self { architecture, registers, slots: Vec::new() }
    }

    pub fn register(&self, register: Register) -> Option<Value> {
        self.registers[usize::from(register)]
    }

    /// The registers whose values are known.
    pub fn registers(&self) -> impl Iterator<Item = (Register, Value)> + '_ {
        (0..).zip(&self.registers).filter_map(|(register, value)| Some((register, (*value)?)))
    }

    /// The addresses and values of the words that are known to have been stored.
    pub fn slots(&self) -> impl Iterator<Item = (Value, Value)> + '_ {
        self.slots.iter().filter_map(|&(address, value)| Some((address, value?)))
    }

    pub fn stack_pointer(&self) -> Option<Value> {
        self.register(self.architecture.stack_pointer())
    }

    pub fn load(&self, address: Value) -> Option<Value> {
        match self.slots.iter().find(|(slot, _)| *slot == address) {
            Some(&(_, value)) => value,
            None => address.loaded(),
        }
    }

    /// What `value` comes to, if its registers and memory are those of this machine now.
    pub fn evaluate(&self, value: Value) -> Option<Value> {
        let Root::Register(register) = value.root else { return None };
        let mut result = self.register(register)?;
        for offset in value.load_offsets() {
            result = self.load(result.plus(offset)?)?;
        }
        result.plus(value.offset())
    }

    pub fn run(&mut self, instruction: &Instruction) {
        for effect in instruction.effects() {
            self.apply(effect);
        }
        // A stack pointer that we have lost track of becomes the root of new values.
        let stack_pointer = self.architecture.stack_pointer();
        if self.stack_pointer().is_none() && instruction.writes(stack_pointer) {
            self.set(stack_pointer, Some(Value::of(Root::NewStack(instruction.address as u32))));
        }
        match instruction.flow {
            // A call with effects is to a thunk, and those effects are all that the thunk does.
            Flow::Call(_) if instruction.effects().next().is_none() => self.return_from_call(),
            // The result comes in the register that DWARF numbers 0 on all our architectures.
            Flow::SystemCall => self.set(0, None),
            _ => {}
        }
    }

    /// Forgets the registers that a callee is free to change.
    pub fn return_from_call(&mut self) {
        let preserved = self.architecture.preserved_registers().iter();
        let kept =
            preserved.fold(1 << self.architecture.stack_pointer(), |bits, it| bits | 1 << it);
        self.apply(Effect::Clobber(!kept));
    }

    fn set(&mut self, register: Register, value: Option<Value>) {
        self.registers[usize::from(register)] = value;
    }

    fn sum(&self, register: Register, addend: i64) -> Option<Value> {
        self.register(register)?.plus(addend)
    }

    fn constant_in(&self, register: Register) -> Option<i64> {
        self.register(register)?.as_constant()
    }

    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::Move { to, from, addend } => self.set(to, self.sum(from, addend)),
            Effect::Add { to, from, operand, sign } => {
                let amount = self.constant_in(operand);
                self.set(to, amount.and_then(|amount| self.sum(from, sign * amount)));
            }
            Effect::Constant { to, value, keep } => {
                let old = if keep == 0 { Some(0) } else { self.constant_in(to) };
                self.set(to, old.and_then(|old| Value::of(Root::Zero).plus(old & keep | value)));
            }
            Effect::Mask { to, .. } => self.set(to, None),
            Effect::Load { to, base, offset } => {
                self.set(to, self.sum(base, offset).and_then(|address| self.load(address)));
            }
            Effect::Store { from, base, offset } => {
                if let Some(address) = self.sum(base, offset).filter(|&it| self.is_on_stack(it)) {
                    self.store(address, from.and_then(|from| self.register(from)));
                }
            }
            Effect::Clobber(mut bits) => {
                while let Some(value) = self.registers.get_mut(bits.trailing_zeros() as usize) {
                    *value = None;
                    bits &= bits - 1;
                }
            }
        }
    }

    fn is_on_stack(&self, address: Value) -> bool {
        let entry = Value::register(self.architecture.stack_pointer());
        [self.stack_pointer(), Some(entry)]
            .into_iter()
            .flatten()
            .any(|it| address.minus(it).is_some())
    }

    fn store(&mut self, address: Value, value: Option<Value>) {
        match self.slots.iter().position(|(slot, _)| *slot == address) {
            Some(index) => self.slots[index].1 = value,
            None if self.slots.len() < MOST_SLOTS => self.slots.push((address, value)),
            None => {}
        }
    }

    /// Merges two paths: keeps only what also holds in `other`, and says whether anything changed.
    pub fn join(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        let mut meet = |ours: &mut Option<Value>, theirs: Option<Value>| {
            has_changed |= ours.take_if(|ours| Some(*ours) != theirs).is_some();
        };
        for (ours, theirs) in self.registers.iter_mut().zip(other.registers) {
            meet(ours, theirs);
        }
        for (address, ours) in &mut self.slots {
            meet(ours, other.load(*address));
        }
        for &(address, _) in &other.slots {
            if self.slots.len() < MOST_SLOTS && self.slots.iter().all(|(ours, _)| *ours != address)
            {
                self.slots.push((address, None));
                has_changed = true;
            }
        }
        has_changed
    }
}
