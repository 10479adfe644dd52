//! A row of an unwind table, standing by itself. Registers go by their DWARF numbers.

/// How to find the canonical frame address (CFA): the caller's stack pointer before its call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cfa {
    /// A register plus an offset.
    Register(u16, i64),
    /// The value of a DWARF expression.
    Expression(Box<[u8]>),
}

/// How to find the value that a register has in the caller.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Saved {
    /// The value is in memory, at the CFA plus this offset.
    At(i64),
    /// The value is the CFA plus this offset.
    Is(i64),
    /// The value is in this register.
    InRegister(u16),
    /// The value is in memory, at the address that a DWARF expression gives.
    AtExpression(Box<[u8]>),
    /// The value is that of a DWARF expression.
    IsExpression(Box<[u8]>),
    /// The value is lost. For the return address, that marks the outermost frame.
    Undefined,
}

/// How to recover the caller's registers at one instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The CFA, from which the saved registers are found.
    pub cfa: Cfa,
    /// Where the caller resumes.
    pub return_address: Saved,
    /// The other registers that the function has changed.
    pub registers: Box<[(u16, Saved)]>,
    /// Whether the caller was interrupted by a signal, and so resumes at no return address.
    pub is_signal_frame: bool,
}

impl Rule {
    /// The rule of a register that the function has changed.
    pub fn saved(&self, register: u16) -> Option<&Saved> {
        self.registers.iter().find(|(number, _)| *number == register).map(|(_, saved)| saved)
    }
}
