//! Two loops whose instructions are known, each with a caller of its own, on which to test a PMU.

use std::num::NonZeroU64;

/// Each turn of a loop takes this many instructions, of which one is a branch.
pub const INSTRUCTIONS_PER_TURN: u64 = 2;
/// No loop or caller is longer than this, and no other code is as near to its start.
pub const FUNCTION_BYTES: u64 = 16;

/// A function that runs a loop for some turns, and the function that it calls to do so.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct KnownLoop {
    pub caller: extern "C" fn(NonZeroU64),
    pub body: extern "C" fn(NonZeroU64),
}

/// Two copies of the loop and its caller, at different addresses.
pub const KNOWN_LOOPS: [KnownLoop; 2] = [
    KnownLoop { caller: caller::<0>, body: body::<0> },
    KnownLoop { caller: caller::<1>, body: body::<1> },
];

// The bytes after each function keep others at a distance, and the linker from folding the copies.

#[unsafe(naked)]
extern "C" fn body<const COPY: u8>(turns: NonZeroU64) {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!(
        ".cfi_startproc",
        // A loop that lies across two lines of the cache runs at half the speed of its twin.
        ".p2align 3",
        "2: sub rdi, 1",
        "jnz 2b",
        "ret",
        ".cfi_endproc",
        ".fill 16, 1, {}",
        const COPY
    );
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!(
        ".cfi_startproc",
        "2: subs x0, x0, #1",
        "b.ne 2b",
        "ret",
        ".cfi_endproc",
        ".fill 16, 1, {}",
        const COPY
    );
}

/// Calls the loop. It keeps no frame pointer, so only its CFI leads to its own caller.
#[unsafe(naked)]
extern "C" fn caller<const COPY: u8>(turns: NonZeroU64) {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!(
        ".cfi_startproc",
        "push rax",
        ".cfi_adjust_cfa_offset 8",
        "call {}",
        "pop rax",
        ".cfi_adjust_cfa_offset -8",
        "ret",
        ".cfi_endproc",
        ".fill 16, 1, {}",
        sym body::<COPY>,
        const COPY
    );
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!(
        ".cfi_startproc",
        "str x30, [sp, #-16]!",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset x30, -16",
        "bl {}",
        "ldr x30, [sp], #16",
        ".cfi_def_cfa_offset 0",
        ".cfi_restore x30",
        "ret",
        ".cfi_endproc",
        ".fill 16, 1, {}",
        sym body::<COPY>,
        const COPY
    );
}
