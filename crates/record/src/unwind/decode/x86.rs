//! The effects of x86 instructions, in 32-bit and 64-bit code.

use iced_x86::{
    Decoder, DecoderOptions, FlowControl, InstructionInfoFactory, Mnemonic, OpAccess, OpKind,
};

use super::instruction::{Effect, Flow, Instruction, Register};
use crate::Architecture;

/// DWARF's numbers for the 64-bit registers, in the order of their encoding.
const NUMBERS_64: [Register; 16] = [0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15];

const DIRECT_CALL: u8 = 0xe8;

/// Decodes the instruction that `bytes` start with.
pub fn decode(
    architecture: Architecture,
    bytes: &[u8],
    address: u64,
    info: &mut InstructionInfoFactory,
) -> Option<Instruction> {
    // Direct calls are all that the stacks of ordinary programs need decoded. Doing them by hand
    // avoids building iced's tables, which are a tenth of a short recording's memory.
    if let &[DIRECT_CALL, a, b, c, d, ..] = bytes
        && let distance = i32::from_le_bytes([a, b, c, d])
        && distance != 0
    {
        let target = address.wrapping_add(5).wrapping_add_signed(distance.into());
        return Some(Instruction::new(address, 5, Flow::Call(Some(target)), &[]));
    }
    let bitness = 8 * architecture.word_size() as u32;
    let decoded = Decoder::with_ip(bitness, bytes, address, DecoderOptions::NONE).decode();
    if decoded.is_invalid() {
        return None;
    }
    let operands = Operands { architecture, decoded: &decoded };
    let with = |effects: &[Effect]| {
        Instruction::new(address, decoded.len() as u64, operands.flow(), effects)
    };
    operands.exact_effects(with).or_else(|| Some(operands.other_effects(info, with)))
}

/// The effect of 32-bit `code` if it is the thunk `mov (%esp), %REGISTER; ret`, which tells a
/// caller its own address.
pub fn effect_of_thunk(code: &[u8]) -> Option<Effect> {
    let &[0x8b, operands, 0x24, 0xc3, ..] = code else { return None };
    (operands & 0b1100_0111 == 0b100).then(|| Effect::Clobber(1 << (operands >> 3)))
}

/// An instruction as iced has decoded it, with its registers in DWARF's numbers.
struct Operands<'a> {
    architecture: Architecture,
    decoded: &'a iced_x86::Instruction,
}

impl Operands<'_> {
    /// The number of the general register that `register` is, or is a part of.
    fn holder(&self, register: iced_x86::Register) -> Option<Register> {
        let encoding = register.is_gpr().then(|| register.full_register().number())?;
        match self.architecture {
            Architecture::X86 => Some(encoding as Register),
            _ => NUMBERS_64.get(encoding).copied(),
        }
    }

    /// The number of `register`, if it is a general register of full width.
    fn whole(&self, register: iced_x86::Register) -> Option<Register> {
        self.holder(register).filter(|_| register.size() as u64 == self.architecture.word_size())
    }

    /// An operand that is a whole general register.
    fn register(&self, operand: u32) -> Option<Register> {
        self.whole(self.decoded.op_register(operand))
    }

    /// An operand that is memory at a register plus an offset.
    fn memory(&self, operand: u32) -> Option<(Register, i64)> {
        let decoded = self.decoded;
        let is_plain = decoded.op_kind(operand) == OpKind::Memory
            && decoded.memory_index() == iced_x86::Register::None
            && !decoded.has_segment_prefix();
        let base = self.whole(decoded.memory_base()).filter(|_| is_plain)?;
        Some((base, (decoded.memory_displacement32() as i32).into()))
    }

    fn immediate(&self, operand: u32) -> Option<i64> {
        let value = self.decoded.try_immediate(operand).ok()?;
        Some(match self.architecture {
            Architecture::X86 => (value as i32).into(),
            _ => value as i64,
        })
    }

    /// Position-independent 32-bit code finds its own address with a call to the next instruction.
    fn pushes_own_address(&self) -> bool {
        self.decoded.is_call_near() && self.decoded.near_branch_target() == self.decoded.next_ip()
    }

    /// Assemblers pad 32-bit code with instructions that move a register to itself.
    fn is_padding(&self) -> bool {
        self.register(0).is_some_and(|to| match self.decoded.mnemonic() {
            Mnemonic::Lea => self.memory(1) == Some((to, 0)),
            Mnemonic::Mov => self.register(1) == Some(to),
            _ => false,
        })
    }

    fn flow(&self) -> Flow {
        let decoded = self.decoded;
        match (decoded.mnemonic(), decoded.flow_control()) {
            (Mnemonic::Nop, _) => Flow::Nop,
            (Mnemonic::Ret, _) => Flow::Return,
            (Mnemonic::Syscall, _) => Flow::SystemCall,
            (Mnemonic::Int, _) if decoded.immediate8() == 0x80 => Flow::SystemCall,
            (Mnemonic::Hlt, _) => Flow::Trap,
            _ if self.is_padding() => Flow::Nop,
            _ if self.pushes_own_address() => Flow::Next,
            _ if decoded.is_call_near() => Flow::Call(Some(decoded.near_branch_target())),
            _ if decoded.is_call_near_indirect() => Flow::Call(None),
            _ if decoded.is_jmp_short_or_near() => Flow::Jump(decoded.near_branch_target()),
            (_, FlowControl::ConditionalBranch) => Flow::Branch(decoded.near_branch_target()),
            (_, FlowControl::IndirectBranch) if decoded.is_ip_rel_memory_operand() => {
                Flow::TailCall
            }
            (_, FlowControl::IndirectBranch) => Flow::ComputedJump(self.register(0)),
            (_, FlowControl::Next | FlowControl::XbeginXabortXend) => Flow::Next,
            _ => Flow::Trap,
        }
    }

    /// Hands the effects to `with`, if this is one of the instructions that frames are made with.
    fn exact_effects(&self, with: impl Fn(&[Effect]) -> Instruction) -> Option<Instruction> {
        let decoded = self.decoded;
        let word = self.architecture.word_size() as i64;
        let stack = self.architecture.stack_pointer();
        let frame = self.architecture.frame_pointer();
        let move_stack = |addend| Effect::Move { to: stack, from: stack, addend };
        let push =
            |from| with(&[Effect::Store { from, base: stack, offset: -word }, move_stack(-word)]);
        let moves_by_word = i64::from(decoded.stack_pointer_increment().abs()) == word;
        Some(match decoded.mnemonic() {
            Mnemonic::Call if self.pushes_own_address() => push(None),
            Mnemonic::Call | Mnemonic::Ret | Mnemonic::Nop => with(&[]),
            Mnemonic::Push if moves_by_word => push(self.register(0)),
            Mnemonic::Pushfq | Mnemonic::Pushfd => push(None),
            Mnemonic::Popfq | Mnemonic::Popfd => with(&[move_stack(word)]),
            Mnemonic::Pop if moves_by_word && decoded.op0_kind() == OpKind::Memory => {
                with(&[move_stack(word)])
            }
            Mnemonic::Pop => with(&[
                move_stack(word),
                Effect::Load { to: self.register(0)?, base: stack, offset: -word },
            ]),
            Mnemonic::Leave => with(&[
                Effect::Move { to: stack, from: frame, addend: word },
                Effect::Load { to: frame, base: frame, offset: 0 },
            ]),
            Mnemonic::Lea => {
                let (from, addend) = self.memory(1)?;
                with(&[Effect::Move { to: self.register(0)?, from, addend }])
            }
            Mnemonic::Add => with(&[self.addition(1)?]),
            Mnemonic::Sub => with(&[self.addition(-1)?]),
            Mnemonic::And => {
                with(&[Effect::Mask { to: self.register(0)?, mask: self.immediate(1)? }])
            }
            Mnemonic::Mov => with(&[self.copy()?]),
            Mnemonic::Xor if decoded.op0_register() == decoded.op1_register() => {
                with(&[self.constant(0)?])
            }
            _ => return None,
        })
    }

    fn addition(&self, sign: i64) -> Option<Effect> {
        let to = self.register(0)?;
        Some(match self.immediate(1) {
            Some(amount) => Effect::Move { to, from: to, addend: sign * amount },
            None => Effect::Add { to, from: to, operand: self.register(1)?, sign },
        })
    }

    fn copy(&self) -> Option<Effect> {
        if let Some((base, offset)) = self.memory(0) {
            return Some(Effect::Store { from: self.register(1), base, offset });
        }
        if let Some(value) = self.immediate(1) {
            return self.constant(value);
        }
        let to = self.register(0)?;
        Some(match self.memory(1) {
            Some((base, offset)) => Effect::Load { to, base, offset },
            None => Effect::Move { to, from: self.register(1)?, addend: 0 },
        })
    }

    fn constant(&self, value: i64) -> Option<Effect> {
        let register = self.decoded.op0_register();
        let keep = match register {
            // Some C libraries write the number of a system call in two steps.
            iced_x86::Register::AL => !0xff,
            _ if register.size() >= 4 => 0,
            _ => return None,
        };
        Some(Effect::Constant { to: self.holder(register)?, value, keep })
    }

    /// Hands `with` the registers and the memory that any other instruction writes.
    fn other_effects(
        &self,
        info: &mut InstructionInfoFactory,
        with: impl Fn(&[Effect]) -> Instruction,
    ) -> Instruction {
        let is_write = |access| {
            use OpAccess::{CondWrite, ReadCondWrite, ReadWrite, Write};
            matches!(access, Write | CondWrite | ReadWrite | ReadCondWrite)
        };
        let info = info.info(self.decoded);
        let written = info.used_registers().iter().filter(|used| is_write(used.access()));
        let numbers = written.filter_map(|used| self.holder(used.register()));
        let clobber = Effect::Clobber(numbers.fold(0, |bits, number| bits | 1 << number));
        // An operand that is both read and written is not taken as a store, since `or $0, (%rsp)`
        // is how compilers probe the stack and make fences.
        match self.memory(0).filter(|_| info.op0_access() == OpAccess::Write) {
            Some((base, offset)) => with(&[Effect::Store { from: None, base, offset }, clobber]),
            None => with(&[clobber]),
        }
    }
}
