//! Decodes a function, to find where each instruction leads and whether it can be probed.

mod arm64;
pub mod x86;

use operf_symbols::{Architecture, Symbol, SymbolTable};

const LARGEST_FUNCTION: u64 = 16 << 20;

/// The function that holds `address`, unless that is a PLT stub.
pub fn function_at(symbols: &SymbolTable, address: u64) -> Option<Symbol> {
    let function = symbols.lookup(symbols.binary().offset_of(address)?)?;
    (!function.name.as_bytes().ends_with(b"@plt")).then_some(function)
}

/// The bytes of a function, or none if it is too large or cannot be read.
pub fn bytes_of(symbols: &SymbolTable, function: &Symbol) -> Vec<u8> {
    if function.size > LARGEST_FUNCTION {
        return Vec::new();
    }
    symbols.binary().read_at(function.start, function.size).unwrap_or_default()
}

/// Where an instruction leads. A call leads to the next one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Return,
    Jump(u64),
    /// A jump with a condition.
    Branch(u64),
    /// A jump to the address in a register, which is named as in a probe's definition.
    JumpThrough(String),
    /// A jump through a pointer in memory, as in a tail call to a library or a virtual function.
    JumpAway,
}

/// What the kernel does with an instruction that has a probe on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeHandling {
    /// The kernel emulates the instruction.
    Emulated,
    /// The kernel single-steps a copy, which takes a second trap.
    Stepped,
    /// The kernel refuses the instruction, or is known to mistake it for another.
    Unsafe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub address: u64,
    pub flow: Flow,
    pub handling: ProbeHandling,
}

impl Instruction {
    pub fn target(&self) -> Option<u64> {
        match self.flow {
            Flow::Jump(target) | Flow::Branch(target) => Some(target),
            _ => None,
        }
    }
}

/// The instructions of a function, as far as they can be read.
#[derive(Debug, Default)]
pub struct Body {
    pub instructions: Vec<Instruction>,
    /// Whether the instructions fill the function, and its jumps all land on their starts. If not, the
    /// function may hold data, which a breakpoint would corrupt.
    pub is_fully_decoded: bool,
}

impl Body {
    pub fn of(symbols: &SymbolTable, function: &Symbol) -> Self {
        Self::decode(
            symbols.binary().architecture(),
            &bytes_of(symbols, function),
            function.address,
        )
    }

    fn decode(architecture: Architecture, code: &[u8], address: u64) -> Self {
        let (instructions, is_whole) = match architecture {
            Architecture::X86_64 => x86::decode(code, address),
            Architecture::Aarch64 => arm64::decode(code, address),
            _ => return Self::default(),
        };
        let is_inside = |target: &u64| target.wrapping_sub(address) < code.len() as u64;
        let mut inner = instructions.iter().filter_map(Instruction::target).filter(is_inside);
        let is_start = |target| instructions.binary_search_by_key(&target, |i| i.address).is_ok();
        Self { is_fully_decoded: is_whole && inner.all(is_start), instructions }
    }

    /// The index of the last jump to the first instruction, which would look like another call.
    pub fn jump_to_start(&self) -> Option<usize> {
        let start = self.instructions.first()?.address;
        self.instructions.iter().rposition(|instruction| instruction.target() == Some(start))
    }

    /// The first instruction after the stack check in a Go function's prologue.
    ///
    /// If the stack is too small, the check branches to a block that grows it and jumps back to the
    /// start. A probe on the first instruction would then count the call twice.
    pub fn after_stack_check(&self) -> Option<&Instruction> {
        const LONGEST_CHECK: usize = 8;
        let restart = self.instructions[self.jump_to_start()?].address;
        let targets = self.instructions.iter().filter_map(Instruction::target);
        let growth = Flow::Branch(targets.filter(|&target| target <= restart).max()?);
        let mut check = self.instructions.iter().take(LONGEST_CHECK);
        self.instructions.get(check.rposition(|instruction| instruction.flow == growth)? + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flows(body: &Body) -> Vec<Flow> {
        body.instructions.iter().map(|instruction| instruction.flow.clone()).collect()
    }

    #[test]
    fn a_return_opcode_within_an_x86_instruction_is_no_return() {
        // mov $0xc3,%eax; je +2; jmp *%r11; jmp *8(%rax); jmp *(,%rax,8); ret
        let code = b"\xb8\xc3\0\0\0\x74\x03\x41\xff\xe3\xff\x60\x08\xff\x24\xc5\0\0\0\0\xc3";
        let body = Body::decode(Architecture::X86_64, code, 0x100);
        let through = Flow::JumpThrough("%r11".into());
        let expected =
            [Flow::Next, Flow::Branch(0x10a), through, Flow::JumpAway, Flow::Next, Flow::Return];
        assert_eq!((flows(&body), body.is_fully_decoded), (expected.into(), true));
    }

    #[test]
    fn data_among_x86_instructions_is_noticed() {
        for code in [&b"\xeb\x01\xb8\xc3\x90\x90\x90"[..], b"\xc3\x06", b"\xc3\xb8\x01"] {
            assert!(!Body::decode(Architecture::X86_64, code, 0).is_fully_decoded);
        }
    }

    #[test]
    fn arm64_branches_have_signed_targets() {
        // nop; cbz x0,+12; b.ne -8; tbnz w0,#0,-4; bl +0; b -0x14; br x16; ret
        let words: [u32; 8] = [
            0xd503201f, 0xb4000060, 0x54ffffc1, 0x3707ffe0, 0x94000000, 0x17fffffb, 0xd61f0200,
            0xd65f03c0,
        ];
        let body =
            Body::decode(Architecture::Aarch64, words.map(u32::to_le_bytes).as_flattened(), 64);
        let branches = [Flow::Branch(80), Flow::Branch(64), Flow::Branch(72)];
        let rest = [Flow::Next, Flow::Jump(64), Flow::JumpThrough("%x16".into()), Flow::Return];
        assert_eq!(flows(&body), [&[Flow::Next][..], &branches, &rest].concat());
        assert_eq!(body.jump_to_start(), Some(5));
    }
}
