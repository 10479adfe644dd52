//! The memory that an event shares with the kernel: a control page, then a ring buffer of records.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::os::fd::{AsFd, BorrowedFd};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering};

use nix::errno::Errno;
use nix::sys::mman::{MapFlags, ProtFlags, mmap, munmap};
use perf_event_open_sys::bindings::perf_event_mmap_page;

use crate::PerfEvent;
use crate::limits::page_size;

/// A mapped ring. Positions count bytes since it was made, and never wrap.
///
/// The mapping is writable, so the kernel drops new records rather than overwrite unread ones.
#[derive(Debug)]
pub struct Ring {
    owner: PerfEvent,
    control: NonNull<perf_event_mmap_page>,
    page_size: usize,
    size: usize,
    tail: u64,
}

// SAFETY: the mapping belongs to this value alone, and is not tied to a thread.
unsafe impl Send for Ring {}

impl Ring {
    /// Maps a ring of `size` bytes, a power of two of at least a page, for `owner`.
    pub fn map(owner: PerfEvent, size: usize) -> Result<Self, Errno> {
        let page_size = page_size();
        if !size.is_power_of_two() || size < page_size {
            return Err(Errno::EINVAL);
        }
        let length = NonZeroUsize::new(page_size + size).ok_or(Errno::EINVAL)?;
        let access = ProtFlags::PROT_READ | ProtFlags::PROT_WRITE;
        // SAFETY: a new mapping at an address of the kernel's choice disturbs no other memory.
        let start = unsafe { mmap(None, length, access, MapFlags::MAP_SHARED, &owner, 0) }?;
        Ok(Self { owner, control: start.cast(), page_size, size, tail: 0 })
    }

    /// The positions of the records that are complete and not yet released.
    pub fn unread(&self) -> Range<u64> {
        // SAFETY: the control page is mapped and aligned, and the kernel writes this word whole.
        let head = unsafe { AtomicU64::from_ptr(&raw mut (*self.control.as_ptr()).data_head) };
        self.tail..head.load(Ordering::Acquire)
    }

    /// The unread bytes in place. The second part is what wrapped round to the ring's start.
    pub fn bytes(&self) -> (&[u8], &[u8]) {
        let unread = self.unread();
        let length = ((unread.end - unread.start) as usize).min(self.size);
        let start = unread.start as usize & (self.size - 1);
        let first = length.min(self.size - start);
        // SAFETY: both parts lie in the data pages. The kernel does not write between the tail and
        // the head, and the tail cannot move while `self` is borrowed.
        unsafe {
            let data = self.control.as_ptr().cast::<u8>().add(self.page_size);
            let before_wrap = std::slice::from_raw_parts(data.add(start), first);
            (before_wrap, std::slice::from_raw_parts(data, length - first))
        }
    }

    /// Gives the first `length` unread bytes back to the kernel.
    pub fn release(&mut self, length: usize) {
        self.tail = (self.tail + length as u64).min(self.unread().end);
        // SAFETY: the control page is mapped and aligned, and only we write this word.
        let tail = unsafe { AtomicU64::from_ptr(&raw mut (*self.control.as_ptr()).data_tail) };
        tail.store(self.tail, Ordering::Release);
    }
}

impl AsFd for Ring {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.owner.as_fd()
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `map` made, and no borrow of it outlives `self`.
        let _ = unsafe { munmap(self.control.cast(), self.page_size + self.size) };
    }
}
