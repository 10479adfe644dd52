//! Recognises the few instructions that linkers put in PLT stubs, on x86 and arm64.
//! `tests/names/stubs.rs` tries the layouts of ld, gold, lld and mold.

use std::ops::Range;

use crate::Architecture;

/// The size of an x86 stub. A stub that is a bare jump takes half of it.
const X86_ENTRY: usize = 16;
const X86_SHORT_ENTRY: usize = X86_ENTRY / 2;
/// The ModRM bytes of `jmp *ADDRESS`, which on x86-64 counts from `%rip`, and `jmp *OFFSET(%ebx)`.
const JMP_THROUGH_ADDRESS: u8 = 0x25;
const JMP_THROUGH_EBX: u8 = 0xa3;
/// The size of an `Elf32_Rel`. An i386 stub pushes the offset of its relocation, and not its
/// number.
const I386_RELOCATION_SIZE: u32 = 8;
const ARM_BTI_C: u32 = 0xd503_245f;
const ARM_BR_X17: u32 = 0xd61f_0220;

/// How a stub says where it leads.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// The stub jumps through the GOT slot at this linked address.
    Slot(u64),
    /// The stub jumps through the slot this far from the GOT, whose address is in `%ebx`.
    SlotInGot(i32),
    /// The stub asks the loader to bind this row of the PLT's relocations.
    Row(u32),
}

/// Everything in `code`, which is linked at `address`, that has the form of a stub.
pub(super) fn find_stubs(
    architecture: Architecture,
    code: &[u8],
    address: u64,
) -> Vec<(Range<u64>, Target)> {
    if address.checked_add(code.len() as u64).is_none() {
        return Vec::new();
    }
    let linked = |range: Range<usize>| address + range.start as u64..address + range.end as u64;
    match architecture {
        Architecture::X86_64 | Architecture::I386 => (0..code.len())
            .step_by(X86_SHORT_ENTRY)
            .filter_map(|at| {
                let is_64 = architecture == Architecture::X86_64;
                let (len, target) = x86_stub(&code[at..], address + at as u64, is_64)?;
                Some((linked(at..code.len().min(at + len)), target))
            })
            .collect(),
        Architecture::Aarch64 => {
            let words: Vec<u32> = arm_words(code).collect();
            (0..words.len())
                .filter_map(|at| {
                    let (len, slot) = arm_stub(&words[at..], address + 4 * at as u64)?;
                    // With branch target identification, a landing pad comes first.
                    let first = at - usize::from(words[..at].last() == Some(&ARM_BTI_C));
                    Some((linked(4 * first..4 * (at + len)), Target::Slot(slot)))
                })
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Skips a leading `endbr64` or `endbr32`.
fn after_endbr(code: &[u8]) -> &[u8] {
    match code {
        [0xf3, 0x0f, 0x1e, 0xfa | 0xfb, rest @ ..] => rest,
        _ => code,
    }
}

/// The length and target of the stub at the start of `code`, if there is one.
fn x86_stub(code: &[u8], address: u64, is_64: bool) -> Option<(usize, Target)> {
    let body = after_endbr(code);
    let has_endbr = body.len() < code.len();
    let jump = match body {
        // With indirect branch tracking, the lazy half of a stub is apart: `push ROW`, then `jmp`.
        &[0x68, a, b, c, d, 0xf2 | 0xe9, ..] if has_endbr => {
            let operand = u32::from_le_bytes([a, b, c, d]);
            let row = if is_64 { operand } else { operand / I386_RELOCATION_SIZE };
            return Some((X86_ENTRY, Target::Row(row)));
        }
        // mold first moves the row to %r11d or %ecx.
        [0x41, 0xbb, _, _, _, _, rest @ ..] | [0xb9, _, _, _, _, rest @ ..] => rest,
        // Others may give the jump a `bnd` prefix.
        [0xf2, rest @ ..] | rest => rest,
    };
    let (form, operand) = match jump {
        [0xff, form @ (JMP_THROUGH_ADDRESS | JMP_THROUGH_EBX), operand @ ..] => (*form, operand),
        // lld's retpoline stubs load the slot into %r11.
        [0x4c, 0x8b, 0x1d, operand @ ..] if is_64 => (JMP_THROUGH_ADDRESS, operand),
        _ => return None,
    };
    let (&operand, after) = operand.split_first_chunk()?;
    let operand = i32::from_le_bytes(operand);
    let used = code.len() - after.len();
    let target = match form {
        JMP_THROUGH_ADDRESS if is_64 => {
            Target::Slot((address + used as u64).wrapping_add_signed(operand.into()))
        }
        JMP_THROUGH_ADDRESS => Target::Slot((operand as u32).into()),
        _ if is_64 => return None,
        _ => Target::SlotInGot(operand),
    };
    // A bare jump is padded with `nop` or `int3`.
    let is_short = used < X86_SHORT_ENTRY && matches!(after, [0x66, 0x90, ..] | [0x90 | 0xcc, ..]);
    Some((if is_short { X86_SHORT_ENTRY } else { X86_ENTRY }, target))
}

/// The instructions of arm64 code, which are little-endian whatever the byte order of data.
fn arm_words(code: &[u8]) -> impl Iterator<Item = u32> {
    code.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

/// Recognises `adrp x16, PAGE; ldr x17, [x16, OFFSET]`, with a `br x17` soon after. Returns the
/// stub's length in words, and the address of its slot.
fn arm_stub(words: &[u32], address: u64) -> Option<(usize, u64)> {
    let &[adrp, ldr, ..] = words else { return None };
    let is_adrp_x16 = adrp & 0x9f00_001f == 0x9000_0010;
    let is_ldr_x17_from_x16 = ldr & 0xffc0_03ff == 0xf940_0211;
    if !is_adrp_x16 || !is_ldr_x17_from_x16 {
        return None;
    }
    let len = words.iter().take(5).position(|&word| word == ARM_BR_X17)? + 1;
    // `adrp` has a signed number of pages, of 21 bits, in two fields.
    let high_bits = (adrp >> 5) & 0x7ffff;
    let low_bits = (adrp >> 29) & 3;
    let pages = sign_extend((high_bits << 2) | low_bits, 21);
    let page = (address & !0xfff).wrapping_add_signed(pages * 4096);
    let offset = u64::from((ldr >> 10) & 0xfff) * 8;
    Some((len, page.wrapping_add(offset)))
}

/// The lowest `bits` of `value`, as a signed number.
fn sign_extend(value: u32, bits: u32) -> i64 {
    let unused = u32::BITS - bits;
    ((value << unused).cast_signed() >> unused).into()
}

/// Where a function leads if all it does is jump.
pub(super) fn jump_target(architecture: Architecture, code: &[u8], address: u64) -> Option<u64> {
    let end = address.checked_add(code.len() as u64)?;
    match architecture {
        Architecture::X86_64 | Architecture::I386 => {
            // With frame pointers, `push %rbp; mov %rsp, %rbp; pop %rbp` comes first.
            const EMPTY_FRAME: &[u8] = b"\x55\x48\x89\xe5\x5d";
            let code = after_endbr(code);
            let distance = match *code.strip_prefix(EMPTY_FRAME).unwrap_or(code) {
                [0xe9, a, b, c, d] => i32::from_le_bytes([a, b, c, d]),
                [0xeb, short] => (short as i8).into(),
                _ => return None,
            };
            end.checked_add_signed(distance.into())
        }
        Architecture::Aarch64 => {
            let words: Vec<u32> = arm_words(code).collect();
            let ([ARM_BTI_C, branch] | [branch]) = words[..] else { return None };
            // `b` has its opcode in the top six bits, and a distance in words in the rest.
            if branch >> 26 != 0b000101 {
                return None;
            }
            (end - 4).checked_add_signed(sign_extend(branch, 26) * 4)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slot_of_an_arm64_stub_can_wrap_round_the_address_space() {
        // `adrp x16, -1 page; ldr x17, [x16, 0x1008]; br x17`, linked at address 0.
        let code = [0xf0ff_fff0, 0xf948_0611, ARM_BR_X17].map(u32::to_le_bytes);
        let stubs = find_stubs(Architecture::Aarch64, code.as_flattened(), 0);
        assert!(matches!(stubs[..], [(_, Target::Slot(8))]));
    }
}
