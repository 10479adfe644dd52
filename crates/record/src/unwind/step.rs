//! How to get from an instruction to its function's caller.

use operf_symbols::unwind::{Cfa, Rule, Saved};

use super::Architecture;

/// The way from a frame to its caller.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Follow an unwind rule.
    Rule { rule: Rule, origin: RuleOrigin },
    /// The frame pointer leads to the caller's frame pointer and the return address.
    FramePointer,
    /// Follow the frame pointer, unless the top of the stack may be a return address, as in a leaf
    /// that has no frame. This is for JIT code that could not be read.
    FramePointerUnlessLeaf,
    /// The caller is on another stack, which only the kernel's chain of frame pointers reaches.
    ///
    /// If the function has no frame of its own, that chain goes on with its caller's caller.
    OtherStack { skips_caller: bool },
    /// The code that a fiber's first function returns to. No call precedes it, and it has no
    /// caller.
    FiberExit,
    /// There is no caller.
    Outermost,
    /// The caller cannot be told.
    Unknown,
}

/// Where a rule comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuleOrigin {
    /// An unwind table.
    Table,
    /// A table, for one of the C library's functions that call `main` or a thread's.
    ThreadStart,
    /// Go's table, at a call from a function with a frame, which has then set its frame pointer.
    GoCall,
    /// Decoding the instructions. Such a rule is accepted only if it leads to just after a call.
    ///
    /// With `else_frame_pointer`, the frame pointer is followed if it leads to no code at all.
    Decoded { else_frame_pointer: bool },
}

impl Step {
    /// The step for a row of an unwind table, where an undefined return address marks the end.
    pub fn from_rule(rule: Rule) -> Self {
        if rule.return_address == Saved::Undefined {
            Self::Outermost
        } else {
            Self::Rule { rule, origin: RuleOrigin::Table }
        }
    }

    /// The rule of a function that has put `size` bytes on the stack and left the frame pointer
    /// alone.
    ///
    /// On arm64 it has put the return address at the bottom of those, as Go does.
    pub fn plain_frame(architecture: Architecture, size: u32) -> Rule {
        let size = i64::from(size);
        let word = architecture.word_size() as i64;
        let (frame_size, return_address) = match architecture.link_register() {
            None => (size + word, Saved::At(-word)),
            Some(link) if size == 0 => (0, Saved::InRegister(link)),
            Some(_) => (size, Saved::At(-size)),
        };
        let cfa = Cfa::Register(architecture.stack_pointer(), frame_size);
        Rule { cfa, return_address, registers: Box::default(), is_signal_frame: false }
    }

    /// The step of a Go function whose frame has `size` bytes.
    pub fn in_go_frame(architecture: Architecture, size: u32, is_in_call: bool) -> Self {
        let mut rule = Self::plain_frame(architecture, size);
        let mut origin = RuleOrigin::Table;
        // In 64-bit code, every frame has the caller's frame pointer just below the return address.
        if let Saved::At(slot) = rule.return_address
            && size > 0
            && architecture != Architecture::X86
        {
            rule.registers = [(architecture.frame_pointer(), Saved::At(slot - 8))].into();
            if is_in_call {
                origin = RuleOrigin::GoCall;
            }
        }
        Self::Rule { rule, origin }
    }

    /// The step through the registers that the kernel saved, if `code` is the trampoline that
    /// signal handlers return to.
    pub fn signal_return(architecture: Architecture, code: &[u8]) -> Option<Self> {
        // The registers in the kernel's `struct sigcontext`, ending in the program counter.
        const SKIPPED: u16 = u16::MAX;
        const X86_64: &[u16] = &[8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16];
        const X86: &[u16] = &[7, 6, 5, 4, 3, 2, 1, 0, SKIPPED, SKIPPED, 8];
        let arm64: [u16; 33] = std::array::from_fn(|number| number as u16);
        // Each trampoline only makes the system call `rt_sigreturn`, or on x86 the older
        // `sigreturn`. `start` is how far above the stack pointer the first register is.
        let (start, order) = match (architecture, code) {
            (Architecture::X86_64, [0x48, 0xc7, 0xc0, 15, 0, 0, 0, 0x0f, 0x05, ..]) => (40, X86_64),
            (Architecture::X86, [0x58, 0xb8, 119, 0, 0, 0, 0xcd, 0x80, ..]) => (20, X86),
            (Architecture::X86, [0xb8, 173, 0, 0, 0, 0xcd, 0x80, ..]) => (176, X86),
            (Architecture::Arm64, [0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4, ..]) => {
                (312, &arm64[..])
            }
            _ => return None,
        };
        let slot =
            |index: usize| Saved::At(start + (architecture.word_size() as usize * index) as i64);
        Some(Self::from_rule(Rule {
            cfa: Cfa::Register(architecture.stack_pointer(), 0),
            return_address: slot(order.len() - 1),
            registers: order
                .iter()
                .enumerate()
                .map(|(index, &register)| (register, slot(index)))
                .collect(),
            is_signal_frame: true,
        }))
    }

    pub fn is_signal_frame(&self) -> bool {
        matches!(self, Self::Rule { rule, .. } if rule.is_signal_frame)
    }

    /// Whether this code is returned to although no call precedes it. Its frame is then shown at
    /// the return address itself, and not one byte earlier.
    pub fn follows_no_call(&self) -> bool {
        self.is_signal_frame() || *self == Self::FiberExit
    }

    /// Whether the frame pointer is sure to lead to this function's caller.
    pub(super) fn keeps_frame_pointer(&self, architecture: Architecture) -> bool {
        let rule = match self {
            Self::Rule { origin: RuleOrigin::GoCall, .. }
            | Self::FramePointer
            | Self::OtherStack { skips_caller: false } => return true,
            Self::Rule { rule, .. } => rule,
            _ => return false,
        };
        let frame_pointer = architecture.frame_pointer();
        let word = architecture.word_size() as i64;
        match (rule.saved(frame_pointer), &rule.return_address) {
            _ if rule.is_signal_frame => false,
            // The function has saved a frame record. On arm64 the CFA goes by the stack pointer
            // even then, but nothing else stores this pair of registers.
            (Some(&Saved::At(slot)), &Saved::At(above))
                if above.checked_sub(slot) == Some(word) =>
            {
                architecture == Architecture::Arm64
                    || rule.cfa == Cfa::Register(frame_pointer, 2 * word)
            }
            // A function that realigns its stack copies the return address beside the frame
            // pointer.
            (Some(Saved::AtExpression(expression)), _) => {
                **expression == [gimli::DW_OP_breg0.0 + frame_pointer as u8, 0]
            }
            _ => false,
        }
    }
}
