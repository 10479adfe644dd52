//! Functions that do nothing, in known instructions, on which to measure what probes cost.

/// The offset of the return instruction in each function.
pub const RETURN_OFFSET: u64 = if cfg!(target_arch = "x86_64") { 2 } else { 4 };

/// Two functions whose first instruction the kernel must single-step under a uprobe, then two whose
/// first instruction it emulates.
pub const EMPTY_FUNCTIONS: [[extern "C" fn(); 2]; 2] =
    [[stepped::<0>, stepped::<1>], [emulated::<0>, emulated::<1>]];

// The number after each function keeps the linker from folding the two copies into one.

#[unsafe(naked)]
extern "C" fn stepped<const COPY: u8>() {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!("mov eax, edi", "ret", ".long {}", const COPY);
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!("mov x9, x0", "ret", ".long {}", const COPY);
}

#[unsafe(naked)]
extern "C" fn emulated<const COPY: u8>() {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!("push rbp", "pop rbp", "ret", ".long {}", const COPY);
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!("b 2f", "2: ret", ".long {}", const COPY);
}
