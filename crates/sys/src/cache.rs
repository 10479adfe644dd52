//! Hints to the processor's cache.
//!
//! The recorder wakes with a cold cache, and reads what another CPU wrote. Loads that are asked for
//! together overlap, while those that wait for each other do not.

/// The smallest cache line of the processors that we give hints to.
pub const LINE: usize = 64;

/// Starts loading the line that holds the first byte of `value`, without waiting for it.
#[inline]
pub fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address)
    };
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every arm64 has the instruction, and it changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
    };
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}
