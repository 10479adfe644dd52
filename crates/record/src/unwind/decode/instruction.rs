//! What an instruction does to registers and to the flow of control, on any architecture.

use crate::Architecture;

/// A register, by its DWARF number.
pub type Register = u16;

/// One of the things that an instruction does. All values are whole words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// `to = from + addend`
    Move { to: Register, from: Register, addend: i64 },
    /// `to = from + sign * operand`
    Add { to: Register, from: Register, operand: Register, sign: i64 },
    /// `to = to & keep | value`
    Constant { to: Register, value: i64, keep: i64 },
    /// `to = to & mask`, which is how a stack is aligned.
    Mask { to: Register, mask: i64 },
    /// `to = memory[base + offset]`
    Load { to: Register, base: Register, offset: i64 },
    /// `memory[base + offset] = from`, or something that we do not follow.
    Store { from: Option<Register>, base: Register, offset: i64 },
    /// The registers with these bits get values that we do not follow.
    Clobber(u64),
}

/// Where control goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// On to the next instruction.
    Next,
    /// On to the next instruction, having done nothing. Padding is made of these.
    Nop,
    Jump(u64),
    /// To this address or to the next instruction.
    Branch(u64),
    /// A call, with its target unless it goes through a pointer.
    Call(Option<u64>),
    /// A return, whose own move of the stack pointer is not among the effects.
    Return,
    /// A jump through a global pointer, with which call stubs pass on to another function.
    TailCall,
    /// A jump through a register or, without one, through memory.
    ComputedJump(Option<Register>),
    SystemCall,
    /// An instruction that is put where control never gets.
    Trap,
}

/// A decoded instruction, reduced to what unwinding needs.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub address: u64,
    /// The address of the next instruction.
    pub end: u64,
    pub flow: Flow,
    effects: [Option<Effect>; 3],
}

impl Instruction {
    pub fn new(address: u64, length: u64, flow: Flow, effects: &[Effect]) -> Self {
        let effects = std::array::from_fn(|index| effects.get(index).copied());
        Self { address, end: address.saturating_add(length), flow, effects }
    }

    /// Its effects, in the order in which they happen.
    pub fn effects(&self) -> impl Iterator<Item = Effect> + '_ {
        self.effects.iter().map_while(|effect| *effect)
    }

    pub fn writes(&self, register: Register) -> bool {
        self.effects().any(|effect| match effect {
            Effect::Move { to, .. }
            | Effect::Add { to, .. }
            | Effect::Constant { to, .. }
            | Effect::Mask { to, .. }
            | Effect::Load { to, .. } => to == register,
            Effect::Store { .. } => false,
            Effect::Clobber(registers) => registers >> register & 1 == 1,
        })
    }

    pub fn loads(&self, register: Register) -> bool {
        self.effects().any(|effect| matches!(effect, Effect::Load { to, .. } if to == register))
    }

    /// If the instruction points the frame pointer into the stack: how far above the stack pointer.
    pub fn frame_pointer_set_to(&self, architecture: Architecture) -> Option<i64> {
        let pointers = (architecture.frame_pointer(), architecture.stack_pointer());
        self.effects().find_map(|effect| match effect {
            Effect::Move { to, from, addend } if (to, from) == pointers => Some(addend),
            _ => None,
        })
    }

    /// Whether control can go on to the next instruction.
    pub fn falls_through(&self) -> bool {
        matches!(
            self.flow,
            Flow::Next | Flow::Nop | Flow::Branch(_) | Flow::Call(_) | Flow::SystemCall
        )
    }
}
