//! Memory that other processes, or programs in the kernel, read and write while we do.

use std::num::NonZeroUsize;
use std::os::fd::AsFd;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

use nix::errno::Errno;
use nix::libc;
use nix::sys::mman::{MapFlags, ProtFlags, mmap, munmap};

/// A shared mapping, seen as atomic words.
#[derive(Debug)]
pub struct SharedWords {
    start: NonNull<AtomicU64>,
    size: usize,
}

impl SharedWords {
    /// Maps the first `size` bytes of a file, which must stay at least that long.
    pub fn map(file: impl AsFd, size: usize) -> Result<Self, Errno> {
        let length = NonZeroUsize::new(size).ok_or(Errno::EINVAL)?;
        let access = ProtFlags::PROT_READ | ProtFlags::PROT_WRITE;
        // SAFETY: a new mapping at an address of the kernel's choice disturbs no other memory.
        let start = unsafe { mmap(None, length, access, MapFlags::MAP_SHARED, file, 0) }?;
        Ok(Self { start: start.cast(), size })
    }
}

impl std::ops::Deref for SharedWords {
    type Target = [AtomicU64];

    #[inline]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is aligned, has this size, and lasts as long as `self`.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.size / 8) }
    }
}

impl Drop for SharedWords {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `map` made, and no borrow of it outlives `self`.
        let _ = unsafe { munmap(self.start.cast(), self.size) };
    }
}

/// Wakes all threads, in any process, that wait on the futex in the first half of a word.
pub fn wake_futex(word: &AtomicU64) {
    // SAFETY: the kernel only uses the address to find the waiters.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE, i32::MAX) };
}
