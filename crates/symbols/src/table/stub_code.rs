//! Recognising the few instructions that linkers put in call stubs.

use std::ops::Range;

use crate::Architecture;

const X86_ENTRY: usize = 16;
const ARM_BTI_C: u32 = 0xd503_245f;
const ARM_BR_X17: u32 = 0xd61f_0220;

/// How a stub says where it leads.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// It jumps through the slot at this address.
    Slot(u64),
    /// It jumps through the slot this far from the GOT, whose address is in `%ebx`.
    SlotInGot(i32),
    /// It asks the loader to bind this row of the PLT's relocations.
    Row(u32),
}

/// Everything in `code` that has the form of a stub, by address.
pub(super) fn find_stubs(
    architecture: Architecture,
    code: &[u8],
    address: u64,
) -> Vec<(Range<u64>, Target)> {
    if address.checked_add(code.len() as u64).is_none() {
        return Vec::new();
    }
    let place = |range: Range<usize>| address + range.start as u64..address + range.end as u64;
    match architecture {
        Architecture::X86_64 | Architecture::I386 => (0..code.len())
            .step_by(8)
            .filter_map(|at| {
                let is_64 = architecture == Architecture::X86_64;
                let (len, target) = x86_stub(&code[at..], address + at as u64, is_64)?;
                Some((place(at..code.len().min(at + len)), target))
            })
            .collect(),
        Architecture::Aarch64 => {
            let words: Vec<u32> = arm_words(code).collect();
            (0..words.len())
                .filter_map(|at| {
                    let (len, slot) = arm_stub(&words[at..], address + 4 * at as u64)?;
                    let first = at - usize::from(words[..at].last() == Some(&ARM_BTI_C));
                    Some((place(4 * first..4 * (at + len)), Target::Slot(slot)))
                })
                .collect()
        }
        _ => Vec::new(),
    }
}

fn after_endbr(code: &[u8]) -> &[u8] {
    match code {
        [0xf3, 0x0f, 0x1e, 0xfa | 0xfb, rest @ ..] => rest,
        _ => code,
    }
}

fn x86_stub(code: &[u8], address: u64, is_64: bool) -> Option<(usize, Target)> {
    let rest = match after_endbr(code) {
        // With indirect branch tracking, the lazy half of a stub is apart: push, then jmp.
        &[0x68, a, b, c, d, 0xf2 | 0xe9, ..] if code[0] == 0xf3 => {
            let operand = u32::from_le_bytes([a, b, c, d]);
            return Some((X86_ENTRY, Target::Row(if is_64 { operand } else { operand / 8 })));
        }
        // mold first puts the row in a register; others may add a `bnd` prefix.
        [0x41, 0xbb, _, _, _, _, rest @ ..] | [0xb9, _, _, _, _, rest @ ..] => rest,
        [0xf2, rest @ ..] | rest => rest,
    };
    let (opcode, operand) = match rest {
        [0xff, opcode @ (0x25 | 0xa3), operand @ ..] => (*opcode, operand),
        // lld's retpoline stubs load the slot into %r11.
        [0x4c, 0x8b, 0x1d, operand @ ..] if is_64 => (0x25, operand),
        _ => return None,
    };
    let (&operand, after) = operand.split_first_chunk()?;
    let (operand, used) = (i32::from_le_bytes(operand), code.len() - after.len());
    let target = match (opcode, is_64) {
        (0x25, true) => Target::Slot((address + used as u64).wrapping_add_signed(operand.into())),
        (0x25, false) => Target::Slot((operand as u32).into()),
        (_, false) => Target::SlotInGot(operand),
        (_, true) => return None,
    };
    // A bare jump and its padding fill half an entry.
    let is_short = used < 8 && matches!(after, [0x66, 0x90, ..] | [0x90 | 0xcc, ..]);
    Some((if is_short { 8 } else { X86_ENTRY }, target))
}

/// Instructions are little-endian whatever the byte order of data.
fn arm_words(code: &[u8]) -> impl Iterator<Item = u32> {
    code.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

/// `adrp x16, PAGE; ldr x17, [x16, OFFSET]`, and soon `br x17`. Gives the length in words.
fn arm_stub(words: &[u32], address: u64) -> Option<(usize, u64)> {
    let &[adrp, ldr, ..] = words else { return None };
    if adrp & 0x9f00_001f != 0x9000_0010 || ldr & 0xffc0_03ff != 0xf940_0211 {
        return None;
    }
    let len = words.iter().take(5).position(|&word| word == ARM_BR_X17)? + 1;
    let pages = (adrp >> 5 & 0x7ffff) << 2 | adrp >> 29 & 3;
    let page = (address & !0xfff).wrapping_add_signed(i64::from((pages << 11) as i32) << 1);
    Some((len, page + u64::from(ldr >> 10 & 0xfff) * 8))
}

/// Where a function leads if all it does is jump.
pub(super) fn jump_target(architecture: Architecture, code: &[u8], address: u64) -> Option<u64> {
    let end = address.checked_add(code.len() as u64)?;
    match architecture {
        Architecture::X86_64 | Architecture::I386 => {
            // With frame pointers: push, mov, pop.
            let code = after_endbr(code);
            let distance = match *code.strip_prefix(b"\x55\x48\x89\xe5\x5d").unwrap_or(code) {
                [0xe9, a, b, c, d] => i32::from_le_bytes([a, b, c, d]),
                [0xeb, short] => (short as i8).into(),
                _ => return None,
            };
            end.checked_add_signed(distance.into())
        }
        Architecture::Aarch64 => {
            let words: Vec<u32> = arm_words(code).collect();
            let ([ARM_BTI_C, branch] | [branch]) = words[..] else { return None };
            let distance = (branch << 6) as i32 >> 4;
            (end - 4).checked_add_signed(distance.into()).filter(|_| branch >> 26 == 0b000101)
        }
        _ => None,
    }
}
