//! Decodes x86-64. Instructions vary in length, so a function must be decoded from its start.

use iced_x86::{
    Code, Decoder, DecoderOptions, EncodingKind, FlowControl, Mnemonic, OpKind, Register,
};

use super::{Flow, Instruction, ProbeHandling};

/// Returns the instructions, and whether they fill `code`.
pub fn decode(code: &[u8], address: u64) -> (Vec<Instruction>, bool) {
    let mut instructions = Vec::new();
    for decoded in Decoder::with_ip(64, code, address, DecoderOptions::NONE) {
        if decoded.is_invalid() {
            return (instructions, false);
        }
        let (flow, handling) = (flow(&decoded), handling(&decoded));
        instructions.push(Instruction { address: decoded.ip(), flow, handling });
    }
    (instructions, true)
}

/// What a probe's definition calls a general register.
pub fn register_name(register: Register) -> String {
    match register.number() {
        low @ ..8 => format!("%{}", ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"][low]),
        high => format!("%r{high}"),
    }
}

fn flow(decoded: &iced_x86::Instruction) -> Flow {
    match decoded.flow_control() {
        FlowControl::Return if decoded.mnemonic() == Mnemonic::Ret => Flow::Return,
        FlowControl::UnconditionalBranch => Flow::Jump(decoded.near_branch_target()),
        FlowControl::ConditionalBranch => Flow::Branch(decoded.near_branch_target()),
        // The jump of a `switch` statement stays in the function. Compilers mark it `notrack`, which is
        // the DS prefix, or index a jump table.
        FlowControl::IndirectBranch
            if decoded.segment_prefix() == Register::DS
                || decoded.memory_index() != Register::None =>
        {
            Flow::Next
        }
        FlowControl::IndirectBranch if decoded.op0_kind() == OpKind::Register => {
            Flow::JumpThrough(register_name(decoded.op0_register()))
        }
        FlowControl::IndirectBranch => Flow::JumpAway,
        _ => Flow::Next,
    }
}

fn handling(decoded: &iced_x86::Instruction) -> ProbeHandling {
    let has_refused_prefix = decoded.has_lock_prefix()
        || !matches!(decoded.segment_prefix(), Register::None | Register::FS | Register::GS);
    let traps = matches!(decoded.flow_control(), FlowControl::Interrupt | FlowControl::Exception)
        || decoded.is_privileged();
    // The kernel looks VEX and EVEX opcodes up in its table of legacy ones, and so mistakes them.
    if has_refused_prefix || traps || decoded.encoding() != EncodingKind::Legacy {
        ProbeHandling::Unsafe
    } else if decoded.code() == Code::Push_r64 || decoded.near_branch_target() != 0 {
        ProbeHandling::Emulated
    } else {
        ProbeHandling::Stepped
    }
}
