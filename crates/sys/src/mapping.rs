//! A mapping that is never touched, made only to see how the kernel describes it.

use std::fs::File;
use std::num::NonZeroUsize;

use nix::errno::Errno;
use nix::sys::mman::{MapFlags, ProtFlags, mmap, munmap};

/// Calls `look` with the address at which the start of `file` is mapped meanwhile.
pub fn while_mapped<T>(file: &File, look: impl FnOnce(usize) -> T) -> Result<T, Errno> {
    // SAFETY: a new mapping at an address of the kernel's choice disturbs no other memory.
    let start = unsafe {
        mmap(None, NonZeroUsize::MIN, ProtFlags::PROT_NONE, MapFlags::MAP_PRIVATE, file, 0)
    }?;
    let seen = look(start.addr().get());
    // SAFETY: this is the mapping from above, to which no reference was made.
    unsafe { munmap(start, 1) }?;
    Ok(seen)
}
