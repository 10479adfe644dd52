//! Decodes arm64, where every instruction is a word of four bytes.

use super::{Flow, Instruction, ProbeHandling};

/// Returns the instructions, and whether they fill `code`.
pub fn decode(code: &[u8], address: u64) -> (Vec<Instruction>, bool) {
    let (words, rest) = code.as_chunks();
    let instruction = |(index, &word)| {
        instruction(u32::from_le_bytes(word), address.wrapping_add(4 * index as u64))
    };
    (words.iter().enumerate().map(instruction).collect(), rest.is_empty())
}

fn instruction(word: u32, address: u64) -> Instruction {
    let is = |mask: u32, value: u32| word & mask == value;
    // A signed count of words, in `width` bits from bit `lowest` up.
    let target = |lowest: u32, width: u32| {
        let words = (word << (32 - lowest - width)).cast_signed() >> (32 - width);
        address.wrapping_add_signed(i64::from(words) * 4)
    };
    let is_signed_return = is(0xffff_fbff, 0xd65f_0bff); // retaa, retab
    let flow = if is(0xffff_fc1f, 0xd65f_0000) || is_signed_return {
        Flow::Return // ret
    } else if is(0xffff_fc1f, 0xd61f_0000) {
        Flow::JumpThrough(format!("%x{}", word >> 5 & 31)) // br
    } else if is(0xfc00_0000, 0x1400_0000) {
        Flow::Jump(target(0, 26)) // b
    } else if is(0xff00_0000, 0x5400_0000) || is(0x7e00_0000, 0x3400_0000) {
        Flow::Branch(target(5, 19)) // b.cond, cbz, cbnz
    } else if is(0x7e00_0000, 0x3600_0000) {
        Flow::Branch(target(5, 14)) // tbz, tbnz
    } else {
        Flow::Next
    };
    let is_exclusive = is(0x3f80_0000, 0x0800_0000); // ldxr, stxr and the like
    let traps = is(0xff00_0000, 0xd400_0000); // svc, brk and the like
    let handling = match flow {
        _ if is_signed_return || is_exclusive || traps => ProbeHandling::Unsafe,
        Flow::Next => ProbeHandling::Stepped,
        _ => ProbeHandling::Emulated,
    };
    Instruction { address, flow, handling }
}
