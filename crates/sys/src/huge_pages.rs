//! An allocator for programs whose tables take hundreds of megabytes.

use std::alloc::{GlobalAlloc, Layout, System};

use nix::libc;

use crate::limits::page_size;

/// From this size on, a block holds a whole huge page wherever it starts.
const LARGE: usize = 4 << 20;

/// The system's allocator, which also asks for huge pages for large blocks. Many systems give them
/// only when asked, and they spare a large report most of its page faults. Without them it takes
/// up to 47% longer (`large`).
#[derive(Debug)]
pub struct HugePages;

/// Asks for huge pages if a block is large, and returns the block.
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE && !block.is_null() {
        // With whole pages, the C library's mapping stays in one piece and can still be resized.
        let lead = block.addr() % page_size();
        // SAFETY: the advice changes no content and no permission. A refusal is harmless.
        unsafe { libc::madvise(block.wrapping_sub(lead).cast(), lead + size, libc::MADV_HUGEPAGE) };
    }
    block
}

// SAFETY: each method passes its arguments to the system's allocator, and returns its answer.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has made the same promises to us.
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has made the same promises to us.
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller has made the same promises to us.
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller has made the same promises to us.
        unsafe { System.dealloc(block, layout) }
    }
}
