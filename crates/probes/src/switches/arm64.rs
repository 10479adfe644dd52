//! Loads of the stack pointer on arm64, where it can come only from another register.

use super::{CONTEXT_REGISTERS, LONGEST_ROUTINE, Load, Scanner, Switch};

pub(super) const SCANNER: Scanner =
    Scanner { possible_loads, possible_call_targets, may_carve_stacks, loads, alignment: 4 };

const FRAME_POINTER: u32 = 29;
const STACK_POINTER: u32 = 31;
/// A bit for each of x19 to x28.
const CALLEE_SAVED: u32 = 0x3ff << 19;
const FRAME: u32 = 1 << FRAME_POINTER | 1 << STACK_POINTER;

/// What an instruction does with 64-bit registers. `registers` is a set, with a bit for each.
enum Effect {
    /// `add` or `sub` of a constant, which is also how `mov` to or from `sp` is written.
    Move {
        to: u32,
        from: u32,
    },
    Read {
        registers: u32,
        base: u32,
    },
    Store {
        registers: u32,
        base: u32,
    },
    /// A call, a return or a jump through a register.
    Leave,
    /// Any other work on registers.
    Compute {
        to: u32,
    },
    None,
}

fn effect(word: u32) -> Effect {
    let is = |mask: u32, value: u32| word & mask == value;
    let first = word & 31;
    let base = word >> 5 & 31;
    let is_pair = is(0xfe00_0000, 0xa800_0000);
    if is(0xbf80_0000, 0x9100_0000) {
        Effect::Move { to: first, from: base }
    } else if is(0xffe0_ffe0, 0xaa00_03e0) && word >> 16 & 31 != 31 && first != 31 {
        // This is `mov` between general registers, which is encoded as `orr` with zero.
        Effect::Move { to: first, from: word >> 16 & 31 }
    } else if is_pair || is(0xfe80_0000, 0xf800_0000) {
        // This is `ldp`, `stp`, `ldr` or `str`, in which register 31 is the zero register.
        let registers = (1 << first | u32::from(is_pair) << (word >> 10 & 31)) & !(1 << 31);
        match word & 1 << 22 {
            0 => Effect::Store { registers, base },
            _ => Effect::Read { registers, base },
        }
    } else if is(0xfc00_0000, 0x9400_0000) || is(0xfe00_0000, 0xd600_0000) {
        Effect::Leave
    } else if is(0x1c00_0000, 0x1000_0000) || is(0x0e00_0000, 0x0a00_0000) {
        Effect::Compute { to: first }
    } else {
        Effect::None
    }
}

fn words(code: &[u8]) -> impl Iterator<Item = u32> {
    code.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

/// Whether `word` is `mov sp, xN`, from any register but the frame pointer.
fn may_load(word: u32) -> bool {
    word & 0xffff_fc1f == 0x9100_001f && FRAME & 1 << (word >> 5 & 31) == 0
}

fn possible_loads(code: &[u8]) -> Vec<usize> {
    words(code).enumerate().filter(|&(_, word)| may_load(word)).map(|(at, _)| 4 * at).collect()
}

fn possible_call_targets(code: &[u8]) -> Vec<i64> {
    let calls = words(code).zip(0_i64..).filter(|(word, _)| word & 0xfc00_0000 == 0x9400_0000);
    calls.map(|(word, at)| 4 * at + i64::from((word << 6).cast_signed() >> 4)).collect()
}

/// Whether the code has a `sub sp, sp, xN`, as `alloca` does.
fn may_carve_stacks(code: &[u8]) -> bool {
    words(code).any(|word| word & 0xffe0_03ff == 0xcb20_03ff)
}

/// Whether the instructions around the one at `index` are a routine that restores a context.
fn restores_context(code: &[u8], index: usize) -> bool {
    let effects = words(code).take(LONGEST_ROUTINE as usize / 2).map(effect);
    let mut length = 0;
    let mut restored = 0;
    for effect in effects.take_while(|effect| !matches!(effect, Effect::Leave)) {
        length += 1;
        if let Effect::Read { registers, .. } = effect {
            restored |= registers & CALLEE_SAVED;
        }
    }
    index < length && restored.count_ones() >= CONTEXT_REGISTERS
}

fn loads(code: &[u8], address: u64) -> Vec<Load> {
    // The registers that hold a copy of the stack pointer.
    let mut copies = 0_u32;
    // Whether the function's own frame holds a copy.
    let mut is_spilled = false;
    // The registers that were stored since the last call.
    let mut stored = 0_u32;
    // Whether a copy was stored outside the frame since the last call.
    let mut is_saved = false;
    let mut loads = Vec::new();
    for (index, word) in words(code).enumerate() {
        let is_copy = |register: u32| (copies | FRAME) & 1 << register != 0;
        match effect(word) {
            Effect::Move { from, .. } if may_load(word) && !is_copy(from) => {
                // Boost hands the old stack pointer to the other side in a register.
                let saves_old = is_saved || copies & !CALLEE_SAVED & !FRAME != 0;
                loads.push(Load {
                    address: address.wrapping_add(4 * index as u64),
                    switch: Some(Switch { source: format!("%x{from}"), saves_old }),
                    restores_context: restores_context(code, index),
                    saves_context: (stored & CALLEE_SAVED).count_ones() >= CONTEXT_REGISTERS,
                });
            }
            Effect::Move { to, from } if is_copy(from) => copies |= 1 << to,
            Effect::Move { to, .. } | Effect::Compute { to } => copies &= !(1 << to),
            Effect::Read { registers, base } if FRAME & 1 << base == 0 => copies &= !registers,
            Effect::Read { registers, .. } if is_spilled => copies |= registers,
            // The code after an epilogue still has what the callee-saved registers held before it.
            Effect::Read { registers, .. } => copies &= !registers | CALLEE_SAVED,
            Effect::Store { registers, base } => {
                let has_copy = registers & copies & !FRAME != 0;
                is_spilled |= has_copy && FRAME & 1 << base != 0;
                is_saved |= has_copy && FRAME & 1 << base == 0;
                stored |= registers;
            }
            Effect::Leave => {
                copies &= CALLEE_SAVED;
                stored = 0;
                is_saved = false;
            }
            Effect::None => {}
        }
    }
    loads
}

#[cfg(test)]
mod tests {
    use super::*;

    fn switches(words: &[u32]) -> Vec<(String, bool)> {
        let code = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        let found = loads(&code, 0).into_iter().filter_map(|load| load.switch);
        found.map(|switch| (switch.source, switch.saves_old)).collect()
    }

    #[test]
    fn a_switch_is_told_from_a_jump_and_from_freeing_an_array() {
        // mov x2,sp; str x2,[x0]; ldr x2,[x1]; mov sp,x2
        let swap = [0x9100_03e2, 0xf900_0002, 0xf940_0022, 0x9100_005f];
        assert_eq!(switches(&swap), [("%x2".into(), true)]);
        assert_eq!(switches(&swap[2..]), [("%x2".into(), false)]);
        // mov x19,sp; bl; mov sp,x19
        assert_eq!(switches(&[0x9100_03f3, 0x9400_0000, 0x9100_027f]), []);
    }
}
