//! Symbolic values, in terms of the registers and the memory as they were at some instruction.

use super::instruction::Register;

/// What a [`Value`] is computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// Zero, which makes the value a constant.
    Zero,
    /// The value that a register had at the start.
    Register(Register),
    /// The stack pointer after the instruction at this address realigned or replaced it.
    NewStack(u32),
}

/// A value of the form `root + offset`, `*(root + a) + offset` or `*(*(root + a) + b) + offset`.
///
/// Two loads reach a register that is saved in a frame whose own address is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub root: Root,
    loads: [i32; 2],
    load_count: u8,
    offset: i32,
}

impl Value {
    pub fn of(root: Root) -> Self {
        Self { root, loads: [0; 2], load_count: 0, offset: 0 }
    }

    pub fn register(register: Register) -> Self {
        Self::of(Root::Register(register))
    }

    pub fn plus(self, addend: i64) -> Option<Self> {
        Some(Self { offset: self.offset().checked_add(addend)?.try_into().ok()?, ..self })
    }

    /// The word in memory at this address.
    pub fn loaded(mut self) -> Option<Self> {
        *self.loads.get_mut(usize::from(self.load_count))? = std::mem::take(&mut self.offset);
        self.load_count += 1;
        Some(self)
    }

    /// The address from which this value was loaded, if it is just a word of memory.
    pub fn address(mut self) -> Option<Self> {
        self.load_count = self.load_count.checked_sub(1).filter(|_| self.offset == 0)?;
        self.offset = std::mem::take(&mut self.loads[usize::from(self.load_count)]);
        Some(self)
    }

    pub fn load_offsets(&self) -> impl Iterator<Item = i64> + '_ {
        self.loads[..usize::from(self.load_count)].iter().map(|&offset| offset.into())
    }

    pub fn offset(self) -> i64 {
        self.offset.into()
    }

    /// How much this is above `other`, if that is a constant.
    pub fn minus(self, other: Self) -> Option<i64> {
        (Self { offset: other.offset, ..self } == other).then(|| self.offset() - other.offset())
    }

    pub fn as_constant(self) -> Option<i64> {
        self.minus(Self::of(Root::Zero))
    }

    /// The register and the offset, if it is no more than their sum.
    pub fn as_register_plus(self) -> Option<(Register, i64)> {
        let Root::Register(register) = self.root else { return None };
        (self.load_count == 0).then_some((register, self.offset()))
    }
}
