//! The registers and calling conventions of the processors that we unwind.
//!
//! Registers have two numberings. Unwind tables use DWARF's, and so does the unwinder. Samples and
//! the mask `sample_regs_user` use the kernel's.

use operf_wire::Registers;

/// A kind of code whose stacks we can unwind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Architecture {
    X86_64,
    X86,
    Arm64,
}

/// More than any architecture's highest register that can lead to a caller.
pub const REGISTER_COUNT: usize = 33;

impl Architecture {
    /// The architecture of this program, if we can unwind it.
    pub const NATIVE: Option<Self> = if cfg!(target_arch = "x86_64") {
        Some(Self::X86_64)
    } else if cfg!(target_arch = "aarch64") {
        Some(Self::Arm64)
    } else {
        None
    };

    /// The mask `sample_regs_user` that unwinding needs: the general registers and program counter.
    pub fn sampled_registers(self) -> u64 {
        match self {
            Self::X86_64 => 0xff_01ff,
            Self::X86 => 0x1ff,
            Self::Arm64 => 0x1_ffff_ffff,
        }
    }

    /// The mask for just the stack pointer and the program counter, which come in this order.
    pub fn stack_pointer_and_program_counter(self) -> u64 {
        if self == Self::Arm64 { 0b11 << 31 } else { 0b11 << 7 }
    }

    /// The mask for the frame pointer, stack pointer and program counter, which come in this order.
    pub(crate) fn pointers_and_program_counter(self) -> u64 {
        self.stack_pointer_and_program_counter()
            | if self == Self::Arm64 { 1 << 29 } else { 1 << 6 }
    }

    /// The architecture of a sampled thread, if `self` is the kernel's and we can unwind the
    /// thread.
    pub(crate) fn of_sample(self, registers: &Registers<'_>) -> Option<Self> {
        match (self, registers.is_32_bit) {
            (Self::X86_64 | Self::X86, true) => Some(Self::X86),
            (Self::Arm64, true) | (Self::X86, false) => None,
            _ => Some(self),
        }
    }

    /// The kernel's number for the register that DWARF numbers `number`.
    #[inline]
    pub(crate) fn kernel_number(self, number: u16) -> Option<u8> {
        // The kernel's order is ax bx cx dx si di bp sp ip, flags and segments, then r8 to r15.
        const X86_64: [u8; 17] = [0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8];
        const X86: [u8; 9] = [0, 2, 3, 1, 7, 6, 4, 5, 8];
        let index = usize::from(number);
        match self {
            Self::X86_64 => X86_64.get(index).copied(),
            Self::X86 => X86.get(index).copied(),
            Self::Arm64 => (index < REGISTER_COUNT).then_some(number as u8),
        }
    }

    pub(crate) fn stack_pointer(self) -> u16 {
        match self {
            Self::X86_64 => 7,
            Self::X86 => 4,
            Self::Arm64 => 31,
        }
    }

    pub(crate) fn frame_pointer(self) -> u16 {
        match self {
            Self::X86_64 => 6,
            Self::X86 => 5,
            Self::Arm64 => 29,
        }
    }

    pub(crate) fn program_counter(self) -> u16 {
        match self {
            Self::X86_64 => 16,
            Self::X86 => 8,
            Self::Arm64 => 32,
        }
    }

    /// The register in which a call leaves its return address, if it is not pushed.
    pub(crate) fn link_register(self) -> Option<u16> {
        (self == Self::Arm64).then_some(30)
    }

    /// The callee-saved registers, besides the stack pointer.
    pub(crate) fn preserved_registers(self) -> &'static [u16] {
        match self {
            Self::X86_64 => &[3, 6, 12, 13, 14, 15],
            Self::X86 => &[3, 5, 6, 7],
            Self::Arm64 => &[19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29],
        }
    }

    /// Whether a frame of `size` bytes has the alignment that the calling convention demands at a
    /// call.
    pub(crate) fn is_size_of_calling_frame(self, size: i64) -> bool {
        let alignment = if self == Self::X86 { 4 } else { 16 };
        size > self.word_size() as i64 && size % alignment == 0
    }

    /// Whether some functions pop an argument when they return. On x86, those that return a struct
    /// do.
    pub(crate) fn has_callees_that_pop(self) -> bool {
        self == Self::X86
    }

    /// How far below the stack pointer a saved register can lie. On arm64, Go keeps one there.
    pub(crate) fn room_below_stack(self) -> u8 {
        if self == Self::Arm64 { 8 } else { 0 }
    }

    pub(crate) fn word_size(self) -> u64 {
        if self == Self::X86 { 4 } else { 8 }
    }

    /// The bits of a saved return address that remain without arm64's authentication code.
    ///
    /// That code starts at the kernel's address size, which records do not give. But all of a
    /// process's code lies below it, so the bits that reach its `last_address` are enough.
    #[inline]
    pub(crate) fn address_mask(self, last_address: impl FnOnce() -> u64) -> u64 {
        /// No kernel has fewer than 36 bits.
        const SMALLEST: u64 = (1 << 36) - 1;
        match self {
            Self::Arm64 => u64::MAX >> (last_address() | SMALLEST).leading_zeros(),
            _ => u64::MAX,
        }
    }
}
