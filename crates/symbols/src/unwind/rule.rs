//! A row of an unwind table, standing by itself. Registers go by their DWARF numbers.

/// How to find the frame's address: the caller's stack pointer, as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FrameAddress {
    /// A register plus an offset.
    Register(u16, i64),
    /// The value of a DWARF expression.
    Expression(Box<[u8]>),
}

/// How to find the value that a register has in the caller.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Saved {
    /// It is in memory, this far from the frame's address.
    At(i64),
    /// It is the frame's address plus this.
    Is(i64),
    /// It is in this register.
    InRegister(u16),
    /// It is in memory, at the value of a DWARF expression.
    AtExpression(Box<[u8]>),
    /// It is the value of a DWARF expression.
    IsExpression(Box<[u8]>),
    /// It is lost. For the return address, that marks the outermost frame.
    Undefined,
}

/// What holds at one instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Where the frame is.
    pub frame_address: FrameAddress,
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
