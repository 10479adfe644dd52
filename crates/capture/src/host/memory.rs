//! Reads the memory of a running process.

use std::fs::File;
use std::io::{self, IoSliceMut};
use std::os::unix::fs::FileExt;

use nix::errno::Errno;
use nix::sys::uio::{RemoteIoVec, process_vm_readv};
use operf_profile::{Address, Tid};
use operf_record::Unreadable;
use operf_sys::limits::page_size;

/// The bits of an entry in `/proc/PID/pagemap` that say that its page is in memory, or swapped.
const PRESENT_OR_SWAPPED: u64 = 0b11 << 62;

/// Fills `buffer` through `/proc/WHO/mem`, and returns whether that worked.
pub fn read_memory(who: &str, address: Address, buffer: &mut [u8]) -> bool {
    File::open(format!("/proc/{who}/mem"))
        .and_then(|memory| memory.read_exact_at(buffer, address.0))
        .is_ok()
}

/// Reads with `process_vm_readv`, which opens nothing and sees only what the thread itself could.
pub fn read_data(tid: Tid, address: Address, buffer: &mut [u8]) -> Result<(), Unreadable> {
    let remote = RemoteIoVec { base: address.0 as usize, len: buffer.len() };
    let thread = nix::unistd::Pid::from_raw(tid.0.cast_signed());
    match process_vm_readv(thread, &mut [IoSliceMut::new(buffer)], &[remote]) {
        Ok(length) if length == remote.len => Ok(()),
        Err(Errno::ESRCH) => Err(Unreadable::Gone),
        Err(Errno::EPERM | Errno::ENOSYS) => Err(Unreadable::Forbidden),
        _ => Err(Unreadable::Unmapped),
    }
}

/// Reads the anonymous pages that the process has touched, and gives zeros for the others.
pub fn read_touched(tid: Tid, address: Address, buffer: &mut [u8]) -> io::Result<()> {
    let memory = File::open(format!("/proc/{tid}/mem"))?;
    let page_size = page_size();
    let skipped = address.0 as usize % page_size;
    let mut entries = vec![[0; 8]; (skipped + buffer.len()).div_ceil(page_size)];
    File::open(format!("/proc/{tid}/pagemap"))?
        .read_exact_at(entries.as_flattened_mut(), address.0 / page_size as u64 * 8)?;
    let is_touched = |entry: &[u8; 8]| u64::from_ne_bytes(*entry) & PRESENT_OR_SWAPPED != 0;
    let mut pages = 0;
    let mut start = 0;
    for run in entries.chunk_by(|a, b| is_touched(a) == is_touched(b)) {
        pages += run.len();
        let end = (pages * page_size - skipped).min(buffer.len());
        if is_touched(&run[0]) {
            memory.read_exact_at(&mut buffer[start..end], address.0 + start as u64)?;
        } else {
            buffer[start..end].fill(0);
        }
        start = end;
    }
    Ok(())
}
