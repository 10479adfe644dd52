//! Loads of the stack pointer on x86-64.

use iced_x86::{DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind, Register};
use rustc_hash::FxHashSet;

use super::{CONTEXT_REGISTERS, LONGEST_LEAD, LONGEST_ROUTINE, Load, Scanner, Switch};
use crate::code::x86::register_name;

pub(super) const SCANNER: Scanner =
    Scanner { possible_loads, possible_call_targets, may_carve_stacks, loads, alignment: 1 };

const POP_STACK_POINTER: u8 = 0x5c;
const CALL: u8 = 0xe8;
const CALLEE_SAVED: [Register; 6] =
    [Register::RBX, Register::RBP, Register::R12, Register::R13, Register::R14, Register::R15];

/// Whether three bytes in a row look like a load. It has no branches, so that it can be vectorised.
#[inline(always)]
fn may_load(first: u8, second: u8, third: u8) -> bool {
    let is_exchange = second == 0x87;
    // mov or xchg, with %rsp in either field of the ModRM byte.
    let into_operand =
        (first & 0xfb == 0x48) & ((second == 0x89) | is_exchange) & (third & 0xc7 == 0xc4);
    let into_register =
        (first & 0xfc == 0x48) & ((second == 0x8b) | is_exchange) & (third & 0x38 == 0x20);
    let exchanges_with_rax = (first == 0x48) & (second == 0x94);
    // mov %rbp,%rsp ends many a function.
    let is_epilogue = (first == 0x48) & (second == 0x89) & (third == 0xec);
    // pop %rsp, after a push or pop, and before another or a return.
    let pops = (first & 0xf0 == 0x50)
        & (second == POP_STACK_POINTER)
        & ((third & 0xf0 == 0x50) | (third == 0x41) | (third == 0xc3));
    (into_operand & !is_epilogue) | into_register | exchanges_with_rax | pops
}

/// The offsets of the bytes that look like a load. Every byte of every library passes through here
/// before the target starts, so a whole block is
/// tested at once, and only the rare one with a match is searched.
fn possible_loads(code: &[u8]) -> Vec<usize> {
    const BLOCK_BYTES: usize = 256;
    let mut found = Vec::new();
    for start in (0..code.len().saturating_sub(2)).step_by(BLOCK_BYTES) {
        let block = &code[start..code.len().min(start + BLOCK_BYTES + 2)];
        let triples = block.iter().zip(&block[1..]).zip(&block[2..]);
        let matches = triples.map(|((&first, &second), &third)| may_load(first, second, third));
        if matches.clone().fold(0, |any, is_match| any | u8::from(is_match)) != 0 {
            let offsets = matches.zip(start..).filter_map(|(is_match, at)| is_match.then_some(at));
            found.extend(offsets.map(|at| at + usize::from(code[at + 1] == POP_STACK_POINTER)));
        }
    }
    found
}

fn possible_call_targets(code: &[u8]) -> Vec<i64> {
    let target = |at: usize| {
        let distance = i32::from_le_bytes(*code[at + 1..].first_chunk()?);
        Some(at as i64 + 5 + i64::from(distance))
    };
    memchr::memchr_iter(CALL, code).filter_map(target).collect()
}

fn may_carve_stacks(code: &[u8]) -> bool {
    (0..code.len()).any(|at| match code[at..] {
        // sub %reg,%rsp
        [0x48 | 0x4c, 0x29, operands, ..] => operands & 0xc7 == 0xc4,
        // %fs:0x30 holds the key with which glibc scrambles the pointers in a jmp_buf.
        [0x64, _, _, _, 0x25, 0x30, 0, 0, 0, ..] => true,
        _ => false,
    })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operand {
    Register(Register),
    /// A base register and a displacement.
    Memory(Register, i64),
    Other,
}

const STACK_POINTER: Operand = Operand::Register(Register::RSP);

impl Operand {
    fn of(instruction: &Instruction, number: u32) -> Self {
        let is_plain = instruction.memory_index() == Register::None
            && instruction.segment_prefix() == Register::None;
        let displacement = instruction.memory_displacement64();
        match (instruction.op_kind(number), instruction.memory_base()) {
            _ if number >= instruction.op_count() => Self::Other,
            (OpKind::Register, _) => Self::Register(instruction.op_register(number)),
            (OpKind::Memory, Register::RIP) if is_plain => {
                Self::Memory(Register::RIP, displacement.wrapping_sub(instruction.ip()) as i64)
            }
            (OpKind::Memory, base) if is_plain && base.is_gpr64() => {
                Self::Memory(base, displacement as i64)
            }
            _ => Self::Other,
        }
    }

    fn is_in_frame(self) -> bool {
        matches!(self, Self::Memory(Register::RSP | Register::RBP, _))
    }

    /// The fetch argument by which a probe reads this operand.
    fn fetch(self) -> Option<String> {
        match self {
            Self::Register(register) => Some(register_name(register)),
            Self::Memory(Register::RIP, distance) => Some(format!("{distance:+}(%ip)")),
            Self::Memory(base, distance) => Some(format!("{distance:+}({})", register_name(base))),
            Self::Other => None,
        }
    }
}

/// What a function has done with its stack pointer, going by the order of its instructions.
#[derive(Default)]
struct Copies {
    /// The registers, and the places in its frame, that hold a copy.
    held: FxHashSet<Operand>,
    /// Whether a copy has been stored for others to find, since the last call.
    is_saved: bool,
}

impl Copies {
    fn holds(&self, operand: Operand) -> bool {
        operand == STACK_POINTER || self.held.contains(&operand)
    }

    fn write(&mut self, target: Operand, is_copy: bool) {
        match target {
            Operand::Register(register) if !is_copy => {
                self.held.remove(&Operand::Register(register.full_register()));
            }
            Operand::Register(_) => _ = self.held.insert(target),
            _ if !is_copy => _ = self.held.remove(&target),
            _ if target.is_in_frame() => _ = self.held.insert(target),
            _ => self.is_saved = true,
        }
    }

    fn forget_scratch_registers(&mut self) {
        self.held.retain(|it| !matches!(it, Operand::Register(it) if !CALLEE_SAVED.contains(it)));
        self.is_saved = false;
    }

    /// Tracks one instruction. If it loads the stack pointer from anything but a copy, returns the source.
    fn follow(&mut self, instruction: &Instruction) -> Option<Operand> {
        let first = Operand::of(instruction, 0);
        let second = Operand::of(instruction, 1);
        let source = match instruction.mnemonic() {
            Mnemonic::Xchg if first == STACK_POINTER || second == STACK_POINTER => {
                self.is_saved = true;
                Some(if first == STACK_POINTER { second } else { first })
            }
            Mnemonic::Mov if first == STACK_POINTER => Some(second),
            Mnemonic::Pop if first == STACK_POINTER => Some(Operand::Memory(Register::RSP, 0)),
            Mnemonic::Mov => {
                self.write(first, self.holds(second));
                None
            }
            Mnemonic::Lea => {
                self.write(first, self.holds(Operand::Register(instruction.memory_base())));
                None
            }
            // The code after an epilogue still has what the callee-saved registers held before it.
            Mnemonic::Pop if !CALLEE_SAVED.contains(&instruction.op0_register()) => {
                self.write(first, false);
                None
            }
            Mnemonic::Call | Mnemonic::Ret => {
                self.forget_scratch_registers();
                None
            }
            _ => None,
        };
        source.filter(|&source| source != Operand::Register(Register::RBP) && !self.holds(source))
    }
}

fn ends_routine(instruction: &Instruction) -> bool {
    let goes_on =
        matches!(instruction.flow_control(), FlowControl::Next | FlowControl::ConditionalBranch);
    !goes_on && instruction.mnemonic() != Mnemonic::Syscall
}

/// Whether the instructions around the one at `index` are a routine that restores a context.
fn restores_context(instructions: &[Instruction], index: usize) -> bool {
    let start = instructions[0].ip();
    let is_near = |it: &Instruction| it.ip().wrapping_sub(start) < 2 * LONGEST_ROUTINE;
    if !is_near(&instructions[index])
        || instructions[..index].iter().any(|it| ends_routine(it) && !it.is_jmp_short_or_near())
    {
        return false;
    }
    let after = instructions[index..].iter().take_while(|it| !ends_routine(it) && is_near(it));
    let routine = &instructions[..index + after.count()];
    let restores = |it: &Instruction, register| {
        let is_load = it.mnemonic() == Mnemonic::Mov && it.op1_kind() == OpKind::Memory;
        (is_load || it.mnemonic() == Mnemonic::Pop) && it.op0_register() == register
    };
    let restored = CALLEE_SAVED.iter().filter(|&&it| routine.iter().any(|load| restores(load, it)));
    restored.count() >= CONTEXT_REGISTERS as usize
}

/// Whether the last of `instructions` store a whole set of registers.
fn saves_context(instructions: &[Instruction]) -> bool {
    let last = &instructions[instructions.len().saturating_sub(LONGEST_LEAD as usize)..];
    let saves = |it: &Instruction, register| match it.mnemonic() {
        Mnemonic::Push => it.op0_register() == register,
        Mnemonic::Mov => it.op0_kind() == OpKind::Memory && it.op1_register() == register,
        _ => false,
    };
    let saved = CALLEE_SAVED.iter().filter(|&&it| last.iter().any(|store| saves(store, it)));
    saved.count() >= CONTEXT_REGISTERS as usize
}

fn loads(code: &[u8], address: u64) -> Vec<Load> {
    let decoded = iced_x86::Decoder::with_ip(64, code, address, DecoderOptions::NONE).into_iter();
    let instructions = Vec::from_iter(decoded.take_while(|it| !it.is_invalid()));
    let mut copies = Copies::default();
    let mut loads = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        let Some(source) = copies.follow(instruction) else { continue };
        // Boost hands the old stack pointer to the other side, as the value of the call.
        let saves_old = copies.is_saved || copies.holds(Operand::Register(Register::RAX));
        loads.push(Load {
            address: instruction.ip(),
            switch: source.fetch().map(|source| Switch { source, saves_old }),
            restores_context: restores_context(&instructions, index),
            saves_context: saves_context(&instructions[..index]),
        });
    }
    loads
}

#[cfg(test)]
mod tests {
    use super::*;

    fn switches(code: &[u8]) -> Vec<(String, bool)> {
        let found = loads(code, 0x1000).into_iter().filter_map(|load| load.switch);
        found.map(|switch| (switch.source, switch.saves_old)).collect()
    }

    #[test]
    fn a_switch_has_its_source_and_says_whether_it_saves() {
        let cases: [(&[u8], _, _); 5] = [
            // mov %rsp,(%rdi); mov -8(%rsi),%rsp
            (b"\x48\x89\x27\x48\x8b\x66\xf8", "-8(%si)", true),
            // mov %rsp,%rax; mov %rdi,%rsp
            (b"\x48\x89\xe0\x48\x89\xfc", "%di", true),
            // mov %r8,%rsp; jmp *%rdx
            (b"\x4c\x89\xc4\xff\xe2", "%r8", false),
            // xchg %rsp,(%rdi)
            (b"\x48\x87\x27", "+0(%di)", true),
            // mov 0x10(%rip),%rsp
            (b"\x48\x8b\x25\x10\0\0\0", "+23(%ip)", false),
        ];
        for (code, source, saves_old) in cases {
            assert!(!possible_loads(code).is_empty(), "{source}");
            assert_eq!(switches(code), [(source.into(), saves_old)]);
        }
    }

    #[test]
    fn a_possible_load_is_found_at_its_own_address_wherever_it_lies() {
        // mov %r8,%rsp, and then pop %rbx; pop %rsp; ret
        for (load, skipped) in [(b"\x4c\x89\xc4", 0), (b"\x5b\x5c\xc3", 1)] {
            for index in 0..600 {
                let code = [&vec![0x90; index][..], load].concat();
                assert_eq!(possible_loads(&code), [index + skipped]);
            }
        }
        // mov %rbp,%rsp; pop %r12; ret
        assert!(possible_loads(b"\x48\x89\xec\x41\x5c\xc3").is_empty());
    }

    #[test]
    fn freeing_an_array_on_the_stack_is_no_switch() {
        // mov %rsp,%rbx; call; mov %rbx,%rsp; then the same through -8(%rbp); mov %rbp,%rsp
        let code =
            b"\x48\x89\xe3\xe8\0\0\0\0\x48\x89\xdc\x48\x89\x65\xf8\x48\x8b\x65\xf8\x48\x89\xec";
        assert_eq!(switches(code), []);
    }
}
