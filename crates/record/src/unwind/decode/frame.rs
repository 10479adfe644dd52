//! Where the caller's registers are at one instruction: a row of the unwind table that is missing.

use operf_symbols::unwind::{Cfa, Rule, Saved};

use super::expression::Expression;
use super::instruction::Register;
use super::machine::Machine;
use super::value::{Root, Value};
use crate::Architecture;

/// The caller's values, in terms of the registers and the memory at the instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The canonical frame address: the caller's stack pointer before its call.
    pub address: Value,
    pub return_address: Value,
    /// One for each of [`Architecture::preserved_registers`]; `None` if it is lost.
    preserved: Vec<Option<Value>>,
}

impl Frame {
    /// The frame at a function's first instruction, and at its return.
    pub fn empty(architecture: Architecture) -> Self {
        let top = Value::register(architecture.stack_pointer());
        let pushed =
            if architecture.link_register().is_some() { 0 } else { architecture.word_size() };
        let preserved = architecture.preserved_registers().iter();
        Self {
            address: top.plus(pushed as i64).expect("a word is a small offset"),
            return_address: return_address_at_entry(architecture),
            preserved: preserved.map(|&register| Some(Value::register(register))).collect(),
        }
    }

    /// The frame whose frame record (the caller's frame pointer, then the return address) is at
    /// `record`.
    pub fn with_record_at(architecture: Architecture, record: Value) -> Option<Self> {
        let word = architecture.word_size() as i64;
        let is_saved = |&register: &Register| register == architecture.frame_pointer();
        let preserved = architecture.preserved_registers().iter();
        Some(Self {
            address: record.plus(2 * word)?,
            return_address: record.plus(word)?.loaded()?,
            preserved: preserved.map(|it| record.loaded().filter(|_| is_saved(it))).collect(),
        })
    }

    /// The frame after `machine` has run from a function's first instruction.
    pub fn after(machine: &Machine) -> Option<Self> {
        let entry = Self::empty(machine.architecture);
        let saved = |value: &Option<Value>| find_value(machine, (*value)?);
        Some(Self {
            address: express_address(machine, entry.address)?,
            return_address: find_value(machine, entry.return_address)?,
            preserved: entry.preserved.iter().map(saved).collect(),
        })
    }

    /// Carries this frame back to where `machine` started, if it has run up to this frame's
    /// instruction.
    pub fn before(&self, machine: &Machine) -> Option<Self> {
        let top = Value::register(machine.architecture.stack_pointer());
        // What lay below the stack pointer at the start is not in a sample's copy of the stack.
        let is_in_sample = |value: &Value| {
            value.root != top.root || value.load_offsets().next().is_none_or(|offset| offset >= 0)
        };
        let earlier = |value: Value| {
            let value = machine.evaluate(value).filter(is_in_sample)?;
            matches!(value.root, Root::Register(_)).then_some(value)
        };
        Some(Self {
            address: earlier(self.address).filter(|it| it.minus(top).is_none_or(|up| up >= 0))?,
            return_address: earlier(self.return_address)?,
            preserved: self.preserved.iter().map(|value| earlier((*value)?)).collect(),
        })
    }

    /// The frame as a row of an unwind table.
    pub fn rule(&self, architecture: Architecture) -> Rule {
        let saved = |value: Value| {
            let slot = value.address().and_then(|slot| slot.minus(self.address));
            match (slot, value.as_register_plus()) {
                (Some(distance), _) => Saved::At(distance),
                (_, Some((register, 0))) => Saved::InRegister(register),
                _ => Saved::IsExpression(expression(value)),
            }
        };
        let registers = architecture.preserved_registers().iter().zip(&self.preserved);
        let changed = registers.filter(|&(&own, &value)| value != Some(Value::register(own)));
        Rule {
            cfa: match self.address.as_register_plus() {
                Some((register, offset)) => Cfa::Register(register, offset),
                None => Cfa::Expression(expression(self.address)),
            },
            return_address: saved(self.return_address),
            registers: changed
                .map(|(&register, value)| (register, value.map_or(Saved::Undefined, saved)))
                .collect(),
            is_signal_frame: false,
        }
    }
}

fn return_address_at_entry(architecture: Architecture) -> Value {
    match architecture.link_register() {
        Some(link) => Value::register(link),
        None => {
            Value::register(architecture.stack_pointer()).loaded().expect("it is the first load")
        }
    }
}

/// Whether the frame pointer points at the caller's, with the return address above, after `machine`
/// has run from a function's first instruction.
pub fn has_frame_record(machine: &Machine) -> bool {
    let architecture = machine.architecture;
    let frame_pointer = architecture.frame_pointer();
    let word_at = |offset| machine.load(machine.register(frame_pointer)?.plus(offset)?);
    word_at(0) == Some(Value::register(frame_pointer))
        && word_at(architecture.word_size() as i64) == Some(return_address_at_entry(architecture))
}

/// Expresses an address from the function's start as a present register plus an offset.
fn beside_register(machine: &Machine, address: Value) -> Option<Value> {
    let from = |register: Register| {
        Value::register(register).plus(address.minus(machine.register(register)?)?)
    };
    let architecture = machine.architecture;
    // We prefer the register that a compiler would use, since a walk tells by the CFA's register
    // whether a function keeps a frame pointer.
    let goes_by_frame_pointer = architecture != Architecture::Arm64 && has_frame_record(machine);
    (from(architecture.frame_pointer()).filter(|_| goes_by_frame_pointer))
        .or_else(|| from(architecture.stack_pointer()))
        .or_else(|| architecture.preserved_registers().iter().find_map(|&register| from(register)))
        .or_else(|| machine.registers().find_map(|(register, _)| from(register)))
}

/// Expresses an address from the function's start by a present register, or else by a pointer that
/// has been saved on the stack.
fn express_address(machine: &Machine, address: Value) -> Option<Value> {
    beside_register(machine, address).or_else(|| {
        live_slots(machine).find_map(|(slot, pointer)| {
            let distance = address.minus(pointer)?;
            beside_register(machine, slot)?.loaded()?.plus(distance)
        })
    })
}

/// The stored words that a sample's copy of the stack would hold.
fn live_slots(machine: &Machine) -> impl Iterator<Item = (Value, Value)> {
    machine.slots().filter(|&(slot, _)| is_live(machine, slot))
}

fn is_live(machine: &Machine, slot: Value) -> bool {
    machine.stack_pointer().and_then(|top| slot.minus(top)).is_none_or(|above| above >= 0)
}

/// Where a value from the function's start is now: where it was, in a stack slot or in a register.
fn find_value(machine: &Machine, value: Value) -> Option<Value> {
    let in_place = || match value.address() {
        Some(slot) if is_live(machine, slot) && machine.load(slot) == Some(value) => {
            express_address(machine, slot)?.loaded()
        }
        _ => (machine.evaluate(value) == Some(value) && value.address().is_none()).then_some(value),
    };
    let in_slot = || {
        let mut holders = live_slots(machine).filter(|&(_, held)| held == value);
        holders.find_map(|(slot, _)| express_address(machine, slot)?.loaded())
    };
    let in_register = || {
        let (register, _) = machine.registers().find(|&(_, held)| held == value)?;
        Some(Value::register(register))
    };
    // Like a compiler's rules, we use a saved copy as soon as there is one. More instructions then
    // share a frame.
    match value.address() {
        Some(_) => in_place().or_else(in_slot),
        None => in_slot().or_else(in_place),
    }
    .or_else(in_register)
}

fn expression(value: Value) -> Box<[u8]> {
    Expression::of(value).expect("a frame's values are computed from registers").into()
}
