//! The effects of arm64 instructions, by the groups of the A64 encoding index.
//!
//! Branches and what prologues are made of are decoded exactly. Of the rest we need only the
//! general registers that they write.

use super::instruction::{Effect, Flow, Instruction, Register};

/// The number that stands for the stack pointer in some fields, and for zero in the others.
const SP_OR_ZERO: Register = 31;
const LINK: Register = 30;

/// An instruction word, and the address at which it lies.
#[derive(Clone, Copy)]
struct Encoding {
    word: u32,
    address: u64,
}

/// Decodes the instruction that `bytes` start with.
pub fn decode(bytes: &[u8], address: u64) -> Option<Instruction> {
    let word = u32::from_le_bytes(*bytes.first_chunk().filter(|_| address.is_multiple_of(4))?);
    let encoding = Encoding { word, address };
    Some(match encoding.field(25, 4) {
        0b0000 if word >> 16 == 0 => encoding.going(Flow::Trap),
        0b0010 => encoding.scalable_vector(),
        0b1000 | 0b1001 => encoding.with_immediate(),
        0b1010 | 0b1011 => encoding.branch_or_system(),
        0b0100 | 0b0110 | 0b1100 | 0b1110 => encoding.load_or_store(),
        0b0101 | 0b1101 => encoding.with_registers(),
        0b0111 | 0b1111 => encoding.floating_point(),
        _ => return None,
    })
}

/// The effect of writing to a register field in which 31 means that the result is dropped.
fn clobber(register: Register) -> Effect {
    Effect::Clobber(u64::from(register != SP_OR_ZERO) << register)
}

impl Encoding {
    fn field(self, lowest: u32, width: u32) -> u32 {
        self.word >> lowest & ((1 << width) - 1)
    }

    fn signed_field(self, lowest: u32, width: u32) -> i64 {
        ((self.word << (32 - lowest - width)) as i32 >> (32 - width)).into()
    }

    fn has_bit(self, bit: u32) -> bool {
        self.field(bit, 1) == 1
    }

    fn is(self, mask: u32, pattern: u32) -> bool {
        self.word & mask == pattern
    }

    fn register(self, lowest: u32) -> Register {
        self.field(lowest, 5) as Register
    }

    fn doing(self, effects: &[Effect]) -> Instruction {
        Instruction::new(self.address, 4, Flow::Next, effects)
    }

    fn going(self, flow: Flow) -> Instruction {
        Instruction::new(self.address, 4, flow, &[])
    }

    /// The target of a branch, whose distance in instructions is in the given field.
    fn target(self, lowest: u32, width: u32) -> u64 {
        self.address.wrapping_add_signed(4 * self.signed_field(lowest, width))
    }

    fn with_immediate(self) -> Instruction {
        let to = self.register(0);
        let from = self.register(5);
        let shift = 16 * self.field(21, 2);
        let wide = i64::from(self.field(5, 16)) << shift;
        self.doing(&[match self.word {
            // ADD and SUB of 64 bits, without flags.
            _ if self.is(0xbf80_0000, 0x9100_0000) => {
                let amount = i64::from(self.field(10, 12)) << (12 * self.field(22, 1));
                Effect::Move { to, from, addend: if self.has_bit(30) { -amount } else { amount } }
            }
            // AND can realign the stack pointer.
            _ if self.is(0x7f80_0000, 0x1200_0000) => Effect::Clobber(1 << to),
            _ if to == SP_OR_ZERO => Effect::Clobber(0),
            // MOVZ, and MOVK of 64 bits.
            _ if self.is(0x7f80_0000, 0x5280_0000) => Effect::Constant { to, value: wide, keep: 0 },
            _ if self.is(0xff80_0000, 0xf280_0000) => {
                Effect::Constant { to, value: wide, keep: !(0xffff << shift) }
            }
            _ => clobber(to),
        }])
    }

    fn with_registers(self) -> Instruction {
        let to = self.register(0);
        let from = self.register(5);
        let operand = self.register(16);
        self.doing(&[match self.word {
            // MOV is ORR with zero.
            _ if self.is(0xffe0_ffe0, 0xaa00_03e0) && to.max(operand) < SP_OR_ZERO => {
                Effect::Move { to, from: operand, addend: 0 }
            }
            // ADD and SUB in their extended form, which alone takes the stack pointer.
            _ if self.is(0xbfe0_fc00, 0x8b20_6000) && operand != SP_OR_ZERO => {
                Effect::Add { to, from, operand, sign: if self.has_bit(30) { -1 } else { 1 } }
            }
            _ if self.is(0x3fe0_0000, 0x0b20_0000) => Effect::Clobber(1 << to),
            _ => clobber(to),
        }])
    }

    fn branch_or_system(self) -> Instruction {
        /// Call stubs jump through this register, which the procedure call standard sets aside.
        const STUB_REGISTER: Register = 17;
        self.going(match self.word {
            0xd503_201f => Flow::Nop,
            // RETAA and RETAB.
            0xd65f_0bff | 0xd65f_0fff => Flow::Return,
            _ if self.is(0xffff_fc1f, 0xd65f_0000) && self.register(5) == LINK => Flow::Return,
            _ if self.is(0xfc00_0000, 0x1400_0000) => Flow::Jump(self.target(0, 26)),
            _ if self.is(0xfc00_0000, 0x9400_0000) => Flow::Call(Some(self.target(0, 26))),
            // B.cond, then CBZ and CBNZ, then TBZ and TBNZ.
            _ if self.is(0xff00_0000, 0x5400_0000) => Flow::Branch(self.target(5, 19)),
            _ if self.is(0x7e00_0000, 0x3400_0000) => Flow::Branch(self.target(5, 19)),
            _ if self.is(0x7e00_0000, 0x3600_0000) => Flow::Branch(self.target(5, 14)),
            // BLR and BR, with or without authentication.
            _ if self.is(0xfeff_f000, 0xd63f_0000) => Flow::Call(None),
            _ if self.is(0xffff_fc1f, 0xd61f_0000) && self.register(5) == STUB_REGISTER => {
                Flow::TailCall
            }
            _ if self.is(0xfe00_0000, 0xd600_0000) => Flow::ComputedJump(Some(self.register(5))),
            _ if self.is(0xffe0_001f, 0xd400_0001) => Flow::SystemCall,
            // MRS reads a system register.
            _ if self.is(0xffe0_0000, 0xd520_0000) => {
                return self.doing(&[clobber(self.register(0))]);
            }
            // Hints and barriers. Signing the link register leaves the address in it.
            _ if self.is(0xffc0_0000, 0xd500_0000) => Flow::Next,
            _ => Flow::Trap,
        })
    }

    /// The effect of a load or store, at the base register plus `offset`, of the register in the
    /// field that starts at bit `lowest`.
    fn transfer(self, lowest: u32, offset: i64, is_load: bool, is_word: bool) -> Effect {
        let register = self.register(lowest);
        let base = self.register(5);
        let is_general = !self.has_bit(26);
        let whole = (is_general && is_word && register != SP_OR_ZERO).then_some(register);
        match whole {
            _ if !is_load => Effect::Store { from: whole, base, offset },
            Some(to) => Effect::Load { to, base, offset },
            None if is_general => clobber(register),
            None => Effect::Clobber(0),
        }
    }

    /// For an indexing `mode`: the offset of the transfer, and the write-back to the base register.
    fn indexing(self, mode: u32, amount: i64) -> (i64, Effect) {
        let base = self.register(5);
        let write_back = Effect::Move { to: base, from: base, addend: amount };
        match mode {
            0b01 => (0, write_back),
            0b11 => (amount, write_back),
            _ => (amount, Effect::Clobber(0)),
        }
    }

    /// LDP and STP, which transfer a pair of registers.
    fn pair(self) -> Instruction {
        let size = match (self.has_bit(26), self.field(30, 2)) {
            (true, class) => 4 << class,
            // STGP stores a tag with its pair.
            (false, 0b01) if !self.has_bit(22) => 16,
            (false, class) => 4 << (class >> 1),
        };
        let (offset, write_back) =
            self.indexing(self.field(23, 2), size * self.signed_field(15, 7));
        let first = self.transfer(0, offset, self.has_bit(22), size == 8);
        let second = self.transfer(10, offset + size, self.has_bit(22), size == 8);
        // A load into the base must not spoil the other load.
        match self.register(0) == self.register(5) {
            true => self.doing(&[second, first, write_back]),
            false => self.doing(&[first, second, write_back]),
        }
    }

    fn load_or_store(self) -> Instruction {
        let is_vector = self.has_bit(26);
        let size = self.field(30, 2);
        let operation = self.field(22, 2);
        let is_load = if is_vector { operation & 1 == 1 } else { operation != 0 };
        let is_word = size == 3 && operation < 2;
        let written = |lowest| 1 << self.register(lowest) & !(1 << SP_OR_ZERO);
        match self.word {
            _ if self.is(0x3a00_0000, 0x2800_0000) => self.pair(),
            // An unsigned offset, in units of the size.
            _ if self.is(0x3b00_0000, 0x3900_0000) => {
                let scale = if is_vector && operation >= 2 { 4 } else { size };
                let offset = i64::from(self.field(10, 12)) << scale;
                self.doing(&[self.transfer(0, offset, is_load, is_word)])
            }
            // A signed offset in bytes, with or without indexing.
            _ if self.is(0x3b20_0000, 0x3800_0000) => {
                let (offset, write_back) =
                    self.indexing(self.field(10, 2), self.signed_field(12, 9));
                self.doing(&[self.transfer(0, offset, is_load, is_word), write_back])
            }
            // Vectors of structures, with post-indexing.
            _ if self.is(0xbe80_0000, 0x0c80_0000) => {
                self.doing(&[Effect::Clobber(1 << self.register(5))])
            }
            _ if is_vector => self.doing(&[]),
            // A store at an offset in a register.
            _ if self.is(0x3be0_0c00, 0x3820_0800) => self.doing(&[]),
            // Exclusive and ordered transfers have two more registers, which are 31 where unused.
            _ if self.is(0x3f00_0000, 0x0800_0000) => {
                let loaded = if self.has_bit(22) { written(0) | written(10) } else { 0 };
                self.doing(&[Effect::Clobber(loaded | written(16))])
            }
            _ => self.doing(&[Effect::Clobber(written(0))]),
        }
    }

    fn floating_point(self) -> Instruction {
        let converts_to_integer = self.is(0x5f20_fc00, 0x1e20_0000)
            && matches!(self.field(16, 3), 0b000 | 0b001 | 0b100 | 0b101 | 0b110);
        let converts_to_fixed_point = self.is(0x5f26_0000, 0x1e00_0000);
        let extracts_element = self.is(0xbfe0_ec00, 0x0e00_2c00);
        match converts_to_integer || converts_to_fixed_point || extracts_element {
            true => self.doing(&[clobber(self.register(0))]),
            false => self.doing(&[]),
        }
    }

    fn scalable_vector(self) -> Instruction {
        match self.word {
            // ADDVL and ADDPL make frames whose size only the processor knows.
            _ if self.is(0xffa0_f000, 0x0420_5000) => {
                self.doing(&[Effect::Clobber(1 << self.register(0))])
            }
            // The groups that can write a general register: counts of elements, and extraction.
            _ if matches!(self.word >> 24, 0x04 | 0x05 | 0x25) && self.has_bit(21) => {
                self.doing(&[clobber(self.register(0))])
            }
            _ => self.doing(&[]),
        }
    }
}
